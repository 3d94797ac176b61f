"""The account: its holder, its members, and its own view of its plan."""

from uuid import NAMESPACE_URL, uuid5
lazy from importlib.resources import files

from mockapi.answers.behaviour import Handler
from mockapi.handlers.call import Call
from mockapi.limits.coverage import Subject
from mockapi.limits.headers import FIGURES
from mockapi.limits.meter import Reading, tightest
from mockapi.profiles.hosttracker import listing, plan, reference, store
from mockapi.profiles.hosttracker.listing import masked
from mockapi.resources import filters
from mockapi.sandbox.records import Record, member
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.profiles.hosttracker import problems, schedule, subscriptions

FAMILIES = {
    "monitor": "monitors, their history and their maintenance",
    "contact": "contacts",
    "webhook": "webhooks",
    "statuspage": "status pages",
    "check": "instant checks",
    "account": "the account",
}
SCOPES = {
    f"{family}:{leaf}": f"{verb} {subject}."
    for family, subject in FAMILIES.items()
    for leaf, verb in (("read", "Read"), ("write", "Change"))
} | {"subs:read": "Read all subscriptions."}
EMAIL = "owner@example.org"
PROFILE = {"firstName": "Sample", "lastName": "Account", "company": "", "phone": "", "country": "", "email": EMAIL}
SETTINGS: Record = {
    "timezone": "UTC",
    "language": "en",
    "defaultAgentPools": reference.DEFAULT_POOLS,
    "profile": PROFILE,
}


def settings(sandbox: Sandbox) -> Record:
    return SETTINGS | (sandbox.records["account"].get("own") or {})


def update_account(call: Call) -> Record:
    body, before = dict(call.body or {}), call.sandbox.records["account"].get("own") or {}
    if "timezone" in body:
        schedule.zone(body["timezone"])
    if country := body.get("country", "").upper():
        body["country"] = country
        if f"\n{country}\t" not in (files("tzdata.zoneinfo") / "iso3166.tab").read_text("utf-8"):
            raise problems.problem("unknown_enum_value", f"{country} is no country's code.", "/country", value=country)
    if "defaultAgentPools" in body:
        body["defaultAgentPools"] = {service: it for service, it in (body["defaultAgentPools"] or {}).items() if it}
        for service, entries in body["defaultAgentPools"].items():
            at, locations = f"/defaultAgentPools/{service}", reference.locations_of(entries)
            left = {it["id"] for it in reference.agents_in(locations["pools"], at)}
            for excluded in map(str.lower, locations["excludedAgents"]):
                if all(excluded != it["id"] for it in reference.AGENTS):
                    raise problems.problem("unknown_pool", "Only a location can be left out.", at, pool=excluded[:200])
                left.discard(excluded)
            if not left:
                raise problems.invalid(at, "Every location is left out.", "empty")
    profile = before.get("profile", PROFILE) | store.pick(body, PROFILE)
    call.sandbox.records["account"].put("own", before | store.pick(body, SETTINGS) | {"profile": profile})
    return get_account(call)


def list_members(call: Call) -> Record:
    """They are the contacts to which a fixture gives `rights`."""

    def view(contact: Record) -> Record:
        user = str(uuid5(NAMESPACE_URL, contact["id"])) if contact["confirmed"] else None
        row = {"id": contact["id"], "userId": user, "contact": subscriptions.contact_ref(call, contact["id"])}
        return row | {"rights": sorted(contact["rights"]), "state": "active" if user else "pending"}

    walk = filters.walker(call.sandbox.records["contact"], [filters.Condition(lambda it: "rights" in it)])
    return listing.envelope(call, walk, view)


def _recent_alert(message: Record) -> int:
    return int(message["sentAt"]) if message.get("kind") == "alert" and message["outcome"] == "sent" else -1


def _badges(call: Call) -> Record:
    records, since = call.sandbox.records, max(0, store.seconds(call) - store.DAY)
    log = records["notification"]
    return {
        "unconfirmedContacts": records["contact"].count(member("confirmed"), False),
        "alerts24h": sum(1 for _ in log.walk(_recent_alert, after=(since, 0))) if log else 0,
        "openIncidents": records["monitor"].count(member("down"), True),
    }


def get_account(call: Call) -> Record:
    sandbox = call.sandbox
    if sandbox.scratch.get("described") is not call.plan:
        sandbox.scratch |= {"described": call.plan, "description": _describe(sandbox)}
    over = {
        "task": sandbox.records["monitor"].count(plan.activity, "suspended"),
        "contact": plan.has_overlimited_contacts(sandbox),
    }
    overlimits = [area for area, is_over in over.items() if is_over]
    account = sandbox.scratch["description"] | {
        **settings(sandbox),
        "flags": {
            "enabled": True,
            "active": not sandbox.suspended,
            "overlimited": bool(overlimits),
            "apiEnabled": _has_api(sandbox),
        },
        "usage": _usage(sandbox),
        "overlimits": overlimits,
        "badges": _badges(call),
    }
    if "quota" in call.params.get("expand", ()):
        account["quota"] = _quota(call)
    return masked(call, account)


