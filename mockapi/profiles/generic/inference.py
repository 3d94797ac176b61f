"""Find the paths of a document that may be collections, name them, and apply the fixture's corrections."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import count

from mockapi.answers.answers import Answers
from mockapi.core.wording import not_one_of
from mockapi.fixture.collections import CollectionSetup
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.resource import OTHERS, Paths
from mockapi.profiles.generic.shapes import Shape, shape_of
from mockapi.spec import Document, Operation
from mockapi.spec.templates import PLACEHOLDER


def infer(
    document: Document,
    setups: Mapping[str, CollectionSetup],
    answers: Callable[[Operation], Answers],
    mistakes: list[str],
) -> dict[str, Model]:
    """By name. It reads only paths, so ask each whether it `keeps_records`. Faults in `setups` go to `mistakes`."""
    by_shape: dict[Shape, list[Operation]] = defaultdict(list)
    for operation in document.operations.values():
        by_shape[shape_of(operation.path)].append(operation)
    paths = Paths(dict(by_shape), setups, answers)
    found: dict[str, Model] = {}

    def methods(shape: Shape) -> set[str]:
        return {each.method for each in by_shape.get(shape, ())}

    def build(name: str, shape: Shape) -> Model:
        item = setups[name].item if name in setups else None
        if item and not PLACEHOLDER.search(item):
            mistakes.append(f"collections.{name}.item: {item} has no parameter to hold a record's id.")
            item = None
        usual, status = (*shape, "{}"), (*shape, "{}", "status")
        is_job = usual not in by_shape and "GET" in methods(status)  # which may have no path but that of its status
        return Model(paths, name, shape, shape_of(item) if item else status if is_job else usual, found)

    found |= {name: build(name, shape_of(setup.path)) for name, setup in setups.items() if setup.path}
    taken = {shape for model in found.values() for shape in (model.shape, model.item_shape)}
    shapes = dict.fromkeys(shape[:-1] if shape[-1:] == ("{}",) else shape for shape in by_shape)
    shapes |= dict.fromkeys(shape[:-2] for shape in by_shape if shape[-2:] == ("{}", "status"))

    def is_scoped(shape: Shape) -> bool:
        """As `/flags/{project}` is, beside `/flags/{project}/{id}`."""
        return shape in shapes and methods(shape) - {"GET"} == {"POST"} and "POST" not in methods(shape[:-1])

    def free_name(shape: Shape) -> str:
        return next(it for it in _names(shape) if it not in found)

    for shape in sorted(shapes, key=len):
        is_collection = _words(shape) and ("{}" not in shape[-1] or is_scoped(shape)) and not is_scoped((*shape, "{}"))
        if is_collection and taken.isdisjoint((shape, (*shape, "{}"))):
            # The short name goes to the first path that plainly is a collection.
            name = next(it for it in _names(shape) if it not in found or not found[it].is_evident)
            if displaced := found.get(name):
                displaced.name = free_name(displaced.shape)
                found[displaced.name] = displaced
            found[name] = build(name, shape)
    for name in sorted(setups.keys() - found.keys() - {OTHERS}):
        mistakes.append(f"collections.{name}: {not_one_of(name, 'a collection', kept(found))} Or give it a `path`.")
    # A path that the fixture gave to one collection is no longer another's.
    moved = {model.item_shape: model for model in found.values() if model.setup.item and model.setup.state}
    for name in [name for name, it in found.items() if moved.get(it.item_shape, it) is not it]:
        del found[name]
    return found


def kept(models: Mapping[str, Model]) -> dict[str, Model]:
    return {name: it for name, it in models.items() if it.keeps_records and it.roles}


def _words(shape: Shape) -> list[str]:
    return [segment for segment in shape if "{}" not in segment]


def _names(shape: Shape) -> Iterator[str]:
    """`tasks`, or where that is taken `projects.tasks`, and so on."""
    words = _words(shape)
    yield from (".".join(words[-size:]) for size in range(1, len(words) + 1))
    yield from (f"{'.'.join(words)}.{number}" for number in count(2))
