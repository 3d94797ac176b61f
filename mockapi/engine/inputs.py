"""Decoding and validating a call's input, and matching rules against it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec

from mockapi.core.errors import ApiError
from mockapi.handlers.call import Call
from mockapi.limits.limit import Rule
from mockapi.spec import Invalid, MalformedBody, UnsupportedMedia

R = TypeVar("R", bound=Rule)


def decode(call: Call) -> None:
    """A cost can depend on the input, so this may run before admission. Its verdict waits for `validate`."""
    if call.decoded:
        return
    call.decoded = True
    call.params = {}
    fixture, request = call.sandbox.fixture, call.request
    size = int(request.headers.get("content-length") or 0)
    if size > fixture.max_body:
        detail = f"The body is larger than the limit of {fixture.max_body} bytes."
        call.bad_input = ApiError("payload_too_large", detail, limit=fixture.max_body, actual=size)
        return
    try:
        inputs = call.operation.decode(request, call.path_params, strict=fixture.strict_parameters)
        call.params, call.body = inputs.params, inputs.body
    except Invalid as problem:
        call.bad_input = call.engine.profile.behaviour.reject(call, problem.violations)
    except MalformedBody as problem:
        coding = request.headers.get("content-encoding", "identity")
        detail = str(problem) if coding == "identity" else f"The body has the encoding {coding}. Send it uncompressed."
        call.bad_input = ApiError("malformed_request", detail)
    except UnsupportedMedia as problem:
        sent, supported = problem.content_type, problem.supported
        detail = f"The body is {sent or 'of no stated type'}, and must be {' or '.join(supported)}."
        call.bad_input = ApiError("unsupported_media_type", detail, content_type=sent, supported=supported)


def validate(call: Call) -> None:
    decode(call)
    if call.bad_input:
        raise call.bad_input


def value_of(call: Call, name: str) -> Any:
    """A parameter, or else a member of the body. Dots lead into nested members."""
    decode(call)
    if name in call.params:
        return call.params[name]
    value = call.body
    for step in name.split("."):
        value = value.get(step) if isinstance(value, Mapping) else None
    return value


def first_match[R: Rule](call: Call, rules: Iterable[R]) -> R | None:
    for rule in rules:
        if all(_same(value_of(call, name), wanted) for name, wanted in rule.when.items()):
            return rule
    return None


def _same(value: Any, wanted: Any) -> bool:
    return bool(value == wanted) or str(value) == str(wanted)


def body_digest(call: Call) -> str | None:
    """Equal for equal content, whatever the spacing, the order of members or the multipart boundary."""
    if call.digest is None and (raw := call.request.body):
        content_type = call.request.headers.get("content-type", "")
        if "boundary=" in content_type:
            boundary = content_type.partition("boundary=")[2].partition(";")[0].strip('" ')
            parts = _between(raw, b"--" + boundary.encode())
            raw = b"".join(sorted(blake2b(part).digest() for part in parts)) or raw
        elif "urlencoded" in content_type:
            raw = b"&".join(sorted(raw.split(b"&"), key=lambda pair: pair.partition(b"=")[0]))
        elif "json" in content_type:
            with suppress(msgspec.MsgspecError, RecursionError, UnicodeError):
                raw = msgspec.json.encode(msgspec.json.decode(raw), order="sorted")
        call.digest = blake2b(raw, digest_size=12).hexdigest()
    return call.digest


def _between(data: bytes, mark: bytes) -> Iterator[memoryview]:
    """What lies between each mark and the next, without copying it."""
    start = data.find(mark)
    while start >= 0 and (end := data.find(mark, start + len(mark))) >= 0:
        yield memoryview(data)[start + len(mark) : end]
        start = end
