"""Media types of request bodies, and OpenAPI 3.2's tables of encodings."""

import pytest

from mockapi.spec import MalformedBody, UnsupportedMedia, Upload
from mockapi.spec.media import FORM, MULTIPART, acceptable
from tests.spec.documents import decode, load, multipart, refused, said, taking

TEXT, COUNT = {"type": "string"}, {"type": "integer"}
FILE, POINT = TEXT | {"format": "binary"}, {"type": "object", "properties": {"x": COUNT}, "required": ["x"]}
BYTES = "application/octet-stream"


def array(items):
    return {"type": "array", "items": items}


def field(schema, *contents, sent_as="", more="", **encoding):
    """What to give `decode` for a multipart body with parts named `c`."""
    document = taking({"properties": {"c": schema}}, media_type=MULTIPART, version="3.2.0", encoding={"c": encoding})
    head = ('name="c"' + more + (f"\r\nContent-Type: {sent_as}" if sent_as else "")).encode()
    return {
        "document": document,
        "body": multipart(*((head, it) for it in contents)),
        "media_type": f"{MULTIPART}; boundary=b",
    }


def mixed(*parts, boundary=b"m"):
    return b"".join(b"--%s\r\n%s\r\n%s\r\n" % (boundary, head, data) for head, data in parts) + b"--%s--" % boundary


def streaming(media_type, **declared):
    return load({"/x": {"post": {"requestBody": {"required": True, "content": {media_type: declared}}}}}, None, "3.2.0")


@pytest.mark.parametrize(
    ("sent", "chosen"),
    [
        ("application/vnd.a+json; version=2", "two"),
        ('Application/VND.a+json;Version="1"; charset=utf-8', "one"),
        ("application/vnd.a+json", "one"),
        ("application/json; charset=utf-8", "plain"),
        ("application/vnd.b+json", "suffix"),
        ("text/json", "any"),
    ],
)
def test_a_body_falls_under_the_closest_declared_type(sent, chosen):
    types = ["*/*", "application/*+json", "application/json", *(f"application/vnd.a+json; version={n}" for n in "12")]
    content = {
        it: {"schema": {"const": name}}
        for it, name in zip(types, ["any", "suffix", "plain", "one", "two"], strict=True)
    }
    document = load({"/x": {"post": {"requestBody": {"content": content}}}})

    assert said(document, body=0, media_type=sent) == f"body must be {chosen}"


def test_a_parameter_that_contradicts_every_declared_one_is_unsupported():
    with pytest.raises(UnsupportedMedia):
        decode(taking({}, media_type="application/json; version=1"), body=1, media_type="application/json; version=3")


def test_accept_weighs_each_type_by_its_most_exact_range():
    accept = "text/*;q=0.3, text/plain;q=0.7, text/plain;format=flowed, text/plain;format=fixed;q=0.4, */*;q=0.5"
    offered = ["text/html", "text/plain;format=fixed", "image/jpeg", "text/plain", "text/plain;format=flowed"]

    assert acceptable(accept, offered) == offered[::-1]
    assert acceptable("*/*, text/html;q=0", offered[:2]) == offered[1:2]


@pytest.mark.parametrize(("schema", "media_type"), [(FILE, BYTES), ({}, "image/png"), (TEXT, "text/plain")])
def test_an_empty_upload_is_a_body(schema, media_type):
    document = taking(schema, media_type=media_type)

    assert decode(document, body=b"", media_type=media_type).body == b""
    assert refused(document, body=b"", media_type="") == [("", "required")]


def test_text_is_held_to_its_schema_and_bytes_to_their_number():
    words, file = taking(TEXT | {"maxLength": 2}, media_type="text/*"), taking({"maxLength": 2}, media_type=BYTES)

    assert decode(words, body="éé".encode(), media_type="text/plain").body == "éé".encode()
    assert decode(words, body=b"\xe9", media_type="text/plain; charset=latin-1").body == b"\xe9"
    assert refused(words, body=b"abc", media_type="text/plain") == [("", "maxLength")]
    assert refused(file, body="éé".encode(), media_type=BYTES) == [("", "maxLength")]


