"""Believable strings, by format or else by the name of the member that holds them."""

from collections.abc import Callable
from functools import lru_cache
from random import Random
lazy from base64 import b64encode
lazy from uuid import UUID

from mockapi.core.time import to_datetime
from mockapi.spec.moments import role_of, sample_moment, words_of, written_like

Maker = Callable[[Random, int], str]
"""The number says whose text it is. One number is one person or thing in every member, and no two share a name."""

# The lengths of two lists that are paired have no common factor, so every pair comes once before any comes again.
_FIRST = "Alex Dana Jordan Maya Noor Sam Elena Tomas Priya Kenji Amara Lucas Ingrid Omar Chloe Mateo Hana Felix Zara"
_LAST = "Garcia Kim Novak Okafor Rossi Smith Tanaka Silva Larsen Patel Dubois Haddad Weber Chen Moreau Ali Berg"
_KINDS = "amber birch cedar coastal early golden hidden lunar maple northern quiet rapid silver spring summit urban"
_THINGS = "harbor meadow orchard lagoon bridge garden market studio atlas beacon canyon compass festival journal trail"
_VERBS = "Review Update Plan Check Prepare Publish Measure"
_PEOPLE = "user customer member person people contact employee author owner assignee student patient guest creator"
_PLACES = (
    ("Lisbon", "PT", "Europe/Lisbon", "1100-148"),
    ("Osaka", "JP", "Asia/Tokyo", "530-0001"),
    ("Toronto", "CA", "America/Toronto", "M5H 2N2"),
    ("Berlin", "DE", "Europe/Berlin", "10115"),
    ("Denver", "US", "America/Denver", "80202"),
)


def _nth(words: str) -> Maker:
    listed = words.split()
    return lambda _, who: listed[who % len(listed)]


def _any(words: str) -> Maker:
    listed = words.split()
    return lambda random, _: random.choice(listed)


def _place(part: int) -> Maker:
    return lambda _, who: _PLACES[who % len(_PLACES)][part]


_first, _last, _kind, _thing, _verb = map(_nth, (_FIRST, _LAST, _KINDS, _THINGS, _VERBS))
_word = _any(_THINGS)
PEOPLE, THINGS = 19 * 17, 16 * 15


def _person(random: Random, who: int) -> str:
    return f"{_first(random, who)} {_last(random, who)}"


def _login(random: Random, who: int) -> str:
    return f"{_first(random, who)}.{_last(random, who)}{who // PEOPLE or ''}".lower()


def _name(random: Random, who: int) -> str:
    return f"{_kind(random, who).title()} {_thing(random, who)} {who // THINGS or ''}".rstrip()


def _slug(random: Random, who: int) -> str:
    return _name(random, who).lower().replace(" ", "-")


def _each(names: str, make: Maker) -> dict[str, Maker]:
    return dict.fromkeys(names.split(), make)


_MAKERS: dict[str, Maker] = {
    "duration": lambda r, _: f"PT{r.randint(1, 59)}M",
    **_each("email idn-email emailaddress", lambda r, n: f"{_login(r, n)}@example.com"),
    **_each("hostname idn-hostname host domain", lambda r, n: f"{_slug(r, n)}.example.com"),
    **_each("ipv4 ip ipaddress", lambda r, _: f"192.0.2.{r.randint(1, 254)}"),
    "ipv6": lambda r, _: f"2001:db8::{r.randint(1, 0xFFFF):x}",
    **_each(
        "uri url iri uri-reference iri-reference uri-template link href website",
        lambda r, n: f"https://example.com/{_slug(r, n)}",
    ),
    **_each("uuid guid", lambda r, _: str(UUID(int=r.getrandbits(128), version=4))),
    **_each("json-pointer path", lambda r, n: f"/{_word(r, n)}"),
    "relative-json-pointer": lambda r, n: f"0/{_word(r, n)}",
    **_each("byte base64", lambda r, _: b64encode(r.randbytes(12)).decode()),
    **_each("phone phone-number phonenumber mobile", lambda r, _: f"+120255501{r.randrange(100):02}"),
    **_each("int64 int32 uint64 snowflake gid", lambda r, _: str(r.randrange(10**8, 10**9))),
    **_each("decimal price amount total balance", lambda r, _: f"{r.randint(100, 9999) / 100:.2f}"),
    **_each("id sid key token secret hash etag", lambda r, _: r.randbytes(6).hex()),
    **_each("name label", _name),
    **_each("title subject", lambda r, n: f"{_verb(r, n)} the {_name(r, n).lower()}"),
    **_each(
        "description message summary text content body note comment detail bio",
        lambda r, n: f"The {_kind(r, n)} {_thing(r, n)} is next to the {_word(r, n)}.",
    ),
    **_each("firstname givenname", _first),
    **_each("lastname familyname surname", _last),
    **_each("fullname author owner assignee", _person),
    **_each("username login handle nickname", _login),
    "slug": _slug,
    "filename": lambda r, n: f"{_slug(r, n)}.pdf",
    **_each("company companyname organization", lambda r, n: f"{_name(r, n).title()} Ltd"),
    **_each("address street line1", lambda r, n: f"{r.randint(1, 200)} {_word(r, n).title()} Street"),
    **_each("city location", _place(0)),
    **_each("country countrycode", _place(1)),
    "timezone": _place(2),
    **_each("zip zipcode postcode postalcode", _place(3)),
    **_each("currency currencycode", _any("USD EUR GBP")),
    **_each("locale language", _any("en-US en-GB de-DE")),
    **_each("status state", _any("active")),
    **_each("mimetype contenttype mediatype", _any("application/pdf")),
    "sku": lambda r, n: f"{_thing(r, n)[:3].upper()}-{1000 + n}",
    "version": lambda r, _: f"1.{r.randint(0, 9)}.0",
    **_each("color colour", lambda r, _: "#" + r.randbytes(3).hex()),
}
_TIMES = {"date-time": "", "date": "2025-01-01", "date-time-rfc-2822": "Wed, ", "http-date": "Wed, GMT"}


@lru_cache(maxsize=4096)
def maker(name: str, declared_format: str = "", holder: str = "") -> Maker | None:
    """None if neither the format nor the name says what the text is. `holder` is what the object is, as in "user"."""
    words = words_of(name) or [""]
    if declared_format == "time":
        return lambda random, _: f"{to_datetime(sample_moment(name, random)):%H:%M:%SZ}"
    if declared_format in _TIMES or (declared_format not in _MAKERS and role_of(name)):
        model = _TIMES.get(declared_format, _TIMES["date"] if words[-1] == "date" else "")
        return lambda random, _: written_like(model, sample_moment(name, random))
    owner = words[-2:-1] if words[-2:-1] not in ([], ["display"]) else words_of(holder)[-1:]
    is_person = any(it.removesuffix("s") in _PEOPLE.split() for it in owner)
    if words[-1] == "name" and is_person and not declared_format and "".join(words) != "username":
        return _person
    hints = (declared_format, "".join(words[-2:]), words[-1], words[-1].removesuffix("s"))
    return next((_MAKERS[it] for it in hints if it in _MAKERS), None)


def believable(name: str, declared_format: str, random: Random, who: int | None = None, holder: str = "") -> str:
    return (maker(name, declared_format, holder) or _word)(random, random.randrange(THINGS) if who is None else who)
