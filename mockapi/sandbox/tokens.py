"""Tokens, and what they may do."""

import re
from hashlib import blake2b
from secrets import token_hex
from string import Template

from msgspec import Struct

from mockapi.fixture.model import Auth, Grant

MAX_TOKENS = 10_000
MINTED = re.compile(r"mk[0-9a-f]{38}")
"""The secret of every minted token, by which one is known even after its sandbox has gone."""
FOREIGN_NAME = re.compile(r"other-[0-9a-f]{12}")


class Token(Struct, frozen=True):
    name: str
    """Stands for the token in counters and the journal, so that neither holds a secret."""
    value: str
    grant: Grant
    issued: bool = True

    def allows(self, scope: str, auth: Auth) -> bool:
        scopes = self.grant.scopes
        return scopes is None or scope in scopes or (auth.scope_families and scope.partition(":")[0] in scopes)


def new_secret(sandbox_tag: str) -> str:
    return f"mk{sandbox_tag}{token_hex(13)}"


def spell(auth: Auth, secret: str, grant: Grant) -> str:
    return Template(auth.token_format).safe_substitute(secret=secret, scope=grant.scopes[0] if grant.scopes else "")


def foreign_token(value: str) -> Token:
    """For a server that accepts any credential."""
    return Token(f"other-{blake2b(value.encode(), digest_size=6).hexdigest()}", value, Grant(), issued=False)
