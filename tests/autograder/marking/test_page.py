"""The marking page in a browser."""

import csv

import pytest
from playwright.sync_api import expect

from tests.accessibility import assert_accessible
from tests.autograder.grading.helpers import editing_master, grades
from tests.autograder.marking.helpers import hand_out, stored, take_in, with_class
from tests.helpers import cell_of
from tests.lab import picture

MARKUP = '</div><script>document.title = "run"</script><img src="x.png"> {{ 7 * 7 }} &amp;'
FORMULA = '=1+1;@SUM(1)\n"quoted", één \\'
# Drawing a frame for each of a thousand keys is slow, so most answers are typed inside the page.
TYPE_AT_ONCE = """scores => {
  for (const score of scores) document.execCommand("insertText", false, score);
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
}"""


def opened(page, root):
    """Returns the list in which errors and requests for other files collect."""
    address, faults = (root / "marking/harness-marker-1.html").as_uri(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == address or faults.append(request.url))
    page.goto(address)
    return faults


def saved(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the sheet").click()
    download.value.save_as(path)
    return path


@pytest.mark.exhaustive
def test_180_answers_are_marked_from_the_keyboard(root, page):
    answers = {f"student{n}": f"Answer number {n}. Six of eight were right." for n in range(177)}
    answers |= {"student177": MARKUP, "student178": FORMULA}
    hand_out(with_class(root, answers))
    faults = opened(page, root)
    texts = page.locator(".answer").all_text_contents()
    assert sorted(texts) == sorted([*answers.values(), "Because."])
    assert not any(name in page.content() for name in ("Named", "student1", "Student1"))
    expect(page.locator("aside")).to_contain_text("what may be claimed")

    expected = {}
    for at, text in enumerate(texts):
        if at == 90:
            page.reload()
            expect(page.locator("#progress")).to_have_text("90 of 180 marked")
            expect(page.locator(".answer").nth(90)).to_be_in_viewport(ratio=1)
            picture(page, "marking")
        scores = [at // 3**place % 3 for place in range(5)]
        expected[text] = sum(scores)
        if at % 10:
            page.evaluate(TYPE_AT_ONCE, scores)
            continue
        page.keyboard.type("".join(map(str, scores)))
        if at == 0:
            page.keyboard.insert_text('- Say "how" sure;-)')
        elif at == 100:
            page.keyboard.type("sure")
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        page.keyboard.press("Enter")
    expect(page.locator("#progress")).to_have_text("180 of 180 marked")

    sheet = saved(page, root / "sheet.csv")
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        assert "'=1+1;'@SUM(1)\n\"quoted\", één \\" in [
            row["answer"] for row in csv.DictReader(file)
        ]
    assert "Imported 180 marks" in take_in(root, sheet)
    totals, students = grades(root), {text: student for student, text in answers.items()}
    students["Because."] = "ada"
    assert {text: float(totals[students[text]]["score"]) - 20 for text in texts} == expected
    assert [stored(root, students[texts[at]])[1] for at in (0, 1, 100)] == [
        '- Say "how" sure;-)',
        None,
        '- Say "how" sure;-)',
    ]
    assert not faults and page.title() != "run"


def typed_in(page):
    return page.locator("input, textarea").evaluate_all("all => all.map(each => each.value)")


@pytest.mark.exhaustive
def test_enter_or_tab_after_a_score_skips_no_criterion(root, page):
    hand_out(with_class(root, {"dee": "By dee."}))
    opened(page, root)
    for keys, comment in (
        ("2\n1\n0\n2\n1\nGood.\n", "Good."),
        ("2\t1\t0\t2\t1\tGood.\n", "Good."),
        ("2\n\n1\n02\n1\n\n", ""),
        ("21021\n", ""),
    ):
        page.evaluate("localStorage.clear()")
        page.reload()
        for key in f"{keys}1.5\n0\n":
            page.keyboard.press({"\n": "Enter", "\t": "Tab"}.get(key, key))
        assert typed_in(page) == [*"21021", comment, "1.5", "0", "", "", "", ""], keys


def test_scores_that_run_into_the_comment_go_no_further(root, page):
    hand_out(with_class(root, {"dee": "By dee."}))
    opened(page, root)
    page.keyboard.type("2\n1\n0\n2\n1\n" + "0\n1\n")
    assert typed_in(page) == [*"21021", "01", *[""] * 6]
    expect(page.get_by_role("alert").first).to_contain_text("only a number")
    expect(page.locator("#progress")).to_have_text("0 of 2 marked")


@pytest.mark.exhaustive
def test_the_page_is_accessible(root, page):
    hand_out(with_class(root, {"dee": "By dee.", "eve": "By eve."}))
    page.set_viewport_size({"width": 1280, "height": 2400})
    opened(page, root)
    page.keyboard.type("21021Good.\n22222G")
    page.locator("input").last.fill("7")
    assert_accessible(page)


def test_halves_and_slips_with_a_decimal_comma(root, browser):
    hand_out(with_class(root, {}))
    with browser.new_context(locale="nl-NL") as context:
        page = context.new_page()
        opened(page, root)
        page.keyboard.type("7")
        expect(page.get_by_role("alert")).to_have_text("Criterion 1 takes a number from 0 to 2.")
        page.keyboard.type("1,52,5")
        expect(page.get_by_role("alert")).to_contain_text("Criterion 2")
        page.locator(".criterion").nth(1).get_by_role("button", name="0").click()
        page.keyboard.type("1")
        page.keyboard.press("Backspace")
        page.keyboard.type("220.5")
        expect(page.locator("output")).to_have_text("✓ 6")
        sheet = saved(page, root / "sheet.csv")
    assert '"1,5";"0";"2";"2";"0,5";""' in sheet.read_text("utf-8")
    take_in(root, sheet)
    assert stored(root, "ada") == (6, None)


def test_ten_points_for_one_criterion_and_a_browser_that_keeps_nothing(root, page):
    with editing_master(with_class(root, {})) as master:
        cell_of(master, "why")["source"] = "A model answer without a scheme."
    hand_out(root)
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    opened(page, root)
    page.keyboard.type("10")
    expect(page.locator("output")).to_have_text("✓ 10")
    expect(page.locator("textarea")).to_be_focused()
    expect(page.get_by_text("does not keep your progress")).to_be_visible()
