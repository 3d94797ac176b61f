"""Which status, media type and example a call gets."""

import json
from email import message_from_bytes

import pytest

from tests.answers.shapes import COUNT, TEXT, array, get, post, record
from tests.spec.documents import content, ref
from tests.support import write

JSON = "application/json"
PORT = "application/vnd.port+json"


@pytest.mark.parametrize(
    ("offered", "accept", "expected"),
    [
        ([f"{PORT}; version=1", f"{PORT}; version=2"], f"{PORT};version=2", f"{PORT}; version=2"),
        ([f"{PORT}; version=1", f"{PORT}; version=2"], f"{PORT}; version=3", None),
        ([f"{PORT}; version=1", f"{PORT}; version=2"], JSON, f"{PORT}; version=1"),
        (["application/vnd.a.v1+json"], "application/vnd.a.v2+json", None),
        ([JSON, "application/zip"], "application/binary", "application/zip"),
        ([JSON, "image/png"], "application/octet-stream", "image/png"),
        ([JSON], "application/binary", None),
        ([JSON, "text/csv"], "application/json;q=0, */*", "text/csv"),
        ([JSON], "application/json;q=0", None),
        (["image/*"], "image/jpeg", "image/jpeg"),
        (["*/*"], "text/html, */*;q=0.8", JSON),
        (["application/x-ndjson"], "application/jsonl", "application/x-ndjson"),
    ],
)
def test_accept_counts_parameters_weights_and_wildcards(serve, offered, accept, expected):
    response = serve({"/it": get({it: {} for it in offered})}).get("/it", headers={"Accept": accept})

    assert response.content_type == expected if expected else response.status_code == 406


@pytest.mark.parametrize(("declared", "expected"), [(["405"], 405), (["4XX"], 400), (["2XX", "201"], 201)])
def test_the_status_is_one_that_is_declared(serve, declared, expected):
    responses = {it: content(TEXT, example=it) for it in declared}
    response = serve({"/it": {"get": {"responses": responses}}}).get("/it")

    assert (response.status_code, response.json) == (expected, declared[-1])


def test_a_205_has_no_body(serve):
    response = serve({"/it": get({JSON: {"example": {"a": 1}}}, "205")}).get("/it")

    assert (response.status_code, response.data, response.headers["Content-Length"]) == (205, b"", "0")


@pytest.mark.parametrize(
    ("mapping", "tag"), [({"mapping": {"sail": "#/components/schemas/Yacht"}}, "sail"), ({}, "Yacht")]
)
def test_a_parent_with_a_discriminator_is_answered_by_a_child(serve, mapping, tag):
    craft = record("kind", kind=TEXT) | {"discriminator": {"propertyName": "kind"} | mapping}
    yacht = {"allOf": [ref("Craft"), record("masts", masts={"const": 2})]}
    paths = {"/it": get({JSON: {"schema": record("moored", moored=ref("Craft"))}})}

    assert serve(paths, {"Craft": craft, "Yacht": yacht}).get("/it").json == {"moored": {"kind": tag, "masts": 2}}


@pytest.mark.parametrize(
    "given",
    [
        {"example": {"n": 7}},
        {"example": '{"n": 7}'},
        {"examples": {"a": {"value": {"n": 7}}}},
        {"examples": {"a": {"dataValue": {"n": 7}}}},
        {"examples": {"a": {"serializedValue": '{"n": 7}'}}},
        {"examples": {"a": {"dataValue": {"n": 7}, "externalValue": "seven.json"}}},
        {"examples": {"a": {"externalValue": "seven.json"}}},
        {"examples": {"unfit": {"value": {"n": "x"}}, "a": {"value": {"n": 7}}}},
        {"schema": record(n=COUNT) | {"example": {"n": 7}}},
        {"schema": record(n=COUNT) | {"examples": [{"n": 7}]}},
        {"schema": record(n=COUNT | {"examples": [7]})},
        {"schema": record(n=COUNT | {"default": 7})},
    ],
    ids=str,
)
def test_every_way_to_give_an_example(serve, tmp_path, given):
    write(tmp_path, "seven.json", {"n": 7})

    assert serve({"/it": get({JSON: {"schema": record(n=COUNT)} | given})}).get("/it").json == {"n": 7}


