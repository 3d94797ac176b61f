"""What goes to the upstream, and what comes back."""

import gzip
import json
import ssl
from base64 import b64encode

import pytest
import trustme

from mockapi.spec import FileError
from tests.outbound.listener import Listener, free_port
from tests.outbound.support import LIBRARY, control
from tests.support import InProcess, write

BOOK = {"id": 1, "title": "Emma"}


def fixture(folder, **keys):
    return write(folder, "mock.json", {"spec": str(LIBRARY), **keys})


def test_a_call_and_its_answer_pass_unchanged_on_one_connection(proxy, listener):
    listener.act = lambda it: it.answer(
        201, b'{ "id":1, "title": "Emma" }', ("Set-Cookie", "a=1"), ("Set-Cookie", "b=2")
    )
    api, body = proxy(), b'{"title":  "\xc3\x89mma"}'
    for _ in range(3):
        answer = api.post("/v1/books?x=a%2Fb+c&x", data=body, content_type="application/json", headers={"X-Own": "1"})
    assert (answer.status_code, answer.data) == (201, b'{ "id":1, "title": "Emma" }')
    assert answer.headers.getlist("Set-Cookie") == ["a=1", "b=2"]
    heard = listener.calls[-1]
    assert (heard.method, heard.path, heard.body, heard.headers["x-own"]) == (
        "POST",
        "/v1/books?x=a%2Fb+c&x",
        body,
        "1",
    )
    assert "cookie" not in heard.headers
    assert len({it.peer for it in listener.calls}) == 1
    assert api.sandbox.requests()[-1]["upstream"] is True


def test_only_admitted_valid_calls_go_upstream(proxy, listener):
    api = proxy(limit=["2/minute"])
    assert api.get("/v1/books", token=None).status_code == 401
    assert api.post("/v1/books", {}).status_code == 400
    assert api.get("/v1/admin").status_code == 404
    api.clock.advance(60)
    assert api.statuses(3, "/v1/files/a") == [200, 200, 429]
    assert len(listener.calls) == 2


def test_stubs_faults_pinned_answers_and_handlers_come_first(proxy, listener, tmp_path):
    source = "def get_book(call):\n    return {'id': 7, 'title': 'Own'} if call.params['id'] == 7 else None"
    handlers = str(write(tmp_path, "handlers.py", source))
    api = proxy(fixture(tmp_path, handlers=handlers, answers={"listBooks": {"body": []}}))
    control(api, "POST", "stubs", {"match": {"operation": "addBook"}, "body": {"title": "Stub"}})
    assert api.post("/v1/books", {"title": "Emma"}).json["title"] == "Stub"
    assert api.get("/v1/books").json == []
    assert api.get("/v1/books/7").json["title"] == "Own"
    api.sandbox.inject("unavailable")
    assert api.statuses(2, "/v1/books/8") == [503, 200]
    assert [it.path for it in listener.calls] == ["/v1/books/8"]


def test_a_list_that_a_sandbox_stocks_is_the_mocks_own(listener):
    api = InProcess(LIBRARY, upstream=listener.url).api(stock={"operation": "listBooks", "count": 3})
    assert len(api.get("/v1/books").json) == 3
    api.get("/v1/books/1")
    assert [it.path for it in listener.calls] == ["/v1/books/1"]


def test_oauth_stays_the_mocks_and_its_access_token_is_not_sent(proxy, listener, tmp_path):
    flows = {"clientCredentials": {"tokenUrl": "https://api.example/token", "scopes": {}}}
    document = {
        "openapi": "3.1.0",
        "security": [{"oauth": []}],
        "components": {"securitySchemes": {"oauth": {"type": "oauth2", "flows": flows}}},
        "paths": {"/me": {"get": {"responses": {"200": {"description": ""}}}}},
    }
    api = proxy(write(tmp_path, "api.json", document))
    form = {"grant_type": "client_credentials", "client_id": "app", "client_secret": api.sandbox.token}
    access = api.post("/token", data=form, token=None).json["access_token"]
    assert api.get("/me", token=access).status_code == 200
    assert [(it.path, "authorization" in it.headers) for it in listener.calls] == [("/me", False)]


