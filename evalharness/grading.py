"""Grade one output against one case."""

from collections.abc import Callable, Mapping
from typing import Any

from evalharness.conversations import transcript
from evalharness.datasets.cases import Case, case_from
from evalharness.errors import HarnessError
from evalharness.graders.judge import ask_judge
from evalharness.graders.rules import JUDGED, Grader, Verdict, apply_rule
from evalharness.models import ModelFunction, Reply, as_model
from evalharness.thinking import answer_in


def grade(
    case: Case | Mapping[str, Any], output: str | None, *, judge: ModelFunction | None = None
) -> Verdict:
    """Grade `output` with the case's graders. A case given as a dict is validated first.

    `judge` is a function from prompt to reply; only an `llm_judge` case needs one.
    """
    checked = case if isinstance(case, Case) else case_from(case)
    if not isinstance(output, str | None):
        raise HarnessError(f"The output must be text or None, not {type(output).__name__}.")
    answer = answer_in(output, checked.thinking_markers)
    return grade_answer(checked, answer, as_model(judge).reply if judge else None)


def grade_answer(case: Case, answer: str, judge: Callable[[str], Reply] | None) -> Verdict:
    if not answer:
        return Verdict(False, "The output is empty.")
    if judge is None and case.needs_judge:
        raise HarnessError(f"Case {case.id!r} is graded by a judge; pass one as judge=.")
    verdicts: list[Verdict] = []
    # A judge costs money, so it comes last, and only while the case can still pass.
    for grader in sorted(case.graders, key=lambda grader: grader["type"] == JUDGED):
        if grader["type"] != JUDGED or all(verdicts):
            verdicts.append(_negated(_verdict(case, grader, answer, judge), grader))
    if len(verdicts) == 1:
        return verdicts[0]
    failed = [verdict for verdict in verdicts if not verdict]
    error = next((verdict.error for verdict in failed if verdict.error), None)
    return Verdict(not failed, " ".join(verdict.reason for verdict in failed or verdicts), error)


def _verdict(
    case: Case, grader: Grader, answer: str, judge: Callable[[str], Reply] | None
) -> Verdict:
    if grader["type"] == JUDGED:
        assert judge is not None
        question = transcript(case.input)
        return ask_judge(question, case.success_criteria, grader["value"], answer, judge)
    try:
        return apply_rule(grader, answer)
    except TimeoutError:
        return Verdict(False, "The pattern took too long on this output; simplify it.", "grader")
    except Exception as error:  # One odd output or schema must not cost the rest of a paid run.
        return Verdict(False, f"The grader failed: {type(error).__name__}: {error}", "grader")


def _negated(verdict: Verdict, grader: Grader) -> Verdict:
    if verdict.error or not grader.get("negate"):  # The lack of a verdict has no opposite.
        return verdict
    return Verdict(
        not verdict.passed, f"Negated, so this {'fails' if verdict else 'passes'}: {verdict.reason}"
    )
