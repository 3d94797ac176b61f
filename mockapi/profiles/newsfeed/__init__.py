"""The newsfeed profile's handlers. Its limits, headers and errors are all in `fixtures/newsfeed.yaml`."""

import re
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.core.errors import ApiError
from mockapi.core.time import EPOCH, SECOND
from mockapi.handlers.call import Call
from mockapi.handlers.keeper import Keeper
from mockapi.profiles.newsfeed.feed import HOUR, TOPICS, Feed, story_id, timestamp
from mockapi.resources import pages
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Operation

BACKLOG = 250
"""The stories that a sandbox starts with: enough for three pages of the largest size."""
BRIEF_STORIES = 5


def _feed(call: Call) -> tuple[Feed, int]:
    return call.sandbox.scratch["feed"], call.now // SECOND


def get_brief(call: Call) -> Any:
    feed, now = _feed(call)
    midnight = now - now % (24 * HOUR)
    stories = [feed.story(number, midnight) for number in islice(feed.newest_first(midnight), BRIEF_STORIES)]
    summary = " ".join(f"{story['title']}." for story in stories) or "There is no news today."
    generated_at = timestamp(midnight)
    return {"data": {"date": generated_at[:10], "generated_at": generated_at, "summary": summary, "stories": stories}}


def list_stories(call: Call) -> Any:
    feed, now = _feed(call)
    topic = call.params.get("topic")
    page = pages.page(
        call,
        lambda before: ((number, number) for number in feed.newest_first(now, before, topic)),
        call.params["limit"],
        call.params.get("cursor"),
        ("stories", topic),
    )
    return {"data": [feed.story(number, now) for number in page.items], "next_cursor": page.next_cursor}


def get_story(call: Call) -> Any:
    feed, now = _feed(call)
    digits = re.fullmatch(r"st_([0-9]{6,9})", call.params["id"])
    number = int(digits[1]) - 1 if digits else -1
    if not 0 <= number < feed.size(now) or story_id(number) != call.params["id"]:
        raise ApiError("not_found")
    return {"data": feed.detail(number, now)}


def list_topics(call: Call) -> Any:
    feed, now = _feed(call)
    return {"data": [{"slug": it, "name": it.title(), "story_count": feed.count_of(it, now)} for it in TOPICS]}


def list_changes(call: Call) -> Any:
    feed, now = _feed(call)
    since = call.params["since"]
    try:
        start = (datetime.fromisoformat(since.upper()) - EPOCH) // timedelta(seconds=1)
    except ValueError:
        raise ApiError("invalid_request", "since: must not be a leap second, or in the year 0") from None
    page = pages.page(
        call,
        lambda after: feed.changes(start if after is None else max(start, after), now),
        call.params["limit"],
        call.params.get("cursor"),
        "changes",
    )
    next_since = page.items[-1]["changed_at"] if page.items else since
    return {"data": page.items, "next_cursor": page.next_cursor, "next_since": next_since}


HANDLERS: dict[str, Handler] = {
    "getBrief": get_brief,
    "listStories": list_stories,
    "getStory": get_story,
    "listTopics": list_topics,
    "listChanges": list_changes,
}


class Backlog(Keeper):
    def populate(self, sandbox: Sandbox) -> None:
        setup = sandbox.setup
        operation, stories = setup.stock or ("listStories", BACKLOG)
        if operation != "listStories":
            raise ApiError("invalid_request", "Only listStories can be stocked.")
        this_hour = sandbox.clock.now() // SECOND // HOUR * HOUR
        sandbox.scratch["feed"] = Feed(setup.seed, this_hour - stories * HOUR, this_hour - 1 if setup.stock else None)


class Newsfeed(Behaviour):
    keeper = Backlog()

    def handler(self, operation: Operation) -> Handler:
        return HANDLERS[operation.id]


BEHAVIOUR = Newsfeed