def test_the_mocks_tokens_are_never_sent_wherever_they_came(proxy, listener, tmp_path):
    api = proxy(fixture(tmp_path, sandboxes={"brief": {"token": "abc"}}))
    for token in (api.sandbox.token, "abc"):
        basic = b64encode(f"{token}:".encode()).decode()
        api.get("/v1/books", token=token, headers={"X-Api-Key": token})
        api.get("/v1/books", token=None, headers={"Authorization": f"Basic {basic}"})
        api.get(f"/v1/books?card={token}&q=ab", token=None)
        api.get("/v1/books", token=None, headers={"Cookie": f"visit={token}; theme=dark"})
        api.put("/v1/files/a", data={"token": token, "page": "2"})
    api.put("/v1/files/a", {"note": f"is {api.sandbox.token}"})
    assert len(listener.calls) == 11
    for heard in listener.calls:
        assert not heard.headers.keys() & {"authorization", "x-api-key", "x-mock-sandbox"}
        assert all(it not in f"{heard.path} {heard.headers} {heard.body}" for it in (api.sandbox.token, "abc"))
    assert (listener.calls[2].path, listener.calls[3].headers["cookie"]) == ("/v1/books?q=ab", "theme=dark")
    assert listener.calls[4].body == b"page=2"
    api.get("/v1/books?q=abc", token="abc")
    assert listener.calls[-1].path == "/v1/books?q=abc"


def test_a_real_credential_passes_unless_the_option_gives_one(proxy, listener):
    proxy().get("/v1/books", token="the-clients-own")
    proxy(upstream_header=["Authorization: Bearer staging", "X-Env:  a, b "]).get("/v1/books", token="the-clients-own")
    assert [it.headers["authorization"] for it in listener.calls] == ["Bearer the-clients-own", "Bearer staging"]
    assert listener.calls[1].headers["x-env"] == "a, b"


def test_hop_by_hop_headers_stop_in_both_directions(proxy, listener):
    hops = {
        "Connection": "X-Hop",
        "X-Hop": "1",
        "Keep-Alive": "timeout=5",
        "Proxy-Authorization": "x",
        "TE": "trailers",
    }
    listener.act = lambda it: it.answer(200, b"", *hops.items())
    answer = proxy().get("/v1/files/a", headers=hops | {"X-Forwarded-Host": "other", "X-Original-URL": "/admin"})
    assert listener.calls[0].headers.keys() == {"host", "user-agent", "accept-encoding"}
    assert not any(name in answer.headers for name in hops)


def test_compressed_bodies_are_passed_on_plain(proxy, listener):
    listener.act = lambda it: it.answer(201, gzip.compress(json.dumps(BOOK).encode()), ("Content-Encoding", "gzip"))
    headers = {"Content-Encoding": "gzip", "Content-Type": "application/json"}
    answer = proxy().post("/v1/books", data=gzip.compress(b'{"title":"Emma"}'), headers=headers)
    assert (answer.json, answer.headers.get("Content-Encoding")) == (BOOK, None)
    assert (listener.calls[0].body, listener.calls[0].headers.get("content-encoding")) == (b'{"title":"Emma"}', None)


def test_head_keeps_the_length_and_an_etag_is_the_upstreams(proxy, listener):
    listener.act = lambda it: it.answer(200, b"12345", ("ETag", '"v7"'), content_type="text/plain")
    api = proxy(dialect="github")
    assert api.request("HEAD", "/v1/files/a").headers["Content-Length"] == "5"
    assert api.get("/v1/files/a").headers["ETag"] == '"v7"'


def test_the_mocks_limit_headers_replace_the_upstreams(proxy, listener):
    listener.act = lambda it: it.answer(200, b"", ("x-ratelimit-remaining", "999"), ("RateLimit-Policy", "1000;w=60"))
    answer = proxy(limit=["5/minute"]).get("/v1/files/a")
    assert answer.headers.getlist("X-RateLimit-Remaining") == ["4"]
    assert "RateLimit-Policy" not in answer.headers
    assert proxy().get("/v1/files/a").headers["RateLimit-Policy"] == "1000;w=60"


