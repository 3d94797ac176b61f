"""The table of style examples in OpenAPI 3.2, and what the specification says round it."""

import pytest

from mockapi.spec.media import FORM, MULTIPART
from tests.spec.documents import content, decode, having, load, multipart, refused, said, taking

TEXT, COUNT = {"type": "string"}, {"type": "integer"}
WORDS = {"type": "array", "items": TEXT}
COLOUR = {"type": "object", "properties": dict.fromkeys("RGB", COUNT)}
COLUMNS = [(TEXT, ""), (TEXT, "blue"), (WORDS, ["blue", "black", "brown"]), (COLOUR, {"R": 100, "G": 200, "B": 150})]
TABLE = """
    path   matrix         false | ;c | ;c=blue | ;c=blue,black,brown      | ;c=R,100,G,200,B,150
    path   matrix         true  | ;c | ;c=blue | ;c=blue;c=black;c=brown  | ;R=100;G=200;B=150
    path   label          false | .  | .blue   | .blue,black,brown        | .R,100,G,200,B,150
    path   label          true  | .  | .blue   | .blue.black.brown        | .R=100.G=200.B=150
    path   simple         false | -  | blue    | blue,black,brown         | R,100,G,200,B,150
    path   simple         true  | -  | blue    | blue,black,brown         | R=100,G=200,B=150
    header simple         false |    | blue    | blue,black,brown         | R,100,G,200,B,150
    header simple         true  |    | blue    | blue,black,brown         | R=100,G=200,B=150
    query  form           false | c= | c=blue  | c=blue,black,brown       | c=R,100,G,200,B,150
    query  form           true  | c= | c=blue  | c=blue&c=black&c=brown   | R=100&G=200&B=150
    query  spaceDelimited false | -  | -       | c=blue%20black%20brown   | c=R%20100%20G%20200%20B%20150
    query  pipeDelimited  false | -  | -       | c=blue%7Cblack%7Cbrown   | c=R%7C100%7CG%7C200%7CB%7C150
    query  deepObject     false | -  | -       | -                        | c%5BR%5D=100&c%5BG%5D=200&c%5BB%5D=150
    query  deepObject     true  | -  | -       | -                        | c%5BR%5D=100&c%5BG%5D=200&c%5BB%5D=150
    cookie form           false | c= | c=blue  | c=blue,black,brown       | c=R,100,G,200,B,150
    cookie form           true  | c= | c=blue  | c=blue&c=black&c=brown   | R=100&G=200&B=150
    cookie cookie         false | c= | c=blue  | c=blue,black,brown       | c=R,100,G,200,B,150
    cookie cookie         true  | c= | c=blue  | c=blue; c=black; c=brown | R=100; G=200; B=150
"""
CELLS = [
    pytest.param(*head.split(), schema, text.strip(), value, id=f"{'-'.join(head.split())}-{text.strip()}")
    for head, *texts in (line.split("|") for line in TABLE.strip().splitlines())
    for (schema, value), text in zip(COLUMNS, texts, strict=True)
    if text.strip() != "-"
]


def read(location, text, **parameter):
    document = having({"in": location} | parameter, path="/x/{c}" if location == "path" else "/x")
    target = {"path": f"/x/{text}", "query": f"/x?{text}", "querystring": f"/x?{text}"}.get(location, "/x")
    return decode(document, target, headers={"c" if location == "header" else "cookie": text}, strict=True).params["c"]


@pytest.mark.parametrize(("location", "style", "explode", "schema", "text", "value"), CELLS)
def test_each_cell_of_the_table_of_styles_is_read(location, style, explode, schema, text, value):
    assert read(location, text, style=style, explode=explode == "true", schema=schema) == value
    if location == "query":
        encoding = {"c": {"style": style, "explode": explode == "true"}}
        form = taking({"properties": {"c": schema}}, media_type=FORM, encoding=encoding)
        assert decode(form, body=text.encode(), media_type=FORM).body == {"c": value}


@pytest.mark.parametrize(
    ("location", "style", "explode", "text"),
    [
        ("path", "simple", False, "a%2Cb,c"),
        ("path", "label", False, ".a%2Cb,c"),
        ("path", "matrix", False, ";c=a%2Cb,c"),
        ("path", "matrix", True, ";c=a%2cb;c=c"),
        ("query", "form", False, "c=a%2Cb,c"),
        ("query", "form", True, "c=a,b&c=c"),
        ("cookie", "form", False, "c=a%2Cb,c"),
    ],
)
def test_an_encoded_comma_is_part_of_its_item(location, style, explode, text):
    assert read(location, text, style=style, explode=explode, schema=WORDS) == ["a,b", "c"]


