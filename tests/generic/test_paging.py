"""Every style of paging gives each matching record once, forwards and backwards, and then stops."""

import pytest

from mockapi.resources import selection
from tests.generic.parts import FLAG, MAYBE_TEXT, NUMBER, TEXT, collection, enum, last_entry, many, operation, thing
from tests.spec.documents import ref
from tests.support import InProcess

ITEM = thing("id", "n", id=TEXT, n=NUMBER, kind=enum("odd", "even"))
RECORDS = [{"id": f"i{n}", "n": n, "kind": "odd" if n % 2 else "even"} for n in range(1, 12)]
ASKED = {"limit": NUMBER, "kind": TEXT, "sort": TEXT, "max_n": NUMBER}
QUERY = "limit=2&kind=odd&sort=-n&max_n=10"
PAGES = [[9, 7], [5, 3], [1]]
URL = {"type": ["string", "null"], "format": "uri"}


@pytest.fixture
def items(serve):
    return lambda query, **page: serve(
        collection("/items", ITEM, query=ASKED | query, page=page), records={"items": RECORDS}
    )


def numbers(page):
    return [it["n"] for it in page["data"]]


def both_ways(api, onward, back):
    """`onward` and `back` give the path of the neighbouring page, or nothing."""
    seen = [api.get(f"/items?{QUERY}").json]
    for step in (onward, back):
        while (path := step(seen[-1])) and len(seen) < 10:
            seen.append(api.get(path).json)
    return [numbers(it) for it in seen]


def by(name, member, only_if=None):
    return lambda page: page[only_if or member] not in (None, False) and f"/items?{QUERY}&{name}={page[member]}"


@pytest.mark.parametrize("scanned", [1, 300])
@pytest.mark.parametrize(
    ("query", "page", "onward", "back"),
    [
        (
            {"cursor": TEXT},
            {"next_cursor": MAYBE_TEXT, "prev_cursor": MAYBE_TEXT},
            by("cursor", "next_cursor"),
            by("cursor", "prev_cursor"),
        ),
        (
            {"after": TEXT, "before": TEXT},
            {"endCursor": MAYBE_TEXT, "startCursor": MAYBE_TEXT, "hasNextPage": FLAG, "hasPrevPage": FLAG},
            by("after", "endCursor", "hasNextPage"),
            by("before", "startCursor", "hasPrevPage"),
        ),
        (
            {"starting_after": TEXT, "ending_before": TEXT},
            {"has_more": FLAG, "has_previous": FLAG, "first_id": TEXT, "last_id": TEXT},
            by("starting_after", "last_id", "has_more"),
            by("ending_before", "first_id", "has_previous"),
        ),
        ({"offset": NUMBER}, {"next": URL, "previous": URL}, lambda it: it["next"], lambda it: it["previous"]),
        (
            {"page[number]": NUMBER},
            {"links": thing(next=URL, prev=URL)},
            lambda it: it["links"]["next"],
            lambda it: it["links"]["prev"],
        ),
    ],
)
def test_a_filtered_and_sorted_list_is_walked_to_its_end_and_back(
    items, monkeypatch, scanned, query, page, onward, back
):
    monkeypatch.setattr(selection, "SCANNED", scanned)

    assert both_ways(items(query, **page), onward, back) == PAGES + PAGES[1::-1]


def test_has_more_looks_the_way_that_the_client_is_going(items):
    api = items({"starting_after": TEXT, "ending_before": TEXT}, has_more=FLAG)

    pages = [api.get(f"/items?limit=2&ending_before={it}").json for it in ("i4", "i3")]
    assert [(numbers(it), it["has_more"]) for it in pages] == [([2, 3], True), ([1, 2], False)]


def test_a_sorted_walk_goes_on_after_a_record_that_was_deleted(items):
    api = items({"starting_after": TEXT})
    api.delete("/items/i7")

    assert numbers(api.get(f"/items?{QUERY}&starting_after=i7").json) == [5, 3]
    assert api.get("/items?starting_after=never").json["code"] == "invalid_cursor"


