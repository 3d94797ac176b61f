"""Read and write XML by a schema's `xml` hints."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any
lazy from html import escape
lazy from xml.parsers import expat

from msgspec import Struct

from mockapi.spec.errors import MalformedBody
from mockapi.spec.keywords import SCHEMAS, as_text
from mockapi.spec.media import MAX_BODY_DEPTH, MAX_BODY_VALUES
from mockapi.spec.schemas import Schemas
from mockapi.spec.styles import typed

_NOT_IN_XML = "[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]"
_NOT_IN_A_NAME = r"[^-.0-9A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u0131\u03b1-\u03c9\u0410-\u044f\u3041-\u3094\u30a1-\u30fa"
_NOT_IN_A_NAME += r"\u4e00-\u9fa5\uac00-\ud7a3]|^(?=[-.0-9])"
"""The usual letters, of those that every edition of XML 1.0 allows."""
_NIL = ' xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"'
_TEXT = ("text", "cdata")


class _Element(Struct):
    """Names are without their prefixes."""

    name: str
    attributes: dict[str, str]
    nodes: list[_Element | str] = []

    @property
    def children(self) -> list[_Element]:
        return [it for it in self.nodes if isinstance(it, _Element)]

    @property
    def text(self) -> str:
        return "".join([it for it in self.nodes if isinstance(it, str)])


def read_xml(data: bytes, schema: Any, schemas: Schemas) -> Any:
    """Plain data, typed by the schema as a form's fields are."""
    if data.count(b"<") - data.count(b"</") > MAX_BODY_VALUES:
        raise MalformedBody(f"the body has more than {MAX_BODY_VALUES:,} elements")
    open_elements = [_Element("", {})]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_BODY_DEPTH:
            raise MalformedBody(f"the body is nested more than {MAX_BODY_DEPTH} levels deep")
        element = _Element(_local(name), {_local(key): value for key, value in attributes.items()})
        open_elements[-1].nodes.append(element)
        open_elements.append(element)

    def refuse_doctype(*_: Any) -> None:
        raise MalformedBody("the body has a DOCTYPE, whose entities are never expanded")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.StartDoctypeDeclHandler = start, refuse_doctype
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].nodes.append(text)
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise MalformedBody(f"the body is not valid XML: {error}") from None
    return _value(_as_named(open_elements[0].children[0], schema, schemas), schema, schemas)


def write_xml(value: Any, schema: Any, schemas: Schemas, charset: str = "UTF-8") -> bytes:
    """A prefix for which the document gives no namespace is given one, or no reader would take it."""
    text = _element(value, schema, "", schemas)
    prefixes = dict.fromkeys(re.findall(r'(?:<|(?<= )(?=[\w.:-]++="))([\w.-]++):', text))
    unbound = {f"xmlns:{it}": f"urn:{it}" for it in prefixes if it[:3] != "xml" and f"xmlns:{it}=" not in text}
    text = re.sub("(?=/?>)", lambda _: _spelled(unbound), text, count=1)
    return f'<?xml version="1.0" encoding="{charset}"?>{text}'.encode(charset, "xmlcharrefreplace")


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _hints(schema: Any, schemas: Schemas) -> dict[str, Any]:
    hints: dict[str, Any] = schemas.flat(schema).get("xml", {})
    return hints


def _node_type(hints: dict[str, Any], is_list: bool) -> str:
    """`attribute` and `wrapped` are the spellings from before OpenAPI 3.2."""
    usual = "none" if is_list and not hints.get("wrapped") else "element"
    return str(hints.get("nodeType", "attribute" if hints.get("attribute") else usual))


def _value(element: _Element, schema: Any, schemas: Schemas) -> Any:
    types, text = schemas.types(schema), element.text
    if element.attributes.get("nil") in ("true", "1") and not element.nodes and "nil" not in schemas.members(schema):
        return None
    inner = [*schemas.members(schema).values(), *(schemas.keyword(schema, "prefixItems") or ())]
    has_text = any(_hints(it, schemas).get("nodeType") in _TEXT for it in inner)
    if not (element.children or has_text) and (text.strip() or types.isdisjoint(("object", "array"))):
        return _scalar(text, schema, schemas) if types.isdisjoint(("object", "array")) else text
    if "array" in types:
        return [
            _scalar(it, item, schemas) if isinstance(it, str) else _value(_as_named(it, item, schemas), item, schemas)
            for index, it in enumerate(_in_order(element) if has_text else element.children)
            for item in [schemas.items(schema, index)]
        ]
    unclaimed: dict[str, list[_Element]] = {}
    for child in element.children:
        unclaimed.setdefault(child.name, []).append(child)
    value = _claimed(element, unclaimed, schema, schemas, 0)
    others = {name: _one_or_many(found, schemas.member(schema, name), schemas) for name, found in unclaimed.items()}
    return value | others


def _as_named(element: _Element, schema: Any, schemas: Schemas) -> _Element:
    hints = _hints(schema, schemas)
    is_element = _node_type(hints, "array" in schemas.types(schema)) == "element"
    if "name" in hints and is_element and element.name != (wanted := _local(_xml_name(hints, ""))):
        raise MalformedBody(f"the element {element.name[:100]} must be named {wanted}")
    return element


