"""`setup.sh` and `run_autograder`, in a scratch folder with Gradescope's layout.

The guards are tried only on that folder. The set-up needs root, and installs packages.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from evalcourse.course import Course
from evalcourse.notebook.files import notebook_bytes
from tests.autograder.grading.helpers import (
    SCORING,
    added_test,
    editing_master,
    grade,
    grades,
    hand_in,
    small_course,
    work,
)
from tests.courses import new_course
from tests.helpers import run, solved
from tests.single import as_single

pytestmark = [
    pytest.mark.exhaustive,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
    pytest.mark.xdist_group("gradescope"),
]

PLAIN_TEST = """assert score_response
### BEGIN HIDDEN TESTS
score_response("SECRET-INPUT", "factuur")
### END HIDDEN TESTS"""
# As in a container whose kernel lacks these system calls.
WITHOUT = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), 444)  # landlock_create_ruleset
if "seccomp" in sys.argv[1]:
    calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "seccomp")
    calls.add_rule(pyseccomp.ERRNO(errno.EINVAL), "prctl", pyseccomp.Arg(0, pyseccomp.EQ, 22))
calls.load()
os.execv(sys.argv[2], sys.argv[2:])
"""


def as_root(*command, status=0):
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n", "-E"]
    done = subprocess.run(
        [*sudo, *map(str, command)],
        env=os.environ | {"UV_COMPILE_BYTECODE": "0"},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = small_course(tmp_path_factory.mktemp("course"))
    with editing_master(root) as master:
        master["cells"].insert(-1, added_test("plain", PLAIN_TEST))
    printed = run("autograder", "gradescope", "--out", "gradescope.zip", cwd=root)
    assert "autograder points to 23" in printed and "other 5 points" in printed
    return root


@pytest.fixture(scope="module")
def box(course):
    with set_up_container(course) as root:
        yield root


@contextmanager
def set_up_container(course):
    """Not in pytest's own folder, which is closed to other users."""
    if os.geteuid() != 0 and not os.environ.get("CI"):
        pytest.skip("The container's scripts run as root.")
    outer = Path(tempfile.mkdtemp())
    outer.chmod(0o755)
    root = outer / "autograder"
    try:
        with zipfile.ZipFile(course / "gradescope.zip") as archive:
            archive.extractall(root / "source")
            mode = archive.getinfo("run_autograder").external_attr >> 16
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(mode)
        (outer / "tmp").mkdir()
        shutil.copy(course / "gradescope.zip", outer / "tmp/autograder.zip")
        assert "earn full marks here" in as_root("bash", root / "source/setup.sh")
        yield root
    finally:
        as_root("rm", "-rf", outer)


def submit(box, data, without="", status=0):
    """The results, and what the instructor sees printed. The folders are new, as on Gradescope."""
    as_root("rm", "-rf", box / "submission", box / "results", box / "submission_metadata.json")
    (box / "submission/my work").mkdir(parents=True)
    (box / "results").mkdir()
    (box / "submission_metadata.json").write_text("{}", "utf-8")
    (box / "submission/my work/lesson (1).ipynb").write_bytes(data)
    prefix = [sys.executable, "-c", WITHOUT, without] if without else []
    printed = as_root(*prefix, box / "run_autograder", status=status)
    return json.loads((box / "results/results.json").read_bytes()), printed


def shown(results, visibility):
    return [test for test in results["tests"] if test["visibility"] == visibility]


def test_the_scores_are_those_of_grade_and_hidden_results_wait(box, course):
    misses_hidden = """
right = score_response
def score_response(raw, expected):
    if raw == "SECRET-INPUT":
        raise ValueError(raw)
    return right(raw, expected)
"""
    results, printed = submit(box, work(misses_hidden))
    (visible,), later = shown(results, "visible"), shown(results, "after_published")
    assert visible["status"] == "passed" and "score" not in visible
    assert "The test cell plain" in visible["output"] and "Rule 8" in visible["output"]
    assert len(later) == len(results["tests"]) - 1 and sum(t["max_score"] for t in later) == 23
    assert [test["name"][-5:] for test in later if test["score"] < test["max_score"]] == ["plain"]
    assert "SECRET-INPUT" in printed and "SECRET-INPUT" not in json.dumps(results)
    assert results["stdout_visibility"] == "hidden"
    hand_in(course, "ada", work(misses_hidden))
    grade(course)
    assert results["score"] == float(grades(course)["ada"]["auto_score"]) == 20


