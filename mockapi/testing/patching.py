"""Replaces attributes for the length of a block. `mock.patch` does too, at a cost that shows in every test."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def replaced(owner: object, **members: Any) -> Iterator[None]:
    own = vars(owner)
    before = {name: own[name] for name in members if name in own}
    try:
        for name, value in members.items():
            setattr(owner, name, value)
        yield
    finally:
        for name in members:
            if name in before:
                setattr(owner, name, before[name])
            elif name in own:
                delattr(owner, name)
