"""`POST <list>/q` is the list, with its parameters in the body. The document names each twin, and this fills it in."""

from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.spec import Document, Operation


def complete(document: Document) -> dict[str, Operation]:
    """Gives each twin's list, by the twin's id."""
    reads = {it.path: it for it in document.operations.values() if it.method == "GET"}
    lists = {it.id: reads[it.path[:-2]] for it in document.operations.values() if it.path.endswith("/q")}
    for name, listing in lists.items():
        parameters, responses = listing.raw["parameters"], listing.raw["responses"]
        members = {it["name"]: _member(it["name"], it["schema"]) for it in parameters if it["in"] == "query"}
        schema = {"type": "object", "additionalProperties": False, "properties": members}
        document.operations[name].raw.update(
            parameters=[it for it in parameters if it["in"] == "path"],
            requestBody={"content": {"application/json": {"schema": schema}}},
            responses=responses | {"415": responses["400"]},
        )
    return lists


def _member(name: str, schema: dict[str, Any]) -> dict[str, Any]:
    """Null means "not sent". A query string cannot spell an empty list, and a body may only for ids and `expand`."""
    member = schema | {"type": [schema["type"], "null"]}
    if "enum" in schema:
        member["enum"] = [*schema["enum"], None]
    if name == "id":
        del member["minItems"]
    elif schema.get("items") == {"type": "string"}:
        member["minItems"] = 1
    return member


def handler(listing: Operation, handle: Handler) -> Handler:
    defaults = {it.name: it.schema["default"] for it in listing.parameters if "default" in it.schema}

    def from_body(call: Call) -> Any:
        sent = {name: it for name, it in (call.body or {}).items() if it is not None}
        call.params = defaults | call.params | sent
        return handle(call)

    return from_body
