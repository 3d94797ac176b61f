"""Each grant, and its errors, as RFC 6749, 7009, 7636 and 8628 have them."""

import pytest

from tests.oauth.conftest import CALLBACK, PKCE, VERIFIER, Client, refusal

DEVICE = "urn:ietf:params:oauth:grant-type:device_code"


def test_client_credentials_give_an_hour_in_the_secrets_sandbox(client):
    answer = client.token("client_credentials", client.auth, scope="notes:read")
    token = answer.json["access_token"]
    assert answer.json == {"access_token": token, "token_type": "Bearer", "expires_in": 3600, "scope": "notes:read"}
    assert (answer.headers["Cache-Control"], answer.headers["Pragma"]) == ("no-store", "no-cache")
    client.clock.advance(3599)
    assert client.get(token).status_code == 200
    client.clock.advance(1)
    expired = client.get(token)
    assert expired.status_code == 401
    assert expired.headers["WWW-Authenticate"].startswith('Bearer realm="api", error="invalid_token"')
    assert [(it["operation"], it["status"]) for it in client.sandbox.requests()] == [
        ("oauthToken", 200),
        ("listNotes", 200),
        ("listNotes", 401),
    ]


def test_a_token_has_the_scopes_asked_for_or_else_all(client):
    refused = client.get(client.access(scope="notes:read"), "/v1/sync", "POST")
    assert refused.status_code == 403
    assert refused.headers["WWW-Authenticate"] == 'Bearer realm="api", error="insufficient_scope", scope="notes:write"'
    assert client.get(client.access(), "/v1/sync", "POST").status_code == 200


def test_a_token_has_no_more_than_its_secret(client):
    client.auth = ("app", client.sandbox.mint_token(scopes=["notes:read"]))
    assert refusal(client.token("client_credentials", client.auth, scope="notes:write")) == (400, "invalid_scope")
    assert client.get(client.access(), "/v1/sync", "POST").status_code == 403


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("", "invalid_request"),
        ("grant_type=", "invalid_request"),
        ("grant_type=magic", "unsupported_grant_type"),
        ("grant_type=implicit", "unsupported_grant_type"),
        ("grant_type=client_credentials&grant_type=client_credentials", "invalid_request"),
        ("grant_type=client_credentials&client_secret=too", "invalid_request"),
        ("grant_type=client_credentials&client_id=another", "invalid_request"),
        ("grant_type=client_credentials&scope=notes:read,notes:write", "invalid_scope"),
        ("grant_type=client_credentials&scope=%22%E2%82%AC", "invalid_scope"),
        ("grant_type=client_credentials&pad=" + "x" * 20_000, "invalid_request"),
        ("grant_type=password&username=ada", "invalid_request"),
        ("grant_type=refresh_token", "invalid_request"),
        ("grant_type=refresh_token&refresh_token=made-up", "invalid_grant"),
        ("grant_type=authorization_code&code=made-up", "invalid_grant"),
    ],
    ids=lambda value: value[:60],
)
def test_a_bad_token_request_gets_its_error_and_no_token(client, body, error):
    answer = client.http.post(
        "/oauth/token", data=body, auth=client.auth, content_type="application/x-www-form-urlencoded"
    )
    assert refusal(answer) == (400, error)
    assert all(" " <= it <= "~" and it not in '"\\' for it in answer.json["error_description"])
    assert client.sandbox.call("GET", "/tokens")["total"] == 1
    assert len(client.sandbox.requests()) == 1


def test_parameters_must_come_as_a_posted_form(client, client_of):
    asked = {"grant_type": "client_credentials"}
    assert refusal(client.http.post("/oauth/token", json=asked, auth=client.auth)) == (400, "invalid_request")
    assert refusal(client.http.post("/oauth/token", query_string=asked, auth=client.auth)) == (400, "invalid_request")
    assert client.http.get("/oauth/token").headers["Allow"] == "POST"
    other = client_of("oauth: {json: true}")
    assert other.http.post("/oauth/token", json=asked, auth=other.auth).status_code == 200


