"""Load an OpenAPI document of any version into operations."""

import re
from pathlib import Path
from typing import Any, Literal

import orjson
from msgspec import Struct

from mockapi.spec.bundle import METHODS, bundle
from mockapi.spec.errors import FileError
from mockapi.spec.files import collector_paused, read_data
from mockapi.spec.media import is_json
from mockapi.spec.operation import PLACEHOLDER, Operation, outgoing
from mockapi.spec.routing import Router
from mockapi.spec.samples import examples_of
from mockapi.spec.schemas import Schemas
from mockapi.spec.swagger import convert_operation, convert_root, objects

_LOCATIONS = ("path", "query", "header", "cookie")


class Scheme(Struct, frozen=True, eq=False):
    """Where a credential travels."""

    kind: Literal["bearer", "basic", "header", "query", "cookie"]
    name: str = "Authorization"
    raw: dict[str, Any] = {}
    """The declaration, in OpenAPI 3's form: its `type`, and its `flows`, `openIdConnectUrl` or `scheme`."""


def load_document(path: Path, data: Any = None, *, ref_root: Path | None = None) -> Document:
    """`data` is the file's content, if it has been read already. The document takes it over, and changes it."""
    root = read_data(path) if data is None else data
    if not isinstance(root, dict) or not root.keys() & {"openapi", "swagger"}:
        raise FileError(f'{path}: this is not an OpenAPI document: it has no "openapi" or "swagger" version')
    version = str(root.get("openapi", root.get("swagger")))
    if not version.startswith(("2", "3")):
        raise FileError(f"{path}: version {version} is not supported; Swagger 2.0 and OpenAPI 3 are")
    try:
        with collector_paused():
            return Document(path, root, swagger=version.startswith("2"))
    except RecursionError:
        raise FileError(f"{path}: its references are nested too deeply") from None


class Document:
    def __init__(self, path: Path, root: dict[str, Any], *, swagger: bool) -> None:
        self.warnings: list[str] = []
        self.files = [path]
        """Every file that it was read from."""
        self.schemas = Schemas(bundle(path, root, self.warnings), self._warn)
        self.title = str(objects(root).get("info", {}).get("title") or path.stem)
        self.operations: dict[str, Operation] = {}
        self._root = root
        media_types = {key: root.get(key) for key in ("consumes", "produces")} if swagger else None
        if swagger:
            convert_root(root)
        root["components"] = objects(root).get("components", {}) | {"schemas": self.schemas.named}
        declared = objects(root["components"].get("securitySchemes"))
        self.schemes = {name: scheme for name, each in declared.items() if (scheme := _scheme(each))}
        self.servers = _servers(root)
        """The host, if any, and the base path of each."""
        self.base_path = self.servers[0][1] if self.servers else ""
        root["paths"] = {
            key if key.startswith("/") else f"/{key}": self._add_path(key, item, media_types)
            for key, item in objects(root["paths"]).items()
            if not key.startswith("x-")
        }
        self.webhooks = {
            name: operation
            for name, item in objects(root.get("webhooks")).items()
            for operation in outgoing(name, item, self.schemas)[:1]
        }
        self.route = Router(self.operations.values(), (path for _, path in self.servers)).route

    def published(self) -> dict[str, Any]:
        """A fresh copy as OpenAPI 3.1 in one file, without the operations that are marked `x-unimplemented`."""
        paths = {
            key: kept
            for key, item in self._root["paths"].items()
            if (kept := {method: each for method, each in item.items() if not each.get("x-unimplemented")})
        }
        info = objects(self._root).get("info", {})
        info = info | {"title": self.title, "version": str(info.get("version", "1"))}
        whole = {"openapi": ""} | self._root | {"openapi": "3.1.0", "info": info, "paths": paths}
        copy: dict[str, Any] = orjson.loads(orjson.dumps(whole))
        return copy

    def compile(self) -> None:
        """Build the validators and try the examples now, not on first use, so that `warnings` is complete."""
        for operation in self.operations.values():
            contents = operation.raw.get("requestBody", {}).get("content", {}).values()
            for schema in [each.schema for each in operation.parameters] + [each.get("schema") for each in contents]:
                self.schemas.validator(schema, "request", repr(operation))
            for media_type, content in (operation.response(operation.success_status) or {}).get("content", {}).items():
                examples = [each for each in examples_of(content).values() if isinstance(each, dict | list)]
                if examples and is_json(media_type):
                    validator = self.schemas.validator(content.get("schema"), "response", repr(operation))
                    if not any(map(validator.is_valid, examples)):
                        error = next(validator.iter_errors(examples[0]))
                        problem = f"at /{'/'.join(map(str, error.instance_path))}, {error.message[-150:]}"
                        self._warn(f"{operation}: its example does not fit its schema, and is not served: {problem}")

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _add_path(self, key: str, item: dict[str, Any], media_types: dict[str, Any] | None) -> dict[str, Any]:
        key = key if key.startswith("/") else f"/{key}"
        query_keys = {scheme.name for scheme in self.schemes.values() if scheme.kind == "query"}
        added = {}
        for written, declared in item.items():
            if (method := written.lower()) not in METHODS:
                continue
            where = f"{method.upper()} {key}"
            try:
                raw = dict(declared)
                raw["operationId"] = self._unique_id(raw.get("operationId"), method, key)
                raw["parameters"] = self._parameters(where, key, item, raw, swagger=media_types is not None)
                responses = objects(raw.get("responses"))
                raw["responses"] = {
                    status if status == "default" else status.upper(): each
                    for status, each in responses.items()
                    if not status.startswith("x-")
                }
                if media_types is not None:
                    convert_operation(raw, media_types)
                _tidy(raw)
                security = raw.get("security", self._root.get("security"))
                operation = Operation(method.upper(), key, raw, security, self.schemas, query_keys)
            except AttributeError, TypeError, ValueError:
                self._warn(f"{where}: left out, as it does not have the shape of an operation")
                continue
            for name in {name for each in operation.security for name in each} - self.schemes.keys():
                self._warn(f'{where}: the security scheme "{name}" is not one that can be checked, and is ignored')
                operation.security = tuple({k: v for k, v in each.items() if k != name} for each in operation.security)
            self.servers += [it for it in _servers(item) + _servers(raw) if it not in self.servers]
            raw.pop("servers", None)
            self.operations[operation.id] = operation
            added[method] = raw
        return added

    def _unique_id(self, declared: Any, method: str, key: str) -> str:
        stem = str(declared or "")
        if not stem:
            words = re.findall(r"[^\W_]+", key.replace("{", "by/"))
            stem = method + "".join(word[0].upper() + word[1:] for word in words)
        name, number = stem, 1
        while name in self.operations:
            name = f"{stem}_{(number := number + 1)}"
        if declared and name != stem:
            self._warn(f'{method.upper()} {key}: the operationId "{stem}" is taken, so this one is "{name}"')
        return name

    def _parameters(
        self, where: str, key: str, item: dict[str, Any], raw: dict[str, Any], *, swagger: bool
    ) -> list[dict[str, Any]]:
        """The path's parameters and the operation's own, with exactly one for each placeholder."""
        locations = (*_LOCATIONS, "body", "formData") if swagger else _LOCATIONS
        placeholders = PLACEHOLDER.findall(re.split("[?#]", key)[0])
        found: dict[tuple[str, str], dict[str, Any]] = {
            ("path", name): {"name": name, "in": "path", "required": True, "schema": {"type": "string"}}
            for name in placeholders
        }
        for each in (*(item.get("parameters") or ()), *(raw.get("parameters") or ())):
            if type(each) is not dict or each.get("in") not in locations or "name" not in each:
                self._warn(f"{where}: a parameter without a name or a known location is ignored")
            elif each["in"] != "path" or str(each["name"]) in placeholders:
                each["name"] = str(each["name"])
                found[each["in"], each["name"].lower() if each["in"] == "header" else each["name"]] = each
        return list(found.values())


