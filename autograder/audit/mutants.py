"""Part 3: every machine-made mutant loses points, or is listed as harmless with a reason."""

from dataclasses import dataclass, field

from autograder.audit.candidates import reference_code
from autograder.audit.data import audit_data
from autograder.audit.mutation import Mutant, mutants_of
from autograder.audit.notebook import AuditedNotebook, Cells


@dataclass
class TriedMutants:
    caught: int = 0
    self_check_catches: int = 0
    harmless: list[tuple[Mutant, str]] = field(default_factory=list)  # with the reason
    missed: int = 0
    holes: list[str] = field(default_factory=list)


def try_mutants(notebook: AuditedNotebook, function: str) -> TriedMutants:
    listed = {
        (entry.line.strip(), change): entry
        for entry in audit_data(notebook.reference, function).harmless
        for change in entry.changes
    }
    tried = TriedMutants()
    for mutant in mutants_of(reference_code(notebook.reference, function)):
        entry = listed.pop((mutant.line, mutant.change), None)
        label = f"the mutant [{mutant.change}] of the line [{mutant.line}]"
        cells = _until_first_loss(notebook, function, mutant.code)
        if notebook.losses(cells):
            tried.caught += 1
            tried.self_check_catches += bool(
                notebook.self_check_catches(function, mutant.code, cells)
            )
            if entry:
                tried.holes.append(f"{label} loses points, but {entry.name} calls it harmless")
        elif entry:
            tried.harmless.append((mutant, entry.reason))
        elif mutant.is_cosmetic:
            tried.harmless.append((mutant, "It changes only a message or a colour."))
        else:
            tried.missed += 1
            tried.holes.append(f"{label} earns full marks")
    for name in dict.fromkeys(entry.name for entry in listed.values()):
        tried.holes.append(f"the harmless entry {name} lists a mutant that is not made")
    return tried


def _until_first_loss(notebook: AuditedNotebook, function: str, code: str) -> Cells:
    cells = {}
    for name, cell in notebook.grade(function, code):
        cells[name] = cell
        if notebook.losses({name: cell}):
            break
    return cells
