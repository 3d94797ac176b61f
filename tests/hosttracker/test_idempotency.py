"""A retried write cannot run twice, for 24 hours."""

import pytest

from tests.hosttracker.client import email, entry, refusal, site
from tests.support import START_SECONDS


def test_a_key_replays_the_first_answer_for_24_hours(trial):
    body = site()
    first = trial.keyed("/monitor", body, "k")
    assert "Idempotency-Replayed" not in first.headers

    trial.clock.advance(86_399)
    again = trial.keyed("/monitor", body, "k")
    assert (again.status_code, again.data, again.headers["Idempotency-Replayed"]) == (201, first.data, "true")
    assert len(trial.rows("/monitor")) == 4
    assert [trial.used(f"write_per_{it}", "monitor:write") for it in ("minute", "month")] == [1, 1]

    trial.clock.advance(1)
    assert refusal(trial.keyed("/monitor", body, "k")) == (409, "duplicate_monitor")


def test_a_key_with_another_body_is_a_conflict(trial):
    trial.keyed("/monitor", site(), "k")
    trial.clock.advance(5)
    response = trial.keyed("/monitor", site(), "k")
    assert refusal(response) == (409, "idempotency_key_conflict")
    assert (entry(response)["key"], entry(response)["firstSeenAt"]) == ("k", START_SECONDS)


def test_a_refusal_is_not_remembered(trial):
    body = site()
    trial.sandbox.set_usage("write_per_minute", remaining=0)
    assert trial.keyed("/monitor", body, "k").status_code == 429
    trial.clock.advance(60)
    assert trial.keyed("/monitor", body, "k").status_code == 201


@pytest.mark.parametrize(
    ("path", "body"),
    [("/monitor/bulk", {"items": [site()]}), ("/monitor", site(contacts=[email(ref="a")])), ("/contact", email())],
)
def test_some_writes_need_a_key(trial, path, body):
    assert refusal(trial.post(path, body)) == (400, "idempotency_key_required")
    assert trial.keyed(path, body).status_code in (201, 202)


def test_a_key_is_ignored_where_none_is_declared(trial):
    assert [trial.keyed("/monitor/q", {"limit": size}, "k").status_code for size in (1, 2)] == [200, 200]
