"""OpenAPI's runtime expressions, such as `$request.body#/url`, by which a callback finds its URL."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from jsonpointer import JsonPointerException, resolve_pointer
from msgspec import DecodeError, json

from mockapi.core.absent import ABSENT
from mockapi.core.reply import Reply
from mockapi.handlers import Call
from mockapi.spec.media import parse_query
from mockapi.spec.request import header_key

EMBEDDED = r"\{(\$[^{}]*)\}"
GRAMMAR = r"\$(url|method|statusCode|request\.(path|query|header)\..+|response\.header\..+|(request|response)\.body(#(/.*)?)?)"  # noqa: E501


class Outcome:
    """A call and its answer."""

    def __init__(self, call: Call, reply: Reply) -> None:
        self.call, self.reply = call, reply

    @cached_property
    def answer(self) -> Any:
        try:
            return json.decode(self.reply.body)
        except DecodeError, RecursionError:
            return ABSENT

    def filled(self, template: Any) -> Any:
        """A text that is one expression takes its value, of any type. What has no value is `ABSENT`, or left out."""
        if isinstance(template, dict):
            return {name: it for name, each in template.items() if (it := self.filled(each)) is not ABSENT}
        if isinstance(template, list):
            return [it for each in template if (it := self.filled(each)) is not ABSENT]
        if not isinstance(template, str):
            return template
        if whole := re.fullmatch(EMBEDDED, template):
            return self._value(whole[1])
        parts = [self._value(it) if place % 2 else it for place, it in enumerate(re.split(EMBEDDED, template))]
        if any(it is ABSENT or it is None for it in parts):
            return ABSENT
        return "".join(it if isinstance(it, str) else json.encode(it, enc_hook=str).decode() for it in parts)

    def _value(self, expression: str) -> Any:
        call, request = self.call, self.call.request
        source, _, pointer = expression.partition("#")
        match source.split(".", 2):
            case ["$url"]:
                return call.origin + request.path + (f"?{request.query}" if request.query else "")
            case ["$method"]:
                return request.method
            case ["$statusCode"]:
                return self.reply.status
            case ["$request", "path", name]:
                return call.params.get(name, ABSENT)
            case ["$request", "query", name]:
                return call.params.get(name, parse_query(request.query).get(name, [ABSENT])[-1])
            case ["$request", "header", name]:
                return request.headers.get(header_key(name), ABSENT)
            case ["$response", "header", name]:
                return {key.lower(): it for key, it in self.reply.header_lines()}.get(name.lower(), ABSENT)
            case ["$request" | "$response" as side, "body"]:
                try:
                    return resolve_pointer(call.body if side == "$request" else self.answer, unquote(pointer), ABSENT)
                except JsonPointerException:
                    return ABSENT
        return ABSENT


def malformed(template: Any) -> Iterator[str]:
    """What looks like an expression, and is none."""
    if isinstance(template, dict | list):
        for each in template.values() if isinstance(template, dict) else template:
            yield from malformed(each)
    elif isinstance(template, str):
        yield from (it for it in re.findall(EMBEDDED, template) if not re.fullmatch(GRAMMAR, it))
