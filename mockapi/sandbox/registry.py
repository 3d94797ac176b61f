"""A server's sandboxes, found by id, tag or token."""

from collections.abc import Callable
from hashlib import blake2b
from secrets import token_hex

from msgspec.structs import replace

from mockapi.core.time import SECOND, real_time
from mockapi.fixture.model import DEFAULT, Fixture, Grant, Setup
from mockapi.sandbox.keyring import keyring
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import MINTED, Token, new_secret, spell

MAX_SANDBOXES = 5_000
IDLE_SECONDS = 3600
"""Of real time, after which a sandbox that was created through the control API is removed."""


class Sandboxes:
    def __init__(self) -> None:
        self._next_sweep = 0
        self.by_id: dict[str, Sandbox] = {}
        self.by_tag: dict[str, Sandbox] = {}
        self.by_token: dict[str, tuple[Sandbox, Token]] = {}

    def follow(self, fixture: Fixture, populate: Callable[[Sandbox], None]) -> None:
        """Serve this fixture from now on. Sandboxes that exist keep their tokens, clocks, counters and records."""
        self._fixture, self._populate = fixture, populate
        for sandbox in self.by_id.values():
            sandbox.follow(fixture)
        for name, setup in fixture.sandboxes.items():
            if name not in self.by_id:
                tag = blake2b(name.encode(), digest_size=6).hexdigest()
                self._add(Sandbox(name, tag, fixture, replace(setup, secret=setup.secret or name)))
        self.default = self.by_id[DEFAULT]

    def home_of(self, value: str) -> Sandbox | None:
        """The sandbox that a token is from, even if it no longer knows the token."""
        if known := self.by_token.get(value):
            return known[0]
        return self.by_tag.get(minted[1]) if (minted := MINTED.search(value)) else None

    def find(self, value: str) -> tuple[Sandbox, Token] | None:
        """A sandbox's own token, or one that OAuth issued. Those are in no index, so they go with their sandbox."""
        known = self.by_token.get(value)
        if known is None and (sandbox := self.home_of(value)) and (token := keyring(sandbox).issued.get(value)):
            return sandbox, token
        return known

    def create(self, setup: Setup) -> Sandbox:
        tag = token_hex(6)
        return self._add(Sandbox(tag, tag, self._fixture, replace(setup, token=None, secret=None, tokens={})))

    def reset(self, sandbox: Sandbox) -> None:
        keyring(sandbox).restore()
        sandbox.end()
        sandbox.start()
        self._populate(sandbox)

    def remove(self, sandbox: Sandbox) -> None:
        sandbox.end()
        del self.by_id[sandbox.id], self.by_tag[sandbox.tag]
        for token in sandbox.tokens.values():
            self.by_token.pop(token.value, None)

    def mint(self, sandbox: Sandbox, grant: Grant) -> Token:
        value = spell(self._fixture.auth, new_secret(sandbox.tag), grant)
        token = Token(f"token-{len(sandbox.tokens) + 1}", value, grant)
        sandbox.tokens[token.name] = token
        self.by_token[value] = sandbox, token
        return token

    def tick(self) -> None:
        """On a running clock, work falls due without any call."""
        for sandbox in list(self.by_id.values()):
            if sandbox.scheduler.tasks:
                sandbox.now()

    def expire_idle(self) -> None:
        """Looks at most once a minute, so that its cost does not fall on every call."""
        now = real_time()
        if now < self._next_sweep:
            return
        self._next_sweep = now + 60 * SECOND
        for sandbox in list(self.by_id.values()):
            if sandbox.id not in self._fixture.sandboxes and now - sandbox.last_used > IDLE_SECONDS * SECOND:
                self.remove(sandbox)

    def _add(self, sandbox: Sandbox) -> Sandbox:
        self._populate(sandbox)
        sandbox.last_used = real_time()
        self.by_id[sandbox.id] = self.by_tag[sandbox.tag] = sandbox
        self.by_token |= {token.value: (sandbox, token) for token in sandbox.tokens.values()}
        return sandbox
