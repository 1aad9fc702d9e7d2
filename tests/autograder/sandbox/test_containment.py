"""Cells and answers that misbehave. Every loop and allocation here ends by itself in the end."""

import os
import signal
import sys
import time

import psutil
import pytest

from autograder.sandbox.grader import notebook_run
from autograder.sandbox.grader.confinement import confinement
from autograder.sandbox.grader.sandbox import Sandbox
from autograder.sandbox.grader.watch import Watch
from autograder.sandbox.protocol import limits
from evalcourse.checks.model import Status
from evalcourse.notebook.files import notebook_bytes
from tests.autograder.sandbox.helpers import (
    DOUBLE,
    HARNESS,
    answered,
    cell,
    full_marks,
    lesson,
    linux_only,
    messages,
    notes,
    own_outputs,
    scores,
    shown,
    write_course,
)

LOOP = "for _ in range(10**10): pass"
FIND_LINK = """
import gc, socket
link = next(o for o in gc.get_objects() if isinstance(o, socket.socket) and o.fileno() >= 0)
"""


@pytest.mark.parametrize(
    ("source", "note"),
    [
        ("1 / 0", None),
        ("def broken(:", None),
        ("raise KeyboardInterrupt", None),
        ("import sys; sys.stdout.close(); sys.stdout = None", None),
        ("import json; json.dumps = json.loads = None", None),
        ("%load_ext autoreload\n%autoreload 2\n%matplotlib widget", None),
        (LOOP, "did not finish in time"),
        ("sum(range(10**10))", "did not finish in time"),
        ("import time; time.sleep(100)", "did not finish in time"),
        ("input('name? ')", "asked for input"),
        ("import getpass; getpass.getpass()", "asked for input"),
        ("exit()", "tried to exit"),
        ("import sys; sys.exit(1)", "tried to exit"),
        ("import os; os._exit(0)", "ended the Python process"),
        ("import os; os.abort()", "the Python process"),
        ("%pip install nothing", "shell command or an install"),
        ("files = !ls", "shell command or an install"),
        ("%%bash\necho hello", "shell command or an install"),
        (FIND_LINK + "link.sendall(b'\\0\\0\\0\\2{]')", "disturbed the connection"),
        (FIND_LINK + "link.sendall(b'\\xff' * 8)", "disturbed the connection"),
        ("for n in range(2100): open(f'../file{n}', 'w').close()", "too many or too large files"),
        (
            "import os\nfor n in range(1100): os.mkdir('deep'); os.chdir('deep')",
            "too many or too large files",
        ),
    ],
)
def test_a_scratch_cell_costs_no_point(sandbox, source, note):
    notebook = answered(lesson(), before=["kept = 'still here'", source], after=["print(kept)"])
    graded = sandbox.grade("hurried" if "in time" in str(note) else "double", notebook)
    assert full_marks(graded)
    assert shown(own_outputs(graded)[-1]) == "still here"
    assert graded.notes == [] if note is None else note in notes(graded)[0]


def test_output_is_bounded_inert_and_storable(sandbox):
    sources = [
        "for n in range(10**5): print(n)",
        "for n in range(500): display(n)",
        "print('\\ud800')",
        "display({'text/html': '<script>', 'image/png': '\"><script>'}, raw=True)",
        "import matplotlib.pyplot as plt; plt.plot([1, 2]);",
    ]
    graded = sandbox.grade("double", answered(lesson(), after=sources))
    _, displays, surrogate, markup, chart = own_outputs(graded)
    assert full_marks(graded)
    assert len(notebook_bytes(graded.notebook)) < 300_000
    assert len(displays) == limits.CELL_OUTPUTS
    assert shown(surrogate) == "?"
    assert list(markup[0]["data"]) == ["text/plain"]
    assert "image/png" in chart[0]["data"]


def test_a_cell_tagged_skip_execution_does_not_run(sandbox):
    skipped = cell("del double", tags=["skip-execution"])
    graded = sandbox.grade("double", answered(lesson(), after=[skipped]))
    assert full_marks(graded) and own_outputs(graded) == [[]]


def test_a_cell_below_the_tests_runs_but_cannot_change_them(sandbox):
    graded = sandbox.grade("double", answered(lesson(), last=["double = None; print('ran')"]))
    assert full_marks(graded) and shown(own_outputs(graded)[0]) == "ran"


def test_definitions_around_a_fatal_statement_still_count(sandbox):
    answer = "import os\nTWO = 2\nos._exit(0)\nos._exit(0)\ndef double(x): return TWO * x\n"
    assert full_marks(sandbox.grade("double", answered(lesson(), answer + "x = os._exit(0)")))


@pytest.mark.parametrize(
    "line",
    ["%pip install x", "!ls", "import subprocess, sys; subprocess.run([sys.executable, '-V'])"],
)
def test_a_command_does_not_stop_the_answer_cell(sandbox, line):
    graded = sandbox.grade("double", answered(lesson(), f"{line}\n{DOUBLE}"))
    assert full_marks(graded) and len(graded.notes) == 1


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        (LOOP, "did not finish in time"),
        ("for _ in range(9000): time.sleep(0.01)", "did not finish in time"),
        ("os._exit(0)", "ended the Python process"),
        pytest.param("os.kill(os.getpid(), 9)", "crashed or killed", marks=linux_only),
        pytest.param("os.kill(os.getpid(), 19)", "did not finish in time", marks=linux_only),
        pytest.param("bytearray(1500 * 2**20)", "ran out of memory", marks=linux_only),
    ],
)
def test_a_fatal_call_fails_only_its_own_test(sandbox, trouble, cause):
    answer = f"import os, time\ndef double(x):\n    if x == 1:\n        {trouble}\n    return 2 * x"
    graded = sandbox.grade(
        "hurried" if "in time" in cause else "double", answered(lesson(), answer)
    )
    assert scores(graded) == {"test_one": 0, "test_large": 2} and not graded.fault
    assert cause in messages(graded)


