"""The life cycle of monitors, contacts, maintenance windows, report subscriptions and status pages."""

from datetime import datetime

import pytest

from tests.hosttracker.client import NOBODY, Account, document, email, entry, refusal, site
from tests.support import START_SECONDS


@pytest.fixture
def monitor(api):
    return api.rows("/monitor", "id")[0]


@pytest.fixture
def contact(api):
    return api.rows("/contact", "id")[0]


def test_a_monitor_reads_back_and_a_patch_keeps_clears_and_merges(api):
    created = api.post(
        "/monitor", site(name="A", tags=["x", "y"], slaTarget=99.5, settings={"timeout": 5, "body": "b"})
    )
    path = created.headers["Location"]
    assert api.get(path).json == created.json

    patch = {"name": None, "addTags": ["z"], "removeTags": ["x"], "settings": {"body": None, "method": "P"}}
    changed = {"name": None, "tags": ["y", "z"], "settings": {"timeout": 5, "method": "P"}}
    assert api.patch(path, patch).json == api.get(path).json == created.json | changed
    assert refusal(api.patch(path, {"type": "ping"})) == (422, "type_immutable")
    assert refusal(api.patch(path, {"url": "no url"})) == (422, "validation_failed")

    assert api.delete(path).json["deleted"] is True
    assert entry(api.get(path)) == {"resource": "monitor", "id": created.json["id"]}


@pytest.mark.parametrize(
    ("body", "code", "pointer"),
    [
        ({"type": "http"}, "validation_failed", "/url"),
        (site(nmae="x"), "validation_failed", "/nmae"),
        (site(type="htp"), "unknown_enum_value", "/type"),
        (site(url="example.com"), "invalid_url", "/url"),
        (site(type="port", url="example.com"), "invalid_url", "/url"),
        (site(url="https://SHOP.example.org"), "duplicate_monitor", "/url"),
        (site(locations={"pools": ["moon"]}), "unknown_pool", "/locations/pools/0"),
        (site(type="sslExp", cronSchedule="* * * * *"), "validation_failed", "/cronSchedule"),
        (site(settings={"oid": "1"}), "invalid_settings", "/settings/oid"),
        (site(type="cntCheck"), "invalid_settings", "/settings/keyword"),
        (site(contacts=[email(ref="a", type="telegram")]), "contact_type_not_creatable", "/contacts/0/type"),
        (site(contacts=[email(ref="a", address="x")]), "validation_failed", "/contacts/0/address"),
        (site(contacts=[email(ref="a")] * 11), "too_many_items", "/contacts"),
        (site(alertSubscriptions=[{"contactRefs": ["a"]}]), "unknown_contact_ref", "/alertSubscriptions/0/contactRefs"),
    ],
)
def test_a_bad_monitor_has_the_vendors_code_and_changes_nothing(api, body, code, pointer):
    response = api.keyed("/monitor", body)
    assert (response.json["code"], entry(response)["pointer"]) == (code, pointer)
    assert (len(api.rows("/monitor")), len(api.rows("/contact"))) == (3, 1)


@pytest.mark.parametrize(
    ("path", "body", "code", "pointer"),
    [
        ("/contact", {"type": "sms"}, "validation_failed", "/address"),
        ("/contact", {"type": "http", "address": "hooks"}, "invalid_url", "/address"),
        ("/contact", email(mimeType="text/plain"), "validation_failed", "/mimeType"),
        ("/contact", email(activePeriod={"timezone": "CEST"}), "validation_failed", "/activePeriod/timezone"),
        ("/check", {"url": "example.com"}, "invalid_url", "/url"),
        ("/check", site(dnsQuery=["A"]), "invalid_settings", "/dnsQuery"),
        ("/check", site(type="waterfall", deviceEmulation="Fridge"), "unknown_enum_value", "/deviceEmulation"),
        ("/check", site(pools=["asia"], locations=[{"countries": ["DE"]}]), "validation_failed", "/locations"),
    ],
)
def test_a_bad_contact_or_check_has_the_vendors_code(api, path, body, code, pointer):
    response = api.keyed(path, body)
    assert (response.json["code"], entry(response)["pointer"]) == (code, pointer)


