"""Share out the fields of a query, a form or a cookie header among the parameters that are declared there."""

from collections.abc import Iterable
from typing import Any

from mockapi.spec.media import Pairs
from mockapi.spec.readers import Reader
from mockapi.spec.spellings import Steps, key_of, split_name

Shares = dict[Reader, list[tuple[Steps, Any]]]
Claim = tuple[Reader, Steps]
"""A parameter, and the way from it to the part that a name stands for."""


class Fields:
    def __init__(self, readers: Iterable[Reader], spare: frozenset[str] = frozenset()) -> None:
        """`spare` names the fields that may be sent without being anyone's, such as an API key."""
        self.readers = list(readers)
        self._exact: dict[str, list[Claim]] = {each.parameter.name: [(each, ())] for each in self.readers}
        self._catch_all: Reader | None = None
        for reader in self.readers:
            if reader.is_spread:
                self._spread(reader)
        self._stems: dict[tuple[str, ...], list[Claim]] = {}
        """By the keys in a declared name, so that `a.b` is found as `a[b]` too, and `ids[]` as `ids`."""
        for name, claims in self._exact.items():
            head, steps = split_name(name)
            self._stems.setdefault((head, *filter(None, map(key_of, steps))), claims)
        self._longest = max(map(len, self._stems), default=0)
        self._exact = {name: [] for name in spare} | self._exact

    def share(self, pairs: Pairs, strict: bool) -> tuple[Shares, Pairs]:
        """What was sent for each parameter, and the fields that are nobody's."""
        shares: Shares = {}
        others = []
        for name, value in pairs:
            claims = self._exact.get(name)
            if claims is None and not (claims := self._claims(name, strict)):
                others.append((name, value))
            for reader, steps in claims or ():
                shares.setdefault(reader, []).append((steps, value))
        return shares, others

    def _spread(self, reader: Reader) -> None:
        parameter, schemas = reader.parameter, reader.schemas
        members, in_form = schemas.members(reader.schema), parameter.location == "body"
        for name in members:
            if name == parameter.name and not in_form:
                self._exact[name] = []
            if not in_form or name not in self._exact:  # a name that the form declares is not also a member's
                self._exact.setdefault(name, []).append((reader, (f"[{name}]",)))
        if parameter.location == "query" and (not members or schemas.keyword(reader.schema, "additionalProperties")):
            self._catch_all = self._catch_all or reader

    def _claims(self, name: str, strict: bool) -> list[Claim]:
        head, steps = split_name(name)
        keys = (head, *map(key_of, steps[: self._longest]))
        for count in range(min(len(keys), self._longest), 0, -1):
            rest = steps[count - 1 :]
            claims = [
                (reader, lead + rest)
                for reader, lead in self._stems.get(keys[:count], ())
                if not strict or (reader.parameter.style == "deepObject" and rest and name.count("[") == len(steps))
                # `sort.by` is no part of a plain `sort`, but `limit[max]` is a wrong way to send `limit`.
                if not (reader.is_scalar and reader.types and rest and rest[0][0] == ".")
            ]
            if claims:
                return claims
        return [(self._catch_all, undeclared(name))] if self._catch_all else []


def undeclared(name: str) -> Steps:
    """The way to a member that nothing declares. Brackets nest it, and a dot is only part of its name."""
    head, steps = split_name(name)
    return (f"[{head}]", *steps) if steps and steps[0][0] == "[" else (f".{name}",)
