"""Works out which files of checks/ and data/ an assignment needs. The others may be an exam's."""

import ast
import re
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from pathlib import Path

from autograder.course import SHIPPED, files_in
from evalcourse import given, lesson, recorded
from evalcourse.checks.discovery import all_lessons, all_steps
from evalcourse.course import Course, assignments_in
from evalcourse.notebook.code import parse, statements_in
from evalcourse.notebook.regions import released

_CHECKS = "evalcourse.exercises"
_DATA_FOLDER = re.compile(r"""(?=(?:["']|\bdata/)([^"'/\n]+)/|data_path\(["']([^"'/]+))""")
_BESIDE = re.compile(r"[\w/-]+\.\w+|templates")  # what a module may read from its own folder
# Released notebooks import these names, whose code lies in checks/.
_HOMES = {module.__name__: module.HOME for module in (given, recorded)} | {
    f"{lesson.__name__}.{name}": ".".join([_CHECKS, *home]) for name, home in lesson.HOMES.items()
}


def with_prerequisites(course: Course) -> list[str]:
    """Name the assignment, and those whose functions it builds on."""
    steps, found = all_steps(), [course.assignment]
    for name in found:  # the list grows
        needs = {need for each in steps.values() if each.assignment == name for need in each.needs}
        needs.update(*(each.earlier_steps for each in all_lessons() if each.assignment == name))
        found += {steps[need].assignment for need in needs & steps.keys()} - {*found}
    return [name for name in course.assignments if name in found]


def needed_files(course: Course, assignments: Iterable[str]) -> dict[str, Path]:
    """Give all of these assignments' files, and those of others that their code imports or names.

    Files of data/ that lie in no assignment's folder are for everybody.
    """
    every = {*course.assignments, *assignments_in(SHIPPED / "source")}
    others = every.difference(assignments)
    needed: dict[str, Path] = {}
    spare: dict[str, Path] = {}
    for part in ("checks", "data"):
        for name, path in files_in(course.root / part).items():
            owner = name.partition("/")[0]
            if part == "data" or owner in every:
                (spare if owner in others else needed)[f"{part}/{name}"] = path
    masters = (m for name in every - others for m in Course(course.root, name).masters.values())
    cells = [released(cell) for master in masters for cell in master["cells"]]
    sources = [("", statement) for cell in cells for statement in statements_in(cell) or [cell]]
    sources += _modules(needed)
    for package, source in sources:  # the list grows
        wanted = tuple(_paths_in(package, source, others))
        found = {name: spare.pop(name) for name in list(spare) if name.startswith(wanted)}
        needed |= found
        sources += _modules(found)
    return needed


def _modules(files: dict[str, Path]) -> list[tuple[str, str]]:
    """Give the package and the source of each module of checks/."""
    return [
        (".".join([_CHECKS, *name.split("/")[1:-1]]), path.read_text("utf-8", errors="replace"))
        for name, path in files.items()
        if name.startswith("checks/") and name.endswith(".py")
    ]


def _paths_in(package: str, source: str, others: set[str]) -> Iterator[str]:
    """Yield how the paths start of the files that this code may use."""
    named = {name for found in _DATA_FOLDER.findall(source) for name in found}
    yield from (f"data/{name}/" for name in named & others)
    folder = "checks" + package.removeprefix(_CHECKS).replace(".", "/")
    for node in ast.walk(parse(source) or ast.Module([], [])):
        if package and isinstance(node, ast.Constant) and _BESIDE.fullmatch(str(node.value)):
            yield f"{folder}/{node.value!s}"
        for module in _imported(node, package):
            if (module := _HOMES.get(module, module)).startswith(f"{_CHECKS}."):
                owner, *inside = module.split(".")[2:]
                yield f"checks/{owner}/__init__.py"
                yield from (f"checks/{owner}/{name}{end}" for name in inside[:1] for end in "./")


def _imported(node: ast.AST, package: str) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.level <= len(package.split(".")) * bool(package):
        module = resolve_name("." * node.level + (node.module or ""), package)
        return [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return []
