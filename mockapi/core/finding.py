"""One thing that a client did wrong, as the control API reports it."""

from typing import TypedDict


class Finding(TypedDict):
    rule: str
    severity: str
    message: str
    requests: list[int]
