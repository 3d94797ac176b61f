"""Who is told of an outage, and when."""

import pytest

from tests.hosttracker.client import email, entry, refusal
from tests.support import START_SECONDS as T


@pytest.fixture
def shop(api):
    return api.rows("/monitor?q=shop", "id")[0]


def subscribed(api, monitor, *events, **members):
    body = {"type": "http", "address": f"https://{email()['address']}"} | members
    contact = api.create("/contact", body)["id"]
    api.put(f"/monitor/{monitor}/alert/{contact}", {"alertTypes": list(events or ("down", "up"))})
    return contact


def told(api, contact):
    rows = reversed(api.rows(f"/contact/{contact}/notification"))
    return [(it["sentAt"] - T, it["subject"], it["attempts"][0]["outcome"]) for it in rows]


def test_each_contact_hears_what_it_subscribed_to(api, shop):
    both, reminded = subscribed(api, shop), subscribed(api, shop, "repeatedlyDown")
    api.outage(shop, 4000)
    api.clock.advance(86_000)
    assert told(api, both) == [(0, "Shop is down", "sent"), (4000, "Shop is up again", "sent")]
    assert told(api, reminded) == [(3600, "Shop is still down", "sent")]
    assert (
        api.rows("/contact/notification", "checkNumber")[-1] == api.rows(f"/monitor/{shop}/span")[1]["firstCheckNumber"]
    )
    assert api.rows(f"/contact/notification/summary?contact={both}", "count") == [2]
    assert api.get("/account").json["badges"]["alerts24h"] == 2


def test_a_delay_hides_a_short_outage_and_postpones_a_long_one(api, shop):
    contact = subscribed(api, shop, alertDelay=5)
    api.outage(shop, 299)
    api.outage(shop, 400)
    assert told(api, contact) == [(599, "Shop is down", "sent"), (699, "Shop is up again", "sent")]


def test_maintenance_holds_an_alert_back_until_it_ends(api, shop):
    contact = subscribed(api, shop)
    api.create("/maintenance", {"name": "Work", "from": T, "durationSec": 600, "monitorIds": [shop]})
    api.outage(shop, 100)
    api.fire("monitor.down", shop)
    api.clock.advance(499)
    assert told(api, contact) == []
    api.clock.advance(100)
    assert told(api, contact) == [(600, "Shop is down", "sent")]


def test_a_delayed_alert_goes_out_when_its_maintenance_is_cancelled(api, shop):
    contact = subscribed(api, shop, alertDelay=5)
    api.fire("monitor.down", shop)
    window = api.create("/maintenance", {"name": "Work", "from": T + 100, "durationSec": 9000, "monitorIds": [shop]})
    api.clock.advance(400)
    api.delete(f"/maintenance/{window['id']}")
    assert told(api, contact) == [(400, "Shop is down", "sent")]


@pytest.mark.parametrize(("first", "second", "down_at"), [(60, 3, 240), (3, 60, 180), (60, 5, 300)])
def test_down_and_up_stay_a_pair_when_the_delay_changes(api, shop, first, second, down_at):
    contact = subscribed(api, shop, alertDelay=first)
    api.fire("monitor.down", shop)
    api.clock.advance(240)
    api.patch(f"/contact/{contact}", {"alertDelay": second})
    api.clock.advance(160)
    api.fire("monitor.up", shop)
    assert told(api, contact) == [(down_at, "Shop is down", "sent"), (400, "Shop is up again", "sent")]


def test_a_recovery_during_maintenance_is_told_at_its_end(api, shop):
    contact = subscribed(api, shop)
    api.create("/maintenance", {"name": "Work", "from": T + 100, "durationSec": 500, "monitorIds": [shop]})
    api.outage(shop, 200)
    api.outage(shop, 200)
    api.clock.advance(1000)
    assert told(api, contact) == [(0, "Shop is down", "sent"), (600, "Shop is up again", "sent")]


def test_an_outage_after_a_pause_is_told_afresh(api, shop):
    contact = subscribed(api, shop)
    api.fire("monitor.down", shop)
    for enabled in (False, True):
        api.clock.advance(50)
        api.patch(f"/monitor/{shop}", {"enabled": enabled})
    assert api.get(f"/monitor/{shop}?expand=lastIncident").json["lastIncident"]["state"] == "up"
    api.fire("monitor.down", shop)
    assert told(api, contact) == [(0, "Shop is down", "sent"), (100, "Shop is down", "sent")]