def test_an_encoded_delimiter_is_part_of_its_member():
    free = {"type": "object"}

    assert read("path", "a%3Db=c%2Cd,e=%252C", explode=True, schema=free) == {"a=b": "c,d", "e": "%2C"}
    assert read("path", ".a%2Eb.c", style="label", explode=True, schema=WORDS) == ["a.b", "c"]
    assert read("path", "100%2525+", schema=TEXT) == "100%25+"


def test_an_encoded_comma_splits_where_nothing_else_fits_or_the_document_says_so():
    assert read("query", "c=1%2C2", explode=False, schema={"type": "array", "items": COUNT}) == [1, 2]
    assert read("path", "%3Bc%3Da", style="matrix", schema=TEXT) == "a"
    assert read("query", "c=a%2Cb", explode=False, schema=WORDS) == ["a,b"]
    assert read("query", "c=a%2Cb", explode=False, schema=WORDS, **{"x-comma-separated": True}) == ["a", "b"]


def test_only_the_form_style_decodes_a_cookie_and_nothing_decodes_a_header():
    assert read("cookie", "c=a%2C+b&d", schema=TEXT) == "a,+b&d"
    assert read("cookie", "c=a%2C+b", style="cookie", schema=TEXT) == "a%2C+b"
    assert read("cookie", "R=1; other=x; G=2", style="cookie", schema=COLOUR) == {"R": 1, "G": 2}
    assert read("header", "a%2C+b", schema=WORDS) == ["a%2C+b"]


@pytest.mark.parametrize(("location", "text"), [("query", "c=a:b@c,d;e=f%2B"), ("path", "a:b@c,d;e=f%2B")])
def test_reserved_characters_may_come_as_they_are(location, text):
    assert read(location, text, allowReserved=True, schema=TEXT) == "a:b@c,d;e=f+"


def test_a_free_form_object_takes_every_field_that_is_nobody_else_s():
    document = having({"schema": {"type": "object", "additionalProperties": COUNT}}, {"name": "q", "schema": TEXT})

    assert decode(document, "/x?page=4&q=a&a.b=5&__code=404").params == {"c": {"page": 4, "a.b": 5}, "q": "a"}


def test_the_whole_query_may_be_a_form():
    schema = {"properties": {"q": TEXT, "all": {"type": "boolean"}, "ids": WORDS}, "additionalProperties": False}
    declared = content(schema, FORM, encoding={"ids": {"style": "pipeDelimited"}})
    document = having({"in": "querystring", "required": True} | declared)

    assert read("querystring", "q=a+%2B+b&all=true&ids=1|2&__code=200", **declared) == {
        "q": "a + b",
        "all": True,
        "ids": ["1", "2"],
    }
    assert refused(document, "/x?all=1&more=2") == [("all", "type"), ("more", "unknown")]
    assert refused(document, "/x") == [("c", "required")]


def test_the_whole_query_may_be_json_or_text():
    as_json = having({"in": "querystring"} | content(COLOUR))

    assert decode(as_json, "/x?%7B%22R%22%3A1%7D").params == {"c": {"R": 1}}
    assert refused(as_json, "/x?%7B%22R%22%3A%22%22%7D") == [("c.R", "type")]
    assert said(as_json, "/x?R=1").startswith("c must be JSON")
    assert read("querystring", "%24.a%5B1%5D", **content(TEXT, "application/jsonpath")) == "$.a[1]"


@pytest.mark.parametrize(
    ("outer", "inner", "text"), [("pipes", "csv", "1,2|3"), ("csv", "ssv", "1%202,3"), ("multi", None, "1,2&c=3")]
)
def test_swagger_s_arrays_nest_each_with_its_own_delimiter(outer, inner, text):
    items = {"type": "array", "items": COUNT} | ({"collectionFormat": inner} if inner else {})
    parameter = {"name": "c", "in": "query", "type": "array", "items": items, "collectionFormat": outer}
    document = load({"/x": {"get": {"parameters": [parameter]}}}, version="2.0")

    assert decode(document, f"/x?c={text}").params == {"c": [[1, 2], [3]]}


def test_each_item_of_a_tuple_has_its_own_type():
    assert read("query", "c=1,2", explode=False, schema={"type": "array", "items": [TEXT, COUNT]}) == ["1", 2]


