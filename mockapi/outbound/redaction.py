"""A call and its answer as a recording holds them: readable, and with no credential."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from msgspec import DecodeError, json

from mockapi.answers.links import STAND_IN
from mockapi.core.reply import Reply
from mockapi.handlers import Call
from mockapi.sandbox.masking import MASK, Masker
from mockapi.spec import Document, MalformedBody, Upload
from mockapi.spec.keywords import as_list
from mockapi.spec.media import MAX_BODY_DEPTH, Fields, is_json, parse_form, parse_query
from mockapi.spec.request import header_key

SHORTEST_TRACED = 6
"""A shorter credential is masked where it was sent, but not hunted elsewhere, where it would match ordinary text."""
MOST_HUNTED = 50
"""Further credentials, as in a long list, are known elsewhere only as whole words."""
KEY_SHAPED = r"[0-9a-f]{32,}|(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w-]{16,}"
MAX_TEXT = 4096
"""A longer request body that is not JSON or a form is known by its digest."""
DECIDING = ("range", "if-match", "if-none-match", "prefer")
"""Headers that decide an answer, whether or not the document declares them."""
VOLATILE = r"idempoten|(request|correlation|client-request)-?id|trace|nonce|(^|-)date$|timestamp|retry|user-agent"
ABOUT_A_SECRET = r"(?:^|[_-]|(?<=[a-z])(?=[A-Z]))(?i:at|date|time|type|count|status|length|expires(_?in)?)$"
"""Such as `password_changed_at`."""
SESSION_ID = r"(?i)session[_-]?id$"
SHORTEST_SESSION_ID = 16
SESSION_RECORD = r"(?i)sessions?/\{|\{\w*session"
"""A session's id is a credential, unless the document has such a path: then it names a record, as of a checkout."""
HARMLESS = r"^(host|accept|content-|user-agent)|version$|(page|next|continuation|cursor).*token$"