@pytest.mark.parametrize(
    ("schema", "contents", "more", "value"),
    [
        ({}, [b"\xff"], "", Upload("", BYTES, b"\xff")),
        (TEXT | {"contentEncoding": "base64"}, [b"AA=="], "", "AA=="),
        (TEXT, [b"007"], "", "007"),
        ({"type": "number"}, [b"1.5"], "", 1.5),
        (COUNT, [b"7"], "", 7),
        ({"type": "boolean"}, [b"true"], "", True),
        (POINT, [b'{"x": 1}'], "", {"x": 1}),
        (array(POINT), [b'{"x": 1}', b'{"x": 2}'], "", [{"x": 1}, {"x": 2}]),
        (array(array(COUNT)), [b"[1, 2]", b"[3]"], "", [[1, 2], [3]]),
        (array(FILE), [b"a", b"\xff\r\n"], "", [Upload("", BYTES, b"a"), Upload("", BYTES, b"\xff\r\n")]),
        (FILE, [b""], "; filename*=UTF-8''%C3%A9.txt", Upload("é.txt", BYTES, b"")),
    ],
)
def test_a_part_is_read_by_its_type_s_default_encoding(schema, contents, more, value):
    assert decode(**field(schema, *contents, more=more)).body == {"c": value}


@pytest.mark.parametrize(
    ("schema", "contents", "content_type", "value"),
    [
        (array(COUNT), [b"[1,2]"], "application/json", [1, 2]),
        (array(COUNT), [b"1", b"2"], "application/json", [1, 2]),
        (array(COUNT), [b"[]"], "application/json", []),
        (array(TEXT), [b'["a","b"]'], "application/json", ["a", "b"]),
        (array(TEXT), [b'"a"'], "application/json", ["a"]),
        (array(POINT), [b'[{"x": 1}]'], "application/json", [{"x": 1}]),
        (TEXT, [b'"a"'], "application/json", "a"),
        ({}, [b'{"a": 1}'], "application/json", {"a": 1}),
        (array(POINT), [b"<p><x>1</x></p>"], "application/xml; charset=utf-8", [{"x": 1}]),
        (POINT, [b"x=1"], FORM, {"x": 1}),
    ],
)
@pytest.mark.parametrize("is_stated", [True, False])
def test_a_part_is_read_by_its_declared_content_type(schema, contents, content_type, value, is_stated):
    sent = field(schema, *contents, sent_as=content_type * is_stated, contentType=content_type)

    assert decode(**sent).body == {"c": value}


def test_a_part_must_be_what_its_encoding_declares():
    picture = {"more": '; filename="a"', "contentType": "image/png, image/jp*"}

    assert decode(**field(FILE, b"a", sent_as="image/jpeg", **picture)).body["c"].content_type == "image/jpeg"
    assert said(**field(FILE, b"a", sent_as="text/plain", **picture)) == "c must be sent as image/png or image/jp*"
    assert said(**field(array(COUNT), b"1,2", contentType="application/json")).startswith("c must be JSON")
    assert refused(**field(array(COUNT), b'[1,"a"]', contentType="application/json")) == [("c.1", "type")]


def test_a_style_overrides_the_content_type_and_a_part_is_never_percent_decoded():
    sent = field(array(TEXT), b"a%2Cb,c+d", contentType="application/json", explode=False)

    assert decode(**sent).body == {"c": ["a%2Cb", "c+d"]}


