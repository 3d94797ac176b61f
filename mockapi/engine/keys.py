"""Which of a limit's counters a call is counted in."""

from collections.abc import Callable

from mockapi.engine.exchange import Exchange
from mockapi.limits.limit import MAJOR, Limit
from mockapi.limits.meter import ANY, Key
from mockapi.sandbox.tokens import Token

OF_CALLER: dict[str, Callable[[Token | None, str], str]] = {
    "account": lambda token, scope: account_of(token),
    "token": lambda token, scope: token.name if token else "anonymous",
    "scope": lambda token, scope: scope,
    "family": lambda token, scope: scope.partition(":")[0],
}
OF_CALL: dict[str, Callable[[Exchange], str]] = {
    "address": lambda exchange: exchange.connection.address,
    "connection": lambda exchange: exchange.connection.id,
    "endpoint": lambda exchange: _endpoint(exchange),
    "operation": lambda exchange: exchange.route.subject.operation,
}


def _endpoint(exchange: Exchange) -> str:
    route = exchange.route
    if route.majors is None:
        return exchange.request.path[:256]
    ids = "".join([MAJOR + exchange.path_params.get(name, "")[:100] for name in route.majors])
    return f"{route.subject.method} {route.subject.path}{ids}"


def account_of(token: Token | None) -> str:
    """A sandbox's own tokens share its account. Any other credential is an account of its own."""
    return token.name if token and not (token.parent or token).issued else ""


def counter_key(limit: Limit, token: Token | None, scope: str, exchange: Exchange | None = None) -> Key:
    """With no call, the key has a wildcard for each part that only a call can give."""
    if limit.by == ("account",):
        return (account_of(token),)
    return tuple(
        [
            OF_CALLER[name](token, scope) if name in OF_CALLER else OF_CALL[name](exchange) if exchange else ANY
            for name in limit.by
        ]
    )
