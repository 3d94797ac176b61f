"""Short ways to write the parts of a document."""

import json

from tests.spec.documents import content

TEXT, COUNT, FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
TIME = TEXT | {"format": "date-time"}
SSE = "text/event-stream"


def record(*required, **members):
    return {"type": "object", "required": list(required), "properties": members}


def array(items):
    return {"type": "array", "items": items}


def get(media, status="200", **more):
    """A path item whose GET, named `it`, answers with these media types."""
    return {"get": {"operationId": "it", "responses": {status: {"content": media, **more}}}}


def post(answer, name="it", **responses):
    operation = {"operationId": name, "requestBody": content({})}
    return {"post": operation | {"responses": {"200": answer if "content" in answer else content(answer)} | responses}}


def events(response):
    """Server-sent events, read as the HTML standard says."""
    assert response.mimetype == SSE
    assert response.text.endswith("\n\n")
    found = []
    for block in response.text.split("\n\n")[:-1]:
        event = {}
        for name, _, value in (line.partition(":") for line in block.split("\n")):
            value = value.removeprefix(" ")
            event[name] = f"{event[name]}\n{value}" if name in event else value
        found.append(event)
    return found


def data(response):
    return [json.loads(it["data"]) for it in events(response)]
