"""Paging, order, filters, blocks and masks, and the `/q` twins that share them."""

import pytest

from tests.hosttracker.client import NOBODY, Account, document, email, entry, refusal, site
from tests.support import START_SECONDS


@pytest.fixture(scope="module")
def five():
    """The starting Shop, Orders API and Mail server; then, ten seconds later, alpha (paused) and Zulu."""
    account = Account(plan="unlimited")
    account.clock.advance(10)
    account.create("/monitor", site(name="alpha", enabled=False, interval=900, tags=["b"], openStat=True))
    account.create("/monitor", site(name="Zulu", interval=300, settings={"preset": "bl:ru"}))
    return account


def initials(account, query):
    """Of the names on every page, two to a page."""
    found, cursor = "", ""
    while cursor is not None:
        page = account.get(f"/monitor?limit=2&{query}&cursor={cursor}").json
        assert page["hasMore"] == (page["nextCursor"] is not None)
        found, cursor = found + "".join(it["name"][0] for it in page["data"]), page["nextCursor"]
    return found


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "ZaMOS"),
        ("sort=created:asc", "SOMaZ"),
        ("sort=name", "aMOSZ"),
        ("sort=name:desc", "ZSOMa"),
        ("sort=name&pausedLast=true", "MOSZa"),
        ("sort=interval", "SOMZa"),
        ("sort=type", "OSaZM"),
        ("sort=tags", "MZOaS"),
        ("sort=state", "aSOMZ"),
        ("sort=state&pausedLast=true", "SOMZa"),
        ("type=api&type=ping", "MO"),
        ("type=api,ping", "MO"),
        ("tag=production", "OS"),
        ("tag=production&type=http", "S"),
        ("state=paused", "a"),
        ("state=down", ""),
        ("enabled=true", "ZMOS"),
        ("openStat=true", "a"),
        ("preset=bl:ru", "Z"),
        ("q=ORDERS", "O"),
        ("url=MAIL.example.org", "M"),
        ("url=example.org", ""),
        ("url=example.org&like=true", "MOS"),
        (f"updatedSince={START_SECONDS + 10}", "Za"),
    ],
)
def test_monitors_are_sorted_and_filtered_across_pages(five, query, expected):
    assert initials(five, query) == expected


def test_ids_narrow_and_included_ids_widen(five):
    zulu, alpha, mail, _, shop = five.rows("/monitor", "id")
    assert initials(five, f"id={shop},{zulu.upper()},{mail},{NOBODY}&sort=name") == "MSZ"
    assert initials(five, f"state=paused&includeId={shop}") == "aS"
    assert initials(five, f"id={alpha}&includeId={zulu}") == "Za"
    assert five.post("/monitor/q", {"id": []}).json["data"] == []


def test_a_filter_gives_the_same_answer_whether_it_matches_few_or_many(api):
    api.job("/monitor/bulk", {"items": [site(enabled=False) for _ in range(600)]})
    covered = api.rows("/monitor?type=ping", "id")
    api.create("/maintenance", {"name": "Upgrade", "from": START_SECONDS, "durationSec": 60, "monitorIds": covered})
    for query, matched in (("state=paused", 600), ("state=maintenance", 1), ("type=http&enabled=true", 1)):
        assert api.get(f"/monitor?{query}&expand=count").json["count"]["matched"] == matched
    assert api.rows("/monitor?sort=state&limit=2", "state") == ["maintenance", "paused"]


def test_count_and_summary_go_on_the_envelope(five):
    page = five.get("/monitor?type=http&limit=1&expand=count,summary").json
    assert page["count"] == {"total": 5, "matched": 3}
    assert page["summary"]["counts"] == {"up": 4, "down": 0, "paused": 1, "maintenance": 0}
    assert page["summary"]["byType"][0] == {"key": "http", "count": 3}


def test_expand_replaces_the_defaults_and_fields_keeps_the_id(five):
    row = five.rows("/monitor")[0]
    path = f"/monitor/{row['id']}"
    assert "settings" not in row
    assert five.get(path).json["settings"] == {"preset": "bl:ru"}
    assert five.get(f"{path}?expand=").json == row
    assert five.get(f"{path}?fields=name,state").json == {"id": row["id"], "name": "Zulu", "state": "up"}


