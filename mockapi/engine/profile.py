"""One mocked API: its document, its fixture and its handlers."""

from importlib import import_module

from msgspec import Struct

from mockapi.answers.behaviour import Behaviour, Handler
from mockapi.core.settings import Settings
from mockapi.fixture.load import load_target
from mockapi.fixture.model import Fixture
from mockapi.spec import Document, FileError, Operation
lazy from mockapi.answers import canned
lazy from mockapi.engine.own_handlers import OwnHandler, load_handlers


class Profile(Struct, frozen=True):
    document: Document
    fixture: Fixture
    behaviour: Behaviour
    pinned: dict[str, Handler]
    """The fixture's `answers`, by operation."""
    own: dict[str, OwnHandler]

    def handler(self, operation: Operation) -> Handler:
        """The user's own handler comes first, then a pinned answer, then the profile's behaviour."""
        answers = self.behaviour.answers(operation)
        usual = self.pinned.get(operation.id) or self.behaviour.handler(operation)
        own = self.own.get(operation.id)
        return answers.around(own.before(usual, answers) if own else usual)


def load_profile(target: str, settings: Settings | None = None) -> Profile:
    """`target` is a built-in profile's name, a fixture file or an OpenAPI document. Raises `FileError`."""
    document, fixture, problems = load_target(target, settings or Settings())
    mistakes: list[str] = []
    try:
        behaviour: Behaviour = import_module(f"mockapi.profiles.{fixture.handlers}").BEHAVIOUR(document, fixture)
    except FileError as problem:
        behaviour, mistakes = Behaviour(document, fixture), str(problem).splitlines()
    pinned = {
        name: canned.pinned(behaviour.answers(document.operations[name]), pin, document.warnings, mistakes)
        for name, pin in (fixture.answers or {}).items()
    }
    problems += [f"{target}: {line}" for line in mistakes]  # these know a mistake's key, but not its file
    own = {name: it for path in fixture.handler_files for name, it in load_handlers(path, document, problems).items()}
    if problems:
        raise FileError("\n".join(problems))
    return Profile(document, fixture, behaviour, pinned, own)
