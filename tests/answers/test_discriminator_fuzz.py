"""The served document says enough about discriminators for a fuzzer to agree with the mock."""

import pytest

from mockapi.control.launch import launch
from tests.generic.parts import TEXT, many, operation, thing
from tests.spec.documents import ref, source
from tests.support import schemathesis, write

pytestmark = pytest.mark.external


def test_schemathesis_finds_nothing_where_a_parent_has_the_discriminator(tmp_path):
    tags = {"propertyName": "kind", "mapping": {"dog": "Dog"}}
    schemas = {
        "Pet": thing("kind", kind=TEXT) | {"discriminator": tags},
        "Cat": {"allOf": [ref("Pet"), thing("purrs", purrs={"type": "boolean"})]},
        "Dog": {"allOf": [ref("Pet"), thing("trick", trick=TEXT)]},
        "Visit": thing("pets", pets=many(ref("Pet")) | {"minItems": 1}),
    }
    paths = {f"/{it.lower()}/groom": {"post": operation(ref(it), ref(it))} for it in ("Pet", "Visit")}
    for item in paths.values():
        item["post"]["responses"]["400"] = {"description": "Invalid."}
    with launch(str(write(tmp_path, "api.json", source(paths, schemas, "3.1.0")))) as server:
        schemathesis(server, write(tmp_path, "empty.toml", ""), tmp_path, "--max-examples", "15")
