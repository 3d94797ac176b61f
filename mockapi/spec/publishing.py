"""Write a loaded document as one that is valid OpenAPI, and that says what the mock does."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from mockapi.spec.compiler import shut_out
from mockapi.spec.discriminators import among_children, tags_of
from mockapi.spec.grammar import METHODS, OBJECTS
from mockapi.spec.keywords import NESTING, Schema, as_text, map_subschemas
from mockapi.spec.operation import Operation
from mockapi.spec.schemas import Schemas
from mockapi.spec.security import Scheme
from mockapi.spec.styles import STYLES

_SINCE_3_2 = {
    "tag": {"summary", "parent", "kind"},
    "server": {"name"},
    "media": {"description"},
    "response": {"summary"},
    "example": {"dataValue", "serializedValue"},
    "scheme": {"oauth2MetadataUrl", "deprecated"},
}
"""Fields that only describe. They are left out of an older document."""
_NEEDING_3_2 = {"query", "additionalOperations", "itemSchema", "prefixEncoding", "itemEncoding", "deviceAuthorization"}
"""Fields that change what the mock does. An older document that has one is served as 3.2."""
_NEEDED: dict[str, dict[str, Any]] = {
    "response": {"description": ""},
    "body": {"content": {}},
    "variable": {"default": ""},
    "server": {"url": "/"},
    "license": {"name": ""},
    "docs": {"url": ""},
    "tag": {"name": ""},
}
_EITHER = {
    "license": [("identifier", "url")],
    "link": [("operationId", "operationRef")],
    "example": [("dataValue", "value"), ("serializedValue", "value")],
    **{kind: [("encoding", "prefixEncoding"), ("encoding", "itemEncoding")] for kind in ("media", "encoding")},
}
"""Pairs of which an object may have only one. The first stays."""
_SCHEME_FIELDS: dict[str, dict[str, Any]] = {
    "apiKey": {"name": "", "in": "header"},
    "http": {"scheme": ""},
    "oauth2": {"flows": {}},
    "openIdConnect": {"openIdConnectUrl": ""},
}
_FLOW_URLS = {
    "implicit": ["authorizationUrl"],
    "authorizationCode": ["authorizationUrl", "tokenUrl"],
    "deviceAuthorization": ["deviceAuthorizationUrl", "tokenUrl"],
}
TAG_DEPTH = 4
_ABOUT = ("title", "description", "default", "example", "examples", "deprecated", "readOnly", "writeOnly", "xml")


def publish(
    head: dict[str, Any],
    operations: Iterable[Operation],
    webhooks: dict[str, Any],
    schemes: Mapping[str, Scheme],
    schemas: Schemas,
    *,
    is_latest: bool,
) -> dict[str, Any]:
    writer = _Writer(schemas, is_latest)
    paths: dict[str, Any] = {}
    for operation in operations:
        raw = operation.raw | {"responses": operation.raw["responses"] or {"200": {}}}
        raw |= {"security": operation.security} if "security" in raw else {}
        item, method = paths.setdefault(operation.key, {}), operation.method.lower()
        writer.needs_latest |= method not in METHODS or method == "query"
        holder = item if method in METHODS else item.setdefault("additionalOperations", {})
        holder[method if method in METHODS else operation.method] = writer.write(raw, "operation")
    whole = {"openapi": ""} | writer.write(head, "root") | {"paths": paths}
    if webhooks:
        whole["webhooks"] = writer.write(webhooks, {str: "outgoing item"})
    whole["components"] = {"schemas": writer.write(dict(schemas.named), {str: "schema"})}
    if schemes:
        whole["components"]["securitySchemes"] = {name: writer.write(it.raw, "scheme") for name, it in schemes.items()}
    whole["openapi"] = "3.2.0" if is_latest or writer.needs_latest else "3.1.0"
    copy: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(whole))
    return copy


class _Writer:
    def __init__(self, schemas: Schemas, is_latest: bool) -> None:
        self._schemas, self._is_latest = schemas, is_latest
        self._merging: set[int] = set()
        self._rules: dict[tuple[int, int], Schema] = {}
        self.needs_latest = False

    def write(self, node: Any, shape: Any) -> Any:
        if type(shape) is list:
            return [self.write(each, shape[0]) for each in node]
        if type(shape) is dict:
            return {key: self.write(each, shape[str]) for key, each in node.items()}
        if shape == "schema":
            return self._schema(node)
        return self._object(node, shape) if type(shape) is str else node

    def _object(self, node: dict[str, Any], kind: str) -> dict[str, Any]:
        fields, too_new = OBJECTS[kind], () if self._is_latest else _SINCE_3_2.get(kind, ())
        made = _NEEDED.get(kind, {}) | {
            key: self.write(value, fields.get(key) or fields.get("*"))
            for key, value in node.items()
            if key not in too_new and key != "x-webhooks" and not _points_elsewhere(key, value)
        }
        self.needs_latest |= not _NEEDING_3_2.isdisjoint(made) or (kind == "encoding" and "encoding" in made)
        for kept, other in _EITHER.get(kind, ()):
            if kept in made:
                made.pop(other, None)
        if "example" in made and "examples" in made:
            made["examples"] = {"example": {"value": made.pop("example")}} | made["examples"]
        if kind == "body":
            for media_type, media in node.get("content", {}).items():
                if rules := self._tag_rules(media.get("schema"), TAG_DEPTH):
                    written = made["content"][media_type]
                    written["schema"] = {"allOf": [written["schema"], rules]}
        elif kind in ("parameter", "header", "encoding"):
            self._mend_style(made, made.get("in", kind))
        elif kind == "scheme":
            return _scheme(made)
        elif kind == "flows":
            return {name: each if name.startswith("x-") else _flow(name, each) for name, each in made.items()}
        elif kind == "link" and "parameters" in made:
            made["parameters"] = {name: as_text(each) for name, each in made["parameters"].items()}
        elif (kind, made.get("responses")) == ("outgoing", {}) or (kind, made.get("enum")) == ("variable", []):
            del made["responses" if kind == "outgoing" else "enum"]
        return made

    def _mend_style(self, made: dict[str, Any], location: str) -> None:
        self.needs_latest |= location == "querystring" or made.get("style") == "cookie"
        if "style" in made and made["style"] not in STYLES.get(location, STYLES["query"]):
            made["x-style"] = made.pop("style")  # Swagger's tabs, or a style from another location
        if location == "encoding":
            return
        allowed = {"allowEmptyValue", "allowReserved"} if location == "query" else set()
        if self._is_latest and location in ("path", "cookie") and made.get("style") != "cookie":
            allowed = {"allowReserved"}
        unwanted = {"allowEmptyValue", "allowReserved"} - allowed
        if location == "querystring" and not made.get("content"):
            made["content"] = {"application/x-www-form-urlencoded": {"schema": made.get("schema", {})}}
        if made.get("content"):
            made["content"] = dict([*made["content"].items()][-1:])
            unwanted |= {"schema", "style", "explode", "allowReserved"}
            unwanted |= set() if self._is_latest else {"example", "examples"}
        else:
            made.setdefault("schema", {})
            unwanted.add("content")
        for key in unwanted:
            made.pop(key, None)
        if location == "path":
            made["required"] = True

    def _schema(self, node: Any) -> Any:
        if type(node) is not dict:
            return node
        merged = self._opened(node)
        self._merging.add(id(node))
        schema = {
            keyword: map_subschemas(keyword, value, self._schema) if keyword in NESTING else value
            for keyword, value in merged.items()
            if not _points_elsewhere(keyword, value)
        }
        self._merging.discard(id(node))
        self.needs_latest |= "nodeType" in schema.get("xml", ()) or "defaultMapping" in schema.get("discriminator", ())
        if "mapping" in (discriminator := schema.get("discriminator", {})) and self._schemas.children(node):
            # Tools take a parent's mapping for the whole list, so it gains those that go by their names.
            heirs = self._schemas.heirs(node)
            named = {tag: it["$ref"] for it in heirs for tag in tags_of(self._schemas, discriminator, it)}
            schema["discriminator"] = discriminator | {"mapping": named | discriminator["mapping"]}
        if not schema.pop("x-nullable", False):
            return schema
        about = {key: schema.pop(key) for key in (*_ABOUT, "$defs") if key in schema}
        return about | {"anyOf": [schema, {"type": "null"}]}

    def _tag_rules(self, schema: Any, depth: int) -> Schema:
        """JSON Schema does not lead from a parent to its children, so a request's body says what each tag asks for."""
        schemas, flat = self._schemas, self._schemas.flat(schema)
        if (key := (id(flat), depth)) not in self._rules:
            rules: Schema = {"allOf": [among_children(schemas, schema, {}, dict)]} if schemas.children(schema) else {}
            members = flat.get("properties", {}) if depth else {}
            if inner := {name: it for name, each in members.items() if (it := self._tag_rules(each, depth - 1))}:
                rules["properties"] = inner
            if depth and (items := self._tag_rules(flat.get("items"), depth - 1)):
                rules["items"] = items
            self._rules[key] = rules
        return self._rules[key]

    def _opened(self, node: Schema) -> Schema:
        """Where a closed part would forbid a required member, the parts are merged, as the mock reads them."""
        schemas = self._schemas
        if id(node) in self._merging or not (let_in := shut_out(schemas, node)):
            return node
        if "$ref" in node and shut_out(schemas, schemas.target(node)):
            return node
        flat = schemas.flat(node)
        return flat | {"properties": dict.fromkeys(sorted(let_in), True) | flat.get("properties", {})}


