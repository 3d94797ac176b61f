"""Load an OpenAPI document of any version into operations.

Loading only lists the operations. Each is read at its first use, unless reading it now would name another file or give
a warning.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from mockapi.core.absent import ABSENT
from mockapi.spec.bundle import Bundler
from mockapi.spec.errors import FileError
from mockapi.spec.files import Content, collector_paused, read_content
from mockapi.spec.grammar import operations_of
from mockapi.spec.media import is_json
from mockapi.spec.named import NamedSchemas
from mockapi.spec.operation import Operation, Security, outgoing
from mockapi.spec.references import Place, Sources, is_ref
from mockapi.spec.routing import Router
from mockapi.spec.schemas import Schemas
from mockapi.spec.security import Scheme
from mockapi.spec.servers import Server
from mockapi.spec.swagger import convert_operation, converted_root
from mockapi.spec.templates import PLACEHOLDER
lazy from mockapi.spec.publishing import publish
lazy from mockapi.spec.samples import examples_of

_LOCATIONS = ("path", "query", "header", "cookie")


def load_document(path: Path, data: Any = None, *, ref_root: Path | None = None) -> Document:
    """`data` is the file's `Content` or plain data, if it has been read already. Do not change it later."""
    content = read_content(path) if data is None else data
    content = content if isinstance(content, Content) else Content(content, msgspec.json.encode(content))
    root = content.data
    if not isinstance(root, dict) or not root.keys() & {"openapi", "swagger"}:
        raise FileError(f'{path}: this is not an OpenAPI document: it has no "openapi" or "swagger" version')
    version = str(root.get("openapi", root.get("swagger")))
    if not version.startswith(("2", "3")):
        raise FileError(f"{path}: version {version} is not supported; Swagger 2.0 and OpenAPI 3 are")
    try:
        with collector_paused():
            return Document(path, content, version, ref_root)
    except RecursionError:
        raise FileError(f"{path}: its references are nested too deeply") from None


