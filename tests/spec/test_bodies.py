import pytest

from mockapi.spec import Invalid, MalformedBody, Request, UnsupportedMedia, Upload, form_fields, parse_json
from mockapi.spec.media import FORM, MULTIPART
from tests.spec.documents import decode, multipart, ref, refused, taking

TEXT, COUNT = {"type": "string"}, {"type": "integer"}
PARTS = f"{MULTIPART}; boundary=b"


def test_a_required_read_only_member_may_be_left_out_at_any_depth():
    schemas = {
        "Base": {"properties": {"id": TEXT | {"readOnly": True}}},
        "Needs": {"required": ["id", "name"]},
        "Item": {"allOf": [ref("Base"), ref("Needs")]},
    }
    document = taking({"type": "array", "items": {"oneOf": [ref("Item"), TEXT]}}, schemas)

    assert decode(document, body=[{"name": "a"}]).body == [{"name": "a"}]
    assert refused(document, body=[{}]) == [("0.name", "required")]


def test_nullable_holds_behind_and_beside_a_reference():
    schemas = {"Maybe": TEXT | {"nullable": True}, "Text": TEXT}
    members = {"a": ref("Maybe"), "b": ref("Text") | {"nullable": True}, "c": {"enum": ["x"], "nullable": True}}
    document = taking({"properties": members | {"d": ref("Text")}}, schemas)

    assert refused(document, body=dict.fromkeys("abcd")) == [("d", "type")]


@pytest.mark.parametrize("inherited", [False, True])
def test_a_discriminator_picks_among_alternatives_that_overlap(inherited):
    tag = {"discriminator": {"propertyName": "kind"}}
    schemas = {
        "Pet": {"properties": {"kind": TEXT}} | (tag if inherited else {}),
        "Cat": {"allOf": [ref("Pet"), {"properties": {"lives": COUNT}}]},
        "Dog": {"allOf": [ref("Pet")]},
    }
    document = taking({"oneOf": [ref("Cat"), ref("Dog")]} | ({} if inherited else tag), schemas)

    assert decode(document, body={"kind": "Dog"}).body == {"kind": "Dog"}
    assert refused(document, body={"kind": "Cat", "lives": "nine"}) == [("lives", "type")]


def test_a_violation_says_where_and_what_was_expected_without_the_value():
    document = taking({"properties": {"a/b": TEXT | {"maxLength": 3}}, "additionalProperties": False})

    with pytest.raises(Invalid) as refusal:
        decode(document, body={"a/b": "x" * 5000, "c": 1})
    assert {(it.pointer, it.message, str(it.expected)) for it in refusal.value.violations} == {
        ("/a~1b", "must have at most 3 characters", "3"),
        ("/c", "is not a known name", "['a/b']"),
    }


@pytest.mark.usefixtures("capped")
def test_at_most_fifty_violations_are_listed():
    assert len(refused(taking({"items": TEXT}), body=[1] * 200_000)) == 50


def test_integers_arrive_as_int_and_must_fit_64_bits():
    document = taking({"items": COUNT})

    assert repr(decode(document, body=b"[1.0, 2e2, 18446744073709551615]").body) == "[1, 200, 18446744073709551615]"
    assert refused(document, body=[2**64]) == [("0", "maximum")]


def test_a_missing_body_and_another_media_type_are_told_apart():
    assert refused(taking({})) == [("", "required")]
    assert decode(taking({}), body=1, media_type="Application/JSON; charset=utf-8").body == 1
    assert decode(taking({}, media_type="image/*"), body=b"\xff", media_type="image/png").body == b"\xff"
    with pytest.raises(UnsupportedMedia, match="takes application/json, not text/plain"):
        decode(taking({}), body=1, media_type="text/plain")


@pytest.mark.parametrize("body", [b"{", b'"\\ud800"', b"\xff", b"NaN", b"1e999", b"9" * 5000])
def test_what_is_not_json_is_malformed(body):
    with pytest.raises(MalformedBody, match="not valid JSON"):
        parse_json(body)


@pytest.mark.parametrize(
    ("media_type", "opening", "closing"), [("application/json", b"[", b"]"), ("text/xml", b"<a>", b"</a>")]
)
@pytest.mark.usefixtures("capped")
def test_a_body_nests_64_levels_and_no_more(media_type, opening, closing):
    document = taking({"type": "array"}, media_type=media_type)

    assert decode(document, body=opening * 64 + closing * 64, media_type=media_type).body
    with pytest.raises(MalformedBody, match="more than 64 levels"):
        decode(document, body=opening * 65 + closing * 65, media_type=media_type)


