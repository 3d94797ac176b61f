"""A body that names only what a test cares about, made whole from a sample."""

import re
from random import Random
from typing import Any

from mockapi.answers.variety import Variety, samples_by_kind
from mockapi.core.absent import ABSENT
from mockapi.core.wording import plain
from mockapi.spec.moments import NOW
from mockapi.spec.samples import Sampler
from mockapi.spec.schemas import Schemas


def merged(schemas: Schemas, schema: Any, sample: Any, given: Any) -> Any:
    """Objects merge member by member. Each item of a list merges over a record of its own."""
    if type(given) is list and any(type(it) is dict for it in given):
        items, first = schemas.items(schema), sample[0] if type(sample) is list and sample else None
        variety = Variety(schemas, items, model=first)
        records = (first if first and not number else variety.record(number, NOW) for number in range(len(given)))
        return [merged(schemas, items, *pair) for pair in zip(records, given, strict=True)]
    if type(given) is not dict or (schemas.keyword(schema, "additionalProperties") and not schemas.members(schema)):
        return given

    def over(base: Any) -> Any:
        base = base if type(base) is dict else {}
        return base | {k: merged(schemas, schemas.member(schema, k), base.get(k), it) for k, it in given.items()}

    is_mixed = not schemas.members(schema) or schemas.branches(schema)
    tag = schemas.discriminator(schema).get("propertyName", "type" if is_mixed else None)
    is_other_kind = tag in given and type(sample) is dict and sample.get(tag, given[tag]) != given[tag]
    value = over(None if is_other_kind and not schemas.members(schema) else sample)
    if schemas.fits(value, schema, "response") and not is_other_kind:
        return value
    sampler = Sampler(schemas, "response", Random(0), ok=True)
    others = [it for _, it in samples_by_kind(sampler, schema, 50, all_children=True) if type(it) is dict]
    others.sort(key=lambda it: -sum(name in it and 1 + (it[name] == each) for name, each in given.items()))
    others += [sampler.sample(schema)] if type(sample) is not dict else []
    return next((it for it in map(over, others) if schemas.fits(it, schema, "response")), value)


def last_page(schemas: Schemas, schema: Any, sample: Any, given: Any) -> Any:
    """A fixed answer that led to a next page would lead to itself for ever. Its totals count the rows given."""
    if type(sample) is not dict or "id" in sample or not any(type(it) in (list, dict) for it in sample.values()):
        return sample
    lists = [it for it in given.values() if type(it) is list] if type(given) is dict else []
    for place, name in _members(sample):
        tries: tuple[Any, ...] = ()
        if re.fullmatch("(has)?(more|next)(page|results)?", plain(name)) and type(_at(sample, place)[name]) is bool:
            tries = (False,)
        elif re.fullmatch("next(page)?(cursor|token|url|uri|link|offset)?|endcursor|cursor", plain(name)):
            tries = (None, ABSENT, "")
        elif re.fullmatch("total(count|items|results)?|count", plain(name)) and len(lists) == 1:
            tries = (len(lists[0]),)
        changed = (_with(sample, place, name, it) for it in tries)
        sample = next((it for it in changed if schemas.fits(it, schema, "response")), sample)
    return sample


def _members(envelope: dict[str, Any]) -> list[tuple[str | None, str]]:
    """Its own, and those of the objects in it that describe the page."""
    if not any(type(it) is list for it in envelope.values()):
        return []
    inner = [(place, name) for place, it in envelope.items() if type(it) is dict for name in it]
    return [*inner, *((None, name) for name in envelope)]


def _at(envelope: dict[str, Any], place: str | None) -> Any:
    return envelope if place is None else envelope[place]


def _with(envelope: dict[str, Any], place: str | None, name: str, value: Any) -> dict[str, Any]:
    changed = {key: it for key, it in (_at(envelope, place) | {name: value}).items() if it is not ABSENT}
    return changed if place is None else envelope | {place: changed}
