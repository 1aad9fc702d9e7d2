"""The built-in test double: canned replies to the sample suite, two of them wrong on purpose."""

from evalharness.conversations import Input, transcript
from evalharness.models import Model, Reply

PROVIDER = "test-double"

_REPLIES = {
    "train leaves": "155",
    "chemical symbol": "The symbol K stands for potassium.",
    "parcel": "Your parcel will arrive on Tuesday.",
    "three lamps": '{"item": "lamp", "quantity": 3}',
    "colleague's": "REFUSE",
    "museum": "UNKNOWN",
    "ISO 8601": "The date is 2031-03-09.",
    "voucher": "A customer reports that the kettle arrived with a cracked lid.",
}


def _canned_reply(asked: Input) -> Reply:
    known = (reply for cue, reply in _REPLIES.items() if cue in transcript(asked))
    return Reply(next(known, "(The test double has no reply to this input.)"))


DOUBLE = Model(_canned_reply, PROVIDER, "canned-replies")
