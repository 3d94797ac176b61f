"""The shapes of paths and names, and where records sit inside a body."""

import re
from functools import lru_cache
from typing import Any

from mockapi.answers.answers import Answer
from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.spec import Operation
from mockapi.spec.media import is_json
from mockapi.spec.samples import examples_of
from mockapi.spec.schemas import Schemas
from mockapi.spec.templates import PLACEHOLDER

Shape = tuple[str, ...]
"""A path's segments, with `{}` for each parameter and without an extension: ("users", "{}") for `/users/{id}.json`."""
Place = tuple[str, ...]
"""The members that lead into a body."""

ONLY = "[]"
"""A last step, into an array that holds one record, or a batch of them."""

ID_NAMES = ("id", "gid", "sid", "uuid", "uid")
_RECORD_HOLDERS = ("data", "result", "item", "record", "resource", "payload", "response")
_LIST_HOLDERS = (
    *_RECORD_HOLDERS,
    "items",
    "results",
    "records",
    "value",
    "values",
    "content",
    "entries",
    "list",
    "rows",
    "hits",
)
_EXAMPLES = {"example", "examples"}
_NOT_RECORDS = {"errors", "warnings", "messages", "links", "included", "sort"}


def shape_of(path: str) -> Shape:
    """A custom method, as in `/books/{id}:archive`, is a segment of its own."""
    path = PLACEHOLDER.sub("{}", path).removesuffix(".json").removesuffix(".xml")
    return tuple(filter(None, (re.sub(":(?=[a-zA-Z])", "/", path) if ":" in path else path).split("/")))


@lru_cache(maxsize=4096)
def singular(name: str) -> str:
    if name.endswith(("sses", "tuses", "xes", "tches", "nches", "shes", "iases")):
        return name[:-2]
    return name[:-3] + "y" if name.endswith("ies") else name if name.endswith(("ss", "tus")) else name.removesuffix("s")


def named_schema(schemas: Schemas, schema: Any) -> str | None:
    """The reference that a schema amounts to, if it is no more than that."""
    while type(schema) is dict and "properties" not in schema and "$ref" not in schema:
        parts = [it for key in ("allOf", "anyOf", "oneOf") for it in schema.get(key, ()) if it != {"type": "null"}]
        schema = parts[0] if len(parts) == 1 else None
    return schema.get("$ref") if type(schema) is dict else None


def body_schema(operation: Operation) -> Any:
    content = operation.raw.get("requestBody", {}).get("content", {})
    return content[min(content, key=lambda each: not is_json(each))].get("schema") if content else None


def options(schemas: Schemas, schema: Any) -> list[Any]:
    """The values of an enum, however it is spelt."""
    forms = schemas.forms(schema)
    return [it for form in forms for it in ([form["const"]] if "const" in form else form.get("enum", ()))]


def place_of(dotted: str) -> Place:
    return tuple(filter(None, dotted.split(".")))


def at(value: Any, place: Place) -> Any:
    for name in place:
        if name == ONLY:
            value = value[0] if type(value) is list and value else None
        else:
            value = value.get(name) if type(value) is dict else None
    return value


def replaced(value: Any, place: Place, new: Any) -> Any:
    """A copy with `new` at a place. `ABSENT` removes what is there."""
    if not place:
        return new
    value = dict(value) if type(value) is dict else {}
    value[place[0]] = replaced(value.get(place[0]), place[1:], new)
    if value[place[0]] is ABSENT:
        del value[place[0]]
    return value


def schema_at(schemas: Schemas, schema: Any, place: Place) -> Any:
    for name in place:
        schema = schemas.items(schema) if name == ONLY else schemas.member(schema, name)
    return schema


def outline(answer: Answer) -> Any:
    """An answer's schema or, where that says nothing of its members, the shape of its example."""
    if answer.schemas.members(answer.schema) or answer.schemas.items(answer.schema):
        return answer.schema
    if examples_of(answer.content) or answer.schemas.keyword(answer.schema, "example"):
        return _shape_of(answer.value(0))
    return answer.schema


def _shape_of(example: Any) -> dict[str, Any]:
    if type(example) is dict:
        return {"properties": {name: _shape_of(each) for name, each in example.items()}, "additionalProperties": True}
    return {"items": _shape_of(example[0]) if example else {}} if type(example) is list else {}


def find_record(schemas: Schemas, schema: Any, noun: str, depth: int = 0) -> Place:
    members = schemas.members(schema)
    if _is_list_of_objects(schemas, schema):
        return (ONLY,)
    if depth < 2 and not any(plain(name) in ID_NAMES for name in members):
        for name, member in members.items():
            is_named = plain(name) in (singular(noun), noun, noun + "s")
            is_holder = is_named or plain(name) in _RECORD_HOLDERS
            if (is_holder or (len(members) == 1 and not depth)) and "object" in schemas.types(member):
                return (name,) if is_named else (name, *find_record(schemas, member, noun, depth + 1))
            if is_holder and (is_named or len(members) == 1) and _is_list_of_objects(schemas, member):
                return name, ONLY
    return ()


def _is_list_of_objects(schemas: Schemas, schema: Any) -> bool:
    return schemas.types(schema) - {"null"} == {"array"} and bool(schemas.members(schemas.items(schema)))


def find_list(schemas: Schemas, schema: Any, noun: str, depth: int = 0) -> Place | None:
    if "array" in schemas.types(schema):
        return () if (schemas.types(schemas.items(schema)) or {"object"}) >= {"object"} else None
    members = {name: each for name, each in schemas.members(schema).items() if plain(name) not in _NOT_RECORDS - {noun}}
    for name, member in members.items() if depth < 2 else ():
        is_holder = plain(name) in (*_LIST_HOLDERS, noun, noun + "s", "embedded")
        if is_holder and (found := find_list(schemas, member, noun, depth + 1)) is not None:
            return (name, *found)
    lists = [
        name
        for name, each in members.items()
        if "array" in schemas.types(each) and find_list(schemas, each, noun) == ()
    ]
    return (lists[0],) if len(lists) == 1 and not any(plain(name) in (*ID_NAMES, "name") for name in members) else None


def has_example(answer: Answer, place: Place = ()) -> bool:
    """Whether the document's author wrote the value at this place, or one that holds it."""
    schemas = (schema_at(answer.schemas, answer.schema, place[:end]) for end in range(len(place) + 1))
    return bool(examples_of(answer.content)) or any(answer.schemas.flat(it).keys() & _EXAMPLES for it in schemas)
