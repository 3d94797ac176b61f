import shutil

import pytest
import requests
from playwright.sync_api import expect, sync_playwright

from tests.support import START

expect.set_options(timeout=20_000)  # a busy machine only makes the tests slower


@pytest.fixture(scope="module")  # while Playwright is open, no other test of this process can run an event loop
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A page that fails its test for any script error, or for anything that its content security policy blocks."""
    faults = []
    with browser.new_context(permissions=["clipboard-read"]) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: faults.append(said.text) if "Content Security" in said.text else None)
        yield page
    assert not faults


class Dashboard:
    """The page on one sandbox, and a client of that sandbox."""

    def __init__(self, page, sandbox):
        self.page, self.sandbox = page, sandbox

    def open(self):
        self.page.goto(f"{self.sandbox.url}/_mock/#sandbox={self.sandbox.id}")
        expect(self.page.locator("main")).to_be_visible()
        return self.page

    def poll(self):
        """The page polls at once when its tab comes back, which saves a test the wait."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    def call(self, path="/monitor", method="GET", headers=None, **options):
        headers = {"Authorization": f"Bearer {self.sandbox.token}"} | (headers or {})
        return requests.request(method, self.sandbox.url + path, headers=headers, **options)

    def statuses(self, count, path="/monitor"):
        return [self.call(path).status_code for _ in range(count)]

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def unfold(self, summary):
        self.page.locator("summary", has_text=summary).click()


@pytest.fixture
def board_on(page):
    return lambda server, **options: Dashboard(page, server.sandbox(now=START, **options))


@pytest.fixture
def board(board_on, live):
    """HostTracker's trial plan, which allows 10 reads in the minute that the first one opens."""
    return board_on(live("hosttracker"), plan="trial")
