"""One small API, in the form that each server needs: bearer auth, a 1.5 KB list, and a validated write."""

import json
from uuid import UUID

TOKEN = "bench-token"
BOUNDLESS = 10**9
PARCELS = [
    {
        "id": f"pcl_{number:08}",
        "recipient": f"Warehouse door number {number}",
        "callback": f"https://depot.example.test/hooks/{number}",
        "service": "express",
        "grams": 250,
        "insured": True,
        "state": "packed",
        "route": ["rotterdam", "antwerp", "lille"],
        "labels": ["fragile", "dry"],
        "created": "2030-01-01T00:00:00Z",
    }
    for number in range(7)
]
PAGE, CREATED = {"data": PARCELS[:6], "more": False}, PARCELS[6]
NEW_PARCEL = {
    "type": "object",
    "required": ["recipient", "callback", "grams"],
    "additionalProperties": False,
    "properties": {
        "recipient": {"type": "string", "minLength": 1, "maxLength": 100},
        "callback": {"type": "string", "pattern": "^https?://"},
        "service": {"type": "string", "enum": ["express", "economy"]},
        "grams": {"type": "integer", "minimum": 1, "maximum": 30000},
        "labels": {"type": "array", "maxItems": 10, "items": {"type": "string"}},
    },
}
HEADERS = {
    "X-RateLimit-Limit": "1000",
    "X-RateLimit-Remaining": "999",
    "X-RateLimit-Reset": "1893456060",
    "X-Quota-Limit": "100000",
    "X-Quota-Remaining": "99999",
    "X-Request-Id": "req_00000001",
}
AUTH = {"Authorization": f"Bearer {TOKEN}"}
GET = ("GET", "/parcels?limit=6", None, AUTH)
_SENT = {"recipient": "Dock 4", "callback": "https://depot.example.test/hooks/4", "grams": 900, "labels": ["dry"]}
POST = ("POST", "/parcels", json.dumps(_SENT), AUTH | {"Content-Type": "application/json"})


def document():
    def response(example):
        headers = {name: {"schema": {"type": "string"}, "example": value} for name, value in HEADERS.items()}
        content = {"application/json": {"schema": {"type": "object"}, "example": example}}
        return {"description": "Done.", "headers": headers, "content": content}

    limit = {"name": "limit", "in": "query", "schema": {"type": "integer", "minimum": 1, "maximum": 100}}
    body = {"required": True, "content": {"application/json": {"schema": NEW_PARCEL}}}
    operations = {
        "get": {"operationId": "listParcels", "parameters": [limit], "responses": {"200": response(PAGE)}},
        "post": {"operationId": "createParcel", "requestBody": body, "responses": {"201": response(CREATED)}},
    }
    return {
        "openapi": "3.0.3",
        "info": {"title": "Parcels", "version": "1"},
        "security": [{"bearer": []}],
        "paths": {"/parcels": operations},
        "components": {"securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}}},
    }


def mockapi():
    """All six headers are live: two limits and a request id."""
    return {
        "spec": "openapi.yaml",
        "limits": {
            "minute": {"allow": BOUNDLESS, "per": "minute", "by": "token"},
            "month": {"allow": 2 * BOUNDLESS, "per": "month", "counts": "successes"},
        },
        "headers": {
            "X-Quota-Limit": {"value": "$limit", "of": "month"},
            "X-Quota-Remaining": {"value": "$remaining", "of": "month"},
        },
        "request_id": {"format": "req_xxxxxxxx"},
        "sandboxes": {"default": {"token": TOKEN}},
    }


def mocklimit():
    names = {part: f"x-ratelimit-{part}" for part in ("limit", "remaining", "reset")}
    limit = {"dimension": "requests", "limit": BOUNDLESS, "window_seconds": 60, "headers": names}
    policy = {"strategy": "fixed_window", "limits": [limit], "scope": "api_key", "response_latency_ms": [0, 0]}
    return {"policies": {"all": policy}, "endpoints": {"/parcels": {"methods": ["GET", "POST"], "policy": "all"}}}


def wiremock():
    templated = HEADERS | {
        "Content-Type": "application/json",
        "X-RateLimit-Remaining": "{{randomInt lower=1 upper=999}}",
        "X-RateLimit-Reset": "{{now offset='60 seconds' format='unix'}}",
        "X-Request-Id": "{{randomValue length=12 type='ALPHANUMERIC'}}",
    }

    def stub(method, matchers, status, body):
        auth = {name: {"equalTo": value} for name, value in AUTH.items()}
        answer = {"status": status, "headers": templated, "body": _compact(body), "transformers": ["response-template"]}
        return {"request": {"method": method, "urlPath": "/parcels", "headers": auth, **matchers}, "response": answer}

    return {
        "mappings": [
            stub("GET", {"queryParameters": {"limit": {"matches": "[0-9]+"}}}, 200, PAGE),
            stub("POST", {"bodyPatterns": [{"matchesJsonSchema": json.dumps(NEW_PARCEL)}]}, 201, CREATED),
        ]
    }


def mockoon():
    ids = (str(UUID(int=number, version=4)) for number in range(1, 99))

    def rule(target, modifier, operator, value):
        return {"target": target, "modifier": modifier, "operator": operator, "value": value, "invert": False}

    def route(method, check, status, body):
        headers = [{"key": name, "value": value} for name, value in HEADERS.items()]
        rules = [rule("header", "Authorization", "equals", AUTH["Authorization"]), check]
        good = {"statusCode": status, "body": _compact(body), "headers": headers, "rules": rules, "default": False}
        bad = {"statusCode": 400, "body": "{}", "headers": [], "rules": [], "default": True}
        plain = {"rulesOperator": "AND", "disableTemplating": True, "bodyType": "INLINE", "latency": 0}
        responses = [{"uuid": next(ids), **plain, **it} for it in (good, bad)]
        return {"uuid": next(ids), "type": "http", "method": method, "endpoint": "parcels", "responses": responses}

    routes = [
        route("get", rule("query", "limit", "regex", "^[0-9]+$"), 200, PAGE),
        route("post", rule("body", "", "valid_json_schema", "NewParcel"), 201, CREATED),
    ]
    return {
        "uuid": next(ids),
        "lastMigration": 33,
        "name": "Parcels",
        "cors": False,
        "routes": routes,
        "rootChildren": [{"type": "route", "uuid": it["uuid"]} for it in routes],
        "headers": [{"key": "Content-Type", "value": "application/json"}],
        "data": [{"uuid": next(ids), "id": "newp", "name": "NewParcel", "value": json.dumps(NEW_PARCEL)}],
    }


def _compact(value):
    return json.dumps(value, separators=(",", ":"))