def test_a_cursor_survives_changes_and_belongs_to_its_query(api):
    first = api.get("/monitor?limit=1").json
    api.delete(f"/monitor/{first['data'][0]['id']}")
    api.create("/monitor", site())
    assert api.rows(f"/monitor?cursor={first['nextCursor']}", "name") == ["Orders API", "Shop"]
    for path in ("/monitor?sort=name&", "/monitor?type=http&", "/contact?"):
        assert refusal(api.get(f"{path}cursor={first['nextCursor']}")) == (422, "invalid_cursor")


def test_a_sync_cursor_shows_new_records_and_no_edits(api):
    api.clock.advance(5)
    page = api.get("/monitor").json
    api.patch(f"/monitor/{page['data'][0]['id']}", {"name": "Renamed"})
    api.create("/monitor", site(name="New"))
    assert api.rows(f"/monitor?updatedSince={page['syncCursor']}", "name") == ["New"]


def test_a_twin_gives_its_lists_bytes_and_takes_its_cursors(five):
    listed = five.get("/monitor?limit=2&type=http&expand=settings")
    body = {"limit": 2, "type": ["http"], "expand": ["settings"], "q": None, "sort": None}
    assert five.post("/monitor/q", body).data == listed.data
    assert [
        it["name"] for it in five.post("/monitor/q", body | {"cursor": listed.json["nextCursor"]}).json["data"]
    ] == ["Shop"]


def test_every_twin_takes_the_parameters_of_its_list():
    twins = [it for it in document().operations.values() if it.path.endswith("/q")]
    assert len(twins) == 43
    for twin in twins:
        listing = next(it for it in document().operations.values() if repr(it) == f"GET {twin.path[:-2]}")
        members = twin.raw["requestBody"]["content"]["application/json"]["schema"]["properties"]
        assert set(members) == {it.name for it in listing.parameters if it.location == "query"}


@pytest.mark.parametrize(
    ("name", "value", "code"),
    [
        ("limit", 0, "invalid_limit"),
        ("limit", 501, "invalid_limit"),
        ("cursor", "x", "invalid_cursor"),
        ("order", "asc", "unknown_parameter"),
        ("expand", ["setings"], "unknown_expand"),
        ("fields", ["nmae"], "unknown_field"),
        ("type", ["htp"], "unknown_enum_value"),
        ("sort", "size", "unknown_enum_value"),
        ("from", -1, "invalid_range"),
        ("state", [], "validation_failed"),
        ("like", True, "validation_failed"),
        ("updatedSince", "yesterday", "validation_failed"),
    ],
)
def test_a_bad_parameter_has_the_vendors_code_on_a_list_and_its_twin(five, name, value, code):
    text = ",".join(value) if isinstance(value, list) else str(value).lower()
    for response in (five.get(f"/monitor?{name}={text}"), five.post("/monitor/q", {name: value})):
        assert refusal(response) == (422, code)
        assert entry(response)["pointer"].startswith(f"/{name}")


def test_contacts_are_filtered_sorted_and_counted(api):
    api.create("/contact", email(name="Ann"))
    api.create("/contact", {"type": "http", "address": "https://hooks.example.com", "name": "Hook"})
    assert api.rows("/contact?sort=name", "name") == ["Ann", "Hook", "On call"]
    assert api.rows("/contact?confirmed=false", "name") == ["Ann"]
    assert api.rows("/contact?q=HOOKS", "name") == ["Hook"]
    page = api.get("/contact?type=email&expand=count&expand=summary").json
    assert (page["count"], page["summary"]["unconfirmed"]) == ({"total": 3, "matched": 2}, 1)


def test_locations_are_filtered(api):
    assert api.rows("/agent?country=us&capability=browser", "city") == ["New York"]
    assert set(api.rows("/agent?pool=asia", "country")) == {"JP", "SG"}
    assert set(api.rows("/agent/ip?family=ipv6", "family")) == {"ipv6"}
    assert True in api.rows("/agent/pool", "hidden")
    assert not any(it["hidden"] for it in api.get("/agent/pool", token=None).json["data"])
