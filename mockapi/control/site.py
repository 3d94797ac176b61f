"""What one server answers without Flask, whose contexts would cost more than all the rest of a mocked call."""

from collections.abc import Awaitable

from mockapi.core.delivery import Connection
from mockapi.core.origins import has_foreign_host
from mockapi.core.reply import Reply
from mockapi.core.settings import Settings
from mockapi.engine import cors
from mockapi.engine.engine import Engine
from mockapi.engine.profile import load_profile
from mockapi.spec import Request

PREFIX = "/_mock"
MAX_CONTROL_BODY = 2**20
HEALTHY = b'{"status":"ok"}'


class Site:
    def __init__(self, settings: Settings) -> None:
        """Raises `FileError`."""
        self.settings = settings
        self.engine = Engine(load_profile(settings.target, settings), settings)

    @property
    def largest_body(self) -> int:
        return max(self.engine.profile.fixture.max_body, MAX_CONTROL_BODY)

    def answer(self, request: Request, connection: Connection) -> Reply | Awaitable[Reply] | None:
        """None for a call that is Flask's to answer."""
        if request.path.startswith(PREFIX) and self._is_control(request.path + "/"):
            is_health = request.path == f"{PREFIX}/health" and request.method in ("GET", "HEAD")
            if is_health and not has_foreign_host(request.headers, self.settings.allow_host):
                return Reply(HEALTHY, headers={"Cache-Control": "no-store"})
            return None
        if "origin" not in request.headers:
            return self.engine.answer(request, connection)
        reply = cors.preflight(request) or self.engine.answer(request, connection)
        return cors.shared(request, reply) if isinstance(reply, Reply) else _shared(request, reply)

    def _is_control(self, path: str) -> bool:
        """A document's own base path wins, where it lies inside ours."""
        base = self.engine.profile.document.base_path
        return path.startswith(f"{PREFIX}/") and not (base.startswith(f"{PREFIX}/") and path.startswith(f"{base}/"))


async def _shared(request: Request, pending: Awaitable[Reply]) -> Reply:
    return cors.shared(request, await pending)
