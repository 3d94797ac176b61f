"""Every path that speaks of a record agrees with the record."""

import io

import pytest

from tests.generic.parts import NUMBER, TEXT, TIME, collection, enum, many, operation, thing
from tests.spec.documents import content
from tests.support import START

MAYBE_TIME = TIME | {"type": ["string", "null"]}
NAMED = thing(name=TEXT)
LABEL = thing("id", "name", id=NUMBER, name=TEXT)
WRITTEN = {"name": TEXT, "email": TEXT, "status": enum("lead", "churned"), "tags": many(TEXT), "company_id": NUMBER}
CONTACT = thing("id", id=NUMBER, **WRITTEN)
CONTACTS = collection("/contacts", CONTACT, thing(**WRITTEN)) | collection("/companies", LABEL, NAMED)


def made(api, path, **members):
    return api.post(path, members).json["id"]


def names(api, path):
    return [it["name"] for it in api.get(path).json["data"]]


@pytest.mark.parametrize("holder", ["contacts", "inputs", "data"])
def test_a_batch_makes_each_record(serve, holder):
    batch = operation(thing(results=many(CONTACT)), thing(**{holder: many(NAMED)}), status=201)
    api = serve(CONTACTS | {"/contacts/batch": {"post": batch}})

    answer = api.post("/contacts/batch", {holder: [{"name": "a"}, {"name": "b"}]}).json
    assert [it["name"] for it in answer["results"]] == names(api, "/contacts") == ["a", "b"]


def test_a_batch_changes_and_deletes_all_of_its_records_or_none(serve):
    change = operation(many(CONTACT), many(CONTACT))
    remove = operation(body=thing(ids=many(NUMBER)), status=204)
    api = serve(CONTACTS | {"/contacts/batch": {"patch": change}, "/contacts/bulk-delete": {"post": remove}})
    a, b, c = (made(api, "/contacts", name=it) for it in "abc")

    assert [it["name"] for it in api.patch("/contacts/batch", [{"id": b, "name": "B"}]).json] == ["B"]
    assert api.post("/contacts/bulk-delete", {"ids": [a, c]}).status_code == 204
    assert api.patch("/contacts/batch", [{"id": b, "name": "lost"}, {"id": a, "name": "A"}]).status_code == 404
    assert names(api, "/contacts") == ["B"]


def test_a_count_and_a_look_up_read_the_records(serve):
    count = operation(thing("count", count=NUMBER), query={"status": TEXT})
    api = serve(
        CONTACTS | {"/contacts/count": {"get": count}, "/contacts/by-email/{email}": {"get": operation(CONTACT)}}
    )
    for name, status in ("a", "lead"), ("b", "churned"), ("c", "lead"):
        made(api, "/contacts", name=name, email=f"{name}@example.com", status=status)

    assert [api.get("/contacts/count" + it).json["count"] for it in ("", "?status=lead")] == [3, 2]
    assert api.get("/contacts/by-email/b@example.com").json["name"] == "b"
    assert api.get("/contacts/by-email/d@example.com").status_code == 404


def test_a_path_that_names_a_member_reads_and_writes_it(serve):
    status, tags = thing("status", status=WRITTEN["status"]), thing(tags=many(TEXT))
    api = serve(
        CONTACTS
        | {"/contacts/{id}/status": {"get": operation(status), "put": operation(body=status, status=204)}}
        | {"/contacts/{id}/tags": {"get": operation(many(TEXT)), "post": operation(CONTACT, tags)}}
        | {"/contacts/{id}/company": {"get": operation(LABEL)}}
    )
    company = [made(api, "/companies", name=it) for it in ("Other", "Acme")][1]
    path = f"/contacts/{made(api, '/contacts', status='lead', tags=['x'], company_id=company)}"

    assert api.request("PUT", path + "/status", json={"status": "churned"}).status_code == 204
    assert api.get(path).json["status"] == api.get(path + "/status").json["status"] == "churned"
    assert api.post(path + "/tags", {"tags": ["y"]}).json["tags"] == api.get(path + "/tags").json == ["x", "y"]
    assert api.get(path + "/company").json == {"id": company, "name": "Acme"}


@pytest.mark.parametrize("own", [{"labelIds": many(NUMBER)}, {}])
def test_a_label_is_on_many_issues_and_outlives_them(serve, own):
    nothing = operation(status=204)
    api = serve(
        collection("/issues", thing("id", id=NUMBER, title=TEXT, **own), thing(title=TEXT, **own))
        | collection("/labels", LABEL, NAMED)
        | {"/issues/{issue}/labels": {"get": operation(thing(data=many(LABEL)))}}
        | {"/issues/{issue}/labels/{id}": {"put": nothing, "delete": nothing}}
    )
    bug, idea = (made(api, "/labels", name=it) for it in ("bug", "idea"))
    one, two = (f"/issues/{made(api, '/issues', title=it)}" for it in "12")
    for issue, label in (one, bug), (one, idea), (two, bug), (two, bug):
        assert api.request("PUT", f"{issue}/labels/{label}").status_code == 204
    assert api.request("DELETE", f"{one}/labels/{bug}").status_code == 204

    assert [names(api, it + "/labels") for it in (one, two, "")] == [["idea"], ["bug"], ["bug", "idea"]]
    assert api.get(two).json.get("labelIds") == ([bug] if own else None)


