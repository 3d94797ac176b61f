"""Ids for new records, in the style of the document's own. Where the style allows, a later one sorts later."""

import re
from collections.abc import Callable
from functools import cached_property
from hashlib import blake2b
from random import Random
from typing import Any
from urllib.parse import quote
from zlib import crc32

from mockapi.core.wording import plain
from mockapi.profiles.generic.model import Model
from mockapi.profiles.generic.shapes import ID_NAMES, singular
from mockapi.resources.fields import text_of
from mockapi.sandbox.records import Record
from mockapi.spec.samples import Sampler

ATTEMPTS = 20
MIXER = 2654435761
STRIDE = 1009
"""Between the random-looking ends of one id and the next."""
_UNIQUE = {
    *("number", "slug", "handle", "username", "login", "email", "url", "htmlurl", "permalink", "reference"),
    *("key", "apikey", "token", "secret", "clientsecret", "signingsecret"),
}


class Ids:
    def __init__(self, model: Model) -> None:
        self._model, schemas = model, model.schemas
        rules = [it.schema for it in (model.item.parameters if model.item else ()) if it.name == model.id_parameter]
        self._rules = [it for it in (*rules, model.members.get(model.id_member or "")) if it]
        self._checks = [
            (schemas.validator(it, "response"), bool(schemas.types(it) & {"integer", "number"})) for it in self._rules
        ]
        sample = model.sample.get(model.id_member or "")
        style = "" if sample is None else text_of(sample)
        if any(is_number for _, is_number in self._checks) and not style.isdecimal():
            style = "0"
        self._salt = crc32(model.name.encode())
        self._spell = self._speller(style)

    def numbered(self, number: int, seed: int) -> str:
        """An id that both the record and the item's path accept."""
        text = self._spell(number, seed)
        if not self._checks or self._is_valid(text):
            return text
        random = Random(f"{self._salt} {seed} {number}")
        sampler = Sampler(self._model.schemas, "response", random, examples=False)
        tries = (text_of(sampler.sample(self._rules[it % len(self._rules)], "id")) for it in range(ATTEMPTS))
        return next(filter(self._is_valid, tries), str(number))

    def give(self, record: Record, record_id: str) -> Record:
        """Changes the record."""
        if name := self._model.id_member:
            record[name] = record_id if self._is_text else self._model.typed(name, record_id)
        return record

    def own_copy(self, sampled: Record, record_id: str) -> Record:
        """Members of the sample, for one record: its other ids are its own too, and its links name it."""
        if not self._personal:
            return sampled
        model, own = text_of(self._model.sample[self._model.id_member or ""]), dict(sampled)
        for name in self._personal & sampled.keys() if record_id != model else ():
            text = text_of(sampled[name])
            if plain(name) in ID_NAMES:
                own[name] = self._model.typed(name, self._speller(text)(_number(record_id), 0))
            elif type(sampled[name]) is str:
                own[name] = re.sub(rf"(.*/){re.escape(model)}(?=$|[/.?])", rf"\g<1>{quote(record_id, safe='')}", text)
        return own

    def distinct(self, own: Record, record_id: str) -> Record:
        """For a new record: no two have the same number, slug, secret or address. Changes `own`."""
        for name, (sample, validator) in self._unique.items():
            if own.get(name) == sample and validator.is_valid(value := self._varied(sample, record_id)):
                own[name] = value
        return own

    def _varied(self, sample: Any, record_id: str) -> Any:
        number = _number(record_id)
        if type(sample) is int:
            return sample + number
        if "://" in sample:
            return f"{sample.rstrip('/')}/{quote(record_id, safe='')}"
        if "@" in sample:
            return sample.replace("@", f"{number}@", 1)
        return sample[:-7] + f"{number:07}"[-7:] if len(sample) > 15 else f"{sample}{number}"

    @cached_property
    def _unique(self) -> dict[str, tuple[Any, Any]]:
        model = self._model
        return {
            name: (it, model.schemas.validator(model.members.get(name), "response"))
            for name, it in model.sample.items()
            if type(it) in (int, str) and plain(name).removeprefix(singular(model.noun)) in _UNIQUE
            if name != model.id_member and name not in self._personal
        }

    @cached_property
    def _is_text(self) -> bool:
        return type(self._model.typed(self._model.id_member or "", "1")) is str

    @cached_property
    def _personal(self) -> set[str]:
        others = dict(self._model.sample)
        if (model := others.pop(self._model.id_member or "", None)) is None:
            return set()
        ids = {name for name, it in others.items() if plain(name) in ID_NAMES and type(it) in (int, str)}
        return ids | {name for name, it in others.items() if type(it) is str and f"/{text_of(model)}" in it}

    def _is_valid(self, text: str) -> bool:
        for validator, is_number in self._checks:
            if not validator.is_valid(int(text) if is_number and text.isdecimal() else text):
                return False
        return True

    def _speller(self, style: str) -> Callable[[int, int], str]:
        """Gives the id for a number and a seed."""
        salt = self._salt
        if style.isascii() and style.isdecimal():
            first = int(style)
            return lambda number, seed: str(first + number)
        if len(style) == 36 and style.count("-") == 4:
            return lambda number, seed: _uuid(f"{salt} {seed} {number}")
        has_tail = len(style) > 8 and style[-8:].isalnum() and not style.isalpha()
        start = style[:-8] if has_tail else singular(self._model.noun) + "_"
        digits = "08X" if has_tail and style[-12:].isupper() else "08x"
        return lambda number, seed: start + format((salt + seed * MIXER) % 2**30 + 2**28 + number * STRIDE, digits)


def _number(record_id: str) -> int:
    return int(record_id) if re.fullmatch("[0-9]{1,9}", record_id) else crc32(record_id.encode()) >> 11


def _uuid(name: str) -> str:
    it = blake2b(name.encode(), digest_size=16).hexdigest()
    return f"{it[:8]}-{it[8:12]}-4{it[13:16]}-a{it[17:20]}-{it[20:]}"
