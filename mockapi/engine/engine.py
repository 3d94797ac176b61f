"""The request path."""

import logging
from collections.abc import Callable
from functools import lru_cache
from threading import RLock

from mockapi.core.errors import ApiError
from mockapi.core.reply import Connection, Delivery, Reply
from mockapi.core.time import SECOND, http_date, real_time
from mockapi.engine import access, injection, inputs, metering, repeats
from mockapi.engine.credentials import CredentialFinder
from mockapi.engine.profile import Profile
from mockapi.engine.recording import record
from mockapi.engine.refusals import refuse
from mockapi.engine.route import Route
from mockapi.fixture.model import Idempotency
from mockapi.handlers.call import Call
from mockapi.sandbox.journal import Entry
from mockapi.sandbox.registry import Sandboxes
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.transcript import Transcript
from mockapi.spec import NoRoute, Operation, Request, WrongMethod
from mockapi.spec.request import header_key


class Engine:
    def __init__(self, profile: Profile, *, strict_auth: bool = False) -> None:
        self.profile = profile
        self.sandboxes = Sandboxes(profile.fixture, profile.behaviour.populate)
        self.credentials = CredentialFinder(profile.document.schemes)
        gives_tokens = any(it.token or it.secret or it.tokens for it in profile.fixture.sandboxes.values())
        self.accepts_any_credential = not (strict_auth or gives_tokens)
        self.transcript = Transcript(profile.document.schemes.values(), self.sandboxes.by_token)
        self.lock = RLock()
        """One call, mocked or control, at a time. The server has one thread, but a test's app may be given more."""
        self.log: Callable[[Sandbox, Entry], None] | None = None
        self._idempotency_header = header_key((profile.fixture.idempotency or Idempotency()).header)
        self._routes: dict[Operation | None, Route] = {}

    def answer(self, request: Request, connection: Connection) -> tuple[Reply, Delivery | None]:
        with self.lock:
            call = access.identify(self, request, connection)
            self._begin(call)
            reply = None
            try:
                metering.screen(call)
                _route(call)
                injection.inject(call)
                access.authenticate(call)
                metering.admit(call)
                access.authorise(call)
                inputs.validate(call)
                reply = repeats.conditional(call, repeats.at_most_once(call, _handle))
                call.succeeded = reply.status < 400
            except ApiError as error:
                call.error = error.with_traceback(None)
            except injection.Struck:
                pass
            except Exception:
                logging.getLogger("mockapi").exception("A fault in mockapi itself. Please report it.")
                call.error = ApiError("internal_error", "A fault in mockapi itself. Its log has the traceback.")
            _settle(call)
            reply = _respond(call, reply)
            entry = record(call, reply)
            if self.log:
                self.log(call.sandbox, entry)
            return reply, call.delivery

    def route(self, operation: Operation | None) -> Route:
        if operation not in self._routes:
            self._routes[operation] = Route(self.profile, operation)
        return self._routes[operation]

    def render(self, call: Call, error: ApiError, headers: dict[str, str]) -> Reply:
        return refuse(call, error, self.profile.fixture.errors[error.code], headers)

    def _begin(self, call: Call) -> None:
        sandbox, request, fixture = call.sandbox, call.request, self.profile.fixture
        sandbox.last_used = real_time()
        while sandbox.before_next_call:
            sandbox.before_next_call.pop(0)(call.now)
        if fixture.request_id:
            call.request_id = fixture.request_id.draw(sandbox.noise)
        call.idempotency_key = request.headers.get(self._idempotency_header)
        try:
            call.operation, call.path_params = self.profile.document.route(request.method, request.path, request)
            call.route = self.route(call.operation)
        except (NoRoute, WrongMethod) as miss:
            call.route = self.route(None)
            call.lost = call.lost or _missed(request, miss)


def _missed(request: Request, miss: NoRoute | WrongMethod) -> ApiError:
    if isinstance(miss, WrongMethod):
        allow = ", ".join(miss.allowed)
        return ApiError("method_not_allowed", f"This path takes {allow}.", allowed=miss.allowed, allow_header=allow)
    near = f" The nearest are: {', '.join(miss.near)}." if miss.near else ""
    return ApiError("not_found", f"No operation matches {request.method} {request.path[:200]}.{near}")


def _route(call: Call) -> None:
    """The route was looked up at the start, since screens can depend on it. A miss is only reported now."""
    if call.lost:
        raise call.lost
    if call.operation.unimplemented:
        operation = call.operation
        raise ApiError(
            "not_implemented", f"mockapi does not simulate {operation.id} ({operation.method} {operation.path})."
        )


def _handle(call: Call) -> Reply:
    injection.add_latency(call)
    result = call.route.handler(call)
    return result if isinstance(result, Reply) else Reply.json(result, call.operation.success_status)


def _settle(call: Call) -> None:
    if call.error:
        call.sandbox.records.roll_back()
    call.sandbox.records.commit()
    metering.settle(call, free=bool(call.error and call.sandbox.fixture.errors[call.error.code].free))
    if call.error and call.error.reading:  # after the charge, since a refused call can move a sliding window
        call.error.wait = max(1, call.error.reading.retry_at(call.now) - call.now)


def _respond(call: Call, reply: Reply | None) -> Reply:
    """The handler's reply, the error or the fault, with the headers that every answer has."""
    fixture = call.sandbox.fixture
    strike = call.strike = None if call.error and call.strike and call.strike.replaces_answer else call.strike
    if strike and "error" in strike.fault.asked:
        call.error = injection.injected_error(call, strike)
    elif strike and strike.replaces_answer:
        reply, call.bare = injection.raw_reply(strike), True
    headers = {"Date": http_date(call.now // SECOND)}
    if not call.bare:
        metering.write_headers(call, headers)
    if fixture.request_id and call.request_id and (call.error or not call.bare):
        headers[fixture.request_id.header] = call.request_id
    if call.error:
        reply = call.engine.render(call, call.error, headers)
    else:
        assert reply
        for name in _others(tuple(reply.headers), tuple(headers)):
            headers[name] = reply.headers[name]
        reply = Reply(reply.body, reply.status, reply.content_type, headers)
    if strike:
        injection.restyle(call, strike, reply)
    return reply


@lru_cache(maxsize=1024)
def _others(names: tuple[str, ...], ours: tuple[str, ...]) -> list[str]:
    """Where the document declares one of our headers too, in any case, the live value wins."""
    return [name for name in names if name.lower() not in map(str.lower, ours)]
