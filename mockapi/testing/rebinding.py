"""Replaces clocks under the other names that modules gave them on import.

`from time import sleep` makes such a name. So do `def __init__(self, sleep=time.sleep, clock=time.monotonic)` and a
class attribute. Modules are read through their dictionaries and values are told by `type`, since `getattr` and
`isinstance` would set off lazy imports and wake proxies.
"""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType, LazyImportType, ModuleType
from typing import Any

from msgspec import Struct

type Swaps = Mapping[int, Any]
"""By the id of what is replaced."""


class Place(Struct):
    """A module's dictionary, a class or a function, and the name under which it may hold a clock."""

    module: str
    owner: Any
    name: str

    def swapped(self, swaps: Swaps) -> Any:
        """What it should hold instead, or None."""
        if type(self.owner) is dict:
            return swaps.get(id(self.owner.get(self.name)))
        if type(self.owner) is not FunctionType:
            held = vars(self.owner).get(self.name)
            new = swaps.get(id(held.__func__ if type(held) is staticmethod else held))
            return staticmethod(new) if new and (type(new) is FunctionType or type(held) is staticmethod) else new
        old = getattr(self.owner, self.name) or ()
        if type(old) is dict:
            new = {key: swaps.get(id(it), it) for key, it in old.items()}
            return new if any(id(it) in swaps for it in old.values()) else None
        return tuple(swaps.get(id(it), it) for it in old) if any(id(it) in swaps for it in old) else None

    def swap(self, swaps: Swaps) -> None:
        if (new := self.swapped(swaps)) is None:
            return
        if type(self.owner) is dict:
            self.owner[self.name] = new
        else:
            setattr(self.owner, self.name, new)


class Rebinder:
    """Searching every module takes too long to repeat for each test, so one is searched again if its size changes."""

    def __init__(self, anywhere: Mapping[Any, Any], at_top_level: Mapping[Any, Any]) -> None:
        """Each maps what is real to its stand-in."""
        pairs = [*anywhere.items(), *at_top_level.items()]
        self._forth, self._back = {id(real): it for real, it in pairs}, {id(it): real for real, it in pairs}
        self._wanted_anywhere = {id(it) for pair in anywhere.items() for it in pair}
        self._modules: list[object] = []
        self._dictionaries: list[dict[str, Any]] = []
        self._sizes: list[int] = []
        self._places: list[Place] = []
        self._searched: dict[int, tuple[int, list[Place]]] = {}

    @contextmanager
    def rebound(self, ignored: tuple[str, ...]) -> Iterator[None]:
        """A stand-in that was there before stays. One that a module picked up meanwhile is taken back too."""
        places = self._find()
        not_ours = {(id(it.owner), it.name) for it in places if it.swapped(self._back) is not None}
        try:
            for place in places:
                if not place.module.startswith(ignored):
                    place.swap(self._forth)
            yield
        finally:
            for place in self._find():
                if (id(place.owner), place.name) not in not_ours:
                    place.swap(self._back)

    def _find(self) -> list[Place]:
        if list(sys.modules.values()) == self._modules and list(map(len, self._dictionaries)) == self._sizes:
            return self._places
        loaded, searched = sys.modules.copy(), {}
        dictionaries, sizes = [], []
        for name, module in loaded.items():
            if issubclass(type(module), ModuleType):
                members = object.__getattribute__(module, "__dict__")
                found = self._searched.get(id(members))
                if found is None or found[0] != len(members):
                    found = len(members), list(self._search(name, members, members))
                searched[id(members)] = found
                dictionaries.append(members)
                sizes.append(found[0])
        self._modules, self._dictionaries, self._sizes = list(loaded.values()), dictionaries, sizes
        self._searched, self._places = searched, [it for _, places in searched.values() for it in places]
        return self._places

    def _search(self, module: str, owner: object, members: Mapping[str, Any]) -> Iterator[Place]:
        is_module, wanted = owner is members, self._wanted_anywhere
        for name, member in list(members.items()):
            value: Any = member.__func__ if type(member) in (staticmethod, classmethod) else member
            if id(value) in wanted or (is_module and self._may_be_a_clock(name, value)):
                yield Place(module, owner, name)
            elif type(value) is FunctionType:
                while type(vars(value).get("__wrapped__")) is FunctionType:
                    value = vars(value)["__wrapped__"]
                if value.__defaults__ and not wanted.isdisjoint(map(id, value.__defaults__)):
                    yield Place(module, value, "__defaults__")
                if value.__kwdefaults__ and not wanted.isdisjoint(map(id, value.__kwdefaults__.values())):
                    yield Place(module, value, "__kwdefaults__")
            elif is_module and issubclass(type(value), type) and vars(value).get("__module__") == module:
                yield from self._search(module, value, vars(value))

    def _may_be_a_clock(self, name: str, value: object) -> bool:
        """A `sleep` may be mocked just now, and a lazy import turns into its value with no change of size."""
        return name == "sleep" or type(value) is LazyImportType or id(value) in self._forth or id(value) in self._back