def test_a_member_is_the_user_who_was_added(serve):
    members = {"get": operation(thing(data=many(LABEL))), "post": operation(LABEL, thing(userId=NUMBER), status=201)}
    api = serve(
        collection("/users", LABEL, NAMED)
        | {"/teams/{team}/members": members, "/teams/{team}/members/{userId}": {"delete": operation(status=204)}}
    )
    _, bo, cy = (made(api, "/users", name=it) for it in ("Ann", "Bo", "Cy"))

    assert [api.post("/teams/a/members", {"userId": it}).json["id"] for it in (bo, cy)] == [bo, cy]
    api.request("DELETE", f"/teams/a/members/{bo}")
    assert (names(api, "/teams/a/members"), names(api, "/users")) == (["Cy"], ["Ann", "Bo", "Cy"])


def test_assign_sets_the_assignee(serve):
    issue = thing("id", id=NUMBER, assigneeId=NUMBER)
    assign = {"post": operation(body=thing(userId=NUMBER), status=204)}
    api = serve(collection("/issues", issue) | {"/issues/{id}/assign": assign})

    api.post("/issues/1/assign", {"userId": 77})
    assert api.get("/issues/1").json["assigneeId"] == 77


def test_each_file_of_an_upload_is_a_record(serve):
    file, form = thing("id", id=NUMBER, name=TEXT, size=NUMBER), thing(files=many(TEXT | {"format": "binary"}))
    upload = operation(many(file), status=201, requestBody={"content": {"multipart/form-data": {"schema": form}}})
    api = serve({"/files": {"post": upload}, "/files/{id}": {"get": operation(file)}})

    files = [(io.BytesIO(b"hello"), "a.txt"), (io.BytesIO(b"hi"), "b.txt")]
    answer = api.request("POST", "/files", data={"files": files}).json
    assert [(it["name"], it["size"]) for it in answer] == [("a.txt", 5), ("b.txt", 2)]


def test_new_records_differ_where_they_must_and_have_no_past(serve):
    unique = {"number": NUMBER, "slug": TEXT, "secret": TEXT, "email": TEXT | {"format": "email"}}
    past = dict.fromkeys(("voided_at", "sent_at", "emailVerifiedAt"), MAYBE_TIME)
    api = serve(collection("/bills", thing("id", id=TEXT, issued_at=TIME, **unique, **past), NAMED))

    one, two = (api.post("/bills", {}).json for _ in "12")
    assert [it for it in unique if one[it] == two[it]] == []
    assert ([one[it] for it in past], one["issued_at"]) == ([None] * 3, START)


def test_a_server_ends_up_running(serve):
    server = thing("id", "status", id=TEXT, status=enum("provisioning", "running", "stopped", "error"))
    api = serve(
        {"/servers": {"post": operation(server, NAMED, status=202)}, "/servers/{id}": {"get": operation(server)}}
    )

    started = api.post("/servers", {}).json
    api.sandbox.clock.advance(5)
    assert (started["status"], api.get(f"/servers/{started['id']}").json["status"]) == ("provisioning", "running")


def test_samples_refer_by_id_and_to_records_that_are_there(serve):
    bill = thing("id", id=NUMBER, company={"anyOf": [NUMBER, LABEL]}, parent_id=NUMBER)
    starting = {"companies": [{"id": 9, "name": "Acme"}], "bills": 3}
    api = serve(collection("/bills", bill) | collection("/companies", LABEL), records=starting)

    assert [(it["company"], it.get("parent_id")) for it in api.get("/bills").json["data"]] == [(9, None)] * 3


def test_reading_a_nested_list_adds_nothing_to_one_that_was_read(serve):
    api = serve(CONTACTS | {"/companies/{id}/contacts": {"get": operation(thing(data=many(CONTACT)))}})

    before = api.get("/contacts").json
    assert api.get("/companies/77/contacts").status_code == 200
    assert api.get("/contacts").json == before


def test_the_tag_of_an_expanded_record_holds_until_it_changes(serve):
    contact = thing("id", id=NUMBER, name=TEXT, company_id=NUMBER, company=LABEL)
    paths = CONTACTS | collection("/contacts", contact, thing(name=TEXT, company_id=NUMBER))
    paths["/contacts/{id}"]["get"] = operation(contact, query={"expand": TEXT})
    api = serve(paths, etags={"methods": "GET"})
    path = f"/contacts/{made(api, '/contacts', company_id=made(api, '/companies', name='Acme'))}"

    condition = {"If-Match": api.get(path + "?expand=company").headers["ETag"]}
    assert [api.request("PATCH", path, json={"name": it}, headers=condition).status_code for it in "ab"] == [200, 412]


