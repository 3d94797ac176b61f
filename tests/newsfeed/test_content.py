from collections import Counter

import pytest

from mockapi.control.client import ControlError
from tests.support import START

BRIEF, STORIES, TOPICS, CHANGES = (f"/api/v1/{name}" for name in ("brief", "stories", "topics", "changes"))


@pytest.fixture
def api(server):
    return server.api(plan="unlimited")


def pages(api, path, **query):
    while True:
        page = api.get(path, query_string=query).json
        yield page
        if page["next_cursor"] is None:
            return
        query["cursor"] = page["next_cursor"]


def everything(api, path, **query):
    return [item for page in pages(api, path, **query) for item in page["data"]]


def test_pages_hold_40_stories_or_at_most_100(api):
    assert [len(it["data"]) for it in pages(api, STORIES)] == [40] * 6 + [10]
    assert [len(it["data"]) for it in pages(api, STORIES, limit=100)] == [100, 100, 50]
    assert api.get(f"{STORIES}?limit=101").json["error"] == {
        "code": "invalid_request",
        "message": "limit: must be at most 100",
    }


def test_stories_come_newest_first_and_none_is_from_the_future(api):
    stories = everything(api, STORIES)
    published = [it["published_at"] for it in stories]
    assert published == sorted(set(published), reverse=True)
    assert all(it["published_at"] <= it["updated_at"] <= START for it in stories)


def test_new_stories_do_not_shift_later_pages(api):
    before, seen = [it["id"] for it in everything(api, STORIES)], []
    for page in pages(api, STORIES):
        seen += [it["id"] for it in page["data"]]
        api.clock.advance(days=31)
    assert seen == before


def test_a_cursor_is_good_only_for_its_own_list(api):
    cursor = api.get(STORIES).json["next_cursor"]
    assert api.get(f"{STORIES}?topic=sport&cursor={cursor}").status_code == 400
    assert api.get(f"{CHANGES}?since={START}&cursor={cursor}").status_code == 400


def test_topics_count_and_filter_the_stories(api):
    api.clock.advance(hours=13)
    stories, topics = everything(api, STORIES), api.get(TOPICS).json["data"]
    counts = Counter(slug for story in stories for slug in story["topics"])
    assert [(it["slug"], it["story_count"]) for it in topics] == sorted(counts.items())
    assert everything(api, STORIES, topic="sport") == [it for it in stories if "sport" in it["topics"]]
    assert everything(api, STORIES, topic="gardening") == []


def test_a_story_has_its_detail_from_the_instant_it_is_published(server, api):
    ahead = server.api()
    ahead.clock.advance(hours=5)
    story = ahead.get(STORIES).json["data"][0]
    assert api.get(f"{STORIES}/{story['id']}").status_code == 404

    api.clock.set(story["published_at"])
    detail = api.get(f"{STORIES}/{story['id']}").json["data"]
    assert detail.items() > story.items()
    assert detail.keys() - story.keys() == {"body", "sources"}


@pytest.mark.parametrize("story", ["st_000000", "st_1", "st_0000001", "st_" + "9" * 5000, "1"])
def test_an_id_that_was_never_given_out_is_404(api, story):
    assert api.get(f"{STORIES}/{story}").status_code == 404


def test_the_brief_changes_at_midnight_utc_and_not_before(api):
    first = api.get(BRIEF)
    conditional = {"If-None-Match": first.headers["ETag"]}
    assert (first.json["data"]["date"], len(first.json["data"]["stories"])) == ("2030-03-01", 5)
    api.clock.set("2030-03-01T23:59:59Z")
    assert api.get(BRIEF, headers=conditional).status_code == 304
    api.clock.advance(1)
    assert api.get(BRIEF, headers=conditional).json["data"]["date"] == "2030-03-02"


def test_polling_the_change_feed_reports_exactly_what_moved(api):
    known, since, kinds = {it["id"]: it for it in everything(api, STORIES, limit=100)}, START, set()
    for _ in range(30):
        api.clock.advance(minutes=47)
        polled = list(pages(api, CHANGES, since=since, limit=1))
        changes, since = [it for page in polled for it in page["data"]], polled[-1]["next_since"]
        current = {it["id"]: it for it in everything(api, STORIES, limit=100)}
        moved = sorted((it["updated_at"], name) for name, it in current.items() if it != known.get(name))
        assert [(it["changed_at"], it["story_id"]) for it in changes] == moved
        assert all((it["type"] == "updated") == (it["story_id"] in known) for it in changes)
        known, kinds = current, kinds | {it["type"] for it in changes}
    assert kinds == {"created", "updated"}


def test_a_storys_tag_changes_only_with_an_update_in_the_feed(api):
    paths = {it["id"]: f"{STORIES}/{it['id']}" for it in api.get(STORIES).json["data"]}
    tags = {name: api.get(path).headers["ETag"] for name, path in paths.items()}
    api.clock.advance(days=1)
    updated = {it["story_id"] for it in everything(api, CHANGES, since=START)} & paths.keys()
    assert updated
    assert {name for name, path in paths.items() if api.get(path).headers["ETag"] != tags[name]} == updated


def test_since_is_an_instant_in_any_offset(api):
    expected = everything(api, CHANGES, since="2030-03-01T03:00:00Z")
    assert len(expected) >= 6
    assert everything(api, CHANGES, since="2030-03-01T05:00:00.000+02:00") == expected
    assert everything(api, CHANGES, since="2030-03-01t03:00:00z") == expected
    assert everything(api, CHANGES, since="0001-01-01T00:00:00+23:00")[0]["story_id"] == "st_000001"


def test_a_future_since_finds_nothing_and_is_handed_back(api):
    since = "9999-12-31T23:59:59-23:00"
    assert list(pages(api, CHANGES, since=since)) == [{"data": [], "next_cursor": None, "next_since": since}]


@pytest.mark.parametrize("query", ["", "since=2030-03-01", "since=2030-03-01T09:00:00", "since=2016-12-31T23:59:60Z"])
def test_a_missing_or_malformed_since_is_400_and_is_named(api, query):
    refusal = api.get(f"{CHANGES}?{query}")
    assert refusal.status_code == 400
    assert refusal.json["error"]["message"].startswith("since: ")


@pytest.mark.parametrize("start", ["1970-01-01T00:00:00Z", START])
def test_thousands_of_years_pass_without_making_their_stories(server, start):
    api = server.api(now=start)
    assert len(api.get(BRIEF).json["data"]["stories"]) == 5
    api.clock.set("9999-12-31T23:59:59Z")
    newest = api.get(STORIES).json["data"][0]
    assert newest["published_at"].startswith("9999-12-31T23:")
    assert api.get(f"{STORIES}/{newest['id']}").status_code == 200
    assert all(it["story_count"] > 8_000_000 for it in api.get(TOPICS).json["data"])
    assert api.get(f"{CHANGES}?since=9999-12-31T00:00:00Z").json["next_cursor"] is None


def test_the_seed_decides_the_news(server):
    first, again, other = (server.api(seed=seed).get(STORIES).data for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(("count", "sizes"), [(5, [2, 2, 1]), (0, [0])])
def test_a_stocked_list_holds_exactly_that_many_however_time_moves(server, count, sizes):
    api = server.api(stock={"operation": "listStories", "count": count}, page_size=2)
    before = list(pages(api, STORIES))
    assert [len(it["data"]) for it in before] == sizes
    api.clock.advance(days=40)
    assert list(pages(api, STORIES)) == before


def test_no_other_list_can_be_stocked(server):
    with pytest.raises(ControlError, match="Only listStories"):
        server.sandbox(stock={"operation": "listTopics", "count": 5})
