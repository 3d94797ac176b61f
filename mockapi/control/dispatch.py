"""Routes and validates a control call by `openapi/control/`, and hands it to its function.

The calls in `openapi/control/NAME.yaml` are the functions of `mockapi.control.calls.NAME`, named for their ids.
"""

import re
from importlib import import_module
from typing import Any

from mockapi.control.asked import Asked
from mockapi.control.contract import control_document
from mockapi.control.problem import Problem, bad_field, bad_input
from mockapi.core.errors import ApiError
from mockapi.core.time import real_time
from mockapi.core.transaction import Transaction
from mockapi.engine.engine import Engine
from mockapi.fixture.model import DEFAULT
from mockapi.sandbox.registry import IDLE_SECONDS
from mockapi.sandbox.sandbox import Sandbox
from mockapi.spec import Invalid, MalformedBody, NoRoute, Request, WrongMethod


class Control:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._document = control_document(engine)
        self._memo: dict[object, Any] = {control_document: self._document}

    def answer(self, request: Request, origin: str) -> tuple[Any, int]:
        self._engine.sandboxes.expire_idle()
        try:
            operation, path_params = self._document.route(request.method, request.path)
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
        module = import_module(f"mockapi.control.calls.{operation.tags[0]}")
        function = getattr(module, re.sub("(?=[A-Z])", "_", operation.id).lower())
        body = {} if inputs.body is None else inputs.body
        sandbox.now()
        try:
            with Transaction():
                value = function(Asked(self._engine, origin, inputs.params, body, sandbox, self._memo))
        except ApiError as error:
            raise _as_problem(error) from None
        return value, operation.success_status

    def _find(self, sandbox_id: str) -> Sandbox:
        sandbox = self._engine.sandboxes.by_id.get(sandbox_id)
        if sandbox is None:
            ready_made = ", ".join(self._engine.profile.fixture.sandboxes)
            detail = f"There is no sandbox {sandbox_id[:80]}. One that is idle for {IDLE_SECONDS} s is removed."
            raise Problem(404, f"{detail} The ready-made ones are: {ready_made}.")
        sandbox.last_used = real_time()
        return sandbox


def _as_problem(error: ApiError) -> Problem:
    """A profile refuses what a test asks of it as it would a client."""
    return (
        Problem(409, str(error))
        if error.code == "mock_full"
        else bad_field(error.facts.get("field") or "body", str(error))
    )
