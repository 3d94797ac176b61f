"""Reading where the upstream has departed from the document."""

from typing import Any

from mockapi.control.asked import Asked
from mockapi.outbound.drift import findings_of


def get_drift(asked: Asked) -> Any:
    return {"findings": list(findings_of(asked.sandbox).values()), "checked": asked.sandbox.scratch.get("checked", 0)}


def clear_drift(asked: Asked) -> None:
    findings_of(asked.sandbox).clear()
    asked.sandbox.scratch["checked"] = 0
