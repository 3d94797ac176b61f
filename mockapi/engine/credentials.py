"""Finding the credentials in a request."""

from base64 import b64decode
from collections.abc import Mapping
from urllib.parse import parse_qsl

from mockapi.spec import Request, Scheme
from mockapi.spec.request import header_key

Credential = tuple[tuple[str, ...], str]
"""The names of the security schemes that it was sent by, if any, and its value."""


class CredentialFinder:
    def __init__(self, schemes: Mapping[str, Scheme]) -> None:
        self._by_word = {
            kind: tuple(name for name, it in schemes.items() if it.kind == kind) for kind in ("bearer", "basic")
        }
        self._keys = [((name,), it) for name, it in schemes.items() if it.kind not in self._by_word]

    def find(self, request: Request) -> list[Credential]:
        found: list[Credential] = []
        word, _, rest = request.headers.get("authorization", "").partition(" ")
        if rest := rest.strip():
            word = word.lower()
            names = self._by_word.get(word, ())
            found += [(names, it) for it in _basic_fields(rest)] if word == "basic" else [(names, rest)]
        for names, scheme in self._keys:
            if value := _api_key(request, scheme):
                found.append((names, value.rpartition(" ")[2]))  # it may follow a word, as in `Bot KEY`
        return found


def _basic_fields(encoded: str) -> list[str]:
    """The pair as a whole, then each field."""
    try:
        pair = b64decode(encoded, validate=True).decode("latin-1")
    except ValueError:
        return []
    user, colon, password = pair.partition(":")
    return [it for it in (pair, user, password) if it] if colon and (user or password) else []


def _api_key(request: Request, scheme: Scheme) -> str | None:
    if scheme.kind == "header":
        return request.headers.get(header_key(scheme.name))
    if scheme.kind == "query":
        return dict(parse_qsl(request.query)).get(scheme.name)
    cookies = (it.strip().partition("=") for it in request.headers.get("cookie", "").split(";"))
    return next((value for name, _, value in cookies if name == scheme.name), None)
