"""The vendor's page "Quotas and limits": what a plan has room for."""

import pytest

from mockapi.engine.profile import load_profile
from mockapi.spec import FileError
from tests.hosttracker.client import Account, email, entry, extended, refusal, site
from tests.support import START_SECONDS

PACKAGE_LIMIT = (403, "package_limit")
PHONE = {"type": "voiceCall", "address": "+15550100000"}


@pytest.fixture
def full():
    return Account(**{"from": "at-cap"})


def states(account):
    return [(it["enabled"], it["state"]) for it in account.rows("/monitor?sort=created:asc")]


def test_a_monitor_beyond_the_cap_is_refused_and_the_others_keep_running(full):
    response = full.post("/monitor", site())
    assert (refusal(response), entry(response)) == (PACKAGE_LIMIT, {"feature": "monitors", "used": 25, "allowed": 25})
    assert states(full) == [(True, "up")] * 25


def test_a_package_limit_is_not_a_rate_limit(full):
    assert "Retry-After" not in full.post("/monitor", site()).headers
    full.clock.advance(days=31)
    assert refusal(full.post("/monitor", site())) == PACKAGE_LIMIT


def test_a_request_can_opt_into_a_disabled_monitor(full):
    monitor = full.create("/monitor", site(onOverlimit="disable"))
    assert (monitor["enabled"], monitor["state"]) == (False, "paused")


def test_only_enabled_monitors_count(full):
    spare, running = full.create("/monitor", site(enabled=False))["id"], full.rows("/monitor", "id")[-1]
    assert refusal(full.patch(f"/monitor/{spare}", {"enabled": True})) == PACKAGE_LIMIT
    full.patch(f"/monitor/{running}", {"enabled": False})
    assert full.get("/account/usage").json["monitor"] == {"used": 24, "allowed": 25}
    assert full.patch(f"/monitor/{spare}", {"enabled": True}).json["state"] == "up"
    full.delete(f"/monitor/{spare}")
    assert full.post("/monitor", site()).status_code == 201


def test_disabled_monitors_have_a_ceiling_too(tmp_path):
    account = Account(
        extended(tmp_path, plans={"business": {"caps": {"monitors": 3}, "features": {"dormant_rows": 1}}})
    )
    account.create("/monitor", site(onOverlimit="disable"))
    assert entry(account.post("/monitor", site(onOverlimit="disable"))) == {
        "feature": "monitors",
        "used": 4,
        "allowed": 4,
    }


def test_a_downgrade_suspends_the_newest_monitors_until_there_is_room(full):
    full.clock.advance(10)
    full.sandbox.set_plan("trial")
    assert states(full) == [(True, "up")] * 10 + [(True, "paused")] * 15
    assert len(full.rows(f"/monitor?updatedSince={START_SECONDS + 10}")) == 15
    account = full.get("/account").json
    assert (account["overlimits"], account["flags"]["overlimited"]) == (["task"], True)

    full.delete(f"/monitor/{full.rows('/monitor?state=up', 'id')[0]}")
    assert states(full) == [(True, "up")] * 10 + [(True, "paused")] * 14
    full.sandbox.set_plan("business")
    assert states(full) == [(True, "up")] * 24
    assert full.get("/account").json["overlimits"] == []


@pytest.mark.parametrize(
    ("option", "statuses", "state"),
    [
        ("fail", ["created", "failed", "failed"], "partial"),
        ("disable", ["created", "createdDisabled", "createdDisabled"], "succeeded"),
        ("stop", ["created", "failed", "cancelled"], "partial"),
    ],
)
def test_a_bulk_create_meets_the_cap_item_by_item(full, option, statuses, state):
    full.delete(f"/monitor/{full.rows('/monitor', 'id')[0]}")
    job = full.job("/monitor/bulk", {"items": [site(), site(), site()], "onOverlimit": option})
    assert ([it["status"] for it in job["results"]], job["state"]) == (statuses, state)
    assert [it["error"]["code"] for it in job["results"] if "error" in it] == ["package_limit"] * statuses.count(
        "failed"
    )


def test_an_interval_under_the_plans_floor_is_invalid(trial, business):
    response = trial.post("/monitor", site(interval=60))
    assert refusal(response) == (422, "invalid_interval")
    assert entry(response) == {
        "pointer": "/interval",
        "value": 60,
        "allowed": trial.get("/account").json["limits"]["intervals"],
    }
    assert trial.create("/monitor", site(interval=300))["interval"] == 300
    assert business.create("/monitor", site(interval=60))["interval"] == 60


