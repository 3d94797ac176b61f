"""Which operations a limit, a cost or any other rule of a fixture applies to."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from msgspec import Struct


class Subject(Struct, frozen=True):
    """What a rule may know about a call before reading it. A path that matches no operation has the defaults."""

    operation: str = ""
    method: str = ""
    path: str = ""
    tags: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    authenticated: bool = False


class Coverage(Struct, frozen=True):
    """Each list holds alternatives, in which `*` is a wildcard. Every list that is given must match."""

    operations: tuple[str, ...] = ()
    methods: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    scopes: tuple[str, ...] = ()
    authenticated: bool | None = None
    excluding: tuple[Coverage, ...] = ()

    def includes(self, subject: Subject) -> bool:
        return (
            self.authenticated in (None, subject.authenticated)
            and matches(self.operations, [subject.operation])
            and matches(self.methods, [subject.method])
            and matches(self.paths, [subject.path])
            and matches(self.tags, subject.tags)
            and matches(self.scopes, subject.scopes)
            and not any(exclusion.includes(subject) for exclusion in self.excluding)
        )


def matches(patterns: tuple[str, ...], names: Iterable[str]) -> bool:
    return not patterns or any(name == it or fnmatchcase(name, it) for name in names for it in patterns)
