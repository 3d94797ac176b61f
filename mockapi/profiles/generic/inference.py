"""Find a document's collections from its paths, and apply the fixture's corrections."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

from mockapi.answers.answers import Answers
from mockapi.core.wording import not_one_of, plain
from mockapi.fixture.state import CollectionSetup
from mockapi.profiles.generic.resource import Resource
from mockapi.spec import Document, Operation
from mockapi.spec.operation import PLACEHOLDER

Shape = tuple[str, ...]
"""A path's segments, with `{}` for each parameter and without an extension: ("users", "{}") for `/users/{id}.json`."""

OTHERS = "*"
_OF_COLLECTION = {"GET": "list", "POST": "create", "PUT": "save"}
_OF_ITEM = {"GET": "read", "PUT": "replace", "PATCH": "update", "POST": "update", "DELETE": "delete"}


def shape_of(path: str) -> Shape:
    return tuple(filter(None, re.sub(r"\.(json|xml)$", "", PLACEHOLDER.sub("{}", path)).split("/")))


def infer(
    document: Document,
    setups: Mapping[str, CollectionSetup],
    answers: Callable[[Operation], Answers],
    mistakes: list[str],
) -> dict[str, Resource]:
    """The collections that keep state, by name. What is wrong in `setups` is added to `mistakes`."""
    by_shape: dict[Shape, list[Operation]] = defaultdict(list)
    for operation in document.operations.values():
        if not operation.unimplemented:
            by_shape[shape_of(operation.path)].append(operation)

    def build(name: str, shape: Shape, setup: CollectionSetup) -> Resource:
        item = shape_of(setup.item) if setup.item else (*shape, "{}")
        if setup.item and not PLACEHOLDER.search(setup.item):
            mistakes.append(f"collections.{name}.item: {setup.item} has no parameter to hold a record's id.")
            item = (*shape, "{}")
        roles: dict[str, list[Answers]] = defaultdict(list)
        for known, place in ((_OF_COLLECTION, shape), (_OF_ITEM, item)):
            for operation in by_shape.get(place, ()):
                if operation.method in known:
                    roles[known[operation.method]].append(answers(operation))
        return Resource(name, plain((name, *_words(shape))[-1]), shape, item, dict(roles), setup)

    found = {name: build(name, shape_of(setup.path), setup) for name, setup in setups.items() if setup.path}
    taken = {shape for resource in found.values() for shape in (resource.shape, resource.item_shape)}
    shapes = dict.fromkeys(shape[:-1] if shape[-1:] == ("{}",) else shape for shape in by_shape)

    def methods(shape: Shape) -> set[str]:
        return {each.method for each in by_shape.get(shape, ())}

    def is_scoped(shape: Shape) -> bool:
        """As `/flags/{project}` is, beside `/flags/{project}/{id}`."""
        return shape in shapes and methods(shape) - {"GET"} == {"POST"} and "POST" not in methods(shape[:-1])

    for shape in sorted(shapes, key=len):
        is_collection = _words(shape) and ("{}" not in shape[-1] or is_scoped(shape)) and not is_scoped((*shape, "{}"))
        if is_collection and taken.isdisjoint((shape, (*shape, "{}"))):
            name = next(each for each in _names(shape) if each not in found)
            resource = build(name, shape, setups.get(name, CollectionSetup()))
            if name in setups or resource.is_plausible:
                found[name] = resource
    for name in sorted(setups.keys() - found.keys() - {OTHERS}):
        mistakes.append(f"collections.{name}: {not_one_of(name, 'a collection', found)} Or give it a `path`.")
    others = setups.get(OTHERS, CollectionSetup())
    kept = {name: resource for name, resource in found.items() if setups.get(name, others).state}
    # A path that the fixture gave to one collection is no longer another's.
    moved = {resource.item_shape: resource for resource in kept.values() if resource.setup.item}
    return {name: it for name, it in kept.items() if moved.get(it.item_shape, it) is it}


def _words(shape: Shape) -> list[str]:
    return [segment for segment in shape if "{}" not in segment]


def _names(shape: Shape) -> Iterator[str]:
    """`tasks`, or where that is taken `projects.tasks`, and so on."""
    words = _words(shape)
    yield from (".".join(words[-count:]) for count in range(1, len(words) + 1))
    yield from (f"{'.'.join(words)}.{number}" for number in range(2, 10**6))
