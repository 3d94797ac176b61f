"""What a page from another origin can and cannot do, in a real browser."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

pytestmark = pytest.mark.external


@pytest.fixture
def stranger(page, tmp_path):
    """The page, on a second server of our own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            yield page
        finally:
            server.shutdown()


def test_it_can_call_the_mocked_api_and_read_its_limit_headers(board, stranger):
    call = """async ([url, token]) => {
        const answer = await fetch(url + "/monitor", {headers: {Authorization: "Bearer " + token}});
        return [answer.status, ...["RateLimit-Remaining", "Retry-After"].map(name => answer.headers.get(name))];
    }"""
    answers = [stranger.evaluate(call, [board.sandbox.url, board.sandbox.token]) for _ in range(11)]
    assert answers == [*([200, str(left), None] for left in range(9, -1, -1)), [429, "0", "60"]]


def test_it_can_neither_read_nor_drive_the_control_api(board, stranger):
    board.call()
    before = board.sandbox.call("GET", "")
    url = f"{board.sandbox.url}/_mock/sandboxes/{board.sandbox.id}"
    attempt = "([url, how]) => fetch(url, how).then(answer => answer.type, error => error.name)"
    advance = {"method": "POST", "body": '{"advance": 60}'}

    assert stranger.evaluate(attempt, [url, {}]) == "TypeError"
    assert stranger.evaluate(attempt, [url, {"method": "DELETE"}]) == "TypeError"
    assert stranger.evaluate(attempt, [f"{url}/clock", advance]) == "TypeError"
    # These two need no preflight, so the browser sends them and only the server can refuse.
    stranger.evaluate(attempt, [f"{url}/clock", advance | {"mode": "no-cors"}])
    stranger.set_content(f'<form method="post" action="{url}/reset"><button>Go</button></form>')
    with stranger.expect_response(f"{url}/reset") as posted:
        stranger.get_by_role("button").click()
    assert posted.value.status == 403
    assert board.sandbox.call("GET", "") == before
