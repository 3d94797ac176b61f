"""mockapi check examples/check/notes.yaml --list listNotes -- python examples/check/authlib_oauth.py"""

import os
import sys

import requests
from authlib.integrations.requests_client import OAuth2Session, OAuthError

session = OAuth2Session(
    "app",
    os.environ["MOCKAPI_TOKEN"],
    token_endpoint=os.environ["MOCKAPI_TOKEN_URL"],
    grant_type="client_credentials",
)
try:
    session.fetch_token()
    params = {}
    while True:
        response = session.get(os.environ["MOCKAPI_URL"] + "/notes", params=params, timeout=5)
        response.raise_for_status()
        if not (cursor := response.json().get("next_cursor")):
            break
        params = {"cursor": cursor}
except (OAuthError, requests.RequestException) as error:
    print(error)
    sys.exit(3)
