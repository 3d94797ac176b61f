"""The mocked API's document as it is served."""

from collections.abc import Mapping
from typing import Any

from mockapi.answers.accept import SSE
from mockapi.answers.answers import Answers
from mockapi.engine.engine import Engine
from mockapi.engine.route import Route
from mockapi.fixture.model import ErrorShape
from mockapi.limits.template import variables
from mockapi.spec import operations_in
from mockapi.spec.files import collector_paused
from mockapi.spec.media import essence

ALWAYS = ("invalid_request", "not_found")
WITH_CREDENTIALS = ("unauthorized", "token_expired", "missing_scope")
AT_OAUTH = ("invalid_grant", "invalid_client")
WITH_UPSTREAM = ("bad_gateway", "gateway_timeout")
WITH_BODY = ("malformed_request", "payload_too_large", "unsupported_media_type")
WITH_KEY = ("idempotency_key_conflict", "idempotency_key_in_use")
KNOWN = {"code": "string", "message": "string", "detail": "string", "status": "integer", "status_text": "string"}
"""The variables that every error has, and their types."""


@collector_paused()
def served_document(engine: Engine) -> dict[str, Any]:
    """The mocked API's document, with each answer and refusal that the mock can add to an operation."""
    profile, document = engine.profile, engine.profile.document.published()
    bodies = {
        it.code: {} if isinstance(it.body, str) else _schema_of(it.body) for it in profile.fixture.errors.values()
    }
    for entry in operations_in(document):
        operation, responses = profile.document.operations[entry["operationId"]], entry["responses"]
        route = engine.routes[operation]
        _add_answers(responses, profile.behaviour.answers(operation), route)
        for status, shape in profile.behaviour.undeclared(operation, _refusals(engine, route)):
            declared = responses.get(str(status)) or operation.refusal(status) or {}
            responses[str(status)] = _also(declared, shape, bodies[shape.code])
    return document


def _add_answers(responses: dict[str, Any], answers: Answers, route: Route) -> None:
    status, operation = answers.status, answers.operation
    if operation.response(status) is None:
        responses[str(status)] = {"description": "Done."}
    if route.etag and operation.method in ("GET", "HEAD"):
        responses.setdefault("304", {"description": "Not changed since `If-None-Match`."})
    if answers.chat or SSE in map(essence, answers.stream_types):
        responses.setdefault("204", {"description": "`Last-Event-ID` names the last event."})
    if answers.chat and not (answers.stream_types and answers.chat.fits):
        declared = responses.get(str(status)) or operation.response(status) or {}
        content = {name: it for name, it in declared.get("content", {}).items() if essence(name) != SSE}
        responses[str(status)] = declared | {"content": content | {SSE: {"schema": {"type": "string"}}}}


def _refusals(engine: Engine, route: Route) -> list[str]:
    fixture, operation = engine.profile.fixture, route.operation
    assert operation
    codes = [*ALWAYS, *(WITH_KEY if route.idempotent else ()), *(() if route.anonymous else WITH_CREDENTIALS)]
    codes += WITH_BODY if "requestBody" in operation.raw else ()
    codes += ["precondition_failed"] if route.etag or (fixture.etags and operation.method != "GET") else ()
    codes += WITH_UPSTREAM if engine.settings.upstream else ()
    codes += AT_OAUTH if fixture.provider and any(it.listed is operation for it in fixture.provider.endpoints) else ()
    for plan in fixture.plans.values():
        codes += ["package_limit"] if plan.caps or operation.id in plan.without else []
        for charges in (route.charges(plan, True), route.charges(plan, False)):
            codes += [it.limit.error for it in (*charges.screens, *charges.failed_auth, *charges.ordinary)]
    return [it for it in dict.fromkeys(codes) if it in fixture.errors]


def _also(response: dict[str, Any], shape: ErrorShape, schema: dict[str, Any]) -> dict[str, Any]:
    """A response that a refusal fits too. What it declared stays, since `Prefer` and pinned answers send that."""
    response = {"description": "Refused by mockapi."} | response
    if "headers" in response and not shape.generic:
        response["headers"] = {name: each | {"required": False} for name, each in response["headers"].items()}
    if shape.body is None:
        return response
    content, media_type = response.get("content", {}), essence(shape.content_type)
    media_type = next((it for it in content if essence(it) == media_type), media_type)
    if media_type in content:
        known = content[media_type].get("schema", {})
        choices = known["anyOf"] if type(known) is dict and known.keys() == {"anyOf"} else [known]
        schema = known if schema in choices else {"anyOf": [*choices, schema]}
    return response | {"content": content | {media_type: content.get(media_type, {}) | {"schema": schema}}}


def _is_choice(template: Any) -> bool:
    return isinstance(template, Mapping) and "$by" in template


def _is_known(template: Any) -> bool:
    return type(template) is str and set(variables(template)) <= KNOWN.keys()


def _schema_of(template: Any) -> dict[str, Any]:
    """What a template can give. A member is left out when one of its variables has no value."""
    if _is_choice(template):
        return {}
    if isinstance(template, Mapping):
        unsure = (name for name, it in template.items() if (type(it) is str or _is_choice(it)) and not _is_known(it))
        sure = sorted(template.keys() - set(unsure))
        members = {name: _schema_of(each) for name, each in template.items()}
        return {"type": "object", "required": sure, "properties": members}
    if isinstance(template, list):
        return {"type": "array"}
    if not isinstance(template, str) or "$" not in template:
        return {"const": template}
    name = template.strip("${}")
    return {"type": KNOWN[name]} if name in KNOWN else {} if name.isidentifier() else {"type": "string"}
