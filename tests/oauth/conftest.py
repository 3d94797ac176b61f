from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support import InProcess, in_process, write

NOTES = Path(__file__).with_name("notes.yaml")
CALLBACK = "https://app.example/callback"
# The example of RFC 7636, appendix B.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
PKCE = {"code_challenge": "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM", "code_challenge_method": "S256"}


class Client:
    """Sends nothing but what OAuth has, so its credentials alone must find the sandbox."""

    def __init__(self, server, **options):
        self.server, self.http = server, server.http
        self.sandbox = server.sandbox(now="2030-03-01T09:00:00Z", **options)
        self.secret, self.clock = self.sandbox.token, self.sandbox.clock
        self.auth = ("app", self.secret)

    def token(self, grant, auth=None, path="/oauth/token", **form):
        return self.http.post(path, data={"grant_type": grant, **form}, auth=auth)

    def access(self, **form):
        return self.token("client_credentials", self.auth, **form).json["access_token"]

    def log_in(self, **form):
        return self.token("password", username="ada", password=self.secret, **form).json

    def refresh(self, token, auth=None, **form):
        return self.token("refresh_token", auth, refresh_token=token, **form)

    def authorize(self, **query):
        """The parameters of the redirect."""
        usual = {"response_type": "code", "client_id": self.secret, "redirect_uri": CALLBACK}
        answer = self.http.get("/oauth/authorize", query_string=usual | query)
        assert (answer.status_code, answer.location[: len(CALLBACK)]) == (302, CALLBACK), answer.text
        return dict(parse_qsl(urlsplit(answer.location).query or urlsplit(answer.location).fragment))

    def get(self, token, path="/v1/notes", method="GET"):
        return self.http.open(path, method=method, headers={"Authorization": f"Bearer {token}"})


def refusal(answer):
    return answer.status_code, answer.json["error"]


@pytest.fixture
def client():
    return Client(in_process(NOTES))


@pytest.fixture
def client_of(tmp_path):
    return lambda text, **options: Client(InProcess(write(tmp_path, "mock.yaml", f"spec: {NOTES}\n{text}"), **options))
