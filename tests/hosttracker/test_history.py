"""Results, incidents, spans, uptime and reports all tell the same story."""

import csv
import random
import re
from datetime import UTC, datetime
from itertools import islice
from xml.etree import ElementTree

import pytest
from cronsim import CronSim

from tests.hosttracker.client import Account, entry, extended, refusal, site
from tests.support import START_SECONDS as T

DAY = 86_400


@pytest.fixture
def shop(api):
    return api.create("/monitor", site(name="Home", interval=300, slaTarget=99))["id"]


def window(api, monitor, start, seconds, **members):
    return api.create(
        "/maintenance", {"name": "Work", "from": start, "durationSec": seconds, "monitorIds": [monitor]} | members
    )


def summary(api, monitor, query=""):
    return api.rows(f"/monitor/result/summary?monitor={monitor}&from={T}{query}")


def report(api, monitor, **members):
    job = api.job("/monitor/report", {"monitorIds": [monitor], "from": T} | members)
    return api.get(job["resultSummary"]["contentUrl"])


def test_a_monitor_is_checked_at_its_interval_and_not_while_paused(api, shop):
    api.clock.advance(700)
    api.patch(f"/monitor/{shop}", {"enabled": False})
    api.clock.advance(1000)
    api.patch(f"/monitor/{shop}", {"enabled": True, "interval": 60})
    api.clock.advance(130)
    rows = api.rows(f"/monitor/{shop}/result")
    assert [(it["checkNumber"], it["at"] - T) for it in rows] == [
        (6, 1820),
        (5, 1760),
        (4, 1700),
        (3, 600),
        (2, 300),
        (1, 0),
    ]
    assert summary(api, shop)[0]["totalSec"] == 830
    assert api.get(f"/monitor/{shop}?expand=spans").json["disabledSpans"] == [{"from": T + 700, "to": T + 1700}]


def test_an_outage_is_the_same_in_every_view(api, shop):
    api.clock.advance(1000)
    api.fire("monitor.down", shop)
    assert (api.rows("/monitor?state=down", "id"), api.get("/account").json["badges"]["openIncidents"]) == ([shop], 1)
    assert api.rows("/monitor/incident?state=open", "start") == [T + 1000]
    api.clock.advance(700)
    api.fire("monitor.up", shop)
    api.clock.advance(8300)

    failed = api.rows(f"/monitor/{shop}/result?state=down")
    assert [it["at"] - T for it in failed] == [1600, 1300, 1000]
    (incident,) = api.rows("/monitor/incident")
    assert [incident[it] for it in ("start", "end", "state", "checkCount")] == [T + 1000, T + 1700, "resolved", 3]
    assert api.rows(f"/monitor/incident/{incident['id']}/check", "id") == [it["id"] for it in failed]
    enter, leave = api.post(f"/monitor/incident/{incident['id']}/comment", {"comment": "Disk"}).json["timeline"]
    assert (enter["resultId"], api.get(f"/monitor/{shop}/result/{leave['resultId']}").json["state"]) == (
        failed[-1]["id"],
        "up",
    )
    spans = api.rows(f"/monitor/{shop}/span")
    assert [(it["from"] - T, it["to"] - T, it["up"]) for it in spans] == [
        (0, 1000, True),
        (1000, 1700, False),
        (1700, 10000, True),
    ]
    assert (spans[1]["incidentId"], spans[1]["comment"]) == (incident["id"], "Disk")

    (row,) = summary(api, shop)
    assert [row[it] for it in ("upSec", "downSec", "uptimePercent", "slaMet", "errorBudgetSecRemaining")] == [
        9300,
        700,
        93,
        False,
        -600,
    ]
    assert (row["checks"]["down"], row["checks"]["total"]) == (3, len(api.rows(f"/monitor/{shop}/result")))
    assert api.get(f"/monitor/{shop}?expand=uptime").json["uptime"] == 93
    (stats,) = csv.DictReader(report(api, shop, format="csv").text.splitlines())
    assert [stats[it] for it in ("uptimePercent", "downSec", "incidents")] == ["93.0", "700", "1"]


@pytest.mark.parametrize(("suppress", "excused", "uptime"), [({"stats": True}, 400, 37.5), ({"alerts": True}, 0, 30)])
def test_only_maintenance_that_suppresses_stats_excuses_downtime(api, shop, suppress, excused, uptime):
    own = window(api, shop, T + 600, 400, suppress=suppress)["id"]
    api.clock.advance(600)
    api.outage(shop, 1400)
    api.delete(f"/maintenance/{own}")
    (row,) = summary(api, shop)
    assert (row["maintenance"]["downSec"], row["uptimePercent"]) == (excused, uptime)
    assert api.rows("/monitor/incident", "underMaintenance") == [True]


