"""Runs the chosen parts on an assignment, and gathers the holes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Literal

from autograder.audit.candidates import named_mistakes, right_answers
from autograder.audit.citations import citation_holes, count_hidden_checks
from autograder.audit.data import data_file
from autograder.audit.mistakes import (
    MOST_NO_WORK_EARNS,
    TriedMistake,
    earned_without_work,
    rule_names,
    try_mistake,
)
from autograder.audit.mutants import TriedMutants, try_mutants
from autograder.audit.notebook import AuditedNotebook, exercise_of
from autograder.audit.styles import TriedAnswer, try_right_answer
from autograder.masters.reference import Reference, shared_id
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.course import Course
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

    def run(self) -> Iterator[FunctionAudit]:
        """Yields each function as it is done. `holes` is complete after the last."""
        if any(self.course.root.glob("audit/*.toml")):
            raise CourseError(
                "The folder audit/ is no longer read. Move its entries to the files of the same "
                f"name in hidden/{self.course.assignment}/, and delete there what `omit` lists."
            )
        with Sandbox(self.course) as sandbox:
            yield from self._run(sandbox)

    def _run(self, sandbox: Sandbox) -> Iterator[FunctionAudit]:
        for name, found in self.reference.namesakes.items():
            if len(found) > 1 and self.course.source in (each.notebook.parent for each in found):
                raise CourseError(shared_id(name, found))
        paths = sorted(self.course.source.glob("*.ipynb"))
        notebooks = [AuditedNotebook(sandbox, self.reference, path) for path in paths]
        known = [function for notebook in notebooks for function in notebook.functions]
        if not known or self._only not in (None, *known):
            raise CourseError(
                f"{self.course.assignment} has no solution cell {self._only or 'with code'}. "
                f"It has: {', '.join(known) or 'none'}."
            )
        for path in sorted((self.course.root / "hidden" / self.course.assignment).glob("*.toml")):
            if path.stem not in self.reference.solutions and not exercise_of(path.stem):
                self.holes.append(f"{path}: no solution cell is called {path.stem}")
        for notebook in notebooks:
            chosen = [name for name in notebook.functions if self._only in (None, name)]
            if (chosen or not self._only) and self._notebook_is_sound(notebook):
                for name in chosen:
                    self.functions.append(done := self._audit(notebook, name))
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

    def _notebook_is_sound(self, notebook: AuditedNotebook) -> bool:
        """Nothing can be learnt from other answers while the reference loses points."""
        failed = notebook.sandbox.trial(notebook.path.stem).master_fails
        holes = [f"the reference fails {test}: {cause}" for test, cause in failed.items()]
        if not holes and notebook.losses(notebook.baseline):
            holes = ["the reference does not earn full marks"]
        sound = not holes
        if sound:
            holes += citation_holes(notebook, self.course.release / notebook.path.name)
            self.hidden_checks += count_hidden_checks(notebook)
        self.holes += [f"{notebook.path.stem}: {hole}" for hole in holes]
        return sound

    def _audit(self, notebook: AuditedNotebook, function: str) -> FunctionAudit:
        rules = rule_names(notebook, function)
        done = FunctionAudit(
            function, notebook.path.stem, notebook.points(notebook.cells_of(function)), rules
        )
        if not done.points:
            done.holes.append("no test cell awards points for it")
            return done
        if "mistakes" in self.parts:
            self._try_mistakes(notebook, done)
        if "right" in self.parts:
            for answer in right_answers(self.reference, function):
                done.answers.append(tried := try_right_answer(notebook, function, answer))
                done.holes += [f"the right answer {answer.name} {hole}" for hole in tried.holes]
            if not done.answers:
                done.holes.append(f"has no right answer: add one to {self._file(function)}")
        # Sealed rules judge one finding, and not the code by which the reference came to it.
        exercise = exercise_of(function)
        if "mutants" in self.parts and not (exercise and exercise.sealed_rules):
            done.mutants = try_mutants(notebook, function)
            done.holes += done.mutants.holes
        return done

    def _try_mistakes(self, notebook: AuditedNotebook, done: FunctionAudit) -> None:
        function = done.function
        mistakes = named_mistakes(self.reference, function)
        for mistake in mistakes:
            done.mistakes.append(tried := try_mistake(notebook, function, mistake))
            done.holes += [f"{mistake.name} {hole}" for hole in tried.holes]
        if bare := [rule for rule in done.rules if all(m.rule != rule for m in mistakes)]:
            names = ", ".join(bare)
            done.holes.append(f"has no mistake for {names}: add to {self._file(function)}")
        done.without_work = earned_without_work(notebook, function)
        for body, earned in done.without_work.items():
            if earned > done.points * MOST_NO_WORK_EARNS:
                done.holes.append(
                    f"[{body[:60]}] earns {earned:g} of {done.points:g} points: let each group "
                    "of rules also check that a valid input gives a real result"
                )

    def _file(self, function: str) -> str:
        return data_file(self.reference, function).relative_to(self.reference.root).as_posix()
