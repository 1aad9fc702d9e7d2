"""Part 2: right work in another style earns full marks and passes the self-check."""

from dataclasses import dataclass

from autograder.audit.candidates import RightAnswer
from autograder.audit.notebook import AuditedNotebook, broken_rules, exercise_of
from evalcourse.checks.model import RuleResult, Status
from evalcourse.checks.overrides import swapped
from evalcourse.checks.runner import run_visible
from evalcourse.steps.stand_ins import stand_in


@dataclass(frozen=True)
class TriedAnswer:
    answer: RightAnswer
    lost: float
    self_check_passes: bool | None  # None where there is no self-check
    holes: list[str]


def try_right_answer(notebook: AuditedNotebook, function: str, answer: RightAnswer) -> TriedAnswer:
    cells = dict(notebook.grade(function, answer.code))
    lost = notebook.points_lost(cells)
    holes = [f"fails {describe(result)}" for result in broken_rules(cells)]
    if lost and not holes:
        holes.append(f"loses {lost:g} points")
    exercise = exercise_of(function)
    if exercise is None:
        return TriedAnswer(answer, lost, None, holes)
    stand_ins = {need: stand_in(need) for need in exercise.needs if need not in notebook.functions}
    passes = True
    for steps in [{}, stand_ins] if stand_ins else [{}]:
        learner = notebook.in_a_kernel(function, answer.code, steps)
        with swapped(steps, {}):
            results = run_visible(exercise, learner)
        if failed := [result for result in results if result.status is not Status.PASSED]:
            passes = False
            where = "the self-check with stand-ins" if steps else "the self-check"
            holes.append(f"fails {where} at {describe(failed[0])}")
    return TriedAnswer(answer, lost, passes, holes)


def describe(result: RuleResult) -> str:
    """For the instructor, so with what was raised."""
    error = (result.details.get("Raised") or result.details.get("Error") or "").strip()
    return f"{result.rule}: {result.message}" + (f" ({error.splitlines()[-1]})" if error else "")
