"""Real OAuth clients, over real HTTP."""

import os
import subprocess
from pathlib import Path

import pytest
import requests
from authlib.integrations.requests_client import OAuth2Session, OAuthError
from joserfc import jwt
from joserfc.jwk import KeySet

from tests.oauth.conftest import CALLBACK, NOTES, VERIFIER
from tests.support import with_packages


@pytest.fixture
def sandbox(live):
    with live(NOTES).sandbox() as made:
        yield made


def test_authlib_refreshes_an_expired_token_and_follows_the_rotation(sandbox):
    url, saved = f"{sandbox.url}/oauth/token", []
    keep = lambda token, **_: saved.append(token["refresh_token"])  # noqa: E731
    with OAuth2Session("app", sandbox.token, token_endpoint=url, update_token=keep) as session:
        first = session.fetch_token(username="ada", password="anything")["refresh_token"]
        for _ in range(2):
            sandbox.clock.advance(hours=1)
            assert session.get(f"{sandbox.url}/v1/notes").status_code == 401
            session.token["expires_at"] -= 3600  # its own clock, which this test does not bridge
            assert session.get(f"{sandbox.url}/v1/notes").status_code == 200
        assert len({first, *saved}) == 3
        assert session.revoke_token(f"{sandbox.url}/oauth/revoke").status_code == 200
        assert session.get(f"{sandbox.url}/v1/notes").status_code == 401
        with pytest.raises(OAuthError, match="invalid_grant"):
            session.refresh_token(url, first)


def test_authlib_logs_in_by_discovery_with_pkce_and_gets_a_signed_id_token(sandbox):
    found = requests.get(f"{sandbox.url}/realms/main/.well-known/openid-configuration").json()
    options = {"scope": "openid email notes:read", "redirect_uri": CALLBACK, "code_challenge_method": "S256"}
    with OAuth2Session(sandbox.token, **options) as session:
        url, state = session.create_authorization_url(
            found["authorization_endpoint"], code_verifier=VERIFIER, nonce="n"
        )
        back = requests.get(url, allow_redirects=False).headers["Location"]
        token = session.fetch_token(
            found["token_endpoint"], authorization_response=back, state=state, code_verifier=VERIFIER
        )
        assert session.get(f"{sandbox.url}/v1/notes").status_code == 200
    claims = jwt.decode(token["id_token"], KeySet.import_key_set(requests.get(found["jwks_uri"]).json())).claims
    assert (claims["iss"], claims["aud"], claims["nonce"]) == (f"{sandbox.url}/realms/main", sandbox.token, "n")
    assert (claims["exp"] - claims["iat"], claims["email"]) == (3600, "user@example.com")


@pytest.mark.external
def test_openid_client_for_node_passes_its_run(sandbox, tmp_path):
    with_packages(Path(__file__).parent / "js", tmp_path)
    environment = os.environ | {"MOCKAPI_URL": sandbox.url, "SANDBOX": sandbox.id, "SECRET": sandbox.token}
    command = ["node", "--test", "--test-reporter=tap", "client.test.js"]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert "# pass 3" in run.stdout, run.stdout + run.stderr
