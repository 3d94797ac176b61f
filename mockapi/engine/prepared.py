"""A fixture's `stubs`: ordinary ones, which every sandbox starts with, and those of a recording."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.engine.exchange import Exchange
from mockapi.engine.profile import Profile
from mockapi.fixture.pinned import Pinned
from mockapi.handlers import Call
from mockapi.sandbox.matching import Match
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.stubs import Stub
lazy from mockapi.answers.canned import Canned
lazy from mockapi.outbound.replay import Replay

BODIES = ("body", "text", "body_base64")


class Prepared:
    def __init__(self, profile: Profile, mistakes: list[str]) -> None:
        self._ordinary: list[tuple[Mapping[str, Any], Callable[[int], Handler]]] = []
        recorded = []
        for place, stub in enumerate(profile.fixture.stubs):
            try:
                _check_keys(stub)
                if stub.get("exact"):
                    recorded.append(stub)
                else:
                    self._ordinary.append((stub, canned := lru_cache(maxsize=8)(partial(_canned, profile, stub))))
                    canned(0)
            except (ValueError, ApiError) as problem:
                mistakes.append(f"stubs[{place}]: {problem}")
        self._replay = Replay(profile.document, recorded) if recorded else None

    def add_stubs(self, sandbox: Sandbox) -> None:
        for it, canned in self._ordinary:
            reply = canned(sandbox.setup.seed)
            sandbox.stubs.append(Stub(sandbox.counts.add(Stub), it, Match.of(it["match"]), reply, it.get("times")))

    def replay(self, exchange: Exchange, call: Call) -> Reply | None:
        if not self._replay or exchange.route.endpoint:
            return None
        reply = self._replay.answer(call, [value for _, value in exchange.credentials])
        exchange.note("recorded" if reply else "unrecorded", True)
        return reply


def _canned(profile: Profile, stub: Mapping[str, Any], seed: int) -> Handler:
    keys = {key: it for key, it in stub.items() if key in Pinned.__struct_fields__}
    keys["headers"] = {name: ", ".join(values) for name, values in stub.get("headers", {}).items()}
    answers = profile.behaviour.answers(profile.document.operations[stub["match"]["operation"]])
    canned = Canned(answers, Pinned(**keys), seed)
    for _, problem in () if stub.get("unchecked") else canned.problems():
        raise ValueError(f"Its answer would break the document. {problem} To send it, add unchecked: true.")
    return canned


def _check_keys(stub: Mapping[str, Any]) -> None:
    if len(given := [it for it in BODIES if it in stub]) > 1:
        raise ValueError(f"It has both {given[0]} and {given[1]}. Keep one.")
    for key in ("example", "events") if stub.get("exact") else ("text", "run"):
        if key in stub:
            raise ValueError(f"{key} works only {'without' if stub.get('exact') else 'with'} exact: true.")
