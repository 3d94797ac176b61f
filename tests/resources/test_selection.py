"""A selection against filtering and sorting a plain list, while records change and indexes come and go."""

from random import Random

import pytest

from mockapi.resources import selection
from mockapi.resources.fields import Among, Between, Containing, Field
from mockapi.resources.selection import Selection
from mockapi.sandbox.records import Records

NAME, SIZE, TAGS = Field(("name",)), Field(("size",), "number"), Field(("tags",), is_many=True)
NAMES = ["", "a", "ab", "b", "é", "𝄞"]


def query(random):
    """Pairs of a test and what it should mean."""
    tag, low, names = random.choice("xyz"), random.randrange(6), random.sample(NAMES, 3)
    tests = [
        (Among(TAGS, frozenset(tag)), lambda it: tag in it["tags"]),
        (Among(NAME, frozenset(names)), lambda it: it["name"] in names),
        (Between(SIZE, (1, low), (1, low + 4)), lambda it: low <= it["size"] < low + 4),
        (Containing((NAME,), "a"), lambda it: "a" in it["name"]),
    ]
    order = [(it, random.random() < 0.5) for it in random.sample([NAME, SIZE], random.randrange(3))]
    return random.sample(tests, random.randrange(3)), order


@pytest.mark.parametrize("seed", range(4))
def test_walks_and_counts_agree_with_a_list(seed, monkeypatch):
    monkeypatch.setattr(selection, "SCANNED", 5)
    random, rows, model = Random(seed), Records()["rows"], {}
    for _ in range(300):
        key = str(random.randrange(40))
        if random.random() < 0.2:
            rows.remove(key)
            model.pop(key, None)
        else:
            record = {"key": key, "name": random.choice(NAMES), "size": random.randrange(9)}
            model[key] = rows.put(key, record | {"tags": random.sample("xyz", random.randrange(3))})
        tests, order = query(random)
        expected = [it for it in model.values() if all(means(it) for _, means in tests)]
        expected = expected[::-1] if order and order[0][1] else expected
        for field, is_descending in reversed(order):
            expected.sort(key=lambda it, name=field.place[0]: it[name], reverse=is_descending)

        chosen = Selection(rows, [it for it, _ in tests], order)
        walked = list(chosen.walk())
        assert ([it for _, it in walked], len(chosen)) == (expected, len(expected))
        assert [it for _, it in chosen.walk(skip=3)] == expected[3:]
        for at in range(0, len(walked), 7):
            assert [it for _, it in chosen.walk(walked[at][0])] == expected[at + 1 :]
            assert [it for _, it in chosen.walk(walked[at][0], back=True)] == expected[:at][::-1]