COUNTS = {"type": "array", "items": COUNT}
POINT = {"type": "object", "properties": {"x": COUNT, "y": COUNT, "tags": COUNTS}}
POINTS = {"type": "array", "items": POINT}
BOX = {"type": "object", "properties": {"at": POINT, "a.b": COUNT}}
LABELS = {"type": "object", "additionalProperties": TEXT}
SPELLINGS = [
    *((COUNTS, it, [1, 2]) for it in ("c=1&c=2", "c=1,2", "c[]=1&c[]=2", "c[1]=2&c[0]=1", "c.0=1&c.1=2", "c=1&c[]=2")),
    (COUNTS, "c[2]=2&c[10]=3&c[0]=1&c[]=4", [1, 2, 3, 4]),
    (COUNTS, "c[]=1", [1]),
    (WORDS, "c=a,b", ["a,b"]),
    (WORDS, "c=[a]", ["[a]"]),
    *((POINT, it, {"x": 1, "y": 2}) for it in ("c[x]=1&c[y]=2", "c.x=1&c.y=2", "c.x=1&c[y]=2", 'c={"x":1,"y":2}')),
    *((POINT, it, {"tags": [1, 2]}) for it in ("c[tags][]=1&c[tags][]=2", "c.tags=1&c.tags=2", "c[tags]=1,2")),
    *((BOX, it, {"at": {"x": 1}}) for it in ("c[at][x]=1", "c.at.x=1")),
    *((BOX, it, {"a.b": 1}) for it in ("c[a.b]=1", "c.a.b=1")),
    (LABELS, "c.app.name=a&c[0]=b", {"app.name": "a", "0": "b"}),
    *(
        (POINTS, it, [{"x": 1, "y": 2}, {"x": 3}])
        for it in (
            "c[0][x]=1&c[1][x]=3&c[0][y]=2",
            "c[][x]=1&c[][y]=2&c[][x]=3",
            "c[x]=1&c[y]=2&c[x]=3",
            "c[0].x=1&c[0].y=2&c[1].x=3",
        )
    ),
    (POINTS, "c[][x]=1&c[][tags][]=5&c[][tags][]=6&c[][x]=2", [{"x": 1, "tags": [5, 6]}, {"x": 2}]),
]


@pytest.mark.parametrize(("schema", "text", "value"), SPELLINGS, ids=[each[1] for each in SPELLINGS])
def test_an_sdk_s_spelling_is_read_in_a_query_a_form_and_a_multipart_body(schema, text, value):
    holder = {"properties": {"c": schema}}
    parts = multipart(*((b'name="%s"' % it.split(b"=")[0], it.split(b"=")[1]) for it in text.encode().split(b"&")))

    assert decode(having({"schema": schema}), f"/x?{text}").params == {"c": value}
    assert decode(taking(holder, media_type=FORM), body=text.encode(), media_type=FORM).body == {"c": value}
    document = taking(holder, media_type=MULTIPART)
    assert decode(document, body=parts, media_type=f"{MULTIPART}; boundary=b").body == {"c": value}


@pytest.mark.parametrize(
    ("schema", "text", "message"),
    [
        (COUNT, "c[]=1", "c must be of type integer"),
        (COUNT, "c[max]=1", "c must be of type integer"),
        (COUNTS, "c[0]=1&c[0]=2", "c.0 must be of type integer"),
        (POINT, "c[x]=1&c.x=2", "c.x must be of type integer"),
        (POINT, "c[x]=1&c[x][a]=2", "c is sent both as a value and with members"),
        (POINT, "c[x][a]=2&c[x]=1", "c is sent both as a value and with members"),
        (POINT, "c[x]=1&c[]=2", "c is sent both as an array and with members"),
        (POINT, f"c{'[a]' * 64}=1", "c is nested more than 64 levels deep"),
    ],
)
def test_a_value_that_has_no_place_is_refused_and_never_dropped(schema, text, message):
    assert said(having({"schema": schema}), f"/x?{text}") == message


def test_a_name_that_is_declared_with_brackets_or_dots_is_found_in_either_spelling():
    names = {"ids[]": COUNTS, "at.gt": COUNT, "at": TEXT, "f[tags]": COUNTS}
    document = having(*({"name": name, "schema": schema} for name, schema in names.items()))

    found = decode(document, "/x?ids=1&ids[]=2&at[gt]=3&at=now&at.other=x&f[tags][]=4").params
    assert found == {"ids[]": [1, 2], "at.gt": 3, "at": "now", "f[tags]": [4]}


def test_a_form_keeps_the_fields_that_it_does_not_declare():
    body = decode(taking({}, media_type=FORM), body=b"a[b][]=1&a[c]=2&d.e=3&f[=4&g[0]=5&=6", media_type=FORM).body

    assert body == {"a": {"b": ["1"], "c": "2"}, "d.e": "3", "f[": "4", "g": ["5"], "": "6"}


def test_strict_takes_only_the_declared_spelling_and_the_switches():
    document = having({"schema": COUNTS}, {"name": "p", "style": "deepObject", "schema": POINT})

    found = decode(document, "/x?c=1&p[x]=2&__code=404&__example=a&__dynamic=true", strict=True).params
    assert found == {"c": [1], "p": {"x": 2}}
    assert refused(document, "/x?c[]=1&p.x=2", strict=True) == [("c[]", "unknown"), ("p.x", "unknown")]
