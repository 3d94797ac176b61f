"""Put a refusal under the status, and into the shape, that the document declares for it."""

from typing import Any

import msgspec

from mockapi.answers.answers import Answer, Answers
from mockapi.answers.meanings import RETRY_FLAGS
from mockapi.core.reply import PHRASES, Reply
from mockapi.core.wording import plain
from mockapi.spec import Operation
from mockapi.spec.media import essence, is_json
from mockapi.spec.schemas import Schemas
lazy from mockapi.answers.meanings import STATUSES, meaning

_TEXTS = ("message", "msg", "detail", "details", "description", "errormessage", "errordescription", "error", "errors")
_CODES = ("code", "errorcode", "type", "errortype", "reason")
_FIELDS = ("field", "param", "parameter", "property")
_FIELDS_IN_A_LIST = ("name", "path", "pointer")


def declared_status(operation: Operation, code: str, status: int) -> int:
    """Where both are declared for bad input, 400 is for what cannot be read and 422 for what breaks a rule."""
    declared = operation.raw["responses"]
    is_422 = status == 400 and "422" in declared and (code == "invalid_request" or "400" not in declared)
    return 422 if is_422 else status


def can_carry(answer: Answer) -> bool:
    """Whether a refusal can be put in this answer's media type."""
    return essence(answer.media_type or "").endswith(("/json", "+json", "xml", "plain"))


def reshape(answers: Answers, reply: Reply) -> Reply:
    """`reply` has the plain body {code, message, ...}. Whatever of it the declared schema leaves room for is kept."""
    response = answers.operation.refusal(reply.status)
    if response is None:
        return reply
    answer, ours = answers.negotiate(reply.status, ""), msgspec.json.decode(reply.body)
    sent = {name.lower() for name in reply.headers}
    for name, header in response.get("headers", {}).items():
        if header.get("required") and name.lower() not in sent and name in answer.headers:
            reply.headers[name] = answer.headers[name]
    if not can_carry(answer):
        return reply
    value = _body(answer, ours, reply) if answer.schema or is_json(answer.media_type or "") else ours["message"]
    return Reply(answer.reply(value).body, reply.status, answer.media_type, reply.headers)


def _body(answer: Answer, ours: dict[str, Any], reply: Reply) -> Any:
    schemas, schema, sample = answer.schemas, answer.schema, answer.value(0)
    if not schemas.members(schema) and schemas.fits(ours, schema, "response"):
        return ours
    facts = ours | {"status": reply.status, "wait": reply.headers.get("Retry-After")}
    filled = _filled(schemas, schema, sample, "message", facts)
    if type(filled) is dict:
        spare = {name: value for name, value in ours.items() if name not in schemas.members(schema)}
        if any(ours["message"] == each for each in filled.values()):
            spare.pop("message", None)
        if schemas.fits(filled | spare, schema, "response"):
            return filled | spare
    return filled if schemas.fits(filled, schema, "response") else sample


def _filled(schemas: Schemas, schema: Any, model: Any, name: str, facts: dict[str, Any]) -> Any:
    """The sample, with each member whose name we know told the truth. None if there is nothing true to say."""
    if type(model) is dict:
        required = {each for form in schemas.forms(schema) for each in form.get("required", ())}
        filled = {}
        for key in dict.fromkeys((*model, *schemas.flat(schema).get("properties", ()))):
            each, is_needed = model.get(key), key in required and key in model
            is_record = type(each) is dict and "id" in each and plain(key) not in _TEXTS
            if is_needed or not is_record:
                value = _filled(schemas, schemas.member(schema, key), each, plain(key), facts)
                if is_needed or value not in (None, {}, []):
                    filled[key] = each if value is None else value
        return filled
    if type(model) is list:
        if name == "loc" and "field" in facts:
            return [facts["in"], *filter(None, facts["field"].split("."))]
        problems = [
            facts | each | {"message": f"{each['field'] or each['in']} {each['message']}"}
            for each in facts.get("errors", ())
        ]
        if not model or not (problems or name in _TEXTS):
            return None
        items = [_filled(schemas, schemas.items(schema), model[0], name, each) for each in problems or [facts]]
        return items if schemas.fits(items, schema, "response") else None
    if chosen := meaning(schemas, schema, name, facts["status"], facts["code"]):
        return chosen
    for choice in _choices(name, model, facts):
        if choice is not None and schemas.fits(choice, schema, "response"):
            return choice
    return model if name in (*_CODES, *STATUSES) and "enum" in schemas.flat(schema) else None


def _choices(name: str, model: Any, facts: dict[str, Any]) -> tuple[Any, ...]:
    if name in _TEXTS:
        return (facts["message"],)
    if name in _CODES:
        return (facts["status"],) if type(model) is int else (facts["code"], facts["code"].upper(), facts["status"])
    if name in STATUSES:
        return facts["status"], str(facts["status"]) if str(model).isdecimal() else "error"
    if name in _FIELDS:
        return (facts.get("field") or facts.get("errors", [{}])[0].get("field") or None,)
    if name in _FIELDS_IN_A_LIST:
        return (facts.get("field"),)
    if name in RETRY_FLAGS:
        return (model,)
    if name == "retryafter":
        return (int(facts["wait"]) if str(facts["wait"]).isdecimal() else None,)
    return ({"title": PHRASES.get(facts["status"]), "success": False, "ok": False, "global": False}.get(name),)
