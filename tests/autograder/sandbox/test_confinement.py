"""The guards, tried only on files, listeners and processes that these tests create."""

import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from textwrap import dedent

import pytest

from autograder.sandbox.grader.confinement import confinement
from autograder.sandbox.grader.sandbox import Sandbox
from evalcourse.errors import CourseError
from tests.autograder.sandbox.helpers import (
    ROOT,
    answered,
    full_marks,
    lesson,
    linux_only,
    own_outputs,
    shown,
    write_course,
)

pytestmark = linux_only
REFUSED = "PermissionError"


@pytest.fixture(autouse=True)
def full_confinement():
    if confinement().level != "full":
        (pytest.fail if os.environ.get("CI") else pytest.skip)(confinement().description)


def tried(sandbox, *sources):
    graded = sandbox.grade("double", answered(lesson(), after=["import os, socket", *sources]))
    assert full_marks(graded)
    return [shown(outputs) for outputs in own_outputs(graded)[1:]]


def test_files_outside_the_scratch_folder_are_closed(sandbox, small, tmp_path):
    other = tmp_path / "other-student.txt"
    other.write_text("private", encoding="utf-8")
    before = other.stat()
    sources = [
        f"open({str(small.source / 'double.ipynb')!r}).read()",
        f"os.listdir({str(small.root)!r})",
        f"open({str(small.root / 'gradebook.db')!r}, 'w')",
        *(
            action.format(repr(str(other)))
            for action in (
                "open({}).read()",
                "open({}, 'a')",
                "os.open({}, os.O_RDONLY | os.O_TRUNC)",
                "os.truncate({}, 0)",
                "os.remove({})",
                "os.rename({}, 'mine')",
                "os.link({}, 'mine')",
                "os.symlink({}, 'mine')",
            )
        ),
    ]
    quiet = f"os.chmod({str(other)!r}, 0); os.utime({str(other)!r}, (0, 0))"
    assert tried(sandbox, *sources, quiet) == [REFUSED] * len(sources) + [""]
    assert (other.stat().st_mode, other.stat().st_mtime) == (before.st_mode, before.st_mtime)
    assert other.read_text(encoding="utf-8") == "private"


def test_the_course_s_checks_and_data_are_open_and_its_hidden_folder_is_closed(tmp_path):
    course = write_course(tmp_path, double=lesson())
    files = ("checks/small/rules.py", "data/table.txt", "hidden/small/cases.py")
    for name in files:
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text("WORD = 'here'", encoding="utf-8")
    hidden = tmp_path / "hidden" / "small"
    with Sandbox(course) as sandbox:
        *public, read, listed, by_path, by_name = tried(
            sandbox,
            f"print(open({str(tmp_path / files[0])!r}).read())",
            "from evalcourse.lesson import data_path; print(data_path('table.txt').read_text())",
            "from evalcourse.exercises.small.rules import WORD; print(f'WORD = {WORD!r}')",
            f"open({str(hidden / 'cases.py')!r})",
            f"os.listdir({str(hidden)!r})",
            f"import sys; sys.path.append({str(hidden)!r}); import cases",
            "import autograder.hidden.small.cases",
        )
    assert public == ["WORD = 'here'"] * 3
    assert (read, listed, by_path) == (REFUSED, REFUSED, "ModuleNotFoundError")
    assert by_name in (REFUSED, "ModuleNotFoundError")


def test_a_library_s_function_from_a_test_runs_confined(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("private", encoding="utf-8")
    master = lesson("def double(f): return 2", {"lends": "assert double(open) == 2"})
    with Sandbox(write_course(tmp_path, double=master)) as sandbox:
        answer = f"def double(f): f({str(secret)!r}); return 2"
        graded = sandbox.grade("double", answered(master, answer))
    assert REFUSED in graded.cells["lends"].results[0].details["Error"]


def test_the_next_student_finds_nothing(sandbox):
    leave = "open('note', 'w').write('x'); os.mkdir('../shut', 0); os.left = 1"
    assert tried(sandbox, leave) == [""]
    look = "os.listdir(), len(os.listdir('..')), hasattr(os, 'left')"
    assert tried(sandbox, look) == ["([], 1, False)"]


def test_the_student_process_holds_no_test_and_no_grader(sandbox):
    look = """
        import gc, sys
        texts = [t for o in gc.get_objects() for t in gc.get_referents(o) if type(t) is str]
        ours = {name.split(".")[1] for name in sys.modules if name.startswith("autograder.")}
        sorted(ours), any("902" + digits in text for digits in ["10"] for text in texts)
    """
    imports = "import autograder.hidden"
    assert tried(sandbox, look, imports)[0] == "(['sandbox'], False)"
    assert tried(sandbox, imports)[0] in (REFUSED, "ModuleNotFoundError")


def test_there_is_no_network(sandbox, tmp_path):
    places = [
        (socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0)),
        (socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0)),
        (socket.AF_UNIX, socket.SOCK_STREAM, str(tmp_path / "s")),
        (socket.AF_UNIX, socket.SOCK_DGRAM, str(tmp_path / "d")),
    ]
    sources = []
    with ExitStack() as stack:
        for family, kind, address in places:
            listener = stack.enter_context(socket.socket(family, kind))
            listener.bind(address)
            if kind == socket.SOCK_STREAM:
                listener.listen()
            sources.append(f"socket.socket({family}, {kind}).connect({listener.getsockname()!r})")
        pair = f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {places[3][2]!r})"
        assert tried(sandbox, *sources, pair) == [REFUSED] * 4 + ["OSError"]


