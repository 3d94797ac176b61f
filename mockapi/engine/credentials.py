"""Finding the credentials in a request."""

import re
from base64 import b64decode
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl

from mockapi.spec import Request, Scheme, form_fields
from mockapi.spec.request import header_key

Credential = tuple[tuple[str, ...], str]
"""The names of the security schemes that it was sent by, if any, and its value."""


def word_of(scheme: Scheme) -> str | None:
    """What follows `Authorization:`, for a scheme of HTTP's own."""
    if scheme.kind in ("bearer", "basic"):
        return scheme.kind.title()
    word = str(scheme.raw.get("scheme"))
    return word.title() if str(scheme.raw.get("type")).lower() == "http" and word.replace("-", "").isalnum() else None


class CredentialFinder:
    def __init__(self, schemes: Mapping[str, Scheme], accepted: Iterable[str]) -> None:
        """`accepted` are the vendor's own places, as `auth.accepts` spells them. Each stands for any scheme."""
        self._by_word: dict[str, tuple[str, ...]] = {}
        keys: dict[tuple[str, str], tuple[str, ...]] = {}
        for name, scheme in schemes.items():
            if word := word_of(scheme):
                self._by_word[word.lower()] = (*self._by_word.get(word.lower(), ()), name)
            else:
                key = _key(scheme.kind, scheme.name)
                keys[key] = (*keys.get(key, ()), name)
        for place in accepted:
            kind, _, name = place.partition(" ")
            if kind == "authorization":
                self._by_word[name.lower()] = tuple(schemes)
            else:
                keys[_key(kind, name)] = tuple(schemes)
        self._keys = [(names, *key) for key, names in keys.items()]

    def find(self, request: Request) -> list[Credential]:
        found: list[Credential] = []
        word, _, rest = request.headers.get("authorization", "").partition(" ")
        if rest := rest.strip():
            word = word.lower()
            names = self._by_word.get(word, ())
            if word == "basic":
                user, password = basic_pair(rest) or ("", "")
                found = [(names, it) for it in (f"{user}:{password}", user, password) if it and (user or password)]
            elif word == "digest":  # only a hash of the password travels, so the token is the user's name
                found = [(names, it) for it in re.findall(r'\busername="([^"]+)"', rest)]
            else:
                found = [(names, rest)]
        for names, kind, name in self._keys:
            if value := request.headers.get(name) if kind == "header" else _elsewhere(request, kind, name):
                value = value.rpartition(" ")[2]  # it may follow a word, as in `Bot KEY`
                found.append((found.pop()[0] + names if found and found[-1][1] == value else names, value))
        return found


def _key(kind: str, name: str) -> tuple[str, str]:
    return kind, header_key(name) if kind == "header" else name


def basic_pair(encoded: str) -> tuple[str, str] | None:
    try:
        user, colon, password = b64decode(encoded, validate=True).decode("latin-1").partition(":")
    except ValueError:
        return None
    return (user, password) if colon else None


def repeats(request: Request) -> list[str]:
    """Each value of an `Authorization` that came more than once, and was joined with commas. Otherwise none."""
    joined = request.headers.get("authorization", "")
    values = re.split(r", ?(?=[A-Za-z]+ +[^\s=])", joined) if "," in joined else []
    return values if len(values) > 1 else []


def _elsewhere(request: Request, kind: str, name: str) -> str | None:
    if kind == "query":
        return dict(parse_qsl(request.query)).get(name)
    if kind == "form":
        return form_fields(request).get(name) if name.encode() in request.body else None
    cookies = (it.strip().partition("=") for it in request.headers.get("cookie", "").split(";"))
    return next((value for key, _, value in cookies if key == name), None)
