"""For learners: given helpers, self-checks and widgets. Holds no answer."""
