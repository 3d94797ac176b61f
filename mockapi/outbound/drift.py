"""The ways in which the upstream's answers break the document. A message holds no value, so that each comes once."""

import logging
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from mockapi.core.reply import BODILESS
from mockapi.core.wording import printable
from mockapi.handlers import Call
from mockapi.outbound.splitting import event_end
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import MalformedBody, Operation, Parameter, Violation, parse_json
from mockapi.spec.media import closest, essence, is_json
from mockapi.spec.readers import Reader
from mockapi.spec.violations import explain
lazy from mockapi.answers.events import Events

MAX_FINDINGS = 1000
MAX_REQUESTS = 1000
"""The ids that a finding lists. Its count goes on."""

Key = tuple[str, int, str]


class Finding(Struct):
    operation: str
    status: int
    message: str
    count: int = 0
    requests: list[int] = []


def findings_of(sandbox: Sandbox) -> dict[Key, Finding]:
    found: dict[Key, Finding] = sandbox.scratch.setdefault("drift", {})
    return found


class Drift:
    """Each sandbox has its own findings, and the log tells of each once."""

    def __init__(self) -> None:
        self._logged: set[Key] = set()
        self._headers_of = cache(_headers_of)

    def head(self, call: Call, status: int, headers: Mapping[str, str]) -> Seen:
        """`headers` are found in any case. Nothing may wait between this and the call's entry in the journal."""
        operation, media_type = call.operation, headers.get("Content-Type", "")
        call.sandbox.scratch["checked"] = call.sandbox.scratch.get("checked", 0) + 1
        seen = Seen(self, operation, status, findings_of(call.sandbox), call.sandbox.journal.total + 1, media_type)
        if (response := operation.response(status)) is None:
            if status != 304:
                seen.add(
                    f"The status {status} is not declared. The document has {_listed(operation.raw['responses'])}."
                )
            return seen
        for name, is_required, reader in self._headers_of(operation, status):
            if (text := headers.get(name)) is None:
                if is_required:
                    seen.add(f"The required header {name} is missing.")
            elif reader:
                for mistake in _header_mistakes(reader, text):
                    seen.add(f"The header {name} {mistake}.")
        if (content := response.get("content")) and status not in BODILESS:
            if declared := _declared(media_type, tuple(content)):
                seen.content = content[declared] if call.request.method != "HEAD" else {}
            else:
                sent = f"The media type {essence(media_type)[:100]}" if media_type else "An answer with no Content-Type"
                seen.add(f"{sent} is not declared. The document has {_listed(content)}.")
        return seen

    def log(self, key: Key) -> None:
        if key not in self._logged and len(self._logged) < MAX_FINDINGS:
            self._logged.add(key)
            logging.getLogger("mockapi").warning("%s", printable("Drift: {} {}: {}".format(*key)))


class Seen(Struct):
    """One answer."""

    drift: Drift
    operation: Operation
    status: int
    findings: dict[Key, Finding]
    entry_id: int
    media_type: str
    content: Mapping[str, Any] = {}
    messages: list[str] = []

    def body(self, body: bytes) -> None:
        schemas, schema = self.operation.schemas, self.content.get("schema")
        if self.content and event_end(self.media_type):
            events = Events(schemas, self.media_type, dict(self.content))
            for event in events.split(body.decode(errors="replace")) if body else ():
                if found := events.problem(event):
                    place = re.sub(r"/\d+", "/*", found.partition(", ")[0].removeprefix("At "))[:200]
                    self.add(f"An event breaks its schema at {place}.")
        elif self.content and is_json(self.media_type) and not schemas.is_binary(schema):
            self._check(body, schema)

    def add(self, message: str) -> None:
        if message in self.messages:
            return
        self.messages.append(message)
        key = self.operation.id, self.status, message
        self.drift.log(key)
        if key in self.findings or len(self.findings) < MAX_FINDINGS:
            finding = self.findings.setdefault(key, Finding(*key))
            finding.count += 1
            if finding.count <= MAX_REQUESTS:
                finding.requests.append(self.entry_id)

    def _check(self, body: bytes, schema: Any) -> None:
        try:
            value = parse_json(body)
        except MalformedBody:
            self.add("The body is not valid JSON." if body else "The body is empty.")
            return
        for violation in explain(self.operation.schemas, schema, value, "body", direction="given"):
            self.add(f"The body breaks its schema: {self._place(violation, schema) or 'it'} {violation.message}.")

    def _place(self, violation: Violation, schema: Any) -> str:
        """As in `items[].price`. The keys of a map are data, as a list's places are."""
        schemas, place = self.operation.schemas, ""
        for depth, step in enumerate(violation.path, 1):
            if isinstance(step, int):
                place, schema = f"{place}[]", schemas.items(schema)
                continue
            is_named = depth == len(violation.path) and violation.keyword in ("required", "unknown")
            is_named |= step in schemas.members(schema) or step == schemas.discriminator(schema).get("propertyName")
            place += f".{step[:80]}" if is_named else ".*"
            schema = schemas.member(schema, step)
        return place.removeprefix(".")


@lru_cache(maxsize=1024)
def _declared(media_type: str, choices: tuple[str, ...]) -> str | None:
    return closest(media_type, choices) if media_type else None


def _headers_of(operation: Operation, status: int) -> list[tuple[str, bool, Reader | None]]:
    """Each declared header: whether it is required, and its reader, unless any text will do."""
    found = []
    for name, header in (operation.response(status) or {}).get("headers", {}).items():
        if name.lower() != "content-type":  # OpenAPI says to ignore it
            parameter = Parameter.of(header | {"name": name, "in": "header"})
            is_open = parameter.schema in ({}, {"type": "string"})
            found.append((name, parameter.required, None if is_open else Reader(parameter, operation.schemas, str)))
    return found


def _header_mistakes(reader: Reader, text: str) -> list[str]:
    try:
        value = reader.read([((), text)], False)
    except ValueError:
        return ["is not written in its style"]
    return [it.message for it in explain(reader.schemas, reader.schema, value, "header", direction="response")]


def _listed(names: Mapping[str, Any]) -> str:
    return ", ".join(names)
