"""Make the instructor's page. Students are added one by one, and their work is not kept."""

import re
import statistics
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.reports.losses import shared_cause, why_lost
from autograder.reports.render import Heading, render, script
from autograder.reports.similar import Similarity
from autograder.results import NotebookResult, StudentResult
from evalcourse.checks.model import RuleResult, Status
from evalcourse.notes import said_once

_BINS = 10
_MOST_TAUGHT_AGAIN = 8
_LINE_NUMBER = re.compile(r" \(your line \d+\)")


@dataclass
class _RuleTally:
    lesson: str
    exercise: str
    number: int
    statement: str
    passed: int = 0
    failed: int = 0
    untried: int = 0  # not attempted, or held up by another rule
    messages: Counter[str] = field(default_factory=Counter)
    examples: dict[str, tuple[str, dict[str, str]]] = field(default_factory=dict)

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.untried

    @property
    def rate(self) -> str:
        """The rate is rounded half up, but never to all or nobody."""
        percent = (200 * self.passed + self.total) // (2 * self.total)
        if 0 < self.passed < self.total and percent in (0, 100):
            return ">99%" if percent else "<1%"
        return f"{percent}%"

    def add(self, student: str, result: RuleResult) -> None:
        if result.status is Status.PASSED:
            self.passed += 1
        elif result.status in (Status.FAILED, Status.TIMED_OUT):
            self.failed += 1
            message = _LINE_NUMBER.sub("", result.message).partition("\n")[0]
            self.messages[message] += 1
            self.examples.setdefault(message, (student, result.details))
        elif result.status is not Status.FAULT:
            self.untried += 1


def _without_repeats(failed: list[_RuleTally]) -> list[_RuleTally]:
    """Of the rules that one student alone broke, only their first is listed."""
    kept: dict[object, _RuleTally] = {}
    for at, rule in enumerate(failed):
        student, _ = next(iter(rule.examples.values()))
        kept.setdefault(student if rule.failed == 1 else at, rule)
    return list(kept.values())


def _without_work(notebook: NotebookResult) -> NotebookResult:
    cells = {n: replace(c, results=[], answer="", pictures=[]) for n, c in notebook.cells.items()}
    return replace(notebook, cells=cells, own_code=[], charts={})


class Report:
    def __init__(self, heading: Heading) -> None:
        self._heading = heading
        self.students: list[StudentResult] = []
        self._rules: dict[tuple[str, str, int, str], _RuleTally] = {}
        self._lost: dict[str, dict[str, list[str]]] = {}  # lessons, by student and reason
        self._similarity = Similarity()
        self._uses = Counter(name for each in heading.lessons.values() for name in each.stubs)

    def add(self, student: StudentResult) -> None:
        for name, notebook in student.notebooks.items():
            self._add_notebook(student.id, name, notebook)
            if why := why_lost(notebook):
                title = self._heading.lessons[name].title
                self._lost.setdefault(student.id, {}).setdefault(why, []).append(title)
        scores = {name: _without_work(each) for name, each in student.notebooks.items()}
        self.students.append(replace(student, notebooks=scores))

    def _add_notebook(self, student: str, name: str, notebook: NotebookResult) -> None:
        wrong, unwritten = set(), set()
        causes: set[tuple[str, ...]] = set()
        for test, cell in notebook.cells.items():
            for result in cell.results:
                if result.status is Status.FAULT:
                    continue
                exercise = result.exercise or test
                if cause := shared_cause(result):  # one loop or crash is one thing to teach again
                    result = replace(result, status=Status.SKIPPED) if cause in causes else result
                    causes.add(cause)
                key = (name, exercise, result.number, result.statement)
                self._rules.setdefault(key, _RuleTally(*key)).add(student, result)
                if result.status is Status.NOT_ATTEMPTED:
                    unwritten.add(exercise)
                elif result.status is not Status.PASSED:
                    wrong.add(exercise)
        for answer, cell in notebook.cells.items():
            if cell.answer and not cell.unanswered and answer not in unwritten:
                # nbgrader lets two notebooks use one id, and those are different questions.
                label = f"{name}/{answer}" if self._uses[answer] > 1 else answer
                self._similarity.add(
                    student, label, cell.answer, is_code=cell.is_code, is_wrong=answer in wrong
                )

    def page(
        self,
        *,
        unassigned: list[tuple[str, str]],
        confinement: str,
        due: str,
        made: str = "",
        warnings: Sequence[str] = (),
        extension_lines: Mapping[str, object] | None = None,
        unused_extensions: Sequence[object] = (),
    ) -> bytes:
        heading, rows = self._heading, self.students
        order = list(heading.lessons)
        rules = sorted(
            self._rules.values(),
            key=lambda rule: (
                order.index(rule.lesson),
                not rule.number,
                rule.exercise,
                rule.number,
            ),
        )
        failed = sorted((rule for rule in rules if rule.failed), key=lambda rule: -rule.failed)
        scores = [row.auto_score for row in rows if row.auto_score is not None]
        bins = Counter(min(_BINS - 1, int(s * _BINS / (heading.auto_max or 1))) for s in scores)
        low = [r for r in rows if r.auto_score is not None and r.auto_score < heading.auto_max / 2]
        times_doubted = Counter(str(note) for row in rows for note in row.doubts)
        code, code_hash = script("table.js")
        return render(
            "report.html",
            heading=heading,
            rows=rows,
            by_id={row.id: row for row in rows},
            doubts=said_once({row.id: row.doubts for row in rows}),
            said_above={text for text, count in times_doubted.items() if count > 1},
            times_named=Counter(row.name for row in rows),
            statuses=Counter(row.status for row in rows),
            low=[row for row in low if not row.doubts],
            late=[row for row in rows if row.seconds_late or row.state.marked_late],
            unassigned=unassigned,
            alike=self._similarity.unusual(),
            scores=scores,
            median=statistics.median(scores) if scores else None,
            mean=round(statistics.fmean(scores), 1) if scores else None,
            bins=[bins[at] for at in range(_BINS)],
            rules=rules,
            teach_again=_without_repeats(failed)[:_MOST_TAUGHT_AGAIN],
            confinement=confinement,
            test_warnings=warnings,
            due=due,
            made=made,
            lost=self._lost,
            extension_lines=extension_lines or {},
            unused_extensions=unused_extensions,
            script=code,
            script_hash=code_hash,
        )
