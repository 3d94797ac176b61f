import os
from pathlib import Path

import jsonschema_rs
import pytest
from jsonschema import Draft202012Validator
from openapi_spec_validator import schemas as official

from mockapi.spec import load_document, operations_in
from tests.spec.documents import content, decode, load, ref, taking
from tests.support import ROOT

TEXT, COUNT = {"type": "string"}, {"type": "integer"}
META = {"3.1.0": official.openapi_v31_schema_validator, "3.2.0": official.openapi_v32_schema_validator}
PUBLISHED = [
    "asana.yaml",
    "discord.json",
    "museum.yaml",
    "oai-petstore-separate/spec/swagger.yaml",
    "petstore-2.0.json",
    "petstore-3.0.yaml",
    "readme-parameters-style.yaml",
    "readme-schema-circular.yaml",
    "redocly-cafe/openapi.yaml",
    "twilio-api-v2010.yaml",
]


def valid(document):
    """The published document, once it and each of its schemas have passed their official meta-schemas."""
    published = document.published()
    meta = jsonschema_rs.validator_for(dict(META[published["openapi"]].schema), validate_formats=False)
    assert [(each.instance_path, each.message[-200:]) for each in meta.iter_errors(published)] == []
    for schema in schemas_in(published):
        jsonschema_rs.meta.validate(schema)
    return published


def schemas_in(published):
    yield from published["components"]["schemas"].values()
    nodes = [published["paths"], published.get("webhooks", {})]
    for node in nodes:
        for key, each in node.items() if type(node) is dict else enumerate(node):
            if key in ("schema", "itemSchema"):
                yield each
            elif type(each) in (dict, list) and key not in ("example", "examples") and not str(key).startswith("x-"):
                nodes.append(each)


def allows(published, value):
    schema = published["paths"]["/x"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    return Draft202012Validator({"allOf": [schema], "components": published["components"]}).is_valid(value)


@pytest.mark.external
@pytest.mark.parametrize("name", PUBLISHED)
def test_a_published_document_is_served_as_valid_openapi(name):
    document = load_document(Path(os.environ["PUBLISHED_SPECS"]) / name)

    assert len(operations_in(valid(document))) == len(document.operations)
    assert document.warnings == []


@pytest.mark.parametrize("name", ["hosttracker.yaml", "zactonz.yaml"])
def test_a_bundled_document_is_served_as_valid_openapi(name):
    assert valid(load_document(ROOT / "openapi" / name))["openapi"] == "3.1.0"


def test_swagger_s_tuples_and_nested_arrays_are_served_as_valid_openapi():
    pair = {"type": "array", "items": [TEXT, {"$ref": "#/definitions/N"}], "additionalItems": False}
    grid = {
        "type": "array",
        "collectionFormat": "tsv",
        "items": {"type": "array", "items": COUNT | {"x-nullable": True}},
    }
    parameters = [{"name": "b", "in": "body", "schema": pair}, {"name": "g", "in": "query"} | grid]
    answers = {"200": {"schema": pair, "headers": {"X-Pair": {"type": "array", "items": [TEXT, COUNT]}}}}
    paths = {"/x": {"post": {"parameters": parameters, "responses": answers}}}
    published = valid(load(paths, version="2.0", definitions={"N": COUNT}))

    assert [allows(published, it) for it in (["a", 1], ["a", "b"], ["a", 1, 2])] == [True, False, False]


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
@pytest.mark.parametrize(
    "schema", [{"allOf": [ref("A")]}, {"type": "object", "allOf": [ref("A")]}, ref("A"), {"enum": [{}]}]
)
def test_where_the_mock_takes_null_the_served_document_does(schema, version):
    document = taking(schema | {"nullable": True}, {"A": {"type": "object"}}, version=version)

    assert decode(document, body=b"null").body is None
    assert [allows(valid(document), it) for it in (None, {}, 1)] == [True, True, False]


def test_where_the_mock_lets_a_member_into_a_closed_schema_the_served_document_does():
    base = {"properties": {"a": TEXT}, "additionalProperties": False}
    published = valid(taking({"allOf": [ref("A"), {"properties": {"b": COUNT}, "required": ["b"]}]}, {"A": base}))

    assert [allows(published, it) for it in ({"b": 1}, {"b": ""}, {"b": 1, "c": 1})] == [True, False, False]


@pytest.mark.parametrize("version", ["3.0.3", "3.2.0"])
def test_a_careless_document_is_served_as_valid_openapi(version):
    schema = {"type": ["string", "string"], "description": None, "required": True, "minLength": -1, "readOnly": "no"}
    both = {"example": 1, "examples": {"a": {"dataValue": 1, "externalValue": "https://example.com/a"}}}
    parameters = [
        {"name": "id", "in": "path", "style": "form", "allowEmptyValue": True},
        {"name": 1, "in": "query", "type": "integer", "required": "yes"},
        {"name": "h", "in": "header", "allowReserved": True, "schema": schema} | content(TEXT) | both,
    ]
    answers = {
        "2xx": {"headers": {"X": {"name": "X"}}, "summary": "s", "content": {"a/b": None}},
        "ok": {},
        "404": None,
    }
    operation = {
        "parameters": parameters,
        "responses": answers,
        "tags": "a",
        "produces": [],
        "requestBody": {"required": True},
    }
    schemes = {
        "key": {"type": "apikey", "in": "header", "name": "K", "scheme": "bearer"},
        "oauth": {
            "type": "oauth2",
            "flows": {"password": {"tokenUrl": "/t", "scopes": {"a": None}, "authorizationUrl": ""}},
        },
    }
    root = {
        "info": {"version": 1.5, "license": {"identifier": "MIT", "url": "/mit"}, "contact": "me"},
        "servers": [{"url": "/{v}", "name": "a", "variables": {"v": {"default": 1, "enum": []}}}],
        "components": {"securitySchemes": schemes},
        "security": [{"key": [], "gone": []}],
        "host": "example.com",
    }
    published = valid(load({"/x/{id}": {"get": operation, "put": {}}}, None, version, **root))

    assert (published["openapi"], published["security"]) == (version.replace("0.3", "1.0"), [{"key": []}])


@pytest.mark.parametrize("version", ["3.1.0", "3.2.0"])
@pytest.mark.parametrize(
    "item",
    [
        {"query": {}},
        {"additionalOperations": {"COPY": {}}},
        {"get": {"parameters": [{"name": "q", "in": "querystring"} | content(TEXT)]}},
        {"get": {"parameters": [{"name": "c", "in": "cookie", "style": "cookie", "schema": TEXT}]}},
        {
            "post": {
                "requestBody": content({}, "multipart/mixed", itemSchema=TEXT, itemEncoding={}, prefixEncoding=[{}])
            }
        },
    ],
)
def test_what_only_3_2_can_say_is_served_as_3_2(item, version):
    published = valid(load({"/x": item}, None, version))

    assert (published["openapi"], published["paths"]["/x"].keys()) == ("3.2.0", item.keys())
