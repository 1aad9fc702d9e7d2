"""Put one case to a model, and many cases side by side."""

import contextvars
import queue
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from evalharness.dataset import Case
from evalharness.errors import RequestError, RequestTimeout
from evalharness.graders import JUDGED
from evalharness.grading import grade_answer
from evalharness.models import Model, Reply

Job = TypeVar("Job")

ERROR_KINDS = ("request", "timeout", "judge", "grader")
_TRUNCATED = "Truncated: the reply hit the token limit, so it is not graded. Raise --max-tokens."


@dataclass(frozen=True)
class Result:
    """One attempt at one case, as a report stores it."""

    id: str
    category: str
    grader: str
    passed: bool = False
    output: str | None = None  # None when the model gave no reply
    reason: str = ""
    error: str | None = None
    finish: str | None = None
    latency_s: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    judge_input_tokens: int | None = None
    judge_output_tokens: int | None = None


def ask(case: Case, model: Model) -> Result:
    """Get the model's reply. It sees the input and nothing else of the case."""
    names = (case.id, case.category, case.grader["type"])
    start = time.perf_counter()
    try:
        reply = model.reply(case.input)
    except RequestError as error:
        kind = "timeout" if isinstance(error, RequestTimeout) else "request"
        return Result(*names, reason=str(error), error=kind)
    return Result(
        *names,
        output=reply.text,
        reason="Not graded yet.",
        error="judge" if case.grader["type"] == JUDGED else "grader",
        finish=reply.finish,
        latency_s=round(time.perf_counter() - start, 4),
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
    )


def with_verdict(case: Case, result: Result, judge: Model | None) -> Result:
    if result.output is None:
        return result
    # The start of an answer can look right: "12" of "125".
    if result.finish == "truncated":
        return replace(result, reason=_TRUNCATED, error=None)
    replies: list[Reply] = []

    def counting_judge(prompt: str) -> Reply:
        assert judge is not None
        replies.append(judge.reply(prompt))
        return replies[-1]

    verdict = grade_answer(case, result.output, counting_judge if judge else None)
    refusal = "Refused: the provider marked this reply as a refusal. "
    return replace(
        result,
        passed=verdict.passed,
        reason=(refusal if result.finish == "refused" else "") + verdict.reason,
        error=verdict.error,
        judge_input_tokens=total([result.judge_input_tokens, *(r.input_tokens for r in replies)]),
        judge_output_tokens=total(
            [result.judge_output_tokens, *(r.output_tokens for r in replies)]
        ),
    )


def total(counts: Sequence[int | None]) -> int | None:
    """Add token counts. If none was reported the total is unknown, which is not zero."""
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def for_each(jobs: Sequence[Job], work: Callable[[Job], None], concurrency: int) -> None:
    """Do all the jobs. The first exception, or Ctrl-C, stops new ones from starting.

    The threads are daemons, unlike an executor's, so that Ctrl-C need not wait for a slow reply.
    """
    if concurrency == 1:
        for job in jobs:
            work(job)
        return
    waiting: queue.SimpleQueue[Job] = queue.SimpleQueue()
    for job in jobs:
        waiting.put(job)
    endings: queue.SimpleQueue[BaseException | None] = queue.SimpleQueue()
    stop = threading.Event()

    def worker() -> None:
        try:
            while not stop.is_set():
                try:
                    job = waiting.get_nowait()
                except queue.Empty:
                    break
                work(job)
        except BaseException as error:
            stop.set()
            endings.put(error)
        else:
            endings.put(None)

    running = min(concurrency, len(jobs))
    try:
        for _ in range(running):
            context = contextvars.copy_context()
            threading.Thread(target=context.run, args=(worker,), daemon=True).start()
        while running:
            try:
                error = endings.get(timeout=0.2)  # On Windows an endless wait is deaf to Ctrl-C.
            except queue.Empty:
                continue
            if error is not None:
                raise error
            running -= 1
    finally:
        stop.set()