def test_a_cursor_is_good_only_with_its_own_filters(items):
    api = items({"cursor": TEXT}, next_cursor=MAYBE_TEXT)
    cursor = api.get("/items?limit=2&kind=odd").json["next_cursor"]

    assert numbers(api.get(f"/items?limit=3&kind=odd&cursor={cursor}").json) == [5, 7, 9]
    assert api.get(f"/items?limit=2&kind=even&cursor={cursor}").json["code"] == "invalid_cursor"


def test_a_search_pages_from_its_body_through_what_another_path_created(serve):
    page = thing("results", results=many(ref("Hook")), has_more=FLAG, next_cursor=MAYBE_TEXT)
    paths = {
        "/hooks": {"post": operation(ref("Hook"), ref("Hook"), status=201)},
        "/search": {"post": operation(page, thing(cursor=TEXT, page_size=NUMBER))},
    }
    api = serve(paths, {"Hook": thing("id", "name", id=TEXT | {"readOnly": True}, name=TEXT)})
    made = [api.post("/hooks", {"name": it}).json for it in "abc"]

    first = api.post("/search", {"page_size": 2}).json
    second = api.post("/search", {"page_size": 2, "cursor": first["next_cursor"]}).json
    assert (first["results"] + second["results"], [it["name"] for it in made]) == (made, list("abc"))
    assert (first["has_more"], second["has_more"], second["next_cursor"]) == (True, False, None)


def test_a_next_page_that_the_mock_cannot_turn_to_is_not_promised(serve):
    page = thing(members=many(TEXT), has_more=FLAG, meta=thing("next_cursor", next_cursor=TEXT))
    api = serve({"/channel.members": {"post": operation(page, thing(cursor=TEXT))}})

    body = api.post("/channel.members", {}).json
    assert (body["has_more"], body["meta"]) == (False, {"next_cursor": ""})


def test_made_up_rows_that_were_listed_stay(serve):
    api = serve(collection("/items", ITEM))
    before = api.get("/items").json["data"]

    changed = api.patch(f"/items/{before[0]['id']}", {"n": 0}).json
    assert len(before) > 1
    assert api.get("/items").json["data"] == [changed, *before[1:]]


@pytest.mark.parametrize(
    ("oddity", "sizes", "end"),
    [
        ("empty-page", [5, 0, 5, 1], None),
        ("empty-last-page", [5, 5, 1, 0], None),
        ("last-absent", [5, 5, 1], "absent"),
        ("last-blank", [5, 5, 1], ""),
    ],
)
def test_a_sandbox_asks_for_odd_but_legal_pages(items, tmp_path, oddity, sizes, end):
    items({"cursor": TEXT}, next_cursor=MAYBE_TEXT)
    server = InProcess(tmp_path / "mock.json")
    api, behaviour = server.api(odd_pages=oddity, page_size=5), server.app.site.engine.profile.behaviour

    pages = [api.get("/items").json]
    while pages[-1].get("next_cursor"):
        pages.append(api.get(f"/items?cursor={pages[-1]['next_cursor']}").json)
    assert ([len(it["data"]) for it in pages], pages[-1].get("next_cursor", "absent")) == (sizes, end)
    assert [n for page in pages for n in numbers(page)] == list(range(1, 12))
    assert oddity in behaviour.keeper.odd_pages(behaviour.document.operations["getItems"])


def test_stocked_records_match_their_first_reader_s_filter(items, tmp_path):
    items({"cursor": TEXT}, next_cursor=MAYBE_TEXT)
    api = InProcess(tmp_path / "mock.json").api(stock={"operation": "getItems", "count": 5})

    assert [it["kind"] for it in api.get("/items?kind=odd").json["data"]] == ["odd"] * 5
    assert last_entry(api)["status"] == 200
