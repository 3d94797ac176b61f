"""Records agree from call to call, in each way that published documents wrap, name and change them."""

import pytest

from tests.spec.documents import content, ref, source
from tests.support import START, InProcess, write

TEXT = {"type": "string"}
THING = {"properties": {"id": TEXT, "name": TEXT, "tags": {"type": "array", "items": TEXT}}}


def holding(name, schema):
    return {"properties": {name: schema}}


def many(schema):
    return {"type": "array", "items": schema}


@pytest.fixture
def things(tmp_path):
    def serve(shown=THING, sent=THING, made=None, listed=None, path="/things"):
        def answer(schema):
            return {"responses": {"200": content(schema)}}

        create = answer(made or shown) | {"requestBody": content(sent)}
        patch = answer(shown) | {"requestBody": content(many({}), "application/json-patch+json")}
        paths = {path: {"post": create, "get": listed or answer(many(THING))}}
        paths[path + "/{id}"] = {"get": answer(shown), "patch": patch}
        return InProcess(write(tmp_path, "api.json", source(paths))).api()

    return serve


@pytest.mark.parametrize(
    ("shown", "unwrap"),
    [
        (holding("data", holding("thing", THING)), lambda body: body["data"]["thing"]),
        (holding("things", many(THING)), lambda body: body["things"][0]),
        (many(THING), lambda body: body[0]),
    ],
)
def test_a_record_is_found_in_its_envelope(things, shown, unwrap):
    api = things(shown)

    made = unwrap(api.post("/things", {"name": "A"}).json)
    assert made["name"] == "A"
    assert [unwrap(api.get(f"/things/{made['id']}").json)] == api.get("/things").json == [made]


def test_a_batch_makes_a_record_of_each_item(things):
    api = things(sent=many(THING), made=many(THING))

    made = api.post("/things", [{"name": "A"}, {"name": "B"}]).json
    assert [each["name"] for each in made] == ["A", "B"]
    assert api.get("/things").json == made


def test_a_record_s_own_list_is_no_batch(things):
    thing = {"properties": {"id": TEXT, "data": many(holding("x", TEXT))}}
    api = things(thing, sent=holding("data", thing["properties"]["data"]))

    assert api.post("/things", {"data": [{"x": "a"}, {"x": "b"}]}).json["data"] == [{"x": "a"}, {"x": "b"}]


def test_a_nested_object_that_lacks_the_server_s_members_keeps_the_client_s(things):
    whole = {"required": ["name", "state"], "properties": {"name": TEXT, "state": {"enum": ["new"]}}}
    api = things({"properties": {"id": TEXT, "attributes": whole, "lines": many(whole)}}, sent={"type": "object"})

    made = api.post("/things", {"attributes": {"name": "A"}, "lines": [{"name": "B"}]}).json
    assert (made["attributes"], made["lines"]) == ({"name": "A", "state": "new"}, [{"name": "B", "state": "new"}])


def test_an_id_may_have_another_name_in_each_answer(things):
    shown = {"properties": {"ownerId": TEXT, "certId": TEXT, "name": TEXT}}
    api = things(shown, made=holding("entity_id", TEXT), listed={}, path="/certificates")

    made = api.post("/certificates", {"name": "A"}).json["entity_id"]
    assert api.get(f"/certificates/{made}").json.items() >= {"certId": made, "name": "A"}.items()


def test_a_collection_s_path_may_end_with_its_parent(things):
    api = things(path="/things/{project}")

    made = api.post("/things/a", {"name": "A"}).json
    assert api.get("/things/a").json == [api.get(f"/things/a/{made['id']}").json] == [made]
    assert made not in api.get("/things/b").json


def test_a_timestamp_is_written_as_its_example_is(things):
    api = things({"properties": {"id": TEXT, "created": TEXT | {"example": "2020-01-01T10:00:00.123-08:00"}}})

    assert api.post("/things", {}).json["created"] == START.replace("Z", ".000+00:00")


def test_paging_members_that_the_example_lacks_come_with_their_required_neighbours(things):
    meta = {"required": ["total_entries", "unit"], "properties": {"total_entries": {}, "unit": {"enum": ["a"]}}}
    page = content({"properties": {"things": many(THING), "meta": meta}}, example={"things": []})
    api = things(listed={"responses": {"200": page}})

    api.post("/things", {})
    assert api.get("/things").json["meta"] == {"total_entries": 1, "unit": "a"}


def patch(api, *steps):
    keys = ("op", "path", "value")
    body = [
        dict(zip(keys if it[0] not in ("move", "copy") else ("op", "path", "from"), it, strict=False)) for it in steps
    ]
    return api.patch("/things/1", body, content_type="application/json-patch+json")


def test_a_json_patch_is_applied(things):
    api = things()
    api.post("/things", {"id": "1", "name": "A", "tags": ["a", "b"]})

    steps = [("test", "/name", "A"), ("add", "/tags/1", "x"), ("copy", "/tags/-", "/name"), ("remove", "/tags/0")]
    assert patch(api, *steps, ("replace", "/tags/0", "y"), ("move", "/name", "/tags/1")).status_code == 200
    assert api.get("/things/1").json == {"id": "1", "name": "b", "tags": ["y", "A"]}


