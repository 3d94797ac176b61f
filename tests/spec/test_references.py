import json
from pathlib import Path

import pytest

from mockapi.spec import FileError, load_document
from mockapi.spec.reach import why_out_of_reach
from tests.spec.documents import content, load, ref, refused, source, taking
from tests.support import write

COUNT = {"type": "integer"}
SECRET = {"description": "hunter2"}


def put(folder, name, data):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    return write(folder, name, data)


def naming(folder, address, how, name="project/api/api.json", **options):
    answer = {
        "$ref": content({"$ref": address}),
        "externalValue": content({}, examples={"a": {"externalValue": address}}),
        "mapping": content({"discriminator": {"propertyName": "a", "mapping": {"a": address}}}),
    }[how]
    return load_document(put(folder, name, source({"/x": {"get": {"responses": {"200": answer}}}})), **options)


def leaks(document):
    return "hunter2" in json.dumps([document.published(), document.warnings])


@pytest.mark.parametrize("how", ["$ref", "externalValue", "mapping"])
@pytest.mark.parametrize(
    ("file", "address"),
    [
        ("home/config.json", "../../home/config.json"),
        ("home/config.json", "{}/home/config.json"),
        ("home/config.json", "%2E%2E\\..%2Fhome/config.json"),
        ("home/config.json", "link.json"),
        ("home/config.json", "folder/config.json"),
        ("project/api/.env", ".env"),
        ("project/.private/config.json", "../.private/config.json"),
        ("project/api/.secrets.json", "link.json"),
        ("project/api/key.pem", "key.pem"),
    ],
)
def test_a_file_out_of_reach_is_a_warning_and_is_not_read(file, address, how, tmp_path):
    secret = put(tmp_path, file, SECRET)
    (tmp_path / "project/api").mkdir(parents=True, exist_ok=True)
    (tmp_path / "project/api/link.json").symlink_to(secret)
    (tmp_path / "project/api/folder").symlink_to(secret.parent)
    document = naming(tmp_path, address.format(tmp_path), how)

    assert ["--ref-root DIR" in each for each in document.warnings] == [True]
    assert not leaks(document)
    assert len(document.files) == 1


@pytest.mark.parametrize("how", ["$ref", "externalValue", "mapping"])
def test_the_folder_above_is_in_reach_and_its_file_is_listed_at_once(how, tmp_path):
    file = put(tmp_path, "project/common/a.json", SECRET)
    document = naming(tmp_path, "../common/a.json", how)

    assert (document.warnings, document.files[1:]) == ([], [file])
    assert leaks(document)


def test_a_git_repository_is_the_reach_whether_wider_or_narrower(tmp_path):
    put(tmp_path, "a.json", SECRET)
    put(tmp_path, ".git/HEAD", "")
    assert leaks(naming(tmp_path, "../../../a.json", "$ref", ".github/a/b/api.json"))

    put(tmp_path, "inner/.git", "gitdir: elsewhere")
    assert not leaks(naming(tmp_path, "../a.json", "$ref", "inner/api.json"))


def test_the_root_of_the_file_system_is_never_the_reach():
    assert why_out_of_reach(Path("/other/a.json"), Path("/project/api.yaml"), None)
    assert why_out_of_reach(Path("/other/a.json"), Path("/api.yaml"), None)
    assert why_out_of_reach(Path("/project/a.json"), Path("/project/api.yaml"), None) is None


def test_a_named_root_is_the_reach_and_has_no_hidden_files_either(tmp_path):
    for name in ("home/a.json", "home/a.xml", "home/.env", "other/a.json"):
        put(tmp_path, name, SECRET)

    def reached(name, root):
        return leaks(naming(tmp_path, f"../../{name}", "externalValue", ref_root=tmp_path / root))

    assert [reached(it, "home") for it in ("home/a.json", "home/a.xml", "home/.env")] == [True, True, False]
    assert not reached("other/a.json", "home")


def test_a_missing_file_is_listed_so_that_its_coming_can_be_watched_for(tmp_path):
    document = naming(tmp_path, "later.yaml", "$ref")

    assert document.files[1].name == "later.yaml"
    assert "there is no file" in document.warnings[0]


def test_however_an_example_is_given_it_has_a_value(tmp_path):
    write(tmp_path, "a.yaml", "n: 1")
    examples = {
        "data": {"dataValue": {"n": 1}, "serializedValue": '{"n":1}'},
        "file": {"externalValue": "a.yaml"},
        "shared": {"$ref": "#/components/examples/One"},
        "inner": {"value": {"$ref": "a.yaml"}},
    }
    answer = {
        "content": {"application/json": {"$ref": "#/components/mediaTypes/M"}},
        "links": {"a": {"$ref": "#/x-link"}},
    }
    components = {"examples": {"One": {"value": {"n": 1}}}, "mediaTypes": {"M": {"examples": examples}}}
    written = source({"/x": {"get": {"responses": {"200": answer}}}}, None, "3.2.0", components=components)
    document = load_document(write(tmp_path, "api.json", written | {"x-link": {"operationId": "getX"}}))

    response = document.operations["getX"].response(200)
    assert [it["value"] for it in response["content"]["application/json"]["examples"].values()] == [{"n": 1}] * 4
    assert response["links"] == {"a": {"operationId": "getX"}}


@pytest.mark.parametrize(
    ("address", "own"),
    [
        ("https://example.com/schemas/n", {"$id": "https://example.com/schemas/n"}),
        ("urn:example:n", {"$id": "urn:example:n"}),
        ("n", {"$id": "n"}),
        ("#n", {"$anchor": "n"}),
        ("https://example.com/n#count", {"$id": "https://example.com/n", "$anchor": "count"}),
    ],
)
def test_a_schema_is_found_by_its_id_or_anchor(address, own):
    document = taking({"$ref": address}, {"N": COUNT | own}, version="3.1.0")

    assert (document.warnings, refused(document, body="")) == ([], [("", "type")])


def test_references_under_an_id_start_from_it():
    members = {"a": {"$ref": "count"}, "b": {"$ref": "#/$defs/own"}, "c": ref("N"), "d": {"$ref": "#"}}
    pet = {"$id": "https://example.com/pet", "type": "object", "properties": members, "$defs": {"own": COUNT}}
    document = taking(ref("Pet"), {"Pet": pet, "N": COUNT | {"$id": "https://example.com/count"}}, version="3.1.0")

    assert refused(document, body=dict.fromkeys("abcd", "")) == [(it, "type") for it in "abcd"]


@pytest.mark.parametrize("address", ["https://example.com/v1/api", "api", "/v1/api"])
def test_a_document_knows_itself_by_its_self(address):
    body = content({"$ref": f"{address}#/components/schemas/N"})
    document = load(
        {"/x": {"post": {"requestBody": body}}}, {"N": COUNT}, "3.2.0", **{"$self": "https://example.com/v1/api"}
    )

    assert (document.warnings, refused(document, body="")) == ([], [("", "type")])


@pytest.mark.parametrize("keyword", ["allOf", "oneOf"])
@pytest.mark.usefixtures("capped")
def test_a_chain_of_a_hundred_schemas_works_and_a_longer_one_is_named(keyword):
    def chain(length):
        return {f"S{n}": {keyword: [ref(f"S{n + 1}")]} for n in range(length)} | {f"S{length}": COUNT}

    assert refused(taking(ref("S0"), chain(100)), body="") == [("", "type")]
    for length in (101, 1000):
        with pytest.raises(FileError, match=r'schema "S\d+" is nested too deeply: .* more than 100 others.*allOf'):
            taking(ref("S0"), chain(length))
