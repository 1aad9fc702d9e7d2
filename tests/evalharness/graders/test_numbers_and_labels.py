import pytest

from evalharness import DatasetError, grade, load_dataset, run, summarize
from evalharness.reports.confusion import confusion_table
from tests.evalharness.helpers import Spy, case, dataset


def number(value, output, **options):
    return grade(case("a") | {"grader": {"type": "number", "value": value, **options}}, output)


@pytest.mark.parametrize(
    ("value", "output"),
    [
        (18, "18.0"),
        ("18", "9 eggs at $2 make **$18.00**."),
        (1000, "1,000"),
        ("1,000", "1000"),
        (1000, "1\u202f000 euro"),
        (18000, "about 18 000"),
        (100000, "1,00,000"),
        (1000, r"\boxed{1{,}000}"),
        (1000, "1e3"),
        (-5, "It is \u22125 degrees"),
        (-5, "a loss: -$5"),
        (18, "- 18"),
        (0.5, "about .5"),
        (5, "so...5"),
        (0.75, "3/4"),
        (0.75, r"\frac{3}{4}"),
        ("50%", "50 %"),
        (3, "1, 2, 3"),
        (18, "答案是18。"),
        (24, "24 m^2"),
        (24, "24m²"),
        (24, "24 m2"),
        (24, r"\(\boxed{24 \, \text{cm}^{2}}\)"),
        (24, r"答案是\boxed{24\,\mathrm{m^{2}}}"),
        (7, "7 (mod 9)"),
        (9.8, "9.8 m/s^2"),
        (45, r"$x = 45^\circ$"),
        (42, "42 kg of CO2"),
        (1500000, "$1.5 million"),
        ("1.5 million", "1,500,000"),
        (2.5, "2½"),
        (-2.5, "-2 1/2"),
        (2.5, r"2\frac{1}{2}"),
        (-0.75, r"-\dfrac{3}{4}"),
        (300000000, r"3 \times 10^{8} m/s"),
        (0.002, "2 \u00d7 10⁻³"),
        (-5, "minus 5"),
        (5, "2 + 3 = 5"),
        (1024, "2^{10} = 1024"),
        (18, r"\boxed{18}, for 9 eggs"),
        (18, "The answer is 18!"),
        (18, "**Step 3:** **18**"),
        (18, "Answer - 18"),
        (18, "<answer>18</answer>"),
        (18, "9 * 2 -> 18"),
        (18, "USD18"),
        (18, "$18/day"),
        (18, "So:\n\\[\n\\boxed{18}\n\\]"),
    ],
)
def test_a_number_in_any_usual_spelling(value, output):
    assert number(value, output).passed


@pytest.mark.parametrize(
    ("value", "output", "reason"),
    [
        (18, "180", "180, is not 18"),
        (18, "18, or 19", "19, is not 18"),
        (18, "-18", "-18, is not 18"),
        (4, "3/4", "3/4, is not 4"),
        (2**53, str(2**53 + 1), "is not"),
        (1.5, "1.5 million", "1.5 million, is not 1.5"),
        (2, "2½", "2 1/2, is not 2"),
        (2, "24 m^2", "24, is not 2"),
        (10, r"\boxed{2^{10}}", "2^{10}"),
        (2, r"It is 3\sqrt{2} cm", r"in 3\sqrt{2}, has"),
        (3, r"r = 3, so \boxed{\pi}", r"\boxed{\pi}"),
        (18, "eighteen", "no number"),
        (5, "3,5", "no clear value"),
        (125, "0,125", "no clear value"),
        (30, "at 10:30", "no clear value"),
        (1, "1/0", "no clear value"),
        (1, "1e999999999", "no clear value"),
        pytest.param(1, "9" * 5000, "no clear value", id="long"),
    ],
)
def test_another_or_an_unclear_number_fails(value, output, reason):
    verdict = number(value, output)
    assert (verdict.passed, verdict.error) == (False, None) and reason in verdict.reason


