"""Published documents, from the folder that PUBLISHED_SPECS names."""

import os
import re
from base64 import b64encode
from pathlib import Path

import pytest

from mockapi.answers.audit import unfit
from mockapi.cli.starter import starter
from mockapi.control.launch import launch
from mockapi.spec.media import FORM
from tests.generic.judge import Judge, send
from tests.support import InProcess, schemathesis, write

pytestmark = pytest.mark.external

OPERATIONS = {
    "petstore-3.0.yaml": 19,
    "petstore-2.0.json": 20,
    "oai-petstore-separate/spec/swagger.yaml": 4,
    "museum.yaml": 8,
    "redocly-cafe/openapi.yaml": 12,
    "readme-schema-circular.yaml": 3,
    "readme-parameters-style.yaml": 25,
    "discord.json": 242,
    "twilio-api-v2010.yaml": 197,
    "asana.yaml": 247,
}


def published(name):
    return Path(os.environ["PUBLISHED_SPECS"]) / name


def unexcused(api, faults):
    """Where a document's requests allow what its answers forbid, the client's value is kept and the journal says so."""
    return [] if faults and "contradicts itself" in api.sandbox.requests()[-1].get("warning", "") else faults


def misses(path):
    """Each operation is called plainly, for a dynamic body, and then with every parameter after all the writes."""
    server, judge = InProcess(path), Judge(path)
    document, api, found = server.app.site.engine.profile.document, server.api(), []
    writes_first = sorted(document.operations.values(), key=lambda it: it.method == "GET")
    reads = [it for it in writes_first if it.method == "GET"]
    deletes = [it for it in writes_first if it.method == "DELETE"]
    rounds = [
        (reads, {}),
        (writes_first, {"headers": {"Prefer": "dynamic=true"}, "optional": True}),
        ([it for it in writes_first if it not in deletes], {}),
        (sorted(deletes, key=lambda it: -len(it.path)), {}),
    ]
    for operations, options in rounds:
        for operation in operations:
            if operation in deletes:
                api.sandbox.reset()
            response = send(api, document, operation, **options)
            found += [
                f"{operation} {options}: {fault}" for fault in unexcused(api, judge.faults(operation, response))[:2]
            ]
    return document, found


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_answers_with_a_declared_success_that_fits_its_schema(name):
    document, found = misses(published(name))

    assert found == []
    assert (len(document.operations), document.warnings) == (OPERATIONS[name], [])


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_status_of_every_operation_fits_the_served_document(name, tmp_path):
    server = InProcess(published(name))
    judge = Judge(write(tmp_path, "served.json", server.http.get("/_mock/openapi.json").text))
    document, api, found = server.app.site.engine.profile.document, server.api(), []
    for operation in document.operations.values():
        codes = [it.replace("XX", "00") for it in operation.raw["responses"] if it != "default"]
        for headers in [{}, *({"Prefer": f"code={it}"} for it in codes), {"Content-Type": "text/nonsense"}]:
            response = send(api, document, operation, headers=headers)
            faults = judge.faults(operation, response, errors=True)
            found += [f"{operation} {headers}: {it}" for it in unexcused(api, faults)[:1]]

    assert found == []
    assert unfit(document) == []


@pytest.mark.parametrize("name", ["petstore-2.0.json", "museum.yaml", "redocly-cafe/openapi.yaml", "discord.json"])
def test_the_starter_loads_with_its_suggestions_switched_on(name, tmp_path):
    text = re.sub(r"# (?=caps:|without:|collections:|records:|answers:|  )", "", starter(published(name)))

    assert InProcess(write(tmp_path, "mock.yaml", text)).app.site.engine.profile.fixture.records


def fuzz(path, folder, *options):
    with launch(str(path), "--strict-auth") as server:
        token = server.existing().token
        credentials = ["-H", f"Authorization: Bearer {token}", "-H", f"api_key: {token}"]
        if path.name == "museum.yaml":
            credentials = ["-H", "Authorization: Basic " + b64encode(f"{token}:x".encode()).decode()]
        schemathesis(server, write(folder, "empty.toml", ""), folder, "--max-examples", "5", *credentials, *options)
        return {it["operation"] for it in server.existing().requests() if it["status"] < 300}


def test_schemathesis_finds_nothing_on_museum(tmp_path):
    assert fuzz(published("museum.yaml"), tmp_path)


def test_schemathesis_finds_nothing_on_petstore_but_what_forms_and_xml_cannot_carry(tmp_path, monkeypatch):
    monkeypatch.setenv("SCHEMATHESIS_HOOKS", str(Path(__file__).with_name("carried.py")))
    replaced = ("--exclude-checks", "negative_data_rejection,positive_data_acceptance")
    # Its `status` parameter takes any text, which the pet then keeps, though a pet's `status` is an enum.
    replaced += ("--exclude-operation-id", "updatePetWithForm")

    assert fuzz(published("petstore-3.0.yaml"), tmp_path, *replaced)
    assert set((tmp_path / "judged").read_text().split()) >= {"application/json", "application/xml", FORM}
