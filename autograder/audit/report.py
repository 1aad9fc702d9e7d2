"""The audit as plain text."""

import textwrap
from collections.abc import Iterator

from autograder.audit.mistakes import TriedMistake
from autograder.audit.notebook import exercise_of
from autograder.audit.run import Audit, FunctionAudit

LEGEND = (
    "Under each rule's number: X the mistake is reported under its own rule, x also under this\n"
    "one, ! it should be reported here but is not."
)


def function_lines(done: FunctionAudit, *, verbose: bool) -> Iterator[str]:
    yield f"\n{done.notebook}: {done.function}, {done.points:g} points"
    if done.mistakes:
        rules = ", ".join(f"{number}={name}" for number, name in enumerate(done.rules, 1))
        yield textwrap.fill(f"Rules: {rules}.", 96, initial_indent="  ", subsequent_indent="  ")
    names = [t.mistake.name for t in done.mistakes] + [t.answer.name for t in done.answers]
    width = max(len(name) for name in [*names, "right answer"])
    if done.mistakes:
        numbers = "".join(f"{number:>3}" for number in range(1, len(done.rules) + 1))
        yield f"  {'mistake':<{width}}  {'kind':<12}{numbers}  loses  self-check"
    for tried in done.mistakes:
        marks = "".join(f"{_mark(tried, rule):>3}" for rule in done.rules)
        seen = {True: "catches", False: "misses", None: "-"}[tried.self_check_catches]
        row = f"  {tried.mistake.name:<{width}}  {tried.mistake.kind:<12}{marks}"
        yield f"{row}  {tried.lost:>5g}  {seen}{'  HOLE' * bool(tried.holes)}"
        if verbose:
            yield f"      {tried.mistake.explanation}"
            yield from (f"      > {result.rule}: {result.message}" for result in tried.broken)
    if done.without_work:
        most = max(done.without_work.values())
        count = len(done.without_work)
        yield f"  {count} functions that only raise or return a constant earn at most {most:g}."
    if done.answers:
        yield f"  {'right answer':<{width}}  loses  self-check"
    for each in done.answers:
        seen = {True: "passes", False: "fails", None: "-"}[each.self_check_passes]
        yield f"  {each.answer.name:<{width}}  {each.lost:>5g}  {seen}{'  HOLE' * bool(each.holes)}"
        if verbose:
            yield f"      {each.answer.explanation}"
    if mutants := done.mutants:
        harmless = len(mutants.harmless)
        yield f"  Mutants: {mutants.caught} caught, {harmless} harmless, {mutants.missed} missed."
        for mutant, reason in mutants.harmless if verbose else ():
            yield f"      [{mutant.change}] of [{mutant.line}]: {reason}"


def _mark(tried: TriedMistake, rule: str) -> str:
    broken = any(result.rule == rule for result in tried.broken)
    if rule == tried.mistake.rule:
        return "X" if broken else "!"
    return "x" if broken else "."


def summary_lines(audit: Audit) -> Iterator[str]:
    yield ""
    if "mistakes" in audit.parts:
        mistakes = [tried for done in audit.functions for tried in done.mistakes]
        losing = sum(tried.lost > 0 for tried in mistakes)
        yield f"Named mistakes: {losing} of {len(mistakes)} lose points."
        caught, tried = audit.self_check_catches
        if tried:
            yield f"The self-check catches {caught} of {tried} ({caught / tried:.1%})."
    if "right" in audit.parts:
        answers = [each for done in audit.functions for each in done.answers]
        passing = sum(not each.holes for each in answers)
        yield f"Right answers: {passing} of {len(answers)} earn full marks and pass the self-check."
    if "mutants" in audit.parts:
        runs = [done.mutants for done in audit.functions if done.mutants]
        caught, harmless = sum(r.caught for r in runs), sum(len(r.harmless) for r in runs)
        made = caught + harmless + sum(run.missed for run in runs)
        yield f"Mutants: {caught} of {made} are caught, and {harmless} are listed as harmless."
        checked = [d.mutants for d in audit.functions if d.mutants and exercise_of(d.function)]
        if checked:
            shown, of = sum(r.self_check_catches for r in checked), sum(r.caught for r in checked)
            yield f"Where there is a self-check, it catches {shown} of those {of}."
    yield f"Hidden checks whose rule was looked up in the released notebook: {audit.hidden_checks}."
    count = len(audit.holes)
    yield f"\n{count} hole{'s' * (count != 1)}:" if count else "No holes."
    yield from (f"  {hole}" for hole in audit.holes)