@pytest.mark.parametrize(
    "step",
    [
        ("test", "/name", "A"),
        ("add", "/tags/2", "x"),
        ("add", "/tags/-1", "x"),
        ("add", "/tags/00", "x"),
        ("add", "/tags/" + "9" * 5000, "x"),
        ("copy", "/other", "/tags/" + "9" * 30),
        ("test", "/open", 1),
        ("test", "/name/0", "B"),
        ("copy", "/other", "/name/0"),
        ("copy", "/other", "/tags/-"),
        ("copy", "/other", 7),
        ("add", "/a~2b", "x"),
        ("add", 7, "x"),
        ([], "/name", "x"),
        ("replace", "", []),
        ("add", "/name/a", "x"),
        ("add", "name", "x"),
        ("add", "/name"),
        ("replace", "/absent", 1),
        ("replace", "/name", 1),
        ("remove", ""),
        ("erase", "/name", 1),
    ],
)
def test_a_json_patch_that_fails_changes_nothing(things, step):
    api = things()
    made = api.post("/things", {"id": "1", "name": "A", "tags": ["a"]}).json

    assert patch(api, ("replace", "/name", "B"), ("add", "/open", True), step).status_code == 400
    assert api.get("/things/1").json == made


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (("replace", "/open", 1), 400),
        (("add", "/tags", None), 400),
        (("remove", "/name"), 400),
        (("replace", "/open", False), 200),
        (("remove", "/open"), 200),
    ],
)
def test_a_json_patch_must_leave_a_record_that_fits(things, step, status):
    thing = {"required": ["name"], "properties": THING["properties"] | {"open": {"type": "boolean"}}}
    api = things(shown=thing, sent=thing)
    made = api.post("/things", {"id": "1", "name": "A", "open": True}).json

    assert patch(api, step).status_code == status
    assert (api.get("/things/1").json == made) is (status == 400)


@pytest.mark.parametrize("last", [("test", "/a", 1), ("copy", "/b", "/a"), ("add", "/b", 1)])
@pytest.mark.usefixtures("capped")
def test_a_json_patch_cannot_nest_a_record_past_the_limit_step_by_step(things, last):
    wrap = [("add", "/b", {}), ("move", "/b/a", "/a"), ("move", "/a", "/b")]

    assert patch(things(), ("add", "/a", {}), *wrap * 2000, last).status_code == 400


@pytest.mark.usefixtures("capped")
def test_a_json_patch_copies_a_mebibyte_and_no_more(things):
    api = things()

    for length, status in ((2**20 - 2, 200), (2**20 - 1, 400)):
        assert patch(api, ("add", "/name", "x" * length), ("copy", "/other", "/name")).status_code == status


def test_a_made_up_answer_agrees_with_its_status(tmp_path):
    outcome = content({"properties": {"success": {"type": "boolean"}, "error": TEXT, "data": TEXT}})
    server = InProcess(
        write(tmp_path, "api.json", source({"/x": {"get": {"responses": {"200": outcome, "500": outcome}}}}))
    )

    for api in (server.api(seed=seed) for seed in range(5)):
        good, bad = api.get("/x").json, api.get("/x", headers={"Prefer": "code=500"}).json
        assert (good["success"], "error" in good, bad["success"], "error" in bad) == (True, False, False, True)


def test_a_refusal_tells_all_that_it_knows_and_invents_no_record(tmp_path):
    payment = {"properties": {"id": TEXT, "description": TEXT}}
    error = {"properties": {"message": TEXT, "param": TEXT, "payment": payment}, "additionalProperties": False}
    example = {"error": {"message": "No.", "payment": {"id": "1", "description": "Tea"}}}
    refusal = content(holding("error", error) | {"additionalProperties": False}, example=example)
    post = {"requestBody": content({"required": ["n"]}), "responses": {"200": {}, "default": refusal}}
    api = InProcess(write(tmp_path, "api.json", source({"/x": {"post": post}}))).api()

    assert api.post("/x", {}).json == {"error": {"message": "n: is required", "param": "n"}}


def test_each_record_has_its_own_other_ids_and_links(tmp_path):
    example = {"id": 1, "number": 7, "url": "/users/7/issues/7", "notes": "/issues/7/notes", "other": "/issues/70"}
    shown = {"responses": {"200": content({"type": "object"}, example=example)}}
    paths = {"/issues": {"post": shown}, "/issues/{issue_number}": {"get": shown}}
    api = InProcess(write(tmp_path, "api.json", source(paths))).api()

    first, second = api.post("/issues").json, api.post("/issues").json
    assert len({first["id"], second["id"], api.get("/issues/99").json["id"], 1}) == 4
    assert first.items() >= {"url": "/users/7/issues/8", "notes": "/issues/8/notes", "other": "/issues/70"}.items()
    assert (api.get("/issues/8").json, api.get("/issues/7").json) == (first, example)


def test_a_path_may_use_one_parameter_twice(things):
    api = things(path="/groups/{place}/sites/{place}/things")

    made = api.post("/groups/a/sites/a/things", {"name": "A"}).json
    assert api.get(f"/groups/a/sites/a/things/{made['id']}").json == made
    assert api.get("/groups/a/sites/a/things/unseen").json["id"] == "unseen"


def test_a_deep_tree_of_alternatives_is_mended_level_by_level(tmp_path):
    kinds = [{"required": ["kind"], "properties": {"kind": {"enum": [it]}, "child": ref("Node")}} for it in "abc"]
    post = {"requestBody": content({"type": "object"}), "responses": {"200": content(ref("Node"))}}
    document = source({"/nodes": {"post": post}, "/nodes/{id}": {"delete": {}}}, {"Node": {"oneOf": kinds}})
    tree = {"kind": "b"}
    for _ in range(20):
        tree = {"child": tree}

    made = InProcess(write(tmp_path, "api.json", document)).api().post("/nodes", tree).json
    for _ in range(20):
        assert made["kind"] in "abc"
        made = made["child"]
    assert made == {"kind": "b"}
