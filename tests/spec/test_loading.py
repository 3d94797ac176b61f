import json

import pytest

from mockapi.spec import FileError, NoRoute, Request, WrongMethod, load_document
from tests.spec.documents import content, decode, load, ref, refused, source, taking
from tests.support import write


def gets(*paths, **root):
    return load({path: {"get": {"operationId": path}} for path in paths}, **root)


def routed(document, path, method="GET"):
    operation, params = document.route(method, path)
    return operation.id, params


def test_a_literal_segment_beats_a_template_listed_before_it():
    document = gets("/users/{id}", "/users/{id}.json", "/users/places", "/{kind}/places/near")

    assert routed(document, "/users/places") == ("/users/places", {})
    assert routed(document, "/users/a.b.json") == ("/users/{id}.json", {"id": "a.b"})
    assert routed(document, "/users/a%2Fb") == ("/users/{id}", {"id": "a/b"})
    assert routed(document, "/users/places/near", "HEAD") == ("/{kind}/places/near", {"kind": "users"})


def test_a_literal_path_hides_a_template_s_methods_unless_the_template_lists_it():
    kind = {"name": "kind", "in": "path", "schema": {"enum": ["chat"]}}
    document = load({"/{kind}": {"get": {"parameters": [kind]}}, "/chat": {"put": {}}, "/all": {"put": {}}})

    assert routed(document, "/chat") == ("getByKind", {"kind": "chat"})
    with pytest.raises(WrongMethod):
        document.route("GET", "/all")


def test_a_segment_may_hold_several_parameters():
    assert routed(gets("/f/{name}.{format}"), "/f/a.b.csv")[1] == {"name": "a.b", "format": "csv"}
    assert routed(gets("/f/{name}{extension}"), "/f/a.csv")[1] == {"name": "a", "extension": ".csv"}


def test_paths_answer_with_and_without_any_server_s_base_path():
    first = {"url": "https://{host}/{version}/", "variables": {"version": {"default": "v1"}}}
    document = gets("/a", "/a/{id}", servers=[first, {"url": "/beta"}])

    assert document.base_path == "/v1"
    assert [routed(document, path)[0] for path in ("/a", "/v1/a", "/beta/a/1")] == ["/a", "/a", "/a/{id}"]


def test_a_miss_names_near_paths_and_a_wrong_method_the_right_ones():
    document = gets("/projects/{id}", "/status")

    with pytest.raises(NoRoute) as miss:
        document.route("GET", "/project/8f14e45f-ceea-467f")
    with pytest.raises(WrongMethod) as wrong:
        document.route("PUT", "/status")
    assert (miss.value.near, wrong.value.allowed) == (["GET /projects/{id}"], ["GET", "HEAD"])


def test_a_query_in_a_path_key_picks_between_operations():
    document = gets("/api?action=list", "/api?action=count", "/api")

    chosen = [document.route("GET", "/api", Request("GET", "/api", it, {}))[0].id for it in ("action=count", "x=1")]
    assert chosen == ["/api?action=count", "/api"]


def test_missing_and_repeated_ids_are_made_unique():
    document = load({"/pets/{petId}": {"get": {}, "put": {"operationId": "a"}, "post": {"operationId": "a"}}})

    assert list(document.operations) == ["getPetsByPetId", "a", "a_2"]


def test_odd_operations_get_warnings_and_stop_no_others():
    remote = {"requestBody": content({"$ref": "https://example.com/a.json"})}
    document = load(
        {
            "/remote": {"post": remote, "x-sample": {"$ref": "missing.php"}},
            "/text": {"get": "soon"},
            "/lost": {"get": {"parameters": [{"$ref": "#/components/parameters/gone"}]}},
        }
    )

    assert [it.path for it in document.operations.values()] == ["/remote", "/lost"]
    assert decode(document, "/remote", [1]).body == [1]
    assert {it.split(": ")[0] for it in document.warnings} == {"POST /remote", "GET /lost", "GET /text"}
    assert "remote references are never fetched" in str(document.warnings)


def test_a_reference_to_the_whole_document_is_ignored():
    document = taking({"$ref": "#"})

    assert document.warnings == ["POST /x: $ref # is ignored: it leads to the document itself"]
    assert document.published()["components"] == {"schemas": {}}


