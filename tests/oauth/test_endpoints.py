"""The endpoints are routes like any other, and their tokens belong to a sandbox."""

import gc
import weakref
from random import Random

import pytest

from mockapi.control.client import ControlError
from mockapi.engine.oauth.form import SECRETS
from mockapi.sandbox import keyring
from tests.oauth.conftest import Client, refusal
from tests.support import InProcess, write

OK = {"200": {"description": "Done."}}


def served(folder, scheme, paths=None):
    paths = {"/v1/notes": {"get": {"responses": OK}}} | (paths or {})
    document = {"openapi": "3.1.0", "security": [{"it": []}], "paths": paths}
    return Client(InProcess(write(folder, "api.json", document | {"components": {"securitySchemes": {"it": scheme}}})))


def flow(name, url):
    return {"type": "oauth2", "flows": {name: {"tokenUrl": url, "scopes": {}}}}


@pytest.mark.parametrize("by", ["account", "token"])
@pytest.mark.parametrize("secret", [None, "one that the mock never issued"])
def test_a_new_access_token_is_no_new_quota(client_of, by, secret):
    client = client_of(f"limits: {{it: {{allow: 2, per: 3650d, window: first-call, by: {by}}}}}")
    client.auth = ("app", secret or client.secret)
    assert [client.get(client.access()).status_code for _ in range(3)] == [200, 200, 429]


@pytest.mark.parametrize("covers", ["operations: oauthToken", "paths: /oauth/token", "tags: oauth"])
def test_only_a_limit_that_names_an_endpoint_meters_it(client_of, covers):
    limits = f"all: {{allow: 1, per: day, covers: {{paths: '*'}}}}, it: {{allow: 2, per: minute, covers: {{{covers}}}}}"
    client = client_of(f"limits: {{{limits}}}")
    *_, third = (client.token("client_credentials", client.auth) for _ in range(3))
    assert (*refusal(third), third.headers["Retry-After"]) == (429, "rate_limited", "60")
    assert [it["used"] for it in client.sandbox.usage()] == [0, 2]


def test_an_endpoint_can_be_faulted(client):
    client.sandbox.inject("unavailable", match={"path": "/oauth/token", "body": {"grant_type": "refresh_token"}})
    token = client.log_in()["refresh_token"]
    assert refusal(client.refresh(token)) == (503, "unavailable")
    assert client.refresh(token).status_code == 200
    client.sandbox.inject("access_denied")
    assert client.authorize()["error"] == "access_denied"


def test_an_injected_expiry_really_ends_the_access_token(client):
    tokens = client.log_in()
    client.sandbox.inject("token_expired")
    for _ in range(2):
        assert 'error="invalid_token"' in client.get(tokens["access_token"]).headers["WWW-Authenticate"]
    assert client.get(client.refresh(tokens["refresh_token"]).json["access_token"]).status_code == 200


def test_the_journal_names_each_token_and_hides_a_secret_that_is_not_ours(client):
    client.get(client.log_in(client_id="app", client_secret="a real secret")["access_token"])
    issue, use = client.sandbox.requests()
    assert (issue["token"], issue["oauth"]["grant"]) == ("default", "password")
    assert issue["oauth"]["issued"] == ["access-1", "refresh-1"]
    assert (use["token"], use["oauth"]) == ("default", {"token": "access-1"})
    assert "real" not in str(client.sandbox.request(1))


def test_a_test_lists_expires_and_revokes_tokens(client):
    tokens = client.log_in(scope="notes:read")
    listed = client.sandbox.call("GET", "/tokens")["tokens"]
    assert [(it["kind"], it["scopes"], it["expires_at"] and it["expires_at"][:19]) for it in listed] == [
        ("api", None, None),
        ("access", ["notes:read"], "2030-03-01T10:00:00"),
        ("refresh", ["notes:read"], None),
    ]
    client.sandbox.call("POST", "/tokens/expire", {"after": 2})
    assert [client.get(tokens["access_token"]).status_code for _ in range(3)] == [200, 200, 401]
    assert client.sandbox.call("POST", "/tokens/revoke", {"kinds": ["refresh", "api"]})["total"] == 2
    assert refusal(client.refresh(tokens["refresh_token"])) == (400, "invalid_grant")
    assert client.get(client.secret).status_code == 401
    with pytest.raises(ControlError, match="not one of this sandbox's tokens"):
        client.sandbox.call("POST", "/tokens/revoke", {"token": "access-9"})


def test_a_reset_forgets_what_was_issued_and_restores_the_sandboxs_own(client):
    token = client.access()
    client.sandbox.call("POST", "/tokens/revoke", {"token": "default"})
    client.sandbox.reset()
    assert [client.get(it).status_code for it in (token, client.secret)] == [401, 200]
    assert len(client.sandbox.requests()) == 2


