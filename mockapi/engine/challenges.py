"""What a refused caller is told: where its credential belongs, and `WWW-Authenticate` (RFC 9110 and RFC 6750)."""

from collections.abc import Iterable, Mapping
from secrets import token_hex
from urllib.parse import quote

from mockapi.engine.credentials import word_of
from mockapi.spec import Scheme

Ways = Iterable[Iterable[str]]
"""An operation's security alternatives, each as the names of its schemes."""


def places(schemes: Mapping[str, Scheme], ways: Ways) -> str:
    def place(scheme: Scheme) -> str:
        return f"Authorization: {word}" if (word := word_of(scheme)) else f"the {scheme.kind} {scheme.name}"

    return ", or in ".join(dict.fromkeys(" and ".join(place(schemes[name]) for name in way) for way in ways if way))


def challenge(schemes: Mapping[str, Scheme], ways: Ways, *, bad_token: str | None = None) -> str:
    """One for each alternative. `bad_token` says what is wrong with the bearer token, if one came."""
    words = dict.fromkeys(word for way in ways for name in way if (word := word_of(schemes[name])))
    extras = {"Digest": f', qop="auth", algorithm=SHA-256, nonce="{token_hex(16)}"'}
    if bad_token:
        extras["Bearer"] = f', error="invalid_token", error_description="{bad_token}"'
    return ", ".join(f'{word} realm="api"{extras.get(word, "")}' for word in words or ["ApiKey"])


def scope_challenge(scopes: Iterable[str]) -> str:
    needed = quote(" ".join(scopes), safe=" !#$%&'()*+,/:;<=>?@[]^`{|}")
    return f'Bearer realm="api", error="insufficient_scope", scope="{needed}"'
