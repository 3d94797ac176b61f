"""The page says what holds now, about the whole journal, and does each thing once."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mockapi.control.launch import launch
from tests.engine.wire import PROJECTS, connect, send
from tests.engine.wire import answer as read_answer
from tests.support import write

pytestmark = pytest.mark.external


def many(board, count, path="/account"):
    with connect(board.sandbox) as connection:
        for _ in range(count):
            send(connection, board.sandbox, path)
            read_answer(connection)


def test_an_old_failure_is_in_the_banner_the_filter_and_the_search_and_a_link_finds_a_call(board_on, live):
    board = board_on(live("hosttracker"), plan="unlimited")
    board.call("/monitor?limit=lots")
    many(board, 10_500)
    page = board.open()
    expect(page.locator("#verdict")).to_contain_text("GET /monitor?limit=lots")
    expect(page.get_by_role("region", name="Response")).to_contain_text("invalid_limit")
    page.get_by_label("Hide successes").check()
    expect(page.locator("#calls .call")).to_have_count(1)
    page.get_by_label("Hide successes").uncheck()
    page.get_by_label("Search calls").fill("LOTS")
    expect(page.locator("#calls .call")).to_have_count(1)

    page.goto("about:blank")
    page.goto(f"{board.sandbox.url}/_mock/#sandbox={board.sandbox.id}&call=5000")
    for number in (4999, 5000, 5001):
        expect(page.locator(f"#call-{number}")).to_be_in_viewport()
    board.press("Follow the latest")
    expect(page.locator("#exchange h2")).to_have_text("Call #1")
    expect(page.locator("#call-10501")).to_be_in_viewport()


def test_a_fault_fails_as_many_calls_as_it_says_and_its_choice_outlasts_a_reset(board):
    page = board.open()
    board.unfold("Inject a fault")
    page.locator("#fault-kind").select_option(label="503 service_unavailable")
    board.press("Reset")
    expect(page.locator("#toast")).to_contain_text("as it was created")
    page.get_by_label("Times", exact=True).fill("2")
    page.get_by_role("button", name="Inject", exact=True).dblclick()
    expect(page.locator("#faults .fault")).to_have_count(1)
    assert board.statuses(4) == [503, 503, 200, 200]
    board.sandbox.inject("rate_limited", retry_after=30)
    expect(page.locator("#faults")).to_contain_text("with a wait of 30s")


def test_a_double_click_moves_the_clock_once_and_makes_one_sandbox(board):
    board.statuses(11)
    page, server = board.open(), board.sandbox.server
    page.get_by_role("button", name="Next reset").dblclick()
    expect(page.locator("#toast")).to_have_text("Jumped 1m to the reset of read_per_minute monitor:read.")
    expect(page.locator("#now")).to_have_text("09:01:00 2030-03-01 UTC")
    page.get_by_label("Speed").select_option("60")
    expect(page.locator("#speed")).to_have_text("running ×60")  # noqa: RUF001

    before = server.call("GET", "/sandboxes")["total"]
    board.press("New…")
    expect(page.locator("#create-plan option").first).to_have_text("business (the default)")
    page.get_by_label("Frozen at").fill("never")
    board.press("Create")
    expect(page.locator("#create .problem")).to_contain_text("not an instant")
    board.press("Cancel")
    board.press("New…")
    expect(page.locator("#create .problem")).to_be_empty()
    page.get_by_role("button", name="Create").dblclick()
    expect(page.locator("#plan-name")).to_have_text("business plan")
    assert server.call("GET", "/sandboxes")["total"] == before + 1
    page.get_by_role("button", name="Delete").dblclick()
    expect(page.locator("#sandbox")).to_have_value("default")
    started = server.existing().call("GET", "")["started_at"]
    board.press("Reset")
    expect(page.locator("#confirm")).to_contain_text("Reset default?")
    board.press("Cancel")
    assert server.existing().call("GET", "")["started_at"] == started


def test_the_banner_follows_the_plan_a_later_failure_and_a_tokens_own_cap(board):
    board.statuses(11)
    board.call("/nowhere")
    page = board.open()
    expect(page.locator("#verdict")).to_contain_text("read_per_minute monitor:read is spent.")
    board.statuses(1)
    board.sandbox.set_plan("enterprise")
    expect(page.locator("#verdict")).to_contain_text("The plan is now enterprise. The limit has room again.")
    expect(page.get_by_role("button", name="Skip the wait")).to_have_count(0)

    capped = {"Authorization": f"Bearer {board.sandbox.mint_token(cap=1)}"}
    assert [board.call("/contact", headers=capped).status_code for _ in range(2)] == [200, 429]
    expect(page.locator("#gauges li", has_text="contact:read, the cap of token-2").first).to_contain_text("spent")
    page.get_by_label("Which token").select_option("token-2")
    assert capped["Authorization"] in page.locator("#curl").input_value()


def test_zactonz_has_slots_overage_costs_and_pictures(board_on, live):
    board = board_on(live("zactonz"), from_="soft")
    keys = {name: {"Authorization": f"Bearer {token}"} for name, token in board.sandbox.tokens.items()}
    assert board.call("/og/?title=a&resp=image&format=png", headers=keys["og"]).status_code == 200
    for key in keys.values():
        board.call("/auth/me/", headers=key)
    page = board.open()
    page.locator("#call-1").click()
    expect(page.locator("#exchange")).to_contain_text("Let through on soft overage, past units_per_month.")
    expect(page.get_by_role("region", name="Response")).to_contain_text("image/png, ")
    expect(page.locator("#gauges li", has_text="units_per_month")).to_contain_text("soft overage")
    expect(page.locator("#gauges li", has_text="units_per_day")).to_have_count(1)

    board.sandbox.set_usage("in_flight", remaining=0, token="og")
    assert board.call("/og/?title=b", headers=keys["og"]).status_code == 429
    expect(page.locator("#verdict")).to_contain_text("No reset frees a slot")
    page.locator("#verdict").get_by_role("button", name="Free the slots").click()
    expect(page.locator("#verdict")).to_contain_text("has room again")
    assert board.call("/og/?title=b", headers=keys["og"]).status_code == 200


def test_a_costly_call_a_missing_feature_and_a_search_by_words_or_a_real_path(board_on, live, tmp_path):
    plan = {"limits": {"units": {"allow": 8, "per": "day", "cost": 5}}, "without": ["exportProject"]}
    board = board_on(live(write(tmp_path, "mock.json", {"spec": str(PROJECTS), "plans": {"free": plan}})))
    assert board.statuses(1, "/projects/1/export") + board.statuses(1, "/ping") == [403, 429]
    page = board.open()
    expect(page.locator("#verdict")).to_contain_text("With 5 used and 3 left, this call costs 5.")
    page.locator("#call-1").click()
    expect(page.locator("#exchange .reason")).to_have_text("The free plan does not include exportProject.")
    board.unfold("Operations")
    for words in ("export project", "/projects/17/export?format=csv"):
        page.get_by_label("Filter operations").fill(words)
        expect(page.locator("#operation-rows tr")).to_have_count(1)
        expect(page.locator("#operation-rows")).to_contain_text("exportProject")


def test_the_form_stays_in_view_as_gauges_grow_and_is_fresh_for_another_sandbox(board):
    page = board.open()
    board.unfold("Spend a limit")
    board.press("Spend")
    expect(page.locator("#gauges li", has_text="spent").nth(5)).to_be_visible()
    expect(page.get_by_role("button", name="Spend", exact=True)).to_be_in_viewport()
    page.get_by_label("Remaining").fill("999")
    board.press("Spend")
    expect(page.locator("#spend .problem")).to_contain_text("allows 10")
    page.locator("#sandbox").select_option("enterprise")
    expect(page.get_by_label("Remaining")).to_have_value("0")
    expect(page.locator("#spend .problem")).to_be_empty()


def test_a_restart_is_announced_and_the_panel_follows_the_banner_again(page):
    with launch("newsfeed") as server:
        page.request.get(f"{server.url}/nowhere")
        page.goto(f"{server.url}/_mock/#sandbox=default&call=1")
        expect(page.locator("#exchange")).to_contain_text("/nowhere")
    with launch("newsfeed", "--port", str(urlsplit(server.url).port)):
        expect(page.locator("#notice")).to_contain_text("The server has restarted")
        page.request.get(f"{server.url}/one"), page.request.get(f"{server.url}/two")
        expect(page.locator("#exchange h2")).to_have_text("Call #2")


def test_it_shows_records_stubs_streams_tokens_webhooks_and_nothing_that_is_empty(board_on, live, tmp_path):
    events = {"text/event-stream": {"example": "data: one\n\ndata: two\n\n"}}
    feed = {"get": {"responses": {"200": {"description": "Events.", "content": events}}}}
    hook = {"post": {"requestBody": {"content": {"application/json": {"schema": {"type": "object"}}}}}}
    shared = {key: {"$ref": f"api.yaml#/paths/{key.replace('/', '~1')}"} for key in ("/projects", "/projects/{id}")}
    shutil.copy(PROJECTS, tmp_path / "api.yaml")
    schemes = {"securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}}
    document = {
        "openapi": "3.1.0",
        "paths": shared | {"/feed": feed},
        "webhooks": {"done": hook},
        "components": schemes,
    }
    board = board_on(live(write(tmp_path, "all.json", document)), records={"projects": [{"name": "Apollo"}]})
    board.sandbox.stub("getProject", body={"name": "stubbed"})
    board.sandbox.mint_token(expires_at="2030-03-01T10:00:00Z")
    board.sandbox.subscribe("https://receiver.invalid/hook")
    board.call("/projects/1"), board.call("/feed")
    page = board.open()

    expect(page.locator("#exchange .events li")).to_have_count(2)
    expect(page.locator("#exchange")).to_contain_text("2 events. It ran to its end.")
    board.unfold("Records and stubs")
    expect(page.locator("#stubs")).to_contain_text("on getProject1 hit")
    expect(page.locator("#record-rows")).to_contain_text('"name":"Apollo"')
    board.unfold("Webhooks")
    board.press("Send event")
    expect(page.locator("#deliveries")).to_contain_text("--allow-outbound")
    board.press("expires in 1h")
    expect(page.locator("#tokens")).to_have_text("token-2expired")

    page = board_on(live("newsfeed")).open()
    for panel in ("#data", "#webhooks", "#tokens", "#drift"):
        expect(page.locator(panel)).to_be_hidden()


def test_drift_is_listed_with_its_calls(board_on, live, tmp_path):
    real = live(write(tmp_path, "real.json", {"spec": str(PROJECTS), "answers": {"status": {"body": [1]}}}))
    board = board_on(live(PROJECTS, "--upstream", real.url))
    board.call("/status")
    expect(board.open().locator("#drift")).to_contain_text("status 200")