WINDOW = {"from": 1, "to": 2, "monitorIds": [NOBODY]}
RESET = {"ids": [NOBODY], "operation": "resetStats"}


@pytest.mark.parametrize(
    ("path", "body", "code", "words"),
    [
        ("/maintenance", WINDOW, "validation_failed", "name is required"),
        ("/maintenance", WINDOW | {"name": "A", "durationSec": 1}, "validation_failed", "`to` and `durationSec`"),
        ("/monitor", site(settings={"asserts": [], "assertsSource": ""}), "invalid_settings", "`asserts` and"),
        ("/monitor/bulk-update", RESET | {"filter": {"q": "a"}}, "validation_failed", "`ids` and `filter`"),
        (
            "/monitor/bulk-update",
            RESET | {"onError": "stop", "continueOnError": True},
            "validation_failed",
            "`onError` and",
        ),
        ("/monitor/bulk-update", RESET | {"callback": {"webhookId": NOBODY}}, "validation_failed", "no webhook"),
        ("/monitor/bulk-update", RESET | {"ids": []}, "filter_required", "narrows"),
        ("/monitor/bulk-update", {"patch": {}}, "filter_required", "narrows"),
        ("/contact/bulk", {"create": []}, "validation_failed", "create must have at least 1"),
        ("/report/bulk", {"allMonitors": True, "allContacts": True}, "validation_failed", "`allMonitors` and"),
    ],
)
def test_a_rule_between_members_is_named_when_it_is_broken(api, path, body, code, words):
    response = api.keyed(path, body)
    assert (refusal(response), words in response.json["detail"]) == ((422, code), True)


def test_a_dry_run_writes_nothing(api):
    response = api.keyed("/monitor?dryRun=true", site(contacts=[email(ref="a")]))
    assert (response.status_code, response.json["contacts"][0]["created"]) == (200, True)
    assert (len(api.rows("/monitor")), len(api.rows("/contact"))) == (3, 1)


def test_one_create_wires_contacts_and_a_delete_counts_what_it_takes_along(api, contact):
    body = site(
        contacts=[email(ref="new")],
        alertSubscriptions=[{"contactRefs": ["new"], "contactIds": [contact], "alertTypes": ["down"]}],
        reportSubscriptions=[{"contactRefs": ["new"], "frequency": "yearly"}],
    )
    path = f"/monitor/{api.create('/monitor', body)['id']}"
    assert [it["alertType"] for it in api.get(f"{path}?expand=subscription").json["subscription"]] == ["down", "down"]
    assert api.get(f"/contact/{contact}?expand=subscription").json["subscription"]["alerts"] == 1
    assert api.delete(path).json["cascaded"] == {
        "alertSubscriptions": 2,
        "reportSubscriptions": 1,
        "maintenanceSubscriptions": 0,
    }
    assert api.rows("/report") == []


def test_an_id_of_another_account_or_of_no_shape_is_not_found(api):
    theirs = Account().create("/monitor", site())["id"]
    assert [refusal(api.get(f"/monitor/{it}")) for it in (theirs, "nonsense")] == [(404, "not_found")] * 2


def test_an_id_that_spells_another_path_gets_a_declared_status(api):
    assert refusal(api.get("/report/q")) == (405, "method_not_allowed")
    assert all(document().operations[it].response(405) for it in ("getReportSubscription", "getMonitor"))


def test_a_new_address_must_be_confirmed_and_must_not_be_another_contacts(api, contact):
    other = api.create("/contact", email())
    assert (other["confirmed"], other["confirmation"]["sent"]) == (False, True)
    path = f"/contact/{contact}"
    assert api.patch(path, {"name": "Night shift"}).json["confirmation"] is None
    assert entry(api.patch(path, {"address": other["address"]}))["existingId"] == other["id"]
    assert api.patch(path, {"address": "new@example.com"}).json["confirmed"] is False
    assert api.get("/account").json["badges"]["unconfirmedContacts"] == 2


