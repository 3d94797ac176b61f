"""A list's parameters do what their names say, in each usual spelling."""

import pytest

from tests.generic.parts import FLAG, NUMBER, TEXT, TIME, collection, enum, last_entry, many, thing
from tests.support import START_SECONDS

STATUS = enum("open", "doing", "done")
OWNER = thing(id=TEXT, name=TEXT)
ITEM = thing(
    "id",
    id=TEXT,
    name=TEXT,
    status=STATUS,
    price=NUMBER,
    tags=many(TEXT),
    owner=OWNER,
    archived=FLAG,
    created_at=TIME,
    shop_id=TEXT,
    metadata={"type": "object"},
)
ROWS = [
    ("a", "Red kettle", "open", 30, ["tin"], "u1", False, "2030-01-01T00:00:00Z", "s1"),
    ("b", "Blue kettle", "done", 5, ["tin", "sale"], "u2", True, "2030-02-01T12:00:00Z", "s2"),
    ("c", "Cup, small", "doing", 100, [], "u1", False, "2030-02-28T09:00:00+02:00", "s1"),
    ("d", "Apron", "open", 5, ["sale"], "u3", False, "2030-03-01T08:30:00Z", "s2"),
]
RECORDS = [dict(zip(ITEM["properties"], row, strict=False)) | {"owner": {"id": row[5]}} for row in ROWS]
RECORDS[2]["metadata"] = {"bin": "7"}
OBJECT = {"type": "object"}


@pytest.fixture
def listing(serve):
    def make(query, **setup):
        paths = collection("/items", ITEM, query=query, page={"total": NUMBER})
        return serve(paths, records={"items": RECORDS}, collections={"items": setup})

    return make


def ids(api, query):
    page = api.get(f"/items?{query}").json
    assert page["total"] == len(page["data"])
    return "".join(it["id"] for it in page["data"])


@pytest.mark.parametrize(
    ("schema", "query", "found"),
    [
        (STATUS, "status=open", "ad"),
        (many(STATUS), "status=done&status=doing", "bc"),
        (TEXT, "statuses=done,doing", "bc"),
        (enum("open", "all"), "state=all", "abcd"),
        (TEXT, "name=Cup, small", "c"),
        (TEXT, "ids=d,a", "ad"),
        (TEXT, "tag=sale", "bd"),
        (many(TEXT), "tags.all=sale&tags.all=tin", "b"),
        (TEXT, "shop=s1", "ac"),
        (TEXT, "ShopId=s2", "bd"),
        (TEXT, "owner_id=u1", "ac"),
        (TEXT, "owner.id=u2", "b"),
        (FLAG, "is_archived=true", "b"),
        (FLAG, "include_archived=false", "acd"),
        (FLAG, "include_archived=true", "abcd"),
        (FLAG, "exclude_archived=true", "acd"),
        (FLAG, "has_metadata=true", "c"),
        (TEXT, "status_not=open", "bc"),
        (TEXT, "name__icontains=KETTLE", "ab"),
        (NUMBER, "min_price=30", "ac"),
        (NUMBER, "priceMax=30", "abd"),
        (NUMBER, "price__gt=30", "c"),
        (NUMBER, "price[lt]=30", "bd"),
        (thing(gte=NUMBER, lte=NUMBER), "price[gte]=6&price[lte]=30", "a"),
        (TIME, "created_after=2030-02-01T12:00:00Z", "cd"),
        (TIME, "createdBefore=2030-02-28T07:00:01Z", "abc"),
        (TIME, "since=2030-02-01T12:00:00Z", "bcd"),
        (TEXT, "end_date=2030-02-01", "ab"),
        (TEXT, "created_on=2030-02-01", "b"),
        (TEXT, "DateCreated<=2030-02-01", "ab"),
        (thing(gt=NUMBER), f"created[gt]={START_SECONDS - 3600}", "d"),
        (TEXT, "filter[status]=done", "b"),
        (OBJECT, "filter[status]=open&filter[shop_id]=s2", "d"),
        (OBJECT, "metadata[bin]=7", "c"),
        (TEXT, "filter=status:done,doing price:100", "c"),
        (TEXT, "filter=status:open,shop_id:s1", "a"),
        (TEXT, "filter=createdAt:7d", "cd"),
        (TEXT, 'filter=price>=30 AND name="Red kettle"', "a"),
        (TEXT, "$filter=price lt 30 and status ne 'done'", "d"),
        (TEXT, "q=KETTLE", "ab"),
        (TEXT, "search=open", ""),
        (TEXT, "sort=name", "dbca"),
        (TEXT, "sort=-id", "dcba"),
        (TEXT, "sort=price,-name", "bdac"),
        (TEXT, "sort=-price,name", "cadb"),
        (TEXT, "sort=name,desc", "acbd"),
        (TEXT, "sort_by=name:desc", "acbd"),
        (TEXT, "orderBy=price desc, name asc", "cadb"),
        (enum("name_asc", "name_desc"), "order=name_desc", "acbd"),
        (enum("asc", "desc"), "order=desc", "dcba"),
        (TEXT, "ordering=-created", "dcba"),
        (OBJECT, "sort[name]=desc", "acbd"),
    ],
)
def test_a_parameter_does_what_its_name_says(listing, schema, query, found):
    name = query.partition("=")[0]
    api = listing({name.partition("[")[0] if schema.get("type") == "object" else name: schema})

    assert ids(api, query) == found
    assert "warning" not in last_entry(api)


