"""The documents that the control API serves: the mocked API's, its own, and a summary of the profile."""

from typing import Any

from mockapi import bundled
from mockapi.fixture.load import document_scopes
from mockapi.fixture.model import ErrorShape
from mockapi.limits.windows import SECOND
from mockapi.pipeline.engine import Engine
from mockapi.pipeline.route import Route
from mockapi.profile import Profile
from mockapi.spec import Document, load_document, read_data

ALWAYS = ("invalid_request", "not_found")
WITH_CREDENTIALS = ("unauthorized", "token_expired", "missing_scope")
WITH_BODY = ("malformed_request", "payload_too_large", "unsupported_media_type")
WITH_KEY = ("idempotency_key_conflict", "idempotency_key_in_use")


def mintable_scopes(profile: Profile) -> list[str]:
    auth = profile.fixture.auth
    scopes = [*document_scopes(profile.document), *auth.scopes, *(it for named in auth.tokens.values() for it in named)]
    families = [scope.partition(":")[0] for scope in scopes if auth.scope_families]
    return list(dict.fromkeys(scopes + families))


def control_document(profile: Profile) -> Document:
    """With the profile's own names as enums, so that validation can list the valid choices."""
    path, fixture = bundled.OPENAPI / "control.yaml", profile.fixture
    data = read_data(path)
    del data["x-shared"]
    choices = {
        "Plan": list(fixture.plans),
        "ReadyMade": list(fixture.sandboxes),
        "Limit": list({name: None for plan in fixture.plans.values() for name in plan.limits}),
        "Error": fixture.codes,
        "Scope": mintable_scopes(profile),
        "OperationId": [it.id for it in profile.document.operations.values() if not it.unimplemented],
    }
    for name, names in choices.items():
        data["components"]["schemas"][name]["enum"] = names
    return load_document(path, data)


def served_document(engine: Engine) -> dict[str, Any]:
    """The mocked API's document, with a response for each refusal that the mock can add to an operation."""
    document = engine.profile.document.published()
    for operation in engine.profile.document.operations.values():
        entry = document["paths"].get(operation.path, {}).get(operation.method.lower())
        if entry is None:
            continue
        responses = entry["responses"] = dict(entry.get("responses", {}))
        for shape in _refusals(engine, engine.route(operation)):
            media_type = shape.content_type.partition(";")[0]
            responses.setdefault(str(shape.status), {"description": "Refused by mockapi.", "content": {media_type: {}}})
    return document


def _refusals(engine: Engine, route: Route) -> list[ErrorShape]:
    fixture, operation = engine.profile.fixture, route.operation
    assert operation
    codes = [*ALWAYS, *(WITH_KEY if route.idempotent else ()), *(() if route.anonymous else WITH_CREDENTIALS)]
    codes += WITH_BODY if "requestBody" in operation.raw else ()
    for plan in fixture.plans.values():
        codes += ["package_limit"] if plan.caps or operation.id in plan.without else []
        for charges in (route.charges(plan, True), route.charges(plan, False)):
            codes += [it.limit.error for it in (*charges.screens, *charges.failed_auth, *charges.ordinary)]
    return [fixture.errors[code] for code in codes]


def summary(engine: Engine) -> dict[str, Any]:
    document, fixture = engine.profile.document, engine.profile.fixture
    plans = [
        {
            "name": plan.name,
            "limits": [
                {"name": it.name, "allow": it.allow, "window": it.window.kind, "error": fixture.errors[it.error].code}
                | {
                    "per": it.window.length / SECOND if it.window.length > 0 else "month",
                    "by": it.by,
                    "counts": it.counts,
                }
                for it in plan.limits.values()
            ],
            "caps": plan.caps,
            "without": plan.without,
            "api": plan.api,
        }
        for plan in fixture.plans.values()
    ]
    errors = [fixture.errors[code] for code in fixture.codes]
    return {
        "title": document.title,
        "default_plan": fixture.default_plan,
        "plans": plans,
        "errors": [{"code": it.code, "status": it.status, "retry": it.retry} for it in errors],
        "scopes": mintable_scopes(engine.profile),
        "operations": [_operation(engine, engine.route(it)) for it in document.operations.values()],
    }


def _operation(engine: Engine, route: Route) -> dict[str, Any]:
    """Its costs are those on the default plan: for each limit, every figure that its rules can give."""
    fixture, operation = engine.profile.fixture, route.operation
    assert operation
    costs = {}
    for charge in route.charges(fixture.plans[fixture.default_plan], True).ordinary:
        rules = [{"cost": it.cost, "when": it.when, "varies": bool(it.plus or it.per_bytes)} for it in charge.costs]
        rules.append({"cost": charge.limit.cost, "when": {}, "varies": False})
        costs[charge.limit.name] = rules[: 1 + next(place for place, rule in enumerate(rules) if not rule["when"])]
    return {
        "id": operation.id,
        "method": operation.method,
        "path": operation.path,
        "summary": operation.summary,
        "scopes": route.subject.scopes,
        "costs": costs,
        "simulated": not operation.unimplemented,
    }
