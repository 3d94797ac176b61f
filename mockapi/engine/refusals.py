"""The one place where an error becomes HTTP, in the profile's shape."""

from collections.abc import Callable
from functools import reduce
from typing import Any, cast
lazy from html import escape

import msgspec
from msgspec.structs import replace

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.engine.exchange import Exchange
from mockapi.engine.route import OAuthCall
from mockapi.fixture.model import ErrorShape
from mockapi.limits.headers import figure, milliseconds, whole_seconds
from mockapi.limits.template import as_text, render

NULL = msgspec.Raw(b"null")
"""The value of `$null`. A variable that is None has no value, and its member is left out."""


def refuse(exchange: Exchange, error: ApiError, headers: dict[str, str]) -> Reply:
    """`headers` are those that any answer to this call would have. The error's own may override or remove them."""
    shape = exchange.profile.fixture.errors[error.code]
    if exchange.route.endpoint and "oauth_error" not in shape.vars:  # OAuth's clients look for `error` in any refusal
        usual = exchange.profile.fixture.errors["invalid_grant"]
        variables = {**shape.vars, "oauth_error": shape.code}
        shape = replace(shape, body=usual.body, content_type=usual.content_type, vars=variables)
    known, derived = _variables(exchange, error, shape), _derived(exchange, error, shape)
    defaults = exchange.sandbox.fixture.vars

    def lookup(name: str) -> Any:
        if name in known:
            return known[name]
        value = figure(name, exchange.refused_by, exchange.now, defaults)
        return derived.get(name) if value is None else value

    def filled(template: Any) -> Any:
        return None if (value := render(template, lookup)) is ABSENT else value

    if shape.each_error is not None and isinstance(known.get("errors"), list):
        known["errors"] = _grouped(shape, known["errors"], lookup)
    for name, template in shape.vars.items():
        if name not in known:
            known[name] = filled(template)
    known["message"] = filled(shape.message) or shape.code
    known["detail"] = error.detail or known["message"]

    reply = Reply(_body(shape, lookup), shape.status, shape.content_type, headers)
    for name, template in shape.headers.items():
        if template is None:
            reply.set_header(name, None)
        elif (value := filled(template)) is not None:
            reply.set_header(name, as_text(value))
    if exchange.route.endpoint:
        return cast(OAuthCall, exchange).refusal(reply)
    return exchange.profile.behaviour.refusal(exchange.call(), error, reply) if exchange.route.operation else reply


def _variables(exchange: Exchange, error: ApiError, shape: ErrorShape) -> dict[str, Any]:
    known = {
        "code": shape.code,
        "code_kebab": shape.code.replace("_", "-"),
        "status": shape.status,
        "status_text": str(shape.status),
        "method": exchange.request.method,
        "path": exchange.request.path,
        "request_id": exchange.request_id,
        "plan": exchange.plan.name,
        "detail": error.detail,
    }
    if error.wait is not None:
        known["retry_after"] = whole_seconds(error.wait)
        known["retry_at"] = whole_seconds(exchange.now + error.wait)
        known["retry_after_ms"] = milliseconds(error.wait)
        known["retry_after_exact"] = milliseconds(error.wait) / 1000
    return known | dict(exchange.refused_by.limit.vars if exchange.refused_by else {}) | error.facts


def _derived(exchange: Exchange, error: ApiError, shape: ErrorShape) -> dict[str, Any]:
    """Variables that a fixture's own of the same name win over."""
    facts = error.facts
    derived = {
        "cause": error.detail and error.detail[:500],
        "status_class": f"{shape.status // 100}xx",
        "operation": exchange.route.subject.operation or None,
        "collection": exchange.route.collection,
        "null": NULL,
    }
    if field := facts.get("field"):
        first, *steps = str(field).split(".")
        derived["field_brackets"] = first + "".join(f"[{it}]" for it in steps)
    if isinstance(facts.get("errors"), list) and facts["errors"]:
        derived["kind"] = _problem(facts["errors"][0])["kind"]
    if isinstance(facts.get("granted"), list):
        derived["granted_text"] = ",".join(map(str, facts["granted"]))
    return derived


def _problem(item: Any) -> dict[str, Any]:
    """The variables of one item of `$errors`, which a user's handler may have given any shape."""
    item = item if isinstance(item, dict) else {"message": item}
    text = str(item.get("message", "is not valid"))
    kind = "missing" if text.startswith("is required") else "invalid"
    return {
        "field": str(item.get("field") or item.get("in") or "body"),
        "in": item.get("in"),
        "problem": text,
        "kind": kind,
    }


def _grouped(shape: ErrorShape, items: list[Any], lookup: Callable[[str], Any]) -> Any:
    """A `tree` nests as the fields do, with each field's own under `_errors`, as Discord's does."""
    groups: dict[str, Any] = {}
    for own in map(_problem, items):
        steps = own["field"].split(".")
        tree = [*(it for it in steps if it != "_errors"), "_errors"]
        *parents, last = {"list": [""], "field": steps[-1:], "tree": tree}[shape.group_errors]
        item = render(shape.each_error, lambda name: own[name] if name in own else lookup(name))  # noqa: B023
        if item is not ABSENT:
            reduce(lambda node, step: node.setdefault(step, {}), parents, groups).setdefault(last, []).append(item)
    return groups.get("") if shape.group_errors == "list" else groups


def _body(shape: ErrorShape, lookup: Any) -> bytes:
    """A body given as text is sent as that text, with its variables escaped as its media type needs."""
    if not isinstance(shape.body, str):
        return b"" if shape.body is None else msgspec.json.encode(render(shape.body, lookup))
    markup = "html" in shape.content_type or "xml" in shape.content_type
    body = render(shape.body, lookup, escape if markup else _in_json if "json" in shape.content_type else str)
    return b"" if body is ABSENT else body.encode() if isinstance(body, str) else msgspec.json.encode(body)


def _in_json(text: str) -> str:
    return msgspec.json.encode(text).decode()[1:-1]