def test_a_direction_may_have_a_parameter_of_its_own(listing):
    api = listing({"direction": enum("asc", "desc") | {"default": "desc"}, "sort": TEXT})

    assert (ids(api, "sort=name"), ids(api, "direction=asc&sort=name"), ids(api, "")) == ("acbd", "dbca", "dcba")


def test_a_list_follows_every_write(listing):
    api, query = listing({"min_price": NUMBER, "status": STATUS, "sort": TEXT}), "status=open&min_price=6&sort=price"
    assert ids(api, query) == "a"

    api.patch("/items/d", {"price": 7})
    api.post("/items", {"id": "e", "status": "open", "price": 99})
    assert ids(api, query) == "dae"
    api.delete("/items/a")
    assert ids(api, query) == "de"


def test_a_relative_time_moves_with_the_clock(listing):
    api = listing({"filter": TEXT})

    assert ids(api, "filter=created_at:1h") == "d"
    api.clock.advance(hours=1)
    assert ids(api, "filter=created_at:1h") == ""


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("sort=prise", 'sort: "prise" is not a member of these records. Did you mean "price"?'),
        ("sort=-", 'sort: "" is not a member'),
        ("filter=colour:red", 'filter: "colour" is not a member'),
        ("filter=status:open OR status:done", "filter: the mock reads terms such as"),
        ("created_after=soon", "created_after: must be a date or a time"),
        ("filter=" + "a" * 4001, "filter: a filter may be at most 4000"),
        ("filter=" + "id:a " * 51, "filter: a list takes at most 50"),
    ],
)
def test_what_cannot_be_applied_is_refused_and_not_ignored(listing, query, message):
    refused = listing({"sort": TEXT, "filter": TEXT, "created_after": TEXT}).get(f"/items?{query}")

    assert (refused.status_code, refused.json["message"][: len(message)]) == (400, message)


def test_a_parameter_that_is_not_understood_is_named_in_the_journal(listing):
    api = listing({"mood": TEXT})

    assert ids(api, "mood=calm") == "abcd"
    assert last_entry(api)["warning"] == "The mock does not understand mood."


def test_sparse_fields_keep_the_id(listing):
    api = listing({"fields": TEXT})

    assert api.get("/items?fields=name,price").json["data"][0] == {"id": "a", "name": "Red kettle", "price": 30}


def test_a_fixture_corrects_each_guess(listing):
    filters = {"who": "owner.id", "under": {"member": "price", "test": "lt"}, "status": False}
    search = {"param": "find", "members": ["tags"]}
    api = listing({"status": STATUS, "who": TEXT}, filters=filters, search=search, sort="by", fields="only")

    assert [ids(api, it) for it in ("who=u1", "under=30", "status=done", "find=SAL", "by=-price&under=31")] == [
        *("ac", "bd", "abcd", "bd", "adb")
    ]
    assert api.get("/items?only=price").json["data"][0] == {"id": "a", "price": 30}