def test_a_pattern_that_cannot_be_compiled_is_dropped_alone():
    document = taking({"type": "string", "pattern": "([", "maxLength": 2})

    assert refused(document, body="abc") == [("", "maxLength")]
    assert document.warnings == ['POST /x: a rule is not checked: "([" is not a "regex"']


def test_files_that_refer_to_each_other_are_published_as_one(tmp_path):
    (tmp_path / "parts").mkdir()
    write(tmp_path, "parts/x.yaml", {"post": {"requestBody": content({"$ref": "Pet.yaml"})}})
    write(tmp_path, "parts/Pet.yaml", {"properties": {"toys": {"items": {"$ref": "../api.json#/x-toy"}}}})
    toy = {"properties": {"size": {"type": "integer"}, "owner": {"$ref": "parts/Pet.yaml"}}}
    document = load_document(write(tmp_path, "api.json", source({"/x": {"$ref": "parts/x.yaml"}}, **{"x-toy": toy})))

    assert refused(document, body={"toys": [{"owner": {"toys": [{"size": "L"}]}}]}) == [
        ("toys.0.owner.toys.0.size", "type")
    ]
    assert document.published()["components"]["schemas"]["x-toy"]["properties"]["owner"] == ref("Pet")
    assert ".yaml" not in json.dumps(document.published())


def test_a_recursive_ref_means_the_schema_that_holds_it():
    node = {"$recursiveAnchor": True, "type": "object", "properties": {"next": {"$recursiveRef": "#"}}}

    assert refused(taking(ref("Node"), {"Node": node}), body={"next": {"next": 1}}) == [("next.next", "type")]


def test_a_property_may_be_named_like_a_keyword():
    schema = {"properties": {name: ref("Count") for name in ("example", "x-id", "$ref", "properties")}}

    assert len(refused(taking(schema, {"Count": {"type": "integer"}}), body=dict.fromkeys(schema["properties"]))) == 4


def test_swagger_2_is_read_as_openapi_3(tmp_path):
    text = """
        swagger: 2.0
        basePath: /v2
        securityDefinitions: {key: {type: apiKey, in: query, name: k}, login: {type: basic}}
        security: [{key: []}]
        definitions: {Pet: {type: object, properties: {age: {type: integer, minimum: 0, exclusiveMinimum: true}}}}
        paths:
          /x:
            parameters: [{name: ids, in: query, type: array, items: {type: integer}, collectionFormat: pipes}]
            post:
              parameters: [{name: pet, in: body, schema: {$ref: "#/definitions/Pet"}}]
              responses: {201: {description: Made., schema: {$ref: "#/definitions/Pet"}}}
    """
    document = load_document(write(tmp_path, "api.yaml", text))

    assert decode(document, "/v2/x?ids=1|2&k=secret", {"age": 1}, strict=True).params == {"ids": [1, 2]}
    assert refused(document, body={"age": 0}) == [("age", "exclusiveMinimum")]
    assert [(it.kind, it.name) for it in document.schemes.values()] == [("query", "k"), ("basic", "Authorization")]
    assert (document.operations["postX"].security, document.operations["postX"].success_status) == (({"key": ()},), 201)
    assert document.published()["paths"]["/x"]["post"]["responses"]["201"]["content"] == content(ref("Pet"))["content"]


@pytest.mark.parametrize(("text", "cause"), [("[1]", "not an OpenAPI document"), ("swagger: 1.2", "version 1.2")])
def test_another_kind_of_file_is_refused(text, cause, tmp_path):
    with pytest.raises(FileError, match=cause):
        load_document(write(tmp_path, "api.yaml", text))


@pytest.mark.parametrize(("good", "warnings"), [({}, 1), ({"good": {"value": {"n": 1}}}, 0)])
def test_an_operation_with_no_example_that_fits_is_named(good, warnings):
    answer = content({"properties": {"n": {"type": "integer"}}}, examples={"bad": {"value": {"n": "1"}}} | good)
    document = load({"/x": {"get": {"responses": {"200": answer}}}})
    document.compile()

    expected = "GET /x: its example does not fit its schema, and is not served: n must be of type integer"
    assert document.warnings == [expected] * warnings


def test_each_listed_value_of_a_server_s_variable_is_a_base_path():
    variables = {"stage": {"default": "live", "enum": ["live", "trial"]}, "tenant": {"default": "demo"}}
    document = gets("/a", servers=[{"url": "https://h/{stage}/api/{tenant}", "variables": variables}])

    assert document.base_path == "/live/api/demo"
    assert {routed(document, f"{base}/a")[0] for base in ("/live/api/demo", "/trial/api/demo", "/trial/api/x")} == {
        "/a"
    }
    with pytest.raises(NoRoute):
        document.route("GET", "/other/api/demo/a")


