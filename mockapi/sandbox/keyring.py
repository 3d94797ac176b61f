"""What has become of a sandbox's tokens since it was made or reset: those that OAuth issued, and those ended early."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from mockapi.core.transaction import on_commit, on_undo
from mockapi.fixture.model import Grant
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import MAX_TOKENS, Token


class Ending(Struct):
    """A test's order to expire or revoke tokens."""

    revoke: bool
    kinds: list[str]
    token: str | None = None
    """The value, label or name of the only one meant."""
    after: int = 0
    """How many more calls may use an access token first."""


class Keyring:
    def __init__(self, own: dict[str, Token]) -> None:
        self._own = own
        self.issued: dict[str, Token] = {}
        """By value, the oldest first."""
        self.endings: list[Ending] = []
        self._counts = Counter[str]()
        self._original: dict[Token, Grant] = {}

    def add(self, token: Token, now: int) -> Token:
        on_undo(self._counts.subtract, [token.kind])
        self._counts[token.kind] += 1
        token.label = f"{token.kind}-{self._counts[token.kind]}"
        on_undo(self.issued.pop, token.value, None)
        self.issued[token.value] = token
        on_commit(self._trim, now)
        return token

    def _trim(self, now: int) -> None:
        """Forget a tenth at a time: the dead before the living, and last those that stand for a sandbox's own."""
        if len(self.issued) > MAX_TOKENS:
            ranked = sorted(self.issued.values(), key=lambda it: (_is_own(it), it.state(now) == "valid"))
            for token in ranked[: MAX_TOKENS // 10]:
                del self.issued[token.value]

    def spend(self, token: Token) -> None:
        on_undo(setattr, token, "spent", token.spent)
        token.spent = True

    def end(self, tokens: Iterable[Token], now: int, *, revoke: bool) -> list[Token]:
        """Gives those that were valid until now."""
        ended = [it for it in tokens if it.state(now) == "valid"]
        for token in ended:
            if token.kind == "api":
                self._original.setdefault(token, token.grant)
            on_undo(setattr, token, "grant", token.grant)
            token.grant = replace(token.grant, revoked=True) if revoke else replace(token.grant, expires_at=now)
        return ended

    def meant(self, ending: Ending) -> list[Token]:
        every = [*self._own.values(), *self.issued.values()]
        if ending.token is None:
            return [it for it in every if it.kind in ending.kinds]
        return [it for it in every if ending.token in (it.value, it.label or it.name)]

    def count_use(self, now: int) -> None:
        """A call has come with an access token."""
        for ending in self.endings:
            ending.after -= 1
            if ending.after < 0:
                self.end(self.meant(ending), now, revoke=ending.revoke)
        self.endings = [it for it in self.endings if it.after >= 0]

    def restore(self) -> None:
        for token, grant in self._original.items():
            token.grant = grant


def _is_own(token: Token) -> bool:
    return token.parent is not None and token.parent.issued and token.parent.value == token.value


def keyring(sandbox: Sandbox) -> Keyring:
    ring: Keyring = sandbox.scratch.get("keyring") or sandbox.scratch.setdefault("keyring", Keyring(sandbox.tokens))
    return ring
