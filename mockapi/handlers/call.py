"""One call on its way through the engine, as a handler sees it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeVar

from mockapi.core.errors import ApiError
from mockapi.core.reply import Connection, Delivery, Reply
from mockapi.limits.meter import Reading
from mockapi.sandbox.paging import Page, read_cursor, write_cursor
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import Token
from mockapi.spec import Operation, Request

if TYPE_CHECKING:
    from mockapi.engine.credentials import Credential
    from mockapi.engine.engine import Engine
    from mockapi.engine.route import Charges, Route
    from mockapi.sandbox.faults import Strike
    from mockapi.sandbox.idempotency import Remembered

T = TypeVar("T")


class Call:
    # For handlers.
    operation: Operation
    params: dict[str, Any]
    """Path, query, header and cookie parameters: typed, valid, and with their defaults."""
    body: Any = None
    token: Token | None = None
    """None for an anonymous call."""
    idempotency_key: str | None = None
    request_id: str | None = None

    # For the steps of the pipeline.
    route: Route
    charges: Charges
    path_params: dict[str, str]
    presented: Token | None = None
    """The token that the call came with, good or not."""
    credentials: Sequence[Credential] = ()
    schemes: Sequence[str] = ()
    """The security schemes by which it brought a credential that we accept."""
    lost: ApiError | None = None
    """Why it has no sandbox or no operation."""
    screened: Sequence[Reading] = ()
    readings: list[Reading] | None = None
    overage: Mapping[str, str] = MappingProxyType({})
    bare = False
    """Answered by something in front of the API, so without limit headers."""
    digest: str | None = None
    remembered: Remembered | None = None
    attempted = False
    admitted = False
    succeeded = False
    replayed = False
    error: ApiError | None = None
    bad_input: ApiError | None = None
    decoded = False
    strike: Strike | None = None
    delivery: Delivery | None = None
    paged: tuple[str | None, str | None] | None = None

    def __init__(self, engine: Engine, request: Request, connection: Connection, sandbox: Sandbox) -> None:
        self.engine = engine
        self.request = request
        self.connection = connection
        self.sandbox = sandbox
        self.plan = sandbox.plan
        self.now = sandbox.clock.now()
        """Microseconds since the epoch. The clock is read once, so that everything in one answer agrees."""

    @property
    def origin(self) -> str:
        """The scheme and host by which the client reached us, for links."""
        return f"{self.connection.scheme}://{self.request.headers.get('host', 'localhost')}"

    def allows(self, scope: str) -> bool:
        return self.token is not None and self.token.allows(scope, self.sandbox.fixture.auth)

    def require(self, scope: str) -> None:
        if not self.allows(scope):
            granted = list(self.token.grant.scopes or ()) if self.token else []
            raise ApiError("missing_scope", f"This call needs the scope {scope}.", required=scope, granted=granted)

    def check_cap(self, feature: str, used: int, adding: int = 1) -> None:
        """Refuse with `package_limit` if the plan has no room for `adding` more."""
        allowed = self.plan.caps.get(feature)
        if allowed is not None and used + adding > allowed:
            detail = f"The {self.plan.name} plan caps {feature} at {allowed}, with {used} in use."
            raise ApiError("package_limit", detail, feature=feature, used=used, allowed=allowed)

    def page_size(self, asked: int) -> int:
        """A sandbox can be set to serve smaller pages than it is asked for."""
        return min(asked, self.sandbox.setup.page_size or asked)

    def page(
        self, walk: Callable[[Any], Iterable[tuple[Any, T]]], size: int, cursor: str | None, query: object = None
    ) -> Page[T]:
        """One page of a list.

        `walk(after)` yields (position, item) from just past a position, or from the start for None, as
        `Collection.walk` does. Positions are JSON scalars or tuples. The cursor is tied to the `repr` of `query`.
        """
        size = self.page_size(size)
        rows = list(islice(walk(read_cursor(cursor, query) if cursor else None), size + 1))
        next_cursor = write_cursor(rows[size - 1][0], query) if len(rows) > size > 0 else None
        self.paged = cursor or None, next_cursor
        return Page([item for _, item in rows[:size]], next_cursor)

    def error_body(self, error: ApiError) -> bytes:
        """The body that this error would have, for an answer that reports failures inside itself."""
        return self.engine.render(self, error, {}).body

    def invoke(self, method: str, path: str) -> Reply:
        """Make another call with this one's credentials. It is metered and journalled like any other."""
        headers = {name: value for name, value in self.request.headers.items() if not name.startswith("content-")}
        reply, delivery = self.engine.answer(Request(method, path, "", headers), self.connection)
        if delivery:
            delivery.finish()
        return reply
