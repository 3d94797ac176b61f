import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mockapi.spec import Invalid
from tests.spec.documents import content, decode, having, refused

ARRAY = {"type": "array", "items": {"type": "integer"}}
OBJECT = {"type": "object", "properties": {"R": {"type": "integer"}, "G": {"type": "integer"}}}

# How [1, 2] and {"R": 1, "G": 2} are written.
STYLES = [
    ("path", "simple", False, "1,2", "R,1,G,2"),
    ("path", "simple", True, "1,2", "R=1,G=2"),
    ("path", "label", False, ".1,2", ".R,1,G,2"),
    ("path", "label", True, ".1.2", ".R=1.G=2"),
    ("path", "matrix", False, ";c=1,2", ";c=R,1,G,2"),
    ("path", "matrix", True, ";c=1;c=2", ";R=1;G=2"),
    ("query", "form", False, "c=1,2", "c=R,1,G,2"),
    ("query", "form", True, "c=1&c=2", "R=1&G=2"),
    ("query", "spaceDelimited", False, "c=1%202", "c=R%201%20G%202"),
    ("query", "pipeDelimited", False, "c=1%7C2", "c=R%7C1%7CG%7C2"),
    ("query", "deepObject", True, "c[0]=1&c[1]=2", "c%5BR%5D=1&c%5BG%5D=2"),
    ("header", "simple", False, "1, 2", "R,1,G,2"),
    ("header", "simple", True, "1,2", "R=1,G=2"),
    ("cookie", "form", False, "a=b; c=1,2", "c=R,1,G,2"),
    ("cookie", "form", True, "c=1; c=2", "R=1; G=2"),
]


def sent(location, style, explode, schema, text):
    parameter = {"in": location, "style": style, "explode": explode, "schema": schema}
    document = having(parameter, path="/x/{c}" if location == "path" else "/x")
    target = {"path": f"/x/{text}", "query": f"/x?{text}"}.get(location, "/x")
    return decode(document, target, headers={"c" if location == "header" else "cookie": text}).params


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.sampled_from(STYLES), st.integers(-(2**63), 2**63 - 1), st.integers(0, 10**6))
def test_any_integers_arrive_as_they_were_sent(row, first, second):
    text = re.sub(r"(?<!\[)(?:(?<=%20)|(?<![%\d]))[12]", lambda it: str(first if it[0] == "1" else second), row[3])

    assert sent(*row[:3], ARRAY, text) == {"c": [first, second]}


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.sampled_from(STYLES),
    st.sampled_from([ARRAY, OBJECT, {"type": "number"}, {"type": "object"}, {"type": "array"}, {}]),
    st.lists(st.sampled_from([*'cR1=&;,.|[]{}"%- ', "c=", "c[", "%ff", "%00", "9" * 30, "1e999", "²"]), min_size=1),
)
def test_any_text_is_refused_or_gives_plain_data(row, schema, pieces):
    try:
        params = sent(*row[:3], schema, "".join(pieces))
    except Invalid as refusal:
        assert refusal.violations[0].path[0] == "c"
    else:
        assert json.loads(json.dumps(params, allow_nan=False)) == params


@pytest.mark.parametrize(
    ("schema", "text", "value"),
    [
        ({"type": "integer"}, "1.0", 1),
        ({"type": "integer"}, "9" * 30, 2**63 - 1),
        ({"type": "integer", "enum": ["1", "2"]}, "2", 2),
        ({"type": "array", "items": {"type": "string"}, "enum": ["a"]}, "a", ["a"]),
        ({"type": "string", "pattern": "/^a$/"}, "a", "a"),
        ({"type": "boolean"}, "false", False),
        ({"type": ["integer", "boolean"]}, "0", 0),
        ({"type": "string"}, "007", "007"),
        ({"type": "string", "enum": [1, 2]}, "2", "2"),
        ({"oneOf": [{"type": "integer"}, {"type": "string", "enum": ["all"]}]}, "all", "all"),
        ({"oneOf": [{"type": "integer"}, {"type": "string", "enum": ["all"]}]}, "5", 5),
    ],
)
def test_text_takes_its_schema_s_type(schema, text, value):
    found = decode(having({"schema": schema}), f"/x?c={text}").params["c"]

    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize("text", ["1", "0", "True", ""])
def test_a_boolean_has_only_json_s_two_spellings(text):
    assert refused(having({"schema": {"type": "boolean"}}), f"/x?c={text}") == [("c", "type")]


def test_every_bad_parameter_is_named_at_once():
    document = having(
        {"schema": ARRAY},
        {"name": "Start<", "schema": {"type": "string", "format": "date"}},
        {"name": "n", "schema": {"type": "integer", "format": "int32"}},
        {"name": "quoted", "schema": {"type": "integer", "minimum": "1"}},
        {"name": "once", "schema": {"type": "string"}},
        {"name": "X_Trace", "in": "header", "required": True},
    )

    assert refused(document, "/x?c=1&c=x&Start%3C=soon&n=2147483648&once=a&once=b&quoted=0&y=1", strict=True) == [
        ("Start<", "format"),
        ("X_Trace", "required"),
        ("c.1", "type"),
        ("n", "maximum"),
        ("once", "style"),
        ("quoted", "minimum"),
        ("y", "unknown"),
    ]


def test_defaults_are_filled_in_afresh():
    document = having({"schema": ARRAY | {"default": [1]}})

    decode(document).params["c"].append(2)
    assert decode(document).params == {"c": [1]}


def test_an_exploded_array_that_is_marked_takes_commas_even_when_strict():
    marked = having({"schema": ARRAY, "x-comma-separated": True})

    assert [decode(marked, f"/x?{it}", strict=True).params["c"] for it in ("c=1,2&c=3", "c=")] == [[1, 2, 3], []]
    assert refused(having({"schema": ARRAY}), "/x?c=1,2", strict=True) == [("c.0", "type")]


def test_a_parameter_may_be_json():
    assert decode(having(content(OBJECT)), '/x?c={"R":1}').params == {"c": {"R": 1}}


@pytest.mark.parametrize(
    ("template", "schemas", "segment", "values"),
    [
        ("{a}.{b}", ({}, {"enum": ["zip", "tar.gz"]}), "v1.2.tar.gz", ["v1.2", "tar.gz"]),
        ("{a}.{b}", ({}, {"enum": ["zip", "tar.gz"]}), "my%20v1.2.zip", ["my v1.2", "zip"]),
        ("{a}{b}", ({}, {"enum": [".tar.gz"]}), "x.tar.gz", ["x", ".tar.gz"]),
        ("{a}-{b}", ({"type": "integer"}, {}), "12-my-first-post", [12, "my-first-post"]),
        ("{a}:{b}", ({"pattern": "^[a-z]+$"}, {}), "log%3A10%3A30", ["log", "10:30"]),
    ],
)
def test_parameters_that_share_a_segment_are_split_where_their_schemas_allow(template, schemas, segment, values):
    parameters = ({"name": name, "in": "path", "schema": it} for name, it in zip("ab", schemas, strict=True))
    document = having(*parameters, path=f"/x/{template}")

    assert decode(document, f"/x/{segment}").params == dict(zip("ab", values, strict=True))


@pytest.mark.usefixtures("capped")
def test_a_segment_that_no_split_suits_is_refused_however_many_there_are():
    names = "abcdefghijkl"
    parameters = ({"name": it, "in": "path", "schema": {"enum": ["x"]} if it == "l" else {}} for it in names)
    document = having(*parameters, path="/" + ".".join(f"{{{it}}}" for it in names))

    assert refused(document, "/y" + ".y" * 30_000) == [("l", "enum")]
