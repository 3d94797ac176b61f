"""CORS for the mocked API, so that browser SDKs can call it and read its headers. The control API has none."""

from mockapi.core.reply import Reply
from mockapi.spec import Request


def preflight(request: Request) -> Reply | None:
    """A preflight is the browser's call and not the client's, so it is neither metered nor journalled."""
    if request.method != "OPTIONS" or "access-control-request-method" not in request.headers:
        return None
    allowed = {
        "Access-Control-Allow-Methods": request.headers["access-control-request-method"],
        "Access-Control-Allow-Headers": request.headers.get("access-control-request-headers", ""),
        "Access-Control-Max-Age": "600",
    }
    return Reply(b"", 204, None, allowed)


def shared(request: Request, reply: Reply) -> Reply:
    vary = [value for name, value in reply.headers.items() if name.lower() == "vary"]
    reply.set_header("Access-Control-Expose-Headers", ", ".join(reply.headers))
    reply.set_header("Access-Control-Allow-Origin", request.headers["origin"])
    reply.set_header("Access-Control-Allow-Credentials", "true")
    reply.set_header("Vary", ", ".join([*vary, "Origin"]))
    return reply
