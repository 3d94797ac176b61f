import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from mockapi.spec import Invalid, MalformedBody
from mockapi.spec.media import FORM
from tests.spec.documents import decode, ref, refused, said, taking

TEXT, COUNT = {"type": "string"}, {"type": "integer"}


def tagged(tag, **members):
    return {"type": "object", "required": ["op", *members], "properties": members | {"op": {"enum": [tag]}}}


def filters(keyword):
    args, leaf = {"type": "array", "items": ref("Filter")}, {"properties": {"field": TEXT}}
    if keyword == "allOf":
        return {"Filter": {"allOf": [leaf, *({"properties": {"args": args}} for _ in range(3))]}}
    return {
        "Filter": {keyword: [*(tagged(it, args=args) for it in ("or", "not", "and")), leaf | {"required": ["field"]}]}
    }


def nested(leaf, levels):
    for _ in range(levels):
        leaf = {"args": [leaf], "op": "and"}
    return leaf


@pytest.mark.parametrize("keyword", ["oneOf", "anyOf", "allOf"])
@pytest.mark.usefixtures("capped")
def test_a_recursive_body_is_refused_at_the_greatest_depth_by_its_field(keyword):
    document = taking(ref("Filter"), filters(keyword))

    assert decode(document, body=nested({"field": "a"}, 31))
    assert said(document, body=nested({"field": 1}, 31)) == "args.0." * 31 + "field must be of type string"
    assert refused(document, body=nested({"field": []}, 31)) == [("args.0." * 31 + "field", "type")]
    with pytest.raises(MalformedBody, match="more than 64 levels"):
        decode(document, body=nested({"field": 1}, 32))


@pytest.mark.usefixtures("capped")
def test_a_body_that_is_wrong_everywhere_gets_its_first_faults():
    body = {"field": 1}
    for _ in range(3):
        body = {"op": "and", "args": [body] * 50}

    assert len(refused(taking(ref("Filter"), filters("oneOf")), body=body)) == 50


@pytest.mark.usefixtures("capped")
def test_a_fault_at_the_end_of_a_long_array_deep_in_a_body_is_found():
    body = nested({"op": "or", "args": [*[{"field": "a"}] * 5000, {"field": 1}]}, 30)

    assert refused(taking(ref("Filter"), filters("oneOf")), body=body) == [("args.0." * 30 + "args.5000.field", "type")]


@pytest.mark.usefixtures("capped")
def test_a_form_s_field_has_a_hundred_thousand_parts_and_no_more():
    sent = {
        "document": taking({"properties": {"a": {"type": "array", "items": COUNT}}}, media_type=FORM),
        "media_type": FORM,
    }

    assert len(decode(body=b"a=" + b"1," * 99_999 + b"1", **sent).body["a"]) == 100_000
    for body in (b"a=" + b"1," * 100_000 + b"1", b"&".join([b"a" + b"[0]" * 11 + b"=1"] * 9091)):
        assert said(body=body, **sent) == "a has more than 100,000 items and members"


@pytest.mark.usefixtures("capped")
def test_a_body_has_a_million_values_and_no_more():
    document = taking({"type": "array"})

    assert len(decode(document, body=b"[" + b"0," * 999_998 + b"0]").body) == 999_999
    assert len(decode(document, body=json.dumps(['\\",[' * 600_000]).encode()).body) == 1
    for body in (b"[" + b"0," * 999_999 + b"0]", b"[" + b"[]," * 3_400_000 + b"[]]"):
        with pytest.raises(MalformedBody, match="more than 1,000,000 values"):
            decode(document, body=body)


