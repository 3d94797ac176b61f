"""Where the upstream departs from the document."""

import pytest

from tests.outbound.library import library, serving
from tests.outbound.support import control
from tests.spec.documents import content, ref, source
from tests.support import write


def findings(api):
    return [tuple(it.values()) for it in control(api, "GET", "drift")["findings"]]


def exercise(api):
    for title in ("Emma", "Persuasion"):
        api.post("/v1/books", {"title": title})
    answers = [api.get(path) for path in ("/v1/books", "/v1/books/1", "/v1/books/2", "/v1/books/3")]
    return [*answers, api.delete("/v1/books/1")]


def test_a_flask_app_that_fits_has_no_drift(proxy):
    with serving(library()) as url:
        exercise(api := proxy(upstream=url))
    assert findings(api) == []
    api.sandbox.assert_no_drift()


def test_three_planted_departures_are_named_and_nothing_else(proxy, caplog):
    with serving(library(drifted=True)) as url:
        answers = exercise(api := proxy(upstream=url))
    expected = [
        ("listBooks", 200, "The required header X-Total is missing.", 1, [3]),
        ("getBook", 200, "The body breaks its schema: pages must be of type integer.", 2, [4, 5]),
        ("removeBook", 200, "The status 200 is not declared. The document has 204.", 1, [7]),
    ]
    assert findings(api) == expected
    logged = [it.getMessage() for it in caplog.records if it.name == "mockapi"]
    assert logged == [f"Drift: {operation} {status}: {message}" for operation, status, message, *_ in expected]
    assert (answers[1].json["pages"], answers[-1].json) == ("1 or so", {"removed": 1})
    assert api.sandbox.requests()[3]["drift"] == [expected[1][2]]
    with pytest.raises(AssertionError, match="X-Total"):
        api.sandbox.assert_no_drift()
    assert control(api, "GET", "drift")["checked"] == 7
    control(api, "DELETE", "drift")
    assert control(api, "GET", "drift") == {"findings": [], "checked": 0}


@pytest.mark.parametrize(
    ("body", "media_type", "total", "message"),
    [
        (b"<p>", "text/html; charset=utf-8", 0, "The media type text/html is not declared."),
        (b"", None, 0, "An answer with no Content-Type is not declared."),
        (b"[{", "application/json", 0, "The body is not valid JSON."),
        ({}, "application/json", 0, "The body breaks its schema: it must be of type array."),
        ([], "application/json", "many", "The header X-Total must be of type integer."),
        ([{"id": 1}, {"id": 2}], "application/json", 2, "The body breaks its schema: [].title is required."),
        ([{"title": "a"}], "application/json", 1, "The body breaks its schema: [].id is required."),
        (
            [{"id": 1, "title": "a", "copies": {"york": "x", "bath": "y"}}],
            "Application/JSON; charset=UTF-8",
            1,
            "The body breaks its schema: [].copies.* must be of type integer.",
        ),
        ([{"id": 1, "title": "a" * 2**21, "pages": ""}], "application/json", 1, "The body breaks its schema: [].pages"),
    ],
    ids=lambda it: str(it)[:30],
)
def test_each_kind_of_departure_is_one_finding(proxy, listener, body, media_type, total, message):
    listener.act = lambda it: it.answer(200, body, ("x-total", total), content_type=media_type)
    api = proxy()
    assert api.get("/v1/books").data is not None
    [(_, _, found, count, requests)] = findings(api)
    assert found.startswith(message)
    assert (count, requests) == (1, [1])


def test_the_mocks_own_refusals_and_faults_are_no_drift(proxy, listener):
    listener.act = lambda it: it.answer(200, [], ("X-Total", 0))
    api = proxy(limit=["1/minute"])
    api.sandbox.inject("unavailable")
    assert api.statuses(3, "/v1/books") == [503, 200, 429]
    assert findings(api) == []


@pytest.mark.parametrize(
    ("media_type", "form"), [("text/event-stream", "data: %s\n\n"), ("application/x-ndjson", "%s\n")]
)
def test_a_streams_events_are_checked(proxy, listener, tmp_path, media_type, form):
    declared = {media_type: {"schema": {"type": "object", "properties": {"n": {"type": "integer"}}}}}
    paths = {
        "/ticks": {"get": {"operationId": "ticks", "responses": {"200": {"description": "", "content": declared}}}}
    }
    api = proxy(write(tmp_path, "api.json", {"openapi": "3.1.0", "paths": paths}))
    for values in (["1", "2"], ["1", '"a"', '"b"']):
        body = "".join(form % f'{{"n": {it}}}' for it in values).encode()
        listener.act = lambda it, body=body: it.answer(200, body, content_type=media_type)
        assert api.get("/ticks").data == body
    assert findings(api) == [("ticks", 200, "An event breaks its schema at /n.", 1, [2])]


@pytest.mark.parametrize(
    ("body", "messages"),
    [
        ({"kind": "Dog"}, []),
        ({"kind": "Cat", "lives": "nine"}, ["The body breaks its schema: lives must be of type integer."]),
        ({"kind": "Eel", "lives": "none"}, ["The body breaks its schema: kind must be one of Cat, Dog."]),
    ],
)
def test_a_tag_decides_between_alternatives_that_overlap(proxy, listener, tmp_path, body, messages):
    pet = {"oneOf": [ref("Cat"), ref("Dog")], "discriminator": {"propertyName": "kind"}}
    kinds = {"Cat": {"properties": {"lives": {"type": "integer"}}}, "Dog": {}}
    api = proxy(write(tmp_path, "api.json", source({"/pet": {"get": {"responses": {"200": content(pet)}}}}, kinds)))
    listener.act = lambda it: it.answer(200, body)
    assert api.get("/pet").json == body
    assert [it[2] for it in findings(api)] == messages
