"""Write values as they travel: parameters in their styles, and bodies in their media types."""

import io
import re
from base64 import b64decode
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any
from urllib.parse import quote, urlencode
lazy import csv

from msgspec import json
lazy import yaml

from mockapi.spec.keywords import as_list, as_text
from mockapi.spec.media import FORM, JSON, MULTIPART, essence, is_json, is_xml, media_parameters
from mockapi.spec.operation import Operation
from mockapi.spec.request import Request, header_key
from mockapi.spec.samples import Sampler
from mockapi.spec.schemas import Schemas
from mockapi.spec.styles import DELIMITERS, Parameter
lazy from mockapi.spec.forms import form_parameters
lazy from mockapi.spec.markup import write_xml

BOUNDARY = "mockapi-boundary"

# The smallest files that a decoder of each kind will open: one pixel, one empty page, no entries.
_FILES = {
    "image/png": b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNoAAAAggCBd81ytgAAAABJRU5ErkJggg=="
    ),
    "image/gif": b"GIF89a\1\0\1\0\x80\0\0\x80\x80\x80\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;",
    "image/jpeg": (
        b"\xff\xd8\xff\xdb\0C\0"
        + b"\1" * 64
        + b"\xff\xc0\0\x0b\x08\0\1\0\1\1\1\x11\0"
        + b"".join(b"\xff\xc4\0\x14" + table + b"\1" + bytes(16) for table in (b"\0", b"\x10"))
        + b"\xff\xda\0\x08\1\1\0\0?\0?\xff\xd9"
    ),
    "image/svg+xml": b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
    "application/pdf": (
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]>>endobj\n"
        b"xref\n0 4\n0000000000 65535 f \n0000000009 00000 n \n0000000052 00000 n \n0000000101 00000 n \n"
        b"trailer<</Size 4/Root 1 0 R>>\nstartxref\n164\n%%EOF\n"
    ),
    "application/gzip": b"\x1f\x8b\x08\0\0\0\0\0\0\xff\3" + bytes(9),
    "application/zip": b"PK\5\6" + bytes(18),
}
_WILDCARDS = {
    "*/*": JSON,
    "application/*": JSON,
    "application/*+json": JSON,
    "application/*+xml": "application/xml",
    "image/*": "image/png",
    "text/*": "text/plain",
    "audio/*": "audio/mpeg",
    "video/*": "video/mp4",
    "font/*": "font/woff2",
}


def concrete(media_type: str) -> str:
    """A media type that can be sent, for one that may be a range."""
    if essence(media_type).startswith("multipart/"):
        kept = "".join(f'; {name}="{it}"' for name, it in media_parameters(media_type).items() if name != "boundary")
        return f"{essence(media_type).replace('*', 'mixed')}{kept}; boundary={BOUNDARY}"
    return _WILDCARDS.get(essence(media_type), "application/octet-stream") if "*" in media_type else media_type


def whole_schema(content: dict[str, Any]) -> Any:
    """Of a whole body, where OpenAPI 3.2 may describe only the items of a sequence."""
    is_itemised = "itemSchema" in content and "schema" not in content
    return {"type": "array", "items": content["itemSchema"]} if is_itemised else content.get("schema")


def write_body(value: Any, media_type: str, schema: Any, schemas: Schemas, encoding: Any = None) -> bytes:
    kind = essence(media_type)
    if type(value) is bytes:
        return value
    if is_json(kind):
        return json.encode(value)
    is_written, charset = is_xml(kind) and type(value) is str and value.lstrip().startswith("<"), _charset(media_type)
    if kind in _FILES and not is_written:
        return _FILES[kind]
    if is_xml(kind) and not is_written:
        return write_xml(value, schema, schemas, charset)
    if kind == FORM and type(value) is dict:
        return urlencode(_form_pairs(value, {"schema": schema, "encoding": encoding or {}}, schemas), safe=",").encode()
    if kind.endswith(("ndjson", "jsonl")) and type(value) is not str:
        return b"".join(json.encode(each) + b"\n" for each in as_list(value))
    if kind.startswith("multipart/"):
        members = value.items() if type(value) is dict and value else [(None, as_list(value))]
        parts = [(name, it) for name, each in members for it in (as_list(each) if each != [] else [each])]
        return _multipart(parts, schema, schemas, encoding or {})
    if kind.endswith("yaml") and type(value) is not str:
        value = yaml.safe_dump(value, sort_keys=False, allow_unicode=True)
    elif kind == "text/csv" and type(value) in (list, dict):
        value = _table(as_list(value))
    return as_text(value).encode(charset, "replace")


def _charset(media_type: str) -> str:
    with suppress(LookupError, ValueError):
        "".encode(charset := media_parameters(media_type)["charset"], "replace")
        return charset
    return "UTF-8"


def _multipart(parts: Iterable[tuple[str | None, Any]], schema: Any, schemas: Schemas, encoding: Any) -> bytes:
    written, mark = [], f"--{BOUNDARY}".encode()
    for name, value in parts:
        member, rules = schema if name is None else schemas.member(schema, name), encoding.get(name, {})
        member = schemas.items(member) or member if type(value) is not list else member
        is_file = schemas.is_binary(member)
        usual = "application/octet-stream" if is_file else JSON if type(value) in (dict, list) else ""
        listed = rules.get("contentType") or (is_file and schemas.keyword(member, "contentMediaType")) or usual
        kind = concrete(listed.partition(",")[0].strip())
        head = {"Content-Type": kind} if kind else {}
        if name is not None:
            name, filename = re.sub('["\r\n]', lambda it: quote(it[0]), name), '; filename="example"' * is_file
            head = {"Content-Disposition": f'form-data; name="{name}"{filename}'} | head
        for key, header in rules.get("headers", {}).items():
            head.setdefault(key, as_text(Sampler(schemas, "response", Random(key)).described(header, key)))
        lines = "".join(f"{key}: {' '.join(it.splitlines())}\r\n" for key, it in head.items())
        data = write_body(value, kind, member, schemas).replace(mark, b"- " + mark[1:])
        written.append(b"%b\r\n%b\r\n%b\r\n" % (mark, lines.encode(), data))
    return b"".join(written) + mark + b"--\r\n"


