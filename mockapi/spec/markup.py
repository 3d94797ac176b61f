"""Read and write XML by a schema's `xml` hints."""

import re
from html import escape
from typing import Any
from xml.parsers import expat

from msgspec import Struct

from mockapi.spec.errors import MalformedBody
from mockapi.spec.keywords import SCHEMAS, as_text
from mockapi.spec.media import MAX_BODY_DEPTH
from mockapi.spec.schemas import Schemas
from mockapi.spec.styles import typed

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Element(Struct):
    """Names are without their prefixes."""

    name: str
    attributes: dict[str, str]
    children: list[_Element] = []
    text: list[str] = []


def read_xml(data: bytes, schema: Any, schemas: Schemas) -> Any:
    """Plain data, typed by the schema as a form's fields are."""
    open_elements = [_Element("", {})]

    def start(name: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > MAX_BODY_DEPTH:
            raise MalformedBody(f"the body is nested more than {MAX_BODY_DEPTH} levels deep")
        element = _Element(_local(name), {_local(key): value for key, value in attributes.items()})
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_doctype(*_: Any) -> None:
        raise MalformedBody("the body has a DOCTYPE, whose entities are never expanded")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.StartDoctypeDeclHandler = start, refuse_doctype
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].text.append(text)
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise MalformedBody(f"the body is not valid XML: {error}") from None
    return _value(open_elements[0].children[0], schema, schemas)


def write_xml(value: Any, schema: Any, schemas: Schemas) -> bytes:
    return ('<?xml version="1.0" encoding="UTF-8"?>' + _xml(value, schema, "", schemas)).encode()


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _value(element: _Element, schema: Any, schemas: Schemas) -> Any:
    types, text = schemas.types(schema), "".join(element.text)
    if not element.children and (text.strip() or types.isdisjoint(("object", "array"))):
        is_text = "string" in types or not types.isdisjoint(("object", "array"))
        return text if is_text else typed(schemas, [text.strip()], schema)
    if "array" in types:
        return [_value(each, schemas.items(schema), schemas) for each in element.children]
    unclaimed: dict[str, list[_Element]] = {}
    for child in element.children:
        unclaimed.setdefault(child.name, []).append(child)
    value = {}
    for name, member in schemas.members(schema).items():
        hints = schemas.flat(member).get("xml", {})
        tag = _local(_xml_name(hints, name))
        if hints.get("attribute") and tag in element.attributes:
            value[name] = typed(schemas, [element.attributes[tag]], member)
        elif "array" in schemas.types(member) and not hints.get("wrapped"):
            items = schemas.items(member)
            if found := unclaimed.pop(_local(_xml_name(schemas.flat(items).get("xml", {}), tag)), None):
                value[name] = [_value(each, items, schemas) for each in found]
        elif tag in unclaimed:
            value[name] = _one_or_many(unclaimed.pop(tag), member, schemas)
    others = {name: _one_or_many(found, schemas.member(schema, name), schemas) for name, found in unclaimed.items()}
    return value | others


def _one_or_many(elements: list[_Element], schema: Any, schemas: Schemas) -> Any:
    values = [_value(each, schema, schemas) for each in elements]
    return values[0] if len(values) == 1 else values


def _xml(value: Any, schema: Any, name: str, schemas: Schemas) -> str:
    """An element, by the schema's `xml` hints. The root has no `name`, and takes its schema's."""
    hints = schemas.flat(schema).get("xml", {})
    own = schema.get("$ref", "").removeprefix(SCHEMAS) if type(schema) is dict else ""
    tag = _xml_name(hints, name or own or "response")
    attributes, inside = "", ""
    if "namespace" in hints:
        attributes = f' xmlns{":" + hints["prefix"] if "prefix" in hints else ""}="{_xml_text(hints["namespace"])}"'
    if type(value) is list:
        items = schemas.items(schema)
        inside = "".join(_xml(each, items, name and str(hints.get("name", name)), schemas) for each in value)
        if name and not hints.get("wrapped"):
            return inside
    elif type(value) is dict:
        for key, each in value.items():
            member = schemas.member(schema, key)
            if (member_hints := schemas.flat(member).get("xml", {})).get("attribute"):
                attributes += f' {_xml_name(member_hints, key)}="{_xml_text(each)}"'
            elif each is not None:
                inside += _xml(each, member, key or "_", schemas)
    else:
        inside = _xml_text(value)
    return f"<{tag}{attributes}>{inside}</{tag}>"


def _xml_name(hints: dict[str, Any], name: str) -> str:
    name = re.sub(r"[^\w.-]|^(?=[\d.-])", "_", str(hints.get("name", name)), flags=re.ASCII)
    return f"{hints['prefix']}:{name}" if "prefix" in hints else name


def _xml_text(value: Any) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", as_text(value)))
