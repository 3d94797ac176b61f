"""The token picks the sandbox, and says what a call may do there."""

import re
from base64 import b64encode

import pytest

from tests.support import InProcess, write

ONE_CALL = "limits: {it: {allow: 1, per: day}}\n"


def basic(pair):
    return {"Authorization": "Basic " + b64encode(pair.encode()).decode()}


@pytest.mark.parametrize(
    "send",
    [
        lambda token: ("/ping", {"Authorization": f"bearer {token}"}),
        lambda token: ("/status", {"Authorization": f"token {token}"}),
        lambda token: ("/keyed", basic(f"{token}:")),
        lambda token: ("/keyed", basic(f"someone:{token}")),
        lambda token: ("/keyed", {"X-Pass": token}),
        lambda token: (f"/keyed?pass={token}", {}),
        lambda token: ("/keyed", {"Cookie": f"theme=dark; pass={token}"}),
    ],
)
def test_a_token_finds_its_sandbox_wherever_it_is_sent(mock, send):
    server = mock(strict_auth=True)
    sandbox = server.sandbox()
    path, headers = send(sandbox.token)
    assert server.http.get(path, headers=headers).status_code == 200
    assert (len(sandbox.requests()), len(server.existing().requests())) == (1, 0)


def test_a_good_token_in_the_wrong_place_is_refused_with_the_right_place(mock):
    api = mock().api()
    refusal = api.get("/ping", token=None, headers={"X-Pass": api.sandbox.token})
    assert (refusal.status_code, refusal.headers["WWW-Authenticate"]) == (401, 'Bearer realm="api"')
    assert "Authorization: Bearer" in refusal.json["message"]


def test_two_sandboxes_share_nothing(mock):
    server = mock(ONE_CALL)
    one, other = server.api(), server.api()
    one.sandbox.inject("unavailable", match={"path": "/status"})
    assert one.post("/projects", {"name": "mine"}).status_code == 201
    one.clock.advance(hours=1)
    assert one.get("/projects").status_code == 429
    listed = other.get("/projects")
    assert (listed.status_code, listed.headers["Date"]) == (200, "Fri, 01 Mar 2030 09:00:00 GMT")
    assert "mine" not in listed.text
    assert other.get("/status").status_code == 429


@pytest.mark.parametrize(
    ("fixture", "options", "status"),
    [("", {}, 200), ("", {"strict_auth": True}, 401), ("sandboxes: {default: {token: ours}}", {}, 401)],
)
def test_any_credential_is_accepted_until_the_server_is_told_otherwise(mock, fixture, options, status):
    assert mock(fixture, **options).api().get("/ping", token="theirs").status_code == status


def test_a_token_whose_sandbox_is_gone_is_refused_even_where_any_is_accepted(mock):
    api = mock().api()
    api.sandbox.delete()
    assert [api.get(path).status_code for path in ("/ping", "/status")] == [401, 401]


def test_a_mistyped_sandbox_header_does_not_land_in_default(mock):
    refusal = mock().http.get("/status", headers={"X-Mock-Sandbox": "tpyo"})
    assert (refusal.status_code, refusal.json["message"]) == (404, "X-Mock-Sandbox names no sandbox: tpyo")


def test_a_revoked_token_is_refused_in_its_own_sandbox(mock):
    server = mock()
    sandbox = server.sandbox()
    server.http.get("/ping", headers={"Authorization": f"Bearer {sandbox.mint_token(revoked=True)}"})
    assert [it["status"] for it in sandbox.requests()] == [401]


def test_a_token_expires_on_the_sandboxs_clock(mock):
    api = mock().api()
    token = api.sandbox.mint_token(expires_at="2030-03-01T10:00:00Z")
    api.clock.advance(3599)
    assert api.get("/ping", token=token).status_code == 200
    api.clock.advance(1)
    assert api.get("/ping", token=token).json["code"] == "token_expired"


def test_a_scope_grants_only_itself_unless_families_are_on(mock):
    api = mock("auth: {scope_families: true}").api()
    writer, family = (api.sandbox.mint_token(scopes=[it]) for it in ("projects:write", "projects"))
    assert api.get("/projects", token=writer).json["code"] == "missing_scope"
    assert api.get("/projects", token=family).status_code == 200


def test_a_token_can_be_tied_to_addresses(mock):
    api = mock().api()
    token = api.sandbox.mint_token(addresses=["127.0.0.2"])
    assert api.get("/ping", token=token).json["code"] == "address_not_allowed"
    assert api.get("/ping", token=token, address="127.0.0.2").status_code == 200


def test_a_suspended_account_is_refused(mock):
    api = mock().api()
    api.sandbox.update_account(suspended=True)
    assert api.get("/ping").status_code == 403


def test_authorization_sent_twice_is_named_as_the_cause(mock):
    api = mock().api()
    for value in (f"Bearer {api.sandbox.token}", basic(f"{api.sandbox.token}:")["Authorization"], "Bearer theirs"):
        refusal = api.get("/ping", headers={"Authorization": f"{value},{value}"})
        assert (refusal.status_code, "more than once" in refusal.json["message"]) == (401, True)
    assert len(api.sandbox.requests()) == 3


@pytest.mark.parametrize(
    ("path", "sent", "challenge"),
    [
        ("/basic", "nothing", r'Basic realm="api"'),
        ("/basic", "dead", r'Basic realm="api"'),
        ("/either", "nothing", r'Basic realm="api", Bearer realm="api"'),
        ("/either", "dead", r'Basic realm="api", Bearer realm="api", error="invalid_token", error_description="[^"]+"'),
        ("/digest", "good", r'Digest realm="api", qop="auth", algorithm=SHA-256, nonce="\w+"'),
        ("/key", "nothing", r'ApiKey realm="api"'),
    ],
)
def test_a_401_has_a_challenge_for_each_alternative(schemes, path, sent, challenge):
    api = schemes.api()
    token = {"nothing": None, "good": api.sandbox.token, "dead": api.sandbox.mint_token(revoked=True)}[sent]
    assert re.fullmatch(challenge, api.get(path, token=token).headers["WWW-Authenticate"])


def test_a_digests_user_name_is_the_token(schemes):
    sandbox = schemes.sandbox()
    schemes.http.get("/digest", headers={"Authorization": f'Digest username="{sandbox.token}", realm="api", nc=01'})
    assert [it["status"] for it in sandbox.requests()] == [200]


@pytest.fixture
def schemes(tmp_path):
    declared = {it: {"type": "http", "scheme": it} for it in ("basic", "bearer", "digest")}
    declared["key"] = {"type": "apiKey", "in": "header", "name": "X-Key"}
    ways = {"/basic": ["basic"], "/either": ["basic", "bearer"], "/digest": ["digest"], "/key": ["key"]}
    ok = {"200": {"description": "Done."}}
    paths = {path: {"get": {"security": [{it: []} for it in names], "responses": ok}} for path, names in ways.items()}
    document = {"openapi": "3.1.0", "paths": paths, "components": {"securitySchemes": declared}}
    return InProcess(write(tmp_path, "api.json", document))