class Document:
    def __init__(self, path: Path, content: Content, version: str, ref_root: Path | None) -> None:
        self.version = version
        self.warnings: list[str] = []
        self._warned: set[str] = set()
        self._is_swagger = version.startswith("2")
        self._locations = (*_LOCATIONS, "body", "formData") if self._is_swagger else (*_LOCATIONS, "querystring")
        self._sources = sources = Sources(path, content, ref_root, self._warn)
        self._root = root = converted_root(content.data) if self._is_swagger else content.data
        self.files = sources.files
        """Every file that it was read from, and any that it names and that is missing."""
        named = NamedSchemas(sources, legacy=not version.startswith(("3.1", "3.2")))
        self._read = Bundler(sources, named, is_swagger=self._is_swagger).read
        self.schemas = Schemas(named, self._warn)
        components, file = self._followed(root.get("components"), sources.path, "components")
        named.declare(components.get("schemas"), file)
        named.declare(None if self._is_swagger else root.get("definitions"), sources.path)
        declared = self._part(components.get("securitySchemes"), {str: "scheme"}, file, "securitySchemes")
        self.schemes = {name: scheme for name, each in declared.items() if (scheme := Scheme.of(each))}
        self._query_keys = frozenset(scheme.name for scheme in self.schemes.values() if scheme.kind == "query")
        self._head = self._part(root, "root", sources.path, "the document")
        self.title: str = self._head.get("info", {}).get("title") or path.stem
        self._servers: dict[Server, set[str] | None] = dict.fromkeys(map(Server.of, self._head.get("servers", ())))
        self.operations: dict[str, Operation] = {}
        self._repeats: Counter[str] = Counter()
        self._seen: dict[str, Any] = {}
        """Most operations repeat a few `security` and `servers` lists. These are what each came to, by its text."""
        paths, file = self._followed(root.get("paths"), sources.path, "paths")
        for key, item in paths.items():
            if not key.startswith("x-"):
                self._add_path(key if key.startswith("/") else f"/{key}", *self._followed(item, file, key))
        self.servers = list(dict.fromkeys(address for server in self._servers for address in server.addresses))
        """The host, if any, and the base path of each."""
        self.base_path = self.servers[0][1] if self._head.get("servers") else ""
        self.route = Router(self.operations.values(), self._servers).route
        if not sources.is_plain:
            self._read_all()
        named.refuse_long_chains()

    @cached_property
    def webhooks(self) -> dict[str, Operation]:
        return {name: it for name, item in self._webhooks.items() for it in outgoing(name, item, self.schemas)[:1]}

    def published(self) -> dict[str, Any]:
        """A fresh copy in one file that says what the mock does: as OpenAPI 3.2 where it needs to be, and else 3.1."""
        self._read_all()
        head = self._head | {"info": {"version": "1"} | self._head.get("info", {}) | {"title": self.title}}
        if "security" in head:
            head["security"] = self._security(head["security"], self._sources.path, "")
        operations, is_latest = self.operations.values(), self.version.startswith("3.2")
        return publish(head, operations, self._webhooks, self.schemes, self.schemas, is_latest=is_latest)

    def compile(self) -> None:
        """Build the validators and try the examples now, not on first use, so that `warnings` is complete."""
        self._read_all()
        for operation in self.operations.values():
            contents = operation.raw.get("requestBody", {}).get("content", {}).values()
            bodies = [each.get(key) for each in contents for key in ("schema", "itemSchema")]
            for schema in [each.schema for each in operation.parameters] + bodies:
                self.schemas.validator(schema, "request", repr(operation))
            for media_type, content in (operation.response(operation.success_status) or {}).get("content", {}).items():
                examples = [each for each in examples_of(content).values() if isinstance(each, dict | list)]
                if examples and is_json(media_type):
                    validator = self.schemas.validator(content.get("schema"), "response", repr(operation))
                    if not any(map(validator.is_valid, examples)):
                        first = self.schemas.explainer(content.get("schema"), "response").faults(examples[0])[0]
                        problem = f"{first.field or 'it'} {first.message}"
                        self._warn(f"{operation}: its example does not fit its schema, and is not served: {problem}")

    @cached_property
    def _webhooks(self) -> dict[str, Any]:
        written = self._root.get("webhooks", self._root.get("x-webhooks"))
        return dict(self._part(written, {str: "outgoing item"}, self._sources.path, "webhooks"))

    def _read_all(self) -> None:
        for each in self.operations.values():
            _ = each.raw
        _ = self._webhooks, *self.schemas.named.values()

    def _warn(self, warning: str) -> None:
        if warning not in self._warned:
            self._warned.add(warning)
            self.warnings.append(warning)

    def _part(self, node: Any, shape: Any, file: Path, where: str) -> Any:
        read = self._read(node, shape, file, where)
        return ([] if type(shape) is list else {}) if read is ABSENT else read

    def _followed(self, node: Any, file: Path, where: str) -> Place:
        """The object that a node is or refers to, with what is written beside the reference."""
        if not is_ref(node):
            return node if type(node) is dict else {}, file
        target, target_file = self._sources.follow(node, file, where)
        beside = {key: each for key, each in node.items() if key != "$ref"}
        return (target if type(target) is dict else {}) | beside, target_file

    def _add_path(self, key: str, item: dict[str, Any], item_file: Path) -> None:
        for method, declared in operations_of(item):
            where = f"{method} {key}"
            if type(declared) is not dict or not (method.isascii() and method.replace("-", "_").isidentifier()):
                self._warn(f"{where}: left out, as it does not have the shape of an operation")
                continue
            written, file = self._followed(declared, item_file, where)
            name = self._unique_id(written.get("operationId"), method, key)
            read = partial(self._raw, name, where, (written, file), (item.get("parameters"), item_file))
            security = self._security(written.get("security", self._head.get("security")), file, where)
            operation = Operation(name, method, key, written, read, self.schemas, security, self._query_keys)
            self.operations[name] = operation
            for holder in (item, written):
                for server in self._own_servers(holder["servers"], file, where) if "servers" in holder else ():
                    if (paths := self._servers.setdefault(server, set())) is not None:
                        paths.add(operation.path)
                for each in holder["parameters"] if type(holder.get("parameters")) is list else ():
                    if type(each) is not dict or not ("$ref" in each or self._is_parameter(each)):
                        _ = operation.raw

    def _own_servers(self, written: Any, file: Path, where: str) -> Iterator[Server]:
        if (text := f"servers {written}") not in self._seen:
            self._seen[text] = list(map(Server.of, self._part(written, ["server"], file, where)))
        yield from self._seen[text]

    def _security(self, written: Any, file: Path, where: str) -> Security:
        if (text := f"security {written}") not in self._seen:
            ways = [
                # OpenAPI 3.2 may name a scheme by its URI.
                {name.rpartition("/securitySchemes/")[2]: scopes for name, scopes in (each or {}).items()}
                for each in (written if type(written) is list else ())
                if each is None or type(each) is dict
            ]
            checked = tuple(
                {name: tuple(self._part(it, [str], file, where)) for name, it in way.items() if name in self.schemes}
                for way in ways
            )
            self._seen[text] = checked, sorted({name for way in ways for name in way} - self.schemes.keys())
        security: Security = self._seen[text][0]
        for name in self._seen[text][1] if where else ():
            self._warn(f'{where}: the security scheme "{name}" is not one that can be checked, and is ignored')
        return security

    def _unique_id(self, declared: Any, method: str, key: str) -> str:
        name = stem = str(declared or "") or method.lower() + "".join(
            word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", key.replace("{", "by/"))
        )
        while name in self.operations:
            self._repeats[stem] += 1
            name = f"{stem}_{self._repeats[stem] + 1}"
        if declared and name != stem:
            self._warn(f'{method} {key}: the operationId "{stem}" is taken, so this one is "{name}"')
        return name

    def _is_parameter(self, written: dict[str, Any]) -> bool:
        return written.get("in") in self._locations and ("name" in written or written["in"] == "querystring")

    def _raw(self, name: str, where: str, own: Place, shared: Place) -> dict[str, Any]:
        raw: dict[str, Any] = {"responses": {}} | self._part(own[0], "operation", own[1], where) | {"operationId": name}
        placeholders = PLACEHOLDER.findall(re.split("[?#]", where)[0])
        # There is exactly one parameter for each placeholder.
        found = {
            ("path", it): {"name": it, "in": "path", "required": True, "schema": {"type": "string"}}
            for it in placeholders
        }
        for each in (*self._part(shared[0], ["parameter"], shared[1], where), *raw.get("parameters", ())):
            if not self._is_parameter(each):
                self._warn(f"{where}: a parameter without a name or a known location is ignored")
            elif each["in"] == "querystring":
                found["querystring", ""] = {"name": "querystring"} | each
            elif each["in"] != "path" or each["name"] in placeholders:
                found[each["in"], each["name"].lower() if each["in"] == "header" else each["name"]] = each
        raw["parameters"] = list(found.values())
        if self._is_swagger:
            convert_operation(raw, self._root)
        if not raw.get("requestBody"):
            raw.pop("requestBody", None)
        return raw
