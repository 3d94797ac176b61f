"""The answer that a stub gives."""

from collections.abc import Mapping
from typing import Any

from mockapi.answers.answers import Answers
from mockapi.core.reply import JSON, Reply
from mockapi.core.wording import not_one_of
from mockapi.spec.media import is_json


def stub_reply(answers: Answers, asked: Mapping[str, Any], seed: int) -> Reply:
    """Raises `ValueError` for an answer that breaks the document, unless the stub is `unchecked`."""
    operation, checked = answers.operation, not asked.get("unchecked")
    status = asked.get("status", operation.success_status)
    if checked and status != operation.success_status and operation.response(status) is None:
        raise ValueError(not_one_of(status, "a status of this operation", operation.raw["responses"]))
    answer = answers.negotiate(status, "")
    if "body" not in asked:
        reply = (answer.example(asked["example"]) if "example" in asked else answer.static(seed)).copy()
    else:
        value = merged(answer.value(seed), asked["body"]) if answer.media_type else asked["body"]
        if checked and is_json(answer.media_type or JSON) and not answer.schemas.fits(value, answer.schema, "response"):
            error = next(answer.schemas.validator(answer.schema, "response").iter_errors(value))
            raise ValueError(f"At /{'/'.join(map(str, error.instance_path))}, {error.message[-200:]}.")
        reply = answer.reply(value).copy() if answer.media_type else Reply.json(value, status)
    for name, text in asked.get("headers", {}).items():
        reply.set_header(name, text)
    return reply


def merged(sample: Any, given: Any) -> Any:
    """Objects merge member by member, and each item of a list over the sample's first."""
    if type(sample) is dict and type(given) is dict:
        return sample | {name: merged(sample.get(name), value) for name, value in given.items()}
    if type(sample) is list and type(given) is list and sample:
        return [merged(sample[0], it) for it in given]
    return given
