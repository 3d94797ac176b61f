"""Judges answers with the `jsonschema` package, against a document's own files as PyYAML reads them."""

import json
import re
from base64 import b64encode
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urljoin, urlparse

import yaml
from jsonschema import Draft4Validator, Draft202012Validator, validators
from referencing import Registry
from referencing.jsonschema import DRAFT4, DRAFT202012

from mockapi.spec import example_request


class Loader(yaml.CSafeLoader):
    """Without the YAML 1.1 types that JSON does not have."""


for tag in ("timestamp", "value"):
    Loader.add_constructor(f"tag:yaml.org,2002:{tag}", Loader.construct_scalar)


@cache
def read(uri):
    text = Path(unquote(urlparse(uri).path)).read_text(encoding="utf-8-sig")
    return json.loads(text if uri.endswith(".json") else json.dumps(yaml.load(text, Loader)))


def nullable_type(validator, types, instance, schema):
    if not (instance is None and (schema.get("nullable") or schema.get("x-nullable"))):
        yield from Draft4Validator.VALIDATORS["type"](validator, types, instance, schema)


def required_unless_write_only(validator, names, instance, schema):
    """OpenAPI: a required property that is `writeOnly` is required in requests alone."""
    names = [name for name in names if not schema.get("properties", {}).get(name, {}).get("writeOnly")]
    yield from Draft4Validator.VALIDATORS["required"](validator, names, instance, schema)


class Judge:
    def __init__(self, path):
        self.uri = path.resolve().as_uri()
        modern = str(read(self.uri).get("openapi")).startswith(("3.1", "3.2"))
        self.kind = Draft202012Validator if modern else validators.extend(Draft4Validator, {"type": nullable_type})
        self.kind = validators.extend(self.kind, {"required": required_unless_write_only})
        draft = DRAFT202012 if modern else DRAFT4
        self.registry = Registry(retrieve=cache(lambda uri: draft.create_resource(read(uri))))

    def follow(self, address, *steps):
        """The address and the value that `steps` lead to, through any references."""
        file, _, pointer = address.partition("#")
        value = read(file)
        for step in unquote(pointer).split("/")[1:]:
            value = value[step.replace("~1", "/").replace("~0", "~")]
        if "$ref" in value:
            return self.follow(urljoin(file, value["$ref"]), *steps)
        if not steps:
            return f"{file}#{pointer}", value
        return self.follow(f"{file}#{pointer}/{quote(steps[0].replace('~', '~0').replace('/', '~1'))}", *steps[1:])

    def faults(self, operation, response, *, errors=False):
        """Why this is not a declared success of the operation or, with `errors`, any declared answer."""
        keys = [key for key in self.follow(self.uri, "paths")[1] if re.split("[?#]", key)[0] == operation.path]
        method = operation.method.lower()
        twins = [
            self.follow(self.uri, "paths", it, method) for it in keys if method in self.follow(self.uri, "paths", it)[1]
        ]
        address, declared = next((it for it in twins if it[1].get("operationId") == operation.id), twins[0])
        status, responses = str(response.status_code), declared.get("responses") or {"default": None}
        name = next((it for it in (status, status[0] + "XX", "default") if it in responses), None)
        has_success = any(it[0] in "23d" for it in responses)
        if (response.status_code >= 400 and has_success and not errors) or (name is None and (has_success or errors)):
            return [f"{status} {response.text[:300]}"]
        # The served document gives a body to a refusal that was declared without one. Asked for, it still has none.
        if not responses.get(name) or not (response.data or (operation.response(int(status)) or {}).get("content")):
            return []
        address, declared = self.follow(address, "responses", name)
        steps = ["schema"] if "schema" in declared else []
        if declared.get("content") and status != "204":
            sent = response.content_type or ""
            media_type = next(
                (it for it in (sent, *declared["content"]) if it in declared["content"] and fnmatch(sent, it)), None
            )
            if media_type is None:
                return [f"undeclared media type {response.content_type}"]
            steps = ["content", media_type, "schema"] if "schema" in declared["content"][media_type] else []
        if not steps or not response.is_json or operation.method == "HEAD":
            return []
        schema = {"$ref": self.follow(address, *steps[:-1])[0] + "/schema"}
        found = self.kind(
            schema, registry=self.registry, format_checker=Draft202012Validator.FORMAT_CHECKER
        ).iter_errors(response.json)
        return [f"{error.json_path}: {error.message[:200]}" for error in found]


def send(api, document, operation, *, optional=False, headers=None, path=None):
    """A valid request, with every credential that the operation's first way in asks for."""
    request, token = example_request(operation, optional=optional), api.sandbox.token
    headers, query = dict(request.headers) | (headers or {}), [request.query]
    for scheme in (document.schemes[name] for name in next(iter(operation.security), ())):
        if scheme.kind == "query":
            query = [it for it in "&".join(query).split("&") if not it.startswith(f"{scheme.name}=")]
            query.append(f"{scheme.name}={token}")
        elif scheme.kind == "cookie":
            headers["cookie"] = f"{headers.get('cookie', '')}; {scheme.name}={token}"
        else:
            basic = "Basic " + b64encode(f"{token}:".encode()).decode()
            headers[scheme.name] = {"bearer": f"Bearer {token}", "basic": basic}.get(scheme.kind, token)
    target = f"{document.base_path}{path or request.path}?{'&'.join(query)}"
    return api.request(request.method, target, token=None, headers=headers, data=request.body)
