"""Makes and hands out a course, for `init`, `new`, `build`, `bundle` and `demo`."""
