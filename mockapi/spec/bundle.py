"""Read parts of a document by the grammar, into copies that have the right shapes and no references but to schemas.

So no later code has to follow a reference to reach a parameter or a response, or to check a field's type.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

from mockapi.core.absent import ABSENT
from mockapi.spec import swagger
from mockapi.spec.grammar import OBJECTS
from mockapi.spec.keywords import as_text
from mockapi.spec.named import NamedSchemas
from mockapi.spec.references import Sources, Unresolved, is_ref

MAX_OPEN_REFERENCES = 16


class Bundler:
    def __init__(self, sources: Sources, named: NamedSchemas, *, is_swagger: bool) -> None:
        self._sources, self._named = sources, named
        self._objects = OBJECTS | swagger.OBJECTS if is_swagger else OBJECTS
        self._shared: dict[tuple[int, str], Any] = {}
        self._open = 0

    def read(self, node: Any, shape: Any, file: Path, where: str) -> Any:
        """`ABSENT` if it cannot have that shape. What a reference leads to is shared, so copy before changing."""
        if shape is str:
            return as_text(node) if isinstance(node, str | int | float) else ABSENT
        if shape is bool:
            return node if type(node) is bool else ABSENT
        if shape is object:
            return self._data(node, file) if is_ref(node) and len(node) == 1 else node
        if shape == "schema":
            return self._named.rewritten(node, file, where)
        if is_ref(node):
            return self._referred(node, shape, file, where)
        if type(shape) is list:
            items = (self.read(each, shape[0], file, where) for each in node) if type(node) is list else None
            return ABSENT if items is None else [each for each in items if each is not ABSENT]
        if type(node) is not dict:
            return {} if shape == "media" else ABSENT
        if type(shape) is dict:
            members = ((key, self.read(each, shape[str], file, where)) for key, each in node.items())
            return {key: each for key, each in members if each is not ABSENT}
        return self._object(node, shape, file, where)

    def _object(self, node: dict[str, Any], kind: str, file: Path, where: str) -> dict[str, Any]:
        if kind in ("parameter", "header") and "type" in node and "schema" not in node and "content" not in node:
            node = swagger.with_schema(node)
        fields, made = self._objects[kind], {}
        others = fields.get("*")
        for key, value in node.items():
            if key.startswith("x-"):
                if others is None:
                    made[key] = value
            elif (shape := fields.get(key, others)) and (it := self.read(value, shape, file, where)) is not ABSENT:
                made[key] = it
        if kind == "responses":
            return {status: each for key, each in made.items() if (status := _status(key))}
        if kind == "example":
            self._give_value(made, file, where)
        return made

    def _referred(self, node: dict[str, Any], shape: Any, file: Path, where: str) -> Any:
        target, target_file = self._sources.follow(node, file, where)
        if (key := (id(target), str(shape))) not in self._shared:
            self._shared[key] = ABSENT  # for a reference that leads back here
            if self._open < MAX_OPEN_REFERENCES:
                self._open += 1
                self._shared[key] = self.read({} if target is None else target, shape, target_file, where)
                self._open -= 1
        made = self._shared[key]
        if len(node) > 1 and type(made) is dict:
            return made | self.read({key: each for key, each in node.items() if key != "$ref"}, shape, file, where)
        return made

    def _data(self, node: dict[str, Any], file: Path) -> Any:
        """OpenAPI takes `example: {$ref: ...}` literally, but its authors mean what the reference leads to."""
        ref = node["$ref"]
        if not ref.startswith("#") or "/example" in ref:
            with suppress(Unresolved):
                target = self._sources.look_up(ref, node, file)[0]
                is_example = ref.rpartition("/")[0].endswith("/components/examples") and type(target) is dict
                return target.get("value", target.get("dataValue", target)) if is_example else target
        return node

    def _give_value(self, example: dict[str, Any], file: Path, where: str) -> None:
        """However an example is given, it gets a `value`."""
        if "dataValue" in example:
            example["value"] = example["dataValue"]
        elif "serializedValue" in example:
            example.setdefault("value", example["serializedValue"])
        if (address := example.pop("externalValue", None)) and "value" not in example:
            try:
                example["value"] = self._sources.external_value(address, file)
            except Unresolved as cause:
                self._sources.ignore(where, f"externalValue {address}", cause)


def _status(key: str) -> str | None:
    if len(key) == 3 and key.isascii() and key[0] in "12345" and (key.isdecimal() or key[1:].upper() == "XX"):
        return key.upper()
    return "default" if key.lower() == "default" else None