def test_a_path_s_own_server_is_no_base_for_other_paths():
    document = load({"/a": {"get": {}}, "/b": {"servers": [{"url": "https://h/store"}], "get": {}}})

    assert (document.base_path, routed(document, "/store/b")[0]) == ("", "getB")
    with pytest.raises(NoRoute):
        document.route("GET", "/store/a")


@pytest.mark.parametrize(
    ("declared", "status"),
    [
        ("", 200),
        ("default", 200),
        ("default 404", 200),
        ("204 201 400", 201),
        ("2XX 201", 201),
        ("2XX 302", 200),
        ("304 302 404", 302),
        ("405", 405),
        ("4xx", 400),
        ("5XX 4XX 404", 404),
    ],
)
def test_the_usual_status_is_one_that_is_declared(declared, status):
    document = load({"/x": {"get": {"responses": {key: {} for key in declared.split()}}}})

    assert document.operations["getX"].success_status == status


def test_any_method_may_be_declared():
    document = load({"/x": {"query": {}, "additionalOperations": {"COPY": {}, "VERSION-CONTROL": {}}}}, None, "3.2.0")

    assert [routed(document, "/x", method)[0] for method in ("QUERY", "COPY")] == ["queryX", "copyX"]
    with pytest.raises(WrongMethod, match="QUERY, COPY, VERSION-CONTROL"):
        document.route("HEAD", "/x")


@pytest.mark.parametrize("key", ["webhooks", "x-webhooks"])
def test_webhooks_and_callbacks_are_operations(key):
    item = {"post": {"requestBody": content({"$ref": "#/x-event"})}}
    callbacks = {"done": {"{$request.body#/url}": {"$ref": "#/x-item"}}}
    document = load({"/x": {"post": {"callbacks": callbacks}}}, **{key: {"ping": item}, "x-item": item, "x-event": {}})

    [callback] = document.operations["postX"].callbacks
    assert (callback.name, callback.expression) == ("done", "{$request.body#/url}")
    for each in (callback.operation, document.webhooks["ping"]):
        assert (each.method, each.raw["requestBody"]) == ("POST", content(ref("x-event")))


@pytest.mark.parametrize(
    ("declared", "place"),
    [
        *(({"type": "apiKey", "in": it, "name": "k"}, (it, "k")) for it in ("header", "query", "cookie")),
        ({"type": "http", "scheme": "Basic"}, ("basic", "Authorization")),
        ({"type": "http", "scheme": "bearer", "deprecated": True}, ("bearer", "Authorization")),
        ({"type": "http", "scheme": "Digest"}, ("header", "Authorization")),
        ({"type": "oauth2", "flows": {"deviceAuthorization": {"tokenUrl": "/t"}}}, ("bearer", "Authorization")),
        ({"type": "openIdConnect", "openIdConnectUrl": "/o"}, ("bearer", "Authorization")),
        ({"type": "mutualTLS"}, None),
    ],
)
@pytest.mark.parametrize("name", ["s", "#/components/securitySchemes/s"])
def test_each_type_of_security_scheme_has_its_place(declared, place, name):
    root = {"components": {"securitySchemes": {"s": declared}}, "security": [{name: ["a"]}]}
    document = load({"/x": {"get": {}}}, None, "3.2.0", **root)

    assert [(it.kind, it.name, it.raw) for it in document.schemes.values()] == ([(*place, declared)] if place else [])
    assert document.operations["getX"].security == ({"s": ("a",)} if place else {},)


@pytest.mark.usefixtures("capped")
def test_ten_thousand_operations_with_all_their_oddities_load_within_the_cap():
    paths = {
        f"/x/{{id}}:v{n}": {"servers": [{"url": f"/b{n}"}], "get": {"operationId": "a", "security": [{"gone": []}]}}
        for n in range(10_000)
    }
    document = load(paths)

    assert routed(document, "/b9999/x/1:v9999") == ("a_10000", {"id": "1"})
    assert (len(document.published()["paths"]), len(document.warnings)) == (10_000, 19_999)
    with pytest.raises(NoRoute):
        document.route("GET", "/x/1:w")
