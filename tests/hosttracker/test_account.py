"""The account's settings and starting records, its groups and pages, and the questions that change nothing."""

import pytest

from mockapi.engine.profile import load_profile
from mockapi.spec import FileError
from tests.hosttracker.client import NOBODY, Account, email, extended, refusal, site
from tests.support import START_SECONDS as T
from tests.support import in_process


def test_a_suspended_account_reads_its_flags_and_mints_no_token(business):
    business.sandbox.update_account(suspended=True)
    flags = business.get("/account").json["flags"]
    assert (flags["active"], flags["apiEnabled"], business.get("/monitor").status_code) == (False, False, 200)
    refused = business.http.post(f"/_mock/sandboxes/{business.sandbox.id}/tokens", json={})
    words = "API access is not included in your current package, or the account is not active"
    assert (refused.status_code, refused.json["detail"]) == (403, words)


def test_the_accounts_settings_are_read_back_and_used(api):
    tokyo = api.rows("/agent?country=JP", "id")[0]
    api.patch("/account", {"company": "Acme", "country": "de", "defaultAgentPools": {"net": ["asia", f"-{tokyo}"]}})
    assert [api.get("/account").json["profile"][it] for it in ("firstName", "company", "country")] == [
        "Sample",
        "Acme",
        "DE",
    ]
    assert api.rows(f"/monitor/{api.create('/monitor', site())['id']}/result")[0]["location"]["city"] == "Singapore"
    bad = [{"country": "XX"}, {"timezone": "Mars"}, {"defaultAgentPools": {"net": ["moon"]}}]
    assert [refusal(api.patch("/account", it))[1] for it in bad] == [
        "unknown_enum_value",
        "validation_failed",
        "unknown_pool",
    ]


def test_records_can_be_read_written_back_and_replaced(api):
    api.create("/monitor", {"type": "sslExp", "url": "example.com"})
    api.fire("monitor.down", api.rows("/monitor", "id")[0])
    for name in ("monitors", "contacts"):
        assert api.sandbox.set_records(name, before := api.sandbox.records(name)) == before
    contact = api.rows("/contact", "id")[0]
    api.sandbox.set_records("monitors", [site(alertSubscriptions=[{"contactIds": [contact]}], listings=["a", "b"])])
    (monitor,) = api.rows("/monitor", "id")
    assert api.rows("/alert", "alertTypes") == [["up", "down"]]
    muted = api.post(f"/monitor/{monitor}/attached/dnsbl/mute", {"listings": ["b"]}).json["dnsbl"]["listings"]
    assert [it["muted"] for it in muted] == [False, True]
    assert (len(api.sandbox.set_records("monitors", 7)), api.rows("/alert")) == (7, [])


BAD_RECORDS = [
    ({"monitor": 3}, 'Did you mean "monitors"'),
    ({"monitors": -1}, "must be at least 0"),
    ({"monitors": [site(state="dwon")]}, "state: It must be one of"),
    ({"monitors": [site(cronSchedule="often")]}, "monitors[0]: `cronSchedule`"),
    ({"monitors": [site(locations={"pools": ["moon"]})]}, "monitors[0]: The pools are"),
    ({"monitors": [site(id=NOBODY), site(id=NOBODY)]}, "has the same id"),
    ({"monitors": [site(created=2**35)]}, "after the clock"),
    ({"contacts": [{"type": "email"}]}, "needs an `address`"),
]


@pytest.mark.parametrize(("records", "words"), BAD_RECORDS)
def test_bad_records_are_refused_by_their_cause(api, records, words):
    response = in_process("hosttracker").http.post("/_mock/sandboxes", json={"records": records})
    assert response.status_code == 422
    assert words in response.json["detail"]
    before = api.sandbox.records("monitors")
    assert (
        api.http.put(
            f"/_mock/sandboxes/{api.sandbox.id}/records/monitors", json=records.get("monitors", "x")
        ).status_code
        == 422
    )
    assert api.sandbox.records("monitors") == before


def test_a_fixture_with_a_bad_record_does_not_load(tmp_path):
    with pytest.raises(FileError, match=r"records.monitors\[0\]: `cronSchedule`"):
        load_profile(str(extended(tmp_path, records={"monitors": [site(cronSchedule="often")]})))


