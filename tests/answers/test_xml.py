"""The cases of the XML Object in OpenAPI 3.2, each written and read back."""

from xml.etree.ElementTree import canonicalize

import pytest

from mockapi.spec.markup import read_xml, write_xml
from tests.answers.shapes import COUNT, TEXT, array, record
from tests.spec.documents import load, ref

NIL = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"'


def xml(schema, **hints):
    return schema | {"xml": hints}


def birds(outer, inner, inside):
    return record(birds=xml(array(xml(TEXT, **inner)), **outer)), {"birds": ["owl", "tit"]}, f"<It>{inside}</It>"


def both(tag):
    return f"<{tag}>owl</{tag}><{tag}>tit</{tag}>"


CASES = {
    "no hints": (record(a=TEXT), {"a": "<&"}, "<It><a>&lt;&amp;</a></It>"),
    "another name": (xml(record(a=xml(COUNT, name="b")), name="root"), {"a": 1}, "<root><b>1</b></root>"),
    "attribute": (record(id=xml(COUNT, nodeType="attribute")), {"id": 1}, '<It id="1"/>'),
    "attribute before 3.2": (record(id=xml(COUNT, attribute=True)), {"id": 1}, '<It id="1"/>'),
    "namespace": (
        record(a=xml(TEXT, namespace="urn:n", prefix="n")),
        {"a": "b"},
        '<It><n:a xmlns:n="urn:n">b</n:a></It>',
    ),
    "attribute in a namespace": (
        record(a=xml(TEXT, namespace="urn:n", prefix="n", attribute=True)),
        {"a": "b"},
        '<It xmlns:n="urn:n" n:a="b"/>',
    ),
    "list": birds({}, {}, both("birds")),
    "named items": birds({}, {"name": "bird"}, both("bird")),
    "a bare list's name is idle": birds({"name": "flock"}, {"name": "bird"}, both("bird")),
    "wrapped": birds({"nodeType": "element"}, {}, f"<birds>{both('birds')}</birds>"),
    "wrapped before 3.2": birds({"wrapped": True}, {"name": "bird"}, f"<birds>{both('bird')}</birds>"),
    "both named": birds({"nodeType": "element", "name": "flock"}, {"name": "bird"}, f"<flock>{both('bird')}</flock>"),
    "wrapper named": birds({"nodeType": "element", "name": "flock"}, {}, f"<flock>{both('flock')}</flock>"),
    "attribute and text": (
        record(unit=xml(TEXT, nodeType="attribute"), size=xml(COUNT, nodeType="text")),
        {"unit": "m", "size": 4},
        '<It unit="m">4</It>',
    ),
    "cdata": (record(a=xml(TEXT, nodeType="cdata")), {"a": "<p>]]>"}, "<It><![CDATA[<p>]]]]><![CDATA[>]]></It>"),
    "no node": (record(a=xml(record(b=COUNT), nodeType="none")), {"a": {"b": 1}}, "<It><b>1</b></It>"),
    "named where it is used": (xml(ref("Bare"), nodeType="element", name="Kept"), {"b": 1}, "<Kept><b>1</b></Kept>"),
    "in order": (
        {
            "type": "array",
            "prefixItems": [xml(TEXT, nodeType="text"), xml(COUNT, name="n"), xml(TEXT, nodeType="text")],
        },
        ["from ", 4, " on"],
        "<It>from <n>4</n> on</It>",
    ),
    "null": (
        record("n", n=xml({"type": ["integer", "null"]}, nodeType="attribute"), o={"type": ["object", "null"]}),
        {"n": None, "o": None},
        f"<It><o {NIL}/></It>",
    ),
    "empty": (record(o={"type": ["object", "null"]}), {"o": {}}, "<It><o/></It>"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_value_is_written_as_its_hints_say_and_read_back(case):
    schema, value, expected = CASES[case]
    schemas = load({}, {"It": schema, "Bare": xml(record(b=COUNT), nodeType="none")}, "3.2.0").schemas
    written = write_xml(value, ref("It"), schemas).decode()

    assert canonicalize(written) == canonicalize(expected)
    assert ("CDATA" in written) == ("CDATA" in expected)
    assert read_xml(expected.encode(), ref("It"), schemas) == value
