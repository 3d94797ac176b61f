"""What a developer can do to a sandbox from the dashboard."""

import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support import write

pytestmark = pytest.mark.external


def test_a_sandbox_is_created_and_its_copied_token_and_curl_line_work(board):
    page = board.open()
    board.press("New…")
    page.locator("#create-plan").select_option("enterprise")
    page.get_by_label("Frozen at").fill("next week")
    board.press("Create")
    expect(page.locator("#create")).to_contain_text("now: 'next week' is not an instant")
    page.get_by_label("Frozen at").fill("2031-05-06T07:08:09Z")
    board.press("Create")
    expect(page.locator("#now")).to_have_text("07:08:09 2031-05-06 UTC")
    expect(page.locator("#plan-name")).to_have_text("enterprise plan")

    created = board.sandbox.server.existing(page.locator("#sandbox").input_value())
    board.press("Copy token")
    assert page.evaluate("navigator.clipboard.readText()") == created.token
    board.press("Copy curl")
    subprocess.run(shlex.split(page.evaluate("navigator.clipboard.readText()")), check=True, capture_output=True)
    expect(page.locator("#call-1")).to_contain_text("200")  # with no prompting, the next poll shows it

    board.press("Delete")
    expect(page.locator("#sandbox")).to_have_value("default")
    expect(page.locator(f"#sandbox option[value='{created.id}']")).to_have_count(0)
    page.locator("#sandbox").select_option(board.sandbox.id)
    expect(page.locator("#plan-name")).to_have_text("trial plan")


def test_the_clock_advances_jumps_to_the_next_reset_runs_and_freezes(board):
    board.statuses(10)
    page = board.open()
    board.press("Advance")
    expect(page.locator("#now")).to_contain_text("09:00:30")
    assert board.statuses(1) == [429]
    board.press("Next reset")
    expect(page.locator("#now")).to_contain_text("09:01:00")
    assert board.statuses(1) == [200]
    board.press("Advance a day")
    expect(page.locator("#now")).to_have_text("09:01:00 2030-03-02 UTC")

    board.press("Run")
    expect(page.locator("#speed")).to_have_text("running")
    board.press("Freeze")
    expect(page.locator("#speed")).to_have_text("frozen")
    assert board.sandbox.call("GET", "/clock")["speed"] == 0


def test_the_plan_is_changed_and_a_limit_spent(board):
    page = board.open()
    board.unfold("Change the plan")
    page.get_by_label("New plan").select_option("business")
    board.press("Change plan")
    expect(page.locator("#plan-name")).to_have_text("business plan")

    board.unfold("Spend a limit")
    page.locator("#spend-scope").select_option("monitor:read")
    page.get_by_label("Remaining").fill("61")
    board.press("Spend")
    expect(page.locator("#controls")).to_contain_text("read_per_minute allows 60")
    page.get_by_label("Remaining").fill("1")
    board.press("Spend")
    expect(page.locator("#gauges li").first).to_contain_text("59 / 60")
    assert board.statuses(2) + board.statuses(1, "/account") == [200, 429, 200]


def test_a_limit_is_spent_for_a_credential_that_the_mock_did_not_issue(board_on, live, tmp_path):
    ping = {"get": {"responses": {"204": {"description": "Alive."}}}}
    document = {"openapi": "3.1.0", "info": {"title": "Notes", "version": "1"}, "paths": {"/ping": ping}}
    board = board_on(live(write(tmp_path, "openapi.json", document), "--limit", "5/minute"))
    own = {"Authorization": "Bearer a-real-secret", "X-Mock-Sandbox": board.sandbox.id}
    assert board.call("/ping", headers=own).status_code == 204
    page = board.open()
    expect(page.locator("#exchange")).to_contain_text("Bearer ***")

    board.unfold("Spend a limit")
    page.get_by_label("For the token").select_option(board.sandbox.requests()[0]["token"])
    board.press("Spend")
    expect(page.locator("#gauges li").first).to_contain_text("5 / 5")
    assert [board.call("/ping", headers=it).status_code for it in (own, {})] == [429, 204]


def test_faults_are_injected_and_a_held_answer_released(board):
    page = board.open()
    board.unfold("Inject a fault")
    page.locator("#fault-kind").select_option("rate_limited")
    page.locator("#fault-operation").select_option("listMonitor")
    page.get_by_label("Retry-After").fill("7")
    board.press("Inject")
    expect(page.locator("#faults")).to_contain_text("rate_limited on listMonitor")
    assert board.statuses(1, "/account") == [200]
    assert board.call().headers["Retry-After"] == "7"
    board.press("Clear faults")
    expect(page.locator("#faults")).to_be_empty()

    page.locator("#fault-kind").select_option("Hold the answer until released")
    board.press("Inject")
    expect(page.locator("#faults")).to_contain_text("hold")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(board.call, timeout=60)
        expect(page.locator("#call-3")).to_contain_text("held")
        board.press("Release")
        assert answer.result().status_code == 200
    expect(page.locator("#call-3 .badge")).to_have_text("200")


def test_it_works_by_keyboard(board):
    board.statuses(11)
    page = board.open()

    def tab_to(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("it => document.activeElement.matches(it)", selector):
                return
        raise AssertionError(f"Tab never reaches {selector}.")

    tab_to("#calls")
    for key, call in (("ArrowDown", 10), ("End", 1), ("ArrowUp", 2)):
        page.keyboard.press(key)
        expect(page.locator("#exchange h2")).to_have_text(f"Call #{call}")
    expect(page.locator("#calls")).to_have_attribute("aria-activedescendant", "call-2")
    expect(page.locator("#call-2")).to_be_in_viewport()

    tab_to("#gauges button")
    page.keyboard.press("Enter")
    expect(page.locator("#now")).to_contain_text("09:01:00")
