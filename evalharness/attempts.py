"""Put one case to a model, and grade its reply."""

import time
from dataclasses import replace

from evalharness.datasets.cases import Case
from evalharness.errors import RequestError, RequestTimeout
from evalharness.grading import grade_answer
from evalharness.models import Model, Reply
from evalharness.prompts import fill
from evalharness.reports.building import Result, total
from evalharness.text import some_of
from evalharness.thinking import answer_in

_TRUNCATED = (
    "Truncated: the reply hit a token limit, so it is not graded. Raise --max-tokens, or the "
    "model's context length."
)
_NOT_GRADED = "Not graded yet."


def ask(case: Case, model: Model, template: str | None) -> Result:
    """Get the model's reply. It sees the input and nothing else of the case."""
    names = (case.id, case.category, _grader_name(case))
    start = time.perf_counter()
    try:
        reply = model.reply(fill(template, case.input))
    except RequestError as error:
        kind = "timeout" if isinstance(error, RequestTimeout) else "request"
        return Result(*names, reason=str(error), error=kind)
    reason = _NOT_GRADED
    if reply.finish == "tool_call":
        tools = some_of(reply.tools) or "without a name"
        reason = f"Tool call: the model called a tool ({tools}) instead of finishing its answer."
    return Result(
        *names,
        output=reply.text,
        reason=reason,
        error=_waits_for(case),
        finish=reply.finish,
        latency_s=round(time.perf_counter() - start, 4),
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
    )


def ungraded(case: Case, result: Result) -> Result:
    """Return a saved result as it was before grading."""
    result = replace(result, category=case.category, grader=_grader_name(case), passed=False)
    if result.output is None:
        return result
    return replace(
        result, error=_waits_for(case), judge_input_tokens=None, judge_output_tokens=None
    )


def _grader_name(case: Case) -> str:
    return "+".join(grader["type"] for grader in case.graders)


def _waits_for(case: Case) -> str:
    return "judge" if case.needs_judge else "grader"


def with_verdict(case: Case, result: Result, judge: Model | None) -> Result:
    if result.output is None:
        return result
    # The start of an answer can look right: "12" of "125".
    if result.finish == "truncated":
        return replace(result, reason=_TRUNCATED, error=None)
    if result.finish == "tool_call":
        return replace(result, error=None)
    replies: list[Reply] = []

    def counting_judge(prompt: str) -> Reply:
        assert judge is not None
        replies.append(judge.reply(prompt))
        return replies[-1]

    answer = answer_in(result.output, case.thinking_markers)
    verdict = grade_answer(case, answer, counting_judge if judge else None)
    refusal = "Refused: the provider marked this reply as a refusal. "
    return replace(
        result,
        output=answer,
        passed=verdict.passed,
        reason=(refusal if result.finish == "refused" else "") + verdict.reason,
        error=verdict.error,
        judge_input_tokens=total([result.judge_input_tokens, *(r.input_tokens for r in replies)]),
        judge_output_tokens=total(
            [result.judge_output_tokens, *(r.output_tokens for r in replies)]
        ),
    )
