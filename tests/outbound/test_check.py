"""`mockapi check` judges a client alike with and without a real server behind it."""

import json
import subprocess
import sys

from tests.outbound.library import library, serving
from tests.outbound.support import LIBRARY
from tests.support import write

HASTY = """
import http.client, os, sys

is_write = os.environ["MOCKAPI_ACTION"] == "write"
headers = {"Authorization": "Bearer " + os.environ["MOCKAPI_TOKEN"], "Content-Type": "application/json"}
for _ in range(3):
    server = http.client.HTTPConnection(os.environ["MOCKAPI_URL"].split("/")[2])
    try:
        server.request("POST" if is_write else "GET", "/v1/books", '{"title": "a"}' if is_write else None, headers)
        answer = server.getresponse()
        answer.read()
        if answer.status < 300:
            sys.exit(0)
    except (OSError, http.client.HTTPException):
        pass
sys.exit(3)
"""
SCENARIOS = ["plain-write", "limit-per_minute", "error-unauthorized", "cut-off-body", "write-then-error"]


def verdicts(folder, *options):
    command = [sys.executable, "-m", "mockapi", "check", LIBRARY, "--limit", "60/minute", "--json", folder / "out.json"]
    command += ["--read", "listBooks", "--write", "addBook", *(f"--only={it}" for it in SCENARIOS), *options]
    run = subprocess.run([*command, "--", sys.executable, "-IS", write(folder, "hasty.py", HASTY)], capture_output=True)
    assert run.returncode == 1, run.stderr
    results = json.loads((folder / "out.json").read_text())["scenarios"]
    return {it["name"]: (it["verdict"], sorted({found["rule"] for found in it["findings"]})) for it in results}


def test_check_gives_the_same_verdicts_through_an_upstream(tmp_path, caplog):
    alone = verdicts(tmp_path)
    with serving(library()) as url, caplog.at_level("INFO", "werkzeug"):
        assert verdicts(tmp_path, "--upstream", url) == alone
    assert {verdict for verdict, _ in alone.values()} >= {"pass", "fail"}
    assert "POST /v1/books" in caplog.text
