"""A document's schemas by name, each rewritten at its first use.

Schemas may be circular, so they stay references. Whatever one points at gets a name, and so the only references left
are to `#/components/schemas/NAME`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mockapi.spec.errors import FileError
from mockapi.spec.keywords import NESTING, SCHEMAS, Schema, map_subschemas, upgraded
from mockapi.spec.references import Place, Sources, Unresolved, is_ref

MAX_CHAIN = 100

_CHAINING = {"$ref", "allOf", "anyOf", "oneOf"}


class NamedSchemas(Mapping[str, Any]):
    def __init__(self, sources: Sources, *, legacy: bool) -> None:
        self._sources, self._legacy = sources, legacy
        self._places: dict[str, Place] = {}
        self._order: list[str] = []
        self._names: dict[int, str] = {}
        self._wanted: Counter[str] = Counter()
        self._made: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        if name not in self._made:
            self._made[name] = self.rewritten(*self._places[name], f"schema {name}")
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._order)  # a list, since rewriting one schema may name another

    def __len__(self) -> int:
        return len(self._order)

    def declare(self, node: Any, file: Path) -> None:
        declared, file = self._sources.follow(node, file, "schemas")
        for name, schema in declared.items() if type(declared) is dict else ():
            place = schema, file
            if is_ref(schema) and len(schema) == 1 and not schema["$ref"].startswith("#"):
                with suppress(Unresolved):  # `Pet: {$ref: pet.yaml}` gives that file its name
                    place = self._sources.look_up(schema["$ref"], schema, file)
            self._name(place, name)

    def rewritten(self, node: Any, file: Path, where: str, anchors: Mapping[str, str] = frozendict()) -> Any:
        """A copy as draft 2020-12. `anchors` are what a generic schema's `$dynamicRef`s stand for in this copy."""
        if type(node) is not dict:
            return node if type(node) is bool else {}
        schema = upgraded(node, legacy=self._legacy)
        for keyword, value in schema.items():
            if keyword in NESTING:
                schema[keyword] = map_subschemas(keyword, value, lambda it: self.rewritten(it, file, where, anchors))
        if str(node.get("$dynamicRef")) in anchors:
            schema["$ref"] = anchors[node["$dynamicRef"]]
        elif "$defs" in schema and not anchors and (generic := self._filled_in(node, file, where)):
            del schema["$ref"]
            schema["allOf"] = [generic, *schema.get("allOf", ())]
        elif "$ref" in node or "$dynamicRef" in node or "$recursiveRef" in node:
            self._link(schema, node, file, where)
        if "discriminator" in schema:
            schema["discriminator"] = self._discriminator(schema["discriminator"], node, file, where)
        return schema

    def refuse_long_chains(self) -> None:
        """Schemas that apply to one value through each other are gone through by recursion, here and in validators."""
        lengths: dict[int, int] = {}

        def length(node: Any, file: Path, before: int) -> int:
            if type(node) is not dict or _CHAINING.isdisjoint(node) or before > MAX_CHAIN:
                return 0
            if id(node) not in lengths:
                lengths[id(node)] = longest = 0
                for keyword in ("allOf", "anyOf", "oneOf"):
                    for each in node[keyword] if type(node.get(keyword)) is list else ():
                        longest = max(longest, length(each, file, before))
                if is_ref(node):
                    with suppress(Unresolved):
                        longest = max(longest, 1 + length(*self._sources.look_up(node["$ref"], node, file), before + 1))
                lengths[id(node)] = longest
            return lengths[id(node)]

        for node, file in self._sources.targets() if len(self._sources.targets()) > MAX_CHAIN else ():
            if length(node, file, 0) > MAX_CHAIN:
                what = f'the schema "{self._names[id(node)]}"' if id(node) in self._names else "a schema"
                cause = f"is nested too deeply: it is built on a chain of more than {MAX_CHAIN} others"
                raise FileError(f"{self._sources.files[0]}: {what} {cause}, through $ref, allOf, anyOf or oneOf")

    def _filled_in(self, node: Schema, file: Path, where: str) -> Any:
        """As `Page<Pet>` is written: a reference to `Page`, beside a `$dynamicAnchor` for its items."""
        own = [it for it in node["$defs"].values() if type(it) is dict and "$dynamicAnchor" in it]
        if not (own and is_ref(node)):
            return None
        names = [self._names.get(id(it)) or self._name((it, file), str(it["$dynamicAnchor"])) for it in own]
        anchors = {f"#{it['$dynamicAnchor']}": SCHEMAS + name for it, name in zip(own, names, strict=True)}
        with suppress(Unresolved):
            return self.rewritten(*self._sources.look_up(node["$ref"], node, file), where, anchors)
        return None

    def _link(self, schema: Schema, node: Schema, file: Path, where: str) -> None:
        written = schema.pop("$ref", None) or node.get("$dynamicRef")
        owner = where.removeprefix("schema ")
        outermost = self._places[owner][0] if owner in self._places else {}
        if outermost and ("$recursiveRef" in node or written == f"#{outermost.get('$dynamicAnchor')}"):
            schema["$ref"] = SCHEMAS + owner
        elif type(written) is str and (ref := self._reference(written, node, file, where)):
            schema["$ref"] = ref

    def _discriminator(self, written: dict[str, Any], holder: Schema, file: Path, where: str) -> dict[str, Any]:
        def reference(target: Any) -> str | None:
            if type(target) is not str:
                return None
            return SCHEMAS + target if target in self._places else self._reference(target, holder, file, where)

        mapping = written["mapping"] if type(written.get("mapping")) is dict else {}
        made = {
            "mapping": {tag: ref for tag, target in mapping.items() if (ref := reference(target))},
            "defaultMapping": reference(written.get("defaultMapping")),
        }
        return {key: value for key, value in (written | made).items() if value}

    def _reference(self, ref: str, holder: Schema, file: Path, where: str) -> str | None:
        try:
            place = target, target_file = self._sources.look_up(ref, holder, file)
        except Unresolved as cause:
            self._sources.ignore(where, f"$ref {ref}", cause)
            return None
        wanted = unquote(ref.partition("#")[2]).rpartition("/")[2] or target_file.stem
        return SCHEMAS + (self._names.get(id(target)) or self._name(place, wanted))

    def _name(self, place: Place, wanted: str) -> str:
        name = stem = (
            wanted if wanted.isascii() and wanted.isidentifier() else re.sub(r"[^a-zA-Z0-9_.-]+|^$", "_", wanted)
        )
        while name in self._places:
            self._wanted[stem] += 1
            name = f"{stem}{self._wanted[stem] + 1}"
        self._places[name] = place
        self._order.append(name)
        self._names.setdefault(id(place[0]), name)
        return name