def _in_order(element: _Element) -> Iterator[_Element | str]:
    for is_text, nodes in groupby(element.nodes, lambda it: isinstance(it, str)):
        if not is_text:
            yield from nodes
        elif (text := "".join(map(str, nodes))).strip():
            yield text


def _claimed(
    element: _Element, unclaimed: dict[str, list[_Element]], schema: Any, schemas: Schemas, depth: int
) -> dict[str, Any]:
    """The members of an object. The elements that they were read from are taken out of `unclaimed`."""
    value, required = {}, schemas.flat(schema).get("required", ())
    for name, member in schemas.members(schema).items():
        hints, types = _hints(member, schemas), schemas.types(member)
        kind, tag = _node_type(hints, "array" in types), _local(_xml_name(hints, name))
        if kind == "attribute":
            if tag in element.attributes:
                value[name] = typed(schemas, [element.attributes[tag]], member)
            elif name in required and "null" in types:
                value[name] = None
        elif kind in _TEXT:
            if element.text.strip() or name in required:
                value[name] = _scalar(element.text.strip() if kind == "cdata" else element.text, member, schemas)
        elif kind == "none" and "array" in types:
            items = schemas.items(member)
            tags = (_local(_xml_name(_hints(items, schemas), it)) for it in (name, tag))
            if found := next((unclaimed.pop(it) for it in tags if it in unclaimed), None):
                value[name] = [_value(each, items, schemas) for each in found]
            elif name in required:
                value[name] = []
        elif kind == "none" and schemas.members(member):
            if depth < 3 and (inner := _claimed(element, unclaimed, member, schemas, depth + 1)):
                value[name] = inner
        elif tag in unclaimed:
            value[name] = _one_or_many(unclaimed.pop(tag), member, schemas)
    return value


def _scalar(text: str, schema: Any, schemas: Schemas) -> Any:
    return text if "string" in schemas.types(schema) else typed(schemas, [text.strip()], schema)


def _one_or_many(elements: list[_Element], schema: Any, schemas: Schemas) -> Any:
    values = [_value(each, schema, schemas) for each in elements]
    return values[0] if len(values) == 1 else values


def _element(value: Any, schema: Any, name: str, schemas: Schemas) -> str:
    """The root has no `name`, and takes its schema's. So do the items of a root that is a list."""
    hints = _hints(schema, schemas)
    own = schema.get("$ref", "").removeprefix(SCHEMAS) if type(schema) is dict else ""
    tag = _xml_name(hints, name or own or "response")
    attributes = _namespace(hints)
    if value is None:
        return f"<{tag}{_spelled(attributes)}{_NIL}/>"
    inside = _inside(value, schema, name and str(hints.get("name", name)), attributes, schemas)
    return f"<{tag}{_spelled(attributes)}>{inside}</{tag}>"


def _inside(value: Any, schema: Any, name: str, attributes: dict[str, str], schemas: Schemas) -> str:
    """What a value puts inside its element, whose `attributes` it may add to."""
    if type(value) is list:
        parts = [(it, schemas.items(schema, index), name) for index, it in enumerate(value)]
    elif type(value) is dict:
        parts = [(it, schemas.member(schema, key), key or "_") for key, it in value.items()]
    else:
        return _xml_text(value)
    return "".join([_node(*it, attributes, schemas) for it in parts])


def _node(value: Any, schema: Any, name: str, attributes: dict[str, str], schemas: Schemas) -> str:
    hints = _hints(schema, schemas)
    kind = _node_type(hints, type(value) is list)
    if kind == "attribute" and value is not None:
        attributes |= (_namespace(hints) if "prefix" in hints else {}) | {_xml_name(hints, name): _xml_text(value)}
    if kind == "attribute" or (value is None and kind != "element"):
        return ""
    if kind == "cdata":
        return f"<![CDATA[{_legal(value).replace(']]>', ']]]]><![CDATA[>')}]]>"
    if kind == "text":
        return _xml_text(value)
    return (
        _inside(value, schema, name, attributes, schemas) if kind == "none" else _element(value, schema, name, schemas)
    )


def _namespace(hints: dict[str, Any]) -> dict[str, str]:
    key = f"xmlns:{hints['prefix']}" if "prefix" in hints else "xmlns"
    return {key: _xml_text(hints["namespace"])} if "namespace" in hints else {}


def _spelled(attributes: dict[str, str]) -> str:
    return "".join([f' {name}="{text}"'.replace("\n", "&#10;") for name, text in attributes.items()])


def _xml_name(hints: dict[str, Any], name: str) -> str:
    written, _, name = str(hints.get("name", name)).rpartition(":")
    parts = [str(hints.get("prefix", written)), name or "_"]
    return ":".join(re.sub(_NOT_IN_A_NAME, "_", it) for it in parts if it)


def _legal(value: Any) -> str:
    return re.sub(_NOT_IN_XML, "\ufffd", as_text(value))


def _xml_text(value: Any) -> str:
    return escape(_legal(value)).replace("\r", "&#13;")
