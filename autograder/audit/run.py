"""Runs the chosen parts on an assignment, and gathers the holes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from autograder.audit.bench import Bench, broken_rules, exercise_of
from autograder.audit.candidates import named_mistakes, right_answers
from autograder.audit.citations import citation_holes, count_hidden_checks
from autograder.audit.data import OVERLAY, own_file
from autograder.audit.mistakes import (
    MOST_NO_WORK_EARNS,
    TriedMistake,
    earned_without_work,
    losses_elsewhere,
    rule_names,
    try_mistake,
)
from autograder.audit.mutants import TriedMutants, try_mutants
from autograder.audit.styles import TriedAnswer, describe, try_right_answer
from autograder.course import Course
from autograder.masters.reference import Reference, shared_id
from evalcourse.errors import CourseError

LEAST_SELF_CHECK_CATCHES = 0.9
Part = Literal["mistakes", "right", "mutants"]


@dataclass
class FunctionAudit:
    function: str
    notebook: str
    points: float
    rules: list[str]
    mistakes: list[TriedMistake] = field(default_factory=list)
    later_notebooks: list[str] = field(default_factory=list)
    without_work: dict[str, float] = field(default_factory=dict)
    answers: list[TriedAnswer] = field(default_factory=list)
    mutants: TriedMutants | None = None
    holes: list[str] = field(default_factory=list)


class Audit:
    def __init__(self, course: Course, parts: Collection[Part], only: str | None = None) -> None:
        self.course, self.parts = course, parts
        self.reference = Reference(course.root)
        self.functions: list[FunctionAudit] = []
        self.holes: list[str] = []
        self.hidden_checks = 0
        self._only = only
        self._benches: dict[Path, Bench] = {}

    def run(self) -> Iterator[FunctionAudit]:
        """Yields each function as it is done. `holes` is complete after the last."""
        for name, found in self.reference.namesakes.items():
            if len(found) > 1 and self.course.source in (each.notebook.parent for each in found):
                raise CourseError(shared_id(name, found))
        benches = [self._bench(path) for path in sorted(self.course.source.glob("*.ipynb"))]
        known = [function for bench in benches for function in bench.functions]
        if not known or self._only not in (None, *known):
            raise CourseError(
                f"{self.course.assignment} has no solution cell {self._only or 'with code'}. "
                f"It has: {', '.join(known) or 'none'}."
            )
        own = self.course.root / OVERLAY, self.course.root / "hidden" / self.course.assignment
        for path in sorted(path for folder in own for path in folder.glob("*.toml")):
            if path.stem not in self.reference.solutions and not exercise_of(path.stem):
                self.holes.append(f"{path}: no solution cell is called {path.stem}")
        for bench in benches:
            chosen = [name for name in bench.functions if self._only in (None, name)]
            if (chosen or not self._only) and self._notebook_is_sound(bench):
                for name in chosen:
                    self.functions.append(done := self._audit(bench, name))
                    self.holes += [f"{name}: {hole}" for hole in done.holes]
                    yield done
        caught, tried = self.self_check_catches
        if not self._only and caught < tried * LEAST_SELF_CHECK_CATCHES:
            self.holes.append(
                f"the self-check catches {caught} of {tried} named mistakes, "
                f"less than {LEAST_SELF_CHECK_CATCHES:.0%}"
            )

    @property
    def self_check_catches(self) -> tuple[int, int]:
        outcomes = [tried.self_check_catches for done in self.functions for tried in done.mistakes]
        return outcomes.count(True), len(outcomes) - outcomes.count(None)

    def _bench(self, path: Path) -> Bench:
        if path not in self._benches:
            self._benches[path] = Bench(self.reference, path)
        return self._benches[path]

    def _notebook_is_sound(self, bench: Bench) -> bool:
        """Nothing can be learnt from other answers while the reference loses points."""
        holes = [f"the reference fails {describe(r)}" for r in broken_rules(bench.baseline)]
        if not holes and bench.losses(bench.baseline):
            holes = ["the reference does not earn full marks"]
        sound = not holes
        if sound:
            holes += citation_holes(bench, self.course.release / bench.path.name)
            self.hidden_checks += count_hidden_checks(bench)
        self.holes += [f"{bench.path.stem}: {hole}" for hole in holes]
        return sound

    def _audit(self, bench: Bench, function: str) -> FunctionAudit:
        rules = rule_names(bench, function)
        done = FunctionAudit(
            function, bench.path.stem, bench.points(bench.cells_of(function)), rules
        )
        if not done.points:
            done.holes.append("no test cell awards points for it")
            return done
        if "mistakes" in self.parts:
            self._try_mistakes(bench, done)
        if "right" in self.parts:
            for answer in right_answers(self.reference, function):
                done.answers.append(tried := try_right_answer(bench, function, answer))
                done.holes += [f"the right answer {answer.name} {hole}" for hole in tried.holes]
            if not done.answers:
                done.holes.append(f"has no right answer: add one to {self._file(function)}")
        # Sealed rules judge one finding, and not the code by which the reference came to it.
        exercise = exercise_of(function)
        if "mutants" in self.parts and not (exercise and exercise.sealed_rules):
            done.mutants = try_mutants(bench, function)
            done.holes += done.mutants.holes
        return done

    def _try_mistakes(self, bench: Bench, done: FunctionAudit) -> None:
        function = done.function
        mistakes = named_mistakes(self.reference, function)
        for mistake in mistakes:
            done.mistakes.append(tried := try_mistake(bench, function, mistake))
            done.holes += [f"{mistake.name} {hole}" for hole in tried.holes]
        if bare := [rule for rule in done.rules if all(m.rule != rule for m in mistakes)]:
            names = ", ".join(bare)
            done.holes.append(f"has no mistake for {names}: add to {self._file(function)}")
        for later in self._later(bench, function):
            done.later_notebooks.append(later.path.stem)
            done.holes += losses_elsewhere(bench, function, mistakes, later)
        done.without_work = earned_without_work(bench, function)
        for body, earned in done.without_work.items():
            if earned > done.points * MOST_NO_WORK_EARNS:
                done.holes.append(
                    f"[{body[:60]}] earns {earned:g} of {done.points:g} points: let each group "
                    "of rules also check that a valid input gives a real result"
                )

    def _later(self, bench: Bench, function: str) -> Iterator[Bench]:
        """The rest of the assignment, and the notebooks of other ones that load this function."""
        paths = {path for path in self.course.source.glob("*.ipynb") if path > bench.path}
        for name, solution in self.reference.solutions.items():
            exercise = exercise_of(name)
            if function in solution.before or (exercise and function in exercise.needs):
                paths.add(solution.notebook)
        return (self._bench(path) for path in sorted(paths - {bench.path}))

    def _file(self, function: str) -> str:
        return (
            own_file(self.reference, function)
            .resolve()
            .relative_to(self.course.root.resolve())
            .as_posix()
        )