def _tidy(raw: dict[str, Any]) -> None:
    """Give the parts of an operation the shapes that later code relies on."""
    if not objects(raw).get("requestBody"):
        raw.pop("requestBody", None)
    holders = [*raw["parameters"], *raw["responses"].values(), raw.get("requestBody", {})]
    for holder in holders:
        if "headers" in holder:
            holder["headers"] = objects(holder["headers"])
        if "content" in holder:
            content = holder["content"] if type(holder["content"]) is dict else {}
            holder["content"] = {media: each if type(each) is dict else {} for media, each in content.items()}
            for each in holder["content"].values():
                if "encoding" in each:
                    each["encoding"] = objects(each["encoding"])


def _scheme(declared: dict[str, Any]) -> Scheme | None:
    kind, scheme = str(declared.get("type")).lower(), str(declared.get("scheme")).lower()
    if kind in ("oauth2", "openidconnect") or (kind, scheme) == ("http", "bearer"):
        return Scheme("bearer", raw=declared)
    if kind == "http":
        return Scheme("basic" if scheme == "basic" else "header", raw=declared)
    if kind == "apikey" and declared.get("in") in ("header", "query", "cookie") and declared.get("name"):
        return Scheme(declared["in"], str(declared["name"]), declared)
    return None


def _servers(holder: dict[str, Any]) -> list[tuple[str, str]]:
    found = []
    for server in holder["servers"] if type(holder.get("servers")) is list else ():
        if type(server) is dict:
            url = str(server.get("url") or "")
            for name, variable in objects(server.get("variables")).items():
                url = url.replace(f"{{{name}}}", str(variable.get("default", "")))
            # What comes before the first single slash is a host, with or without its scheme.
            host, _, path = re.split("[?#]", url.split("//", 1)[-1])[0].partition("/")
            found.append((host, f"/{path.strip('/')}".rstrip("/")))
    return found
