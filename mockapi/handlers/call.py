"""One call, as a handler sees it."""

from collections.abc import Awaitable, MutableMapping
from datetime import datetime
from typing import Any, Protocol

from msgspec import Struct

from mockapi.core.absent import ABSENT
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.time import to_datetime
from mockapi.fixture.model import Plan
from mockapi.limits.meter import Reading
from mockapi.sandbox.records import Record
from mockapi.sandbox.sandbox import Sandbox
from mockapi.sandbox.tokens import Token
from mockapi.spec import Operation, Request


class Backstage(Protocol):
    """The engine's side of a call. Profiles use it, and users' handlers have no need to."""

    path_params: dict[str, str]
    """As they were sent."""
    idempotency_key: str | None
    readings: list[Reading] | None
    paged: tuple[str | None, str | None] | None
    """For the journal: where this page of a list starts (None for the first), and the next (None after the last)."""

    @property
    def origin(self) -> str: ...

    @property
    def base_path(self) -> str: ...

    def note(self, name: str, value: Any) -> None:
        """Add a member to the call's entry in the journal."""

    def error_body(self, error: ApiError) -> bytes:
        """The body that this error would have, for an answer that reports failures inside itself."""

    def collection(self, name: str) -> MutableMapping[str, Record]: ...

    def send_event(self, event: str, data: Any) -> None: ...

    def invoke(self, method: str, path: str, body: Any) -> Reply | Awaitable[Reply]: ...


class Call(Struct):
    request: Request
    operation: Operation
    params: dict[str, Any]
    """Path, query, header and cookie parameters: typed, valid, and with their defaults."""
    body: Any
    token: Token | None
    """None for an anonymous call."""
    now: int
    """Microseconds since the epoch. The clock is read once, so that everything in one answer agrees."""
    plan: Plan
    sandbox: Sandbox
    backstage: Backstage

    @property
    def time(self) -> datetime:
        return to_datetime(self.now)

    @property
    def origin(self) -> str:
        """The scheme and host by which the client reached us, for links."""
        return self.backstage.origin

    def records(self, collection: str) -> MutableMapping[str, Record]:
        """A collection's records by id. To change one, assign it. Changes are undone if the call is refused."""
        return self.backstage.collection(collection)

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

    def invoke(self, method: str, path: str, body: Any = None) -> Any:
        """Make another call with this one's credentials, and a JSON body. It is metered and journalled as any is.

        Gives its `Reply`, to be awaited if its handler waits. Its changes stand only if this call's do.
        """
        return self.backstage.invoke(method, path, body)

    def send_event(self, event: str, data: Any = ABSENT) -> None:
        """Send a webhook to its subscribers, unless the call is refused. `data` is merged over the event's sample."""
        self.backstage.send_event(event, data)
