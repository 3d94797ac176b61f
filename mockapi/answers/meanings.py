"""Which of the values that an error's member may have is the one that means its status."""

import re
from typing import Any

from mockapi.core.reply import PHRASES
from mockapi.core.wording import plain
from mockapi.spec.schemas import Schemas

STATUSES = ("status", "statuscode", "httpstatus", "httpstatuscode")
RETRY_FLAGS = ("retryable", "retriable", "shouldretry", "isretryable", "canretry", "transient")

# The most telling first, and without case or punctuation.
_BY_STATUS = {
    400: "badrequest invalidrequest validation invalidargument invalidparam invalidinput malformed invalid",
    401: "unauthenticated authentication unauthori[sz]ed (invalid|missing|bad)(apikey|token|key|cred|auth) auth token",
    402: "paymentrequired payment billing card funds credit",
    403: "forbidden permission accessdenied scope notallowed notauthori[sz]ed authori[sz]ation denied",
    404: "notfound resourcemissing nosuch notexist unknown(?!$|error) missing$",
    405: "methodnotallowed method",
    406: "notacceptable",
    408: "timeout",
    409: "conflict alreadyexists duplicate exists aborted",
    410: "gone deleted",
    412: "precondition conflict",
    413: "toolarge toobig size",
    415: "mediatype contenttype unsupported",
    422: "unprocessable validation invalidrequest invalidargument invalidparam invalidinput badrequest invalid",
    429: "ratelimit toomany throttl slowdown exhausted quota limitexceeded",
    500: "internal servererror apierror unexpected backend server",
    501: "notimplemented unimplemented",
    502: "badgateway upstream",
    503: "unavailable overloaded maintenance",
    504: "gatewaytimeout timeout deadline",
}
_BY_CODE = {
    "quota_exceeded": "quota usagelimit",
    "package_limit": "planlimit plan upgrade subscription",
    "token_expired": "expired",
    "missing_scope": "scope",
    "suspended": "suspended",
    "malformed_request": "malformed parse invalidjson",
    "idempotency_key_conflict": "idempoten",
    "invalid_cursor": "cursor",
}
_PHRASED = ("title", "error", "message", "detail")
_NEUTRAL = "^error$ generic general ^other ^unknown(error)?$ clienterror apierror failed"
_NAMES = r"error|errors|.*(code|type|reason|status|category|kind)|name|id|title|message|slug"


def meaning(schemas: Schemas, schema: Any, name: str, status: int, code: str = "") -> Any:
    """None if the member has no list of values, or none of them says anything of a status."""
    listed = [
        it for form in schemas.forms(schema) for it in ([form["const"]] if "const" in form else form.get("enum", ()))
    ]
    if len(listed) < 2 or not re.fullmatch(_NAMES, plain(name)):
        return None
    values = {plain(str(it)): it for it in listed if schemas.fits(it, schema, "response")}
    own = [f"^{plain(code)}$", *_BY_CODE.get(code, "").split(), rf"(?<!\d){status}(?!\d)"]
    usual = 400 if status < 500 else 500
    for word in (*own, *_BY_STATUS.get(status, "").split(), *_BY_STATUS[usual].split(), f"^{usual}$"):
        if found := [it for it in values if re.search(word, it)]:
            return values[min(found, key=len)]
    neutral = (it for word in _NEUTRAL.split() for text, it in values.items() if re.search(word, text))
    return next(neutral, None)


def truthful(schemas: Schemas, schema: Any, value: Any, status: int, is_made: bool, name: str = "") -> Any:
    """A sample of an error that does not speak of another status, as one that several statuses share may."""
    is_made = is_made and schemas.flat(schema).keys().isdisjoint(("example", "examples", "default"))
    if type(value) is dict:
        return {
            key: truthful(schemas, schemas.member(schema, key), it, status, is_made, key) for key, it in value.items()
        }
    if type(value) is list:
        return [truthful(schemas, schemas.items(schema), it, status, is_made, name) for it in value]
    if type(value) is bool and plain(name) in RETRY_FLAGS:
        return status in (408, 425, 429) or status >= 500
    is_phrase = name in _PHRASED and type(value) is str and (is_made or value in PHRASES.values())
    if is_phrase and schemas.fits(phrase := PHRASES.get(status, value), schema, "response"):
        return phrase
    is_status = plain(name) in STATUSES or (
        plain(name) == "code" and (is_made or re.fullmatch(r"[45]\d\d", str(value)))
    )
    if is_status and str(value).isdecimal() and schemas.fits(type(value)(status), schema, "response"):
        return type(value)(status)
    if any(re.search(it, plain(str(value))) for it in _BY_STATUS.get(status, "").split()):
        return value
    return meaning(schemas, schema, name, status) or value
