"""Believable strings, by format or else by the name of the member that holds them."""

import re
from base64 import b64encode
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from random import Random
from uuid import UUID

_WORDS = ("amber", "birch", "cedar", "delta", "ember", "fjord", "harbor", "juniper", "lagoon", "meadow", "orchard")
_FIRST_NAMES = ("Alex", "Dana", "Jordan", "Maya", "Noor", "Sam")
_LAST_NAMES = ("Garcia", "Kim", "Novak", "Okafor", "Rossi", "Smith")


def _word(random: Random) -> str:
    return random.choice(_WORDS)


def _moment(random: Random) -> datetime:
    """Not taken from a clock, so that a sample depends on its seed alone."""
    return datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=random.randrange(500_000))


_FORMATS: dict[str, Callable[[Random], str]] = {
    "date-time": lambda r: f"{_moment(r):%Y-%m-%dT%H:%M:%SZ}",
    "date-time-rfc-2822": lambda r: format_datetime(_moment(r)),
    "date": lambda r: f"{_moment(r):%Y-%m-%d}",
    "time": lambda r: f"{_moment(r):%H:%M:%SZ}",
    "duration": lambda r: f"PT{r.randint(1, 59)}M",
    "email": lambda r: f"{r.choice(_FIRST_NAMES)}.{r.choice(_LAST_NAMES)}@example.com".lower(),
    "hostname": lambda r: f"{_word(r)}.example.com",
    "ipv4": lambda r: f"192.0.2.{r.randint(1, 254)}",
    "ipv6": lambda r: f"2001:db8::{r.randint(1, 0xFFFF):x}",
    "uri": lambda r: f"https://example.com/{_word(r)}",
    "uuid": lambda r: str(UUID(int=r.getrandbits(128), version=4)),
    "json-pointer": lambda r: f"/{_word(r)}",
    "relative-json-pointer": lambda r: f"0/{_word(r)}",
    "byte": lambda r: b64encode(r.randbytes(12)).decode(),
    "phone": lambda r: f"+120255501{r.randrange(100):02}",
    "int64": lambda r: str(r.randrange(10**8, 10**9)),
    "decimal": lambda r: f"{r.randint(100, 9999) / 100:.2f}",
}
_SAME_AS = {
    **dict.fromkeys(("url", "iri", "uri-reference", "iri-reference", "uri-template", "link", "href", "website"), "uri"),
    **dict.fromkeys(("at", "timestamp", "created", "updated", "modified", "datetime"), "date-time"),
    **dict.fromkeys(("idn-hostname", "host", "domain"), "hostname"),
    **dict.fromkeys(("snowflake", "int32", "uint64", "gid"), "int64"),
    "idn-email": "email",
    "ip": "ipv4",
    "guid": "uuid",
    "base64": "byte",
    "phone-number": "phone",
    **dict.fromkeys(("price", "amount"), "decimal"),
}
_BY_NAME: dict[str, Callable[[Random], str]] = {
    **dict.fromkeys(("id", "sid", "key", "token", "secret", "hash", "etag"), lambda r: r.randbytes(6).hex()),
    **dict.fromkeys(("name", "title", "label", "subject"), lambda r: f"{_word(r).title()} {_word(r)}"),
    **dict.fromkeys(
        ("description", "message", "summary", "text", "content", "body", "notes", "comment", "detail"),
        lambda r: f"The {_word(r)} is next to the {_word(r)}.",
    ),
    "firstname": lambda r: r.choice(_FIRST_NAMES),
    "lastname": lambda r: r.choice(_LAST_NAMES),
    "username": lambda r: f"{_word(r)}{r.randint(10, 99)}",
    "slug": lambda r: f"{_word(r)}-{_word(r)}",
    "city": lambda r: r.choice(("Lisbon", "Osaka", "Toronto")),
    "country": lambda r: r.choice(("US", "DE", "JP")),
    "currency": lambda r: r.choice(("USD", "EUR", "GBP")),
    **dict.fromkeys(("locale", "language"), lambda r: "en-US"),
    **dict.fromkeys(("status", "state"), lambda r: "active"),
    "timezone": lambda r: "Europe/London",
    "version": lambda r: f"1.{r.randint(0, 9)}.0",
    "color": lambda r: "#" + r.randbytes(3).hex(),
}


def words_of(name: str) -> list[str]:
    """`createdAt`, `created_at` and `Created-At` are all ["created", "at"]."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def believable(name: str, declared_format: str, random: Random) -> str:
    words = words_of(name) or [""]
    for hint in (declared_format, "".join(words[-2:]), words[-1], words[-1].removesuffix("s")):
        if make := _FORMATS.get(_SAME_AS.get(hint, hint)) or _BY_NAME.get(hint):
            return make(random)
    return _word(random)
