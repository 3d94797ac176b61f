"""Rules on refreshing OAuth tokens."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from msgspec import Struct

from mockapi.core.finding import Finding
from mockapi.core.time import SECOND
from mockapi.judge.finding import finding
from mockapi.judge.history import History
from mockapi.judge.refusal import oauth_of
from mockapi.sandbox.journal import Entry

RENEWALS = ("refresh_token", "client_credentials", "password")


class Burst(Struct):
    """Calls for a token that came together, with none of their tokens refused in between."""

    calls: list[Entry] = []
    refused: set[str] = set()


def stale_refresh_tokens(history: History) -> Iterator[Finding]:
    """Not where the client never got the new one, nor where workers raced for it, which is a stampede."""
    spent_by: dict[str, Entry] = {}
    for entry, refusal in history.calls:
        noted = oauth_of(entry)
        if noted.get("grant") != "refresh_token":
            continue
        first = spent_by.get(noted["token"]) if noted.get("state") == "spent" else None
        if not refusal and entry.succeeded:
            spent_by[noted.get("token", "")] = entry
        elif first and (history.context.most_workers == 1 or not _are_together(first, entry)):
            message = (
                "The client sent a refresh token that it had used already. "
                "It should keep the new one that comes with each access token."
            )
            yield finding("stale-refresh-token", True, message, [first.id, entry.id])
            del spent_by[noted["token"]]


def stampedes(history: History) -> Iterator[Finding]:
    if history.context.most_workers == 1:
        return
    for bursts in _bursts(history):
        for before, burst in pairwise([Burst(), *bursts]):
            presented = [it["token"] for it in map(oauth_of, burst.calls) if "token" in it]
            raced = len(set(presented)) < len(presented)
            if raced or (_had_run_out(before, burst) and len(burst.calls) > len(before.refused or before.calls)):
                message = (
                    f"The client made {len(burst.calls)} calls at once to renew one token. "
                    "One worker should renew it, while the others wait and then use the new one."
                )
                yield finding("refresh-stampede", False, message, [it.id for it in burst.calls])


def _bursts(history: History) -> Iterator[list[Burst]]:
    """For each account's token in turn."""
    found: dict[str | None, list[Burst]] = defaultdict(list)
    issuers: dict[str, Burst] = {}
    for entry, refusal in history.calls:
        noted = oauth_of(entry)
        if (noted.get("issued") and not refusal) or (noted.get("grant") in RENEWALS and noted.get("state") == "spent"):
            bursts = found[entry.token]
            is_renewal = noted.get("grant") in RENEWALS
            if not (is_renewal and bursts and _are_together(bursts[-1].calls[-1], entry)) or bursts[-1].refused:
                bursts.append(Burst())
            bursts[-1].calls.append(entry)
            issuers |= dict.fromkeys(noted.get("issued", ()), bursts[-1])
        elif entry.status == 401 and noted.get("token") in issuers:
            issuers[noted["token"]].refused.add(noted["token"])
    yield from found.values()


def _had_run_out(before: Burst, burst: Burst) -> bool:
    """Some clients renew a token well ahead of its end."""
    if not before.calls:
        return False
    age, lifetime = burst.calls[0].at - before.calls[0].at, oauth_of(before.calls[0]).get("expires_in", 0) * SECOND
    return bool(before.refused) or age >= lifetime / 2


def _are_together(one: Entry, later: Entry) -> bool:
    return later.at - (one.answered_at or later.at) <= SECOND * one.speed
