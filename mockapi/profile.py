"""One mocked API: its document, its fixture and its handlers."""

from dataclasses import dataclass
from importlib import import_module

from mockapi.behaviour import Behaviour
from mockapi.fixture.load import Overrides, load_target
from mockapi.fixture.model import Fixture
from mockapi.spec import Document


@dataclass(frozen=True, slots=True)
class Profile:
    document: Document
    fixture: Fixture
    behaviour: Behaviour


def load_profile(target: str, overrides: Overrides | None = None) -> Profile:
    """`target` is a built-in profile's name, a fixture file or an OpenAPI document. Raises `FileError`."""
    document, fixture = load_target(target, overrides)
    behaviour = import_module(f"mockapi.profiles.{fixture.handlers}").BEHAVIOUR(document, fixture)
    return Profile(document, fixture, behaviour)
