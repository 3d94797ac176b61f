"""Invented DNS records, certificates and registrations. Addresses are from the ranges kept for documentation."""

from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.time import DAY
from mockapi.handlers.call import Call
from mockapi.profiles.zactonz.answers import Fields, cached, does_not_exist, host_of, ok, reach, seeded, timestamp

ALL_TYPES = ("A", "AAAA", "MX", "TXT", "NS", "CNAME", "SOA", "CAA")
NAMESERVERS = ["ns1.dns.example", "ns2.dns.example"]
SPF = "v=spf1 mx ~all"
AUTHORITY = {"CN": "Example CA", "O": "Example Trust", "C": "US"}
SECOND_LEVELS = ("ac", "co", "com", "gov", "net", "org")
"""Under a country's domain these are taken for public suffixes, as in `co.uk`."""


def address_of(call: Call, host: str) -> str:
    return f"203.0.113.{seeded(call, host).randrange(1, 255)}"


def dns(call: Call, fields: Fields) -> Any:
    name = host_of(fields["name"])
    types = list(dict.fromkeys(each for it in fields["type"] for each in (ALL_TYPES if it == "ALL" else [it])))
    address = address_of(call, name)
    soa = {"serial": 2020010101, "refresh": 7200, "retry": 900, "expire": 1209600, "minimum": 300}
    zone: dict[str, list[dict[str, Any]]] = {
        "A": [{"address": address}],
        "AAAA": [{"address": f"2001:db8::{address.rpartition('.')[2]}"}],
        "MX": [{"priority": 10, "exchange": f"mail.{name}"}],
        "TXT": [{"text": SPF}],
        "NS": [{"target": it} for it in NAMESERVERS],
        "CNAME": [],  # a name with other records cannot have one
        "SOA": [{"mname": NAMESERVERS[0], "rname": f"hostmaster.{name}", **soa}],
        "CAA": [{"flags": 0, "tag": "issue", "value": "ca.example"}],
        "SRV": [{"priority": 10, "weight": 5, "port": 443, "target": "service.example"}],
        "PTR": [{"target": "host.example"}],
    }
    records = {
        kind: [] if does_not_exist(name) else [{"name": name, "ttl": 300, **it} for it in zone[kind]] for kind in types
    }
    dnssec = {"ds_records": False, "validated_by_resolver": False}
    return ok(name=name, records=records, dnssec=dnssec, queried_at=timestamp(cached(call, "dns", name, types)[0]))


def ssl(call: Call, fields: Fields) -> Any:
    host = reach(call, fields["host"], "invalid_request")
    checked_at, _ = cached(call, "ssl", host, fields["port"], fresh=fields["fresh"])
    issued_at = checked_at - (checked_at + seeded(call, host).randrange(60) * DAY) % (60 * DAY)  # renewed at 60 days
    expires_at = issued_at + 90 * DAY
    leaf = _certificate(call, {"CN": host}, [host], issued_at, expires_at)
    return ok(
        host=host,
        ip=address_of(call, host),
        port=fields["port"],
        connect_ms=seeded(call, host, checked_at).randrange(10, 400),
        days_remaining=(expires_at - checked_at) // DAY,
        protocol="TLSv1.3",
        cipher="TLS_AES_256_GCM_SHA384",
        **dict.fromkeys(("valid", "hostname_match", "trusted_chain"), True),
        **dict.fromkeys(("expired", "not_yet_valid", "self_signed"), False),
        chain_error=None,
        certificate=leaf,
        chain=[leaf, _certificate(call, AUTHORITY, [], issued_at - 900 * DAY, expires_at + 900 * DAY)],
    )


def _certificate(call: Call, subject: dict[str, str], names: list[str], start: int, end: int) -> dict[str, Any]:
    random = seeded(call, subject, start)
    return {
        "subject": subject,
        "issuer": AUTHORITY,
        "san": names,
        "serial": random.randbytes(16).hex().upper(),
        "signature_algorithm": "RSA-SHA256",
        "key_type": "RSA",
        "key_bits": 2048,
        "not_before_iso": timestamp(start),
        "not_after_iso": timestamp(end),
        "fingerprint_sha256": random.randbytes(32).hex(),
    }


def whois(call: Call, fields: Fields) -> Any:
    labels = host_of(fields["domain"]).split(".")
    of_a_country = len(labels[-1]) == 2
    domain = ".".join(labels[-3 if of_a_country and labels[-2] in SECOND_LEVELS else -2 :])
    if does_not_exist(domain):
        raise ApiError("not_found", "The domain is not registered")
    created = seeded(call, domain).randrange(9_500, 14_500) * DAY  # between 1996 and 2009
    renewed = call.now - (call.now - created) % (365 * DAY)
    raw = {"raw": f"Domain Name: {domain}\nRegistrar: Example Registrar\n"} if of_a_country and fields["raw"] else {}
    return ok(
        domain=domain,
        source="whois" if of_a_country else "rdap",
        registry="registry.example",
        registrar="Example Registrar",
        abuse_contact="abuse@registrar.example",
        status=["client transfer prohibited"],
        created=timestamp(min(created, renewed), "Z"),
        updated=timestamp(renewed, "Z"),
        expires=timestamp(renewed + 365 * DAY, "Z"),
        nameservers=NAMESERVERS,
        dnssec=False,
        **raw,
    )