def test_a_client_that_is_not_known_is_challenged(client_of):
    client = client_of("", strict_auth=True)
    dead = client.sandbox.mint_token(revoked=True)
    for auth in (None, ("app", "wrong"), (client.secret, "wrong"), ("app", dead), ("app", client.access())):
        answer = client.token("client_credentials", auth)
        assert (*refusal(answer), answer.headers["WWW-Authenticate"]) == (401, "invalid_client", 'Basic realm="api"')
    assert refusal(client.token("password", username="ada", password="wrong")) == (400, "invalid_grant")
    assert client.token("client_credentials", client_id="app", client_secret=client.secret).status_code == 200


@pytest.mark.parametrize("path", ["/oauth/token", "/oauth/refresh", "/v1/oauth/token"])
def test_a_refresh_token_works_once(client, path):
    first = client.log_in()
    second = client.refresh(first["refresh_token"], path=path).json
    assert refusal(client.refresh(first["refresh_token"])) == (400, "invalid_grant")
    assert client.sandbox.requests()[-1]["oauth"]["state"] == "spent"
    assert [client.get(it["access_token"]).status_code for it in (first, second)] == [200, 200]
    assert client.refresh(second["refresh_token"]).status_code == 200


def test_the_sandboxs_token_is_the_first_refresh_token(client):
    assert client.get(client.refresh(client.secret).json["access_token"]).status_code == 200
    assert refusal(client.refresh(client.secret)) == (400, "invalid_grant")
    assert client.get(client.secret).status_code == 200
    client.sandbox.reset()
    assert client.refresh(client.secret).status_code == 200


def test_a_refresh_may_narrow_the_scope_for_one_token_and_a_refused_one_spends_nothing(client):
    both = client.log_in(scope="notes:read notes:write")["refresh_token"]
    narrowed = client.refresh(both, scope="notes:read").json
    assert narrowed["scope"] == "notes:read"
    assert client.refresh(narrowed["refresh_token"]).json["scope"] == "notes:read notes:write"
    reader = client.log_in(scope="notes:read")["refresh_token"]
    assert refusal(client.refresh(reader, scope="notes:write")) == (400, "invalid_scope")
    assert client.refresh(reader).status_code == 200


def test_a_refresh_token_is_bound_to_its_client(client):
    token = client.log_in(auth=client.auth)["refresh_token"]
    assert refusal(client.refresh(token)) == (401, "invalid_client")
    assert refusal(client.refresh(token, ("app", "wrong"))) == (401, "invalid_client")
    assert refusal(client.refresh(token, ("another", client.secret))) == (400, "invalid_grant")
    assert refusal(client.refresh(token, Client(client.server).auth)) == (400, "invalid_grant")
    assert client.refresh(token, client.auth).status_code == 200


def test_one_kind_of_token_does_not_pass_for_another(client):
    tokens = client.log_in()
    assert client.get(tokens["refresh_token"]).status_code == 401
    assert client.get(client.authorize()["code"]).status_code == 401
    assert refusal(client.refresh(tokens["access_token"])) == (400, "invalid_grant")


def test_the_fixture_sets_lifetimes_and_rotation(client_of):
    client = client_of("oauth: {expires_in: 5m, refresh_expires_in: 1d, rotate: false}")
    first = client.log_in()
    assert first["expires_in"] == 300
    assert ["refresh_token" in client.refresh(first["refresh_token"]).json for _ in range(2)] == [False, False]
    client.clock.advance(days=1)
    assert refusal(client.refresh(first["refresh_token"])) == (400, "invalid_grant")


