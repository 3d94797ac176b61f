"""Rewrite Swagger 2.0 as OpenAPI 3."""

from typing import Any

from mockapi.spec import grammar
from mockapi.spec.keywords import Schema
from mockapi.spec.media import FORM, JSON, MULTIPART, essence

OBJECTS = {
    "operation": grammar.OBJECTS["operation"] | {"consumes": object, "produces": object},
    "response": grammar.OBJECTS["response"] | {"schema": "schema", "examples": {str: object}},
}
"""What these objects have besides, until `convert_operation` has put it in its place."""

_OF_PARAMETER = {"name", "in", "description", "required", "allowEmptyValue"}
_DELIMITED = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}


def converted_root(root: dict[str, Any]) -> dict[str, Any]:
    host, base = root.get("host"), str(root.get("basePath") or "").lstrip("/")
    declared = root["securityDefinitions"] if type(root.get("securityDefinitions")) is dict else {}
    schemes = {name: _scheme(each) for name, each in declared.items() if type(each) is dict}
    components = {"schemas": root.get("definitions"), "securitySchemes": schemes}
    return root | {"servers": [{"url": f"//{host}/{base}" if host else f"/{base}"}], "components": components}


def with_schema(old: dict[str, Any]) -> dict[str, Any]:
    """Swagger puts a schema's keywords on the parameter or header itself."""
    new = {key: value for key, value in old.items() if key in _OF_PARAMETER or key.startswith("x-")}
    new["schema"] = {key: value for key, value in old.items() if key not in _OF_PARAMETER and key != "collectionFormat"}
    if old["type"] == "array":
        written = str(old.get("collectionFormat"))
        new["explode"] = written == "multi"
        if written in _DELIMITED:
            new["style"] = _DELIMITED[written]
    return new


def convert_operation(operation: dict[str, Any], root: dict[str, Any]) -> None:
    """`operation` has been bundled, and holds its path's parameters too."""
    consumes, produces = (_media_types(operation.pop(key, None) or root.get(key)) for key in ("consumes", "produces"))
    declared = operation["parameters"]
    operation["parameters"] = [each for each in declared if each["in"] not in ("body", "formData")]
    if fields := [each for each in declared if each["in"] == "formData"]:
        operation["requestBody"] = _form(fields, consumes)
    for each in declared:
        if each["in"] == "body":
            content = {media: {"schema": each.get("schema", {})} for media in consumes}
            operation["requestBody"] = {"required": each.get("required") is True, "content": content}
    operation["responses"] = {status: _response(each, produces) for status, each in operation["responses"].items()}


def _media_types(written: Any) -> list[str]:
    return [each for each in (written if type(written) is list else [written]) if type(each) is str] or [JSON]


def _form(fields: list[dict[str, Any]], consumes: list[str]) -> dict[str, Any]:
    members = {each["name"]: each.get("schema", {}) for each in fields}
    schema: Schema = {"type": "object", "properties": members}
    if required := [each["name"] for each in fields if each.get("required") is True]:
        schema["required"] = required
    encoding = {
        each["name"]: {"style": each.get("style", "form"), "explode": each["explode"]}
        for each in fields
        if "explode" in each
    }
    for each in fields:
        if each.get("allowEmptyValue") is True and each.get("schema", {}).get("type") in (
            "integer",
            "number",
            "boolean",
        ):
            members[each["name"]] = {"anyOf": [each["schema"], {"type": "string", "maxLength": 0}]}
    has_file = any(type(each) is dict and each.get("format") == "binary" for each in members.values())
    forms = [media for media in consumes if essence(media) in (FORM, MULTIPART)] or [MULTIPART if has_file else FORM]
    return {"required": bool(required), "content": {media: {"schema": schema, "encoding": encoding} for media in forms}}


def _response(old: dict[str, Any], produces: list[str]) -> dict[str, Any]:
    new = {key: value for key, value in old.items() if key not in ("schema", "examples")}
    content = {media: {"schema": old["schema"]} for media in produces} if "schema" in old else {}
    for media, example in old.get("examples", {}).items():
        content[media] = {"schema": old.get("schema", {}), "example": example}
    return new | {"content": content} if content else new


def _scheme(old: dict[str, Any]) -> dict[str, Any]:
    if old.get("type") == "basic":
        return {"type": "http", "scheme": "basic"}
    if old.get("type") == "oauth2":
        flow = str(old.get("flow"))
        details = {key: old[key] for key in ("authorizationUrl", "tokenUrl") if key in old}
        return {"type": "oauth2", "flows": {_FLOWS.get(flow, flow): details | {"scopes": old.get("scopes", {})}}}
    return old
