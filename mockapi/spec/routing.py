"""Find the operation for a method and a path. A literal segment beats a partly templated one, which beats `{any}`."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from operator import eq
from urllib.parse import unquote
lazy from difflib import get_close_matches

from msgspec import Struct

from mockapi.spec.errors import Invalid, MalformedBody, NoRoute, UnsupportedMedia, WrongMethod
from mockapi.spec.media import parse_query
from mockapi.spec.operation import Operation
from mockapi.spec.request import Request
from mockapi.spec.servers import Server
from mockapi.spec.templates import Around, around, between

REMEMBERED_PATHS = 1024
REMEMBERED_LENGTH = 512
COMPARED_PATHS = 60


class _Node(Struct):
    literal: dict[str, _Node] = {}
    templated: dict[Around, _Node] = {}
    methods: dict[str, list[Operation]] = {}


_Match = tuple[_Node, list[str]]


class Router:
    def __init__(self, operations: Iterable[Operation], servers: Mapping[Server, set[str] | None]) -> None:
        """Each server comes with the paths that it is for, or None if it is the whole document's."""
        self._operations = list(operations)
        self._bases: dict[str, list[set[str] | None]] = {"": [None]}
        self._patterns = [(server.pattern, paths) for server, paths in servers.items() if server.pattern]
        for server, paths in servers.items():
            for _, base in server.addresses:
                self._bases.setdefault(base, []).append(paths)
        self._longest_base = max(map(len, self._bases))
        self._remembered = lru_cache(REMEMBERED_PATHS)(self._best)

    def route(self, method: str, path: str, request: Request | None = None) -> tuple[Operation, dict[str, str]]:
        """The operation and its decoded path parameters. `request` tells apart operations that share a path."""
        node, values = self._remembered(path) if len(path) <= REMEMBERED_LENGTH else self._best(path)
        found = node.methods.get(method) or _taking(node, method)
        if not found:
            # `PUT /hooks/slack` hides `GET /hooks/{kind}`, unless the document itself gives "slack" as a kind.
            for other, others in self._matches(path):
                for operation in _taking(other, method):
                    params = _named(operation, others)
                    if all(_is_listed(operation, name, it) for name, it in params.items() if it not in values):
                        return operation, params
            with_head = (it for each in node.methods for it in ((each, "HEAD") if each == "GET" else (each,)))
            raise WrongMethod(list(dict.fromkeys(with_head)))
        if len(found) > 1 and request is not None:
            return _choose([(each, _named(each, values)) for each in found], request)
        return found[0], _named(found[0], values) if values else {}

    @cached_property
    def _root(self) -> _Node:
        root, crowded = _Node(), []
        for operation in self._operations:
            node = root
            for segment in operation.path.split("/")[1:]:
                if len(texts := around(segment)) == 1:
                    node = node.literal.get(key := unquote(segment)) or node.literal.setdefault(key, _Node())
                    continue
                if texts not in node.templated and len(node.templated) == 1:
                    crowded.append(node)
                node = node.templated.get(texts) or node.templated.setdefault(texts, _Node())
            node.methods.setdefault(operation.method, []).append(operation)
        for node in crowded:
            node.templated = dict(sorted(node.templated.items(), key=lambda choice: -len("".join(choice[0]))))
        return root

    def _best(self, path: str) -> _Match:
        best = next(self._matches(path), None)
        if best is None:
            raise NoRoute(self._near(path))
        if best[1] and len(self._bases) > 1:  # a path that spells out its base beats a template under that base
            node: _Node | None = self._root
            for segment in path.split("/")[1:]:
                node = node and node.literal.get(segment)
            return (node, []) if node and node.methods else best
        return best

    def _matches(self, path: str) -> Iterator[_Match]:
        """The most exact first."""
        for base, scopes in self._bases_of(path):
            for node, values in _descend(self._root, (path[len(base) :] or "/").split("/"), 1, []):
                if None in scopes or any(
                    it[0].path in (paths or ()) for it in node.methods.values() for paths in scopes
                ):
                    yield node, values

    def _bases_of(self, path: str) -> Iterator[tuple[str, list[set[str] | None]]]:
        """The longest first, and last those that only a variable allows."""
        base = path if len(path) <= self._longest_base else path[: self._longest_base + 1].rpartition("/")[0]
        while base:
            if base in self._bases:
                yield base, self._bases[base]
            base = base.rpartition("/")[0]
        yield "", [None]
        for pattern, paths in self._patterns:
            if match := re.match(pattern, path):
                yield match[0], [paths]

    def _near(self, path: str) -> list[str]:
        path = path[len(next(self._bases_of(path))[0]) :][:200]
        segments = path.split("/")
        # Each template is compared with its placeholders filled from the path, so that ids do not count against it.
        filled: dict[str, list[Operation]] = {}
        for operation in self._operations:
            parts = operation.path.split("/")
            if abs(len(parts) - len(segments)) <= 1:
                own = [
                    sent if part[:1] + part[-1:] == "{}" else part for part, sent in zip(parts, segments, strict=False)
                ]
                filled.setdefault("/".join(own + parts[len(own) :]), []).append(operation)
        likely = sorted(filled, key=lambda text: -_in_common(text, path) - _in_common(text[::-1], path[::-1]))
        return [repr(each) for text in get_close_matches(path, likely[:COMPARED_PATHS]) for each in filled[text]][:5]


def _in_common(one: str, other: str) -> int:
    return sum(map(eq, one, other, strict=False))


def _taking(node: _Node, method: str) -> list[Operation]:
    return node.methods.get(method) or node.methods.get("GET" if method == "HEAD" else "", [])


def _named(operation: Operation, values: list[str]) -> dict[str, str]:
    return dict(zip(operation.placeholders, values, strict=False))


def _descend(node: _Node, segments: list[str], at: int, values: list[str]) -> Iterator[_Match]:
    while at < len(segments):
        segment, at = segments[at], at + 1
        literal = node.literal.get(unquote(segment) if "%" in segment else segment)
        if node.templated:
            if literal:
                yield from _descend(literal, segments, at, values)
            for texts, child in node.templated.items():
                if found := between(texts, segment):
                    yield from _descend(
                        child, segments, at, [*values, *(map(unquote, found) if "%" in segment else found)]
                    )
            return
        if literal is None:
            return
        node = literal
    if node.methods:
        yield node, values


def _is_listed(operation: Operation, name: str, value: str) -> bool:
    parameter = next(each for each in operation.parameters if (each.location, each.name) == ("path", name))
    schema = operation.schemas.flat(parameter.schema)
    return value in (
        *schema.get("enum", ()),
        schema.get("example"),
        schema.get("default"),
        parameter.raw.get("example"),
    )


def _choose(twins: list[tuple[Operation, dict[str, str]]], request: Request) -> tuple[Operation, dict[str, str]]:
    """Of operations whose paths differ only after `?` or `#`, the one that the request is for."""
    query = {name: values[0] for name, values in parse_query(request.query).items()}
    asked = [twin for twin in twins if twin[0].fixed_query.items() <= query.items()] or twins
    asked.sort(key=lambda twin: -len(twin[0].fixed_query))
    closest = [twin for twin in asked if len(twin[0].fixed_query) == len(asked[0][0].fixed_query)]
    for strict in (True, False):
        for operation, params in closest:
            with suppress(Invalid, MalformedBody, UnsupportedMedia):
                operation.decode(request, params, strict=strict)
                return operation, params
    return asked[0]