@pytest.mark.parametrize(
    ("media_type", "example", "expected"),
    [
        (JSON, {"serializedValue": '"a b"'}, '"a b"'),
        (JSON, {"dataValue": "[1]"}, '"[1]"'),
        ("application/xml", {"dataValue": {"a": 1}, "serializedValue": "<x a='1'/>"}, "<x a='1'/>"),
        ("text/csv", {"dataValue": [{"a": 1, "b": "x,y"}]}, 'a,b\r\n1,"x,y"\r\n'),
        ("application/x-www-form-urlencoded", {"dataValue": {"a": "b c"}, "serializedValue": "a=b%20c"}, "a=b%20c"),
    ],
)
def test_a_serialized_value_is_sent_as_written_and_a_data_value_is_serialized(serve, media_type, example, expected):
    schema = {"schema": TEXT} if media_type == JSON else {}
    api = serve({"/it": get({media_type: schema | {"examples": {"a": example}}})})

    assert api.get("/it").text == api.get("/it?__example=a").text == expected


def test_a_header_takes_its_example_however_it_is_given_and_follows_a_named_one(serve):
    headers = {
        "X-Plain": {"schema": COUNT, "example": 1},
        "X-Named": {"schema": COUNT, "examples": {"cold": {"value": -5}, "warm": {"dataValue": 20}}},
        "X-Written": {"schema": array(COUNT), "examples": {"a": {"dataValue": [1, 2], "serializedValue": "1, 2"}}},
        "X-Inside": {"content": {JSON: {"schema": {"type": "object"}, "example": {"a": 1}}}},
    }
    api = serve({"/it": get({JSON: {"examples": {"warm": {"value": 20}, "cold": {"value": -5}}}}, headers=headers)})

    assert [api.get("/it").headers[it] for it in headers] == ["1", "20", "1, 2", '{"a":1}']
    assert api.get("/it", headers={"Prefer": "example=cold"}).headers["X-Named"] == "-5"


def test_prism_s_query_switches_do_what_prefer_does(serve):
    paths = {
        "/it": get({JSON: {"schema": record(n=COUNT), "examples": {"a": {"value": {}}, "b": {"value": {"n": 2}}}}})
    }
    paths["/it"]["get"]["responses"]["404"] = content({}, examples={"gone": {"value": "gone"}})
    api = serve(paths, strict_parameters=True)

    assert api.get("/it?__example=b").json == {"n": 2}
    assert api.get("/it?__code=404").status_code == api.get("/it?__example=gone").status_code == 404
    assert len({api.get("/it?__dynamic=true").text for _ in range(6)}) > 3
    assert api.get("/it?__dynamic=false").json == {}
    assert api.get("/it?__code=418").json["message"].startswith('__code: "418" is not a status of this operation.')


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (
            "conflict not_found invalid_request authentication_error rate_limit_error plan_limit api_error",
            "invalid_request rate_limit_error not_found api_error",
        ),
        ("RATE_LIMIT_EXCEEDED BAD_REQUEST NOT_FOUND INTERNAL", "BAD_REQUEST RATE_LIMIT_EXCEEDED NOT_FOUND INTERNAL"),
        ("E500 E429 E404 E400", "E400 E429 E404 E500"),
    ],
)
def test_an_error_s_enum_has_the_value_that_means_its_status(serve, values, expected):
    kind = {"enum": values.split(), "example": values.split()[0]}
    error = content(record("error", error=record("type", "status", type=kind, status=COUNT | {"example": 409})))
    api = serve({"/it": post(record(), default=error)}, limits={"calls": {"allow": 2, "per": "minute"}})
    asked = [api.post(f"/it?__code={it}", {}) for it in (404, 500)]
    refused = api.post("/it", {})
    api.clock.advance(minutes=1)

    answers = [api.post("/it", data="{", content_type=JSON), refused, *asked]
    assert [it.json["error"]["type"] for it in answers] == expected.split()
    assert [json.loads(it.text)["error"]["status"] for it in answers] == [400, 429, 404, 500]


def test_a_multipart_answer_has_a_part_for_each_item(serve):
    response = serve({"/it": get({"multipart/mixed": {"itemSchema": record(n=COUNT)}})}).get("/it")
    message = message_from_bytes(f"Content-Type: {response.content_type}\r\n\r\n".encode() + response.data)

    parts = [(it.get_content_type(), list(json.loads(it.get_payload()))) for it in message.get_payload()]
    assert parts == [(JSON, ["n"])] * 2


def test_a_made_up_error_speaks_of_its_status(serve):
    api = serve({"/it": post(record(), default=content(record(code=COUNT, message=TEXT)))})

    assert api.post("/it?__code=503", {}).json == {"code": 503, "message": "Service Unavailable"}