@pytest.mark.parametrize(("grouped", "messages"), [(True, 1), (False, 2)])
def test_grouped_alerts_of_one_instant_are_one_message(api, shop, grouped, messages):
    contact, other = subscribed(api, shop, groupedAlerts=grouped), api.rows("/monitor?q=mail", "id")[0]
    api.put(f"/monitor/{other}/alert/{contact}", {"alertTypes": ["down"]})
    for monitor in (shop, other):
        api.fire("monitor.down", monitor)
    subjects = [it[1] for it in told(api, contact)]
    assert (len(subjects), "; ".join(subjects)) == (messages, "Shop is down; Mail server is down")


@pytest.mark.parametrize(
    ("members", "outcome"),
    [
        (email(), "blocked"),
        ({"activePeriod": {"start": "10:00", "end": "18:00"}}, "blocked"),
        ({"activePeriod": {"start": "10:00", "end": "18:00", "timezone": "Europe/Berlin"}}, "sent"),
        ({"activePeriod": {"start": "22:00", "end": "09:30", "days": ["Thursday"]}}, "sent"),
        ({"activePeriod": {"days": []}}, "blocked"),
    ],
)
def test_a_contact_that_cannot_be_reached_is_logged_as_blocked(api, shop, members, outcome):
    contact = subscribed(api, shop, **members)
    api.fire("monitor.down", shop)  # on a Friday, at 09:00 UTC
    assert told(api, contact) == [(0, "Shop is down", outcome)]


def test_a_code_allows_three_tries_and_a_resend_gives_three_more(api):
    path = f"/contact/{api.create('/contact', email())['id']}"
    assert refusal(api.post(f"{path}/test")) == (422, "validation_failed")
    tries = [entry(api.post(f"{path}/confirmation/verify", {"code": it})) for it in ("1", "2", "3", "123456")]
    assert [(it["attemptsLeft"], it["reason"]) for it in tries[1:]] == [
        (1, "mismatch"),
        (0, "mismatch"),
        (0, "exhausted"),
    ]
    assert api.post(f"{path}/confirmation").status_code == 202
    again = api.post(f"{path}/confirmation")
    assert (refusal(again), again.headers["Retry-After"]) == ((429, "rate_limited"), "60")
    assert entry(again) == {"limit": 1, "window": 60, "retryAfter": 60}
    assert api.post(f"{path}/confirmation/verify", {"code": "123456"}).json["confirmed"]
    assert refusal(api.post(f"{path}/confirmation")) == (409, "contact_already_confirmed")
    assert api.get(f"/contact/notification/{api.post(f'{path}/test').json['notificationId']}").json["kind"] == "alert"


def test_a_code_expires(api):
    path = f"/contact/{api.create('/contact', email())['id']}/confirmation/verify"
    api.clock.advance(1800)
    assert entry(api.post(path, {"code": "123456"}))["reason"] == "expired"


def test_an_expiring_certificate_is_read_back_and_noticed(api, shop):
    contact = subscribed(api, shop)
    api.fire("certificate.expiring", shop, data={"daysLeft": 7})
    api.clock.advance(86_400)
    assert api.get(f"/monitor/{shop}/attached").json["sslExp"]["daysLeft"] == 6
    assert api.rows(f"/contact/{contact}/notification", "kind") == ["info"]


def test_a_delayed_alert_that_falls_in_maintenance_goes_when_that_ends(api, shop):
    contact = subscribed(api, shop, alertDelay=5)
    api.create("/maintenance", {"name": "Work", "from": T + 120, "durationSec": 480, "monitorIds": [shop]})
    api.outage(shop, 3000)
    assert told(api, contact) == [(600, "Shop is down", "sent"), (3000, "Shop is up again", "sent")]


def test_a_reset_of_statistics_forgets_a_recovery_that_maintenance_held_back(api, shop):
    contact = subscribed(api, shop)
    api.create("/maintenance", {"name": "Work", "from": T + 100, "durationSec": 500, "monitorIds": [shop]})
    api.outage(shop, 200)
    api.job(f"/monitor/{shop}/reset-stats", None)
    api.clock.advance(1000)
    assert told(api, contact) == [(0, "Shop is down", "sent")]