def test_the_quick_starts_interval_of_5_is_told_the_unit(business):
    response = business.post("/monitor", site(interval=5, locations={"pools": ["allworld"]}))
    assert refusal(response) == (422, "invalid_interval")
    assert "seconds" in response.json["detail"]


def test_a_type_has_a_floor_of_its_own(business):
    assert refusal(business.post("/monitor", site(type="waterfall", interval=300))) == (
        422,
        "interval_below_type_floor",
    )
    assert business.create("/monitor", site(type="pageSpeed"))["interval"] == 600


def test_a_plan_with_no_interval_for_a_type_conflicts_with_it():
    response = Account(plan="short-intervals").post("/monitor", site(type="waterfall"))
    assert refusal(response) == (403, "package_interval_conflict")
    assert entry(response) == {
        "pointer": "/interval",
        "type": "waterfall",
        "minInterval": 600,
        "allowed": [60, 180, 300],
    }


@pytest.mark.parametrize("plan", ["trial", "enterprise", "short-intervals"])
@pytest.mark.parametrize(("kind", "hours"), [("sslExp", 6), ("domainExp", 6), ("dnsbl", 6), ("webRisk", 12)])
def test_some_types_keep_their_own_cadence_on_any_plan(plan, kind, hours):
    account = Account(plan=plan)
    assert account.create("/monitor", {"type": kind, "url": "example.com", "interval": 300})["interval"] == hours * 3600
    assert [it["fixedInterval"] for it in account.rows("/monitor/type") if it["type"] == kind] == [hours * 3600]


def test_contacts_are_capped_and_binding_to_one_takes_no_place(business):
    bodies = [email() for _ in range(24)]
    for body in bodies:
        business.create("/contact", body)
    response = business.keyed("/contact", email())
    assert (refusal(response), entry(response)) == (PACKAGE_LIMIT, {"feature": "contacts", "used": 25, "allowed": 25})
    assert business.keyed("/contact", bodies[0]).status_code == 200


def test_voice_contacts_are_capped_lower_or_unavailable(trial, business):
    assert entry(trial.keyed("/contact", PHONE)) == {"feature": "voiceCall", "used": 0, "allowed": 0}
    statuses = [business.keyed("/contact", PHONE | {"address": f"+1555010000{n}"}).status_code for n in range(6)]
    assert statuses == [201] * 5 + [403]
    assert business.keyed("/contact", PHONE | {"type": "sms"}).status_code == 201


def test_an_inline_contact_over_its_cap_undoes_the_whole_create(trial):
    assert refusal(trial.keyed("/monitor", site(contacts=[email(ref="a"), PHONE | {"ref": "b"}]))) == PACKAGE_LIMIT
    assert (len(trial.rows("/monitor")), len(trial.rows("/contact"))) == (3, 1)


def test_contacts_that_overflow_in_bulk_wait_for_an_upgrade(trial):
    assert trial.job("/contact/bulk", {"create": [PHONE]})["results"][0]["status"] == "createdDisabled"
    assert trial.get("/account").json["overlimits"] == ["contact"]
    trial.sandbox.set_plan("business")
    assert trial.rows("/contact", "overlimited") == [False, False]


def test_a_report_frequency_outside_the_plan_is_refused_by_every_door(trial):
    monitor, contact = trial.rows("/monitor", "id")[0], trial.rows("/contact", "id")[0]
    daily = {"frequencies": ["weekly", "daily"]}
    assert refusal(trial.put(f"/monitor/{monitor}/report/{contact}", daily)) == PACKAGE_LIMIT
    assert refusal(trial.put(f"/contact/{contact}/report/{monitor}", daily)) == PACKAGE_LIMIT
    entries = [{"contactIds": [contact], "frequencies": [it]} for it in ("weekly", "daily")]
    assert refusal(trial.post("/report/bulk", {"allMonitors": True, "create": entries})) == PACKAGE_LIMIT
    inline = site(reportSubscriptions=[{"contactIds": [contact], "frequency": "daily"}])
    assert refusal(trial.post("/monitor", inline)) == PACKAGE_LIMIT
    assert trial.rows("/report") == []
    assert trial.put(f"/monitor/{monitor}/report/{contact}", {"frequencies": ["weekly"]}).status_code == 200


