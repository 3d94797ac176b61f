"""OpenAPI's objects, and the shape of each of their fields. What has another name or shape is left out when read.

A shape is the name of an object, `str`, `bool`, `object` for any data, `[shape]` for a list, or `{str: shape}` for a
map with the author's own keys. An object's field "*" stands for all that it does not name.
"""

from typing import Any

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")

_WORDS = {"summary": str, "description": str}
_EXAMPLES = {"example": object, "examples": {str: "example"}}
_ENCODINGS = {"encoding": {str: "encoding"}, "prefixEncoding": ["encoding"], "itemEncoding": "encoding"}
_STYLE = {"style": str, "explode": bool, "allowReserved": bool}
_HEADER = {"description": str, "required": bool, "deprecated": bool, "schema": "schema", "content": {str: "media"}}
_HEADER |= _EXAMPLES | _STYLE
_OUTGOING = _WORDS | {
    "operationId": str,
    "tags": [str],
    "externalDocs": "docs",
    "deprecated": bool,
    "parameters": ["parameter"],
    "requestBody": "body",
    "responses": "responses",
    "security": [{str: [str]}],
}

OBJECTS: dict[str, dict[str, Any]] = {
    "root": {
        "info": "info",
        "servers": ["server"],
        "security": [{str: [str]}],
        "tags": ["tag"],
        "externalDocs": "docs",
    },
    "info": _WORDS | {"title": str, "version": str, "termsOfService": str, "contact": "contact", "license": "license"},
    "contact": {"name": str, "url": str, "email": str},
    "license": {"name": str, "identifier": str, "url": str},
    "docs": {"description": str, "url": str},
    "tag": _WORDS | {"name": str, "externalDocs": "docs", "parent": str, "kind": str},
    "server": {"url": str, "description": str, "name": str, "variables": {str: "variable"}},
    "variable": {"enum": [str], "default": str, "description": str},
    # A callback's own operations have no callbacks, so these cannot go round in a circle.
    "operation": _OUTGOING | {"callbacks": {str: "callback"}},
    "callback": {"*": "outgoing item"},
    "outgoing item": dict.fromkeys(METHODS, "outgoing")
    | {"additionalOperations": {str: "outgoing"}, "parameters": ["parameter"]},
    "outgoing": _OUTGOING,
    "parameter": _HEADER | {"name": str, "in": str, "allowEmptyValue": bool},
    "header": _HEADER,
    "body": {"description": str, "required": bool, "content": {str: "media"}},
    "media": _EXAMPLES | _ENCODINGS | {"description": str, "schema": "schema", "itemSchema": "schema"},
    "encoding": _ENCODINGS | _STYLE | {"contentType": str, "headers": {str: "header"}},
    "example": _WORDS | {"value": object, "dataValue": object, "serializedValue": str, "externalValue": str},
    "responses": {"*": "response"},
    "response": _WORDS | {"headers": {str: "header"}, "content": {str: "media"}, "links": {str: "link"}},
    "link": dict.fromkeys(("operationRef", "operationId", "description"), str)
    | {"parameters": {str: object}, "requestBody": object, "server": "server"},
    "scheme": dict.fromkeys(("type", "description", "name", "in", "scheme", "bearerFormat"), str)
    | {"flows": "flows", "openIdConnectUrl": str, "oauth2MetadataUrl": str, "deprecated": bool},
    "flows": dict.fromkeys(
        ("implicit", "password", "clientCredentials", "authorizationCode", "deviceAuthorization"), "flow"
    ),
    "flow": dict.fromkeys(("authorizationUrl", "deviceAuthorizationUrl", "tokenUrl", "refreshUrl"), str)
    | {"scopes": {str: object}},
}


def operations_of(item: dict[str, Any]) -> list[tuple[str, Any]]:
    """A path item's operations, each with its method as it is sent."""
    more = item.get("additionalOperations")
    fixed = [(key.upper(), each) for key, each in item.items() if key.lower() in METHODS]
    return fixed + [(key.upper(), each) for key, each in more.items()] if type(more) is dict else fixed


def operations_in(published: dict[str, Any]) -> list[dict[str, Any]]:
    """The operations under a published document's paths."""
    return [each for item in published["paths"].values() for _, each in operations_of(item)]
