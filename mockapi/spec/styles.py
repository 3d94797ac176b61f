"""Parameters, and how the text that is sent for one takes its schema's types.

Text that cannot be read as its type is left as text, for the validator to refuse with the others.
"""

import math
import re
from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from mockapi.spec.errors import Location, MalformedBody
from mockapi.spec.media import Upload, is_json, parse_json
from mockapi.spec.schemas import Schemas
from mockapi.spec.spellings import CONTAINERS, Sent

STYLES = {
    "path": ("simple", "label", "matrix"),
    "query": ("form", "spaceDelimited", "pipeDelimited", "deepObject"),
    "header": ("simple",),
    "cookie": ("form", "cookie"),
}
DELIMITERS = {"spaceDelimited": " ", "pipeDelimited": "|", "tabDelimited": "\t"}

_INNER_DELIMITERS = {"ssv": " ", "pipes": "|", "tsv": "\t"}
_NUMBER = r"(-?[0-9]{1,300})|-?[0-9]++(?:\.[0-9]++)?(?:[eE][-+]?[0-9]++)?"


class Parameter(Struct, frozen=True, eq=False):
    """A parameter, or a field of a form (whose location is "body")."""

    name: str
    location: Location | Literal["querystring"]
    required: bool
    schema: Any
    style: str
    explode: bool
    raw: dict[str, Any]

    @classmethod
    def of(cls, raw: dict[str, Any]) -> Parameter:
        style = str(raw.get("style") or ("simple" if raw["in"] in ("path", "header") else "form"))
        schema = raw.get("schema", {})
        for media_type, content in (raw.get("content") or {}).items():
            schema, style = content.get("schema", {}), "json" if is_json(media_type) else style
        required = raw["in"] == "path" or raw.get("required") is True
        explode = raw.get("explode", style in ("form", "cookie")) is True
        return cls(raw["name"], raw["in"], required, schema, style, explode, raw)


class Parsed(Struct, frozen=True):
    """A value that has its types already, as a part in JSON has."""

    value: Any


def typed(schemas: Schemas, sent: list[Any], schema: Any, *, commas: bool = False) -> Any:
    """The values that were sent under one name. With `commas`, an array may be in one value, if only that fits."""
    types = schemas.types(schema)
    if "array" not in types:
        values = [scalar(schemas, each, schema) for each in sent]
        return values[0] if len(values) == 1 else values
    if len(sent) == 1 and type(sent[0]) is Parsed and sent[0].value is None and "null" in types:
        return None
    values = [_item(schemas, each, schemas.items(schema, at)) for at, each in enumerate(sent)]
    if len(sent) == 1 and type(values[0]) is list and "array" not in schemas.types(schemas.items(schema)):
        return values[0]
    if not all(type(each) in (str, Parsed) for each in sent):
        return values
    readings: list[Callable[[], Any]] = []
    if len(sent) == 1 and (types - {"array", "null"} or type(sent[0]) is Parsed or sent[0][:1] == "["):
        readings.append(lambda: scalar(schemas, sent[0], schema))  # the whole as JSON, or another type that it may have
    if commas and all(type(each) is str for each in sent) and (sent == [""] or any("," in each for each in sent)):
        split = [item for each in sent if each for item in each.split(",")]
        readings += [lambda: values, lambda: typed(schemas, split, schema)]
    return next((value for read in readings if schemas.fits(value := read(), schema, "request")), values)


def assembled(schemas: Schemas, sent: Sent, schema: Any, *, commas: bool) -> Any:
    """Raises ValueError, worded to follow the name."""
    if not sent.members and not sent.items:
        return typed(schemas, sent.values, schema, commas=commas)
    types, keys = schemas.types(schema), list(sent.members)
    is_indexed = all(key.isdecimal() and len(key) < 10 for key in keys)
    if is_indexed and (sent.items or "array" in types or (not types and keys == list(map(str, range(len(keys)))))):
        items = [*(Sent([it]) for it in sent.values), *(sent.members[it] for it in sorted(keys, key=int)), *sent.items]
        return [assembled(schemas, it, schemas.items(schema, at), commas=commas) for at, it in enumerate(items)]
    if sent.values or sent.items:
        raise ValueError(f"is sent both as {'a value' if sent.values else 'an array'} and with members")
    return {key: assembled(schemas, it, schemas.member(schema, key), commas=commas) for key, it in sent.members.items()}


def scalar(schemas: Schemas, text: Any, schema: Any) -> Any:
    types = schemas.types(schema)
    if type(text) is Parsed:
        return text.value
    if type(text) is Upload:
        if not types or schemas.is_binary(schema):
            return text
        try:
            text = text.data.decode()
        except UnicodeDecodeError:
            return text
    if len(types) == 1 and "string" in types:
        return text
    value = text
    if ("integer" in types or "number" in types) and (match := re.fullmatch(_NUMBER, text)):
        value = int(text) if match[1] else number if math.isfinite(number := float(text)) else text
    elif "boolean" in types and text in ("true", "false"):
        value = text == "true"
    elif text[:1] in ("{", "[") and not types.isdisjoint(CONTAINERS):
        try:
            value = parse_json(text.encode())
        except MalformedBody:
            return text
    elif "null" in types and text in ("", "null") and "string" not in types:
        value = None
    if value is not text and "string" in types and not schemas.fits(value, schema, "request"):
        return text
    return value


def _item(schemas: Schemas, text: Any, schema: Any) -> Any:
    """An array inside an array has a delimiter of its own."""
    if type(text) is not str or schemas.types(schema) != {"array"} or text[:1] == "[":
        return scalar(schemas, text, schema)
    parts = text.split(_INNER_DELIMITERS.get(str(schemas.keyword(schema, "x-collectionFormat")), ",")) if text else []
    read = _item if len(parts) > 1 or schemas.flat(schemas.items(schema)).get("x-collectionFormat") else scalar
    return [read(schemas, each, schemas.items(schema, at)) for at, each in enumerate(parts)]