class Redactor:
    """For one exchange. A credential is known by its name, and is then also masked wherever else it turns up."""

    def __init__(self, document: Document, call: Call, credentials: Iterable[str], added: Mapping[str, str]) -> None:
        """`added` are the headers of `--upstream-header`."""
        self._masker, self._call, self._document = Masker(document.schemes.values()), call, document
        self._key_is_scheme = any(it.name.lower() == "key" for it in document.schemes.values())
        self._secrets = dict.fromkeys([*credentials, call.sandbox.token.value])
        for name, value in call.request.headers.items():
            self._header(name, value)
        for name, value in added.items():
            if not re.search(HARMLESS, name) and (self._header(name, value) != value or len(value) >= 8):
                self._learn(value)

    def match(self, own_base: str) -> dict[str, Any]:
        request, operation = self._call.request, self._call.operation
        self._value({name: it for name, it in self._call.backstage.path_params.items() if name.lower() != "key"})
        match: dict[str, Any] = {"path": unquote(request.path[len(own_base) :]) or "/"}
        if query := {name: it for name, it in self._fields(parse_query(request.query)).items() if it != MASK}:
            match["query"] = query
        declared = [header_key(it.name) for it in operation.parameters if it.location == "header"]
        has_choice = len((operation.response(operation.success_status) or {}).get("content", ())) > 1
        names = [it for it in (*declared, *DECIDING, *["accept"] * has_choice) if not re.search(VOLATILE, it)]
        sent = {name: self._header(name, request.headers[name]) for name in names if name in request.headers}
        if headers := {name: it for name, it in sent.items() if not it.endswith(MASK)}:
            match["headers"] = headers
        if request.body:
            match["body"] = self._request_body()
        return {"operation": operation.id, "method": request.method} | match

    def answer(self, reply: Reply, body: bytes) -> dict[str, Any]:
        headers: dict[str, Any] = {"Content-Type": reply.content_type} if reply.content_type else {}
        for name, value in (*reply.headers.items(), *reply.repeated):
            shown = self._header(name, value.encode(errors="replace").decode())
            headers[name] = [*as_list(headers[name]), shown] if name in headers else shown
        stub = {
            "status": reply.status,
            "headers": {name: it for name, it in headers.items() if name.lower() != "server"},
        }
        if is_json(reply.content_type or ""):
            with suppress(DecodeError, RecursionError, ValueError):
                return stub | {"body": self._value(json.decode(body))}
        try:
            return stub | ({"text": self._masker.body(body.decode())} if body else {})
        except UnicodeDecodeError:
            text = body.decode("latin-1")
            text = self._masker.body(text) if re.search("text|json|xml|form", reply.content_type or "") else text
            return stub | {"bytes": text}

    def finished(self, written: dict[str, Any]) -> dict[str, Any]:
        """With every credential that has been met masked in every text, and the mock's own origin made portable."""
        secrets = [it for it in self._secrets if len(it) >= SHORTEST_TRACED]
        spellings = {
            spelt
            for it in secrets[:MOST_HUNTED]
            for spelt in (it, quote(it, safe=""), quote_plus(it), it.replace("/", "\\/"))
        }
        ordered, origin = sorted(spellings, key=len, reverse=True), self._call.origin
        rest = set(secrets[MOST_HUNTED:])

        def traced(value: Any) -> Any:
            if isinstance(value, dict):
                return {traced(name): traced(it) for name, it in value.items()}
            if isinstance(value, list):
                return [traced(it) for it in value]
            if isinstance(value, str):
                if rest:
                    value = (
                        MASK if value in rest else re.sub(r"[\w-]+", lambda it: MASK if it[0] in rest else it[0], value)
                    )
                for secret in ordered:
                    value = value.replace(secret, MASK)
                return value.replace(f"{origin}/", f"{STAND_IN.decode()}/")
            return value

        done = {
            name: it if name in ("operation", "method") else traced(it)
            for name, it in written.items()
            if name != "bytes"
        }
        if "bytes" in written:
            done["body_base64"] = b64encode(traced(written["bytes"]).encode("latin-1")).decode()
        return done

    def _request_body(self) -> Any:
        request = self._call.request
        with suppress(DecodeError, RecursionError, ValueError, MalformedBody):
            if is_json(request.headers.get("content-type", "")):
                return self._value(json.decode(request.body))
            if fields := parse_form(request):
                return self._fields(fields)
            if len(request.body) <= MAX_TEXT:
                return self._masker.body(request.body.decode())
        return _digest(request.body)

    def _fields(self, fields: Fields) -> dict[str, Any]:
        plain = {
            name: [_digest(it.data) if isinstance(it, Upload) else it for it in each] for name, each in fields.items()
        }
        masked: dict[str, Any] = self._value(
            {name: each[0] if len(each) == 1 else each for name, each in plain.items()}
        )
        return masked

    def _value(self, value: Any, name: str = "", depth: int = 0, *, is_secret: bool = False) -> Any:
        """Raises `ValueError` for what a fixture cannot hold exactly."""
        if depth > MAX_BODY_DEPTH or (type(value) is int and value.bit_length() > 63):
            raise ValueError
        if re.search(ABOUT_A_SECRET, name):
            is_secret = False
        elif name.lower() in ("keys", "tokens") or (name.lower() == "key" and not self._key_is_scheme):
            # As often labels, ids or a model's words as credentials.
            is_secret = is_secret or any(type(it) is str and re.fullmatch(KEY_SHAPED, it) for it in as_list(value))
        elif type(value) is str and len(value) >= SHORTEST_SESSION_ID and re.search(SESSION_ID, name):
            is_secret = is_secret or not self._has_session_records or self._masker.is_secret(name)
        elif not (isinstance(value, dict) and re.search("(?i)authori[sz]ation$", name)):  # as of a payment
            is_secret = is_secret or (bool(name) and self._masker.is_secret(name))
        if isinstance(value, dict):
            return {key: self._value(it, key, depth + 1, is_secret=is_secret) for key, it in value.items()}
        if isinstance(value, list):
            return [self._value(it, "", depth + 1, is_secret=is_secret) for it in value]
        if is_secret and value and not isinstance(value, bool):
            if value != name:  # a password of "password" would mask the member's name
                self._secrets[str(value)] = None
            return MASK if isinstance(value, str) else 0
        return self._masker.value(value) if isinstance(value, str) and re.search("[={<@]", value) else value

    @cached_property
    def _has_session_records(self) -> bool:
        return any(re.search(SESSION_RECORD, it.path) for it in self._document.operations.values())

    def _header(self, name: str, value: str) -> str:
        if re.search(HARMLESS, name.lower()) and not name.lower().endswith("location"):
            return value
        shown = MASK if self._masker.is_secret(name) else self._masker.header(name, value)
        if shown.endswith(MASK) and shown.count(" ") <= 1 and "=" not in shown:
            self._learn(value.partition(";")[0] if name.lower() == "set-cookie" else value)
        return re.sub("=[^;]*", f"={MASK}", value, count=1) if name.lower() == "set-cookie" else shown

    def _learn(self, value: str) -> None:
        """A header's value, without its scheme's word, as cookies, and as a Basic pair."""
        last = value.rpartition(" ")[2]
        cookies = (it.partition("=")[2] for it in value.split(";"))
        words = (it for it in cookies if not (it.isalpha() and len(it) < 12))  # such as lang=english
        self._secrets |= dict.fromkeys([value, last, *words])
        if value.lower().startswith("basic "):
            with suppress(ValueError):
                user, _, password = b64decode(last).decode().partition(":")
                self._secrets[password or user] = None


def _digest(data: bytes) -> str:
    return f"sha256:{sha256(data).hexdigest()}"
