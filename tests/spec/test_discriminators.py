"""The Discriminator Object: a tag is a key of `mapping` or a schema's name, and any other should fail."""

import pytest

from tests.spec.documents import decode, ref, refused, said, taking

TEXT = {"type": "string"}
CAT, DOG = ({"properties": {it: {"type": "integer"}}, "required": [it]} for it in ("lives", "tricks"))


def tagged(schema, **rule):
    return {"allOf": [schema, {"properties": {"kind": rule}}]}


def pets(form, cat=CAT, dog=DOG, kind=TEXT, others=None, **more):
    """`form` is the keyword that lists the kinds, or "allOf" where each extends a parent."""
    pet = {"properties": {"kind": kind}, "discriminator": {"propertyName": "kind", **more}}
    kinds = {"Cat": cat, "Dog": dog}
    if form == "allOf":
        kinds = {name: {"allOf": [ref("Pet"), it]} for name, it in kinds.items()}
    else:
        pet[form] = [ref(it) for it in kinds]
    return taking(ref("Pet"), {"Pet": pet} | kinds | (others or {}), version="3.2.0")


each_form = pytest.mark.parametrize("form", ["oneOf", "anyOf", "allOf"])


@each_form
@pytest.mark.parametrize("tag", ["Eel", "cat", "Dog", ""])
def test_a_tag_that_names_nothing_is_refused_although_the_rest_fits(form, tag):
    document = pets(form, mapping={"dog": "Dog"})

    assert refused(document, body={"kind": tag, "lives": 9}) == [("kind", "enum")]
    assert all(it in said(document, body={"kind": tag, "lives": 9}) for it in ("Cat", "dog"))


@each_form
def test_a_schema_that_the_mapping_leaves_out_goes_by_its_name(form):
    document = pets(form, mapping={"dog": "Dog"})

    assert decode(document, body={"kind": "Cat", "lives": 9}).body == {"kind": "Cat", "lives": 9}
    assert refused(document, body={"kind": "Cat", "tricks": 1}) == [("lives", "required")]
    assert refused(document, body={"kind": "dog", "lives": 9}) == [("tricks", "required")]


@each_form
@pytest.mark.parametrize(
    "pin",
    [
        lambda schema, tag: tagged(schema, const=tag),
        lambda schema, tag: tagged(schema, enum=[tag]),
        lambda schema, tag: schema | {"x-discriminator-value": tag},
        lambda schema, tag: schema | {"x-ms-discriminator-value": tag},
    ],
)
def test_a_schema_may_give_its_own_tag(form, pin):
    document = pets(form, pin(CAT, "cat"), pin(DOG, "dog"))

    assert decode(document, body={"kind": "cat", "lives": 9}).body == {"kind": "cat", "lives": 9}
    assert refused(document, body={"kind": "cat", "lives": "nine"}) == [("lives", "type")]
    assert refused(document, body={"kind": "Cat", "lives": 9}) == [("kind", "enum")]


@each_form
def test_a_tag_that_two_schemas_share_may_be_either(form):
    document = pets(form, tagged(CAT, const="pet"), tagged(DOG, const="pet"))

    assert [decode(document, body={"kind": "pet", it: 1}).body[it] for it in ("lives", "tricks")] == [1, 1]


@each_form
@pytest.mark.parametrize(
    ("kind", "tag"),
    [
        ({"enum": ["cat", "dog"]}, "cat"),
        ({"pattern": "^x-"}, "x-cat"),
        ({"type": "integer"}, 1),
        ({"example": "cat"}, "cat"),
    ],
)
def test_a_tag_that_the_members_own_schema_allows_or_shows_is_taken(form, kind, tag):
    assert decode(pets(form, kind=kind), body={"kind": tag, "lives": 9}).body["kind"] == tag


@each_form
def test_the_default_mapping_takes_any_other_tag(form):
    document = pets(form, defaultMapping="Dog")

    assert decode(document, body={"kind": "Eel", "tricks": 1}).body["kind"] == "Eel"
    assert refused(document, body={"kind": "Eel", "lives": 9}) == [("tricks", "required")]


def test_a_parent_may_be_sent_as_itself_or_as_a_grandchild():
    document = pets("allOf", others={"Lion": {"allOf": [ref("Cat"), {"required": ["mane"]}]}})

    assert decode(document, body={"kind": "Pet"}).body == {"kind": "Pet"}
    assert refused(document, body={"kind": "Lion", "lives": 9}) == [("mane", "required")]


def test_an_alternative_with_alternatives_of_its_own_brings_their_tags():
    cats = {"oneOf": [ref("Lion")], "discriminator": {"propertyName": "kind", "mapping": {"lion": "Lion"}}}
    document = pets("oneOf", cat=cats, others={"Lion": CAT})

    assert decode(document, body={"kind": "lion", "lives": 9}).body["kind"] == "lion"
    assert refused(document, body={"kind": "Eel", "lives": 9}) == [("kind", "enum")]


def test_an_alternative_with_no_name_takes_any_tag():
    document = taking({"oneOf": [ref("Cat"), DOG], "discriminator": {"propertyName": "kind"}}, {"Cat": CAT})

    assert decode(document, body={"kind": "Eel", "tricks": 1}).body["kind"] == "Eel"
