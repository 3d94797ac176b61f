"""Envelopes, the cache, and how answers follow from requests."""

import json

import pytest

from tests.zactonz.client import CALLS, PAGE

JSON, HTML = "application/json", "text/html; charset=UTF-8"
ELEVEN = ",".join(f"user{number}@example.com" for number in range(11))


@pytest.mark.parametrize(
    ("operation", "fields", "label", "status", "members"),
    [
        ("encodeQr", {"content": None}, HTML, 400, "data"),
        ("encodeQr", {"content": "x" * 2332}, HTML, 500, "data"),
        ("decodeQr", {"image": None}, JSON, 400, "data"),
        ("decodeQrPost", {"image": "http://192.168.0.1/code.png"}, JSON, 401, "data"),
        ("decodeQrPost", {"image": "code.png"}, JSON, 401, "data"),
        ("decodeQrPost", {"image": "not base64 ü", "format": "base64"}, JSON, 401, "data"),
        ("driveLink", {"url": None}, JSON, 400, "data"),
        ("driveLink", {"url": "https://example.com/file/d/1/view"}, JSON, 403, "data"),
        ("screenshotUrl", {"url": None}, HTML, "400", "data"),
        ("screenshotHtml", {"quality": 0}, JSON, "400", "data"),
        ("translate", {"to": "xx"}, JSON, 400, "errors"),
        ("verifyMail", {"emails": " , "}, JSON, "200", "message reason ttr"),
        ("verifyMail", {"emails": ELEVEN}, JSON, "200", "message reason ttr"),
    ],
)
def test_seven_endpoints_fail_inside_http_200_for_no_units(api, operation, fields, label, status, members):
    answer = api.call(operation, **fields)
    body = json.loads(answer.data)
    assert (answer.status_code, answer.content_type, body["status"]) == (200, label, status)
    assert list(body) == ["status", *members.split()]
    assert body[members.split()[0]]
    assert api.units_used() == 0


def test_the_qr_encoder_says_missing_content_and_allows_any_origin(api):
    failure = api.call("encodeQr", content="")
    assert failure.data == b'{"status":400,"data":"Missing content"}'
    assert [it.headers["Access-Control-Allow-Origin"] for it in (failure, api.call("encodeQr"))] == ["*", "*"]


@pytest.mark.parametrize(
    ("operation", "fields", "status", "words"),
    [
        ("dns", {"type": "A,NOPE"}, 400, "type"),
        ("ssl", {"port": 80}, 400, "port"),
        ("ssl", {"host": "10.0.0.1"}, 400, "not public"),
        ("ssl", {"host": "gone.invalid"}, 400, "reached"),
        ("whois", {"domain": "free.invalid"}, 404, "not registered"),
        ("emailDomain", {"domain": "nodot"}, 400, "domain"),
        ("unfurl", {"url": "http://127.0.0.1:81/"}, 400, "not public"),
        ("unfurl", {"url": "printer.local"}, 400, "not public"),
        ("markdown", {"url": "gone.invalid/page"}, 422, "reached"),
        ("markdownPost", {"url": None, "mode": "full"}, 400, "Missing"),
        ("ogImage", {"title": "x" * 121}, 400, "title"),
        ("ogImage", {"logo": "https://gone.invalid/logo.png"}, 422, "reached"),
        ("barcode", {"type": "ean13", "content": "5901234123450"}, 400, "check digit"),
        ("barcode", {"type": "upce", "content": "04252615"}, 400, "check digit"),
        ("barcode", {"type": "code39", "content": "lower"}, 400, "code39"),
        ("screenshotUrl", {"url": "gone.invalid"}, 502, "reached"),
    ],
)
def test_other_failures_have_a_real_status_and_a_message(api, operation, fields, status, words):
    refusal = api.call(operation, **fields)
    assert (refusal.status_code, refusal.json["status"], list(refusal.json)) == (status, status, ["status", "message"])
    assert words in refusal.json["message"]


@pytest.mark.parametrize("operation", ["markdownPost", "screenshotHtml"])
def test_posted_html_may_be_2_mb_on_any_plan(account, operation):
    api = account(plan="business")
    assert [api.call(operation, html="x" * size).status_code for size in (2**21, 2**21 + 1)] == [200, 413]


def test_an_unknown_path_and_a_wrong_method_have_the_usual_failure_form(api):
    assert api.get("/domain/dns").json["status"] == 404
    assert api.get("/translator/").json == {"status": 405, "message": "Method not allowed"}


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("ean13", "5901234123457"),
        ("ean13", "590123412345"),
        ("ean8", "96385074"),
        ("upca", "036000291452"),
        ("upce", "04252614"),
        ("upce", "01234531"),
        ("upce", "01234543"),
        ("upce", "01234565"),
        ("itf14", "15400141288763"),
        ("codabar", "A40156B"),
        ("code39", "AB-12"),
    ],
)
def test_a_barcode_that_keeps_its_symbologys_rules_is_made(api, kind, content):
    assert api.data("barcode", type=kind, content=content, resp="json")["content"] == content


@pytest.mark.parametrize(
    ("operation", "flag", "lifetime"),
    [("unfurl", "from_cache", 3600), ("markdown", "from_cache", 3600), ("ogImage", "cached", 604_800)],
)
def test_an_answer_comes_from_the_cache_until_its_time_is_up(api, operation, flag, lifetime):
    seen = []
    for wait in (0, lifetime - 1, 1, 0):
        api.clock.advance(wait)
        seen.append(api.data(operation, resp="json")[flag])
    assert seen == [False, True, False, True]


