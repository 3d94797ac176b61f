"""Time loading a large document, and refusing the bodies that are hardest to refuse. Figures are processor time."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from harness import table

from mockapi.spec import Invalid, MalformedBody, Request, load_document

COLLECTIONS = 400
WORDS = "A sentence about this part of the API, as long as those in published documents. " * 2


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema):
    return {"content": {"application/json": {"schema": schema}}}


def document():
    args = {"type": "array", "items": ref("Filter")}
    joins = [{"required": ["op"], "properties": {"op": {"const": op}, "args": args}} for op in ("or", "not", "and")]
    schemas = {"Filter": {"oneOf": [*joins, {"required": ["field"], "properties": {"field": {"type": "string"}}}]}}
    paths = {"/search": {"post": {"requestBody": body(ref("Filter"))}}}
    for number in range(COLLECTIONS):
        members = {f"member{at}": {"type": "string", "description": WORDS} for at in range(12)}
        schemas[f"Thing{number}"] = {"type": "object", "properties": members}
        fields = [{"name": f"field{at}", "in": "query", "description": WORDS, "schema": {}} for at in range(4)]
        read = {"parameters": fields, "responses": {"200": body(ref(f"Thing{number}"))}}
        paths[f"/things{number}/{{id}}"] = {"get": read, "delete": read}
    return json.dumps({"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}})


def milliseconds(work, times=5):
    taken = []
    for _ in range(times):
        started = time.process_time()
        with suppress(Invalid, MalformedBody):
            work()
        taken.append(time.process_time() - started)
    return f"{min(taken) * 1000:.1f}"


def rows(folder):
    as_json, as_yaml = folder / "api.json", folder / "api.yaml"
    as_json.write_text(text := document())
    as_yaml.write_text(yaml.dump(json.loads(text), Dumper=yaml.CSafeDumper))
    for path, how, times in ((as_json, "JSON", 5), (as_yaml, "YAML, first time", 1), (as_yaml, "YAML, cached", 5)):
        yield (
            f"Load {path.stat().st_size / 1e6:.1f} MB of {how}",
            milliseconds(lambda it=path: load_document(it), times),
        )
    search = load_document(as_json).operations["postSearch"]
    refused = {
        "Refuse a recursive body, 63 levels deep": b'{"op":"and","args":[' * 31 + b'{"field":1}' + b"]}" * 31,
        "Refuse 10 MB of empty arrays": b"[" + b"[]," * 3_400_000 + b"[]]",
    }
    for name, sent in refused.items():
        request = Request("POST", "/search", "", {"content-type": "application/json"}, sent)
        yield name, milliseconds(lambda it=request: search.decode(it, {}))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        table(["Work", "ms"], rows(Path(scratch)))
