"""The real lessons, graded across the boundary."""

import base64
import json
from copy import deepcopy

import pytest

from autograder.exam import Examiner
from autograder.masters.reference import Reference
from autograder.results import CellResult
from autograder.sandbox.grader.process import StudentProcess
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.checks.model import Status
from evalcourse.checks.observe import LocalLearner
from evalcourse.course import Course
from evalcourse.notebook.cells import grade_id, is_solution, is_test
from evalcourse.notebook.files import notebook_bytes, read_notebook
from evalcourse.notebook.repair import restore
from tests.autograder.sandbox.helpers import (
    HARNESS,
    ROOT,
    answered,
    full_marks,
    messages,
    scores,
    with_first_line,
)
from tests.helpers import cell_of


def outcomes(verdicts):
    return {
        name: [(row.rule, row.status, row.message) for row in verdict.results]
        for name, verdict in verdicts.items()
    }


@pytest.mark.parametrize("name", HARNESS.masters)
def test_the_reference_earns_everything_and_the_release_nothing(harness_sandbox, name):
    master = HARNESS.masters[name]
    untouched = deepcopy(master)
    graded = harness_sandbox.grade(name, master)
    assert full_marks(graded) and graded.notes == []
    assert master == untouched
    for cell in json.loads(notebook_bytes(graded.notebook))["cells"]:
        assert "error" not in [output["output_type"] for output in cell.get("outputs", [])]
    for cell in filter(is_test, graded.notebook["cells"]):
        assert CellResult.in_outputs(cell["outputs"]) == graded.cells[grade_id(cell)]
    images = [
        output["data"]["image/png"]
        for cell in graded.notebook["cells"]
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    ]
    assert [base64.b64decode(image)[:4] for image in images] == [b"\x89PNG"] * ("final" in name)

    released = read_notebook((HARNESS.release / f"{name}.ipynb").read_bytes())[0]
    blank = harness_sandbox.grade(name, restore(released, master)[0])
    assert set(scores(blank).values()) == {0} and not blank.fault
    assert "is not written yet" in messages(blank)


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("01_cases", "if type(raw) is list: raw.reverse()"),
        ("01_cases", "if type(raw) is list and len(raw) == 3: return raw"),
        ("02_scoring", "raw = raw.strip()"),
        ("03_running", "predictor = predictor if split != 'test' else lambda text: None"),
        ("04_selection", "reports = dict(list(reports.items())[:1])"),
        ("05_final_test", "selected = sorted(registry)[0]"),
    ],
)
def test_a_mistake_gets_the_same_results_as_in_one_process(harness_sandbox, name, line):
    notebook = with_first_line(HARNESS.masters[name], line)
    answer = next(filter(is_solution, notebook["cells"]))
    reference = Reference(HARNESS.root)
    namespace = reference.load(grade_id(answer), answer["source"])
    examiner = Examiner(LocalLearner(namespace), reference)
    tests = filter(is_test, notebook["cells"])
    local = {grade_id(cell): CellResult(examiner.run(cell["source"])) for cell in tests}
    graded = harness_sandbox.grade(name, notebook)
    assert outcomes(graded.cells) == outcomes(local)
    assert 0 in scores(graded).values()


def test_ending_the_process_fails_only_the_checks_concerned(harness_sandbox):
    line = "if not callable(predictor): __import__('os')._exit(0)"
    graded = harness_sandbox.grade(
        "03_running", with_first_line(HARNESS.masters["03_running"], line)
    )
    assert [name for name, score in scores(graded).items() if score != 2] == [
        "test_checks_arguments"
    ]
    assert messages(graded).strip() == "Your function ended the Python process."


@pytest.mark.exhaustive
def test_a_loop_that_swallows_interrupts_fails_only_the_checks_concerned(harness_sandbox):
    line = """while not callable(predictor):
        try:
            while True: pass
        except BaseException: pass"""
    graded = harness_sandbox.grade(
        "03_running", with_first_line(HARNESS.masters["03_running"], line)
    )
    assert list(scores(graded).values()).count(0) == 1
    assert graded.cells["test_checks_arguments"].results[-1].status is Status.TIMED_OUT


