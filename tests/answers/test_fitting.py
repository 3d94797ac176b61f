"""Schemas made at random, judged by another validator than the product's."""

import re
from random import Random

import pytest
from jsonschema import Draft202012Validator

from mockapi.answers.answers import Answers
from mockapi.answers.audit import unfit
from mockapi.spec.patterns import matching
from tests.answers.shapes import COUNT, TEXT, get, record
from tests.spec.documents import load, ref

NAMES = ("id", "name", "kind", "size", "created_at")
PATTERNS = ("^[a-f]{2,9}$", r"^\d+-\w+$", "^(ab|cd)+$", "x", r"^[^\s@]+@[a-z]+\.com$")


def some(random, **choices):
    return {name: it for name, it in choices.items() if random.random() < 0.35}


def schema_from(random, depth):
    def inner():
        return schema_from(random, depth - 1)

    low = random.randint(-3, 12)
    size, kind = max(0, low // 3), random.randrange(10 if depth else 4)
    if kind == 0:
        rule = random.choice([{"pattern": random.choice(PATTERNS)}, {"format": random.choice(["date", "uuid"])}, {}])
        return TEXT | rule | some(random, minLength=size * 2, maxLength=size * 3 + 30)
    if kind == 1:
        bounds = some(random, minimum=low, exclusiveMaximum=low + random.randint(0, 9), multipleOf=random.randint(2, 5))
        return {"type": random.choice(["integer", "number"])} | bounds
    if kind == 2:
        return {"enum": random.sample([1, 2, "a", "b", None, True], random.randint(1, 3))}
    if kind == 3:
        return {"type": random.sample(["boolean", "null", "string", "integer"], 2)}
    if kind == 4:
        rules = some(
            random, minItems=size, maxItems=size + 1, uniqueItems=True, contains=inner(), prefixItems=[inner()]
        )
        return {"type": "array", "items": inner()} | rules
    if kind in (5, 6):
        names = random.sample(NAMES, random.randint(1, 4))
        rules = some(random, additionalProperties=random.choice([False, inner()]), minProperties=size, maxProperties=3)
        rules |= some(random, dependentRequired={names[0]: names[-1:]})
        return record(*names[:size], **{name: inner() for name in names}) | rules
    if kind in (7, 8):
        return {random.choice(["oneOf", "anyOf", "allOf"]): [inner() for _ in range(random.randint(2, 3))]}
    return inner() | random.choice([{"not": inner()}, {"if": inner(), "then": inner(), "else": inner()}])


def answered(schema, **schemas):
    document = load({"/it": get({"application/json": {"schema": schema}})}, schemas, "3.1.0")
    return Answers(document.operations["it"]).usual.value(0), unfit(document)


def test_each_sample_fits_or_validate_says_why_not():
    fitting, undecided = 0, []
    for seed in range(300):
        schema = schema_from(Random(seed), 3)
        value, warnings = answered(schema)

        is_valid = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).is_valid(value)
        assert is_valid == (not warnings), (seed, schema, value)
        fitting += is_valid
        undecided += [seed] * (not is_valid and "nothing can fit" not in warnings[0])

    assert fitting > 225
    assert len(undecided) <= 1  # it has no value either, but that is not proved


def test_a_schema_that_nothing_fits_is_named_once_with_its_fault():
    broken = record("size", size=COUNT | {"minimum": 5, "maximum": 3})
    answer = {"application/json": {"schema": ref("Box")}}
    paths = {"/a": get(answer), "/b": {"get": {"responses": {"200": {"content": answer}}}}}

    [warning] = unfit(load(paths, {"Box": broken}))
    assert warning.startswith("GET /a: nothing can fit the schema Box of its 200. At /size, ")


@pytest.mark.parametrize(
    "branches",
    [
        [record(a=TEXT), record(a=TEXT, b=COUNT)],
        [record("a", a=TEXT), record("a", a=TEXT | {"maxLength": 200})],
        [COUNT, {"type": "number"}],
        [TEXT, TEXT | {"minLength": 2}],
        [{"type": "object"}, record(id=TEXT, name=TEXT)],
    ],
    ids=str,
)
def test_where_alternatives_overlap_the_sample_fits_just_one(branches):
    value, warnings = answered(record("it", it={"oneOf": branches}))

    assert [Draft202012Validator(it).is_valid(value["it"]) for it in branches].count(True) == 1
    assert warnings == []


@pytest.mark.parametrize(
    "pattern",
    [
        *PATTERNS,
        r"^(a|b(c|d)){3}\1$",
        r"^(?:\+\d{1,3})?[\]\-.]{2,}?$",
        r"^[\u0410-\u042f]+\x41$",
        r"^a{,$",
        r"^\$\(\)$",
    ],
)
def test_a_text_is_made_to_match_a_pattern(pattern):
    assert all(re.search(pattern, matching(pattern, Random(it), it % 4)) for it in range(20))


def test_a_pattern_that_multiplies_is_cut_short(capped):
    assert len(matching("^(((a{999}){999}){999}){999}$", Random(0), 1)) <= 10_000
    matching("(" * 5000 + "a" + ")" * 5000, Random(0), 1)


def test_overlapping_alternatives_that_need_each_other_still_give_a_sample(capped):
    def choice(number):
        deeper = [record("x", x=ref(f"S{(number + it) % 30}"), **{f"m{it}": TEXT}) for it in (1, 2, 3)]
        return {"oneOf": [*deeper, record(a=TEXT), record(a=TEXT, b=TEXT)]}

    value, warnings = answered(ref("S0"), **{f"S{it}": choice(it) for it in range(30)})
    assert (type(value), warnings) == (dict, [])
