"""Uploads: what a record says of its file, and sending the bytes back."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote
lazy import hashlib

from mockapi.answers.answers import Answer
from mockapi.core.reply import Reply
from mockapi.core.wording import plain
from mockapi.handlers.call import Call
from mockapi.profiles.generic.ledger import FILES
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.store import Store
from mockapi.sandbox.records import Record
from mockapi.spec import Operation, Upload
from mockapi.spec.media import is_json, is_xml

_FACTS = {
    "name": "filename name originalfilename originalname",
    "size": "size bytes filesize sizebytes bytesize contentlength length sizeinbytes",
    "type": "contenttype mimetype mediatype mime",
}
_FACT_OF = {name: fact for fact, names in _FACTS.items() for name in names.split()}
OWN = ""
"""The slot of the file that came with the record itself."""


def upload_in(call: Call, part: Any = None) -> Upload | None:
    """The first file of a form, or of that part of it, or a body that is a file by itself."""
    headers = call.request.headers
    if type(call.body) is bytes:
        named = re.search(r'filename="?([^";]+)', headers.get("content-disposition", ""))
        given = (it for name, it in call.params.items() if plain(name).removeprefix("x") in ("filename", "name"))
        name = named[1] if named else str(next(given, ""))
        return Upload(name, headers.get("content-type", "application/octet-stream"), call.body)
    return next(_uploads([part, call.body]), None) if "multipart" in headers.get("content-type", "").lower() else None


def one_each(form: Any) -> list[Any]:
    """The form once for each of its files."""
    members = form.items() if type(form) is dict else ()
    rest = {name: it for name, it in members if not any(_uploads(it))}
    return [rest | {name: upload} for name, it in members for upload in _uploads(it)] or [form]


def without_files(value: Any) -> Any:
    """A record keeps an uploaded file's name."""
    if type(value) is list:
        return [without_files(each) for each in value]
    if type(value) is dict:
        return {name: without_files(each) for name, each in value.items()}
    return value.filename if type(value) is Upload else value


def described(upload: Upload, sample: Record) -> Record:
    """Those of the sample's members that speak of a file, made true."""
    facts = {"name": upload.filename or None, "size": len(upload.data), "type": upload.content_type}
    found: Record = {}
    for name, model in sample.items():
        short = plain(name)
        if short in ("md5", "sha1", "sha256"):
            found[name] = hashlib.new(short, upload.data, usedforsecurity=False).hexdigest()
        elif (fact := facts.get(_FACT_OF.get(short, ""))) is not None and type(model) not in (dict, list):
            found[name] = str(fact) if type(model) is str else fact
    return found


def told(upload: Upload, sample: Record) -> Record:
    """An answer that is no record's, or its envelope, with the truth about the file."""
    inner = {name: told(upload, it) for name, it in sample.items() if type(it) is dict and name in ("data", "file")}
    return sample | inner | described(upload, sample)


def keep(store: Store, record_id: str, slot: str, upload: Upload) -> None:
    key = store.key(record_id)
    file = {"of": key, "upload": upload}
    store.sandbox.records[store.home.name + FILES].put(f"{slot} {key}", file, len(upload.data) + 200)


def is_download(answer: Answer) -> bool:
    media_type = answer.media_type
    is_data = not media_type or is_json(media_type) or is_xml(media_type) or "event-stream" in media_type
    return not is_data or (bool(media_type) and answer.schemas.is_binary(answer.schema))


def download_of(home: Model) -> Operation | None:
    """The operation that sends a record's file: it is under the record's path, or takes an id of the same name."""
    every = [(shape, it) for shape, operations in home.paths.by_shape.items() for it in operations]
    if home.setup.download:
        return next(it for _, it in every if it.id == home.setup.download)
    for shape, it in every:
        if it.method == "GET" and len(it.placeholders) == home.item_depth + 1:
            is_near = (
                shape[: len(home.item_shape)] == home.item_shape or it.placeholders[-1] == home.id_parameter != "id"
            )
            if is_near and is_download(home.paths.answers(it).usual):
                return it
    return None


def download(store: Store, record_id: str, answer: Answer, *slots: str) -> Reply | None:
    files, key = store.sandbox.records[store.home.name + FILES], store.key(record_id)
    file = next(filter(None, (files.get(f"{it} {key}") for it in slots)), None)
    if file is None:
        return None
    upload: Upload = file["upload"]
    reply = Reply(upload.data, answer.status, upload.content_type, dict(answer.headers))
    # What a client uploaded must never run as a page of the mock's own origin.
    name = quote(upload.filename or "file", safe="")
    reply.set_header("Content-Disposition", f"attachment; filename=\"{name}\"; filename*=UTF-8''{name}")
    reply.set_header("X-Content-Type-Options", "nosniff")
    return reply


def _uploads(value: Any) -> Iterator[Upload]:
    if type(value) is Upload:
        yield value
    for each in value.values() if type(value) is dict else value if type(value) is list else ():
        yield from _uploads(each)
