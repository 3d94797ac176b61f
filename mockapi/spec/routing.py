"""Find the operation for a method and a path. A literal segment beats a partly templated one, which beats `{any}`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from urllib.parse import unquote

from msgspec import Struct

from mockapi.spec.errors import Invalid, MalformedBody, NoRoute, UnsupportedMedia, WrongMethod
from mockapi.spec.media import parse_query
from mockapi.spec.operation import PLACEHOLDER, Operation
from mockapi.spec.request import Request


class _Node(Struct):
    literal: dict[str, _Node] = {}
    templated: dict[tuple[str, ...], _Node] = {}
    """By the text round a segment's placeholders: ("", ".json") for `{id}.json`."""
    methods: dict[str, list[Operation]] = {}


class Router:
    def __init__(self, operations: Iterable[Operation], base_paths: Iterable[str]) -> None:
        self._operations = list(operations)
        self._bases = sorted({*base_paths, ""}, key=len, reverse=True)
        self._root = _Node()
        self._literal: dict[str, _Node] = {}
        for operation in self._operations:
            self._add(operation)

    def route(self, method: str, path: str, request: Request | None = None) -> tuple[Operation, dict[str, str]]:
        """The operation and its decoded path parameters. `request` tells apart operations that share a path."""
        values: list[str] = []
        node = self._literal.get(path)
        if node is None and (first := next(self._matches(path), None)):
            node, values = first
        if node is None:
            raise NoRoute(self._near(path))
        found = node.methods.get(method) or (node.methods.get("GET") if method == "HEAD" else None)
        if not found:
            # `PUT /hooks/slack` hides `GET /hooks/{kind}`, unless the document itself gives "slack" as a kind.
            for other, others in self._matches(path):
                for operation in other.methods.get(method, ()):
                    params = _named(operation, others)
                    if all(_is_listed(operation, name, it) for name, it in params.items() if it not in values):
                        return operation, params
            raise WrongMethod(list(node.methods))
        if len(found) > 1 and request is not None:
            return _choose([(each, _named(each, values)) for each in found], request)
        return found[0], _named(found[0], values) if values else {}

    def _add(self, operation: Operation) -> None:
        node = self._root
        for segment in operation.path.split("/")[1:]:
            around = tuple(PLACEHOLDER.split(segment)[::2])
            if len(around) == 1:
                node = node.literal.setdefault(unquote(segment), _Node())
                continue
            if around not in node.templated:
                choices = [*node.templated.items(), (around, _Node())]
                node.templated = dict(sorted(choices, key=lambda choice: -len("".join(choice[0]))))
            node = node.templated[around]
        node.methods.setdefault(operation.method, []).append(operation)
        if not operation.placeholders:
            self._literal[operation.path] = node
            for base in self._bases:
                self._literal.setdefault(base + operation.path, node)

    def _matches(self, path: str) -> Iterator[tuple[_Node, list[str]]]:
        """The most exact first."""
        for base in self._bases:
            if path == base or path.startswith(base + "/"):
                segments = (path[len(base) :] or "/").split("/")[1:]
                yield from _descend(self._root, [unquote(each) for each in segments] if "%" in path else segments, [])

    def _near(self, path: str) -> list[str]:
        from difflib import get_close_matches

        base = next(each for each in self._bases if path.startswith(each))
        path = path[len(base) :][:200]
        segments = path.split("/")
        # Each template is compared with its placeholders filled from the path, so that ids do not count against it.
        filled: dict[str, list[str]] = {}
        for operation in self._operations:
            parts = operation.path.split("/")
            if abs(len(parts) - len(segments)) <= 1:
                text = "/".join(
                    segments[at] if re.fullmatch(r"\{.*\}", part) and at < len(segments) else part
                    for at, part in enumerate(parts)
                )
                filled.setdefault(text, []).append(repr(operation))
        return [each for text in get_close_matches(path, filled, n=3) for each in filled[text]][:5]


def _named(operation: Operation, values: list[str]) -> dict[str, str]:
    return dict(zip(operation.placeholders, values, strict=True))


def _descend(node: _Node, segments: list[str], values: list[str]) -> Iterator[tuple[_Node, list[str]]]:
    if not segments:
        if node.methods:
            yield node, values
        return
    segment, rest = segments[0], segments[1:]
    if segment in node.literal:
        yield from _descend(node.literal[segment], rest, values)
    for around, child in node.templated.items():
        if found := _between(around, segment):
            yield from _descend(child, rest, values + found)


def _is_listed(operation: Operation, name: str, value: str) -> bool:
    parameter = next(each for each in operation.parameters if (each.location, each.name) == ("path", name))
    schema = operation.schemas.flat(parameter.schema)
    return value in (
        *schema.get("enum", ()),
        schema.get("example"),
        schema.get("default"),
        parameter.raw.get("example"),
    )


def _between(around: tuple[str, ...], segment: str) -> list[str] | None:
    """The placeholders' values in a segment. The first takes the most, so `{name}.{ext}` splits at the last dot."""
    first, *middle, last = around
    if not (segment.startswith(first) and segment.endswith(last)):
        return None
    rest, values = segment[len(first) : len(segment) - len(last)], []
    for separator in reversed(middle):
        rest, found, value = rest.rpartition(separator or ".")
        values.append(value if separator else found + value)  # in `{id}{extension}`, the dot is the extension's
    values = [rest, *reversed(values)]
    return values if all(values) else None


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
