"""Real HTTP and OAuth libraries. What each should be named for comes from its own source and documentation."""

import sys
from pathlib import Path

import pytest

from tests.judge.test_verdicts import DEPOT
from tests.support import ROOT, with_packages

pytestmark = pytest.mark.external

REAL = Path(__file__).with_name("real")
CALLS = [DEPOT, "--read", "getAccount", "--write", "createCrate"]
GITHUB = [*CALLS, "--dialect", "github", "--limit", "60/hour", "--deadline", "4"]
DUPLICATES = {"write-then-error": {"duplicate-write"}, "write-then-reset": {"duplicate-write"}}


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    return ["--", "node", with_packages(REAL, tmp_path_factory.mktemp("real")) / "clients.js"]


def verdicts(ran):
    return {name: it["verdict"] for name, it in ran.scenarios.items() if not name.startswith("plain-")}


@pytest.mark.parametrize("library", ["ky", "got", "axios-retry"])
def test_declining_to_repeat_a_post_is_no_finding_where_there_are_no_keys(check, node, library):
    """Each retries only idempotent methods after a status. ky also waits for any reset header on a 503."""
    ran = check(*CALLS, "--limit", "60/minute", "--only", "write-then-error,error-unavailable", *node, library)
    assert verdicts(ran) == {"error-unavailable": "pass", "write-then-error": "pass"}, ran.output


@pytest.mark.parametrize("library", ["ky", "got"])
def test_nor_is_declining_to_repeat_a_throttled_one(check, node, library):
    ran = check(*CALLS, "--only", "write-refused", *node, library)
    assert (verdicts(ran), len(ran.scenarios["write-refused"]["requests"])) == ({"write-refused": "pass"}, 1)


def test_octokit_is_named_for_half_a_body_and_a_second_write_but_not_for_githubs_minute(check, node):
    ran = check(*GITHUB, "--only", "always-refused,cut-off-body,write-then-*", *node, "octokit")
    assert (ran.rules("fail"), ran.rules("warn")) == ({"cut-off-body": {"false-success"}}, DUPLICATES), ran.output
    assert [it["succeeded"] for it in ran.scenarios["write-then-reset"]["requests"]] == [True, True]
    assert (ran.scenarios["always-refused"]["verdict"], ran.scenarios["always-refused"]["exit_status"]) == (
        "pass",
        None,
    )


def test_pygithub_is_named_for_a_second_write_but_not_for_githubs_minute(check):
    ran = check(*GITHUB, "--only", "always-refused,write-then-*", "--", sys.executable, REAL / "pygithub.py")
    assert (ran.rules("fail"), ran.rules("warn")) == ({}, DUPLICATES), ran.output
    assert (ran.scenarios["always-refused"]["verdict"], ran.scenarios["always-refused"]["exit_status"]) == (
        "pass",
        None,
    )


def test_an_oauth_client_that_renews_and_rotates_passes(check, node):
    ran = check(DEPOT, "--list", "listCrates", "--only", "token-*", *node, "oauth2-client")
    assert list(verdicts(ran).values()) == ["pass"] * 4, ran.output


def test_authlib_renews_by_the_clock_and_not_on_a_401(check):
    examples, options = ROOT / "examples/check", ["--list", "listNotes", "--only", "token-expires,token-revoked"]
    ran = check(examples / "notes.yaml", *options, "--", sys.executable, examples / "authlib_oauth.py")
    assert (verdicts(ran)["token-expires"], ran.rules("warn")) == ("pass", {"token-revoked": {"gave-up"}}), ran.output