@pytest.mark.parametrize(
    ("schema", "value", "sentence"),
    [
        ({"anyOf": [{"type": "object"}, {"enum": [""]}]}, "a", "body must be of type object, or must be empty text"),
        ({"anyOf": [{"type": "object"}, TEXT | {"enum": [""]}]}, 1, "body must be of type object or string"),
        ({"anyOf": [{"required": ["a"], "type": "object"}, {"enum": [""]}]}, {}, "a is required"),
        ({"oneOf": [{"const": "a"}, {"const": ""}, {"const": 1}]}, "b", 'body must be one of a, "", 1'),
        ({"anyOf": [COUNT | {"minimum": 1}, {"type": "null"}]}, 0, "body must be at least 1"),
        ({"oneOf": [COUNT, {"minimum": 0}]}, 1, "body must fit exactly one of its alternatives, and fits 2"),
        ({"oneOf": [tagged("a", x=COUNT), tagged("b")]}, {"op": "c"}, "op must be one of a, b"),
        ({"oneOf": [tagged("a", x=COUNT), tagged("b")]}, {"op": "a"}, "x is required"),
        ({"minLength": 1}, "", "body must have at least 1 character"),
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, "b is required"),
        ({"dependencies": {"a": {"required": ["b"]}}}, {"a": 1}, "b is required"),
        ({"propertyNames": {"maxLength": 1}}, {"ab": 1}, "ab is not an allowed name: it must have at most 1 character"),
        (
            {"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": False},
            {"a": 1, "b": 1},
            "b is not a known name",
        ),
        ({"patternProperties": {"^n": COUNT}, "additionalProperties": False}, {"n": ""}, "n must be of type integer"),
        ({"prefixItems": [COUNT], "items": False}, [1, 2], "1 is not allowed"),
        ({"if": {"required": ["a"]}, "then": {"required": ["b"]}}, {"a": 1}, "b is required"),
    ],
)
def test_a_violation_is_a_whole_sentence(schema, value, sentence):
    assert said(taking(schema, version="3.1.0"), body=value) == sentence


@pytest.mark.parametrize(
    ("body", "fields"), [({}, ["other"]), ({"kind": "eel"}, ["other"]), ({"kind": "cat"}, ["lives"])]
)
def test_a_missing_or_unmapped_tag_picks_the_default_mapping(body, fields):
    tags = {"propertyName": "kind", "mapping": {"cat": "Cat"}, "defaultMapping": "Other"}
    schemas = {"Cat": {"required": ["lives"]}, "Other": {"required": ["other"]}}
    document = taking({"oneOf": [ref("Cat"), ref("Other")], "discriminator": tags}, schemas, version="3.2.0")

    assert [field for field, _ in refused(document, body=body)] == fields
    assert decode(document, body=body | {"lives": 9, "other": 1})


NAMES = st.sampled_from("ab")
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 3, "", "a"]),
    lambda it: st.lists(it, max_size=3) | st.dictionaries(NAMES, it),
    max_leaves=6,
)
RULES = [TEXT, COUNT, {"minimum": 1}, {"enum": ["a", 0]}, {"required": ["a"]}, {"type": "array", "maxItems": 1}, False]
SCHEMAS = st.recursive(
    st.sampled_from(RULES),
    lambda it: st.one_of(
        st.dictionaries(
            st.sampled_from(["allOf", "anyOf", "oneOf", "prefixItems"]), st.lists(it, min_size=1, max_size=3)
        ),
        st.dictionaries(
            st.sampled_from(["items", "not", "contains", "if", "then", "else", "propertyNames"]), it, max_size=3
        ),
        st.fixed_dictionaries({"properties": st.dictionaries(NAMES, it), "additionalProperties": it.filter(bool)}),
    ),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(SCHEMAS, VALUES)
def test_what_another_validator_refuses_is_refused_for_a_stated_cause(schema, value):
    try:
        decode(taking(schema, version="3.1.0"), body=json.dumps(value).encode())
    except Invalid as refusal:
        assert not Draft202012Validator(schema).is_valid(value)
        assert all(each.keyword != "schema" and not each.message.endswith(" ") for each in refusal.violations)
    else:
        assert Draft202012Validator(schema).is_valid(value)
