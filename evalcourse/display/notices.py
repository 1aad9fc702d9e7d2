"""Output for a notebook that also reads well in a terminal."""

from evalcourse.checks.quiet import current_shell
from evalcourse.console import say
from evalcourse.display.html import render


def show(text: str, html: str) -> None:
    if current_shell():
        from IPython.display import display

        display({"text/plain": text, "text/html": html}, raw=True)
    else:
        say(text)


def notice_html(text: str, symbol: str = "○") -> str:
    return render("notice.html", text=text, symbol=symbol)


def notice(text: str, symbol: str = "○") -> None:
    show(f"{symbol} {text}", notice_html(text, symbol))