def test_the_upstreams_own_429_is_passed_on_and_judged(proxy, listener):
    listener.act = lambda it: it.answer(429, {"slow": "down"}, ("retry-after", "30"))
    hasty, patient = proxy(limit=["50/minute"]), proxy(limit=["50/minute"])
    for api, wait in ((hasty, 5), (patient, 30)):
        answer = api.get("/v1/files/a")
        assert (answer.status_code, answer.json, answer.headers["Retry-After"]) == (429, {"slow": "down"}, "30")
        api.clock.advance(wait)
        api.get("/v1/files/a")
    assert [it["rule"] for it in control(hasty, "GET", "report")["findings"]] == ["early-retry"]
    assert control(patient, "GET", "report")["findings"] == []


def test_a_retry_after_date_keeps_its_distance_on_the_sandboxs_clock(proxy, listener):
    dates = b"Date: Mon, 01 Jan 2024 12:00:00 GMT\r\nRetry-After: Mon, 01 Jan 2024 12:02:00 GMT\r\n"
    listener.act = lambda it: it.wfile.write(b"HTTP/1.1 503 Busy\r\n%bContent-Length: 0\r\n\r\n" % dates) and None
    assert proxy().get("/v1/files/a").headers["Retry-After"] == "Fri, 01 Mar 2030 09:02:00 GMT"


@pytest.mark.parametrize(
    ("base", "called", "reached"),
    [
        ("", "/v1/books/1", "/v1/books/1"),
        ("/", "/books/1", "/books/1"),
        ("/v1", "/v1/books/1", "/v1/books/1"),
        ("/stage/api/", "/v1/books/1", "/stage/api/books/1"),
        ("/stage/api", "/books/1", "/stage/api/books/1"),
        ("/stage", "/v1/files/a%2Fb%20..c", "/stage/files/a%2Fb%20..c"),
    ],
)
def test_the_upstreams_path_takes_the_place_of_the_documents(proxy, listener, base, called, reached):
    proxy(upstream=listener.url + base).get(called)
    assert listener.calls[0].path == reached


@pytest.mark.parametrize(
    "name",
    ["..", "%2e%2e", ".%2E", "..%2f..%2fadmin", "%252e%252e%252fadmin", "..%5cadmin", "..;x", "a%2f..%2f..", "..%00"],
)
def test_no_path_leads_out_of_the_upstreams(proxy, listener, name):
    assert proxy(upstream=f"{listener.url}/stage").get(f"/v1/files/{name}").status_code in (400, 404)
    assert listener.calls == []


