import time
from pathlib import Path

import pytest

from tests.support import START

VENDORS = Path(__file__).with_name("vendors.yaml")


@pytest.fixture
def speaking(live, monkeypatch):
    """A sandbox in a dialect, and the list of the client's sleeps, which move its clock."""

    def start(dialect, now=START):
        sandbox, slept = live(VENDORS, "--dialect", dialect, "--limit", "50/hour").sandbox(now=now), []
        monkeypatch.setattr(time, "sleep", lambda seconds: (slept.append(seconds), sandbox.clock.advance(seconds)))
        return sandbox, slept

    return start


def statuses(sandbox):
    return [it["status"] for it in sandbox.requests()]
