"""What one write operation can set in a record, and what is left to the server."""

from collections.abc import Iterator
from typing import Any

import msgspec

from mockapi.core.errors import ApiError
from mockapi.core.time import DAY
from mockapi.core.wording import plain
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import HIDDEN
from mockapi.profiles.generic.newness import ENDED, as_new, cleared, is_state
from mockapi.profiles.generic.shapes import body_schema, options, schema_at
from mockapi.resources import forms
from mockapi.resources.fields import Field
from mockapi.sandbox.records import Record
from mockapi.spec import Operation
from mockapi.spec.moments import role_of

LASTS = 30 * DAY
"""Until a new record expires or falls due, where the server says when."""
_RULES = {"maxLength": 1, "maximum": 1, "maxItems": 1, "minLength": -1, "minimum": -1, "minItems": -1}
_RULES |= {"enum": 0, "pattern": 0}
"""1 where a larger figure allows more, and -1 where a smaller one does."""


class Form:
    def __init__(self, model: Model, operation: Operation | None) -> None:
        """Without an operation, the server sets everything."""
        self.home, self.schemas = home, schemas = model.home, model.schemas
        self.place = model.request_place(operation) if operation else ()
        self.schema = schema_at(schemas, operation and body_schema(operation), self.place)
        declared = schemas.members(self.schema)
        self.ignored = {name for name, it in (home.members | declared).items() if schemas.keyword(it, "readOnly")}
        self._secret = {name for name, it in declared.items() if schemas.keyword(it, "writeOnly")}
        self._names = {name: self._member(name) for name in declared}
        self.writable = {member: declared[name] for name, member in self._names.items() if member}
        self._is_free = bool(operation) and home.is_open and not self.writable
        required = home.required
        new = as_new(schemas, home.members, required, home.sample)
        self.fresh = self.servers_part(new)
        """The server's part of a new record."""
        needed = (required | {name for name, it in new.items() if self._is_milestone(name, it)}) - self.fresh.keys()
        self.needed = {name: self._least(name, it) for name, it in new.items() if name in needed}
        """For what the request may leave out, and yet an answer requires or every record has."""
        defaults = {
            name: default
            for name, it in self.writable.items()
            if name in home.members
            for default in (schemas.flat(home.members[name]).get("default"), schemas.flat(it).get("default"))
            if default is not None
        }
        defaults |= home.setup.initial
        # No other time of a new record is from before it was made, as its sample's would be.
        own = (it for it, value in self.fresh.items() if value and it not in (*defaults, *home.stamps[1]))
        roles = {it: role_of(it, is_time=True) for it in own if home.field((it,)) == Field((it,), "time")}
        created = {*home.stamps[0], *(it for it, role in roles.items() if role != "born")}
        self._ahead = {it: LASTS for it, role in roles.items() if role == "future"}
        self.rules = forms.Form(None, defaults, tuple(sorted(created)), home.stamps[1], self._stamp)
        self.fresh = {name: it for name, it in self.fresh.items() if name not in self.rules.defaults}
        self.needed = {name: it for name, it in self.needed.items() if name not in self.rules.defaults}
        self._attributes = Form(home.attributes, operation) if home.attributes else None

    def with_attributes(self, old: Record | None, record: Record, now: int) -> Record:
        """With the server's part of JSON:API's `attributes`, where the record has those."""
        if (inner := self._attributes) is None:
            return record
        own = record.get("attributes") or {}
        if old is None:
            return record | {"attributes": inner.rules.create(inner.needed | inner.fresh, own, now)}
        return record | {"attributes": inner.rules.touch(inner.servers_part(old.get("attributes") or {}) | own, now)}

    def servers_part(self, record: Record) -> Record:
        """The members that this request could not have set."""
        home = self.home
        return {
            name: value
            for name, value in record.items()
            if name in home.stamps[0] or (name in home.sample if self._is_free else name not in self.writable)
        }

    def sent(self, body: Any) -> Record:
        """The members of a request, under the names that the record has for them."""
        sent, members = {}, self.home.members
        for name, value in body.items() if type(body) is dict else ():
            if member := self._names[name] if name in self._names else self._member(name):
                is_nested = type(value) is dict or (type(value) is list and value and type(value[0]) is dict)
                sent[member] = self.schemas.travelling(value, members.get(member), "response") if is_nested else value
        return sent

    def check_patched(self, old: Record, new: Record) -> None:
        """A JSON Patch's own schema says nothing of the record, so what it changed is held against the answers'."""
        for name, value in new.items():
            is_kept = name in old and msgspec.json.encode(value) == msgspec.json.encode(old[name])  # 1 is not true
            if name[:1] == HIDDEN or not (is_kept or self.schemas.fits(value, self.home.members.get(name), "request")):
                raise _refusal(name, "gives it a value that is not valid")
        for name in self.home.required:
            if name in old and name not in new:
                raise _refusal(name, "removes it, and it is required")

    def contradictions(self) -> Iterator[str]:
        """Each way in which the request allows more of a member than the answers do."""
        schemas = self.schemas
        for name, asked in self.writable.items():
            if (shown := self.home.members.get(name)) is None or schemas.members(shown):
                continue
            limited, known = options(schemas, asked), {str(it).lower() for it in (None, *options(schemas, shown))}
            odd = [it for it in limited if str(it).lower() not in known and not schemas.fits(it, shown, "response")]
            if odd:
                yield f"{name} may be {msgspec.json.encode(odd[0]).decode()} in the request, but not in the answer"
            for keyword, sign in _RULES.items() if not limited else ():
                allowed, wanted = schemas.keyword(asked, keyword), schemas.flat(shown).get(keyword)
                if wanted is None or (wanted == 0 and keyword in ("minLength", "minItems")):
                    continue
                if allowed is None or (sign and sign * allowed > sign * wanted):
                    yield f"{name} has a stricter `{keyword}` in the answer than in the request"

    def _member(self, name: str) -> str | None:
        """A form's `FriendlyName` may come back as `friendly_name`, and `project_id` as `project`."""
        home, short = self.home, plain(name)
        member = name if name in home.members else home.by_plain_name.get(short)
        if name in self.ignored or member in self.ignored or name[:1] == HIDDEN:
            return None
        if member is None and short.endswith(("id", "ids")):
            twin = home.by_plain_name.get(short[:-2] if short.endswith("id") else short[:-3] + "s")
            member = twin if twin and home.field((twin,)).kind != "flag" else None
        if member is None and short in home.requested and (name in self._secret or not home.is_open):
            return HIDDEN + short if name not in self._secret or short.endswith("id") else None
        return None if name in self._secret and member == name else member or (name if home.is_open else None)

    def _stamp(self, member: str, now: int) -> Any:
        return self.home.stamp(member, now + self._ahead.get(member, 0))

    def _is_milestone(self, name: str, value: Any) -> bool:
        """A state, or a flag such as `archived`."""
        if type(value) is bool:
            return plain(name).removeprefix("is") in ENDED
        return is_state(name) and bool(options(self.schemas, self.home.members.get(name)))

    def _least(self, name: str, sample: Any) -> Any:
        schema = self.home.members.get(name)
        if self._is_milestone(name, sample):
            return sample
        empty: tuple[Any, ...] = ([], {}, False)
        fitting = (it for it in empty if type(it) is type(sample) and self.schemas.fits(it, schema, "response"))
        return next(fitting, cleared(self.schemas, schema, True, sample))


def _refusal(name: str, problem: str) -> ApiError:
    return ApiError("invalid_request", f"{name[:100]}: the patch {problem}", field=name)
