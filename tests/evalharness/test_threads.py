import _thread
import threading

import pytest

from evalharness import run
from tests.evalharness.helpers import dataset


@pytest.mark.parametrize("kind", ["function", "coroutine"])
def test_ctrl_c_does_not_wait_for_the_reply(kind):
    """`interrupt_main` wakes no waiting thread, just as Ctrl-C on Windows does not."""
    heard, replied = threading.Event(), threading.Event()

    def slow(text):
        heard.wait(0.5)
        _thread.interrupt_main()
        heard.wait(60)
        replied.set()

    async def slow_coroutine(text):
        slow(text)

    with pytest.raises(KeyboardInterrupt):
        run(dataset(), slow, timeout=600) if kind == "function" else run(dataset(), slow_coroutine)
    assert not replied.is_set()
    heard.set()
