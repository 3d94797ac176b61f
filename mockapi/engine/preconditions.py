"""Entity tags, and the conditional requests of RFC 9110, section 13."""

from hashlib import blake2b
from types import CoroutineType

from msgspec.structs import replace

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.transaction import Transaction
from mockapi.engine.exchange import Exchange
from mockapi.engine.route import Routes
from mockapi.spec import Invalid, Request

READS = ("GET", "HEAD")
_QUERIES = "queries by tag"
MAX_QUERIES = 100


def conditional(exchange: Exchange, reply: Reply) -> Reply:
    """Give a 200 its `ETag`, or answer a read by its conditions. `If-None-Match` is compared weakly."""
    is_upstreams = exchange.notes and ("upstream" in exchange.notes or exchange.notes.get("recorded"))
    if reply.status != 200 or reply.stream or is_upstreams:
        return reply
    reply = reply.copy()
    reply.set_header("ETag", tag := _tag(reply))
    if exchange.request.query and exchange.path_params and exchange.request.method in READS:
        queries = exchange.sandbox.scratch.setdefault(_QUERIES, {})
        queries[tag] = exchange.request.query
        if len(queries) > MAX_QUERIES:
            del queries[next(iter(queries))]
    if exchange.request.method in READS and _is_unchanged(exchange.request, tag):
        return Reply(b"", 304, None, reply.headers)
    return reply


def check(exchange: Exchange, routes: Routes) -> None:
    """A write's conditions are on the answer that a GET of its path would have now, with the tag's own query."""
    request = exchange.request
    if ("if-match" not in request.headers and "if-none-match" not in request.headers) or request.method in READS:
        return
    if exchange.replayed:
        return
    headers = {name: it for name, it in request.headers.items() if not name.startswith(("content-", "if-", "prefer"))}
    headers |= {} if "if-match" in request.headers else {"mockapi-probe": "1"}
    query = exchange.sandbox.scratch.get(_QUERIES, {}).get(request.headers.get("if-match"), "")
    read = Request("GET", request.path, query, headers)
    route, path_params, _ = routes.find(read)
    if not (route.operation and (route.etag or exchange.route.etag)):
        return
    backstage = Exchange(exchange.pipeline, exchange.profile, read, exchange.connection, exchange.sandbox)
    backstage.route, backstage.operation, backstage.path_params = route, route.operation, path_params
    try:
        params = route.operation.decode(read, path_params).params
    except Invalid:
        params = exchange.params or {}
    call = replace(exchange.call(), request=read, operation=route.operation, params=params, body=None)
    with Transaction() as transaction:
        try:
            current = route.handler(replace(call, backstage=backstage))
        except ApiError:
            current = Reply(status=404)
        transaction.roll_back()
    if type(current) is CoroutineType:
        current.close()
        return
    reply = current if isinstance(current, Reply) else Reply.json(current)
    if _is_unchanged(request, _tag(reply) if reply.status == 200 else None):
        raise ApiError("precondition_failed", "If-None-Match does not hold: the record exists.")


def _is_unchanged(request: Request, tag: str | None) -> bool:
    """Whether `If-None-Match` names this tag. An `If-Match` that does not is refused. With no tag, nothing matches."""
    matching = {"*", tag} if tag else set()
    if "if-match" in request.headers and not matching & {it.strip() for it in request.headers["if-match"].split(",")}:
        raise ApiError("precondition_failed", "If-Match does not hold: the record has changed, or is not there.")
    return bool(
        matching & {it.strip().removeprefix("W/") for it in request.headers.get("if-none-match", "").split(",")}
    )


def _tag(reply: Reply) -> str:
    return f'"{blake2b(reply.body, digest_size=16).hexdigest()}"'
