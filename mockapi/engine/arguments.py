"""For `loose_arguments`: a call as its operation declares it, however the client spelt it.

Slack takes any method by GET or POST, and its own SDKs POST what its document lists under GET.
"""

from contextlib import suppress
from urllib.parse import urlencode

from msgspec import json

from mockapi.engine.profile import Profile
from mockapi.spec import MalformedBody, NoRoute, Operation, Request, WrongMethod, parse_json
from mockapi.spec.media import FORM, essence, is_json, parse_form, parse_query

FLAGS = {"1": "true", "0": "false"}
TOKEN = "token"
"""Slack's document makes it a required argument, though a token in `Authorization` does as well."""


def as_declared(request: Request, profile: Profile, token: str | None) -> Request:
    """A call that cannot be read is left as it is, for validation to refuse."""
    operation = _operation(request, profile)
    sent = essence(request.headers.get("content-type", ""))
    if operation is None or "content-encoding" in request.headers or (request.body == b"" and _has_length(request)):
        return request
    headers, query, body = dict(request.headers), parse_query(request.query), request.body
    places = {it.name: it.location for it in operation.parameters}
    if token and places.get(TOKEN) == "header":
        headers.setdefault(TOKEN, token)
    if token and places.get(TOKEN) == "query":
        query.setdefault(TOKEN, [token])
    content = {essence(name): it for name, it in operation.raw.get("requestBody", {}).get("content", {}).items()}
    is_plain = not body or sent == FORM or (is_json(sent) and sent not in content)
    if is_plain and (FORM in content or not content):
        try:
            arguments = query | (_members(body) if body and is_json(sent) else parse_form(request))
        except MalformedBody:
            return request
        members = operation.schemas.members(content.get(FORM, {}).get("schema", {}))
        for name, schema in (members | {it.name: it.schema for it in operation.parameters}).items():
            if name in arguments and operation.schemas.types(schema) == {"boolean"}:
                arguments[name] = [FLAGS.get(it, it) for it in arguments[name]]
        query = {name: it for name, it in arguments.items() if places.get(name) == "query" or not content}
        form = {name: it for name, it in arguments.items() if name not in query}
        if token and content and TOKEN in members:
            form.setdefault(TOKEN, [token])
        body = urlencode(form, doseq=True).encode()
        headers |= {"content-type": FORM, "content-length": str(len(body))}
    return Request(operation.method, request.path, urlencode(query, doseq=True), headers, body)


def _has_length(request: Request) -> bool:
    """A body past the limit is not read."""
    return int(request.headers.get("content-length") or 0) > 0


def _operation(request: Request, profile: Profile) -> Operation | None:
    for method in (request.method, "GET", "POST") if request.method in ("GET", "POST") else ():
        with suppress(NoRoute, WrongMethod):
            return profile.document.route(method, request.path)[0]
    return None


def _members(body: bytes) -> dict[str, list[str]]:
    members = parse_json(body)
    if type(members) is not dict:
        raise MalformedBody("the body is not an object")
    return {
        name: [it if type(it) is str else json.encode(it).decode()] for name, it in members.items() if it is not None
    }
