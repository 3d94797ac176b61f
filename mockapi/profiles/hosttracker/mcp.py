"""The MCP server: JSON-RPC over streamable HTTP, with no session. A tool is a call to the API, and spends its quota."""

from collections.abc import Iterator
from typing import Any

import msgspec

from mockapi.answers.behaviour import Handler
from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.handlers.call import Call
from mockapi.sandbox.records import Record

VERSIONS = ("2025-06-18", "2025-03-26", "2024-11-05")
MAX_BODY = 256 * 1024
TOOLS = {
    "get_account": ("/account", "Account", "Read the account: its plan, usage, limits and flags."),
    "get_account_quota": ("/account/quota", "API quota", "Read what is left of each API quota window."),
    "get_account_usage": ("/account/usage", "Usage", "Read how many records the account has, and may have."),
}
PARSE_ERROR, INVALID_REQUEST, METHOD_NOT_FOUND, INVALID_PARAMS = -32700, -32600, -32601, -32602


def serve(call: Call) -> Reply:
    message = call.body
    if (size := len(call.request.body)) > MAX_BODY:
        raise ApiError("payload_too_large", f"A message is at most {MAX_BODY} bytes.", limit=MAX_BODY, actual=size)
    if not isinstance(message, dict):
        return unparsable({})
    request_id, params = message.get("id"), message.get("params") or {}
    is_request = isinstance(message.get("method"), str) and isinstance(params, dict)
    if message.get("jsonrpc") != "2.0" or not (is_request or message.keys() & {"result", "error"}):
        return _event(request_id, _error(INVALID_REQUEST, "This is not a JSON-RPC 2.0 message."))
    if not is_request or "id" not in message:
        return Reply(status=202, content_type=None)
    return _event(request_id, _answer(call, message["method"], params))


def unparsable(headers: dict[str, str]) -> Reply:
    reply = _event(None, _error(PARSE_ERROR, "Send one JSON-RPC message, as a JSON object."))
    reply.headers = headers
    return reply


def _event(request_id: Any, outcome: Record) -> Reply:
    data = msgspec.json.encode({"jsonrpc": "2.0", "id": request_id, **outcome})
    return Reply(b"event: message\ndata: " + data + b"\n\n", content_type="text/event-stream")


def _error(code: int, message: str) -> Record:
    return {"error": {"code": code, "message": message}}


def _answer(call: Call, method: str, params: Record) -> Record:
    match method:
        case "initialize":
            version = params["protocolVersion"] if params.get("protocolVersion") in VERSIONS else VERSIONS[0]
            server = {"name": "HostTracker.Mcp", "version": "2.0.0"}
            return {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}}
        case "ping":
            return {"result": {}}
        case "tools/list":
            shared = {"inputSchema": {"type": "object", "properties": {}}, "annotations": {"readOnlyHint": True}}
            return {"result": {"tools": [{"name": name, "description": it[2], **shared} for name, it in TOOLS.items()]}}
        case "tools/call" if str(params.get("name")) in TOOLS:
            return {"result": _use(call, *TOOLS[params["name"]][:2])}
        case "tools/call":
            return _error(INVALID_PARAMS, f"The mock has only these tools: {', '.join(TOOLS)}.")
    return _error(METHOD_NOT_FOUND, f"There is no method {method[:80]}.")


def _use(call: Call, path: str, heading: str) -> Record:
    """A failure of the API is an ordinary result, for the assistant to read."""
    reply = call.invoke("GET", path)
    is_json = "json" in (reply.content_type or "")
    body = msgspec.json.decode(reply.body) if is_json and reply.body.startswith(b"{") else {}
    if failed := reply.status >= 400:
        heading = f"HTTP {reply.status} {body.get('code', '')}".rstrip()
        body = {name: it for name, it in (body | reply.headers).items() if name in ("detail", "errors", "Retry-After")}
    return {"content": [{"type": "text", "text": "\n".join([heading, *_lines(body, "  ")])}], "isError": failed}


def _lines(members: Record, indent: str) -> Iterator[str]:
    for name, value in members.items():
        if isinstance(value, dict):
            yield f"{indent}{name}:"
            yield from _lines(value, indent + "  ")
        elif value and isinstance(value, list) and isinstance(value[0], dict):
            yield f"{indent}{name}:"
            yield from (f"{indent}  - " + ", ".join(f"{key}={_text(it)}" for key, it in row.items()) for row in value)
        else:
            yield f"{indent}{name}: {_text(value)}"


def _text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


HANDLERS: dict[str, Handler] = {"mcp": serve}