@pytest.mark.parametrize("seed", range(4))
def test_pages_filters_and_buckets_agree_with_the_whole_list(api, seed):
    dice, monitors = random.Random(seed), api.rows("/monitor", "id")
    window(api, monitors[0], T + 900, 3000, suppress={"stats": True})
    for _ in range(30):
        monitor = dice.choice(monitors)
        api.clock.advance(dice.choice([0, 0, 60, 601]))
        change = dice.choice([{"interval": 300}, {"cronSchedule": "*/7 * * * *"}, {"locations": {"pools": ["asia"]}}])
        api.patch(f"/monitor/{monitor}", change)
        api.fire(dice.choice(["monitor.down", "monitor.up"]), monitor)
    whole = api.walk("/monitor/result?limit=500")
    assert [it["at"] for it in whole] == sorted((it["at"] for it in whole), reverse=True)
    assert api.walk("/monitor/result?limit=7") == whole
    by_monitor = api.walk("/monitor/result?limit=7&sort=monitor:desc&expand=monitor")
    assert [it["id"] for it in by_monitor] == [
        it["id"] for n in (2, 1, 0) for it in whole if it["monitorId"] == monitors[n]
    ]
    assert api.walk("/monitor/incident?limit=1") == api.rows("/monitor/incident")

    place = whole[0]["location"]["id"]
    query = f"/monitor/result?limit=3&location={place}&state=up&from={T + 60}&expand=count"
    expected = [it for it in whole if (it["location"]["id"], it["state"]) == (place, "up") and it["at"] >= T + 60]
    assert (api.walk(query), api.get(query).json["count"]) == (
        expected,
        {"total": len(whole), "matched": len(expected)},
    )

    hours = api.walk(f"/monitor/result/summary?groupBy=account&bucket=hour&from={T}&limit=1")
    for name, state, covered in (("up", "up", False), ("down", "down", False), ("maintenanceDown", "down", True)):
        assert sum(it["checks"][name] for it in hours) == sum(
            (it["state"], it["underMaintenance"]) == (state, covered) for it in whole
        )
    spans = [it for monitor in monitors for it in api.rows(f"/monitor/{monitor}/span") if not it["up"]]
    assert sum(it["downSec"] for it in hours) == sum(it["to"] - it["from"] for it in spans)


def test_timings_are_those_of_the_results(api, shop):
    api.clock.advance(DAY)
    times = sorted(it["metrics"]["responseTime"] for it in api.rows(f"/monitor/{shop}/result?limit=500&expand=metrics"))
    point = summary(api, shop, "&metrics=responseTime")[0]["metrics"]["responseTime"]
    assert (point["samples"], point["value"], point["p95"]) == (289, round(sum(times) / 289, 2), times[274])


def test_a_year_of_a_thousand_monitors_stores_and_schedules_nothing(capped):
    api = Account(plan="unlimited", records={"monitors": 1000})
    api.clock.advance(365 * DAY)
    first = api.rows("/monitor?limit=1", "id")[0]
    assert api.get(f"/monitor/{first}/result?limit=1&expand=count").json["count"]["total"] == 365 * 1440 + 1
    assert api.get("/monitor/result?limit=1&expand=count").json["count"]["total"] == 1000 * (365 * 1440 + 1)
    months = summary(api, first, "&bucket=month")
    assert [datetime.fromtimestamp(it["from"], UTC).month for it in months] == [*range(3, 13), 1, 2, 3]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        (f"/result?from={T - 31 * DAY}", "invalid_range"),
        (f"/incident?from={T}&to={T - 1}", "invalid_range"),
        ("/result/summary", "filter_required"),
        ("/result/summary?groupBy=account&from=0", "invalid_range"),
        ("/result/summary?groupBy=account&expand=monitor", "unknown_expand"),
        ("/result/summary?monitor=ID&from=0&bucket=hour", "invalid_range"),
        ("/result?like=true", "validation_failed"),
    ],
)
def test_a_question_that_is_too_wide_or_contradicts_itself_is_refused(api, shop, query, code):
    assert refusal(api.get("/monitor" + query.replace("ID", shop))) == (422, code)


@pytest.mark.parametrize("expression", ["*/15 9-17 * * MON-FRI", "0 0 29 2 *", "30 5 3 L * *", "0 12 1 * 5"])
def test_a_cron_monitor_runs_when_its_preview_says(api, expression):
    expected = [int(it.timestamp()) for it in islice(CronSim(expression, datetime.fromtimestamp(T, UTC)), 5)]
    assert api.post("/monitor/validate-cron", {"cronSchedule": expression}).json == {"valid": True, "next": expected}
    monitor = api.create("/monitor", site(cronSchedule=expression))["id"]
    api.clock.advance(expected[-1] - T)
    assert api.rows(f"/monitor/{monitor}/result", "at") == [*expected[::-1], T]


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("often", "unparseable"),
        ("0 0 32 2 *", "unparseable"),
        ("0 0 30 2 *", "neverFires"),
        ("*/10 0 0 * * *", "tooFrequent"),
    ],
)
def test_a_cron_preview_and_a_write_refuse_alike(api, expression, reason):
    assert api.post("/monitor/validate-cron", {"cronSchedule": expression}).json["reason"] == reason
    assert entry(api.post("/monitor", site(cronSchedule=expression)))["reason"] == reason