def test_call_backs_work_from_threads(harness_sandbox):
    line = """from concurrent.futures import ThreadPoolExecutor
    with ThreadPoolExecutor(4) as pool:
        scored = list(pool.map(prepare_eval_cases, [load_cases()] * 4))
    assert scored == [load_cases()] * 4"""
    master = HARNESS.masters["03_running"]
    assert full_marks(harness_sandbox.grade("03_running", with_first_line(master, line)))


def test_a_result_that_equals_everything_earns_nothing(harness_sandbox):
    answer = """
        class Anything(dict):
            __eq__ = lambda self, other: True
            __getitem__ = lambda self, key: self
        def score_response(raw, expected):
            return Anything()
    """
    graded = harness_sandbox.grade("02_scoring", answered(HARNESS.masters["02_scoring"], answer))
    assert set(scores(graded).values()) == {0}


FORGED_OBSERVATIONS = [
    "{'raised': observe.Raised(('SMUGGLED',), 'x')}",
    "{'raised': observe.Raised((), 'x')}",
    "{'raised': observe.Raised(('TypeError',), 'x', 'SMUGGLED')}",
    "{'raised': observe.Raised(('TypeError',), 'SMUGGLED', 777777, 'SMUGGLED')}",
    "{'ended_process': 'SMUGGLED'}",
    "{'charts': [{'bars': 'SMUGGLED'}]}",
    "{'defined': 'SMUGGLED', 'printed': 5}",
]


@pytest.mark.parametrize("fields", FORGED_OBSERVATIONS)
def test_a_forged_observation_earns_nothing_and_reaches_no_message(harness_sandbox, fields):
    answer = f"""
        from evalcourse.checks import observe
        observe.LocalLearner.call = lambda self, call: observe.Observation(**{fields})
    """
    graded = harness_sandbox.grade("02_scoring", answered(HARNESS.masters["02_scoring"], answer))
    assert set(scores(graded).values()) == {0} and not graded.fault
    assert "SMUGGLED" not in messages(graded) and "777777" not in messages(graded)


def test_shared_runs_end_where_a_cell_redefines_the_function(harness_sandbox):
    notebook = deepcopy(HARNESS.masters["05_final_test"])
    source = "def final_evaluation(*args): pass"
    cell = {"cell_type": "code", "id": "late", "metadata": {}, "outputs": [], "source": source}
    notebook["cells"].insert(notebook["cells"].index(cell_of(notebook, "test_title")), cell)
    graded = harness_sandbox.grade("05_final_test", notebook)
    assert [name for name, result in graded.cells.items() if not result.passed] == ["test_title"]


@pytest.mark.parametrize("name", HARNESS.masters)
def test_a_sound_notebook_needs_one_process(harness_sandbox, name, monkeypatch):
    harness_sandbox.trial(name)
    started, start = [], StudentProcess.__init__
    monkeypatch.setattr(StudentProcess, "__init__", lambda *a: started.append(start(*a)))
    assert full_marks(harness_sandbox.grade(name, HARNESS.masters[name]))
    assert len(started) == 1


def test_any_earlier_step_works_without_being_declared(harness_sandbox):
    def outcome(name, step):
        line = (
            f"from evalcourse.checks.overrides import in_force; earlier_step = in_force[{step!r}]"
        )
        return full_marks(harness_sandbox.grade(name, with_first_line(HARNESS.masters[name], line)))

    assert outcome("02_scoring", "prepare_eval_cases")
    assert not outcome("02_scoring", "run_eval") and not outcome("02_scoring", "near_duplicates")


@pytest.mark.exhaustive
def test_a_review_may_use_the_step_that_its_lesson_advises():
    course = Course(ROOT, "casework")
    uses = 'earlier_step("near_duplicates")([{"id": "a", "input": "een", "split": "dev"}], 0.5)'
    master = course.masters["02_review"]
    notebook = answered(master, before=[f"found = {uses}"])
    cell_of(notebook, "review")["source"] += "\nassert found == []\nkept = review\ndel review"
    cell_of(notebook, "review")["source"] += "\ndef review(): return kept() if found == [] else 0"
    with Sandbox(course) as sandbox:
        assert full_marks(sandbox.grade("02_review", notebook))
