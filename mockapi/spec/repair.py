"""The last resort for a schema that a sample does not fit: have its logic worked out, and sample what is left."""

from typing import Any

import jsonschema_rs
from msgspec import json

from mockapi.spec.keywords import SCHEMAS, Direction
from mockapi.spec.schemas import Schemas


def solved(schemas: Schemas, schema: Any, direction: Direction) -> tuple[Schemas, Any] | None:
    """The same values, with `not`, `if`, `oneOf` and `allOf` resolved into plain cases. None if there are none."""
    try:
        canonical = jsonschema_rs.canonicalize(
            schemas.standalone(schema, direction), draft=jsonschema_rs.Draft202012, validate_formats=True, offline=True
        )
    except ValueError:  # it has a rule that cannot be compiled
        return schemas, schema
    if canonical.satisfiability() == jsonschema_rs.canonical.Satisfiability.NO:
        return None
    text = json.encode(canonical.to_json_schema()).replace(b'"$ref":"#/$defs/', f'"$ref":"{SCHEMAS}'.encode())
    root = json.decode(text)
    return Schemas(root.pop("$defs", {}) if type(root) is dict else {}, lambda _: None), root