def test_resetting_stats_forgets_the_history(api, shop):
    api.outage(shop, 600)
    (old,) = api.rows("/monitor/incident", "id")
    assert api.job(f"/monitor/{shop}/reset-stats", None)["state"] == "succeeded"
    assert (api.get(f"/monitor/incident/{old}").status_code, api.rows(f"/monitor/{shop}/result", "at")) == (
        404,
        [T + 602],
    )


def test_a_failed_check_has_a_snapshot_that_can_be_cached(api, shop):
    api.fire("monitor.down", shop)
    failed, passed = api.rows(f"/monitor/{shop}/result")
    picture = api.get(failed["snapshotUrl"], headers={"Accept": "image/webp"})
    assert picture.data[8:12] == b"WEBP"
    assert (
        api.get(failed["snapshotUrl"] + "?as=webp", headers={"If-None-Match": picture.headers["ETag"]}).status_code
        == 304
    )
    assert api.get(f"/monitor/{shop}/result/{passed['id']}/snapshot").status_code == 404


def test_a_report_keeps_a_name_as_text_in_each_format_and_expires(api):
    name = '=1 <b>&"(x)\\'
    monitor = api.create("/monitor", site(name=name))["id"]
    api.outage(monitor, 60)
    everything = {"sections": ["state", "stats", "outages", "incidents", "log"], "timezone": "Asia/Tokyo"}
    tree = ElementTree.fromstring(report(api, monitor, format="xml", **everything).data)
    assert (tree.findtext("stats/row/monitor"), tree.findtext("outages/row/start")) == (
        name,
        "2030-03-01T18:00:00+09:00",
    )
    assert "<b>" not in report(api, monitor, format="html").text
    assert next(csv.DictReader(report(api, monitor, format="csv").text.splitlines()))["monitor"] == f"'{name}"
    pdf = report(api, monitor, **everything)
    offsets = [int(it) for it in re.findall(rb"(\d{10}) 00000 n", pdf.data)]
    assert [pdf.data[it:].split()[0] for it in offsets] == [b"1", b"2", b"3", b"4", b"5"]
    api.clock.advance(7 * DAY)
    assert api.get(pdf.request.path).status_code == 404


def test_a_fixture_starts_a_monitor_as_down_with_a_past(tmp_path):
    monitors = [site(state="down"), site(state="down", created=T - DAY, since=T - 600), site(state="paused")]
    api = Account(
        extended(tmp_path, sandboxes={"bad-day": {"now": "2030-03-01T09:00:00Z", "records": {"monitors": monitors}}}),
        from_="bad-day",
    )
    old, fresh = api.rows("/monitor?state=down", "id")
    assert api.rows("/monitor", "state") == ["paused", "down", "down"]
    assert (api.rows(f"/monitor/{fresh}/result", "state"), api.rows("/monitor/incident", "start")) == (
        ["down"],
        [T, T - 600],
    )
    assert api.rows(f"/monitor/result/summary?monitor={old}", "upSec") == [DAY - 600]


def test_a_window_that_is_changed_covers_only_from_then_on(api, shop):
    other = api.rows("/monitor?q=mail", "id")[0]
    body = {"name": "Work", "from": T, "durationSec": 9000, "monitorIds": [other], "suppress": {"stats": True}}
    window = api.create("/maintenance", body)["id"]
    api.outage(shop, 500)
    api.clock.advance(500)
    api.patch(f"/maintenance/{window}", {"monitorIds": [other, shop]})
    assert (summary(api, shop)[0]["uptimePercent"], api.get(f"/monitor/{shop}").json["since"]) == (50, T + 1000)

    api.clock.advance(200)
    api.delete(f"/maintenance/{window}")
    shown = [api.get(f"/monitor/{it}?expand=spans").json for it in (other, shop)]
    assert [[(each["from"] - T, each["to"] - T) for each in it["maintenanceSpans"]] for it in shown] == [
        [(0, 1200)],
        [(1000, 1200)],
    ]


def test_spans_come_as_one_page(api, shop):
    for _ in range(30):
        api.clock.advance(60)
        api.outage(shop, 60)
    assert len(api.rows(f"/monitor/{shop}/span")) == 61
