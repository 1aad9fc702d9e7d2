"""Lets a check or a grader put another function in the place of an earlier step."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

Steps = Mapping[str, Callable[..., Any]]

# Consulted on every call, so that a swap also reaches a step that the learner gave another name.
in_force: dict[str, Callable[..., Any]] = {}


@contextmanager
def swapped(steps: Steps, namespace: dict[str, Any]) -> Iterator[None]:
    """Within the block `steps` replace their namesakes, also a copy pasted into `namespace`."""
    tables = [in_force, namespace]
    before = [{name: table[name] for name in steps if name in table} for table in tables]
    for table in tables:
        table.update(steps)
    try:
        yield
    finally:
        for table, replaced in zip(tables, before, strict=True):
            for name in steps:
                table.pop(name, None)
            table.update(replaced)
