"""Minting, listing, expiring and revoking a sandbox's tokens."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from mockapi.control.asked import Asked
from mockapi.control.problem import Problem, bad_field
from mockapi.core.time import END_OF_TIME, format_instant
from mockapi.fixture.model import Grant
from mockapi.sandbox.keyring import Ending, keyring
from mockapi.sandbox.tokens import MAX_TOKENS, Token

LISTED = 200
MAX_ENDINGS = 100


def create_token(asked: Asked) -> Any:
    sandbox = asked.sandbox
    keys: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in asked.body.items()}
    if sandbox.suspended or not sandbox.plan.api:
        why = "account is suspended" if sandbox.plan.api else f"{sandbox.plan.name} plan does not include API access"
        raise Problem(403, sandbox.fixture.auth.mint_refusal or f"The {why}, so no token can be minted.")
    if len(sandbox.tokens) >= MAX_TOKENS:
        raise Problem(409, f"A sandbox holds at most {MAX_TOKENS} tokens.")
    if "expires_at" in keys:
        keys["expires_at"] = asked.instant("expires_at")
    grant = replace(Grant(sandbox.token.grant.scopes), **keys)
    if "scope" in sandbox.fixture.auth.token_format and len(grant.scopes or ()) != 1:
        raise bad_field("scopes", "A token of this API has exactly one scope.")
    token = asked.engine.sandboxes.mint(sandbox, grant)
    return {"token": token.value, "name": token.name}


def list_tokens(asked: Asked) -> Any:
    own, issued = list(asked.sandbox.tokens.values()), list(keyring(asked.sandbox).issued.values())
    return _described(asked, own[:LISTED] + issued[-LISTED:], len(own) + len(issued))


def expire_tokens(asked: Asked) -> Any:
    return _end(asked, revoke=False)


def revoke_tokens(asked: Asked) -> Any:
    return _end(asked, revoke=True)


def _end(asked: Asked, *, revoke: bool) -> Any:
    ring, body = keyring(asked.sandbox), asked.body
    ending = Ending(revoke, body.get("kinds", ["access"]), body.get("token"), body.get("after", 0))
    if "token" in body and not ring.meant(ending):
        raise bad_field("token", "It is not one of this sandbox's tokens. GET its /tokens to see them.")
    if "after" in body and len(ring.endings) >= MAX_ENDINGS:
        raise Problem(409, f"A sandbox holds at most {MAX_ENDINGS} orders to end tokens later.")
    ring.endings += [ending] if "after" in body else []
    ended = [] if "after" in body else ring.end(ring.meant(ending), asked.sandbox.clock.now(), revoke=revoke)
    return _described(asked, ended[-LISTED:], len(ended))


def _described(asked: Asked, tokens: Iterable[Token], total: int) -> Any:
    now = asked.sandbox.clock.now()
    return {"tokens": [_describe(it, now) for it in tokens], "total": total}


def _describe(token: Token, now: int) -> dict[str, Any]:
    parent, ends = token.parent, token.grant.expires_at
    return {
        "name": token.label or token.name,
        "kind": token.kind,
        "token": None if parent and not parent.issued and parent.value == token.value else token.value,
        "state": token.state(now),
        "scopes": token.grant.scopes,
        "expires_at": None if ends is None else format_instant(min(ends, END_OF_TIME)),
        "parent": parent and parent.name,
    }
