"""Collections against plain lists, and cursors against any text."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mockapi.core.errors import ApiError
from mockapi.core.transaction import Transaction
from mockapi.resources.pages import read_cursor, write_cursor
from mockapi.sandbox.records import Records, member

SEEDED = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize("seed", range(5))
def test_indexes_and_rollback_agree_with_a_plain_dict(seed):
    random, records, model, colour = Random(seed), Records(), {}, member("colour")
    things = records["things"]
    for _ in range(200):
        before = dict(model)
        with Transaction() as transaction:
            for _ in range(random.randint(1, 3)):
                name = str(random.randrange(12))
                if random.random() < 0.3:
                    things.remove(name)
                    model.pop(name, None)
                else:
                    model[name] = things.put(name, {"name": name, "colour": random.choice("rgb")})
            if random.random() < 0.3:
                transaction.roll_back()
                model = before
        assert (list(things), records.room.records) == (list(model.values()), len(model))
        reds = [it for it in model.values() if it["colour"] == "r"]
        assert (things.find(colour, "r"), things.count(colour, "r")) == (reds, len(reds))
        rows = list(things.walk(colour, descending=True))
        assert [it for _, it in rows] == sorted(model.values(), key=colour)[::-1]
        if rows:
            assert list(things.walk(colour, descending=True, after=rows[0][0])) == rows[1:]
        assert list(things.walk(colour, descending=True, skip=2)) == rows[2:]
        assert [it for _, it in things.walk(colour, only="r", skip=1)] == reds[1:]


@SEEDED
@given(st.tuples(st.text() | st.integers(0, 2**53), st.integers(0, 2**53)))
def test_a_cursor_leads_back_to_its_position_only_for_its_own_query(position):
    cursor = write_cursor(position, "by name")
    assert read_cursor(cursor, "by name") == position
    with pytest.raises(ApiError):
        read_cursor(cursor, "by date")


@SEEDED
@given(st.text() | st.text("ABCDEFGHabcdefgh0123456789-_="))
def test_any_other_text_is_an_invalid_cursor(text):
    with pytest.raises(ApiError) as refusal:
        read_cursor(text, None)
    assert refusal.value.code == "invalid_cursor"
