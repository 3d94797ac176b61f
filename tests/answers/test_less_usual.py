"""Parts of the standards that few documents use: inheritance, generics, JavaScript's patterns, XML's names and more."""

import gzip
import re
from email import message_from_bytes
from email.utils import parsedate_to_datetime
from xml.etree import ElementTree

import pytest

from tests.generic.parts import FLAG, NUMBER, TEXT, many, operation, thing
from tests.spec.documents import content, ref, source
from tests.support import InProcess, write

KINDS = {"Cat": thing("lives", lives=NUMBER), "Dog": thing("bark", bark=FLAG)}
PARENT = thing("kind", id=NUMBER | {"readOnly": True}, kind=TEXT) | {"discriminator": {"propertyName": "kind"}}
FAMILY = {"Pet": PARENT} | {name: {"allOf": [ref("Pet"), it]} for name, it in KINDS.items()}
HALF_MAPPED = FAMILY | {"Pet": PARENT | {"discriminator": {"propertyName": "kind", "mapping": {"cat": "Cat"}}}}
OVERLAPPING = {name: thing("kind", kind=TEXT, **it["properties"]) for name, it in KINDS.items()}
OVERLAPPING["Pet"] = {"oneOf": [ref("Cat"), ref("Dog")], "discriminator": {"propertyName": "kind"}}
DOG = {"kind": "Dog", "bark": True}
FORM = "application/x-www-form-urlencoded"


@pytest.fixture
def serve(tmp_path):
    def serve(paths, schemas=None, *, stateless=False, **root):
        document = source(paths, schemas, "3.1.0", **root) if "swagger" not in root else {"paths": paths} | root
        return InProcess(write(tmp_path, "api.json", document), stateless=stateless).api()

    return serve


@pytest.fixture
def takes(serve):
    """`takes(schema, declared)` gives a function that sends a body, and says whether it was taken."""

    def takes(schema, declared="application/json", schemas=None):
        api = serve({"/x": {"post": operation(status=204, requestBody=content(schema, declared))}}, schemas)
        return lambda data, sent=declared: api.request("POST", "/x", data=data, content_type=sent).status_code

    return takes


@pytest.fixture
def answer(serve):
    return lambda response: serve({"/x": {"get": {"responses": {"200": response}}}}).get("/x")


def test_a_child_is_held_to_its_own_rules_and_keeps_its_own_members(serve):
    pet = ref("Pet")
    api = serve({"/pets": {"post": operation(pet, pet, status=201)}, "/pets/{id}": {"get": operation(pet)}}, FAMILY)

    made = api.post("/pets", DOG).json
    assert api.get(f"/pets/{made['id']}").json == made == DOG | {"id": made["id"]}
    assert api.post("/pets", {"kind": "Dog"}).json["message"] == "bark: is required"
    assert api.post("/pets", {"kind": "Cat", "lives": "x"}).json["message"] == "lives: must be of type integer"


@pytest.mark.parametrize("schemas", [FAMILY, OVERLAPPING, HALF_MAPPED])
def test_an_answer_is_of_the_kind_that_the_request_named(serve, schemas):
    groomed = serve({"/groom": {"post": operation(ref("Pet"), ref("Pet"))}}, schemas).post("/groom", DOG).json
    assert (groomed["kind"], groomed["bark"], groomed.get("lives")) == ("Dog", True, None)


def test_an_unknown_tag_is_named(serve):
    api = serve({"/groom": {"post": operation(body=ref("Pet"), status=204)}}, OVERLAPPING)
    assert re.fullmatch("kind: must be one of .*Cat.*Dog.*", api.post("/groom", {"kind": "Fish"}).json["message"])


def test_a_stub_may_fit_two_alternatives_if_its_tag_picks_one(serve):
    schemas = {"Cat": {"properties": {"kind": TEXT}}, "Dog": {"properties": {"kind": TEXT}}, "Pet": OVERLAPPING["Pet"]}
    api = serve({"/pet": {"get": operation(ref("Pet"))}}, schemas)
    api.sandbox.stub({"path": "/pet"}, body={"kind": "Dog"})
    assert api.get("/pet").json == {"kind": "Dog"}


