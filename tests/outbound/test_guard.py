"""Where the server may connect. Other hosts appear only in calls of the pure function."""

import httpx
import pytest

from mockapi.control.launch import launch
from mockapi.core.settings import Settings
from mockapi.outbound.guard import refusal
from mockapi.spec import FileError
from tests.outbound.listener import eventually
from tests.outbound.support import SHOP, attempts, deliveries, fire, settled, subscribe
from tests.support import InProcess, in_process

DEFAULT = Settings(port=8000)


@pytest.mark.parametrize(
    "host", ["127.0.0.1", "127.8.9.1", "localhost", "LocalHost", "[::1]", "[0:0:0:0:0:0:0:1]", "[::ffff:127.0.0.1]"]
)
def test_loopback_is_allowed_but_for_our_own_port(host):
    assert refusal(f"http://{host}:9000/hook", DEFAULT) is None
    assert "own port" in refusal(f"http://{host}:8000/hook", DEFAULT)
    assert "own port" in refusal(f"http://{host}:08000/hook", DEFAULT)
    assert "own port" in refusal(f"https://{host}/hook", Settings(port=443))


@pytest.mark.parametrize(
    "authority",
    [
        *("receiver.example", "192.0.2.1", "[2001:db8::1]", "[::ffff:192.0.2.1]", "0.0.0.0", "[::]", "0"),
        *("127.1", "0177.0.0.1", "0x7f000001", "2130706433", "127.0.0.1.", "localhost.", "app.localhost"),
        *("localhost.example", "127.0.0.1.example", "127.0.0.1@receiver.example", "localhost:80@receiver.example"),
        *("receiver.example#@127.0.0.1", "receiver.example?@127.0.0.1", "127.0.0.1\\@receiver.example"),
        *("127.0.0.1%2ereceiver.example", "local\nhost", "127.0.0.1:99999", "127.0.0.1:0", "[::1", ""),
    ],
)
def test_what_only_looks_local_is_refused(authority):
    assert refusal(f"http://{authority}/hook", DEFAULT)


@pytest.mark.parametrize("url", ["file:///hook", "ftp://127.0.0.1/", "//127.0.0.1/", "/hook", "127.0.0.1:9000", ""])
def test_only_absolute_http_urls_are_called(url):
    assert "absolute http" in refusal(url, DEFAULT)


def test_a_named_host_is_allowed_exactly():
    settings = Settings(allow_outbound=["Receiver.example", "build:9000", "2001:db8::1", "bücher.example"])
    allowed = ["receiver.example", "RECEIVER.example:8000", "build:9000", "[2001:db8:0::1]:1", "xn--bcher-kva.example"]
    assert [refusal(f"https://{it}/", settings) for it in allowed] == [None] * 5
    for it in ["a.receiver.example", "receiver.example.example", "build:9001", "build"]:
        assert "--allow-outbound" in refusal(f"https://{it}/", settings)


def test_the_upstream_is_allowed_within_its_origin_and_path():
    settings = Settings(upstream="https://staging.example/v1")
    assert refusal("https://staging.example/v1/hook", settings) is None
    for path in ["/admin", "/v10", "/v1/../admin", "/v1/%2e%2e/admin", "/v1/..%2fadmin", ":444/v1/hook"]:
        assert refusal(f"https://staging.example{path}", settings)


def test_no_option_allows_a_url_from_a_foreign_page():
    assert "another web page" in refusal("http://127.0.0.1:9000", Settings(allow_outbound=["127.0.0.1"]), foreign=True)


def test_a_host_that_was_not_allowed_can_be_subscribed_but_is_not_called(listener):
    api, url = in_process(SHOP).api(), listener.url.replace("127.0.0.1", "127.1")  # which would reach the listener
    subscribe(api, url)
    fire(api)
    [delivery] = deliveries(api)
    assert (delivery["state"], delivery["attempts"], listener.calls) == ("not_sent", [], [])
    assert "--allow-outbound 127.1" in delivery["reason"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://page.example"},
        {"Origin": "null"},
        {"Host": "page.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_url_that_a_foreign_page_gave_is_not_called_then_or_later(listener, headers):
    api = in_process(SHOP).api()
    order = api.post("/v1/orders", {"item": "tea", "notify": listener.url}, headers=headers).json
    assert api.patch(f"/v1/orders/{order['id']}", {"item": "cup"}).json["notify"] == listener.url
    assert api.post("/v1/exports?job=1", {"url": listener.url}, headers=headers).status_code == 202
    assert [it["state"] for it in deliveries(api)] == ["not_sent"] * 2
    assert listener.calls == []


def test_the_same_stored_url_is_called_when_the_users_program_gave_it(listener):
    api = in_process(SHOP).api()
    order = api.post("/v1/orders", {"item": "tea", "notify": listener.url}).json
    api.patch(f"/v1/orders/{order['id']}", {"item": "cup"})
    assert settled(api)[0]["state"] == "delivered"


@pytest.mark.parametrize("status", [302, 307])
def test_a_redirect_is_a_failure_and_is_not_followed(listener, other, status):
    api = in_process(SHOP).api()
    listener.act = lambda visit: visit.answer(status, b"", ("Location", other.url))
    subscribe(api, listener.url)
    fire(api)
    assert attempts(api, 1)[0]["status"] == status
    assert (deliveries(api)[0]["state"], other.calls) == ("pending", [])


def test_a_proxy_in_the_environment_is_not_used(listener, other, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, other.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    api = in_process(SHOP).api()
    subscribe(api, listener.url)
    fire(api)
    settled(api)
    assert (len(listener.calls), other.calls) == (1, [])


def test_the_port_that_was_bound_is_not_called_even_by_an_allowed_name():
    with launch(str(SHOP), "--allow-outbound", "0x7f000001") as server, httpx.Client(base_url=server.url) as http:
        own = "/_mock/sandboxes/default"
        for url in (server.url, server.url.replace("127.0.0.1", "0x7f000001")):
            http.post(f"{own}/webhooks", json={"url": f"{url}/v1/orders"})
        http.post(f"{own}/events", json={"event": "order.created"})
        found = eventually(lambda: (it := http.get(f"{own}/deliveries").json()["deliveries"])[1]["attempts"] and it)
        assert "own port" in found[0]["reason"]
        assert "own port" in found[1]["attempts"][0]["error"]
        assert http.get(f"{own}/requests").json()["requests"] == []


@pytest.mark.parametrize("host", ["http://receiver.example", "*", "*.example", "receiver.example/hook", "build:x", ""])
def test_a_bad_allow_outbound_stops_the_start(host):
    with pytest.raises(FileError, match=r"^--allow-outbound: .* is not a host\. [^\n]*$"):
        InProcess(SHOP, allow_outbound=[host])
