"""What the dashboard tells a developer about their calls."""

import socket
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.external

MARKUP = "<img/src=x/onerror=window.struck=1><script>window.struck=1</script>"


def test_a_refusal_is_explained_by_its_limit_gauge_exchange_and_wait(board):
    assert board.statuses(10) == [200] * 10
    board.sandbox.clock.advance(15)
    assert board.statuses(1) == [429]
    page = board.open()

    expect(page.locator("#verdict")).to_contain_text(
        "Refused by read_per_minute monitor:read. The trial plan allows 10 per minute (first-call window). "
        "The wait ends in 45s."
    )
    gauge = page.locator("#gauges li").first
    for words in ("read_per_minute", "monitor:read", "spent", "11 / 10", "resets in 45s"):
        expect(gauge).to_contain_text(words)
    expect(page.locator("#gauges li", has_text="monitors")).to_contain_text("3 / 10")
    expect(page.locator("#limits li", has_text="contact:write")).to_have_count(0)
    board.unfold("idle")
    expect(page.locator("#limits li", has_text="contact:write").first).to_contain_text("0 / 5")

    expect(page.locator("#call-11")).to_contain_text("09:00:15.000429GET /monitorread_per_minutewait 45s")
    expect(page.locator("#calls")).to_contain_text("15s passed")
    expect(page.locator("#chart rect.refused, #chart rect.wait")).to_have_count(2)
    expect(page.get_by_role("region", name="Response")).to_contain_text("Retry-After45")
    expect(page.get_by_role("region", name="Response")).to_contain_text('"code": "quota_exceeded"')

    page.locator("#call-10").click()
    expect(page.locator("#exchange")).to_contain_text("No limit refused it.")
    page.get_by_label("Hide successes").check()
    expect(page.locator("#calls .call")).to_have_count(1)

    board.press("Skip the wait")
    expect(page.locator("#verdict")).to_contain_text("The wait is over.")
    assert board.statuses(1) == [200]


def test_a_cap_is_named_with_the_figures_that_it_had_then(board_on, live):
    board = board_on(live("hosttracker"), from_="at-cap")
    assert board.call(method="POST", json={"type": "http", "url": "https://new.example.org"}).status_code == 403
    board.sandbox.set_plan("enterprise")
    expect(board.open().locator("#exchange")).to_contain_text(
        "Refused by the cap on monitors. The business plan allows 25, with 25 in use."
    )


def test_a_finding_links_to_its_calls_even_one_that_is_older_than_the_list(board_on, live):
    board = board_on(live("hosttracker"), plan="unlimited")
    board.sandbox.inject("rate_limited", retry_after=30)
    board.call()
    board.sandbox.clock.advance(5)
    board.call()
    board.sandbox.clock.advance(25)
    assert set(board.statuses(200, "/account")) == {200}
    page = board.open()

    expect(page.locator("#calls-count")).to_have_text("the newest 200 of 202")
    board.press("Show older calls")
    expect(page.locator("#calls-count")).to_have_text("202")
    page.reload()
    page.locator("#findings li", has_text="early-retry").get_by_role("button", name="#2").click()
    expect(page.locator("#exchange")).to_contain_text("rate_limited, again, for coming back early.")
    expect(page.locator("#exchange")).to_be_focused()
    expect(page.locator("#call-2")).to_have_attribute("aria-selected", "true")
    page.locator("#calls").scroll_into_view_if_needed()
    expect(page.locator("#call-2")).to_be_in_viewport()
    expect(page.locator("#call-2")).to_contain_text("early-retry")
    expect(page.locator("#calls")).to_contain_text("5s passed of a wait of 30s")


def test_operations_show_their_scope_and_cost(board):
    page = board.open()
    board.unfold("Operations")
    page.get_by_label("Filter operations").fill("get /account")
    expect(page.locator("tr", has_text="getAccountQuota")).to_contain_text("account:read0 read_per_minute")
    expect(page.locator("tr", has_text="getAccountUsage")).to_contain_text("account:read1 read_per_minute")
    expect(page.locator("tr", has_text="listMonitor")).to_have_count(0)


def test_markup_and_control_characters_stay_text(board_on, live):
    board = board_on(live("hosttracker"), description=MARKUP)
    board.sandbox.inject(status=500, body=f"{MARKUP}\x00\u202e", headers={"Content-Type": "text/html"})
    body = f"{MARKUP}\x1b[2J\x07"
    head = [
        f"PATCH /monitor/<img>?q={MARKUP} HTTP/1.1",
        "Host: localhost",
        f"Authorization: Bearer {board.sandbox.token}",
        f"X-Note: {MARKUP}\x9b",
        f"Content-Length: {len(body)}",
    ]
    with socket.create_connection(("127.0.0.1", urlsplit(board.sandbox.url).port)) as raw:  # a client would escape it
        raw.sendall("\r\n".join([*head, "", body]).encode("latin-1"))
        assert raw.recv(12) == b"HTTP/1.1 500"
    page = board.open()

    for place in ("#verdict", "#calls", "#exchange"):
        expect(page.locator(place)).to_contain_text(f"PATCH /monitor/<img>?q={MARKUP}")
    expect(page.locator("#sandbox")).to_contain_text(MARKUP)
    expect(page.get_by_role("region", name="Request")).to_contain_text(f"x-note{MARKUP}\\u009b")
    expect(page.locator("#exchange pre")).to_have_text([f"{MARKUP}\\u001b[2J\\u0007", f"{MARKUP}\\u0000\\u202e"])
    expect(page.locator("body script, main img, select img")).to_have_count(0)
    assert page.evaluate("window.struck") is None


def test_it_fits_a_narrow_window_and_follows_the_colour_scheme(board):
    board.statuses(11)
    board.call("/" + "long" * 200)
    board.page.set_viewport_size({"width": 340, "height": 700})
    page = board.open()
    page.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    expect(page.locator("#operation-rows tr").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 340

    red = "it => ['color', 'backgroundColor'].map(name => parseInt(getComputedStyle(it)[name].slice(4)))"
    text, paper = page.locator("body").evaluate(red)
    assert text < 60 < 200 < paper
    page.emulate_media(color_scheme="dark")
    text, paper = page.locator("body").evaluate(red)
    assert paper < 60 < 200 < text