@pytest.mark.parametrize("operation", ["unfurl", "markdown", "markdownPost"])
def test_fresh_skips_the_cache_which_is_by_url_and_options(api, account, operation):
    api.call(operation)
    changes = [{"fresh": 1}, {"fresh": 0, "render": "false"}, {"url": f"{PAGE}/2"}, {"render": 1}]
    assert [api.data(operation, **it)["from_cache"] for it in changes] == [False, True, False, False]
    assert account().data(operation)["from_cache"] is False


@pytest.mark.parametrize(
    ("operation", "member", "lifetime"), [("dns", "queried_at", 120), ("emailDomain", "checked_at", 600)]
)
def test_a_cached_lookup_keeps_its_time_and_has_no_fresh(api, operation, member, lifetime):
    assert api.data(operation)[member] == "2030-03-01T09:00:00+00:00"
    api.clock.advance(lifetime - 1)
    assert api.data(operation, fresh=1)[member] == "2030-03-01T09:00:00+00:00"
    assert api.clock.advance(1).isoformat() == api.data(operation)[member]


def test_a_certificate_is_cached_for_ten_minutes_unless_fresh_is_sent(account):
    api = account(now="2030-03-01T23:55:00Z")
    days = api.data("ssl")["days_remaining"]
    api.clock.advance(599)
    assert api.data("ssl")["days_remaining"] == days
    assert api.data("ssl", fresh=1)["days_remaining"] == days - 1


def test_dns_answers_the_types_that_were_asked_for(api):
    assert list(api.data("dns")["records"]) == ["A", "AAAA", "MX", "TXT", "NS", "CNAME", "SOA", "CAA"]
    records = api.data("dns", name="Example.ORG.", type="MX,SRV")["records"]
    assert (list(records), records["MX"][0]["exchange"]) == (["MX", "SRV"], "mail.example.org")
    assert api.data("dns", name="gone.invalid", type="A")["records"] == {"A": []}


def test_whois_reports_the_registrable_domain_and_raw_text_only_from_whois(api):
    rdap, whois = (api.data("whois", domain=it, raw=1) for it in ("www.example.com", "https://a.example.co.uk/b"))
    assert (rdap["domain"], rdap["source"], "raw" in rdap) == ("example.com", "rdap", False)
    assert (whois["domain"], whois["source"], "raw" in whois) == ("example.co.uk", "whois", True)
    assert rdap["created"] <= rdap["updated"] < "2030-03-01T09:00:00Z" < rdap["expires"]


def test_the_verifier_answers_at_the_top_level_with_a_string_status(api):
    body = api.call("verifyMail", emails="ada@example.com, nobody, bob@gone.invalid").json
    assert (body["status"], body["message"], body["reason"]) == ("200", None, "")
    assert body["mails"] == {"ada@example.com": "valid", "nobody": "invalid", "bob@gone.invalid": "invalid"}
    assert len(api.call("verifyMail", emails=ELEVEN.partition(",")[2]).json["mails"]) == 10


def test_markdown_follows_its_options(api):
    whole = api.data("markdown")
    assert ("![" in whole["markdown"], "[More](" in whole["markdown"], whole["truncated"]) == (True, True, False)
    assert "](" not in api.data("markdown", images=0, links=0)["markdown"]
    assert api.data("markdown", max_chars=1000).items() >= {"length": 1000, "truncated": True}.items()
    text = api.call("markdown", format="text")
    assert (text.mimetype, text.text) == ("text/markdown", whole["markdown"])
    assert api.data("markdownPost", url=None, html="<p>Hello</p>")["url"] is None


def test_the_remaining_answers_follow_from_their_requests(api):
    assert api.data("translate") == {"from": "en", "to": "de", "text": "[de] Hello"}
    direct = "https://drive.usercontent.google.com/download?id=1Ab_C-d&export=download"
    assert api.data("driveLink") == api.data("driveLink", url="https://docs.google.com/open?id=1Ab_C-d") == direct
    preview = api.data("unfurl", url="example.org/a", verify_image=1, render=1)
    assert (preview["url"], preview["rendered"], preview["image"]["verified"]) == ("https://example.org/a", True, True)
    report = api.data("emailDomain", domain="ada@example.org", selectors="s1,s2", probe=1)
    assert (report["domain"], report["checked_selectors"]) == ("example.org", ["s1", "s2"])
    assert report["mx"][0]["smtp"]["reachable"]
    rows = api.data("encodeQr", format="text")["text"].split("\n")
    assert (len(rows), {len(it) for it in rows}, set("".join(rows))) == (21, {21}, {"0", "1"})


def test_the_decoder_takes_base64_and_the_mocks_own_links(api):
    assert api.call("decodeQrPost", image="data:image/png;base64,aGVsbG8=", format="base64").json["status"] == 200
    assert api.call("decodeQrPost", image=api.data("encodeQr")["qr"]).json["status"] == 200


@pytest.mark.parametrize("operation", CALLS)
def test_the_same_seed_gives_the_same_bytes_but_for_links(account, operation):
    first, again = (it.call(operation).data.replace(it.sandbox.id.encode(), b"") for it in (account(), account()))
    assert first == again


def test_another_seed_gives_other_answers(account):
    assert account(seed=1).data("unfurl")["title"] != account(seed=2).data("unfurl")["title"]


@pytest.mark.parametrize("now", ["1970-01-01T00:00:00Z", "9999-12-31T23:59:59Z"])
def test_every_endpoint_answers_at_both_ends_of_the_clock(account, now):
    api = account(now=now)
    assert {api.call(operation, resp="json").json["status"] for operation in CALLS} == {200, "200"}
