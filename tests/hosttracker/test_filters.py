"""Whichever index a list takes, it gives what a plain scan would, and looks at no more than it must."""

from itertools import islice

import pytest

from mockapi.profiles.hosttracker import listing
from mockapi.resources import filters
from mockapi.sandbox.records import Records, created, member

SIZE = 3 * filters.FEW
CASES = {
    "a rare tag": (filters.overlaps("tags")(["rare"]), lambda n: n % 100 == 0),
    "tags that overlap": (filters.overlaps("tags")(["rare", "even", "none"]), lambda n: n % 2 == 0),
    "ids": (listing.by_id(["M7", "m8", "nobody"]), lambda n: n in (7, 8)),
    "a short range": (listing.updated_since(f"sync-{SIZE - 3}"), lambda n: n >= SIZE - 3),
    "a long range": (listing.between("updated")["to"](SIZE - 3), lambda n: n <= SIZE - 3),
}


@pytest.fixture(scope="module")
def monitors():
    collection = Records()["monitor"]
    for n in range(SIZE):
        tags = [name for name, every in (("even", 2), ("rare", 100)) if n % every == 0]
        collection.put(f"m{n}", {"id": f"m{n}", "updated": n, "rank": n % 7, "tags": tags})
    return collection


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize("key", [created, member("rank")], ids=["created", "rank"])
@pytest.mark.parametrize("case", CASES)
def test_a_walk_and_its_resumption_agree_with_a_scan(monitors, case, key, descending):
    condition, wanted = CASES[case]
    expected = sorted((it for it in monitors if wanted(it["updated"])), key=key)[:: -1 if descending else 1]
    walk = filters.walker(monitors, [condition], key, descending)
    rows = list(walk(None))
    assert [it for _, it in rows] == expected
    assert list(walk(rows[0][0])) == rows[1:]


@pytest.mark.parametrize(("tags", "key"), [(["rare"], member("rank")), (["rare"], created), (["even"], created)])
def test_a_page_of_a_tag_looks_at_no_other_records(monitors, tags, key):
    seen = []
    spy = filters.Condition(lambda record: seen.append(record) is None)
    page = islice(filters.walker(monitors, [spy, filters.overlaps("tags")(tags)], key)(None), 10)
    assert [it for _, it in page] == seen