def _has_api(sandbox: Sandbox) -> bool:
    """The vendor's flag is the very test that the minting of a token makes."""
    return sandbox.plan.api and not sandbox.suspended


def _describe(sandbox: Sandbox) -> Record:
    """The part of the account that changes only with its plan."""
    name, bulk_contacts = sandbox.plan.name, plan.feature(sandbox, "bulk_contacts")
    bulk_monitors = {
        "maxBulkItems": plan.max_bulk_monitors(sandbox),
        "maxBulkSelection": plan.feature(sandbox, "bulk_monitor_selection"),
    }
    features = {"api": sandbox.plan.api, "reports": bool(plan.feature(sandbox, "reports")), **sandbox.plan.caps}
    return {
        "id": sandbox.scratch["account"],
        "login": EMAIL,
        "package": {"id": str(uuid5(NAMESPACE_URL, name)), "name": name.title(), "features": features},
        "limits": {
            **bulk_monitors,
            "maxLimit": 500,
            "defaultLimit": 50,
            "maxInlineContacts": 10,
            "intervals": plan.feature(sandbox, "intervals"),
            "alertDelays": plan.feature(sandbox, "alert_delays"),
            "monitor": bulk_monitors | {"maxTotalRows": plan.max_rows(sandbox, "monitor")},
            "contact": {
                "maxBulkItems": bulk_contacts,
                "maxBulkSelection": bulk_contacts,
                "maxTotalRows": plan.max_rows(sandbox, "contact"),
            },
        },
    }


def _usage(sandbox: Sandbox) -> Record:
    records, caps = sandbox.records, sandbox.plan.caps
    return {
        "monitor": {"used": plan.enabled_monitors(sandbox), "allowed": caps.get("monitors")},
        "contact": {"used": len(records["contact"]), "allowed": caps.get("contacts")},
        "report": {"used": len(records["report"]), "allowed": None if plan.feature(sandbox, "reports") else 0},
        "maintenance": {"used": len(records["maintenance"]), "allowed": None},
    }


def _quota(call: Call) -> Record:
    cap = call.token.grant.cap if call.token else None
    windows = _windows(call, cap)
    pools = {
        "account": [it for it in windows if not it[0].startswith("check")],
        "ic": [it for it in windows if it[0].startswith("check")],
    }
    return {
        "apiEnabled": _has_api(call.sandbox),
        **_tightest(call, windows),
        **({} if cap is None else {"tokenCap": cap}),
        "pools": {
            name: _tightest(call, pool) | {"quotas": [_row(call, *window) for window in pool]}
            for name, pool in pools.items()
        },
        "scopes": [{"scope": scope, "description": description} for scope, description in SCOPES.items()],
    }


def _windows(call: Call, cap: int | None) -> list[tuple[str, Reading]]:
    """Every window that bounds a scope or a family, opened or not, as it binds the calling token."""
    windows = []
    for limit, table in call.sandbox.meter.tables.items():
        if limit.allow is not None and limit.by in (("scope",), ("family",)):
            covered = [it for it in SCOPES if limit.covers.includes(Subject(scopes=(it,), authenticated=True))]
            for name in covered if limit.by == ("scope",) else dict.fromkeys(it.partition(":")[0] for it in covered):
                reading = table.peek((name,), call.now)
                reading.allow = limit.allowance(cap)
                windows.append((name, reading))
    return windows


def _figures(call: Call, reading: Reading | None) -> Record:
    names = {"limit": "limit", "used": "used", "remaining": "remaining", "resetAt": "reset"}
    return {name: FIGURES[figure](reading, call.now) if reading else None for name, figure in names.items()}


def _tightest(call: Call, windows: list[tuple[str, Reading]]) -> Record:
    return _figures(call, tightest((reading for _, reading in windows), call.now))


def _row(call: Call, scope: str, reading: Reading) -> Record:
    return {
        "scope": scope,
        "quota": reading.limit.name,
        **_figures(call, reading),
        "windowSec": FIGURES["window"](reading, call.now),
        "successOnly": reading.limit.counts == "successes",
    }


HANDLERS: dict[str, Handler] = {
    "getAccount": get_account,
    "updateAccount": update_account,
    "listAccountMember": list_members,
    "getAccountQuota": lambda call: masked(call, _quota(call)),
    "getAccountUsage": lambda call: masked(call, _usage(call.sandbox)),
}
