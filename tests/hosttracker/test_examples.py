"""The examples in the Python SDK's README, read from the installed package, and those of our own page."""

import os
import re
from datetime import UTC, datetime
from functools import partial
from importlib.metadata import metadata
from types import SimpleNamespace

import hosttracker
import pytest

from tests.hosttracker.client import Account, site
from tests.support import ROOT, write

EXAMPLES = re.findall(r"```python\n(.*?)```", metadata("hosttracker").json["description"], re.DOTALL)
CONTRADICTIONS = {
    '"interval": 5,': ('"interval": 300,', "invalid_interval"),
    'expand="count"': ('expand=["count"]', "unknown_expand"),
}
"""The SDK's own models have intervals in seconds, and `expand` as a list."""


@pytest.fixture
def run(live, monkeypatch, sleeps):
    sandbox, clients = live("hosttracker").sandbox(plan="unlimited"), []

    def on_loopback(kind, **options):
        clients.append(kind(**options | {"base_url": sandbox.url, "token": sandbox.token}))
        return clients[-1]

    for kind in (hosttracker.HostTracker, hosttracker.AsyncHostTracker):
        monkeypatch.setattr(hosttracker, kind.__name__, partial(on_loopback, kind))
    ht = hosttracker.HostTracker()
    monitor = ht.monitors.list_monitor(q="shop").data[0]
    delivery = sandbox.send_event("monitor.down", monitor=str(monitor.id))
    secret, alerts = delivery["secret"], []
    monkeypatch.setenv("HT_TOKEN", sandbox.token)
    monkeypatch.setenv("HT_WEBHOOK_SECRET", secret)
    names = {
        **vars(hosttracker),
        "ht": ht,
        "os": os,
        "datetime": datetime,
        "UTC": UTC,
        "alert": alerts.append,
        "site": site,
        "monitor": monitor,
        "monitor_id": monitor.id,
        "row": monitor,
        "headers": delivery["headers"],
        "raw_body": delivery["body"],
        **dict.fromkeys(("secret", "new_secret", "old_secret"), secret),
    }

    def run(code):
        exec(code.replace("[...]", "[site()]").replace("body=payload", "body=site()"), names)
        if "def handle" in code:
            assert (names["handle"](SimpleNamespace(**delivery)), alerts) == (204, ["Shop"])

    yield run
    for client in clients:
        getattr(client, "close", lambda: None)()


def test_the_readme_has_examples():
    assert len(EXAMPLES) > 15


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(run, code):
    for written, (corrected, refusal) in CONTRADICTIONS.items():
        if written in code:
            with pytest.raises(hosttracker.HostTrackerError) as raised:
                run(code)
            assert raised.value.code == refusal
            code = code.replace(written, corrected)
    run(code)


def test_the_examples_of_our_page_run(live, tmp_path):
    page = (ROOT / "docs/hosttracker.md").read_text().replace("http://127.0.0.1:8000", live("hosttracker").url)
    spender, *others = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    names = {}
    with pytest.raises(hosttracker.HostTrackerError, match="quota_exceeded"):
        exec(spender, names)
    for code in others:
        names["client"].close()
        exec(code, names)
    names["client"].close()

    starting, own_plan = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    api = Account(write(tmp_path, "starting.yaml", starting))
    assert (api.rows("/monitor", "state"), len(api.rows("/alert"))) == (["up", "down"], 2)
    usage = Account(write(tmp_path, "ours.yaml", own_plan)).get("/account/usage").json
    assert usage["monitor"] == {"used": 39, "allowed": 40}
