"""Work that a client polls for."""

import pytest

from tests.hosttracker.client import NOBODY, email, entry, refusal, site
from tests.support import START_SECONDS


def statuses(job):
    return [it["status"] for it in job["results"]]


@pytest.fixture
def job_path(api):
    return api.keyed("/monitor/bulk", {"items": [site(), site()]}).headers["Location"]


def test_a_job_does_its_work_when_it_is_due_even_if_nobody_polls(api, job_path):
    api.clock.advance(1)
    assert len(api.rows("/monitor")) == 3
    api.clock.advance(100)
    assert api.get(f"/monitor/{NOBODY}").status_code == 404
    assert api.rows("/monitor", "created")[:3] == [START_SECONDS + 2, START_SECONDS + 2, START_SECONDS]


def test_a_job_that_is_due_shows_in_the_usage_report(business):
    business.keyed("/monitor/bulk", {"items": [site(), site()]})
    business.clock.advance(2)
    caps = business.sandbox.server.http.get(f"/_mock/sandboxes/{business.sandbox.id}/usage").json["caps"]
    assert {"cap": "monitors", "used": 5, "allowed": 25} in caps


@pytest.mark.parametrize(("seconds", "state", "monitors"), [(2, "succeeded", 13), (1, "partial", 10)])
def test_a_job_runs_under_the_plan_of_its_own_instant(business, seconds, state, monitors):
    path = business.keyed("/monitor/bulk", {"items": [site() for _ in range(10)]}).headers["Location"]
    business.clock.advance(seconds)
    business.sandbox.set_plan("trial")
    business.clock.advance(1)
    assert (business.get(path).json["state"], len(business.rows("/monitor"))) == (state, monitors)
    assert len(business.rows("/monitor?state=up")) == 10


def test_a_job_ends_at_its_second_poll_on_a_frozen_clock(api, job_path):
    first, second = api.get(job_path), api.get(job_path)
    assert (first.json["state"], first.headers["Retry-After"], statuses(first.json)) == (
        "running",
        "1",
        ["pending"] * 2,
    )
    assert (second.json["state"], second.json["progress"]) == ("succeeded", {"done": 2, "total": 2})
    assert "Retry-After" not in second.headers

    page = api.get(f"{job_path}?limit=1").json
    assert [it["index"] for it in api.get(f"{job_path}?cursor={page['nextCursor']}").json["results"]] == [1]


def test_a_cancelled_job_does_nothing_and_an_ended_one_cannot_be_cancelled(api, job_path):
    assert api.post(f"{job_path}/cancel").json["state"] == "cancelled"
    api.clock.advance(10)
    assert len(api.rows("/monitor")) == 3
    assert refusal(api.post(f"{job_path}/cancel")) == (409, "job_not_cancellable")


def test_a_job_is_read_with_the_scope_that_made_it_and_charged_as_a_read(api, job_path):
    writer, stranger = (api.sandbox.mint_token(scopes=[it]) for it in ("monitor:write", "contact"))
    assert api.get(job_path, token=writer).status_code == 200
    assert api.used("read_per_minute", "monitor:read") == 1
    assert entry(api.get(job_path, token=stranger))["required"] == "monitor:write"
    assert api.get("/job", token=stranger).json["data"] == []


def test_a_job_is_kept_for_seven_days(api, job_path):
    api.clock.advance(7 * 86_400 - 1)
    assert api.rows("/job?state=succeeded&kind=monitor.bulkCreate", "resultsUrl") == [job_path]
    api.clock.advance(1)
    assert (api.get(job_path).status_code, api.rows("/job")) == (404, [])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["failed", "created"]),
        ({"onError": "stop"}, ["failed", "cancelled"]),
        ({"continueOnError": False}, ["failed", "cancelled"]),
        ({"onDuplicate": "skip"}, ["skipped", "created"]),
        ({"onDuplicate": "createAnyway"}, ["created", "created"]),
    ],
)
def test_a_bulk_creates_options_decide_what_follows_a_duplicate(api, options, expected):
    items = [{"url": "https://shop.example.org"}, {"url": "https://new.example.com"}]
    assert statuses(api.job("/monitor/bulk", {"defaults": {"type": "http"}, "items": items, **options})) == expected


