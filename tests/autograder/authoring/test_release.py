"""notebooks/ is the release of source/, and gives nothing away."""

import json
import shutil

import pytest

from autograder.authoring.leaks import find_leaks
from autograder.authoring.new_course import create
from autograder.authoring.release import build, fresh_release
from autograder.authoring.stand_ins import record_stand_ins
from autograder.masters.reference import Reference
from evalcourse.course import Course
from evalcourse.errors import CourseError
from evalcourse.notebook.cells import is_test
from tests.courses import new_course
from tests.helpers import (
    ASSIGNMENTS,
    CORE,
    LESSONS,
    ROOT,
    cell_of,
    code_cell,
    save,
    solved,
    untouched,
)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_release_is_fresh_and_holds_no_solution(assignment):
    course = Course(ROOT, assignment)
    committed = files_in(course.release)
    assert committed == fresh_release(course), "run `autograder build`"
    assert find_leaks(committed, ROOT) == []


def test_the_stand_ins_are_fresh():
    committed = {path: path.read_bytes() for path in ROOT.glob("checks/*/stand_ins/*")}
    assert committed == record_stand_ins(Reference(ROOT)), "run `autograder build`"


@pytest.mark.parametrize(("assignment", "name"), LESSONS)
def test_a_master_has_no_outputs_and_ends_in_its_tests_and_the_panel(assignment, name):
    master = Course(ROOT, assignment).masters[name]
    cells = master["cells"]
    assert master["metadata"]["evalcourse"] == {"assignment": assignment, "notebook": name}
    assert len({cell["id"] for cell in cells}) == len(cells)
    assert not any(cell.get("outputs") for cell in cells)
    assert [is_test(cell) for cell in cells[:-2]] == sorted(map(is_test, cells[:-2]))
    assert cells[-1]["source"].endswith("progress_panel()")


def test_the_points_of_the_core_lessons():
    for name, master in Course(ROOT).masters.items():
        tests = filter(is_test, master["cells"])
        assert sum(cell["metadata"]["nbgrader"]["points"] for cell in tests) == 20, name
    assert cell_of(untouched(CORE[-1]), "claims")["metadata"]["nbgrader"]["points"] == 10


@pytest.fixture
def course(tmp_path):
    new_course(tmp_path / "course")
    shutil.copytree(ROOT / "notebooks", tmp_path / "course" / "notebooks")
    return Course(tmp_path / "course")


def test_build_refuses_to_replace_answers(course):
    save(course.release, {"02_scoring": solved("02_scoring")})
    before = files_in(course.release)
    with pytest.raises(CourseError, match="answers in 02_scoring"):
        build(course)
    assert files_in(course.release) == before


@pytest.mark.exhaustive
def test_a_failed_build_leaves_the_release(course):
    master = course.source / "01_cases.ipynb"
    master.write_bytes(master.read_bytes().replace(b"### END SOLUTION", b""))
    before = files_in(course.release)
    with pytest.raises(CourseError, match="no end solution"):
        build(course)
    assert files_in(course.release) == before


@pytest.mark.exhaustive
def test_build_takes_an_edit_and_keeps_somebodys_notes(course):
    used = untouched("01_cases")
    used["cells"].append(code_cell("# my notes") | {"execution_count": 1})
    save(course.release, {"01_cases": used})
    master = course.source / "02_scoring.ipynb"
    master.write_bytes(master.read_bytes().replace(b"for the reply `raw`.", b"for one reply."))
    [backup] = build(course).backups
    assert b"# my notes" in backup.read_bytes()
    assert b"for one reply." in (course.release / "02_scoring.ipynb").read_bytes()
    assert (course.root / "gradebook.db").is_file()


def test_init_leaves_a_folder_with_files_alone(tmp_path):
    (tmp_path / "thesis.txt").write_bytes(b"mine")
    with pytest.raises(CourseError, match="not an empty folder"):
        create(tmp_path)
    assert files_in(tmp_path) == {"thesis.txt": b"mine"}


def test_leaks_are_found_in_any_file_and_layout():
    master = Course(ROOT).masters["03_running"]
    answer = cell_of(solved("03_running"), "run_eval")["source"]
    model_answer = cell_of(Course(ROOT).masters["05_final_test"], "claims")["source"]
    leaks = {
        "helper.py": answer.replace("    ", "\t").encode(),
        "part.txt": "\n".join(answer.splitlines()[8:18]).encode(),
        "scheme.txt": model_answer.encode(),
        "master.ipynb": json.dumps(master).encode(),
        "checks.py": (ROOT / "hidden/harness/cases.py").read_bytes(),
    }
    for name, data in leaks.items():
        assert find_leaks({name: data}, ROOT), name
