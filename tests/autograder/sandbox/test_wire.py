"""The boundary against values of every kind, and against forged messages."""

import json
import pickle
import socket
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.sandbox.grader.boundary import GraderBoundary
from autograder.sandbox.grader.replies import read_cell, read_observation
from autograder.sandbox.protocol.boundary import Broken
from autograder.sandbox.protocol.errors import ErrorCodec
from autograder.sandbox.protocol.wire import Channel
from evalcourse.checks.arrays import TooLarge
from evalcourse.checks.codec import MAX_BYTES, Codec, Garbled
from evalcourse.checks.observe import Call
from evalcourse.errors import CourseError
from tests.autograder.sandbox.helpers import running

CODEC = Codec(export=str, adopt=int)
KEYS = st.none() | st.booleans() | st.integers() | st.binary() | st.text(st.characters())
VALUES = st.recursive(
    KEYS | st.floats() | st.sampled_from(["\0", "\ud83d\ude00"]),
    lambda inner: (
        st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(KEYS | st.just("\0"), inner)
    ),
    max_leaves=12,
)
WORDS = [
    "call",
    "returned",
    "raised",
    "progress",
    "object",
    "yours",
    "error class",
    "array",
    "ValueError",
    "stdout",
    "error",
]
NONSENSE = st.recursive(
    st.none() | st.integers(-1, 3) | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=5)
        | st.builds(
            lambda tag, part: {"\0": [tag, part]},
            st.sampled_from(["tuple", "set", "dict", "bytes", "opaque", "object", "parts"]),
            inner,
        )
    ),
    max_leaves=10,
)
quick = settings(deadline=None, max_examples=60, database=None, derandomize=True)


@quick
@given(VALUES)
def test_plain_data_arrives_exactly(value):
    assert repr(CODEC.decode(CODEC.encode(value))) == repr(value)


def test_a_case_that_the_grader_sends_twice_arrives_as_two():
    case = {"tags": []}
    first, second = CODEC.decode(CODEC.encode([case, case]))
    first["tags"].append("changed")
    assert second == case


def test_a_cycle_or_a_huge_text_is_too_large():
    cycle = []
    cycle.append(cycle)
    for value in (cycle, "x" * (MAX_BYTES + 1)):
        with pytest.raises(TooLarge):
            CODEC.encode(value)


def test_the_grader_loads_no_pickle():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        Channel(theirs).send(pickle.dumps(["returned", 1, None]))
        with pytest.raises(Broken):
            GraderBoundary(Channel(ours), {}).request("observe", (), {})


@pytest.mark.parametrize(
    "data",
    [
        b"\x80\x04K\x01.",
        b"[" * 100_000,
        b"9" * 5000,
        b"[" + b"[]," * 1_500_000 + b"1]",
        json.dumps({"\0": ["set", [n * (2**61 - 1) for n in range(1000)]]}).encode(),
    ],
    ids=["pickle", "deep", "long number", "many lists", "equal hashes"],
)
def test_costly_or_foreign_bytes_are_refused(data):
    with pytest.raises(Garbled):
        CODEC.decode(data)


@quick
@given(st.sampled_from(["call", "returned", "raised", "progress"]), st.lists(NONSENSE, max_size=3))
def test_no_message_does_more_than_break_the_link(kind, rest):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        Channel(theirs).send(json.dumps([kind, 1, *rest]).encode())
        theirs.shutdown(socket.SHUT_WR)
        with suppress(Broken):
            reply, error = GraderBoundary(Channel(ours), {}).request("observe", (), {})
            assert kind == ("returned" if error is None else "raised")
            with pytest.raises(Garbled):
                read_observation(reply, 10)
            with suppress(Garbled):
                assert all("output_type" in output for output in read_cell(reply).outputs)


@pytest.mark.parametrize(
    ("names", "arrives_as"),
    [
        ([("evalcourse.errors", "CourseError"), ("builtins", "KeyError")], KeyError),
        ([("builtins", "BaseExceptionGroup"), ("builtins", "BaseException")], BaseException),
        ([("builtins", "dict")], None),
        ([("a", "b"), ("builtins", "Exception"), ("builtins", "KeyError")], None),
        ([(1, 2)], None),
        ([], None),
    ],
)
def test_a_forged_error_is_refused_or_harmless(names, arrives_as):
    if arrives_as is None:
        with pytest.raises(Garbled):
            ErrorCodec().unpack([names, [], {}])
    else:
        error = ErrorCodec().unpack([names, [], {}])
        assert isinstance(error, arrives_as) and not isinstance(error, CourseError)


def test_a_step_cannot_be_kept_for_a_later_check(sandbox):
    answer = "kept = []\ndef keep(): kept.append(secret); return secret()\nuse = lambda: kept[0]()"
    with running(sandbox, answer) as run:
        assert run.call(Call("keep", (), 5, {"secret": lambda: 42})).value == 42
        assert run.call(Call("use", (), 5)).raised.builtin_kinds[0] == "NameError"


def test_a_call_back_that_never_returns_does_not_hang_the_grader(sandbox):
    def endless():
        for _ in range(10**10):
            pass

    with running(sandbox, "def use(f): f()") as run:
        assert run.call(Call("use", (endless,), 0.1)).timed_out
