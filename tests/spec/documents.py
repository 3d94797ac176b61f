"""Small documents, built in place."""

import json
from pathlib import Path

import pytest

from mockapi.spec import Invalid, Request, load_document


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def content(schema, media_type="application/json", **more):
    return {"content": {media_type: {"schema": schema, **more}}}


def source(paths, schemas=None, version="3.0.3", **root):
    return {"openapi": version, "paths": paths, "components": {"schemas": schemas or {}}} | root


def load(paths, schemas=None, version="3.0.3", **root):
    return load_document(Path("api.json"), json.loads(json.dumps(source(paths, schemas, version, **root))))


def taking(schema, schemas=None, media_type="application/json", version="3.0.3", **more):
    """A document whose `POST /x` takes this body."""
    body = {"required": True} | content(schema, media_type, **more)
    return load({"/x": {"post": {"requestBody": body}}}, schemas, version)


def having(*parameters, path="/x", version="3.2.0"):
    """A document whose `GET /x` has these parameters. Each is the query's `c` unless it says otherwise."""
    return load(
        {path: {"get": {"parameters": [{"name": "c", "in": "query"} | it for it in parameters]}}}, None, version
    )


def multipart(*parts):
    body = b"".join(b"--b\r\nContent-Disposition: form-data; %s\r\n\r\n%s\r\n" % part for part in parts)
    return body + b"--b--\r\n"


def decode(document, target="/x", body=None, *, media_type="application/json", headers=None, strict=False):
    path, _, query = target.partition("?")
    data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
    method = next(iter(document.operations.values())).method
    request = Request(method, path, query, {"content-type": media_type} | (headers or {}), data)
    operation, params = document.route(method, path, request)
    return operation.decode(request, params, strict=strict)


def refused(*arguments, **options):
    """The field and keyword of each violation."""
    with pytest.raises(Invalid) as refusal:
        decode(*arguments, **options)
    return sorted((each.field, each.keyword) for each in refusal.value.violations)


def said(*arguments, **options):
    """What a refusal says."""
    with pytest.raises(Invalid) as refusal:
        decode(*arguments, **options)
    return str(refusal.value)
