"""The control API's operations. Each method is named for its `operationId`."""

import re
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mockapi.control import documents, faults, usage
from mockapi.control.curl import Curl
from mockapi.control.problem import Problem, bad_field, bad_input
from mockapi.core.errors import ApiError
from mockapi.core.time import END_OF_TIME, format_instant, microseconds, parse_instant, real_time
from mockapi.engine.engine import Engine
from mockapi.fixture.editor import fixture_json_schema
from mockapi.fixture.model import DEFAULT, Grant, Setup
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.registry import IDLE_SECONDS, MAX_SANDBOXES
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import MAX_TOKENS
from mockapi.spec import Invalid, MalformedBody, NoRoute, Request, WrongMethod

LISTED = 100


class Asked(Struct, frozen=True):
    origin: str
    params: dict[str, Any]
    body: dict[str, Any]
    sandbox: Sandbox
    """The one in the path, if there is one."""


class Control:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.fixture = engine.profile.fixture
        self.sandboxes = engine.sandboxes
        self.document = documents.control_document(engine.profile)
        self.curl = Curl(engine)

    def answer(self, request: Request, origin: str) -> tuple[Any, int]:
        self.sandboxes.expire_idle()
        try:
            operation, path_params = self.document.route(request.method, request.path)
            sandbox = self._find(path_params.get("id", DEFAULT))
            inputs = operation.decode(request, path_params, strict=True)
        except NoRoute:
            raise Problem(404, "There is no such control call. /_mock/control.json lists them.") from None
        except WrongMethod as wrong:
            allow = ", ".join(wrong.allowed)
            raise Problem(405, f"This path takes {allow}.", headers={"Allow": allow}) from None
        except MalformedBody as malformed:
            raise Problem(400, str(malformed)) from None
        except Invalid as invalid:
            raise bad_input(operation, invalid.violations) from None
        if "requestBody" not in operation.raw and request.body.strip() not in (b"", b"{}"):
            raise bad_field("body", "This call takes no body.")
        method = getattr(self, re.sub("(?=[A-Z])", "_", operation.id).lower())
        return method(Asked(origin, inputs.params, inputs.body or {}, sandbox)), operation.success_status

    def _find(self, sandbox_id: str) -> Sandbox:
        if sandbox_id not in self.sandboxes.by_id:
            ready_made = ", ".join(self.fixture.sandboxes)
            detail = f"There is no sandbox {sandbox_id[:80]}. One that is idle for {IDLE_SECONDS} s is removed."
            raise Problem(404, f"{detail} The ready-made ones are: {ready_made}.")
        sandbox = self.sandboxes.by_id[sandbox_id]
        sandbox.last_used = real_time()
        return sandbox

    @cached_property
    def _served(self) -> dict[str, Any]:
        return documents.served_document(self.engine)

    def get_document(self, asked: Asked) -> Any:
        return self._served | {"servers": [{"url": asked.origin + self.engine.profile.document.base_path}]}

    def get_control_document(self, asked: Asked) -> Any:
        return self.document.published() | {"servers": [{"url": asked.origin}]}

    def get_fixture_schema(self, asked: Asked) -> Any:
        return fixture_json_schema()

    def get_profile(self, asked: Asked) -> Any:
        return documents.summary(self.engine)

    def list_sandboxes(self, asked: Asked) -> Any:
        every, ready_made = self.sandboxes.by_id, self.fixture.sandboxes
        newest = islice((name for name in reversed(every) if name not in ready_made), LISTED)
        return {"sandboxes": [self._outline(every[name]) for name in (*ready_made, *newest)], "total": len(every)}

    def create_sandbox(self, asked: Asked) -> Any:
        if len(self.sandboxes.by_id) - len(self.fixture.sandboxes) >= MAX_SANDBOXES:
            raise Problem(
                409, f"The server holds at most {MAX_SANDBOXES} sandboxes. Delete those that you are done with."
            )
        keys = dict(asked.body)
        usual = Setup(self.fixture.default_plan, latency=self.fixture.sandboxes[DEFAULT].latency)
        setup = self.fixture.sandboxes[keys.pop("from")] if "from" in keys else usual
        if "now" in keys:
            keys |= {"now": _instant(keys, "now"), "speed": keys.get("speed")}
        if "stock" in keys:
            keys["stock"] = keys["stock"]["operation"], keys["stock"]["count"]
        try:
            return self.get_sandbox(replace(asked, sandbox=self.sandboxes.create(replace(setup, **keys))))
        except ApiError as error:
            raise bad_field("stock", str(error)) from None

    def _outline(self, sandbox: Sandbox) -> dict[str, Any]:
        return {
            "id": sandbox.id,
            "description": sandbox.setup.description,
            "plan": sandbox.plan.name,
            "ready_made": sandbox.id in self.fixture.sandboxes,
            "calls": sandbox.journal.total,
        }

    def get_sandbox(self, asked: Asked) -> Any:
        sandbox = asked.sandbox
        return (
            self._outline(sandbox)
            | self.get_clock(asked)
            | {
                "token": sandbox.token.value,
                "tokens": {name: token.value for name, token in sandbox.tokens.items()},
                "started_at": format_instant(sandbox.started_at),
                "seed": sandbox.setup.seed,
                "latency": sandbox.latency,
                "soft_overage": sandbox.soft_overage,
                "suspended": sandbox.suspended,
                "curl": self.curl.line(asked.origin, sandbox),
            }
        )

    def delete_sandbox(self, asked: Asked) -> None:
        if asked.sandbox.id in self.fixture.sandboxes:
            raise Problem(409, f"{asked.sandbox.id} is ready-made, and others may rely on it. Reset it instead.")
        self.sandboxes.remove(asked.sandbox)

    def reset_sandbox(self, asked: Asked) -> Any:
        self.sandboxes.reset(asked.sandbox)
        return self.get_sandbox(asked)

    def get_clock(self, asked: Asked) -> Any:
        return {"now": format_instant(asked.sandbox.clock.now()), "speed": asked.sandbox.clock.speed}

    def set_clock(self, asked: Asked) -> Any:
        clock, body = asked.sandbox.clock, asked.body
        now = clock.now()
        target = _instant(body, "now") if "now" in body else now
        if target < now:
            raise bad_field(
                "now", f"The clock is at {format_instant(now)}, and never goes back. Reset the sandbox to start over."
            )
        target += microseconds(body.get("advance", 0))
        if target > END_OF_TIME:
            raise bad_field("advance", "The clock cannot go past the year 9999.")
        clock.set(target, body.get("speed", clock.speed))
        return {"now": format_instant(target), "speed": clock.speed}

    def update_account(self, asked: Asked) -> Any:
        sandbox, body = asked.sandbox, asked.body
        sandbox.soft_overage = body.get("soft_overage", sandbox.soft_overage)
        sandbox.suspended = body.get("suspended", sandbox.suspended)
        sandbox.latency = body.get("latency", sandbox.latency)
        if "plan" in body:
            self.engine.profile.behaviour.catch_up(sandbox)
            sandbox.change_plan(self.fixture.plans[body["plan"]], sandbox.clock.now())
            self.engine.profile.behaviour.plan_changed(sandbox)
            sandbox.records.commit()
        sandbox.changes += 1
        return self.get_sandbox(asked)

    def create_token(self, asked: Asked) -> Any:
        sandbox = asked.sandbox
        keys: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in asked.body.items()}
        if not sandbox.plan.api:
            raise Problem(403, f"The {sandbox.plan.name} plan does not include API access, so no token can be minted.")
        if len(sandbox.tokens) >= MAX_TOKENS:
            raise Problem(409, f"A sandbox holds at most {MAX_TOKENS} tokens.")
        if "expires_at" in keys:
            keys["expires_at"] = _instant(keys, "expires_at")
        grant = replace(Grant(sandbox.token.grant.scopes), **keys)
        if "scope" in self.fixture.auth.token_format and len(grant.scopes or ()) != 1:
            raise bad_field("scopes", "A token of this API has exactly one scope.")
        token = self.sandboxes.mint(sandbox, grant)
        return {"token": token.value, "name": token.name}

    def get_usage(self, asked: Asked) -> Any:
        return usage.describe(self.engine, asked.sandbox)

    def set_usage(self, asked: Asked) -> Any:
        sandbox, prime = asked.sandbox, usage.primer(self.engine, asked.sandbox, asked.body)
        if asked.body.get("on_next_call"):
            sandbox.before_next_call.append(prime)
        else:
            prime(sandbox.clock.now())
        sandbox.changes += 1
        return self.get_usage(asked)

    def list_faults(self, asked: Asked) -> Any:
        return {"faults": [faults.describe(it) for it in asked.sandbox.faults.pending(asked.sandbox.clock.now())]}

    def inject_fault(self, asked: Asked) -> Any:
        return faults.describe(faults.inject(asked.sandbox, asked.body))

    def clear_faults(self, asked: Asked) -> None:
        asked.sandbox.faults.clear()
        asked.sandbox.changes += 1

    def release_holds(self, asked: Asked) -> None:
        asked.sandbox.faults.release()

    def list_requests(self, asked: Asked) -> Any:
        journal, wanted = asked.sandbox.journal, asked.params
        newer = takewhile(lambda entry: entry.id > wanted.get("after", 0), reversed(journal.entries))
        found = list(islice((entry for entry in newer if _wanted(entry, wanted)), wanted.get("last")))
        return {"requests": [self.engine.transcript.describe(it) for it in reversed(found)], "dropped": journal.dropped}

    def get_request(self, asked: Asked) -> Any:
        journal, number = asked.sandbox.journal, asked.params["number"]
        if not journal.dropped < number <= journal.total:
            raise Problem(
                404, f"The journal has {journal.total} entries, of which the first {journal.dropped} are dropped."
            )
        return self.engine.transcript.describe(journal.entries[number - journal.dropped - 1], exchange=True)

    def get_report(self, asked: Asked) -> Any:
        from mockapi.judge.report import report

        callers, workers = asked.params.get("callers"), asked.params.get("workers", 1)
        return {"findings": report(asked.sandbox, callers=callers, workers=workers)}


def _instant(body: dict[str, Any], name: str) -> int:
    try:
        return parse_instant(body[name])
    except ValueError as problem:
        raise bad_field(name, str(problem)) from None


def _wanted(entry: Entry, wanted: dict[str, Any]) -> bool:
    facts = {
        "operation": entry.operation,
        "status": entry.status,
        "error": entry.error,
        "limit": entry.limit and entry.limit[0],
    }
    return (
        all(wanted.get(name, value) == value for name, value in facts.items())
        and wanted.get("method", entry.method).upper() == entry.method
        and fnmatchcase(entry.path, wanted.get("path", "*"))
    )
