"""The checklist, on made-up results."""

from evalcourse.checks.model import RuleResult, Status
from evalcourse.display.checklist import as_html, as_text
from evalcourse.display.repeats import with_each_crash_once


def failed(number, message, details=None, **more):
    return RuleResult("f", "r", number, "A rule.", Status.FAILED, message, details or {}, **more)


def test_one_message_for_many_rules_is_said_once_and_names_them():
    results = [failed(n, "Other." if n == 3 else "Fill in your number.") for n in (1, 2, 3, 4)]
    for shown in (as_text(results), as_html(results)):
        assert shown.count("Fill in your number.") == 1 and shown.count("A rule.") == 4
        assert "Fill in your number. The same goes for rules 2, 4." in shown


def test_a_crash_is_in_view_below_another_problem():
    crash = {"Raised": "KeyError: 'lable'", "Your line 3": "row['lable']"}
    results = [failed(1, "Wrong.", {"Call": "f(1)"}), failed(2, "Crashed.", crash)]
    assert "KeyError: 'lable'" in as_text(results)
    assert as_html(results).count("<details open>") == 2
    assert "lable" not in as_text(results, details=False)


def test_a_crash_on_a_hidden_input_does_not_silence_the_same_on_a_visible_one():
    raised = {"Raised": "KeyError: 'x'"}
    cells = {
        "a": [failed(1, "Hidden.", raised)],
        "b": [failed(2, "Visible.", raised, crash="KeyError: 'x'")],
        "c": [failed(3, "Hidden.", raised)],
    }
    messages = [rule.message for [rule] in with_each_crash_once(cells).values()]
    assert messages == ["Hidden.", "Visible.", "Stopped by the same error as rule 2."]
