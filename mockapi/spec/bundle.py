"""Gather a document's files into one, in which the only references are to `#/components/schemas/NAME`.

Schemas may be circular, so they stay references. Everything else is put in its place, so that no later code has to
follow a reference to reach a parameter or a response.
"""

import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mockapi.spec.errors import FileError
from mockapi.spec.files import read_data
from mockapi.spec.keywords import SCHEMAS, subschemas, upgrade

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")

# Objects whose keys are the author's own names, so that "schema", "example" or "x-id" there means nothing special.
_NAMED = {"content", "encoding", "examples", "headers", "links", "parameters", "securitySchemes", "variables"}
_NAMED |= {"callbacks", "webhooks", "mediaTypes"}
_DATA = {"example", "dataValue", "value", "default", "enum", "security", "definitions", "schemas"}
_REMOTE = re.compile(r"[a-zA-Z][\w+.-]+:|//")
_SAFE_NAME = re.compile(r"[^\w.-]+", re.ASCII)


class _Unresolved(Exception):
    pass


def bundle(path: Path, root: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    """Rewrite `root` in place, and return its schemas by name."""
    return _Bundler(path.resolve(), root, warnings).run()


class _Bundler:
    def __init__(self, path: Path, root: dict[str, Any], warnings: list[str]) -> None:
        self.path, self.root, self.warnings = path, root, warnings
        self.legacy = not str(root.get("openapi", "2")).startswith(("3.1", "3.2"))
        self.files: dict[Path, Any] = {path: root}
        self.schemas: dict[str, Any] = {}
        self.names: dict[int, str] = {}
        self.waiting: list[tuple[Any, Path, str]] = []
        self.found: dict[int, Any] = {}
        self.seen: dict[int, Any] = {}  # holds each object, so that its id is not reused
        self.open: set[int] = set()
        self.own_refs: set[int] = set()

    def run(self) -> dict[str, Any]:
        self._declare_schemas()
        paths, file = self._follow_or_warn(self.root.get("paths") or {}, self.path, "paths")
        self.root["paths"] = paths = paths if isinstance(paths, dict) else {}
        self.seen[id(paths)] = paths
        for key, item in paths.items():
            if not key.startswith("x-"):
                self._name_operations(item, file, key)
                paths[key] = self._inline(item, file, key)
        if "x-webhooks" in self.root:
            self.root.setdefault("webhooks", self.root.pop("x-webhooks"))
        self._inline(self.root, self.path, "the document")
        # Every reference is looked up before any schema is rewritten, as a pointer may lead through one.
        while self.waiting:
            self._link(*self.waiting.pop())
        for schema in self.found.values():
            upgrade(schema, legacy=self.legacy)
        return self.schemas

    def _declare_schemas(self) -> None:
        components, file = self._follow_or_warn(self.root.get("components"), self.path, "components")
        places = [(self.root.get("definitions"), self.path)]
        if isinstance(components, dict):
            places.append((components.get("schemas"), file))
        for place in places:
            declared, file = self._follow_or_warn(*place, "schemas")
            for name, schema in declared.items() if isinstance(declared, dict) else ():
                # `Pet: {$ref: pet.yaml}` gives that file its name.
                elsewhere = _is_ref(schema) and len(schema) == 1 and not schema["$ref"].startswith("#")
                target = self._follow_or_warn(schema, file, f"schema {name}") if elsewhere else (schema, file)
                self._name(*target, name, f"schema {name}")

    def _name_operations(self, item: Any, file: Path, key: str) -> None:
        """Go through a path's operations first, so that a warning can say which one it is about."""
        item, file = self._follow_or_warn(item, file, key)
        for method in METHODS if type(item) is dict else ():
            self._inline(item.get(method), file, f"{method.upper()} {key}")

    def _inline(self, node: Any, file: Path, where: str, *, named: bool = False) -> Any:
        if type(node) is list:
            return [self._inline(item, file, where) for item in node]
        if type(node) is not dict:
            return node
        if _is_ref(node):
            target, target_file = self._follow_or_warn(node, file, where)
            target = self._inline(target, target_file, where, named=named)
            beside = {key: value for key, value in node.items() if key != "$ref"}
            return target | self._inline(beside, file, where) if beside and type(target) is dict else target
        if id(node) in self.open:
            return {}  # a callback that leads back to its own path
        if id(node) not in self.seen:
            self.seen[id(node)] = node
            self.open.add(id(node))
            for key, value in node.items():
                if type(value) is not dict and type(value) is not list:
                    continue
                if named:
                    node[key] = self._inline(value, file, where)
                elif key in ("schema", "items", "itemSchema"):
                    self.waiting.append((value, file, where))
                elif not key.startswith("x-") and (key not in _DATA or (key == "default" and _is_response(value))):
                    node[key] = self._inline(value, file, where, named=key in _NAMED)
            self.open.remove(id(node))
            if not named:
                self._give_value(node, file, where)
        return node

    def _give_value(self, example: dict[str, Any], file: Path, where: str) -> None:
        if "dataValue" in example:
            example["value"] = example["dataValue"]
        elif "serializedValue" in example:
            example["value"] = example["serializedValue"]
        elif type(example.get("externalValue")) is str:
            example["value"] = self._follow_or_warn({"$ref": example.pop("externalValue")}, file, where)[0]

    def _link(self, schema: Any, file: Path, where: str) -> None:
        if type(schema) is not dict or id(schema) in self.found:
            return
        self.found[id(schema)] = schema
        for keyword in ("$recursiveRef", "$dynamicRef"):
            if keyword in schema:
                del schema[keyword]
                if where.startswith("schema "):
                    schema["$ref"] = SCHEMAS + _SAFE_NAME.sub("_", where.removeprefix("schema "))
                    self.own_refs.add(id(schema))
        if _is_ref(schema) and id(schema) not in self.own_refs:
            if ref := self._schema_ref(schema["$ref"], file, where):
                schema["$ref"] = ref
                self.own_refs.add(id(schema))
            else:
                del schema["$ref"]
        discriminator = schema.get("discriminator")
        if isinstance(discriminator, dict) and isinstance(mapping := discriminator.get("mapping"), dict):
            refs = {
                value: SCHEMAS + ref if ref in self.schemas else self._schema_ref(ref, file, where)
                for value, ref in mapping.items()
                if isinstance(ref, str)
            }
            schema["discriminator"] = discriminator | {"mapping": {value: ref for value, ref in refs.items() if ref}}
        for child in subschemas(schema):
            self._link(child, file, where)

    def _schema_ref(self, ref: str, file: Path, where: str) -> str | None:
        try:
            target, target_file = self._look_up(ref, file)
        except _Unresolved as cause:
            self._warn(where, ref, cause)
            return None
        name = self.names.get(id(target))
        if name is None:
            wanted = unquote(ref.partition("#")[2]).rpartition("/")[2] or target_file.stem
            name = self._name(target, target_file, wanted, where)
        return SCHEMAS + name if name in self.schemas else None

    def _name(self, schema: Any, file: Path, wanted: str, where: str) -> str:
        name = stem = _SAFE_NAME.sub("_", wanted) or "_"
        number = 1
        while name in self.schemas:
            name = f"{stem}{(number := number + 1)}"
        self.schemas[name] = schema if isinstance(schema, dict | bool) else {}
        self.names.setdefault(id(schema), name)
        self.waiting.append((schema, file, f"schema {name}"))
        return name

    def _follow_or_warn(self, node: Any, file: Path, where: str) -> tuple[Any, Path]:
        try:
            return self._follow(node, file)
        except _Unresolved as cause:
            self._warn(where, node["$ref"], cause)
            return {}, file

    def _follow(self, node: Any, file: Path, hops: int = 0) -> tuple[Any, Path]:
        while _is_ref(node) and id(node) not in self.own_refs:
            if (hops := hops + 1) > 50:
                raise _Unresolved("it leads only to other references")
            node, file = self._look_up(node["$ref"], file, hops)
        return node, file

    def _look_up(self, ref: str, file: Path, hops: int = 0) -> tuple[Any, Path]:
        address, _, pointer = ref.partition("#")
        if _REMOTE.match(address):
            raise _Unresolved("remote references are never fetched")
        if address:
            try:
                file = (file.parent / unquote(address).replace("\\", "/")).resolve()
                if file not in self.files:
                    self.files[file] = read_data(file)
            except (FileError, ValueError) as error:
                raise _Unresolved(error) from None
        node = self.files[file]
        if pointer[:1] not in ("", "/"):
            return _anchored(node, pointer), file
        for step in unquote(pointer).split("/")[1:]:
            step = step.replace("~1", "/").replace("~0", "~")
            if _is_ref(node) and step not in node:
                node, file = self._follow(node, file, hops)
            try:
                node = node[int(step) if type(node) is list else step]
            except LookupError, TypeError, ValueError:
                raise _Unresolved(f'{file.name} has no "{step}" there') from None
        if node is self.root or (node and node is self.root.get("paths")):
            raise _Unresolved("it leads to the document itself")
        return node, file

    def _warn(self, where: str, ref: str, cause: Exception) -> None:
        warning = f"{where}: $ref {ref} is ignored: {cause}"
        if warning not in self.warnings:
            self.warnings.append(warning)


def _is_ref(node: Any) -> bool:
    return type(node) is dict and type(node.get("$ref")) is str


def _is_response(node: Any) -> bool:
    """Tells the `default` response from a parameter's default value."""
    return type(node) is dict and not node.keys().isdisjoint(("$ref", "description", "content", "schema"))


def _anchored(root: Any, anchor: str) -> Any:
    nodes, seen = [root], set()
    while nodes:
        node = nodes.pop()
        if isinstance(node, dict | list) and id(node) not in seen:
            seen.add(id(node))
            if isinstance(node, dict) and node.get("$anchor") == anchor:
                return node
            nodes.extend(node.values() if isinstance(node, dict) else node)
    raise _Unresolved(f'no schema has the anchor "{anchor}"')
