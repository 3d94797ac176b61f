import json

import httpx
import pytest
from jsonschema import Draft202012Validator

from mockapi.control.launch import launch
from mockapi.spec import FileError
from tests.answers.shapes import COUNT, SSE, TEXT, TIME, array, data, events, get, post, record
from tests.spec.documents import source
from tests.support import write

TICK = record("symbol", "price", symbol=TEXT, price={"type": "number", "minimum": 1}, created_at=TIME)


def as_json(schema):
    return TEXT | {"contentMediaType": "application/json", "contentSchema": schema}


@pytest.mark.parametrize(
    "declared",
    [
        {"schema": TICK},
        {"schema": array(TICK)},
        {"itemSchema": TICK},
        {"itemSchema": record("data", data=as_json(TICK), event=TEXT, id=TEXT, retry=COUNT)},
        {"schema": record("data", data=TICK)},
    ],
    ids=["schema", "array", "item", "fields", "fields with an object"],
)
def test_events_made_from_a_schema_fit_it_differ_and_are_numbered(serve, declared):
    response = serve({"/it": get({SSE: declared})}).get("/it")

    assert all(map(Draft202012Validator(TICK).is_valid, data(response)))
    assert len({it["data"] for it in events(response)}) == 5
    assert [it.keys() - {"data"} for it in events(response)] == [{"id"}] * 5
    assert [it["id"] for it in events(response)] == list("12345")
    assert "Content-Length" not in response.headers


@pytest.mark.parametrize(
    ("media_type", "start"),
    [("application/x-ndjson", ""), ("application/jsonl", ""), ("application/json-seq", "\x1e")],
)
def test_json_sequences_have_a_record_to_a_line(serve, media_type, start):
    api = serve({"/it": get({media_type: {"itemSchema": TICK}})})
    *lines, rest = api.get("/it").text.split("\n")

    assert (len(lines), rest) == (5, "")
    assert all(it.startswith(start + "{") for it in lines)
    assert all(Draft202012Validator(TICK).is_valid(json.loads(it.removeprefix(start))) for it in lines)
    assert api.sandbox.requests()[0]["stream"] == {"events": 5, "ended": "complete"}


@pytest.mark.parametrize(
    ("media_type", "example", "expected"),
    [
        (SSE, ": hi\r\n\r\nevent: a\r\ndata: 1\r\ndata: 2\r\n", ": hi\n\nevent: a\ndata: 1\ndata: 2\n\n"),
        (SSE, [{"event": "a\nb", "data": "x\ny", "id": 4}], "event: a b\nid: 4\ndata: x\ndata: y\n\n"),
        (SSE, [{"n": 1}, {"n": 2}], 'data: {"n":1}\n\ndata: {"n":2}\n\n'),
        ("application/x-ndjson", '{"n": 1}\r\n{"n": 2}', '{"n": 1}\n{"n": 2}\n'),
        ("application/x-ndjson", [{"n": 1}, {"n": 2}], '{"n":1}\n{"n":2}\n'),
    ],
)
def test_an_example_is_sent_event_by_event(serve, media_type, example, expected):
    assert serve({"/it": get({media_type: {"example": example}})}).get("/it").text == expected


def test_the_examples_of_an_item_s_schema_are_the_events(serve):
    shown = [{"n": 3}, {"n": 1}]

    assert data(serve({"/it": get({SSE: {"itemSchema": record(n=COUNT) | {"examples": shown}}})}).get("/it")) == shown


def test_an_example_that_breaks_its_schema_is_passed_over(serve):
    api = serve({"/it": get({SSE: {"itemSchema": TICK, "example": 'data: {"price": 0}\n\n'}})})

    assert all(it["price"] >= 1 for it in data(api.get("/it")))


def test_each_kind_of_event_comes_in_its_place_and_none_is_an_error(serve):
    kinds = [
        {"required": ["event"], "properties": {"event": {"const": it}, "data": as_json(record(it, **{it: COUNT}))}}
        for it in ("done", "error", "delta", "start")
    ]
    response = serve({"/it": get({SSE: {"itemSchema": record("data", data=TEXT) | {"oneOf": kinds}}})}).get("/it")

    names = [it["event"] for it in events(response)]
    assert names == ["start", "delta", "delta", "delta", "done"]
    assert [list(it) for it in data(response)] == [[it] for it in names]


@pytest.mark.parametrize(
    ("path", "body", "accept", "expected"),
    [
        ("/it", {}, "*/*", "application/json"),
        ("/it", {"stream": False}, "*/*", "application/json"),
        ("/it", {}, SSE, SSE),
        ("/it", {"stream": True}, "application/json", SSE),
        ("/it?stream=true", {}, "*/*", SSE),
        ("/it", {"stream": True}, "application/x-ndjson", "application/x-ndjson"),
    ],
)
def test_accept_or_the_stream_flag_picks_the_stream(serve, path, body, accept, expected):
    offered = {it: {"schema": TICK} for it in (SSE, "application/json", "application/x-ndjson")}
    response = serve({"/it": post({"content": offered})}).post(path, body, headers={"Accept": accept})

    assert response.mimetype == expected


