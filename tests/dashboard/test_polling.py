"""The dashboard stays cheap and usable while the sandbox and the server change under it."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from mockapi.control.launch import launch
from tests.engine.wire import answer, connect, send

pytestmark = pytest.mark.external


def test_polling_keeps_focus_and_what_was_typed(board):
    board.statuses(1)
    page = board.open()
    board.unfold("Change the plan")
    page.get_by_label("New plan").select_option("enterprise")
    board.unfold("Spend a limit")
    page.locator("#spend-scope").select_option("contact:read")
    page.get_by_label("Remaining").fill("7")
    reset = page.locator("#gauges li", has_text="read_per_month").get_by_role("button").element_handle()
    reset.focus()

    board.sandbox.set_usage("read_per_month", scope="monitor:read", remaining=0)  # its gauge moves to the top
    board.statuses(1)
    board.poll()
    expect(page.locator("#gauges li").first).to_contain_text("read_per_month")
    assert reset.evaluate("it => it === document.activeElement")
    expect(page.get_by_label("New plan")).to_have_value("enterprise")
    expect(page.locator("#spend-scope")).to_have_value("contact:read")
    expect(page.get_by_label("Remaining")).to_have_value("7")


def test_it_asks_only_this_server_for_only_what_is_new_and_nothing_while_hidden(board):
    board.statuses(3)
    asked = []
    board.page.on("request", lambda request: asked.append(request.url))
    board.page.clock.install()
    page = board.open()
    for seconds in (1, 2):
        board.sandbox.clock.advance(1)
        board.poll()
        expect(page.locator("#now")).to_contain_text(f"09:00:0{seconds}")
    board.statuses(1)
    board.poll()
    expect(page.locator("#exchange h2")).to_have_text("Call #4")

    assert all(url.startswith(f"{board.sandbox.url}/_mock/") for url in asked)
    assert [urlsplit(url).query for url in asked if "/requests?after" in url] == [
        "after=0&last=200",
        "after=3&last=200",
    ]
    assert sum(url.endswith("/report") for url in asked) == 2

    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    page.evaluate("polls = 0; real = fetch; fetch = (path, how) => (polls += path === 'sandboxes', real(path, how)); 0")
    page.clock.run_for(10_000)
    assert page.evaluate("polls") == 0


def test_a_full_journal_of_refusals_is_shown_a_page_at_a_time(board):
    def call(count):
        with connect(board.sandbox) as connection:
            for _ in range(count):
                send(connection, board.sandbox, "/monitor")
                answer(connection)

    call(10_100)
    page = board.open()
    expect(page.locator("#calls code")).to_have_count(200)
    call(1000)
    board.poll()
    expect(page.locator("#exchange h2")).to_have_text("Call #11100")
    expect(page.locator("#calls code")).to_have_count(200)
    assert page.locator("*").count() < 10_000


def test_a_reset_is_noticed_even_after_as_many_calls_and_a_deleted_sandbox_stays_readable(board):
    board.statuses(2)
    page = board.open()
    board.sandbox.reset()
    board.statuses(2, "/account")
    board.poll()
    expect(page.locator("#calls code")).to_have_text(["GET /account"] * 2)

    board.sandbox.delete()
    board.poll()
    expect(page.locator("#notice")).to_contain_text("has been deleted")
    expect(page.locator("#exchange")).to_contain_text("GET /account")
    expect(page.get_by_role("button", name="Next reset")).to_be_disabled()
    page.get_by_role("link", name="Go to default").click()
    expect(page.locator("#plan-name")).to_have_text("business plan")
    expect(page.locator("#notice")).to_be_empty()


def test_it_outlasts_a_stopped_server_and_asks_the_next_one_for_its_control_token(page):
    with launch("newsfeed") as server:
        page.goto(f"{server.url}/_mock")
        expect(page.locator("#plan-name")).to_have_text("starter plan")
    expect(page.locator("#notice")).to_contain_text("The server is not answering.")

    with launch("zactonz", "--port", str(urlsplit(server.url).port), "--control-token", "sésame"):
        expect(page.get_by_label("Control token")).to_be_focused()
        page.keyboard.type("wrong\n")
        expect(page.locator("#gate")).to_contain_text("That is not this server's control token.")
        page.get_by_label("Control token").fill("sésame")
        page.keyboard.press("Enter")
        expect(page.locator("#plan-name")).to_have_text("free plan")
        expect(page.locator("#gate")).to_be_hidden()

        page.get_by_label("Which token").select_option("qr")
        expect(page.locator("#token")).to_have_value("zk_qr_default")
