"""Hides the credentials that people send by mistake. They are known by their decoded names, in any encoding.

Each reader here keeps the rest of the text as it was, and copes with text that is malformed or cut short.
"""

import re
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus, unquote_plus
lazy from email.parser import HeaderParser
lazy from email.utils import collapse_rfc2231_value

from msgspec import DecodeError, json

from mockapi.spec import Scheme
from mockapi.spec.request import header_key

MASK = "***"
SECRET_NAME = r"""(?x)
    pass_?(w(or)?d|phrase|code) | (secret|credential)s?(_|$) | authori[sz]ation$ | (^|_)(pwd|otp|jwt|bearer)(_|$)
    | ^(key|auth|code_verifier|(client_)?assertion|((user|db|smtp|admin)_)?pass)$
    | (api|access|private|auth|signing|encryption|licen[cs]e|client|app|application|master|session|consumer
       |subscription|account|service|shared|ssh|admin|write)_?key
    | (access|refresh|api|auth)_?tokens$ | ^(jsession|phpsess)id$
    | ^(?!(.*_)?(pag(e|ing|ination)|next|prev(ious)?|continuation|sync|cursor|idempotency)(_|(page)?token))
      .* token(_value|_v\d+)?$
"""
URL_SIGNATURE = r"(?i)(^|[-_])sig(nature)?$"
SECRET_HEADER = r"(?<!www-)auth|cookie|secret|passw|credential|signature|session|token$|(?<!idempotency-)key$"
JSON_TOKEN = r""""(?:[^"\\]++|\\.)*+"?|'[^'\n]*+'|[{}\[\]:,]|[^\s"'{}\[\]:,]++"""
XML_TOKEN = r"(?s)<!\[CDATA\[.*?(?:\]\]>|$)|<[^<>]*+>?|[^<]++"
XML_ATTRIBUTE = r"""(?<=\s)([^\s=]++)\s*+=\s*+("[^"]*+"?|'[^']*+'?)"""
MAX_NESTING = 4
"""Of one encoding inside another, such as JSON in a form's field. What lies deeper is masked whole."""


@lru_cache(maxsize=4096)
def _is_secret(name: str) -> bool:
    """Any step of a name such as `user[password]` or `auth.apiKey` may say so."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|[- ]", "_", name).lower()
    return any(re.search(SECRET_NAME, step) for step in re.split(r"[\[\].:]+", words))


class Masker:
    def __init__(self, schemes: Iterable[Scheme], issued: Container[str] = ()) -> None:
        """`issued` are the mock's own tokens, which are no secret."""
        self._issued = issued
        self._key_names = {header_key(it.name) for it in schemes if it.kind in ("header", "query", "cookie")}

    def is_secret(self, name: str) -> bool:
        return header_key(name) in self._key_names or _is_secret(name[-200:])

    def header(self, name: str, value: str) -> str:
        name = header_key(name)
        if value.rpartition(" ")[2] in self._issued:
            return value
        if not (self.is_secret(name) or re.search(SECRET_HEADER, name)):
            return self._within(value, 0)
        word = re.match(r"(?i)(bearer|basic|token|bot|digest) ", value)
        return (word[0] if word else "") + MASK

    def query(self, text: str, depth: int = 0) -> str:
        """A form is written the same way."""
        pairs = text.split("&")
        for place, pair in enumerate(pairs):
            name, _, sent = pair.partition("=")
            value, is_secret = unquote_plus(sent), self.is_secret(unquote_plus(name)) or re.search(URL_SIGNATURE, name)
            if (shown := self._shown(value, bool(is_secret), depth)) != value:
                pairs[place] = f"{name}={quote_plus(shown, safe='*')}"
        return "&".join(pairs)

    def body(self, text: str, depth: int = 0) -> str:
        """A body is known by how it starts, since a mistaken call may also have the wrong `Content-Type`."""
        start = text[:200].lstrip("\ufeff \t\r\n")
        if boundary := re.search(r"(?im)^(--\S[^\r\n]*)\r?\ncontent-", text[:4096]):
            return self._multipart(text, boundary[1], depth)
        if start.startswith("<"):
            return self._xml(text)
        return self.query(text, depth) if re.match(r"[^\s{\"=]+=", start) else self._json(text, depth)

    def value(self, value: Any) -> Any:
        """Any JSON value."""
        return json.decode(self._json(json.encode(value).decode(), 0))

    def _shown(self, value: str, is_secret: bool, depth: int) -> str:
        if is_secret:
            return MASK if value and value not in self._issued else value
        return self._within(value, depth)

    def _within(self, value: str, depth: int) -> str:
        """A value that is itself JSON, XML or a URL."""
        if value.startswith(("{", "[")) or (value.startswith("<") and "</" in value):
            return self.body(value, depth + 1) if depth < MAX_NESTING else MASK
        if "@" in value:
            value = re.sub(r"(://[^/\s:@]{0,200}:)[^/\s@]{1,500}@", rf"\1{MASK}@", value)
        if "=" not in value:
            return value
        if depth >= MAX_NESTING:
            return MASK
        return re.sub(r"(?<=[?#])[^\s<>\"#]++", lambda found: self.query(found[0], depth + 1), value)

    def _json(self, text: str, depth: int) -> str:
        inside = [False]  # for each open object or list, whether all of it is secret
        name, is_named = "", False

        def mask(found: re.Match[str]) -> str:
            nonlocal name, is_named
            token, is_secret = found[0], inside[-1] or (is_named and self.is_secret(name))
            is_named = token == ":"
            if token in "{[":
                inside.append(is_secret)
            elif token in "}]":
                del inside[max(1, len(inside) - 1) :]
            elif token not in (":", ",", "true", "false", "null"):
                name = _text_of(token)
                is_key = text[found.end() : found.end() + 20].lstrip().startswith(":")
                if not is_key and (shown := self._shown(name, is_secret, depth)) != name:
                    return json.encode(shown).decode()
            return token

        return re.sub(JSON_TOKEN, mask, text)

    def _xml(self, text: str) -> str:
        inside = [False]

        def attribute(found: re.Match[str]) -> str:
            value = found[2].strip("\"'")
            shown = self._shown(value, self.is_secret(found[1]), MAX_NESTING - 1)
            return found[0] if shown == value else f'{found[1]}="{shown}"'

        def mask(found: re.Match[str]) -> str:
            token = found[0]
            if token.startswith("</"):
                del inside[max(1, len(inside) - 1) :]
            elif tag := re.match(r"<([\w:.-]+)", token):
                inside.extend([] if token.endswith("/>") else [inside[-1] or self.is_secret(tag[1])])
                return re.sub(XML_ATTRIBUTE, attribute, token)
            elif inside[-1] and token.strip():
                return self._shown(token, True, 0)
            return token

        return re.sub(XML_TOKEN, mask, text)

    def _multipart(self, text: str, boundary: str, depth: int) -> str:
        parts = text.split(boundary)
        for place, part in enumerate(parts):
            if found := re.match(r"(?s)(.*?\r?\n\r?\n)(.*?)(\r?\n)?\Z", part):
                name = HeaderParser().parsestr(found[1].lstrip()).get_param("name", "", "content-disposition")
                shown = self._shown(found[2], self.is_secret(collapse_rfc2231_value(name)), depth)
                parts[place] = found[1] + shown + (found[3] or "")
        return boundary.join(parts)


def _text_of(token: str) -> str:
    if "\\" in token:
        with suppress(DecodeError):
            return json.decode(token, type=str)
    return token.strip("\"'")