def test_last_event_id_takes_the_stream_up_after_that_event_and_past_its_end_is_204(serve):
    api = serve({"/it": get({SSE: {"itemSchema": TICK}})})

    def after(last):
        return api.get("/it", headers={"Last-Event-ID": last})

    whole = events(api.get("/it"))
    assert events(after("2")) == whole[2:]
    assert events(after("nonsense")) == events(after("9" * 5000)) == whole
    assert after("5").status_code == 204


def test_an_example_s_own_ids_are_followed(serve):
    api = serve({"/it": get({SSE: {"example": "".join(f"id: {it}\ndata: {it}\n\n" for it in (30, 1, 20))}})})

    assert data(api.get("/it", headers={"Last-Event-ID": "1"})) == [20]


def test_the_fixture_sets_the_length_and_the_ids_for_all_streams_or_for_one(serve):
    paths = {"/it": get({SSE: {"itemSchema": TICK}})}

    assert len(events(serve(paths, streams={"events": 300}).get("/it"))) == 300
    own = serve(paths, streams={"events": 300, "operations": {"it": {"events": 2, "ids": False}}})
    assert [list(it) for it in events(own.get("/it"))] == [["data"], ["data"]]
    with pytest.raises(FileError, match=r'streams\.style: "opnai" is not a style'):
        serve(paths, streams={"style": "opnai"})


def test_a_paced_stream_sends_its_first_event_while_the_rest_wait(tmp_path):
    write(tmp_path, "api.json", source({"/it": get({SSE: {"itemSchema": TICK}})}, version="3.2.0"))
    fixture = write(tmp_path, "mock.json", {"spec": "api.json", "streams": {"pace": "1h"}})

    with launch(fixture) as server, httpx.stream("GET", f"{server.url}/it", trust_env=False, timeout=30) as response:
        lines = response.iter_lines()
        assert next(lines) == "id: 1"
        assert server.existing().requests()[0]["stream"] == {"events": 1, "ended": None}


def test_events_name_the_record_that_was_asked_about(serve):
    api = serve({"/jobs/{id}/events": get({SSE: {"itemSchema": record("job_id", job_id=COUNT, step=TEXT)}})})

    assert {it["job_id"] for it in data(api.get("/jobs/7/events"))} == {7}


def test_a_stub_and_a_fixture_s_answer_give_the_events(serve):
    paths, ticks = {"/it": get({SSE: {"itemSchema": TICK}})}, [{"symbol": it, "price": 2} for it in "abc"]
    api = serve(paths, answers={"it": {"events": ticks[:2]}})
    assert data(api.get("/it")) == ticks[:2]

    api.sandbox.stub("it", events=[{"event": "tick", "id": it["symbol"], "data": it} for it in ticks])
    assert data(api.get("/it")) == ticks
    assert data(api.get("/it", headers={"Last-Event-ID": "b"})) == ticks[2:]
    api.sandbox.stub("it", events=[{"price": 3}])
    assert [(it["price"], type(it["symbol"])) for it in data(api.get("/it"))] == [(3, str)]
    with pytest.raises(Exception, match="Event 2: At /price"):
        api.sandbox.stub("it", body=[ticks[0], {"symbol": "a", "price": 0}])


def test_a_handler_yields_the_events_and_one_that_breaks_the_document_breaks_the_stream(serve, tmp_path, caplog):
    write(
        tmp_path,
        "rules.py",
        "def it(call):\n    for price in (2, 1, 0):\n        yield {'symbol': 'a', 'price': price}\n",
    )
    api = serve({"/it": get({SSE: {"itemSchema": TICK}})}, handlers="rules.py")

    assert [it["price"] for it in data(api.get("/it"))] == [2, 1]
    assert api.sandbox.requests()[0]["stream"]["ended"] == "broken"


def test_a_stub_s_body_follows_the_call_where_an_operation_has_both_forms(serve):
    api = serve({"/it": post({"content": {"application/json": {"schema": TICK}, SSE: {"itemSchema": TICK}}})})

    api.sandbox.stub("it", body={"price": 3})
    assert [api.post("/it", {}).json["price"]] == [it["price"] for it in data(api.post("/it", {"stream": True}))] == [3]
    api.sandbox.stub("it", body=[{"price": 4}, {"price": 5}])
    assert [it["price"] for it in data(api.post("/it", {"stream": True}))] == [4, 5]
