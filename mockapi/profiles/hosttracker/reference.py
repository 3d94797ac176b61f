"""What is the same for every account: the types on offer, and an invented fleet of monitoring locations."""

import re
from zlib import crc32

from msgspec import Struct

from mockapi.sandbox.records import Record
lazy from mockapi.profiles.hosttracker.problems import problem

_HOST = r"(?:[\w-]+(?:\.[\w-]+)*\.?|\[[0-9a-f:]+\])"
ADDRESSES = {
    "an http(s) URL": rf"https?://(?:[\w.:%~-]+@)?{_HOST}(?::\d+)?(?:[/?#]\S*)?",
    "a host name or an IP address": rf"{_HOST}|[0-9a-f]*(?::[0-9a-f]*){{2,7}}",
    "host:port": rf"{_HOST}:\d{{1,5}}",
    "a host name or a URL": rf"(?:https?://)?{_HOST}(?::\d+)?(?:/\S*)?",
    "an email address": r"[^\s@]+@[\w-]+(?:\.[\w-]+)+",
    "a phone number": r"\+?\d[\d ()-]{5,20}",
}
URL, HOST, HOST_AND_PORT, SITE, EMAIL, PHONE = ADDRESSES


class MonitorType(Struct, frozen=True):
    label: str
    address: str | None
    """None where the settings name the target."""
    floor: int = 60
    fixed: bool = False
    """It runs at its floor, whatever the plan and the request say, and from no pool."""


MONITOR_TYPES = {
    "http": MonitorType("Website", URL),
    "api": MonitorType("API response", URL),
    "ping": MonitorType("Ping", HOST),
    "port": MonitorType("TCP port", HOST_AND_PORT),
    "waterfall": MonitorType("Page speed", URL, 600),
    "tran": MonitorType("Browser transaction", URL, 600),
    "cntCheck": MonitorType("Page content", URL, 600),
    "counter": MonitorType("Server load", None),
    "database": MonitorType("Database", None),
    "snmp": MonitorType("SNMP", None),
    "sslExp": MonitorType("Certificate expiry", SITE, 21600, fixed=True),
    "domainExp": MonitorType("Domain expiry", SITE, 21600, fixed=True),
    "dnsbl": MonitorType("DNS blocklists", SITE, 21600, fixed=True),
    "webRisk": MonitorType("Web Risk", SITE, 43200, fixed=True),
}
CHECK_TYPES = {
    **dict.fromkeys(("http", "waterfall", "crawl"), URL),
    **dict.fromkeys(("ping", "trace", "dns"), HOST),
    **dict.fromkeys(("dnsbl", "whois", "webRisk"), SITE),
    "port": HOST_AND_PORT,
}
ALERT_TYPES = ("up", "down", "repeatedlyDown")
FREQUENCIES = ("daily", "weekly", "monthly", "quarterly", "yearly")
DEVICES = ("Desktop", "Tablet", "Phone")

WORLD = "allworld"
POOLS = {WORLD: "Everywhere", "westeurope": "Western Europe", "northamerica": "North America", "asia": "Asia"}
HIDDEN_POOLS = {"internal": "Private network"}
DEFAULT_POOLS = {"net": [WORLD], "waterfall": [WORLD], "internal": ["internal"]}
IN_SERVICE_SINCE = 1_600_000_000
_PLACES = (
    ("Frankfurt", "Hesse", "DE", "westeurope", ["icmp", "browser"]),
    ("New York", "New York", "US", "northamerica", ["icmp", "browser"]),
    ("Tokyo", "Tokyo", "JP", "asia", ["icmp", "browser"]),
    ("London", "England", "GB", "westeurope", ["icmp"]),
    ("Dallas", "Texas", "US", "northamerica", ["icmp"]),
    ("Singapore", "Singapore", "SG", "asia", ["icmp", "internal"]),
)
AGENTS: list[Record] = [
    {
        "id": f"a9e00000-0000-4000-8000-{number:012}",
        "name": f"{city}, {country}",
        "city": city,
        "region": region,
        "country": country,
        "ip": f"192.0.2.{number}",
        "ipv6": "browser" in capabilities,
        "visible": True,
        "upFrom": IN_SERVICE_SINCE,
        "capabilities": capabilities,
        "pools": [WORLD, pool, *(it for it in HIDDEN_POOLS if it in capabilities)],
    }
    for number, (city, region, country, pool, capabilities) in enumerate(_PLACES, start=1)
]
ALL_PLACES = tuple(range(len(AGENTS)))
EVERYWHERE: Record = {"pools": [WORLD], "fallback": None, "excludedAgents": []}


def canonical_type(body: Record) -> Record:
    return body | {"type": "waterfall"} if body.get("type") == "pageSpeed" else body


def check_address(value: str, form: str, pointer: str, code: str) -> None:
    if not re.fullmatch(ADDRESSES[form], value, re.IGNORECASE):
        raise problem(code, f"This type takes {form}.", pointer, value=value, reason="malformed")


def host_of(url: str) -> str:
    authority = re.split(r"[/?#]", url.split("://", 1)[-1])[0].rpartition("@")[2].lower()
    return authority[1:].partition("]")[0] if authority.startswith("[") else re.sub(r"^([^:]*):\d+$", r"\1", authority)


def addresses_of(host: str) -> list[Record]:
    """Invented, from the ranges that are kept for documentation."""
    number = crc32(host.encode()) % 254 + 1
    return [{"ip": f"203.0.113.{number}", "family": "ipv4"}, {"ip": f"2001:db8:1::{number}", "family": "ipv6"}]


def agents_in(pools: list[str], pointer: str) -> list[Record]:
    """An agent's id stands for a pool of one."""
    valid = [*POOLS, *HIDDEN_POOLS]
    for place, pool in enumerate(pools):
        if pool not in valid and all(pool.lower() != it["id"] for it in AGENTS):
            entry = {"pool": pool[:200], "valid": valid, "validCount": len(valid), "validTruncated": False}
            raise problem("unknown_pool", f"The pools are: {', '.join(valid)}.", f"{pointer}/{place}", **entry)
    named = set(map(str.lower, pools))
    return [agent for agent in AGENTS if agent["id"] in named or not named.isdisjoint(agent["pools"])]


def locations_of(entries: list[str]) -> Record:
    """From an account's `defaultAgentPools`, where an entry after `-` is a location to leave out."""
    excluded = [it[1:] for it in entries if it.startswith("-")]
    return EVERYWHERE | {
        "pools": [it for it in entries if not it.startswith("-")] or [WORLD],
        "excludedAgents": excluded,
    }


def places_of(locations: Record | None) -> tuple[int, ...]:
    """Where in `AGENTS` those are that check a monitor."""
    if locations is None or locations == EVERYWHERE:
        return ALL_PLACES
    excluded = {it.lower() for it in locations["excludedAgents"]}
    agents = [it for it in agents_in(locations["pools"], "/locations/pools") if it["id"] not in excluded]
    if not agents:
        raise problem("insufficient_agents", "Every location is excluded.", "/locations", required=1, matched=0)
    return tuple(map(AGENTS.index, agents))