def test_a_generic_page_holds_what_its_user_says(serve):
    page = thing("items", items=many({"$dynamicRef": "#item"}) | {"minItems": 1})
    item = {"$dynamicAnchor": "item"}
    schemas = {
        "Page": page | {"$defs": {"any": item | {"not": True}}},
        "Pets": ref("Page") | {"$defs": {"pet": item | thing("name", name=TEXT)}},
    }
    api = serve({"/x": {"post": operation(ref("Pets"), ref("Pets"))}}, schemas)
    assert api.post("/x", {"items": [{"name": "Rex"}]}).json == {"items": [{"name": "Rex"}]}
    assert api.post("/x", {"items": [{}]}).json["message"] == "items.0.name: is required"


def test_dynamic_answers_differ_without_state_too(serve):
    api = serve({"/x": {"get": operation(thing("id", "name", id=NUMBER, name=TEXT))}}, stateless=True)
    assert len({api.get("/x?__dynamic=true").text for _ in range(5)}) == 5


@pytest.mark.parametrize(
    ("pattern", "good", "bad"),
    [  # as Node reads them
        (r"^[\w-.]+@[a-\d]+$", "a-.b@a-1", "a b@a"),
        (r"^{[a-z]+}$", "{a}", "a"),
        (r"^(x)?(?<y>[ab])\k<y>1$", "aa1", "ab1"),
        (r"^\<a\>$", "<a>", "a"),
        (r"^(?=.*\d)\w+$", "a1", "é1"),
        (r"^a[^]b$", "a b", "ab"),
    ],
)
def test_a_pattern_means_what_it_does_in_javascript(takes, pattern, good, bad):
    send = takes(TEXT | {"pattern": pattern})
    assert (send(f'"{good}"'), send(f'"{bad}"')) == (204, 400)


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        (TEXT | {"pattern": r"^[\w-.]+@[\w-]+\.com$"}, r"[\w.-]+@[\w-]+\.com"),
        (TEXT | {"format": "email", "pattern": r"@corp\.com$"}, r"[^@]+@corp\.com"),
        (TEXT | {"format": "date", "pattern": "^19"}, r"19\d\d-\d\d-\d\d"),
    ],
)
def test_a_sample_fits_both_its_pattern_and_its_format(answer, schema, expected):
    assert re.fullmatch(expected, answer(content(schema)).json)


def test_a_sample_has_as_many_different_texts_as_are_asked_for(answer):
    assert len(set(answer(content(many(TEXT) | {"minItems": 300, "uniqueItems": True})).json)) == 300


@pytest.mark.parametrize(
    ("schema", "declared", "sent", "data", "status"),
    [
        (thing(id=NUMBER | {"readOnly": True}), "application/json", None, '{"id": null}', 204),
        (TEXT | {"format": "binary"}, "*/*", "application/json", '{"a": 1}', 204),
        (thing("a", a=NUMBER), "application/json", "*/*", "garbage", 415),
        (thing("a", a=NUMBER), "*/*", "text/plain", "hello", 400),
        (thing("a", a=NUMBER), "*/*", "*/*", '{"a": 1}', 204),
        (thing("a", a=NUMBER), "*/*", "*/*", "{}", 400),
        (TEXT | {"format": "byte"}, "application/json", None, '"abcde"', 400),
        (NUMBER | {"format": "int32", "maximum": 2**40}, "application/json", None, str(2**33), 400),
        (thing(a={"enum": ["é"]}), FORM, FORM + "; charset=ISO-8859-1", "a=%E9", 204),
        (thing(a=TEXT) | {"xml": {"name": "book"}}, "application/xml", None, "<wrong/>", 400),
        (thing("a", a=NUMBER), "application/yaml", None, "a: 1", 204),
        (thing("a", a=NUMBER), "application/yaml", None, "a: one", 400),
        (thing("a", a=NUMBER), "application/yaml", None, "a: [", 400),
        (thing("tags", tags=many(TEXT)), "application/xml", None, "<book/>", 204),
        (thing("a", a=NUMBER | {"xml": {"name": "größe"}}), "application/xml", None, "<b><größe>1</größe></b>", 204),
    ],
)
def test_a_body_is_taken_or_refused(takes, schema, declared, sent, data, status):
    assert takes(schema, declared)(data.encode(), sent or declared) == status


@pytest.mark.parametrize(("data", "cause"), [(b"\xef\xbb\xbf{}", "byte order mark"), (rb'"\ud83d"', "surrogate pair")])
def test_json_that_cannot_be_read_is_told_why(serve, data, cause):
    api = serve({"/x": {"post": operation(body={"type": ["object", "string"]}, status=204)}})
    assert cause in api.request("POST", "/x", data=data, content_type="application/json").json["message"]