def test_a_part_s_headers_are_checked():
    headers = {"X-Pages": {"required": True, "schema": COUNT}, "Content-Type": {"required": True}}

    assert decode(**field(TEXT, b"a", more="\r\nx-pages: 2", headers=headers)).body == {"c": "a"}
    assert refused(**field(TEXT, b"a", more="\r\nX-Pages: two", headers=headers)) == [("c.X-Pages", "type")]
    assert refused(**field(TEXT, b"a", headers=headers)) == [("c.X-Pages", "required")]


def test_a_form_s_field_may_be_json():
    document = taking(
        {"properties": {"id": TEXT}}, media_type=FORM, encoding={"id": {"contentType": "application/json"}}
    )

    assert decode(document, body=b"id=%22a+%2525%22", media_type=FORM).body == {"id": "a %25"}


def test_parts_without_names_are_an_array_and_may_nest():
    schema = {"type": "array", "prefixItems": [POINT, array(COUNT)], "items": FILE}
    first = [{}, {"contentType": "multipart/mixed", "itemEncoding": {"contentType": "application/json"}}]
    document = streaming(
        "multipart/mixed", schema=schema, prefixEncoding=first, itemEncoding={"contentType": "image/*"}
    )
    inner = (b"Content-Type: multipart/mixed; boundary=n\r\n", mixed((b"", b"1"), (b"", b"2"), boundary=b"n"))
    sent = {"document": document, "media_type": "multipart/mixed; boundary=m"}

    body = b"A preamble.\r\n" + mixed((b"", b'{"x": 1}'), inner, (b"Content-Type: image/png\r\n", b"\x89"))
    assert decode(body=body, **sent).body == [{"x": 1}, [1, 2], Upload("", "image/png", b"\x89")]
    body = mixed((b"", b"{}"), inner, (b"Content-Type: text/html\r\n", b""))
    assert refused(body=body, **sent) == [("0.x", "required"), ("2", "contentType")]


@pytest.mark.parametrize(
    ("media_type", "written"),
    [
        ("application/jsonl", b'{"x": 1}\r\n\n%s'),
        ("application/x-ndjson", b'{"x": 1}\n%s\n'),
        ("application/json-seq", b'\x1e{"x":\n1}\n\x1e%s\n'),
        ("application/geo+json-seq", b'\x1e{"x": 1}\n\x1e%s\n'),
        ("multipart/mixed; boundary=m", mixed((b"", b'{"x": 1}'), (b"", b"%s"))),
    ],
)
@pytest.mark.parametrize("declared", [{"itemSchema": POINT}, {"schema": array(POINT)}])
def test_each_item_of_a_sequence_is_checked(media_type, written, declared):
    sent = {"document": streaming(media_type.partition(";")[0], **declared), "media_type": media_type}

    assert decode(body=written % b'{"x": 2}', **sent).body == [{"x": 1}, {"x": 2}]
    assert refused(body=written % b'{"x": ""}', **sent) == [("1.x", "type")]


def test_a_sequence_has_a_schema_for_the_whole_too_and_a_broken_line_is_named():
    document = streaming("application/jsonl", itemSchema=COUNT, schema={"maxItems": 1})

    assert refused(document, body=b"1\n2", media_type="application/jsonl") == [("", "maxItems")]
    with pytest.raises(MalformedBody, match="line 2 of the body is not valid JSON"):
        decode(document, body=b"1\n2,3", media_type="application/jsonl")


def test_events_are_read_as_a_browser_reads_them():
    sent = {
        "document": streaming("text/event-stream", itemSchema={"required": ["data"]}),
        "media_type": "text/event-stream",
    }

    body = b"event: a\r\ndata: 1\r\ndata:  2\r\nretry: 5\r\n\r\n: a comment\nother: x\nretry: soon\ndata\n\n"
    assert decode(body=body, **sent).body == [{"event": "a", "data": "1\n 2", "retry": 5}, {"data": ""}]
    assert refused(body=b"id: 1\n\n", **sent) == [("0.data", "required")]
    with pytest.raises(MalformedBody, match="does not end with an empty line"):
        decode(body=b"data: 1\n", **sent)
