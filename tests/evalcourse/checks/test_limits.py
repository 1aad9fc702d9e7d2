"""The time limit for calls in a learner's own kernel."""

import threading

import pytest

from evalcourse.checks.limits import OutOfTime, run_limited

SPIN = """
import time
until = time.process_time() + 0.05
while time.process_time() < until:
    pass
"""


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "import time\nwhile True: time.sleep(0.01)",
        "while True:\n try:\n  while True: pass\n except BaseException: pass",
        "while True:\n try: sorted(range(999))\n except: continue",
    ],
)
def test_an_endless_loop_is_really_stopped(loop):
    before = set(threading.enumerate())
    with pytest.raises(OutOfTime):
        run_limited(lambda: exec(loop, {}), 0.05)
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_loading_a_large_library_does_not_count(tmp_path, monkeypatch):
    names = [f"library_part_{n}" for n in range(20)]
    for name in names:
        (tmp_path / f"{name}.py").write_text(SPIN, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert len(run_limited(lambda: [*map(__import__, names)], 0.5)) == 20


def test_an_import_that_never_ends_is_stopped(tmp_path, monkeypatch):
    (tmp_path / "never_ends.py").write_text("while True: pass", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(OutOfTime):
        run_limited(lambda: __import__("never_ends"), 0.05)