def test_parameters_are_read_as_they_were_meant(serve):
    parameters = [
        {"name": "as_json", "in": "query"} | content(many(NUMBER)),
        {"name": "texts", "in": "query", "explode": False, "schema": many(TEXT)},
        {"name": "either", "in": "query", "schema": {"oneOf": [thing(a=NUMBER), TEXT]}},
        {"name": "one", "in": "query", "schema": NUMBER},
    ]
    api = serve({"/x": {"get": operation(status=204, parameters=parameters)}})
    assert [api.get(f"/x?{it}").status_code for it in ("as_json=[1]", "as_json=1", "texts=[1]")] == [204, 400, 204]
    assert [api.get(f"/x?{it}").status_code for it in ("a=1", "a=x", "either=x")] == [204, 400, 204]
    assert "more than once" in api.get("/x?one=1&one=2").json["message"]


def test_a_scheme_with_a_hyphen_is_not_bearer(serve):
    components = {"securitySchemes": {"it": {"type": "http", "scheme": "SCRAM-SHA-256"}}}
    api = serve({"/x": {"get": operation(status=204)}}, components=components, security=[{"it": []}])
    sent = (api.get("/x", headers={"Authorization": f"{it} x"}) for it in ("SCRAM-SHA-256", "Bearer"))
    assert [it.status_code for it in sent] == [204, 401]


def test_swaggers_empty_fields_and_piped_headers(serve):
    field = {"name": "n", "in": "formData", "type": "integer", "allowEmptyValue": True}
    header = many(NUMBER) | {"collectionFormat": "pipes", "default": [1, 2]}
    paths = {"/x": {"post": {"parameters": [field], "responses": {"204": {"headers": {"X-Ids": header}}}}}}
    api = serve(paths, swagger="2.0")
    assert api.request("POST", "/x", data={"n": ""}).headers["X-Ids"] == "1|2"
    assert api.request("POST", "/x", data={"n": "x"}).status_code == 400


def test_the_standard_headers_are_well_formed(answer):
    names = ("Retry-After", "Last-Modified", "ETag", "Set-Cookie", "Link")
    headers = answer({"headers": {it: {"required": True, "schema": TEXT} for it in names}}).headers
    assert parsedate_to_datetime(headers["Last-Modified"]).tzinfo
    forms = {"Retry-After": r"\d+", "ETag": '"[^"]*"', "Set-Cookie": r"\w+=\w+.*", "Link": "<.+>; rel=(?!.next).+"}
    assert [name for name, form in forms.items() if not re.fullmatch(form, headers[name])] == []


def test_xml_keeps_its_names_and_its_character_set(answer):
    one = {"const": "é"}
    members = {"größe": one, "名前": one, "dc:title": one, "xml:lang": one | {"xml": {"attribute": True}}}
    root = ElementTree.fromstring(answer(content(thing(**members), "application/xml")).data)
    assert [it.tag.rpartition("}")[2] for it in root] == ["größe", "名前", "title"]
    assert root.attrib == {"{http://www.w3.org/XML/1998/namespace}lang": "é"}
    assert b"<a>\xe9</a>" in answer(content(thing(a=one), "application/xml; charset=iso-8859-1")).data


def test_a_body_is_what_its_type_and_example_say(answer):
    picture = '<svg xmlns="http://www.w3.org/2000/svg"><title>Ours</title></svg>'
    assert answer(content(TEXT, "image/svg+xml", example=picture)).text == picture
    assert gzip.decompress(answer(content(TEXT | {"format": "binary"}, "application/gzip")).data) == b""
    table = answer(content(many(thing(a={"const": "é"})), "text/csv; charset=utf-16"))
    assert table.data.decode("utf-16").split() == ["a", "é"]


def test_each_part_of_an_answer_follows_its_encoding(answer):
    schema = thing(tags={"const": ["a", "b"]}, image=TEXT | {"format": "binary"}, note=thing(n={"const": 1}))
    encoding = {
        "image": {"contentType": "image/png", "headers": {"X-Size": {"schema": {"const": 1}}}},
        "note": {"contentType": "application/xml"},
    }
    got = answer(content(schema, "multipart/form-data", encoding=encoding))
    a, b, image, note = message_from_bytes(
        f"Content-Type: {got.content_type}\r\n\r\n".encode() + got.data
    ).get_payload()
    assert (a.get_payload(), b.get_payload(), image["X-Size"]) == ("a", "b", "1")
    assert (image.get_content_type(), image.get_payload(decode=True)[:4]) == ("image/png", b"\x89PNG")
    assert ElementTree.fromstring(note.get_payload(decode=True)).findtext("n") == "1"
