"""Grades answers that were written without sight of the checks. docs/audit.md has the method.

python benchmarks/blind.py FOLDER [FUNCTION ...]

FOLDER holds a `<function>.toml` for each function, with `[[answer]]` tables of `name`, `right`,
`explanation` and `code`.
"""

import os
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from autograder.audit.notebook import AuditedNotebook, broken_rules
from autograder.masters.reference import Reference
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.discovery import find_exercise
from evalcourse.checks.runner import all_passed, run_visible
from evalcourse.course import Course
from evalcourse.settings import read_toml

ROOT = Path(__file__).resolve().parents[1]


def tally(reference: Reference, path: Path) -> Counter[str]:
    master = reference.solutions[path.stem].notebook
    with Sandbox(Course(ROOT, master.parent.name)) as sandbox:
        return tally_in(AuditedNotebook(sandbox, reference, master), path)


def tally_in(notebook: AuditedNotebook, path: Path) -> Counter[str]:
    function, counts = path.stem, Counter[str]()
    answers: Any = read_toml(path)["answer"]
    for answer in answers:
        cells = dict(notebook.grade(function, answer["code"]))
        learner = notebook.in_a_kernel(function, answer["code"])
        is_green = all_passed(run_visible(find_exercise(function), learner))
        broken = broken_rules(cells)
        if answer["right"]:
            outcomes = {"right": True, "full marks": not broken, "green": is_green}
        else:
            outcomes = {
                "wrong": True,
                "caught": bool(notebook.losses(cells)),
                "shown": not is_green,
            }
        counts.update(name for name, holds in outcomes.items() if holds)
        if missed := [name for name, holds in outcomes.items() if not holds]:
            told = f" Told: {broken[0].message}" if broken else ""
            print(f"{function} {answer['name']}: not {', not '.join(missed)}.{told}", flush=True)
    return counts


def main(folder: str, *functions: str) -> None:
    os.environ["MPLBACKEND"] = "agg"
    reference = Reference(ROOT)
    paths = [p for p in sorted(Path(folder).glob("*.toml")) if not functions or p.stem in functions]
    n = sum((tally(reference, path) for path in paths), Counter[str]())
    print(f"Right: {n['full marks']} of {n['right']} earn full marks; {n['green']} are all green.")
    print(f"Wrong: {n['caught']} of {n['wrong']} lose points; the self-check shows {n['shown']}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