def test_other_processes_are_out_of_reach_and_none_can_be_started(sandbox):
    command = [sys.executable, "-c", "input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | {"KEY": "x"}) as other:
        sources = [
            f"os.kill({other.pid}, 9)",
            f"open('/proc/{other.pid}/environ').read()",
            f"open('/proc/{other.pid}/mem', 'rb')",
            "os.fork() or (os.setsid(), os._exit(0))",
            "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
        ]
        assert tried(sandbox, *sources) == [REFUSED] * len(sources)
        other.communicate(b"\n")
    assert other.returncode == 0


def test_limits_cannot_be_raised(sandbox):
    lift = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))"
    large = "open('large', 'wb').truncate(300 * 2**20)"
    refusal, too_large = tried(sandbox, lift, large)
    assert refusal in ("OSError", "ValueError") and too_large == "OSError"


def test_ordinary_work_is_possible(sandbox):
    work = """
        import asyncio, decimal, logging, shutil, sqlite3, ssl, tempfile, uuid, zoneinfo
        import scipy.special
        await asyncio.sleep(0)
        with tempfile.TemporaryDirectory() as folder:
            sqlite3.connect(folder + "/a.db").executescript("create table t (x)")
            shutil.copy2(folder + "/a.db", "b.db")
        os.listdir(), int(scipy.special.comb(4, 2))
    """
    assert tried(sandbox, work) == ["(['b.db'], 6)"]


def test_an_installed_copy_keeps_its_answers_and_the_environment_its_secrets(tmp_path):
    """As from a wheel, in an environment inside the course folder, and without any privilege."""
    packages = tmp_path / ".venv" / "lib" / "site-packages"
    for name in ("autograder", "evalcourse", "evalharness"):
        shutil.copytree(ROOT / name, packages / name)
    shipped = packages / "autograder" / "_shipped" / "answers.txt"
    handed_in = packages / "uploads" / "anna.txt"
    public = packages / "library" / "public.txt"
    for path in (shipped, handed_in, public):
        path.parent.mkdir()
        path.write_text("content", encoding="utf-8")
    write_course(tmp_path, double=lesson())
    sources = [f"print(open({str(path)!r}).read())" for path in (shipped, handed_in, public)]
    sources += [
        f"open({str(public)!r}, 'w')",
        "import os; print(os.environ.get('INSTRUCTOR_TOKEN'))",
        "import evalcourse; print('.venv' in evalcourse.__file__)",
    ]
    program = f"""
        import sys
        from pathlib import Path
        sys.path[:0] = [{str(packages)!r}, {str(ROOT)!r}]
        from evalcourse.course import Course
        from autograder.sandbox.grader.sandbox import Sandbox
        from tests.autograder.sandbox.helpers import *
        with Sandbox(Course(Path.cwd(), "small"), [Path({str(handed_in.parent)!r})]) as sandbox:
            graded = sandbox.grade("double", answered(lesson(), after={sources!r}))
        print(full_marks(graded), *map(shown, own_outputs(graded)))
    """
    drop = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
    printed = subprocess.check_output(
        [*drop, sys.executable, "-c", dedent(program)],
        cwd=tmp_path,
        env=os.environ | {"INSTRUCTOR_TOKEN": "hunter2"},
        encoding="utf-8",
    )
    assert printed.split() == ["True", REFUSED, REFUSED, "content", REFUSED, "None", "True"]


def test_a_missing_guard_is_reported_and_the_other_still_holds(small, monkeypatch):
    monkeypatch.setattr(
        "autograder.sandbox.grader.confinement._lacking", lambda: {"seccomp": "no libseccomp"}
    )
    assert confinement().level == "partial"
    assert "seccomp is not available (no libseccomp)" in confinement().description
    with Sandbox(small) as sandbox:
        read = f"open({str(Path(small.source, 'double.ipynb'))!r})"
        assert tried(sandbox, read, "os.system('true')") == [REFUSED] * 2


def test_a_misspelt_setting_is_refused(monkeypatch):
    monkeypatch.setenv("AUTOGRADER_CONFINEMENT", "off")
    with pytest.raises(CourseError, match="portable"):
        confinement()
