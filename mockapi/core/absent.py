"""The one marker for no value at all, since null is a value."""

from typing import Any

ABSENT: Any = sentinel("ABSENT")