def test_links_lead_back_to_the_mock_and_a_redirect_is_the_clients_to_follow(proxy, listener, other):
    here = f"{listener.url}/stage"
    links = f'<{here}/books?page=2>; rel="next", </stage/books>; rel="first", <{other.url}/stage>; rel="help"'
    page = {"next": f"{here}/books?page=2", "homepage": f"{here}/x"}
    listener.act = lambda it: it.answer(302, page, ("Location", f"{here}/books/1"), ("Link", links))
    answer = proxy(upstream=here).get("/v1/files/a")
    assert (answer.status_code, answer.headers["Location"]) == (302, "http://localhost/v1/books/1")
    assert answer.headers["Link"] == (
        f'<http://localhost/v1/books?page=2>; rel="next", </v1/books>; rel="first", <{other.url}/stage>; rel="help"'
    )
    assert answer.json == page | {"next": "http://localhost/v1/books?page=2"}
    assert (len(listener.calls), other.calls) == (1, [])
    listener.act = lambda it: it.answer(201, b"", ("Location", "https://library.example/v1/books/2"))
    assert proxy().get("/v1/files/a").headers["Location"] == "http://localhost/v1/books/2"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://page.example"},
        {"Origin": "null"},
        {"Host": "page.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_foreign_page_is_refused_and_costs_nothing(proxy, listener, headers):
    api = proxy(limit=["1/minute"], upstream_header=["Authorization: Bearer staging"])
    assert api.get("/v1/files/a", headers=headers).status_code == 403
    assert listener.calls == []
    assert api.get("/v1/files/a").status_code == 200


def test_allow_host_lets_a_named_page_in(proxy, listener):
    api = proxy(allow_host=["page.example"])
    assert api.get("/v1/files/a", headers={"Origin": "https://page.example:3000"}).status_code == 200
    assert api.get("/v1/files/a", headers={"Host": "page.example"}).status_code == 200
    assert "--allow-host other.example" in api.get("/v1/files/a", headers={"Origin": "https://other.example"}).text
    assert {it.headers["host"] for it in listener.calls} == {listener.url.removeprefix("http://")}


def cut_off(visit):
    visit.begin(200, ("Content-Length", 100), content_type="application/json")
    visit.wfile.write(b'{"id":')
    visit.close_connection = True


def cut_off_in_chunks(visit):
    visit.begin(200, ("Transfer-Encoding", "chunked"), content_type="application/json")
    visit.chunk(b'{"id":')
    visit.close_connection = True


def babbles(visit):
    visit.wfile.write(b"220 ready\r\n\r\n")


def stalls(visit):
    visit.begin(200, ("Content-Length", 100))
    visit.server.released.wait(60)


@pytest.mark.parametrize(
    ("act", "status", "cause"),
    [
        (lambda it: setattr(it, "close_connection", True), 502, "was closed"),
        (cut_off, 502, "was closed"),
        (cut_off_in_chunks, 502, "was closed"),
        (babbles, 502, "not valid HTTP"),
        (lambda it: it.server.released.wait(60) and 200, 504, "within 0.3 s"),
        (stalls, 504, "within 0.3 s"),
    ],
)
def test_a_failing_upstream_is_named_and_frees_the_quota_and_the_key(proxy, listener, tmp_path, act, status, cause):
    target = fixture(tmp_path, idempotency="Idempotency-Key")
    api = proxy(target, limit=["1/minute"], upstream_timeout=0.3 if status == 504 else 30)
    listener.act = act
    answer = api.post("/v1/books", {"title": "Emma"}, headers={"Idempotency-Key": "one"})
    assert (answer.status_code, answer.headers["X-RateLimit-Remaining"]) == (status, "1")
    assert cause in answer.json["message"]
    listener.act = lambda it: it.answer(201, BOOK)
    assert api.post("/v1/books", {"title": "Emma"}, headers={"Idempotency-Key": "one"}).status_code in (201, 504)
    assert len(listener.heard(2)) == 2


def test_an_upstream_that_is_down_gives_502(proxy):
    answer = proxy(upstream=f"http://127.0.0.1:{free_port()}").get("/v1/books")
    assert (answer.status_code, answer.json["code"]) == (502, "bad_gateway")
    assert "connection refused" in answer.json["message"]


def test_a_certificate_that_nobody_vouches_for_is_refused(proxy):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(tls)
    with Listener(tls) as secure:
        answer = proxy(upstream=secure.url).get("/v1/books")
    assert (answer.status_code, secure.calls) == (502, [])
    assert "TLS certificate was refused" in answer.json["message"]


@pytest.mark.parametrize(
    ("options", "line"),
    [
        ({"upstream": "localhost:9000"}, "--upstream: This is not an http or https URL"),
        ({"upstream": "ftp://127.0.0.1"}, "--upstream: This is not an http or https URL"),
        ({"upstream": "http://me:hunter2@127.0.0.1:9"}, "--upstream: The URL has a login"),
        ({"upstream": "http://localhost:8000"}, "--upstream: Port 8000 is mockapi's own"),
        ({"upstream": "http://127.0.0.1:9", "upstream_header": ["Bearer hunter2"]}, "--upstream-header: Number 1"),
        ({"upstream": "http://127.0.0.1:9", "upstream_header": ["A: b\r\nC: hunter2"]}, "--upstream-header: Number 1"),
        ({"upstream_header": ["A: b"]}, "--upstream-header needs --upstream"),
        ({"record": "calls.yaml"}, "--record needs --upstream"),
    ],
)
def test_a_bad_option_stops_the_start_with_one_line(options, line):
    with pytest.raises(FileError) as raised:
        InProcess(LIBRARY, **options)
    assert str(raised.value).startswith(line)
    assert not any(it in str(raised.value) for it in ("\n", "hunter2"))
