"""A document's security schemes."""

from typing import Any, Literal

from msgspec import Struct


class Scheme(Struct, frozen=True, eq=False):
    """Where a credential travels."""

    kind: Literal["bearer", "basic", "header", "query", "cookie"]
    name: str = "Authorization"
    raw: dict[str, Any] = {}
    """The declaration, in OpenAPI 3's form: its `type`, and its `flows`, `openIdConnectUrl` or `scheme`."""

    @classmethod
    def of(cls, declared: dict[str, Any]) -> Scheme | None:
        """None for one that cannot be checked."""
        kind, scheme = declared.get("type", "").lower(), declared.get("scheme", "").lower()
        if kind in ("oauth2", "openidconnect") or (kind, scheme) == ("http", "bearer"):
            return cls("bearer", raw=declared)
        if kind == "http":
            return cls("basic" if scheme == "basic" else "header", raw=declared)
        if kind == "apikey" and declared.get("in") in ("header", "query", "cookie") and declared.get("name"):
            return cls(declared["in"], declared["name"], declared)
        return None