def test_a_copy_takes_the_wiring_and_a_refused_one_leaves_nothing(trial):
    contact = trial.rows("/contact", "id")[0]
    source = trial.create(
        "/monitor", site(name="A", settings={"timeout": 9}, alertSubscriptions=[{"contactIds": [contact]}])
    )["id"]
    trial.create("/maintenance", {"name": "Work", "from": T, "durationSec": 60, "monitorIds": [source]})
    path, urls = f"/monitor/{source}/copy", [site()["url"] for _ in range(7)]
    assert (refusal(trial.post(path, {"urls": urls})), len(trial.rows("/monitor"))) == ((403, "package_limit"), 4)
    made = trial.create(path, {"urls": urls, "onOverlimit": "disable", "overrides": {"settings": {"accept": "*/*"}}})
    assert list(made["summary"].values()) == [6, 1, 14, 0, 1]
    assert (made["data"][0]["name"], made["data"][0]["settings"]) == ("A", {"timeout": 9, "accept": "*/*"})
    assert refusal(trial.post(path, {"urls": urls * 2})) == (400, "idempotency_key_required")


def test_a_batch_is_judged_in_order_and_not_written():
    api, twin = Account(records={"monitors": 23}), site()
    items = [twin, twin, site(intreval=60), site(), site()]
    verdicts = api.post("/monitor/bulk-validate", {"items": items}).json["items"]
    assert [it.get("code") for it in verdicts] == [
        None,
        "duplicate_monitor",
        "validation_failed",
        None,
        "package_limit",
    ]
    assert api.post("/monitor/bulk-validate", {"items": items, "onOverlimit": "disable"}).json["wouldDisable"] == 1
    batch = {"create": [{"type": "email", "address": "oncall@example.org"}, email()], "delete": [NOBODY]}
    judged = api.post("/contact/bulk-validate", batch).json
    assert ([it["wouldBind"] for it in judged["create"]], judged["delete"][0]["code"]) == ([True, False], "not_found")
    assert (len(api.rows("/monitor")), len(api.rows("/contact"))) == (23, 1)


def test_an_interrupted_job_goes_on_where_it_stopped():
    api = Account(plan="interrupting")
    job = api.job("/monitor/bulk", {"items": [site() for _ in range(4)]})
    assert (job["state"], job["progress"], len(api.rows("/monitor"))) == ("interrupted", {"done": 2, "total": 4}, 5)
    api.post(f"/job/{job['id']}/resume")
    api.clock.advance(2)
    assert (api.get(f"/job/{job['id']}").json["state"], len(api.rows("/monitor"))) == ("succeeded", 7)
    assert refusal(api.post(f"/job/{job['id']}/resume")) == (409, "job_not_resumable")


def test_a_group_is_seen_from_both_sides_and_subscribes_nobody(api):
    first, second = api.rows("/contact", "id")[0], api.create("/contact", email())["id"]
    body = {"name": "Night", "items": [{"contact": first, "events": ["down", "weekly"]}]}
    group = api.create("/contact/group", body)["id"]
    assert refusal(api.post("/contact/group", body | {"name": "NIGHT"})) == (422, "validation_failed")
    api.put(f"/contact/{second}/group", {"groups": [{"id": group}]})
    assert api.get(f"/contact/{second}?expand=group").json["groups"] == [
        {"id": group, "name": "Night", "events": ["down", "weekly"]}
    ]
    api.delete(f"/contact/{first}")
    assert (api.delete(f"/contact/group/{group}").json["cascaded"], api.rows("/alert")) == ({"members": 1}, [])


def test_a_component_that_goes_takes_its_subscribers_and_leaves_its_incidents(api):
    components = [{"thirdParty": True, "name": it} for it in ("CDN", "DNS")]
    page = api.create("/statuspage", {"slug": "s", "title": "S", "components": components})
    path, ids = f"/statuspage/{page['id']}", [it["id"] for it in page["components"]]
    for own in ids:
        api.create(f"{path}/subscriber", {"kind": "slack", "url": "https://example.com", "componentId": own})
    incident = api.create(
        f"{path}/incident", {"title": "Slow", "state": "identified", "message": "Hm", "componentIds": ids}
    )
    changed = api.put(f"{path}/component", {"components": [components[0], components[1] | {"id": ids[1]}]}).json
    assert (changed["unresolvedIncidents"], api.rows(f"{path}/subscriber", "componentId")) == (1, ids[1:])
    resolved = api.keyed(f"{path}/incident/{incident['id']}/timeline", {"state": "resolved", "message": "Over"}).json
    assert (resolved["resolvedAt"], resolved["componentNames"], len(resolved["timeline"])) == (T, ["DNS"], 2)
    other = api.create("/statuspage", {"slug": "t", "title": "T"})["id"]
    assert api.get(f"/statuspage/{other}/incident/{incident['id']}").status_code == 404
    assert api.delete(path).json["cascaded"] == {"components": 2, "subscribers": 1, "incidents": 1, "templates": 0}
