"""What the document wrote down is what leaves, and no part of an answer contradicts another."""

import json

import pytest

from tests.support import InProcess, write


def getting(content, status="200", **others):
    return {"/it": {"get": {"responses": {status: {"description": "", "content": content}, **others}}}}


@pytest.mark.parametrize(
    ("schema", "example"),
    [({}, ["red", "green"]), ({}, {"data": [1, 2], "total": 2}), ({"schema": {"type": "array", "items": {}}}, ["a"])],
)
def test_a_list_of_scalars_is_no_collection(serve, schema, example):
    assert serve(getting({"application/json": schema | {"example": example}})).get("/it").json == example


def test_a_lists_stream_keeps_to_its_own_schema(serve):
    rows = {"type": "array", "minItems": 1, "items": {"type": "object", "properties": {"id": {"type": "integer"}}}}
    event = {"required": ["event", "data"], "properties": {"event": {"const": "row"}, "data": {"type": "string"}}}
    api = serve(getting({"application/json": {"schema": rows}, "text/event-stream": {"itemSchema": event}}))
    text = api.get("/it", headers={"Accept": "text/event-stream"}).text
    assert text.count("event: row\n") == text.count("data: ") > 0


def test_done_is_true_on_the_last_event_only(serve):
    event = {"required": ["text", "done"], "properties": {"text": {"type": "string"}, "done": {"type": "boolean"}}}
    lines = serve(getting({"application/x-ndjson": {"itemSchema": event}})).get("/it").text.splitlines()
    assert [json.loads(it)["done"] for it in lines] == [False] * 4 + [True]


def test_events_are_ordered_by_the_words_of_their_names(serve):
    names = ("runCompleted", "endpoint_update", "runStarted")
    kinds = [{"type": "object", "required": ["type"], "properties": {"type": {"const": it}}} for it in names]
    lines = serve(getting({"application/x-ndjson": {"itemSchema": {"oneOf": kinds}}})).get("/it").text.splitlines()
    assert [json.loads(it)["type"] for it in (lines[0], lines[-1])] == ["runStarted", "runCompleted"]


def test_a_comment_is_no_event_and_a_garble_spoils_data(serve):
    api = serve(getting({"text/event-stream": {"example": 'data: {"n": 1}\n\n: ping\n\ndata: {"n": 2}\n\n'}}))
    api.sandbox.inject(drop="garble", after_events=1)
    assert api.get("/it").text == 'data: {"n": 1}\n\n: ping\n\ndata: {"n":\n\n'
    assert api.sandbox.requests()[0]["stream"]["events"] == 2


@pytest.mark.parametrize(("error", "code", "retryable"), [("missing_scope", 400, False), ("unavailable", 500, True)])
def test_an_errors_number_and_retry_flag_agree_with_its_status(serve, error, code, retryable):
    members = {"code": {"type": "integer", "enum": [429, 401, 400, 500]}, "retryable": {"type": "boolean"}}
    refusal = {
        "description": "",
        "content": {"application/json": {"schema": {"required": list(members), "properties": members}}},
    }
    api = serve(getting({}, default=refusal))
    api.sandbox.inject(error)
    assert api.get("/it").json.items() >= {"code": code, "retryable": retryable}.items()


def test_plain_json_takes_a_vendors_type_by_its_parameters(serve):
    api = serve(getting({f"application/vnd.x+json; version={it}": {"example": {"v": it}} for it in (1, 2)}))
    asked = [api.get("/it", headers={"Accept": f"application/json; version={it}"}) for it in (2, 3)]
    assert (asked[0].json, asked[1].status_code) == ({"v": 2}, 406)


@pytest.mark.parametrize(
    ("media_type", "content", "sent"),
    [
        ("text/plain; charset=iso-8859-1", {"example": "é"}, b"\xe9"),
        ("application/json", {"examples": {"one": {"serializedValue": '{ "z" : 1.50 }'}}}, b'{ "z" : 1.50 }'),
        (
            "application/x-www-form-urlencoded",
            {
                "schema": {"properties": {"a": {"type": "array", "items": {"type": "integer"}}}},
                "encoding": {"a": {"style": "form", "explode": False}},
                "example": {"a": [1, 2]},
            },
            b"a=1,2",
        ),
    ],
)
def test_a_body_is_written_as_declared(serve, media_type, content, sent):
    assert serve(getting({media_type: content})).get("/it").data == sent


def test_slack_takes_1_and_0_for_a_boolean(tmp_path):
    flag = {"name": "exclude_archived", "in": "query", "schema": {"type": "boolean"}}
    paths = {"/list": {"get": {"parameters": [flag], "responses": {"204": {"description": ""}}}}}
    api = InProcess(write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": paths}), dialect="slack").api()
    assert api.post("/list", data={"exclude_archived": "1"}).status_code == 204
    assert api.sandbox.request(1)["request"]["params"] == {"exclude_archived": True}