def _points_elsewhere(key: str, value: Any) -> bool:
    """What an extension refers to is not bundled, so its reference would lead nowhere."""
    return key.startswith("x-") and type(value) in (dict, list) and b'"$ref":"' in msgspec.json.encode(value)


def _scheme(made: dict[str, Any]) -> dict[str, Any]:
    kind = next(each for each in _SCHEME_FIELDS if each.lower() == made["type"].lower())
    wanted = {*_SCHEME_FIELDS[kind], "description", "deprecated"}
    wanted |= {"oauth2MetadataUrl"} if kind == "oauth2" else set()
    wanted |= {"bearerFormat"} if kind == "http" and made.get("scheme", "").lower() == "bearer" else set()
    kept = {key: value for key, value in made.items() if key in wanted or key.startswith("x-")}
    return {"type": kind} | _SCHEME_FIELDS[kind] | kept


def _flow(name: str, made: dict[str, Any]) -> dict[str, Any]:
    urls = _FLOW_URLS.get(name, ["tokenUrl"])
    kept = {key: value for key, value in made.items() if key in (*urls, "refreshUrl") or key.startswith("x-")}
    scopes = {scope: words if type(words) is str else "" for scope, words in made.get("scopes", {}).items()}
    return dict.fromkeys(urls, "") | kept | {"scopes": scopes}