def test_a_window_opens_and_closes_with_the_clock(api, monitor):
    window = api.create(
        "/maintenance", {"name": "Upgrade", "from": START_SECONDS + 10, "durationSec": 20, "monitorIds": [monitor]}
    )

    def after(seconds):
        api.clock.advance(seconds)
        return api.get(f"/maintenance/{window['id']}").json["state"], api.get(f"/monitor/{monitor}").json["state"]

    assert [after(it) for it in (9, 1, 19, 1)] == [
        ("scheduled", "up"),
        *[("active", "maintenance")] * 2,
        ("finished", "up"),
    ]
    assert (
        api.rows("/maintenance?state=finished", "id")
        == api.rows(f"/maintenance?monitor={monitor}", "id")
        == [window["id"]]
    )
    assert api.rows(f"/maintenance?from={START_SECONDS + 11}") == api.rows(f"/maintenance?monitor={NOBODY}") == []


def test_a_weekly_window_keeps_its_local_hour_when_summer_time_begins(api, monitor):
    first, second = (
        int(datetime.fromisoformat(it).timestamp()) for it in ("2030-03-25T02:00+01:00", "2030-04-01T02:00+02:00")
    )
    weekly = {"timezone": "Europe/Berlin", "recurrence": {"weekDays": ["Monday"]}}
    api.create("/maintenance", {"name": "Upgrade", "from": first, "to": first + 60, "monitorIds": [monitor], **weekly})
    spans = api.get(f"/monitor/{monitor}?expand=spans&from={START_SECONDS}&to={second + 30}").json["maintenanceSpans"]
    assert [(it["from"], it["to"]) for it in spans] == [(first, first + 60), (second, second + 30)]


def test_new_coverage_replaces_the_old_and_keeps_each_monitors_suppression(api):
    one, two, three = api.rows("/monitor", "id")
    covered = [{"monitorId": it, "suppress": {"stats": True}} for it in (one, two)]
    path = (
        f"/maintenance/{api.create('/maintenance', {'name': 'Upgrade', 'from': 0, 'to': 5, 'monitors': covered})['id']}"
    )
    assert api.patch(path, {"monitorIds": [two, three]}).json["suppress"] == {"alerts": False, "stats": True}
    api.patch(path, {"monitors": [covered[1], {"monitorId": three, "suppress": {"alerts": True}}]})
    window = api.patch(path, {"monitorIds": [three, two]}).json
    assert ("suppress" in window, [it["suppress"]["stats"] for it in window["monitors"]]) == (False, [False, True])
    assert entry(api.patch(path, {"monitorIds": [one, two]})) == {"pointer": "/suppress", "reason": "required"}
    assert api.rows(f"/monitor/{one}/maintenance") == []
    assert refusal(api.patch(path, {"to": 0})) == (422, "invalid_range")
    assert refusal(api.patch(path, {"timezone": "W. Europe Standard Time"})) == (422, "validation_failed")
    assert api.delete(path).json["cascaded"] == {"monitorSubscriptions": 2}


def test_a_report_subscription_is_one_thing_from_either_side(api, monitor, contact):
    api.put(f"/monitor/{monitor}/report/{contact}", {"frequencies": ["daily", "weekly"]})
    api.put(f"/contact/{contact}/report/{monitor}", {"frequencies": ["monthly"]})
    assert api.rows(f"/monitor/{monitor}/report", "frequencies") == [["monthly"]]
    assert len(api.rows("/report?monitor.type=ping&contact.q=oncall")) == 1
    assert len(api.rows(f"/report?monitor.id={monitor.upper()}&contact.id={contact}")) == 1
    assert api.rows("/report?monitor.type=http") == api.rows("/report?contact.confirmed=false") == []

    seen = api.get(f"/monitor/{monitor}/report/{contact}", token=api.sandbox.mint_token(scopes=["monitor"])).json
    assert "address" not in seen["contact"]
    assert api.delete(f"/contact/{contact}/report/{monitor}").json == {"deleted": True, "removed": 1}
    assert api.get(f"/monitor/{monitor}/report/{contact}").status_code == 404


