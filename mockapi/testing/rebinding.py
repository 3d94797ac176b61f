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

type Place = tuple[Any, Any, tuple[int, Any], str]
"""What may hold a clock, as a mapping; the key; the place's identity from one search to the next; its module's name."""


class Attributes:
    """A class's, as far as a place needs a mapping."""

    def __init__(self, owner: type) -> None:
        self._owner = owner

    def get(self, name: str) -> object:
        held = vars(self._owner).get(name)
        return held.__func__ if type(held) is staticmethod else held

    def __setitem__(self, name: str, value: Any) -> None:
        is_static = type(value) is FunctionType or type(vars(self._owner)[name]) is staticmethod
        setattr(self._owner, name, staticmethod(value) if is_static else value)


class Defaults:
    """A function's positional ones, likewise."""

    def __init__(self, function: FunctionType) -> None:
        self._function = function

    def get(self, index: int) -> object:
        return dict(enumerate(self._function.__defaults__ or ())).get(index)

    def __setitem__(self, index: int, value: object) -> None:
        old = self._function.__defaults__ or ()
        self._function.__defaults__ = (*old[:index], value, *old[index + 1 :])


class Rebinder:
    """Searching every module takes too long to repeat for each test, so one is searched again if its size changes."""

    def __init__(self, anywhere: Mapping[Any, Any], at_top_level: Mapping[Any, Any]) -> None:
        """Each maps what is real to its stand-in."""
        pairs = [*anywhere.items(), *at_top_level.items()]
        self._forth, self._back = {id(real): it for real, it in pairs}, {id(it): real for real, it in pairs}
        self._wanted_anywhere = {id(it) for pair in anywhere.items() for it in pair}
        self._imports: object = None
        self._dictionaries: list[dict[str, Any]] = []
        self._sizes: list[int] = []
        self._places: list[Place] = []
        self._searched: dict[int, tuple[int, list[Place]]] = {}

    @contextmanager
    def rebound(self, ignored: tuple[str, ...]) -> Iterator[None]:
        """A stand-in that was there before stays. One that a module picked up meanwhile is taken back too."""
        forth, back, not_ours = self._forth, self._back, set()
        places = self._find()
        try:
            for owner, key, identity, module in places:
                held = id(owner.get(key))
                if held in back:
                    not_ours.add(identity)
                elif held in forth and not module.startswith(ignored):
                    owner[key] = forth[held]
            yield
        finally:
            for owner, key, identity, _ in self._find():
                if (held := id(owner.get(key))) in back and identity not in not_ours:
                    owner[key] = back[held]

    def _find(self) -> list[Place]:
        imports = len(sys.modules), next(reversed(sys.modules.values()))  # each import goes to the end
        if imports == self._imports and list(map(len, self._dictionaries)) == self._sizes:
            return self._places
        searched, dictionaries = {}, []
        for name, module in sys.modules.copy().items():
            if issubclass(type(module), ModuleType):
                members = object.__getattribute__(module, "__dict__")
                found = self._searched.get(id(members))
                if found is None or found[0] != len(members):
                    found = len(members), list(self._search(name, members))
                searched[id(members)] = found
                dictionaries.append(members)
        self._imports, self._dictionaries, self._searched = imports, dictionaries, searched
        self._sizes = [searched[id(it)][0] for it in dictionaries]
        self._places = [it for _, places in searched.values() for it in places]
        return self._places

    def _search(self, module: str, members: dict[str, Any]) -> Iterator[Place]:
        for name, value in list(members.items()):
            # A `sleep` may be mocked just now, and a lazy import turns into its value with no change of size.
            if id(value) in self._forth or id(value) in self._back or name == "sleep" or type(value) is LazyImportType:
                yield members, name, (id(members), name), module
            if type(value) is FunctionType:
                yield from self._search_function(module, value)
            elif issubclass(type(value), type) and vars(value).get("__module__") == module:
                yield from self._search_class(module, value)

    def _search_class(self, module: str, owner: type) -> Iterator[Place]:
        for name, member in list(vars(owner).items()):
            value = member.__func__ if type(member) in (staticmethod, classmethod) else member
            if id(value) in self._wanted_anywhere:
                yield Attributes(owner), name, (id(owner), name), module
            elif type(value) is FunctionType:
                yield from self._search_function(module, value)

    def _search_function(self, module: str, function: FunctionType) -> Iterator[Place]:
        while type(inner := getattr(function, "__wrapped__", None)) is FunctionType:
            function = inner
        for index, value in enumerate(function.__defaults__ or ()):
            if id(value) in self._wanted_anywhere:
                yield Defaults(function), index, (id(function), index), module
        for name, value in (function.__kwdefaults__ or {}).items():
            if id(value) in self._wanted_anywhere:
                yield function.__kwdefaults__, name, (id(function), name), module
