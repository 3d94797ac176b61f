"""Short ways to write the parts of a document."""

import os
from functools import partial
from pathlib import Path

from tests.spec.documents import content
from tests.support import in_process

TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
TIME = {"type": "string", "format": "date-time"}
MAYBE_TEXT = {"type": ["string", "null"]}


def thing(*required, **members):
    return {"type": "object", "required": list(required), "properties": members}


def many(schema):
    return {"type": "array", "items": schema}


def enum(*values):
    return {"type": "string", "enum": list(values)}


def operation(answer=None, body=None, query=None, status=200, **keys):
    """An object in `query` is a deep one."""
    parameters = [
        {"name": name, "in": "query", "schema": it} | ({"style": "deepObject"} if it.get("type") == "object" else {})
        for name, it in (query or {}).items()
    ]
    made = {"parameters": parameters, "responses": {str(status): content(answer) if answer else {}}} | keys
    return made | ({"requestBody": content(body)} if body else {})


def collection(path, record, new=None, query=None, page=None):
    """`page` holds the members of the list's envelope, beside `data`."""
    new = new or record
    return {
        path: {
            "get": operation(thing("data", data=many(record), **page or {}), query=query),
            "post": operation(record, new, status=201),
        },
        path + "/{id}": {
            "get": operation(record),
            "patch": operation(record, new | {"required": []}),
            "delete": operation(status=204),
        },
    }


def last_entry(api):
    return api.sandbox.requests()[-1]


def client(document, **options):
    """For one of the published documents, from the folder that PUBLISHED_SPECS names."""
    api = in_process(Path(os.environ["PUBLISHED_SPECS"]) / document).api(**options)
    if document.startswith(("museum", "twilio")):
        api.request = partial(api.request, token=None, auth=(api.sandbox.token, "x"))
    return api
