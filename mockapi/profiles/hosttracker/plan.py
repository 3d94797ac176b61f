"""What a plan sells, and keeping an account's records within it."""

from collections import Counter
from typing import Any

from mockapi.core.errors import ApiError
from mockapi.core.time import SECOND
from mockapi.handlers.call import Call
from mockapi.profiles.hosttracker import timeline
from mockapi.profiles.hosttracker.store import At
from mockapi.resources.relations import referring
from mockapi.sandbox.records import Record, member
from mockapi.sandbox.sandbox import Sandbox
lazy from mockapi.profiles.hosttracker import outages

CONTACT_TYPES = ("email", "sms", "voiceCall", "http", "webPush")
"""Those that the API can create. Each is also the name of a cap."""
CAPS = (
    "monitors",
    "contacts",
    *CONTACT_TYPES,
    "statusPages",
    "statusPageSubscribers",
    "statusPageComponents",
    "webhooks",
)


def feature(sandbox: Sandbox, name: str) -> Any:
    own = sandbox.plan.features
    return own[name] if name in own else sandbox.fixture.data["features"][name]


def activity(monitor: Record) -> str:
    return "off" if not monitor["enabled"] else "suspended" if monitor["overlimited"] else "running"


def enabled_monitors(sandbox: Sandbox) -> int:
    monitors = sandbox.records["monitor"]
    return len(monitors) - monitors.count(activity, "off")


def cap_usage(sandbox: Sandbox) -> dict[str, int]:
    """Subscribers and components are capped page by page, so the fullest page stands for them."""
    records = sandbox.records

    def fullest(resource: str) -> int:
        return max((records[resource].count(referring("pageId"), it["id"]) for it in records["statusPage"]), default=0)

    return {
        "monitors": enabled_monitors(sandbox),
        "contacts": len(records["contact"]),
        **{kind: records["contact"].count(member("type"), kind) for kind in CONTACT_TYPES},
        "statusPages": len(records["statusPage"]),
        "statusPageSubscribers": fullest("subscriber"),
        "statusPageComponents": fullest("component"),
        "webhooks": len(records["webhook"]),
    }


def max_bulk_monitors(sandbox: Sandbox) -> int:
    cap, ceiling = sandbox.plan.caps.get("monitors"), int(feature(sandbox, "bulk_monitors"))
    return ceiling if cap is None else min(cap, ceiling)


def max_rows(sandbox: Sandbox, resource: str) -> int | None:
    cap = sandbox.plan.caps.get(f"{resource}s")
    return None if cap is None else cap + feature(sandbox, "dormant_rows")


def check_rows(call: Call, resource: str) -> None:
    """The ceiling on all rows, which creating a record disabled does not get round."""
    used, allowed = len(call.sandbox.records[resource]), max_rows(call.sandbox, resource)
    if allowed is not None and used >= allowed:
        detail = f"An account on this plan holds at most {allowed} {resource}s, disabled ones included."
        raise ApiError("package_limit", detail, feature=f"{resource}s", used=used, allowed=allowed)


def has_room(call: Call, on_overlimit: str, used: dict[str, int]) -> bool:
    """Whether one more fits these caps. If not, the call is refused, unless it asked for `disable`."""
    try:
        for cap, in_use in used.items():
            call.check_cap(cap, in_use)
    except ApiError:
        if on_overlimit != "disable":
            raise
        return False
    return True


def fit_monitors(sandbox: Sandbox, now: int) -> None:
    """Suspend the newest monitors that are over the cap, or resume the oldest that now fit."""
    monitors, cap = sandbox.records["monitor"], sandbox.plan.caps.get("monitors")
    spare = (len(monitors) if cap is None else cap) - monitors.count(activity, "running")
    over = spare < 0
    changes = {"overlimited": over, "since": now // SECOND} | ({"updated": now // SECOND} if over else {})
    candidates = monitors.walk(activity, only="running" if over else "suspended", descending=over)
    for _, (_, monitor) in list(zip(range(abs(spare)), candidates, strict=False)):
        changed = monitors.put(monitor["id"], timeline.follow(monitor | changes, now // SECOND))
        if monitor["down"]:
            outages.announce_incident(At(sandbox, now), "incident.closed", changed)


def fit_contacts(sandbox: Sandbox) -> None:
    """The oldest contacts take the places that the caps give. The rest are `overlimited`."""
    contacts, caps = sandbox.records["contact"], sandbox.plan.caps
    used: Counter[str] = Counter()
    for contact in list(contacts):
        names = ("contacts", contact["type"])
        over = any((cap := caps.get(name)) is not None and used[name] >= cap for name in names)
        used.update(() if over else names)
        if over != contact["overlimited"]:
            contacts.put(contact["id"], contact | {"overlimited": over})


def has_overlimited_contacts(sandbox: Sandbox) -> bool:
    return sandbox.records["contact"].count(member("overlimited"), True) > 0