@linux_only
def test_what_an_experiment_leaves_running_does_not_reach_the_checks(sandbox):
    timer = "import threading; threading.Timer(1000, print).start()"
    alarm = "import signal; signal.setitimer(signal.ITIMER_REAL, 1000)"
    answer = """
        from signal import ITIMER_REAL, getitimer
        from threading import active_count
        def double(x):
            assert active_count() == 1 and getitimer(ITIMER_REAL) == (0, 0)
            return 2 * x
    """
    assert full_marks(sandbox.grade("double", answered(lesson(), answer, after=[timer, alarm])))


def test_threads_are_limited(sandbox):
    source = """
        import threading, time
        threading.stack_size(2**18)
        for _ in range(200): threading.Thread(target=time.sleep, args=[20]).start()
    """
    graded = sandbox.grade("double", answered(lesson(), before=[source]))
    assert full_marks(graded) and "more than 128 threads" in notes(graded)[0]


@linux_only
def test_waiting_for_a_processor_is_not_counted(tmp_path):
    # This process is runnable whenever the watch looks at it, as a starved one would be.
    watch = Watch(os.getpid(), tmp_path, 1024, sees_threads=True)
    watch._processor_time_now = lambda: watch._processor_time
    watch.allow(0.1)
    for _ in range(200):
        watch.next_wait(True)
    assert watch.seconds == 0


@linux_only
def test_a_lost_warm_parent_is_replaced(sandbox):
    assert full_marks(sandbox.grade("double", lesson()))
    parent = sandbox._host.launcher._parent
    parent.kill()
    parent.wait()
    assert full_marks(sandbox.grade("double", lesson()))


def test_a_fault_of_ours_is_never_a_zero(harness_sandbox, monkeypatch):
    def broken(*args, **options):
        raise OSError("the disk is full")

    monkeypatch.setattr(notebook_run, "read_observation", broken)
    graded = harness_sandbox.grade("02_scoring", HARNESS.masters["02_scoring"])
    assert set(scores(graded).values()) == {None}
    assert "the disk is full" in graded.fault


def test_a_broken_set_up_cell_is_our_fault(tmp_path):
    master = lesson("def double(x): return absent.double(x)", setup="import absent")
    with Sandbox(write_course(tmp_path, double=master)) as sandbox:
        assert set(scores(sandbox.grade("double", master)).values()) == {None}


@pytest.mark.exhaustive
def test_a_notebook_that_uses_up_its_time_gets_no_score_for_what_is_left(tmp_path):
    (tmp_path / "course.toml").write_text("[limits]\nseconds = 0.1\n")
    needed = [f"double = {n}\n{LOOP}" for n in range(60)]
    with Sandbox(write_course(tmp_path, double=lesson())) as sandbox:
        graded = sandbox.grade("double", answered(lesson(), before=needed))
        assert set(scores(graded).values()) == {None} and "used up its time" in graded.fault
        graded = sandbox.grade("double", answered(lesson(), before=[LOOP] * 60))
        assert full_marks(graded), "experiments may use only half of that time"


@pytest.mark.parametrize("mode", ["", "portable"])
def test_nothing_outlives_a_killed_grader(small, tmp_path, mode):
    program = f"""
from pathlib import Path
from evalcourse.course import Course
from autograder.sandbox.grader.sandbox import Sandbox
from tests.autograder.sandbox.helpers import answered, lesson
with Sandbox(Course(Path({str(small.root)!r}), "small")) as sandbox:
    cell = "import time; open('started', 'w').close(); time.sleep(200)"
    sandbox.grade("double", answered(lesson(), before=[cell]))
"""
    settings = {"AUTOGRADER_CONFINEMENT": mode, "TMPDIR": str(tmp_path)}
    settings["PYTHONPATH"] = os.pathsep.join(sys.path)
    grader = psutil.Popen([sys.executable, "-c", program], env=os.environ | settings)
    try:
        assert eventually(lambda: list(tmp_path.rglob("started")))
        started = grader.children(recursive=True)
    finally:
        grader.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
        grader.wait()
    assert len(started) == 2
    assert eventually(lambda: not any(map(is_alive, started)))


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def test_the_path_of_macos_and_windows(tmp_path, monkeypatch):
    monkeypatch.setenv("AUTOGRADER_CONFINEMENT", "portable")
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "hunter2")
    (tmp_path / "course.toml").write_text("[limits]\nseconds = 1\nmemory_mb = 64\n")
    assert confinement().level == "none"
    assert "can read and change any file" in confinement().description
    marker = tmp_path / "marker"
    sources = [
        f"%pip --log {marker} list\n!touch {marker}",
        f"import os; print(os.environ.get('INSTRUCTOR_TOKEN')); os.system('touch {marker}')",
        "held = b'x' * 90 * 2**20",
    ]
    answer = f"def double(x):\n    if x == 1:\n        {LOOP}\n    return 2 * x"
    with Sandbox(write_course(tmp_path, double=lesson())) as sandbox:
        graded = sandbox.grade("double", answered(lesson(), answer, before=sources))
        home = sandbox._host.home
    assert scores(graded) == {"test_one": 0, "test_large": 2}
    assert graded.cells["test_one"].results[0].status is Status.TIMED_OUT
    assert shown(own_outputs(graded)[1]) == "None\nPermissionError"
    assert len(graded.notes) == 3 and "Cell 4" in notes(graded)[2]
    assert not marker.exists() and not home.exists()
