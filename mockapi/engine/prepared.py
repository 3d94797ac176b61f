"""A fixture's `stubs`: ordinary ones, which every sandbox starts with, and those of a recording."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from mockapi.answers.stubs import stub_reply
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.engine.exchange import Exchange
from mockapi.engine.profile import Profile
from mockapi.handlers import Call
from mockapi.sandbox.matching import Match
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.stubs import Stub
lazy from mockapi.outbound.replay import Replay

BODIES = ("body", "text", "base64", "example")


class Prepared:
    def __init__(self, profile: Profile, mistakes: list[str]) -> None:
        self._profile = profile
        self._ordinary: list[dict[str, Any]] = []
        recorded = []
        for place, stub in enumerate(profile.fixture.stubs):
            try:
                _check_keys(stub)
                if stub.get("exact"):
                    recorded.append(stub)
                else:
                    headers = {name: ", ".join(values) for name, values in stub.get("headers", {}).items()}
                    self._ordinary.append(stub | {"headers": headers})
                    self._reply(self._ordinary[-1], 0)
            except (ValueError, ApiError) as problem:
                mistakes.append(f"stubs[{place}]: {problem}")
        self._replay = Replay(profile.document, recorded) if recorded else None

    def add_stubs(self, sandbox: Sandbox) -> None:
        for it in self._ordinary:
            reply = partial(self._answer, it)
            sandbox.stubs.append(Stub(sandbox.counts.add(Stub), it, Match.of(it["match"]), reply, it.get("times")))

    def replay(self, exchange: Exchange, call: Call) -> Reply | None:
        if not self._replay or exchange.route.endpoint:
            return None
        reply = self._replay.answer(call, [value for _, value in exchange.credentials])
        exchange.note("recorded" if reply else "unrecorded", True)
        return reply

    def _answer(self, stub: Mapping[str, Any], call: Call) -> Reply:
        return self._reply(stub, call.sandbox.setup.seed)

    def _reply(self, stub: Mapping[str, Any], seed: int) -> Reply:
        operation = self._profile.document.operations[stub["match"]["operation"]]
        return stub_reply(self._profile.behaviour.answers(operation), stub, seed)


def _check_keys(stub: Mapping[str, Any]) -> None:
    if len(given := [it for it in BODIES if it in stub]) > 1:
        raise ValueError(f"It has both {given[0]} and {given[1]}. Keep one.")
    for key in ("example",) if stub.get("exact") else ("text", "base64", "run"):
        if key in stub:
            raise ValueError(f"{key} works only {'without' if stub.get('exact') else 'with'} exact: true.")
