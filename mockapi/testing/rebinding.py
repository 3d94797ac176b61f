"""Replaces functions under the other names that modules gave them on import.

`from time import sleep` makes such a name. So do `def __init__(self, sleep=time.sleep, clock=time.monotonic)` and a
class attribute, which freezegun does not look for.
"""

import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any

Place = tuple[Any, str]
"""A module, class or function, and the attribute that holds one of the functions."""

_searched: dict[ModuleType, tuple[int, list[Place]]] = {}
"""Searching every module takes too long to repeat for each test. One is searched again when its size changes."""


@contextmanager
def rebound(replacements: Mapping[Any, Any], ignored: tuple[str, ...]) -> Iterator[None]:
    forth = {id(real): fake for real, fake in replacements.items()}
    back = {id(fake): real for real, fake in replacements.items()}
    wanted, known = forth.keys() | back.keys(), set(sys.modules)
    changed = [place for place in _places(known, wanted, ignored) if _swap(*place, forth)]
    try:
        yield
    finally:
        for place in (*changed, *_places(sys.modules.keys() - known, wanted, ignored)):
            _swap(*place, back)


def _places(names: Collection[str], wanted: Collection[int], ignored: tuple[str, ...]) -> Iterator[Place]:
    for name in names:
        module = sys.modules.get(name)
        if issubclass(type(module), ModuleType) and module and not name.startswith(ignored):
            members = object.__getattribute__(module, "__dict__")  # `vars` would load a lazy module
            if module not in _searched or _searched[module][0] != len(members):
                _searched[module] = len(members), list(_search(module, members, name, wanted))
            yield from _searched[module][1]


def _search(owner: object, members: Mapping[str, Any], module: str, wanted: Collection[int]) -> Iterator[Place]:
    """Goes by `type`, since `isinstance` would wake proxies and lazy objects."""
    for name, member in list(members.items()):
        value = member.__func__ if type(member) in (staticmethod, classmethod) else member
        if id(value) in wanted or (name == "sleep" and type(owner) is ModuleType):  # it may be mocked just now
            yield owner, name
        elif type(value) is FunctionType:
            while type(vars(value).get("__wrapped__")) is FunctionType:
                value = vars(value)["__wrapped__"]
            if value.__defaults__ and any(id(it) in wanted for it in value.__defaults__):
                yield value, "__defaults__"
            if value.__kwdefaults__ and any(id(it) in wanted for it in value.__kwdefaults__.values()):
                yield value, "__kwdefaults__"
        elif issubclass(type(value), type) and vars(value).get("__module__") == module and type(owner) is ModuleType:
            yield from _search(value, vars(value), module, wanted)


def _swap(owner: Any, name: str, swaps: Mapping[int, Any]) -> bool:
    old: Any = getattr(owner, name, None)
    if name == "__defaults__":
        new: Any = tuple(swaps.get(id(it), it) for it in old)
    elif name == "__kwdefaults__":
        new = {key: swaps.get(id(it), it) for key, it in old.items()}
    elif id(old) in swaps:
        new = swaps[id(old)]
        if isinstance(owner, type) and (type(new) is FunctionType or type(vars(owner)[name]) is staticmethod):
            new = staticmethod(new)
    else:
        return False
    setattr(owner, name, new)
    return True