def _table(rows: list[Any]) -> str:
    names = list(dict.fromkeys(name for row in rows if type(row) is dict for name in row))
    cells = [list(map(it.get, names)) if type(it) is dict else as_list(it) for it in rows]
    lines = [["" if it is None else as_text(it) for it in row] for row in cells]
    csv.writer(text := io.StringIO()).writerows([names, *lines] if names else lines)
    return text.getvalue()


def write_parameter(parameter: Parameter, value: Any, escape: Callable[[str], str] = str) -> list[tuple[str, str]]:
    """Names and values. `escape` is applied to each item, and not to what parts them. A path or a header has one."""
    name, style, explode = parameter.name, parameter.style, parameter.explode

    def text(item: Any) -> str:
        return escape(as_text(item))

    if style == "json":
        return [(name, escape(json.encode(value).decode()))]
    if style == "deepObject":
        return [(key, escape(it)) for key, it in _subscripted(name, value)]
    if explode and style not in ("simple", "label", "matrix"):
        members = value if type(value) is dict else {name: value}
        return [(key, text(it)) for key, each in members.items() for it in as_list(each)]
    if type(value) is dict:
        parts = [f"{text(key)}={text(each)}" for key, each in value.items()]
        parts = parts if explode else [text(half) for pair in value.items() for half in pair]
    else:
        parts = [text(each) for each in as_list(value)]
    lead = {"label": ".", "matrix": ";" if explode and type(value) is dict else f";{name}="}.get(style, "")
    delimiter = lead if lead and explode else DELIMITERS.get(style, ",")
    if delimiter == " " and len(parts) > 1:  # this style has no way to carry a space
        parts = [part.replace(escape(" "), "") for part in parts]
    return [(name, lead + (escape(delimiter) if delimiter.isspace() else delimiter).join(parts))]


def example_request(operation: Operation, *, optional: bool = False) -> Request:
    """A valid request, without credentials or the base path. `optional` adds the parameters that can be left out."""
    sampler = Sampler(operation.schemas, "request", Random(operation.id))
    encoded = partial(quote, safe="")
    path, headers = operation.path, {}
    query = [f"{encoded(name)}={encoded(value)}" for name, value in operation.fixed_query.items()]
    cookies: list[str] = []
    for parameter in operation.parameters:
        if not (parameter.required or optional):
            continue
        inside: dict[str, Any] = next(iter((parameter.raw.get("content") or {}).values()), {})
        value = sampler.described(inside | parameter.raw | {"schema": parameter.schema}, parameter.name)
        location: str = parameter.location
        is_bare = location == "header" or parameter.style == "cookie"
        pairs = write_parameter(parameter, value, str if is_bare else encoded)
        if location == "path":
            path = path.replace(f"{{{parameter.name}}}", pairs[0][1] or "1")
        elif location == "header":
            headers[header_key(parameter.name)] = " ".join(pairs[0][1].split())
        elif location == "querystring" and (parameter.style == "json" or type(value) is not dict):
            query.append(pairs[0][1])
        else:
            (cookies if location == "cookie" else query).extend(f"{encoded(name)}={it}" for name, it in pairs)
    if cookies:
        headers["cookie"] = "; ".join(cookies)
    body = b""
    if content := operation.raw.get("requestBody", {}).get("content"):
        declared = min(content, key=lambda each: (not is_json(each), essence(each) not in (FORM, MULTIPART)))
        headers["content-type"], body = _request_body(concrete(declared), content[declared], sampler)
    return Request(operation.method, path, "&".join(query), headers, body)


def _request_body(media_type: str, content: dict[str, Any], sampler: Sampler) -> tuple[str, bytes]:
    value, schemas = sampler.described(content | {"schema": whole_schema(content)}), sampler.schemas
    if essence(media_type) not in (FORM, MULTIPART) or type(value) is not dict:
        return media_type, write_body(value, media_type, content.get("schema"), schemas)
    pairs = _form_pairs(value, content, schemas)
    if essence(media_type) == FORM:
        return FORM, urlencode(pairs).encode()
    return media_type, _multipart(pairs, content.get("schema"), schemas, {})


def _form_pairs(value: dict[str, Any], content: dict[str, Any], schemas: Schemas) -> list[tuple[str, str]]:
    declared = {each.name: each for each in form_parameters(content, schemas)}
    pairs: list[tuple[str, str]] = []
    for name, each in value.items():
        field = declared.get(name)
        as_json = field is None or (type(each) is dict and "style" not in field.raw) or each == []
        pairs += write_parameter(field, each) if field and not as_json else [(name, as_text(each))]
    return pairs


def _subscripted(name: str, value: Any) -> list[tuple[str, str]]:
    if not isinstance(value, dict | list):
        return [(name, as_text(value))]
    members = value.items() if isinstance(value, dict) else enumerate(value)
    return [pair for key, each in members for pair in _subscripted(f"{name}[{key}]", each)]
