"""What real clients do when they are throttled."""

import json

import github
import openai
import pytest
import stripe
import urllib3

from tests.dialects.conftest import statuses


def test_the_openai_client_waits_a_short_retry_after_and_gives_up_on_a_long_one(speaking):
    sandbox, slept = speaking("openai")
    with openai.OpenAI(base_url=sandbox.url, api_key=sandbox.token) as client:
        sandbox.set_usage("per_hour", remaining=0, resets_in=1)
        assert client.models.list().data == []
        assert (statuses(sandbox), slept) == ([429, 200], [1])

        sandbox.set_usage("per_hour", remaining=0, resets_in=121)
        with pytest.raises(openai.RateLimitError) as error:
            client.models.list()
    assert (error.value.code, error.value.type, slept) == ("rate_limit_exceeded", "requests", [1])


@pytest.mark.parametrize(("headers", "attempts"), [({}, 3), ({"x-should-retry": "false"}, 1)])
def test_the_openai_client_retries_a_spent_quota_unless_told_not_to(speaking, headers, attempts):
    sandbox, _ = speaking("openai")
    sandbox.inject("insufficient_quota", times=None, headers=headers)
    with openai.OpenAI(base_url=sandbox.url, api_key=sandbox.token) as client, pytest.raises(openai.RateLimitError):
        client.models.list()
    assert statuses(sandbox) == [429] * attempts


def test_the_stripe_client_retries_a_lock_timeout_and_not_a_rate_limit(speaking):
    sandbox, _ = speaking("stripe")
    http = stripe.RequestsClient()
    client = stripe.StripeClient(
        sandbox.token, base_addresses={"api": sandbox.url}, max_network_retries=2, http_client=http
    )
    sandbox.inject("lock_timeout")
    assert client.v1.balance.retrieve().livemode is False
    sandbox.set_usage("per_hour", remaining=0)
    with pytest.raises(stripe.RateLimitError) as error:
        client.v1.balance.retrieve()
    http.close()
    assert (error.value.error.code, statuses(sandbox)) == ("rate_limit", [429, 200, 429])


def octocat(sandbox):
    with github.Github(
        base_url=sandbox.url, auth=github.Auth.Token(sandbox.token), seconds_between_requests=0
    ) as client:
        return client.get_user().login


def test_pygithub_waits_for_a_primary_403s_reset_and_a_secondarys_retry_after(speaking):
    sandbox, slept = speaking("github", now=None)
    sandbox.set_usage("per_hour", remaining=0, resets_in=600)
    assert octocat(sandbox) == "octocat"
    sandbox.inject("secondary_rate_limit", retry_after=30)
    assert octocat(sandbox) == "octocat"
    assert statuses(sandbox) == [403, 200, 403, 200]
    assert slept == [pytest.approx(601, abs=20), 30]


def test_pygithub_does_not_retry_a_primary_429(speaking):
    sandbox, _ = speaking("github")
    sandbox.inject("rate_limited_429")
    with pytest.raises(github.GithubException):
        octocat(sandbox)
    assert statuses(sandbox) == [429]


def test_urllib3_waits_a_whole_retry_after_and_chokes_on_shopifys(speaking):
    def get(sandbox):
        sandbox.set_usage("per_hour", remaining=0, resets_in=2)
        with urllib3.PoolManager(retries=urllib3.Retry(total=2)) as pool:
            return pool.request("GET", f"{sandbox.url}/user", headers={"Authorization": f"Bearer {sandbox.token}"})

    sandbox, slept = speaking("x-ratelimit")
    assert (json.loads(get(sandbox).data)["login"], slept) == ("octocat", [2])
    with pytest.raises(urllib3.exceptions.InvalidHeader):
        get(speaking("shopify")[0])
