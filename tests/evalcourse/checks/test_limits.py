"""What the time limit must not count. Endless loops are in test_runner.py."""

import sys
import threading
import time

import pytest

from evalcourse.checks import limits
from evalcourse.checks.limits import OutOfTime, run_limited

SPIN = """
import time
until = time.thread_time() + 0.5
while time.thread_time() < until:
    pass
"""


@pytest.mark.skipif(not hasattr(time, "pthread_getcpuclockid"), reason="no clock for a thread")
def test_another_threads_work_does_not_count(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_FACTOR", 1000)
    other = threading.Thread(target=exec, args=[SPIN, {}])
    assert run_limited(lambda: (other.start(), other.join(), "done"), 0.1)[-1] == "done"


def test_a_slow_first_import_does_not_count(tmp_path, monkeypatch):
    (tmp_path / "reads_all_fonts.py").write_text(SPIN, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert run_limited(lambda: __import__("reads_all_fonts"), 0.1).until


def test_the_frames_of_running_work_are_left_alone(monkeypatch):
    # Python may free them during the walk, which now and then fails a right answer.
    monkeypatch.delattr(sys, "_current_frames")
    assert run_limited(lambda: time.sleep(0.1) or "done", 5) == "done"


def test_another_threads_import_is_no_excuse(tmp_path, monkeypatch):
    (tmp_path / "waits.py").write_text("import sys; sys.gate.wait(60)", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "gate", threading.Event(), raising=False)
    other = threading.Thread(target=__import__, args=["waits"])
    other.start()
    try:
        with pytest.raises(OutOfTime):
            run_limited(lambda: exec(SPIN, {}), 0.05)
    finally:
        sys.gate.set()
        other.join()


def test_an_import_that_never_ends_is_stopped(tmp_path, monkeypatch):
    (tmp_path / "never_ends.py").write_text("while True: pass", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(limits, "IMPORT_SECONDS", 0.1)
    with pytest.raises(OutOfTime):
        run_limited(lambda: __import__("never_ends"), 0.05)


def test_a_busy_machine_gets_longer_to_wait(monkeypatch):
    monkeypatch.setattr(limits, "_share_of_a_processor", lambda: 0.01)
    assert run_limited(lambda: time.sleep(0.6) or "done", 0.05) == "done"
