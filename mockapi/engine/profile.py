"""One mocked API: its document, its fixture and its handlers."""

from importlib import import_module

from msgspec import Struct

from mockapi.fixture.load import Overrides, load_target
from mockapi.fixture.model import Fixture
from mockapi.handlers.behaviour import Behaviour
from mockapi.spec import Document, FileError


class Profile(Struct, frozen=True):
    document: Document
    fixture: Fixture
    behaviour: Behaviour


def load_profile(target: str, overrides: Overrides | None = None) -> Profile:
    """`target` is a built-in profile's name, a fixture file or an OpenAPI document. Raises `FileError`."""
    document, fixture, problems = load_target(target, overrides)
    try:
        behaviour = import_module(f"mockapi.profiles.{fixture.handlers}").BEHAVIOUR(document, fixture)
    except FileError as problem:  # handlers know a mistake's key, but not its file
        problems += [f"{target}: {line}" for line in str(problem).splitlines()]
    if problems:
        raise FileError("\n".join(problems))
    return Profile(document, fixture, behaviour)
