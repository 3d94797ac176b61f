"""Each vendor's client, over real HTTP, raises its own exception for each kind of refusal."""

import asyncio
import os
import subprocess
import warnings
from pathlib import Path

import anthropic
import github
import openai
import pytest
import stripe
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from tests.dialects.conftest import VENDORS, statuses
from tests.support import InProcess, with_packages, write

with warnings.catch_warnings(action="ignore"):
    import discord


def refusals(sandbox, call):
    """What `call(token, action)` raises for bad input, a bad token, no scope, no such thing, a crash and a limit."""

    def raised(action, token=sandbox.token):
        with pytest.raises(Exception) as caught:
            call(token, action)
        return caught.value

    call(sandbox.token, "read")
    found = [raised("bad write"), raised("read", sandbox.mint_token(revoked=True))]
    found += [raised("read", sandbox.mint_token(scopes=[])), raised("read nothing")]
    sandbox.inject("internal_error", times=None)
    found.append(raised("read"))
    sandbox.clear_faults()
    sandbox.set_usage("per_hour", remaining=0)
    return [*found, raised("read")]


def kinds(errors):
    return [type(it).__name__ for it in errors]


STAINLESS = [
    *("BadRequestError", "AuthenticationError", "PermissionDeniedError"),
    *("NotFoundError", "InternalServerError", "RateLimitError"),
]


def test_openai(speaking):
    def call(token, action):
        with openai.OpenAI(base_url=sandbox.url, api_key=token, max_retries=0) as client:
            if action == "bad write":
                client.embeddings.create(model="m", input="")
            client.models.list() if action == "read" else client.files.list()

    sandbox, _ = speaking("openai")
    errors = refusals(sandbox, call)
    assert kinds(errors) == STAINLESS
    assert [(it.type, it.code, it.param) for it in errors] == [
        ("invalid_request_error", "missing_required_parameter", "needed"),
        ("invalid_request_error", "invalid_api_key", None),
        ("invalid_request_error", "missing_scope", None),
        ("invalid_request_error", "unknown_url", None),
        ("server_error", None, None),
        ("requests", "rate_limit_exceeded", None),
    ]
    assert all(it.body.keys() == {"message", "type", "param", "code"} and it.request_id for it in errors)


def test_anthropic(speaking):
    def call(token, action, retries=0):
        with anthropic.Anthropic(base_url=sandbox.url, api_key=token, max_retries=retries) as client:
            if action == "bad write":
                client.messages.create(model="m", max_tokens=1, messages=[])
            client.models.list() if action == "read" else client.models.retrieve("none")

    sandbox, slept = speaking("anthropic")
    errors = refusals(sandbox, call)
    assert kinds(errors) == STAINLESS
    assert [anthropic.types.ErrorResponse.model_validate(it.body).error.type for it in errors] == [
        *("invalid_request_error", "authentication_error", "permission_error"),
        *("not_found_error", "api_error", "rate_limit_error"),
    ]
    assert all(it.request_id == it.body["request_id"] for it in errors)
    sandbox.set_usage("per_hour", remaining=0, resets_in=7)
    call(sandbox.token, "read", retries=1)
    assert slept == [7]
    sandbox.inject("unavailable")
    with pytest.raises(anthropic.OverloadedError):
        call(sandbox.token, "read")


def test_stripe(speaking):
    def call(token, action):
        api = stripe.StripeClient(token, base_addresses={"api": sandbox.url}, http_client=http).v1
        if action == "bad write":
            api.customers.create({"name": "Ada"})
        api.balance.retrieve() if action == "read" else api.charges.retrieve("ch_1")

    (sandbox, _), http = speaking("stripe"), stripe.RequestsClient()
    errors = refusals(sandbox, call)
    http.close()
    assert [(type(it).__name__, it.error.type, it.error.code) for it in errors] == [
        ("InvalidRequestError", "invalid_request_error", "parameter_missing"),
        ("AuthenticationError", "invalid_request_error", None),
        ("PermissionError", "invalid_request_error", None),
        ("InvalidRequestError", "invalid_request_error", "resource_missing"),
        ("APIError", "api_error", None),
        ("RateLimitError", "invalid_request_error", "rate_limit"),
    ]
    assert errors[0].param == "needed"


def test_pygithub(speaking):
    def call(token, action):
        pace = {"seconds_between_requests": 0, "seconds_between_writes": 0, "retry": None}
        with github.Github(base_url=sandbox.url, auth=github.Auth.Token(token), **pace) as client:
            if action == "bad write":
                client.get_user().create_repo("new")
            return client.get_user().login if action == "read" else client.get_repo("no/such").id

    sandbox, _ = speaking("github")
    errors = refusals(sandbox, call)
    assert [(type(it).__name__, it.status) for it in errors] == [
        ("GithubException", 422),
        ("BadCredentialsException", 401),
        ("GithubException", 403),
        ("UnknownObjectException", 404),
        ("GithubException", 500),
        ("RateLimitExceededException", 403),
    ]
    assert [(it["field"], it["code"]) for it in errors[0].data["errors"]] == [("needed", "missing_field")]


