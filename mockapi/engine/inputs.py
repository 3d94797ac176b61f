"""Validating a call's input, and matching rules against it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from msgspec import json

from mockapi.engine.exchange import Exchange
from mockapi.limits.limit import Rule
from mockapi.spec import MalformedBody, parse_json


def validate(exchange: Exchange) -> None:
    exchange.inputs()
    if exchange.bad_input:
        raise exchange.bad_input


def value_of(exchange: Exchange, name: str) -> Any:
    """A parameter, or else a member of the body. Dots lead into nested members."""
    params, value = exchange.inputs()
    if name in params:
        return params[name]
    for step in name.split("."):
        value = value.get(step) if isinstance(value, Mapping) else None
    return value


def first_match[R: Rule](exchange: Exchange, rules: Iterable[R]) -> R | None:
    for rule in rules:
        if all(_same(value_of(exchange, name), wanted) for name, wanted in rule.when.items()):
            return rule
    return None


def _same(value: Any, wanted: Any) -> bool:
    return bool(value == wanted) or str(value) == str(wanted)


def body_digest(exchange: Exchange) -> str | None:
    """Equal for equal content, whatever the spacing, the order of members or the multipart boundary."""
    if exchange.digest is None and (raw := exchange.request.body):
        content_type = exchange.request.headers.get("content-type", "")
        if "boundary=" in content_type:
            boundary = content_type.partition("boundary=")[2].partition(";")[0].strip('" ')
            parts = _between(raw, b"--" + boundary.encode())
            raw = b"".join(sorted(blake2b(part).digest() for part in parts)) or raw
        elif "urlencoded" in content_type:
            raw = b"&".join(sorted(raw.split(b"&"), key=lambda pair: pair.partition(b"=")[0]))
        elif "json" in content_type:
            with suppress(MalformedBody, TypeError):
                raw = json.encode(parse_json(raw) if exchange.body is None else exchange.body, order="sorted")
        exchange.digest = blake2b(raw, digest_size=12).hexdigest()
    return exchange.digest


def _between(data: bytes, mark: bytes) -> Iterator[memoryview]:
    """What lies between each mark and the next, without copying it."""
    start = data.find(mark)
    while start >= 0 and (end := data.find(mark, start + len(mark))) >= 0:
        yield memoryview(data)[start + len(mark) : end]
        start = end
