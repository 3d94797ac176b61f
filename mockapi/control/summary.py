"""A summary of the profile: its plans, errors, scopes and operations."""

from typing import Any

from mockapi.core.time import SECOND
from mockapi.engine.engine import Engine
from mockapi.engine.profile import Profile
from mockapi.engine.route import Route
from mockapi.fixture.load import document_scopes


def mintable_scopes(profile: Profile) -> list[str]:
    auth = profile.fixture.auth
    scopes = [*document_scopes(profile.document), *auth.scopes, *(it for named in auth.tokens.values() for it in named)]
    scopes += profile.fixture.provider.scopes if profile.fixture.provider else ()
    families = [scope.partition(":")[0] for scope in scopes if auth.scope_families]
    return list(dict.fromkeys(scopes + families))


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
        "collections": list(engine.profile.behaviour.keeper.names()),
        "events": list(engine.responders.publisher.event_names),
        "scopes": mintable_scopes(engine.profile),
        "operations": [_operation(engine, engine.routes[it]) for it in document.operations.values()],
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
    }
