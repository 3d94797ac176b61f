"""Which calls a stub or a fault is for."""

from collections.abc import Mapping
from typing import Any, Protocol, Self

from msgspec import Struct
from msgspec.structs import replace

from mockapi.core.absent import ABSENT
from mockapi.core.subset import is_subset
from mockapi.limits.coverage import Coverage, Subject
from mockapi.spec import Request
from mockapi.spec.media import parse_query
from mockapi.spec.request import header_key


class Candidate(Protocol):
    """A call, as far as a match needs to know it."""

    request: Request

    @property
    def subject(self) -> Subject: ...

    def inputs(self) -> tuple[dict[str, Any], Any]:
        """Its parameters and its body, decoded."""


class Match(Struct, frozen=True):
    covers: Coverage = Coverage()
    query: Mapping[str, Any] = {}
    headers: Mapping[str, Any] = {}
    body: Any = ABSENT

    @classmethod
    def of(cls, written: Mapping[str, Any]) -> Self:
        """From `{operation?, method?, path?, query?, headers?, body?}`."""
        covers = Coverage(
            operations=(written["operation"],) if "operation" in written else (),
            methods=(written["method"].upper(),) if "method" in written else (),
            paths=(written["path"],) if "path" in written else (),
        )
        headers = {header_key(name): value for name, value in written.get("headers", {}).items()}
        return cls(covers, written.get("query", {}), headers, written.get("body", ABSENT))

    def picks(self, call: Candidate) -> bool:
        """A path matches the operation's or the request's own."""
        subject, request = call.subject, call.request
        if not (self.covers.includes(subject) or self.covers.includes(replace(subject, path=request.path))):
            return False
        if not is_subset(self.headers, request.headers, texts=True):
            return False
        if self.query:
            sent, typed = parse_query(request.query), call.inputs()[0]
            for name, wanted in self.query.items():
                spellings = [sent.get(name), *sent.get(name, ()), *([typed[name]] if name in typed else ())]
                if not any(is_subset(wanted, it, texts=True) for it in spellings):
                    return False
        return self.body is ABSENT or is_subset(self.body, call.inputs()[1])