def test_tokens_go_with_their_sandbox(client):
    token = client.access()
    ring = weakref.ref(keyring.keyring(client.server.app.site.engine.sandboxes.by_id[client.sandbox.id]))
    gc.disable()
    try:
        client.sandbox.delete()
        assert ring() is None
    finally:
        gc.enable()
    assert client.get(token).status_code == 401
    assert refusal(client.token("client_credentials", client.auth)) == (401, "invalid_client")


def test_a_full_sandbox_forgets_dead_tokens_first(client, monkeypatch):
    monkeypatch.setattr(keyring, "MAX_TOKENS", 20)
    oldest = client.log_in()["refresh_token"]
    for _ in range(40):
        client.access()
        client.clock.advance(hours=1)
    assert client.sandbox.call("GET", "/tokens")["total"] <= 21
    assert client.refresh(oldest).status_code == 200


def test_a_grant_that_the_document_does_not_declare_is_refused(tmp_path):
    client = served(tmp_path, flow("clientCredentials", "https://login.example/{tenant}/token"))
    assert client.token("client_credentials", client.auth, "/acme/token").status_code == 200
    refused = client.token("password", None, "/acme/token", username="ada", password=client.secret)
    assert refusal(refused) == (400, "unsupported_grant_type")


def test_a_listed_token_operation_keeps_its_id_its_body_types_and_its_required_members(tmp_path):
    members = {"token_type": {"enum": ["bearer"]}, "team": {"const": "acme"}}
    content = {"application/json": {"schema": {"type": "object", "required": ["team"], "properties": members}}}
    login = {"operationId": "logIn", "requestBody": {"content": {"application/json": {}}}}
    login["responses"] = {"200": {"description": "A token.", "content": content}}
    client = served(tmp_path, flow("password", "login"), {"/login": {"post": login}})
    answer = client.http.post("/login", json={"username": "ada", "password": client.secret}).json
    assert (answer["token_type"], answer["team"], client.get(answer["access_token"]).status_code) == (
        "bearer",
        "acme",
        200,
    )
    assert client.sandbox.requests()[0]["operation"] == "logIn"


def test_discovery_alone_gives_every_endpoint(tmp_path):
    url = "https://login.example/.well-known/openid-configuration"
    client = served(tmp_path, {"type": "openIdConnect", "openIdConnectUrl": url})
    found = client.http.get("/.well-known/openid-configuration").json
    assert (found["issuer"], found["token_endpoint"]) == ("http://localhost", "http://localhost/oauth/token")
    assert client.get(client.log_in(scope="openid")["access_token"], found["userinfo_endpoint"]).json == {"sub": "ada"}
    assert client.get(client.access(), found["userinfo_endpoint"]).status_code == 403
    assert client.get("made-up", found["userinfo_endpoint"]).status_code == 401


def test_a_document_without_oauth_has_no_endpoints(tmp_path):
    client = served(tmp_path, {"type": "http", "scheme": "bearer"})
    assert client.token("client_credentials", client.auth).status_code == 404


def test_an_access_token_is_no_api_key(tmp_path):
    schemes = {
        "it": flow("clientCredentials", "/oauth/token"),
        "bot": {"type": "apiKey", "in": "header", "name": "Authorization"},
    }
    paths = {f"/{name}": {"get": {"security": [{name: []}], "responses": OK}} for name in schemes}
    document = {"openapi": "3.1.0", "paths": paths, "components": {"securitySchemes": schemes}}
    client = Client(InProcess(write(tmp_path, "api.json", document)))
    assert [client.get(client.access(), path).status_code for path in paths] == [200, 401]


@pytest.mark.parametrize(("hint", "status"), [("refresh_token", 200), ("access_token", 401)])
def test_a_client_can_revoke_the_sandboxs_own_token(client, hint, status):
    client.http.post("/oauth/revoke", data={"token": client.secret, "token_type_hint": hint})
    assert refusal(client.refresh(client.secret)) == (400, "invalid_grant")
    assert client.get(client.secret).status_code == status


def test_no_mixture_of_parameters_crashes_an_endpoint_and_a_refusal_changes_no_token(client):
    random, provider = Random(1), client.server.app.site.engine.profile.fixture.provider
    tokens = client.log_in(scope="openid")
    values = [client.secret, client.secret, tokens["access_token"], tokens["refresh_token"], client.authorize()["code"]]
    values += ["", "app", "code", "token", "openid", 'é"\\\n', "https://app.example/callback", "x" * 43]
    names = [*SECRETS, "client_id", "username", "scope", "response_type", "redirect_uri", "code_verifier", "state"]
    for _ in range(300):
        form = {name: random.choice(values) for name in random.sample(names, random.randrange(len(names)))}
        form["grant_type"] = random.choice(list(provider.grants))
        before = client.sandbox.call("GET", "/tokens")
        answer = client.http.post(random.choice(provider.endpoints).path, data=form)
        assert answer.status_code < 500
        assert answer.status_code < 400 or client.sandbox.call("GET", "/tokens") == before
        if client.get(client.secret).status_code == 401:
            client.sandbox.reset()