def test_a_form_has_repeated_delimited_and_bracketed_fields():
    array, line = {"type": "array", "items": COUNT}, {"properties": {"n": COUNT}}
    members = {"a": array, "b": array, "lines": {"type": "array", "items": line}, "note": TEXT}
    document = taking({"properties": members}, media_type=FORM, encoding={"b": {"explode": False}})

    body = decode(document, body=b"a=1&a=2&b=3,4&lines[0][n]=5&note=caf%C3%A9+1", media_type=FORM).body
    assert body == {"a": [1, 2], "b": [3, 4], "lines": [{"n": 5}], "note": "café 1"}


@pytest.mark.parametrize(
    ("media_type", "body"),
    [
        (FORM, lambda count: b"&".join([b"a=1"] * count)),
        (PARTS, lambda count: multipart(*[(b'name="a"', b"1")] * count)),
    ],
)
@pytest.mark.usefixtures("capped")
def test_a_form_has_ten_thousand_fields_and_no_more(media_type, body):
    document = taking({}, media_type=media_type)

    assert len(decode(document, body=body(10_000), media_type=media_type).body["a"]) == 10_000
    with pytest.raises(MalformedBody, match="more than 10,000 fields"):
        decode(document, body=body(10_001), media_type=media_type)


def test_multipart_gives_typed_fields_json_parts_and_uploads():
    members = {"n": COUNT, "meta": {"properties": {"a": COUNT}}, "file": TEXT | {"format": "binary"}}
    document = taking({"properties": members, "required": ["n"]}, media_type=MULTIPART)
    file = (b'name="file"; filename="a.png"\r\nContent-Type: image/png', b"\x89\r\n")
    body = multipart((b'name="n"', b"7"), (b'name="meta"; filename="blob"', b'{"a": 1}'), file)

    expected = {"n": 7, "meta": {"a": 1}, "file": Upload("a.png", "image/png", b"\x89\r\n")}
    assert decode(document, body=body, media_type=PARTS).body == expected
    assert refused(document, body=multipart(file), media_type=PARTS) == [("n", "required")]
    assert form_fields(Request("POST", "/", "", {"content-type": PARTS}, body)) == {"n": "7"}
    assert form_fields(Request("POST", "/", "", {"content-type": PARTS}, body[:-9])) == {}
    with pytest.raises(MalformedBody, match="multipart"):
        decode(document, body=body[:-9], media_type=PARTS)


def test_xml_is_read_by_its_hints_and_never_with_a_doctype():
    tags = {"type": "array", "items": TEXT, "xml": {"wrapped": True}}
    members = {"id": COUNT | {"xml": {"attribute": True}}, "tags": tags, "n": {"type": "array", "items": COUNT}}
    document = taking({"properties": members}, media_type="text/xml")

    body = b'<pet id="7"><tags><tag>a &amp; b</tag></tags><n>1</n></pet>'
    assert decode(document, body=body, media_type="text/xml").body == {"id": 7, "tags": ["a & b"], "n": [1]}
    with pytest.raises(MalformedBody, match="DOCTYPE"):
        decode(document, body=b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', media_type="text/xml")


def test_a_file_s_length_is_checked():
    document = taking({"properties": {"file": TEXT | {"format": "binary", "maxLength": 5000}}}, media_type=MULTIPART)
    fitting, larger = (multipart((b'name="file"; filename="a"', b"\xff" * size)) for size in (5000, 5001))

    assert len(decode(document, body=fitting, media_type=PARTS).body["file"].data) == 5000
    assert refused(document, body=larger, media_type=PARTS) == [("file", "maxLength")]


def test_a_closed_schema_that_would_forbid_a_required_member_takes_those_of_its_all_of():
    base = {"properties": {"a": TEXT}, "additionalProperties": False}
    both = {"allOf": [ref("Base"), {"properties": {"b": COUNT, "c": COUNT}, "required": ["b"]}]}
    document = taking({"properties": {"both": both, "base": ref("Base")}}, {"Base": base})

    assert decode(document, body={"both": {"a": "", "b": 1, "c": 2}})
    assert refused(document, body={"both": {"b": 1, "d": 1}, "base": {"b": 1}}) == [
        ("base.b", "unknown"),
        ("both.d", "unknown"),
    ]


def test_booleans_that_an_enum_has_in_quotes_are_booleans():
    document = taking({"type": "boolean", "enum": ["true"]})

    assert (decode(document, body=True).body, refused(document, body=False)) == (True, [("", "enum")])


@pytest.mark.parametrize(("other", "is_slip"), [({"required": ["b"]}, True), ({}, False)])
def test_a_closed_schema_takes_its_alternatives_members_only_if_it_could_take_nothing_else(other, is_slip):
    document = taking({"additionalProperties": False, "anyOf": [{"required": ["a"]}, other]})

    assert decode(document, body={"a": 1}).body if is_slip else refused(document, body={"a": 1})