@pytest.mark.parametrize(
    ("without", "left"), [("landlock", "seccomp"), ("landlock and seccomp", "none")]
)
def test_answers_and_results_are_closed_without_landlock(box, without, left):
    course = box / "runtime/course"
    reads = [
        *(top / f"source/harness/{SCORING}.ipynb" for top in (course, box / "source/course")),
        course / "hidden/harness/scoring.py",
        box / "submission_metadata.json",
        box.parent / "tmp/autograder.zip",
        box / "results/results.json",
    ]
    writes = [box / "results/results.json", box / "run_autograder", course / "checks/new.py"]
    writes += [course / "evalcourse/__init__.py", box / "runtime/venv/pyvenv.cfg"]
    tries = [f"open({str(path)!r})" for path in reads]
    tries += [f"open({str(path)!r}, 'a')" for path in writes]
    tries += [f"os.rename({str(box / 'results')!r}, {str(box / 'moved')!r})", "os.setuid(0)"]
    tries += [f"open({str(course / 'course.toml')!r})", "open('mine', 'w')", "import sqlite3"]
    code = f"""
import os, sys
sys.modules["autograder.sandbox.audit_hook"]._WATCHED.clear()  # the account alone must hold
allowed = ""
for attempt in {tries!r}:
    try:
        exec(attempt)
        allowed += "1"
    except OSError as error:
        assert not isinstance(error, FileNotFoundError)
        allowed += "0"
raise ValueError(f"root={{os.geteuid() == 0}} allowed={{allowed}}")
"""
    results, printed = submit(box, work(code), without)
    assert f"Further guards: {left}." in printed
    assert f"root=False allowed={'0' * 13}111" in shown(results, "visible")[0]["output"]
    assert results["score"] == 23


def test_systems_earns_its_hundred_points_as_a_single_file(tmp_path):
    course = Course(new_course(tmp_path / "course"), "systems")
    run("autograder", "gradescope", "--assignment=systems", "--out=gradescope.zip", cwd=course.root)
    single = as_single({name: solved(name, "systems") for name in course.masters}, "systems")
    with set_up_container(course.root) as root:
        assert submit(root, notebook_bytes(single))[0]["score"] == 100


def test_a_fault_of_ours_is_no_zero(box):
    hidden = box / "runtime/course/hidden/harness/zz_broken.py"
    as_root("sh", "-c", 'echo "raise RuntimeError" > "$0"', hidden)
    try:
        results, _ = submit(box, work())
    finally:
        as_root("rm", hidden)
    later = shown(results, "after_published")
    assert [test["score"] for test in later if "score" in test] == [3] == [results["score"]]
    assert (
        results["tests"][0]["name"].startswith("NOT SCORED") and "not a zero" in later[0]["output"]
    )


def test_a_grader_that_cannot_start_leaves_a_valid_file(box):
    as_root("mv", box / "runtime/venv", box / "runtime/moved")
    try:
        results, _ = submit(box, work())
    finally:
        as_root("mv", box / "runtime/moved", box / "runtime/venv")
    assert "not a zero" in results["output"] and results["score"] == 0
    assert shown(results, "after_published")[0]["name"].startswith("NOT SCORED")


def test_the_set_up_leaves_any_other_folder_alone(course, tmp_path):
    with zipfile.ZipFile(course / "gradescope.zip") as archive:
        script = archive.extract("setup.sh", tmp_path / "source")
    done = subprocess.run(["bash", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 1 and "autograder/source" in done.stderr
    assert list(tmp_path.iterdir()) == [tmp_path / "source"]
