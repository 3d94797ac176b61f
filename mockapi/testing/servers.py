"""The servers of one test process: one for each target and set of options, or the one at `MOCKAPI_URL`."""

import json
import os
import ssl
from contextlib import ExitStack
from http.client import HTTPException
from typing import Any

from mockapi.control.client import ControlError, Server
from mockapi.control.launch import LaunchError, launch
from mockapi.core.settings import DEFAULT_TARGET
lazy from mockapi.control.summary import summary
lazy from mockapi.engine.engine import Engine
lazy from mockapi.engine.profile import load_profile
lazy from mockapi.spec import FileError


class Servers(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._known: dict[tuple[str | None, ...], Server | str] = {}

    def get(self, target: str | None, options: tuple[str, ...]) -> Server:
        """Raises `LaunchError`, and remembers it: a thousand tests should not each wait to be told the same."""
        url = None if options else os.environ.get("MOCKAPI_URL")  # a running server's options cannot be changed
        key = (url, target, *options) if url else (None, target or DEFAULT_TARGET, *options)
        if key not in self._known:
            try:
                self._known[key] = _connect(url, target) if url else self._launch(target or DEFAULT_TARGET, options)
            except LaunchError as problem:
                self._known[key] = str(problem)
        found = self._known[key]
        if isinstance(found, str):
            raise LaunchError(found)
        return found

    def _launch(self, target: str, options: tuple[str, ...]) -> Server:
        """We started this server ourselves, so a `certfile` of the test's own making needs no authority behind it."""
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE
        return self.enter_context(launch(target, *options, tls=tls))


def _connect(url: str, target: str | None) -> Server:
    if not url.startswith(("http://", "https://")):
        raise LaunchError(f"MOCKAPI_URL is {url}. Write it like http://localhost:8000.")
    server = Server(url)
    try:
        served = server.profile()
    except ControlError as refusal:
        advice = " Give the secret in MOCKAPI_CONTROL_TOKEN." if refusal.status == 401 else ""
        raise LaunchError(f"MOCKAPI_URL is {url}, whose control API refused: {refusal}{advice}") from None
    except (OSError, HTTPException, ValueError) as problem:
        raise LaunchError(
            f"MOCKAPI_URL is {url}, where no mockapi answers: {problem}. Start one, or unset the variable."
        ) from None
    if target and (difference := _difference(served, _summary(target))):
        raise LaunchError(
            f"The test needs {target}, but the server at MOCKAPI_URL ({url}) {difference}. "
            "Serve that target there, or unset the variable."
        )
    return server


def _summary(target: str) -> Any:
    """Targets are compared by content, since a container knows the same file under another path."""
    try:
        return json.loads(json.dumps(summary(Engine(load_profile(target)))))
    except FileError as problem:
        raise LaunchError(str(problem)) from None


def _difference(served: dict[str, Any], wanted: dict[str, Any]) -> str | None:
    """The server may have further plans and limits, such as those of `--limit`."""
    if served["title"] != wanted["title"]:
        return f"serves {served['title']}"
    if missing := {it["id"] for it in wanted["operations"]} - {it["id"] for it in served["operations"]}:
        return f"has no operation {min(missing)}"
    if served["default_plan"] != wanted["default_plan"]:
        return f"has the default plan {served['default_plan']}"
    plans = {plan["name"]: plan for plan in served["plans"]}
    for plan in wanted["plans"]:
        there = plans.get(plan["name"])
        if there is None:
            return f"has no plan {plan['name']}"
        if there | {"limits": plan["limits"]} != plan or any(it not in there["limits"] for it in plan["limits"]):
            return f"has other figures for the plan {plan['name']}"
    return None