def test_status_pages_and_their_subscribers_are_capped(trial):
    page = trial.create("/statuspage", {"slug": "one", "title": "One"})["id"]
    assert entry(trial.post("/statuspage", {"slug": "two", "title": "Two"})) == {
        "feature": "statusPages",
        "used": 1,
        "allowed": 1,
    }
    channel = {"kind": "slack", "url": "https://hooks.example.com"}
    for _ in range(10):
        trial.clock.advance(60)
        trial.create(f"/statuspage/{page}/subscriber", channel)
    assert entry(trial.post(f"/statuspage/{page}/subscriber", channel)) == {
        "feature": "statusPageSubscribers",
        "used": 10,
        "allowed": 10,
    }


@pytest.mark.parametrize("kind", ["http", "api"])
def test_assertion_rules_are_capped_on_save(trial, kind):
    rule = {"sub": "status", "op": "eq", "val": 200}
    path = f"/monitor/{trial.create('/monitor', site(type=kind, settings={'asserts': [rule] * 5}))['id']}"
    for settings in ({"asserts": [rule] * 6}, {"assertsSource": "status eq 200\n" * 6}):
        response = trial.patch(path, {"settings": settings})
        assert (refusal(response), entry(response)["max"]) == ((422, "invalid_settings"), 5)
    assert len(trial.get(path).json["settings"]["asserts"]) == 5


@pytest.mark.parametrize(("plan", "size"), [("trial", 10), ("business", 25)])
def test_the_bulk_size_is_published_for_each_account(plan, size):
    account = Account(plan=plan)
    assert account.get("/account").json["limits"]["maxBulkItems"] == size
    response = account.keyed("/monitor/bulk", {"items": [site()] * (size + 1)})
    assert refusal(response) == (422, "too_many_items")
    assert entry(response) == {"pointer": "/items", "limit": size, "actual": size + 1}
    assert account.keyed("/monitor/bulk", {"items": [site()] * size}).status_code == 202


def test_bulk_updates_and_deletes_are_bounded_by_the_published_selection(tmp_path):
    account = Account(extended(tmp_path, data={"features": {"bulk_monitor_selection": 2, "bulk_contacts": 1}}))
    assert account.get("/account").json["limits"]["maxBulkSelection"] == 2
    everything = {"filter": {"enabled": True}}
    for path, body in (
        ("/monitor/bulk-update", everything | {"patch": {}}),
        ("/monitor/bulk-delete", everything | {"expectedCount": 3}),
        ("/contact/bulk", {"create": [email(), email()]}),
    ):
        assert refusal(account.keyed(path, body)) == (422, "too_many_items")


def test_allowed_null_is_unlimited_and_zero_is_none():
    enterprise = Account(plan="enterprise")
    assert enterprise.job("/contact/bulk", {"create": [email() for _ in range(500)]})["summary"]["created"] == 500
    assert enterprise.get("/account").json["usage"] == {
        "monitor": {"used": 3, "allowed": 150},
        "contact": {"used": 501, "allowed": None},
        "report": {"used": 0, "allowed": None},
        "maintenance": {"used": 0, "allowed": None},
    }
    assert Account(plan="no-api").get("/account/usage").json["report"] == {"used": 0, "allowed": 0}


def test_an_alert_delay_must_be_on_the_published_ladder(business):
    ladder = business.get("/account").json["limits"]["alertDelays"]
    assert ladder == [0, 3, 5, 15, 30, 60, 180, 360, 720, 1440]
    assert refusal(business.keyed("/contact", email(alertDelay=4))) == (422, "invalid_alert_delay")


def test_a_users_fixture_can_change_a_figure_and_add_a_plan(tmp_path):
    plans = {"trial": {"limits": {"read_per_minute": 2}}, "tiny": {"like": "trial", "caps": {"monitors": 3}}}
    account = Account(extended(tmp_path, plans=plans), plan="tiny")
    assert account.statuses(3, "/monitor") == [200, 200, 429]
    assert refusal(account.post("/monitor", site())) == PACKAGE_LIMIT


def test_mistakes_in_caps_features_and_records_are_reported_together(tmp_path):
    plans = {"trial": {"caps": {"monitor": 1}, "features": {"intervals": "5"}}}
    with pytest.raises(FileError) as raised:
        load_profile(str(extended(tmp_path, plans=plans, records={"monitors": [{"url": "https://example.com"}]})))
    for words in (
        "plans.trial.caps.monitor",
        'Did you mean "monitors"?',
        "features.intervals",
        "records.monitors.0.type",
    ):
        assert words in str(raised.value)
