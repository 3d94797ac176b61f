"""Where a call comes from, and where it takes the mock to be."""

from collections.abc import Mapping

from mockapi.core.origins import has_foreign_host, has_foreign_origin
from mockapi.core.settings import Settings
from mockapi.handlers import Call
from mockapi.spec import Document


def is_foreign(headers: Mapping[str, str], settings: Settings) -> bool:
    return has_foreign_origin(headers) or has_foreign_host(headers, settings.allow_host)


def own_base(call: Call, document: Document) -> str:
    """The base path that the client put before the operation's. It may leave that out."""
    path, template = call.request.path, call.operation.path
    if path.count("/") == template.count("/") and not template.endswith("/"):
        return ""
    return max((it for _, it in document.servers if f"{path}/".startswith(f"{it}/")), key=len, default="")