def test_an_item_is_merged_into_the_defaults_settings_and_locations(api):
    defaults = {"name": "A", "settings": {"timeout": 5}, "locations": {"pools": ["asia"]}}
    item = site(name="B", settings={"body": "b"}, locations={"fallback": "geo"})
    made = api.job("/monitor/bulk", {"defaults": defaults, "items": [item]})["results"][0]["result"]
    assert (made["name"], made["settings"]) == ("B", {"timeout": 5, "body": "b"})
    assert made["locations"] == {"pools": ["asia"], "fallback": "geo", "excludedAgents": []}


def test_a_bulk_update_patches_what_its_filter_selects(api):
    job = api.job("/monitor/bulk-update", {"filter": {"tags": ["production"]}, "patch": {"addTags": ["eu"]}})
    assert [it["result"]["tags"] for it in job["results"]] == [["production", "eu"], ["production", "api", "eu"]]
    both = api.keyed("/monitor/bulk-update", {"ids": [NOBODY], "patch": {}, "operation": "resetStats"}).json
    assert api.rows("/job?state=queued", "id") == [both["alsoJobId"], both["jobId"]]


@pytest.mark.parametrize(("resource", "kind"), [("monitor", "ping"), ("contact", "email")])
def test_a_bulk_delete_needs_a_filter_and_the_count_that_it_selects(api, resource, kind):
    path, selection = f"/{resource}/bulk-delete", {"filter": {"types": [kind]}}
    assert refusal(api.keyed(path, {"filter": {}, "expectedCount": 1})) == (422, "filter_required")
    assert api.post(f"{path}-validate", selection).json["matched"] == 1
    assert entry(api.keyed(path, selection | {"expectedCount": 2})) == {
        "pointer": "/expectedCount",
        "expected": 2,
        "actual": 1,
    }
    assert statuses(api.job(path, selection | {"expectedCount": 1})) == ["deleted"]
    assert api.rows(f"/{resource}?type={kind}") == []


def test_a_bulk_write_of_contacts_reports_each_item(api):
    update = [{"id": api.rows("/contact", "id")[0], "name": "Renamed"}]
    job = api.job("/contact/bulk", {"create": [email()], "update": update, "delete": [NOBODY]})
    assert (statuses(job), job["results"][2]["error"]["code"]) == (["created", "updated", "failed"], "not_found")
    assert job["summary"] == {"created": 1, "updated": 1, "skipped": 0, "failed": 1, "deleted": 0}


def test_a_check_gathers_events_from_the_places_asked_for(api):
    body = {
        "url": "https://example.com",
        "pools": ["westeurope", "asia"],
        "excludeLocations": [{"countries": ["GB", "SG"]}],
    }
    started = api.post("/check", body)
    path = started.json["resultUrl"]
    assert path == started.headers["Location"] == f"/check/1/{started.json['id']}"
    first, second = api.get(path).json, api.get(path).json
    assert (first["state"], first["retryAfter"], len(first["events"])) == ("running", 1, 1)
    assert (second["state"], "retryAfter" in second) == ("done", False)
    assert [it["location"] for it in second["events"]] == ["Frankfurt, DE", "Tokyo, JP"]


def test_a_check_ends_with_time_too(api):
    api.post("/check", {"url": "example.com", "type": "ping"})
    api.clock.advance(1)
    assert api.rows("/check", "state") == ["running"]
    api.clock.advance(1)
    assert api.rows("/check?type=ping", "doneAt") == [START_SECONDS + 2]
    assert api.rows("/check?type=http") == api.rows(f"/check?from={START_SECONDS + 1}") == []
