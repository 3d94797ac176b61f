import time

from authlib.integrations.requests_client import OAuth2Session


def test_a_tokens_hour_passes(mockapi):
    endpoint = {"token_endpoint": f"{mockapi.url}/oauth/token", "grant_type": "client_credentials"}
    with OAuth2Session("my-app", mockapi.token, **endpoint) as client:
        first = client.fetch_token()["access_token"]
        assert client.get(f"{mockapi.url}/ping").ok

        time.sleep(3600)

        assert client.get(f"{mockapi.url}/ping").ok
        assert client.token["access_token"] != first

    assert [it["state"] for it in mockapi.list_tokens() if it["kind"] == "access"] == ["expired", "valid"]
    mockapi.assert_well_behaved()