def test_reports_go_to_email_contacts_only(api, monitor):
    hook = api.create("/contact", {"type": "http", "address": "https://hooks.example.com"})["id"]
    assert refusal(api.put(f"/monitor/{monitor}/report/{hook}", {"frequencies": ["daily"]})) == (
        422,
        "unsupported_report_channel",
    )
    body = {"allContacts": True, "create": [{"monitorIds": [monitor], "frequencies": ["daily", "weekly"]}]}
    assert api.post("/report/bulk", body).json == {"created": 2, "deleted": 0, "unchanged": 0, "pairs": 1}
    assert api.post("/report/bulk", body).json == {"created": 0, "deleted": 0, "unchanged": 2, "pairs": 1}


def test_a_status_page_follows_its_monitors_and_frees_its_slug(api, monitor):
    body = {"slug": "status", "title": "Status", "components": [{"monitorId": monitor}]}
    path = f"/statuspage/{api.create('/statuspage', body)['id']}"
    assert entry(api.post("/statuspage", body))["pointer"] == "/slug"
    api.patch(path, {"settings": {"autoAddMonitors": True}})
    api.create("/monitor", site(name="New"))
    assert [it["name"] for it in api.get(path).json["components"]] == ["Mail server", "New"]
    api.delete(f"/monitor/{monitor}")
    api.create(f"{path}/subscriber", {"kind": "teams", "url": "https://hooks.example.com"})
    assert api.delete(path).json["cascaded"] == {"components": 1, "subscribers": 1, "incidents": 0, "templates": 0}
    assert api.post("/statuspage", {"slug": "status", "title": "Again"}).status_code == 201


def test_the_same_seed_clock_and_calls_give_the_same_bytes():
    body = site()
    first, second, other = (Account(seed=seed).post("/monitor", body).data for seed in (1, 1, 2))
    assert first == second != other


def test_an_empty_list_of_ids_selects_nothing(api):
    chosen = {"filter": {"monitorIds": [], "enabled": True}}
    assert api.post("/monitor/bulk-delete-validate", chosen).json["matched"] == 0


def test_a_window_is_stamped_when_a_copy_or_a_deletion_changes_its_monitors(api):
    monitor = api.create("/monitor", site())
    window = api.create(
        "/maintenance", {"name": "Work", "from": START_SECONDS, "durationSec": 60, "monitorIds": [monitor["id"]]}
    )
    assert {"cronSchedule", "recurrence"}.isdisjoint(monitor | window)
    api.clock.advance(10)
    api.create(f"/monitor/{monitor['id']}/copy", {"urls": [site()["url"]]})
    assert api.rows("/maintenance", "updated") == [START_SECONDS + 10]
    api.clock.advance(10)
    api.delete(f"/monitor/{monitor['id']}")
    assert api.rows("/maintenance", "updated") == [START_SECONDS + 20]


def test_components_can_be_saved_as_they_are_read_and_a_note_reopens_nothing(api):
    components = [{"monitorId": api.rows("/monitor", "id")[0]}, {"thirdParty": True, "name": "Bank"}]
    page = api.create("/statuspage", {"slug": "status", "title": "Status", "components": components})
    path = f"/statuspage/{page['id']}"
    assert api.put(f"{path}/component", {"components": page["components"]}).json["components"] == page["components"]

    incident = api.create(f"{path}/incident", {"title": "Slow", "state": "resolved", "message": "Mended."})
    noted = api.keyed(f"{path}/incident/{incident['id']}/timeline", {"state": "monitoring", "message": "Watching."})
    assert (noted.json["state"], len(noted.json["timeline"])) == ("resolved", 2)


def test_the_placeholder_of_a_credential_is_no_value(api):
    refused = api.post("/monitor", site(settings={"username": "me", "password": {"set": True}}))
    assert (refusal(refused), entry(refused)) == ((422, "credential_write_only"), {"pointer": "/settings/password"})
