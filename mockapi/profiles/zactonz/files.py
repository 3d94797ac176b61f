"""Links to hosted files. A link holds its sandbox's tag, since a download comes without a key."""

import re
from typing import Any
from urllib.parse import unquote, urlencode

from mockapi.core.errors import ApiError
from mockapi.core.reply import Reply
from mockapi.core.time import SECOND, to_datetime
from mockapi.handlers.call import Call
from mockapi.profiles.zactonz.answers import Fields, keep, kept
from mockapi.profiles.zactonz.placeholders import Placeholder
from mockapi.spec import Request

FOLDERS = {"encodeQr": "/qr/enc/i/", "screenshotUrl": "/screen/url/s/", "screenshotHtml": "/screen/html/s/"}
"""The operations with plain links. The others' links are signed, and state their expiry."""
TAG = re.compile(r"/([0-9a-f]{12})[0-9a-f_]+\.")


def host(call: Call, file: Placeholder, member: str) -> dict[str, Any]:
    """The members of an answer that lead to a file: its link, under the name `member`, and `expires_in`."""
    sandbox, operation = call.sandbox, call.operation
    lifetime = sandbox.fixture.data["file_seconds"][operation.id]
    expires_at = call.now + lifetime * SECOND
    serial = sandbox.random.randbytes(6).hex()
    if operation.id in FOLDERS:
        link = f"{FOLDERS[operation.id]}{sandbox.tag}_{serial[:8]}.{file.format}"
    else:
        path = f"{operation.tags[0]}/{to_datetime(call.now):%Y%m%d}/{sandbox.tag}{serial}.{file.format}"
        link = _signed({"p": path, "e": expires_at // SECOND, "s": sandbox.random.randbytes(16).hex()})
    keep(call, "files", link, (file, expires_at))
    return {member: call.origin + link, "expires_in": lifetime}


def download(call: Call, fields: Fields) -> Reply:
    link = call.request.path if "file" in fields else _signed(fields)
    hosted: tuple[Placeholder, int] | None = kept(call, "files").get(link)
    if hosted is None or call.now >= hosted[1]:
        raise ApiError("not_found", "The link is unknown or has expired")
    return hosted[0].reply()


def sandbox_tag(request: Request) -> str | None:
    found = TAG.search(unquote(request.query) if request.path == "/f/" else request.path)
    return found[1] if found else None


def _signed(fields: Fields) -> str:
    return f"/f/?{urlencode({name: fields[name] for name in 'pes'})}"
