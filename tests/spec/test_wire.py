"""The manual's examples, and what real SDKs send, over HTTP."""

import json
import re

import httpx
import pytest
lazy import openai
lazy import stripe

from tests.spec.documents import content, decode, having, source
from tests.support import ROOT, InProcess, write

PAGE = (ROOT / "docs/documents.md").read_text(encoding="utf-8")
TEXT, COUNT = {"type": "string"}, {"type": "integer"}
POINT = {"type": "object", "properties": {"x": COUNT, "y": COUNT}}


def array(items):
    return {"type": "array", "items": items}


def closed(**members):
    """A schema that only exactly these values fit."""
    properties = {name: schema | {"const": value} for name, (schema, value) in members.items()}
    return {"type": "object", "properties": properties, "required": [*members], "additionalProperties": False}


def test_the_manual_s_first_example_is_refused_as_shown(tmp_path):
    document = re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]
    target, answer = re.search(r"curl 'http://[^/]+(.*)'\n(.*)", PAGE).groups()

    assert InProcess(write(tmp_path, "books.yaml", document)).http.get(target).json == json.loads(answer)


@pytest.mark.parametrize(("query", "read"), re.findall(r"^\| `(.*=.*)` \| `(\{.*\})` \|$", PAGE, re.MULTILINE))
def test_each_spelling_in_the_manual_is_read_as_shown(query, read):
    schemas = {"ids": array(COUNT), "at": POINT, "route": array(POINT)}
    document = having(*({"name": name, "schema": schema} for name, schema in schemas.items()))

    assert decode(document, f"/x?{query}").params == json.loads(read)


@pytest.fixture(scope="module")
def url(live, tmp_path_factory):
    item = {"type": "object", "properties": {"price": TEXT, "quantity": COUNT}}
    subscription = closed(
        items=(array(item), [{"price": "a", "quantity": 2}, {"price": "b"}]),
        metadata=(
            {"anyOf": [{"type": "object", "additionalProperties": TEXT}, {"enum": [""]}]},
            {"0": "x", "a.b": "y"},
        ),
        expand=(array(TEXT), ["customer"]),
    )
    transcription = closed(
        file=(TEXT | {"format": "binary"}, "\xff\r\n"),
        model=(TEXT, "m"),
        timestamp_granularities=(array(TEXT), ["word", "segment"]),
        chunking_strategy=({"properties": {"threshold": {"type": "number"}}}, {"type": "server_vad", "threshold": 0.5}),
    )
    done = {"responses": {"200": content({"const": {"id": "done", "text": "done"}})}}
    paths = {
        "/v1/subscriptions": {
            "post": {"requestBody": content(subscription, "application/x-www-form-urlencoded")} | done
        },
        "/audio/transcriptions": {"post": {"requestBody": content(transcription, "multipart/form-data")} | done},
        "/x": {"query": done, "additionalOperations": {"COPY": done}},
    }
    path = write(tmp_path_factory.mktemp("wire"), "api.json", source(paths, None, "3.2.0"))
    return live(str(path), "--stateless").url


@pytest.mark.external
def test_stripe_s_nested_form_arrives_as_it_was_given(url):
    client = stripe.StripeClient("sk_test", base_addresses={"api": url})
    given = {"items": [{"price": "a", "quantity": 2}, {"price": "b"}], "metadata": {"0": "x", "a.b": "y"}}

    assert client.v1.subscriptions.create(given | {"expand": ["customer"]}).id == "done"


@pytest.mark.external
def test_openai_s_multipart_body_arrives_as_it_was_given(url):
    with openai.OpenAI(api_key="key", base_url=url) as client:
        answer = client.audio.transcriptions.create(
            file=("a.wav", b"\xff\r\n"),
            model="m",
            timestamp_granularities=["word", "segment"],
            chunking_strategy={"type": "server_vad", "threshold": 0.5},
        )

    assert answer.text == "done"


@pytest.mark.external
def test_the_newer_methods_are_served_and_published(url):
    assert [httpx.request(method, f"{url}/x").status_code for method in ("QUERY", "COPY", "GET")] == [200, 200, 405]
    served = httpx.get(f"{url}/_mock/openapi.json").json()
    assert (served["openapi"], [*served["paths"]["/x"]["additionalOperations"]]) == ("3.2.0", ["COPY"])