@pytest.mark.parametrize(
    "output",
    [
        "3^2", "2²", "3**2", "3 * 2", "3 x 2", "3x2", "5 + 2", "5 - 2", "5-2", "1-2", "5 -2", "x/2",
        "√2", "sqrt(2)", "sqrt2", "log 2", "x_2", "2x", "2 x²", "2π", r"2\pi", "2 + i", "2^n", "±2",
        r"\frac{x}{2}", r"\frac{2}{x}", r"\sqrt[3]{2}", r"\boxed{2!}", "(1, 2)", "x > 2", "≤ 2",
        "2k", "$2m",
        "log₃ 2", "2 Millionen", "2万", "2 dozen", "2 squared", "2 and a half", "1 out of 2",
        "1 hour and 2 minutes", "3 million 2", r"\boxed{2} million", r"3\boxed{2}",
    ],
)  # fmt: skip
def test_digits_inside_an_expression_are_not_the_answer(output):
    for value in (2, -2):
        verdict = number(value, output)
        assert (verdict.passed, verdict.error) == (False, None)
        assert "no clear value" in verdict.reason


def test_one_of_several_accepted_answers_is_enough():
    capital = case("a", value=["Oslo", "Christiania"])
    assert [grade(capital, text).passed for text in ("oslo", "Christiania", "Bergen")] == [
        True, True, False,
    ]  # fmt: skip
    assert [number([1, 2], text, negate=True).passed for text in "123"] == [False, False, True]
    for grader, value in (("label", ["a", "b"]), ("exact", ["a", " "]), ("exact", [])):
        with pytest.raises(DatasetError, match="grader.value"):
            grade(case("a", grader=grader, value=value), "a")


def test_a_tolerance_includes_its_edge():
    outputs = ("0.2", "0.4", "0.41")
    assert [number(0.3, text, tolerance=0.1).passed for text in outputs] == [True, True, False]


@pytest.mark.parametrize(
    "grader",
    [{"value": "3,5"}, {"value": True}, {"tolerance": -1}, {"tolerance": "5%"}, {"tolerance": "x"}],
)
def test_an_unclear_number_in_a_dataset_is_refused(grader):
    with pytest.raises(DatasetError, match=f"grader.{[*grader][0]}"):
        load_dataset(dataset(case("a") | {"grader": {"type": "number", "value": 1, **grader}}))


@pytest.mark.parametrize(
    ("label", "output", "passed"),
    [
        ("spam", '**"Spam".**', True),
        (1, "1", True),
        ("spam", "not spam", False),
        ("C", "C++", False),
        ("1", "-1", False),
    ],
)
def test_a_label_is_the_whole_reply(label, output, passed):
    assert grade(case("a", grader="label", value=label), output).passed == passed


def test_the_confusion_matrix_adds_up():
    expected = ["spam", "spam", "spam", "spam", "ham", "ham"]
    cases = [case(str(n), grader="label", value=label) for n, label in enumerate(expected)]
    cases += [case("rule"), case("rare", "holdout", "label", "scam")]
    replies = Spy("Spam.", "spam", "ham", OSError(), "ham", "scam", "spam")
    report = run(dataset(*cases), replies)
    assert confusion_table(report["confusion"]) == [
        ["expected", "ham", "scam", "spam", "(other)", "precision", "recall"],
        ["ham", "1", "1", "0", "0", "50%", "50%"],
        ["scam", "0", "0", "0", "0", "0%", "-"],
        ["spam", "1", "0", "2", "1", "100%", "50%"],
    ]
    assert "precision" in summarize(report) and run(dataset(), Spy())["confusion"] is None


def test_six_long_labels_fit_a_terminal():
    labels = [f"question_about_topic_{n}" for n in range(6)]
    cases = [case(label, grader="label", value=label) for label in labels]
    report = run(dataset(*cases), Spy(labels[1]))
    assert confusion_table(report["confusion"])[:2] == [
        ["expected", *"ABCDEF", "(other)", "precision", "recall"],
        ["A: question_about_topic_0", *"010000", "0", "-", "0%"],
    ]
    (header,) = [line for line in summarize(report).splitlines() if "precision" in line]
    assert len(header) <= 80


def test_many_labels_get_their_commonest_mistake_instead_of_a_grid():
    cases = [case(str(n), grader="label", value=f"l{n:02}") for n in range(40)]
    table = confusion_table(run(dataset(*cases), Spy("l00"))["confusion"])
    assert table[1:3] == [
        ["l00", "1", "-", "0", "2.5%", "100%"],
        ["l01", "0", "l00 (1)", "0", "-", "0%"],
    ]
