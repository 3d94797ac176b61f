"""Discriminators: which tags name which schema, and that rule put as plain JSON Schema."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from mockapi.spec.keywords import SCHEMAS, Schema
lazy from mockapi.spec.questions import Questions

MAX_CHILDREN = 50
"""Each is compiled wherever its parent is used. Past this, a tag is checked, but picks no child."""
_OWN_TAG = ("x-discriminator-value", "x-ms-discriminator-value")


def tags_of(schemas: Questions, discriminator: dict[str, Any], kind: Any) -> list[str]:
    """The values that pick a schema: its keys in the mapping, or else those that it gives itself, or else its name."""
    if type(kind) is not dict:
        return []
    ref, own = kind.get("$ref", ""), schemas.target(kind) or kind
    if mapped := [tag for tag, target in discriminator.get("mapping", {}).items() if target == ref]:
        return mapped
    parts = [it for it in (own, *own.get("allOf", ())) if type(it) is dict] if type(own) is dict else []
    if given := [part[it] for part in parts for it in _OWN_TAG if type(part.get(it)) is str]:
        return given
    rule, name = _rule(schemas, discriminator, kind), ref.removeprefix(SCHEMAS)
    listed = [it for it in ([rule["const"]] if "const" in rule else rule.get("enum", ())) if type(it) is str]
    return listed if listed and name not in listed else [name] if name else []


def among_alternatives(schemas: Questions, node: Schema, keyword: str, converted: list[Any]) -> Any:
    """The tag picks one of a `oneOf` or an `anyOf`, however many of the others the value would also fit."""
    discriminator, choice = schemas.discriminator(node), {keyword: converted}
    # A value with no tag that fits no single one is told that the tag is missing.
    has_tag = {"required": [discriminator["propertyName"]]}
    otherwise = {"if": has_tag, "then": choice, "else": {"if": choice, "else": has_tag}}
    kinds, default, cases = node[keyword], discriminator.get("defaultMapping"), []
    for kind, plain in zip(kinds, converted, strict=True):
        cases.append((tags_of(schemas, discriminator, kind), plain))
        if default and type(kind) is dict and kind.get("$ref") == default:
            otherwise = plain
    named = list(_nested(schemas, discriminator, kinds, {id(kinds)}))
    return _among_known(schemas, node, named, _picked(discriminator, cases, otherwise))


def among_children(schemas: Questions, node: Any, plain: Any, convert: Callable[[Schema], Any]) -> Any:
    """A value of a parent is also held to the child that its tag names."""
    parent, discriminator = schemas.identity(node), schemas.discriminator(node)
    family = [it["$ref"] for it in schemas.heirs(parent)]
    kinds = [{"$ref": it} for it in dict.fromkeys([*discriminator.get("mapping", {}).values(), *family])]
    named = [(tags_of(schemas, discriminator, it), it) for it in kinds]
    inherited = _rule(schemas, discriminator, parent).get("enum")
    children = [(tags, it) for tags, it in named if tags != inherited and schemas.target(it) is not parent]
    otherwise = convert({"$ref": discriminator["defaultMapping"]}) if "defaultMapping" in discriminator else plain
    cases = [(tags, plain) for tags, it in named if schemas.target(it) is parent and tags != inherited]
    cases += [(tags, convert(it) if len(children) < MAX_CHILDREN else plain) for tags, it in children]
    return _among_known(schemas, node, named, _picked(discriminator, cases, otherwise))


def _picked(discriminator: dict[str, Any], cases: list[tuple[list[str], Any]], otherwise: Any) -> Any:
    """A tag that several schemas give themselves picks none of them."""
    name, mapping = discriminator["propertyName"], discriminator.get("mapping", {})
    owners = Counter(tag for tags, _ in cases for tag in tags)
    by_schema: dict[int, tuple[list[str], Any]] = {}
    for tags, schema in cases:
        is_mapped = mapping.keys() >= {*tags}
        by_schema.setdefault(id(schema), ([], schema))[0].extend(it for it in tags if is_mapped or owners[it] == 1)
    rules = [{"if": _tagged(name, tags), "then": schema} for tags, schema in by_schema.values() if tags]
    every = [tag for tags, _ in by_schema.values() for tag in tags]
    return {"allOf": [*rules, {"if": _tagged(name, every), "else": otherwise}]} if rules else otherwise


def _among_known(schemas: Questions, node: Any, named: list[tuple[list[str], Any]], picked: Any) -> Any:
    """A tag that names nothing is refused, unless the document leaves room for other ones."""
    discriminator = schemas.discriminator(node)
    rules = [_rule(schemas, discriminator, it) for it in (node, *(kind for _, kind in named))]
    if (
        "defaultMapping" in discriminator
        or not all(tags for tags, _ in named)
        or not rules[0].keys().isdisjoint(("enum", "const"))
        or any(it.keys() & {"pattern", "oneOf", "anyOf"} or "string" not in it.get("type", "string") for it in rules)
    ):
        return picked
    shown = [rule[it] for rule in rules for it in ("default", "example") if type(rule.get(it)) is str]
    tags = [*dict.fromkeys([*(tag for tags, _ in named for tag in tags), *discriminator.get("mapping", ()), *shown])]
    known = {"properties": {discriminator["propertyName"]: {"if": {"type": "string"}, "then": {"enum": tags}}}}
    return {"if": known, "then": picked, "else": known}


def _nested(
    schemas: Questions, discriminator: dict[str, Any], kinds: list[Any], seen: set[int]
) -> Iterator[tuple[list[str], Any]]:
    """Each alternative with its tags, and so for its own alternatives and for those that extend it."""
    for kind in kinds:
        flat, own = schemas.flat(kind), schemas.discriminator(kind)
        if flat.get("type") == "null":
            continue
        yield tags_of(schemas, discriminator, kind), kind
        inner = own if own.get("propertyName") == discriminator["propertyName"] else discriminator
        for more in (flat.get("oneOf"), flat.get("anyOf"), inner is own and schemas.heirs(schemas.identity(kind))):
            if more and id(more) not in seen:
                seen.add(id(more))
                yield from _nested(schemas, inner, more, seen)


def _rule(schemas: Questions, discriminator: dict[str, Any], schema: Any) -> Schema:
    """What a schema asks of the tag."""
    return schemas.flat(schemas.flat(schema).get("properties", {}).get(discriminator["propertyName"]))


def _tagged(name: str, tags: list[str]) -> Schema:
    return {"required": [name], "properties": {name: {"enum": tags}}, "type": "object"}
