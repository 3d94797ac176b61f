"""What one write operation can set in a record, and what is left to the server."""

from itertools import takewhile
from typing import Any

import msgspec

from mockapi.core.errors import ApiError
from mockapi.core.wording import plain
from mockapi.profiles.generic.resource import Resource
from mockapi.profiles.generic.shapes import schema_at
from mockapi.spec import Operation
from mockapi.spec.media import is_json


class Form:
    """What one operation's request may say about a record."""

    def __init__(self, resource: Resource, operation: Operation) -> None:
        self.resource, self.schemas = resource, operation.schemas
        content = operation.raw.get("requestBody", {}).get("content", {})
        schema = content[min(content, key=lambda each: not is_json(each))].get("schema") if content else None
        self.place = resource.record_place(operation, schema)
        if resource.setup.envelope is None:  # the record's own `data` is not an envelope
            self.place = tuple(takewhile(lambda name: name not in resource.members, self.place))
        self.schema = schema_at(self.schemas, schema, self.place)
        declared = self.schemas.members(self.schema)
        fixed = {
            name for name, each in (resource.members | declared).items() if self.schemas.flat(each).get("readOnly")
        }
        self.secret = {name for name, each in declared.items() if self.schemas.flat(each).get("writeOnly")}
        self.writable = {self.member(name): each for name, each in declared.items() if name not in fixed | self.secret}
        self.ignored = fixed | self.secret
        self.fresh = self.servers_part(resource.sample)
        self.defaults = {
            name: default
            for name, each in self.writable.items()
            if (default := self.schemas.flat(each).get("default")) is not None and name in resource.members
        }

    def servers_part(self, record: dict[str, Any]) -> dict[str, Any]:
        """The members that this request could not have set."""
        resource = self.resource
        is_free_form = resource.is_open and not self.writable
        return {
            name: value
            for name, value in record.items()
            if name in resource.stamps[0] or (name in resource.sample if is_free_form else name not in self.writable)
        }

    def check_patched(self, old: dict[str, Any], new: dict[str, Any]) -> None:
        """A JSON Patch's own schema says nothing of the record, so what it changed is held against the answers'."""
        schemas, resource = self.schemas, self.resource
        for name, value in new.items():
            is_kept = name in old and msgspec.json.encode(value) == msgspec.json.encode(old[name])  # 1 is not true
            if not (is_kept or schemas.fits(value, resource.members.get(name), "request")):
                raise _refusal(name, "gives it a value that is not valid")
        for view in resource.views:
            for name in schemas.flat(view.mould.schema).get("required", ()):
                if name in old and name not in new:
                    raise _refusal(name, "removes it, and it is required")

    def member(self, name: str) -> str:
        """The record's spelling of a name, as a form's `FriendlyName` may come back as `friendly_name`."""
        return name if name in self.resource.members else self.resource.by_plain_name.get(plain(name), name)


def _refusal(name: str, problem: str) -> ApiError:
    return ApiError("invalid_request", f"{name[:100]}: the patch {problem}", field=name)
