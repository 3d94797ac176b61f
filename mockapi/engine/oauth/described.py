"""The OAuth endpoints in OpenAPI's terms."""

from pathlib import Path
from typing import Any

from mockapi.fixture.provider import METHODS, ROLES, Endpoint, Provider
from mockapi.spec import Operation, load_document


def operation_of(endpoint: Endpoint) -> Operation:
    """For an endpoint that the document does not list."""
    answer = {"description": "As RFC 6749 has it.", "content": {"application/json": {"schema": {"type": "object"}}}}
    raw = {"operationId": endpoint.operation, "tags": ["oauth"], "responses": {"200": answer, "default": dict(answer)}}
    root = {"openapi": "3.1.0", "paths": {endpoint.path: {METHODS[endpoint.role][0].lower(): raw}}}
    return load_document(Path("oauth"), root).operations[endpoint.operation]


def leading_here(document: dict[str, Any], provider: Provider | None, origin: str) -> dict[str, Any]:
    """The served document, with the URLs of its security schemes changed to the mock's own."""
    components = document.get("components", {})
    if provider is None or "securitySchemes" not in components:
        return document

    def local(value: Any, key: str = "") -> Any:
        if type(value) is dict and key != "scopes":
            return {name: local(it, name) for name, it in value.items()}
        return origin + path if key in ROLES and (path := provider.path_of(value)) else value

    return document | {"components": components | {"securitySchemes": local(components["securitySchemes"])}}
