"""The control API's own document."""

from typing import Any

from mockapi.control.summary import mintable_scopes
from mockapi.core import bundled
from mockapi.engine.engine import Engine
from mockapi.spec import Document, load_document, read_data

PROBLEM = {"$ref": "#/components/responses/Problem"}


def control_document(engine: Engine) -> Document:
    """`openapi/control.yaml`, with the paths and schemas of each file in `openapi/control/`.

    The profile's own names become enums, so that validation can list the valid choices.
    """
    path, fixture = bundled.OPENAPI / "control.yaml", engine.profile.fixture
    data = read_data(path)
    schemas = data["components"]["schemas"]
    for file in sorted(path.with_suffix("").glob("*.yaml")):
        part = read_data(file)
        schemas |= part.get("schemas", {})
        data["paths"] |= {key: _completed(key, item, file.stem) for key, item in part["paths"].items()}
    endpoints = fixture.provider.endpoints if fixture.provider else ()
    choices = {
        "Plan": list(fixture.plans),
        "ReadyMade": list(fixture.sandboxes),
        "Limit": list({name: None for plan in fixture.plans.values() for name in plan.limits}),
        "Error": list(fixture.errors),
        "Scope": mintable_scopes(engine.profile),
        "OperationId": list(dict.fromkeys([*engine.profile.document.operations, *(it.operation for it in endpoints)])),
    }
    for name, names in choices.items():
        schemas[name]["enum"] = names
    return load_document(path, data)


def _completed(path: str, item: dict[str, Any], tag: str) -> dict[str, Any]:
    """With what every call shares: its sandbox, and the problems that it can be answered with."""
    for operation in item.values():
        statuses = [401, 403, *([404] if "{id}" in path else []), *([422] if "parameters" in operation else [])]
        statuses += [400, 409, 413, 422] if "requestBody" in operation else []
        operation["responses"] = {str(it): dict(PROBLEM) for it in statuses} | operation["responses"]
        operation["tags"] = [tag]
    sandbox = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}, "example": "default"}
    return item | ({"parameters": [sandbox]} if "{id}" in path else {})
