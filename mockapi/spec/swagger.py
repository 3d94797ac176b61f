"""Rewrite a bundled Swagger 2.0 document as OpenAPI 3."""

from typing import Any

from mockapi.spec.keywords import Schema, upgrade
from mockapi.spec.media import FORM, JSON, MULTIPART, essence

_OF_PARAMETER = {"name", "in", "description", "required", "allowEmptyValue"}
_DELIMITED = {"ssv": "spaceDelimited", "pipes": "pipeDelimited", "tsv": "tabDelimited"}
_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}


def convert_root(root: dict[str, Any]) -> None:
    root["servers"] = [{"url": f"//{root.get('host') or ''}/{str(root.get('basePath') or '').lstrip('/')}"}]
    schemes = objects(root.get("securityDefinitions"))
    root["components"] = {"securitySchemes": {name: _scheme(scheme) for name, scheme in schemes.items()}}
    for key in ("swagger", "host", "basePath", "schemes", "consumes", "produces"):
        root.pop(key, None)
    for key in ("definitions", "parameters", "responses", "securityDefinitions"):
        root.pop(key, None)


def convert_operation(operation: dict[str, Any], root: dict[str, Any]) -> None:
    """`operation` already holds its path's parameters too."""
    consumes, produces = (_media_types(operation.pop(key, None) or root.get(key)) for key in ("consumes", "produces"))
    operation.pop("schemes", None)
    declared = operation["parameters"]
    operation["parameters"] = [_parameter(each) for each in declared if each["in"] not in ("body", "formData")]
    if fields := [_parameter(each) for each in declared if each["in"] == "formData"]:
        operation["requestBody"] = _form(fields, consumes)
    for each in declared:
        if each["in"] == "body":
            content = {media: {"schema": each.get("schema", {})} for media in consumes}
            operation["requestBody"] = {"required": each.get("required") is True, "content": content}
    operation["responses"] = {status: _response(each, produces) for status, each in operation["responses"].items()}


def objects(mapping: Any) -> dict[str, dict[str, Any]]:
    """The members of `mapping` that are objects, as they all are in a well-formed document."""
    return {key: value for key, value in mapping.items() if type(value) is dict} if type(mapping) is dict else {}


def _media_types(written: Any) -> list[str]:
    return [each for each in (written if type(written) is list else [written]) if type(each) is str] or [JSON]


def _schema(described: dict[str, Any]) -> Schema:
    """Swagger puts a schema's keywords on the parameter or header itself."""
    if type(described.get("schema")) is dict:
        return dict(described["schema"])
    schema = {key: value for key, value in described.items() if key not in _OF_PARAMETER and key != "collectionFormat"}
    if "x-example" in schema:
        schema["example"] = schema.pop("x-example")
    upgrade(schema, legacy=True)
    return schema


def _parameter(old: dict[str, Any]) -> dict[str, Any]:
    new = {key: value for key, value in old.items() if key in _OF_PARAMETER or key.startswith("x-")}
    new["schema"] = _schema(old)
    if old.get("type") == "array":
        written = old.get("collectionFormat", "csv")
        new["explode"] = written == "multi"
        if written in _DELIMITED:
            new["style"] = _DELIMITED[written]
    return new


def _form(fields: list[dict[str, Any]], consumes: list[str]) -> dict[str, Any]:
    schema: Schema = {"type": "object", "properties": {each["name"]: each["schema"] for each in fields}}
    if required := [each["name"] for each in fields if each.get("required") is True]:
        schema["required"] = required
    encoding = {
        each["name"]: {"style": each.get("style", "form"), "explode": each["explode"]}
        for each in fields
        if "explode" in each
    }
    has_file = any(each["schema"].get("format") == "binary" for each in fields)
    forms = [media for media in consumes if essence(media) in (FORM, MULTIPART)] or [MULTIPART if has_file else FORM]
    return {"required": bool(required), "content": {media: {"schema": schema, "encoding": encoding} for media in forms}}


def _response(old: dict[str, Any], produces: list[str]) -> dict[str, Any]:
    new: dict[str, Any] = {"description": old.get("description", "")}
    if headers := objects(old.get("headers")):
        new["headers"] = {name: {"schema": _schema(header)} for name, header in headers.items()}
    content = {media: {"schema": old["schema"]} for media in produces} if "schema" in old else {}
    for media, example in old["examples"].items() if type(old.get("examples")) is dict else ():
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
