"""The engine's working state for one call."""

from collections.abc import Awaitable, Mapping, MutableMapping, Sequence
from typing import Any, Protocol

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.core.delivery import Connection, Delivery
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.wording import not_one_of
from mockapi.engine.credentials import Credential
from mockapi.engine.profile import Profile
from mockapi.engine.route import Charges, Route
from mockapi.fixture.model import Plan
from mockapi.handlers import Call
from mockapi.limits.coverage import Subject
from mockapi.limits.meter import Reading
from mockapi.sandbox.faults import Strike
from mockapi.sandbox.idempotency import Remembered
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import Token
from mockapi.spec import Invalid, MalformedBody, Operation, Request, UnsupportedMedia
lazy from mockapi.engine.compression import decompressed


class Pipeline(Protocol):
    """What a handler can ask of the engine, by way of its call."""

    def render(self, exchange: Exchange, error: ApiError, headers: dict[str, str]) -> Reply: ...

    def send_event(self, exchange: Exchange, event: str, data: Any) -> None: ...

    def invoke(self, exchange: Exchange, method: str, path: str, body: Any) -> Reply | Awaitable[Reply]: ...


class Exchange(Struct, eq=False):
    """Its members are grouped by the step that sets them. The defaults stand until then."""

    pipeline: Pipeline
    profile: Profile
    request: Request
    connection: Connection
    sandbox: Sandbox
    now: int = ABSENT
    plan: Plan = ABSENT

    # identify
    presented: Token | None = None
    """The token that the call came with, good or not."""
    token: Token | None = None
    credentials: Sequence[Credential] = ()
    schemes: Sequence[str] = ()
    """The security schemes by which it brought a credential that we accept."""
    unplaced: ApiError | None = None
    """Why it has no sandbox or no operation. That is reported only after the screens."""

    # route
    route: Route = ABSENT
    operation: Operation = ABSENT
    path_params: dict[str, str] = ABSENT
    request_id: str | None = None
    idempotency_key: str | None = None

    # screen and admit
    charges: Charges = ABSENT
    readings: list[Reading] | None = None
    refused_by: Reading | None = None
    overage: Mapping[str, str] = frozendict()
    attempted: bool = False
    admitted: bool = False
    from_gateway: bool = False
    """Answered by something in front of the API, so without limit headers."""

    # fault
    strike: Strike | None = None
    delivery: Delivery | None = None

    # validate
    params: dict[str, Any] | None = None
    body: Any = None
    bad_input: ApiError | None = None
    digest: str | None = None

    # idempotency
    claimed: tuple[str, Remembered] | None = None
    replayed: bool = False

    # respond
    reply: Reply | None = None
    error: ApiError | None = None
    succeeded: bool = False
    waited: bool = False
    paged: tuple[str | None, str | None] | None = None
    notes: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        self.now = self.sandbox.now()
        self.plan = self.sandbox.plan

    def call(self) -> Call:
        params = {} if self.params is None else self.params
        return Call(
            self.request, self.operation, params, self.body, self.token, self.now, self.plan, self.sandbox, self
        )

    @property
    def subject(self) -> Subject:
        return self.route.subject

    def inputs(self) -> tuple[dict[str, Any], Any]:
        """A cost or a match can depend on the input, so it is decoded on first need. `bad_input` is raised later."""
        if self.params is None:
            self.params = {}
            self.bad_input = self._decode()
        return self.params, self.body

    def _decode(self) -> ApiError | None:
        fixture, request = self.profile.fixture, self.request
        if (size := int(request.headers.get("content-length") or 0)) > fixture.max_body:
            detail = f"The body is larger than the limit of {fixture.max_body} bytes."
            return ApiError("payload_too_large", detail, limit=fixture.max_body, actual=size)
        try:
            if request.body and "content-encoding" in request.headers:
                request = self.request = decompressed(request, fixture.max_body)
            inputs = self.operation.decode(request, self.path_params, strict=fixture.strict_parameters)
        except ApiError as error:
            return error.with_traceback(None)
        except Invalid as problem:
            self.body = problem.body
            return self.profile.behaviour.reject(self.call(), problem.violations)
        except MalformedBody as problem:
            return ApiError("malformed_request", str(problem))
        except UnsupportedMedia as problem:
            sent, supported = problem.content_type, problem.supported
            detail = f"The body is {sent or 'of no stated type'}, and must be {' or '.join(supported)}."
            return ApiError("unsupported_media_type", detail, content_type=sent, supported=supported)
        self.params, self.body = inputs.params, inputs.body
        return None

    @property
    def origin(self) -> str:
        return f"{self.connection.scheme}://{self.request.headers.get('host', 'localhost')}"

    @property
    def base_path(self) -> str:
        return self.profile.document.base_path

    def note(self, name: str, value: Any) -> None:
        self.notes = (self.notes or {}) | {name: value}

    def error_body(self, error: ApiError) -> bytes:
        return self.pipeline.render(self, error, {}).body

    def collection(self, name: str) -> MutableMapping[str, Record]:
        keeper = self.profile.behaviour.keeper
        if name not in keeper.names():
            raise LookupError(not_one_of(name, "a collection", keeper.names()))
        return keeper.open(self.sandbox, name)

    def invoke(self, method: str, path: str, body: Any) -> Reply | Awaitable[Reply]:
        return self.pipeline.invoke(self, method, path, body)

    def send_event(self, event: str, data: Any) -> None:
        self.pipeline.send_event(self, event, data)
