"""Tokens, and what they may do."""

import re
from hashlib import blake2b
from secrets import token_hex
from string import Template

from msgspec import Struct

from mockapi.fixture.model import Auth, Grant

MAX_TOKENS = 10_000
MINTED = re.compile(r"mk([0-9a-f]{12})[0-9a-f]{26}")
"""The secret of every minted token. It holds its sandbox's tag, and is known as ours even after that has gone."""
FOREIGN_NAME = re.compile(r"other-[0-9a-f]{12}")


class Session(Struct, frozen=True, eq=False):
    """One authorisation by OAuth, which all the tokens that come of it share."""

    client_id: str | None
    secret: str | None
    """The name of the secret that the client showed, and must show again."""
    user: str | None = None
    began_at: int = 0
    asked: dict[str, str] = {}
    """Of the authorisation request: its `redirect_uri`, `nonce` and PKCE challenge."""


class Token(Struct, eq=False):
    name: str
    """Stands for the token in counters and the journal. One that OAuth issued has its parent's, and so its quota."""
    value: str
    grant: Grant
    issued: bool = True
    kind: str = "api"
    """Or one of OAuth's: `access`, `refresh`, `code` or `device`."""
    label: str = ""
    """Of one of OAuth's, as in `access-2`."""
    parent: Token | None = None
    """The `api` token that it was given for."""
    session: Session | None = None
    spent: bool = False
    """A code or a refresh token that has been exchanged."""

    def allows(self, scope: str, auth: Auth) -> bool:
        scopes = self.grant.scopes
        return scopes is None or scope in scopes or (auth.scope_families and scope.partition(":")[0] in scopes)

    def state(self, now: int) -> str:
        if self.grant.revoked:
            return "revoked"
        if self.spent:
            return "spent"
        return "valid" if self.grant.expires_at is None or now < self.grant.expires_at else "expired"


def new_secret(sandbox_tag: str) -> str:
    return f"mk{sandbox_tag}{token_hex(13)}"


def spell(auth: Auth, secret: str, grant: Grant) -> str:
    return Template(auth.token_format).safe_substitute(secret=secret, scope=grant.scopes[0] if grant.scopes else "")


def foreign_token(value: str) -> Token:
    """For a server that accepts any credential."""
    return Token(f"other-{blake2b(value.encode(), digest_size=6).hexdigest()}", value, Grant(), issued=False)
