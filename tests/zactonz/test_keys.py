import re

import pytest

from tests.support import in_process
from tests.zactonz.client import CALLS, Client, figures

UNKNOWN = "zk_domain_unknown"


def test_an_account_has_a_key_for_each_product_that_the_vendors_clients_would_accept(api):
    assert api.sandbox.tokens.keys() == {product for product, *_ in CALLS.values()}
    assert api.sandbox.token == api.sandbox.tokens["domain"]
    server = api.sandbox.server
    for sandbox in [api.sandbox, *map(server.existing, server.app.site.engine.profile.fixture.sandboxes)]:
        assert all(re.fullmatch("zk_[a-z]+_[A-Za-z0-9]+", key) for key in sandbox.tokens.values())


@pytest.mark.parametrize("operation", [it for it in CALLS if it != "getMe"])
def test_another_products_key_is_a_real_403_and_costs_nothing(api, operation):
    refusal = api.call(operation, token=api.sandbox.tokens["qr" if operation == "ogImage" else "og"])
    assert (refusal.status_code, refusal.mimetype) == (403, "application/json")
    assert refusal.json == {"status": 403, "message": "This API key is not licensed for this endpoint"}
    assert (figures(refusal)["X-RateLimit-Remaining"], api.units_used()) == (30, 0)


def test_a_missing_unknown_or_revoked_key_is_401_without_figures(api):
    for key in (None, UNKNOWN, api.sandbox.mint_token(revoked=True)):
        refusal = api.call("dns", token=key)
        assert (refusal.status_code, figures(refusal)) == (401, {})
        assert refusal.json == {"status": 401, "message": "Missing or invalid API key"}


def test_a_key_turns_406_when_it_expires_on_the_sandboxs_clock(api):
    key = api.sandbox.mint_token(scopes=["qr"], expires_at="2030-03-01T10:00:00Z")
    api.clock.advance(3599)
    assert api.call("encodeQr", token=key).json["status"] == 200
    api.clock.advance(1)
    refusal = api.call("encodeQr", token=key)
    assert (refusal.status_code, refusal.json) == (406, {"status": 406, "message": "API key expired"})


def test_the_eleventh_failed_lookup_from_an_address_is_429_until_the_minute_ends(api):
    api.clock.advance(20)
    assert api.repeat(10, "dns", token=UNKNOWN) == [401] * 10
    refusal = api.call("dns", token=UNKNOWN)
    assert refusal.json == {"status": 429, "message": "Too many requests"}
    assert (refusal.status_code, refusal.headers["Retry-After"], figures(refusal)) == (429, "40", {})
    assert api.call("dns", token=UNKNOWN, address="192.0.2.7").status_code == 401
    assert api.call("dns").status_code == 200
    api.clock.advance(40)
    assert api.call("dns", token=UNKNOWN).status_code == 401


def test_valid_keys_never_count_as_failed_lookups(api):
    assert api.repeat(15, "dns") + api.repeat(15, "dns", token=api.sandbox.tokens["qr"]) == [200] * 15 + [403] * 15
    assert api.repeat(10, "dns", token=UNKNOWN) == [401] * 10


@pytest.mark.parametrize("operation", ["translate", "verifyMail"])
def test_two_legacy_endpoints_take_the_key_in_the_form_but_the_header_wins(api, operation):
    key = api.sandbox.tokens[CALLS[operation][0]]
    assert figures(api.call(operation, token=None, key=key))["X-Quota-Day-Remaining"] == 498
    assert api.call(operation, token=UNKNOWN, key=key).status_code == 401


def test_no_other_endpoint_takes_the_key_as_a_field(api):
    assert api.call("markdownPost", token=None, key=api.sandbox.tokens["markdown"]).status_code == 401
    assert api.call("dns", token=None, key=api.sandbox.token).status_code == 401


@pytest.mark.parametrize(
    ("name", "secret", "status", "header", "value"),
    [
        ("default", "default", 200, "X-RateLimit-Limit", "30"),
        ("starter", "starter", 200, "X-RateLimit-Limit", "120"),
        ("pro", "pro", 200, "X-RateLimit-Limit", "300"),
        ("business", "business", 200, "X-RateLimit-Limit", "600"),
        ("unlimited", "unlimited", 200, "X-RateLimit-Limit", "1000000000"),
        ("slow", "slow", 200, "X-RateLimit-Limit", "30"),
        ("day-spent", "dayspent", 429, "X-Quota-Day-Remaining", "0"),
        ("month-spent", "monthspent", 429, "X-Quota-Month-Remaining", "0"),
        ("soft", "soft", 200, "X-Quota-Exceeded", "soft"),
        ("suspended", "suspended", 403, "X-RateLimit-Remaining", "30"),
        ("bad-keys", "expired", 406, "X-RateLimit-Limit", "30"),
        ("bad-keys", "revoked", 401, "X-RateLimit-Limit", None),
    ],
)
def test_the_ready_made_sandboxes_answer_to_their_documented_keys(name, secret, status, header, value):
    server = in_process("zactonz")
    sandbox = server.existing(name)
    sandbox.reset()
    answer = Client(server, sandbox).call("dns", token=f"zk_domain_{secret}")
    assert (answer.status_code, answer.headers.get(header)) == (status, value)
