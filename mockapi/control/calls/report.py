"""The conduct report."""

from typing import Any

from mockapi.control.asked import Asked
from mockapi.judge.report import report


def get_report(asked: Asked) -> Any:
    callers, workers = asked.params.get("callers"), asked.params.get("workers", 1)
    return {"findings": report(asked.sandbox, callers=callers, workers=workers)}
