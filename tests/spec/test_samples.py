from random import Random

import pytest
from jsonschema import Draft202012Validator

from mockapi.spec import example_request
from mockapi.spec.compiler import Compiler
from mockapi.spec.samples import Sampler
from tests.spec.documents import content, load, ref

TEXT, COUNT = {"type": "string"}, {"type": "integer"}


def sample(schema, seed=0, **schemas):
    document = load({}, {"It": schema} | schemas, "3.1.0")
    return Sampler(document.schemas, "response", Random(seed)).sample(document.schemas.named["It"])


@pytest.mark.parametrize(
    "schema",
    [
        *({"type": "string", "format": it} for it in ("date", "date-time", "time", "email", "uuid", "ipv4", "ipv6")),
        TEXT | {"pattern": "^CA[0-9a-fA-F]{32}$", "minLength": 34, "maxLength": 34},
        TEXT | {"pattern": r"^(\+[1-9]\d+|client:[^\s:]+)$", "minLength": 20},
        TEXT | {"pattern": r"^(?=.*\d)[a-z\d]+$", "maxLength": 5},
        TEXT | {"minLength": 40},
        *(TEXT | {"format": "date-time", "minLength": it, "maxLength": it} for it in (24, 25)),
        {"type": "number", "multipleOf": 0.01},
        COUNT | {"exclusiveMinimum": 1000, "maximum": 1007, "multipleOf": 7},
        COUNT | {"maximum": -5},
        {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.001},
        {"type": "number", "multipleOf": 0.25, "minimum": 0.1},
        {"type": "array", "items": {"enum": [1, 2, 3], "example": 1}, "minItems": 3, "uniqueItems": True},
        {"prefixItems": [TEXT, COUNT], "items": False},
        {"type": "object", "additionalProperties": COUNT, "minProperties": 3},
        {"patternProperties": {"^x-[a-z]+$": COUNT}, "additionalProperties": False, "minProperties": 1},
        {"properties": {"a": TEXT, "b": TEXT}, "oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
        {"properties": {"a": TEXT, "b": TEXT}, "required": ["c"], "maxProperties": 2},
        {"allOf": [{"type": "number", "minimum": 500}, COUNT | {"maximum": 501}]},
        {"oneOf": [{"properties": {"a": TEXT}}, {"properties": {"b": TEXT}}]},
        {"enum": ["a", "b"], "not": {"const": "a"}},
        COUNT | {"example": "seven"},
    ],
    ids=str,
)
def test_a_sample_fits_its_schema_whatever_the_seed(schema):
    for seed in range(10):
        Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(sample(schema, seed))


def test_every_member_of_an_all_of_contributes_even_when_one_has_an_example():
    base = {"properties": {"id": COUNT | {"example": 1}}, "example": {"id": 1}}

    assert sample({"allOf": [ref("Base"), {"properties": {"data": {"const": 2}}}]}, Base=base) == {"id": 1, "data": 2}


def test_an_example_that_is_text_does_not_stand_for_an_object():
    assert sample({"properties": {"a": {"const": 1}}, "example": "{a: 1}"}) == {"a": 1}


def test_a_cycle_ends_where_it_would_repeat():
    pet = {"properties": {"toys": {"type": "array", "items": ref("Toy")}, "parent": ref("Pet")}, "required": ["toys"]}
    toy = {"properties": {"pet": ref("Pet")}, "required": ["pet"]}

    assert sample(ref("Pet"), Pet=pet, Toy=toy) == {"toys": [{"pet": {"toys": []}}]}


def test_alternatives_that_reach_each_other_are_sampled_with_one_validator(monkeypatch):
    def linked(number):
        return {"properties": {f"to{it}": {"anyOf": [ref(f"S{it}"), TEXT]} for it in range(5) if it != number}}

    compiled, original = [], Compiler.compile
    monkeypatch.setattr(Compiler, "compile", lambda *arguments: compiled.append(1) or original(*arguments))

    assert sample(ref("S0"), **{f"S{it}": linked(it) for it in range(5)})["to1"]["to2"]
    assert len(compiled) == 1


def test_a_discriminator_names_the_alternative_that_was_made():
    pet = {"oneOf": [ref("Cat")], "discriminator": {"propertyName": "kind", "mapping": {"cat": "Cat"}}}
    cat = {"allOf": [ref("It"), {"properties": {"kind": TEXT, "lives": {"const": 9}}}]}

    assert sample(pet, Cat=cat) == {"kind": "cat", "lives": 9}


def test_names_make_values_believable_and_secrets_stay_out():
    schema = {"properties": {"contactEmail": TEXT, "avatar_url": TEXT, "password": TEXT | {"writeOnly": True}}}

    made = sample(schema)
    assert list(made) == ["contactEmail", "avatar_url"]
    assert made["contactEmail"].endswith("@example.com")
    assert made["avatar_url"].startswith("https://example.com/")
    assert made == sample(schema) != sample(schema, seed=1)


@pytest.mark.parametrize("media_type", ["application/json", "application/xml", "multipart/form-data"])
def test_an_example_request_decodes_to_the_document_s_examples(media_type):
    parameters = [
        {"name": "id", "in": "path", "style": "matrix", "schema": TEXT, "example": "a/b"},
        {"name": "f", "in": "query", "required": True, "style": "deepObject", "schema": {"type": "object"}},
        {"name": "X-N", "in": "header", "required": True, "schema": COUNT | {"default": 4}},
    ]
    parameters[1]["example"] = {"k": "é &"}
    body = {"n": 1, "tags": ["<a>", "b"]}
    schema = {"properties": {"n": COUNT, "tags": {"type": "array", "items": TEXT}}}
    document = load(
        {"/x/{id}": {"post": {"parameters": parameters, "requestBody": content(schema, media_type, example=body)}}}
    )

    request = example_request(document.operations["postXById"])
    operation, params = document.route(request.method, request.path)
    inputs = operation.decode(request, params, strict=True)
    assert (inputs.params, inputs.body) == ({"id": "a/b", "f": {"k": "é &"}, "X-N": 4}, body)
