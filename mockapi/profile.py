"""One mocked API: its document, its fixture and its handlers."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from msgspec import Struct

from mockapi.behaviour import Behaviour
from mockapi.fixture.load import Overrides, load_target
from mockapi.fixture.model import Fixture
from mockapi.spec import Document, FileError


class Profile(Struct, frozen=True):
    target: str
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
    return Profile(target, document, fixture, behaviour)


@contextmanager
def blaming(target: str) -> Iterator[None]:
    """Handlers that find a mistake in a fixture know its key, but not its file."""
    try:
        yield
    except FileError as problem:
        raise FileError("\n".join(f"{target}: {line}" for line in str(problem).splitlines())) from None
