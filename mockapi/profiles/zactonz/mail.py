"""Verdicts on mail addresses and mail domains, from their spelling alone."""

import re
from itertools import islice
from typing import Any

from mockapi.handlers.call import Call
from mockapi.profiles.zactonz.answers import Fields, bad_input, cached, does_not_exist, host_of, ok, seeded, timestamp
from mockapi.profiles.zactonz.domains import SPF, address_of

MAX_ADDRESSES = 10
ADDRESS = re.compile(r"[^@\s]{1,64}@[^@\s.]{1,63}(\.[^@\s.]{1,63}){1,9}")
FREE_PROVIDERS = ("gmail.com", "outlook.com", "yahoo.com")
UNPUBLISHED = {"present": False, "record": None}
FINDINGS = [
    {"code": "mx.single", "severity": "warning", "message": "There is only one mail server."},
    {"code": "mta_sts.missing", "severity": "info", "message": "No MTA-STS policy is published."},
]


def verify_mail(call: Call, fields: Fields) -> Any:
    addresses = [it[0].strip() for it in islice(re.finditer(r"[^,\s][^,]*", fields["emails"]), MAX_ADDRESSES + 1)]
    if not 1 <= len(addresses) <= MAX_ADDRESSES:
        raise bad_input(call, f"Send between 1 and {MAX_ADDRESSES} addresses")
    mails = {it: "valid" if ADDRESS.fullmatch(it) and not does_not_exist(it.lower()) else "invalid" for it in addresses}
    seconds = round(seeded(call, addresses).uniform(0.2, 4) * len(addresses), 2)
    return {"status": "200", "message": None, "reason": "", "mails": mails, "ttr": seconds}


def email_domain(call: Call, fields: Fields) -> Any:
    domain, selectors = host_of(fields["domain"]), fields.get("selectors") or ["default"]
    if does_not_exist(domain):
        raise bad_input(call, "The domain does not exist")
    checked_at, _ = cached(call, "emailDomain", domain, selectors, int(fields["probe"]))
    score, server = seeded(call, domain).randrange(70, 96), f"mail.{domain}"
    smtp = {"smtp": {"reachable": True, "banner": f"220 {server} ESMTP", "starttls": True}} if fields["probe"] else {}
    reports = f"mailto:dmarc@{domain}"
    return ok(
        domain=domain,
        score=score,
        grade="CBA"[score // 10 - 7],
        disposable=False,
        free_provider=domain in FREE_PROVIDERS,
        checked_selectors=selectors,
        checked_at=timestamp(checked_at),
        findings=FINDINGS,
        mx=[{"priority": 10, "exchange": server, "addresses": [address_of(call, server)], **smtp}],
        dkim=[{"selector": selectors[0], "key_type": "rsa", "key_bits": 2048, "revoked": False, "testing": False}],
        spf={"present": True, "record": SPF, "valid": True, "all": "~all", "lookups": 1, "mechanisms": SPF.split()[1:]},
        dmarc={"present": True, "record": f"v=DMARC1; p=reject; rua={reports}", "rua": [reports], "ruf": []}
        | {"policy": "reject", "subdomain_policy": "reject", "pct": 100, "adkim": "r", "aspf": "r"},
        mta_sts=UNPUBLISHED | {"policy": None},
        tls_rpt=UNPUBLISHED,
        bimi=UNPUBLISHED,
    )
