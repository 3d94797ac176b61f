"""Which members of a record hold the ids of which other records."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from mockapi.core.wording import plain
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.moulds import HIDDEN
from mockapi.profiles.generic.shapes import ID_NAMES, named_schema, options, shape_of, singular
from mockapi.spec.moments import words_of

_PEOPLE = ("owner", "assignee", "author", "creator", "createdby", "reporter", "assignedto")
_ENDINGS = (*ID_NAMES, "ids", "sids", "gids", "uuids")


class Reference(Struct, frozen=True):
    member: str
    """Where the record holds the id."""
    target: Model
    name: str
    """What `expand` calls it, without case or punctuation: `project` for `project_id`."""
    on_delete: Any = "keep"


def find_references(model: Model) -> dict[str, Reference]:
    """By member. Deleting a record takes with it those that could have been created under its path."""
    setups, found = model.setup.references, {}
    nested = {it.link: it for it in model.joined if it.link and it.parent}
    related = {HIDDEN + plain(name): model.called(kind) for name, kind in model.relationships.items()}
    linked = dict(_linked(model)) | related
    for member in dict.fromkeys((*model.members, *filter(None, nested), *related, *setups)):
        under, given = nested.get(member), setups.get(member)
        if given and (given.to or not given.on_delete):
            target = model.peers.get(given.to)
        else:
            target = under.parent if under else linked.get(member) or _named(model, member)
        if target and member != model.id_member:
            is_owned = under and "create" in under.roles
            usual = "keep" if not is_owned else "detach" if model.field((member,)).is_many else "cascade"
            found[member] = Reference(member, target.home, stem_of(member), (given and given.on_delete) or usual)
    return found


def stem_of(member: str) -> str:
    *words, last = words_of(member) or [""]
    return (
        "".join(words) + ("" if words and last in _ENDINGS else last) + ("s" if words and last in _ENDINGS[5:] else "")
    )


def _named(model: Model, member: str) -> Model | None:
    schemas, schema, stem = model.schemas, model.members.get(member), stem_of(member)
    has_ending = stem != plain(member)
    item = schemas.items(schema) or schema
    # A plain text named `category` or `user` is as likely to be a word as an id.
    if not has_ending and (options(schemas, item) or not _may_be_record(model, item)):
        return None
    noun = singular(stem)
    if noun == "parent" + singular(model.noun) or (noun == "parent" and has_ending):
        return model
    if target := model.called(noun) or (model.called("user") if noun in _PEOPLE else None):
        return target
    twin = named_schema(schemas, model.members.get(model.by_plain_name.get(stem, "")))
    return model.called(plain(twin.rpartition("/")[2])) if twin else None


def _may_be_record(model: Model, schema: Any) -> bool:
    return any(plain(it) in ID_NAMES for it in model.schemas.members(schema))


def _linked(model: Model) -> Iterator[tuple[str, Model]]:
    """By the document's `links`, each of which feeds a member of the record to another collection's item path."""
    for answer in (it.answer for it in model.own_views):
        for link in answer.response.get("links", {}).values():
            if (target := link_target(model, link)) and type(link.get("parameters")) is dict:
                for name, source in link["parameters"].items():
                    member = str(source).partition("$response.body#/")[2].rpartition("/")[2]
                    if name.removeprefix("path.") == target.id_parameter and member in model.members:
                        yield member, target


def link_target(model: Model, link: Any) -> Model | None:
    """The collection whose record a link reads."""
    if type(link) is not dict:
        return None
    pointer = unquote(str(link.get("operationRef", ""))).split("/")
    shape = shape_of(pointer[2].replace("~1", "/")) if len(pointer) == 4 else None
    for peer in model.peers.values():
        if peer.item and (peer.item_shape == shape or peer.item.id == link.get("operationId")) and peer.keeps_records:
            return peer
    return None
