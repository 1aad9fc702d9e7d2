"""What the follow-up lessons hand to the learner, besides `evalcourse.recorded`."""

from evalcourse.exercises.regression._desk import COMPLAINT, assistant, load_suite
from evalcourse.exercises.regression._freezing import already_frozen, freeze
from evalcourse.exercises.regression._live import chat_predictors

__all__ = ["COMPLAINT", "already_frozen", "assistant", "chat_predictors", "freeze", "load_suite"]