@pytest.mark.filterwarnings("ignore:Implicitly cleaning up <HTTPError")  # it leaves those open
def test_slack_sdk(speaking):
    def call(token, action, **options):
        client = WebClient(token, base_url=f"{sandbox.url}/", **options)
        if action == "bad write":
            client.api_call("chat.postMessage", json={"text": "Hello"})
        client.conversations_info(channel="C1") if action == "read" else client.api_call("no.such")

    sandbox, slept = speaking("slack")
    WebClient(sandbox.token, base_url=f"{sandbox.url}/").chat_postMessage(channel="C1", text="Hello")
    errors = refusals(sandbox, call)
    assert {type(it) for it in errors} == {SlackApiError}
    assert [(it.response.status_code, it.response["error"]) for it in errors] == [
        (200, "invalid_arguments"),
        (200, "token_revoked"),
        (200, "missing_scope"),
        (200, "unknown_method"),
        (500, "internal_error"),
        (429, "ratelimited"),
    ]
    assert errors[0].response["response_metadata"] == {"messages": ["[ERROR] missing required field: channel"]}
    assert errors[2].response["needed"] == "write"
    sandbox.set_usage("per_hour", remaining=0, resets_in=30)
    call(sandbox.token, "read", retry_handlers=[RateLimitErrorRetryHandler()])
    assert [int(it) for it in slept] == [30]


def test_discord_py(speaking, monkeypatch):
    async def session(token, action):
        http, route = discord.http.HTTPClient(asyncio.get_running_loop()), discord.http.Route
        try:
            await http.static_login(token)
            if action == "bad write":
                await http.request(route("POST", "/channels/1/typing"), json={"embed": {"title": "Too long"}})
            if action == "read nothing":
                await http.get_guild(1)
        finally:
            await http.close()

    async def sleep(seconds):
        slept.extend([seconds] if seconds else [])
        sandbox.clock.advance(seconds * passes)

    (sandbox, slept), passes = speaking("discord"), False
    monkeypatch.setattr(discord.http.Route, "BASE", sandbox.url)
    monkeypatch.setattr(asyncio, "sleep", sleep)
    errors = refusals(sandbox, lambda *arguments: asyncio.run(session(*arguments)))
    assert kinds(errors) == [
        "HTTPException",
        "LoginFailure",
        "Forbidden",
        "NotFound",
        "DiscordServerError",
        "HTTPException",
    ]
    assert (errors[0].code, errors[2].code) == (50035, 50001)
    assert "In embed.title: " in errors[0].text
    assert "In needed: " in errors[0].text

    passes = True
    slept.clear()
    sandbox.set_usage("per_hour", remaining=0, resets_in=64.57)
    asyncio.run(session(sandbox.token, "read"))
    assert (slept, statuses(sandbox)[-2:]) == ([64.57], [429, 200])


def test_discords_buckets_are_by_route_and_major_parameter(tmp_path):
    limits = "limits: {it: {allow: 5, per: 5s, by: [token, endpoint]}}"
    api = InProcess(write(tmp_path, "mock.yaml", f"spec: {VENDORS}\ndialect: discord\n{limits}")).api()
    paths = ["/channels/1/messages/10", "/channels/1/messages/11", "/channels/2/messages/10", "/users/@me"]
    headers = [api.get(path).headers for path in paths]
    assert [it["X-RateLimit-Remaining"] for it in headers] == ["4", "3", "4", "4"]
    assert [it["X-RateLimit-Bucket"] == headers[0]["X-RateLimit-Bucket"] for it in headers] == [True, True, True, False]
    api.sandbox.inject("not_found")
    assert api.get(paths[0]).json == {"message": "Unknown Message", "code": 10008}


@pytest.mark.external
def test_octokit_and_shopifys_own_client(live, tmp_path):
    with_packages(Path(__file__).parent / "js", tmp_path)
    urls = {
        f"{it.upper()}_MOCK": live(VENDORS, "--dialect", it, "--limit", "50/hour").url for it in ("github", "shopify")
    }
    command = ["node", "--test", "--test-reporter=tap", "clients.test.js"]
    run = subprocess.run(command, cwd=tmp_path, env=os.environ | urls, capture_output=True, text=True)
    assert "# pass 2" in run.stdout, run.stdout + run.stderr