@pytest.fixture
def cms(serve):
    """In the shape that jsonapi.org gives."""

    def resource(kind, attributes, **more):
        return thing("type", type=enum(kind), id=TEXT, attributes=attributes, **more)

    def paths(path, record, new, query=None):
        one, new = thing("data", data=record), thing("data", data=new)
        return {
            path: {"get": operation(thing(data=many(record)), query=query), "post": operation(one, new, status=201)},
            path + "/{id}": {"get": operation(one), "patch": operation(one, new), "delete": operation(status=204)},
        }

    link = thing(data=thing(type=enum("people"), id=TEXT))
    links, person = thing(author=link), resource("people", NAMED)
    own = {"status": enum("published", "draft"), "createdAt": TIME, "updatedAt": TIME, "publishedAt": MAYBE_TIME}
    article = resource("articles", thing(*own, name=TEXT, **own), relationships=links)
    query = {"filter[search]": TEXT, "filter[author]": TEXT}
    return serve(
        paths("/articles", article, resource("articles", NAMED, relationships=links), query)
        | paths("/people", person, person)
        | {"/articles/{id}/publish": {"post": operation(thing(data=article))}}
        | {"/articles/{id}/author": {"get": operation(thing(data=person))}}
        | {"/articles/{id}/relationships/author": {"get": operation(link), "patch": operation(body=link, status=204)}}
        | {"/people/{id}/articles": {"get": {"responses": {"200": content(thing(data=many(article)))}}}}
    )


def post(api, kind, name, author=None):
    links = {"relationships": {"author": {"data": {"type": "people", "id": author}}}} if author else {}
    return api.post(f"/{kind}", {"data": {"type": kind, "attributes": {"name": name}} | links})


def test_json_api_attributes_are_new_then_stamped_and_acted_on(cms):
    new = post(cms, "articles", "a").json["data"]
    cms.sandbox.clock.advance(60)
    published = cms.post(f"/articles/{new['id']}/publish").json["data"]["attributes"]

    own, later = {"name": "a", "createdAt": START}, START.replace("00:00Z", "01:00Z")
    assert new["attributes"] == own | {"status": "draft", "updatedAt": START, "publishedAt": None}
    assert published == own | {"status": "published", "updatedAt": later, "publishedAt": later}


def test_json_api_relationships_are_references(cms):
    ann, bo, gone = (post(cms, "people", it).json["data"]["id"] for it in ("Ann", "Bo", "Cy"))
    _, tides = (post(cms, "articles", *it).json["data"]["id"] for it in (("Buoys", ann), ("Tides", bo)))
    cms.request("DELETE", f"/people/{gone}")

    for path in f"/people/{bo}/articles", f"/articles?filter[author]={bo}", "/articles?filter[search]=tide":
        assert [it["id"] for it in cms.get(path).json["data"]] == [tides]
    assert cms.get(f"/articles/{tides}/author").json["data"]["attributes"] == {"name": "Bo"}
    assert post(cms, "articles", "Lost", gone).status_code == 400

    link, path = {"data": {"type": "people", "id": ann}}, f"/articles/{tides}/relationships/author"
    assert (cms.patch(path, link).status_code, cms.get(path).json) == (204, link)
    assert cms.get(f"/people/{bo}/articles").json["data"] == []


def test_the_relationships_of_samples_lead_to_records_that_are_there(cms):
    cms.sandbox.set_records(
        "people", [{"id": it, "type": "people", "attributes": {"name": it}} for it in ("ann", "bo")]
    )
    cms.sandbox.set_records("articles", 8)

    articles = cms.get("/articles").json["data"]
    authors = {it["id"]: it["relationships"]["author"]["data"] for it in articles}
    assert len(authors) == 8
    assert all(it["type"] == "people" and it["id"] in ("ann", "bo") for it in authors.values())
    assert all(cms.get(f"/articles/{key}/author").json["data"]["id"] == it["id"] for key, it in authors.items())
    by_ann = [key for key, it in authors.items() if it["id"] == "ann"]
    assert [it["id"] for it in cms.get("/people/ann/articles").json["data"]] == by_ann


@pytest.mark.parametrize("sort", [{}, {"field": ""}])
def test_an_empty_order_is_no_order(serve, sort):
    search = operation(thing(data=many(CONTACT)), thing(sort=thing(field=TEXT, direction=TEXT)))
    api = serve(CONTACTS | {"/contacts/search": {"post": search}})
    made(api, "/contacts", name="a")

    answer = api.post("/contacts/search", {"sort": sort})
    assert [it["name"] for it in answer.json["data"]] == ["a"]
