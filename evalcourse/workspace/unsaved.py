"""Compares the code that a kernel has run with the code that is saved."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evalcourse.notebook.cells import Cell, grade_id, is_solution
from evalcourse.notebook.code import names_in, statements_in
from evalcourse.notebook.needed import is_run


def differences(history: Iterable[str], lessons: Sequence[Sequence[Cell]]) -> Iterator[str]:
    """Warn of each answer that ran as other code than is saved. Comments do not count."""
    running = _definitions(history)
    code = [[c["source"] for c in cells if c["cell_type"] == "code"] for cells in lessons]
    kept = {each for sources in code for source in sources for each in statements_in(source)}
    versions = defaultdict(set)  # two lessons may ask for one name
    for cells, saved in zip(lessons, map(_definitions, code), strict=True):
        for cell in filter(is_solution, filter(is_run, cells)):
            names, own = names_in(cell["source"]), grade_id(cell)
            asked = [own] if own in {*running, *names.bound} else names.bound - names.imported
            for name in sorted(running.keys() & asked):
                versions[name].add(saved.get(name))
    for name in versions:
        helpers = sorted(_reached(name, running) - versions.keys())
        if running[name] not in versions[name]:
            subject = f"The `{name}`"
        elif changed := [helper for helper in helpers if running[helper] not in kept]:
            subject = f"`{name}` uses `{changed[0]}`, and the `{changed[0]}`"
        else:
            continue
        yield (
            f"{subject} that is running differs from the saved one. What is handed in is the "
            "text of your cells. Run the cell that you want to keep, and check again."
        )


def _definitions(sources: Iterable[str]) -> dict[str, str]:
    """Return, for each name, the last statement that binds it."""
    return {
        name: statement
        for source in sources
        for statement in statements_in(source)
        if "earlier_step" not in names_in(statement).used_now
        for name in sorted(names_in(statement).bound)
    }


def _reached(name: str, definitions: dict[str, str]) -> set[str]:
    reached, waiting = set(), [name]
    while waiting:
        if (name := waiting.pop()) in definitions and name not in reached:
            reached.add(name)
            waiting += names_in(definitions[name]).used
    return reached