def test_a_public_client_redeems_its_code_once_with_the_verifier(client):
    sent = client.authorize(state="a b&c", **PKCE)
    assert sent["state"] == "a b&c"
    good = {"code": sent["code"], "client_id": client.secret, "redirect_uri": CALLBACK, "code_verifier": VERIFIER}
    for bad in ({"code_verifier": "x" * 43}, {"code_verifier": ""}, {"redirect_uri": ""}, {"client_id": "another"}):
        assert refusal(client.token("authorization_code", **good | bad)) == (400, "invalid_grant")
    assert client.get(client.token("authorization_code", **good).json["access_token"]).status_code == 200
    assert refusal(client.token("authorization_code", **good)) == (400, "invalid_grant")


def test_a_confidential_clients_secret_brings_its_code_into_the_sandbox(client):
    asked = {"code": client.authorize(client_id="app")["code"], "redirect_uri": CALLBACK}
    assert refusal(client.token("authorization_code", client_id="app", **asked)) == (401, "invalid_client")
    client.get(client.token("authorization_code", client.auth, **asked).json["access_token"])
    assert [it["status"] for it in client.sandbox.requests()] == [200, 200]


def test_a_code_lasts_ten_minutes(client):
    code = client.authorize(**PKCE)["code"]
    client.clock.advance(minutes=10)
    asked = {"client_id": client.secret, "redirect_uri": CALLBACK, "code_verifier": VERIFIER}
    assert refusal(client.token("authorization_code", code=code, **asked)) == (400, "invalid_grant")


@pytest.mark.parametrize(
    ("query", "error"),
    [
        ({"response_type": "magic"}, "unsupported_response_type"),
        ({"response_type": ""}, "invalid_request"),
        ({"scope": "everything"}, "invalid_scope"),
        (PKCE | {"code_challenge": PKCE["code_challenge"] + "="}, "invalid_request"),
        (PKCE | {"code_challenge_method": "MD5"}, "invalid_request"),
    ],
)
def test_the_authorisation_endpoint_redirects_with_its_error_and_the_state(client, query, error):
    sent = client.authorize(state="s", **query)
    assert (sent["error"], sent["state"], "code" in sent) == (error, "s", False)


@pytest.mark.parametrize("uri", ["", "/relative", f"{CALLBACK}#part", "javascript:alert(1)", "https://other.example/"])
def test_a_bad_redirect_uri_is_never_redirected_to(client, client_of, uri):
    client = client_of(f"oauth: {{redirect_uris: {CALLBACK}}}") if "other" in uri else client
    query = {"response_type": "code", "client_id": client.secret, "redirect_uri": uri}
    assert refusal(client.http.get("/oauth/authorize", query_string=query)) == (400, "invalid_request")


def test_the_implicit_flow_gives_a_token_and_no_refresh_token(client):
    sent = client.authorize(response_type="token")
    assert (client.get(sent["access_token"]).status_code, "refresh_token" in sent) == (200, False)


def test_a_device_polls_until_it_is_approved_or_too_late(client):
    def start():
        code = client.http.post("/oauth/device", data={"client_id": client.secret}).json["device_code"]
        return lambda: client.token(DEVICE, device_code=code, client_id=client.secret)

    poll, late = start(), start()
    client.sandbox.inject("authorization_pending")
    assert refusal(poll()) == (400, "authorization_pending")
    assert client.get(poll().json["access_token"]).status_code == 200
    client.clock.advance(minutes=10)
    assert refusal(late()) == (400, "expired_token")


def test_revoking_a_refresh_token_ends_its_whole_authorisation(client):
    def revoke(token):
        return client.http.post("/oauth/revoke", data={"token": token}, auth=client.auth).status_code

    first, other = client.log_in(), client.log_in()
    assert revoke(other["access_token"]) == revoke("never-issued") == 200
    assert client.get(other["access_token"]).status_code == 401
    other = client.refresh(other["refresh_token"]).json
    assert revoke(first["refresh_token"]) == 200
    assert [client.get(it["access_token"]).status_code for it in (first, other)] == [401, 200]
    assert refusal(client.refresh(first["refresh_token"])) == (400, "invalid_grant")
