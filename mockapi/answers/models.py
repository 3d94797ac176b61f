"""A language model's answer, as OpenAI and Anthropic send it whole and as they stream it.

The events are worked out from the whole answer, so both say the same, whoever made that answer.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from msgspec import Struct

from mockapi.answers.events import DONE
from mockapi.spec.keywords import as_text

Json = dict[str, Any]
Cut = Callable[[Any], list[str]]
TEXT = "The harbor is quiet this morning, and the first boats are already out."
CREATED = 1_764_547_200


class Model(Struct, frozen=True):
    style: str
    path: str
    """How the vendor's own path ends."""
    marker: tuple[str, str]
    """The member by which a whole answer names its kind."""
    whole: Json
    events: Callable[[Json, Json, Cut], Iterator[Any]]
    """Given the whole answer and the request's body."""


def cutter(count: int | None) -> Cut:
    """Cuts text into words, or into `count` pieces if it is long enough."""

    def cut(text: Any) -> list[str]:
        text = text if type(text) is str else ""
        if count is None:
            return re.findall(r"\s*[^\s,]+,?|[\s,]", text)
        pieces = min(count, len(text))
        return [text[a:b] for a, b in pairwise(len(text) * it // pieces for it in range(pieces + 1))] if text else []

    return cut


def _objects(value: Any) -> list[Json]:
    return [it for it in value if type(it) is dict] if type(value) is list else []


def _object(value: Any) -> Json:
    return value if type(value) is dict else {}


def _chat(whole: Json, request: Json, cut: Cut) -> Iterator[Any]:
    is_chat = whole.get("object") != "text_completion"
    wants_usage = _object(request.get("stream_options")).get("include_usage") is True
    head = {"id": "chatcmpl-1", "created": CREATED, "model": request.get("model", "model")}
    head |= {it: whole[it] for it in (*head, "service_tier", "system_fingerprint") if it in whole}
    head |= {"object": "chat.completion.chunk" if is_chat else "text_completion"}
    head |= {"usage": None} if wants_usage else {}
    tokens = 0
    for index, choice in enumerate(_objects(whole.get("choices"))):
        message = _object(choice.get("message"))
        steps: list[Json] = [{"text": it} for it in cut(choice.get("text"))]
        steps = [{"delta": it} for it in _deltas(message, cut)] if is_chat else steps
        reason = choice.get("finish_reason") or ("tool_calls" if message.get("tool_calls") else "stop")
        tokens += len(steps)
        last: Json = {"delta": {}} if is_chat else {"text": ""}
        for step in (*steps, last | {"finish_reason": reason}):
            yield {"data": head | {"choices": [{"index": index, "logprobs": None, "finish_reason": None} | step]}}
    if wants_usage:
        usage = whole.get("usage") or {"prompt_tokens": 9, "completion_tokens": tokens, "total_tokens": 9 + tokens}
        yield {"data": head | {"choices": [], "usage": usage}}
    yield DONE


def _deltas(message: Json, cut: Cut) -> Iterator[Json]:
    yield {"role": message.get("role", "assistant"), "content": None if message.get("content") is None else ""}
    for name in ("content", "refusal"):
        yield from ({name: it} for it in cut(message.get(name)))
    for index, tool in enumerate(_objects(message.get("tool_calls"))):
        function = _object(tool.get("function"))
        yield {"tool_calls": [{"type": "function"} | tool | {"index": index, "function": function | {"arguments": ""}}]}
        for piece in cut(function.get("arguments")):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _named(kind: str, **members: Any) -> Json:
    return {"event": kind, "data": {"type": kind} | members}


def _response(whole: Json, request: Json, cut: Cut) -> Iterator[Any]:
    begun = whole | {"status": "in_progress", "output": []}
    begun = {name: it for name, it in begun.items() if name not in ("usage", "output_text")}
    steps: list[tuple[str, Json]] = [("created", {"response": begun}), ("in_progress", {"response": begun})]
    for index, item in enumerate(_objects(whole.get("output"))):
        steps += [(kind, {"output_index": index} | members) for kind, members in _item(item, cut)]
    steps.append(
        (whole["status"] if whole.get("status") in ("failed", "incomplete") else "completed", {"response": whole})
    )
    return (_named(f"response.{kind}", **members, sequence_number=n) for n, (kind, members) in enumerate(steps))


def _item(item: Json, cut: Cut) -> Iterator[tuple[str, Json]]:
    own, kind = {"item_id": item.get("id", "")}, item.get("type")
    empty: dict[Any, Json] = {"message": {"content": []}, "function_call": {"arguments": ""}}
    yield "output_item.added", {"item": item | empty[kind] | {"status": "in_progress"} if kind in (*empty,) else item}
    if kind == "function_call":
        yield from (("function_call_arguments.delta", own | {"delta": it}) for it in cut(item.get("arguments")))
        yield "function_call_arguments.done", own | {it: item.get(it) for it in ("name", "arguments")}
    for index, part in enumerate(_objects(item.get("content")) if kind == "message" else ()):
        at = own | {"content_index": index}
        event, name = ("refusal", "refusal") if part.get("type") == "refusal" else ("output_text", "text")
        more: Json = {"logprobs": []} if name == "text" else {}
        yield "content_part.added", at | {"part": part | {name: ""}}
        yield from ((f"{event}.delta", at | {"delta": it} | more) for it in cut(part.get(name)))
        yield f"{event}.done", at | {name: part.get(name)} | more
        yield "content_part.done", at | {"part": part}
    yield "output_item.done", {"item": item}


def _message(whole: Json, request: Json, cut: Cut) -> Iterator[Any]:
    usage = {"input_tokens": 9, "output_tokens": 1} | _object(whole.get("usage"))
    ending = {"stop_reason": whole.get("stop_reason") or "end_turn", "stop_sequence": whole.get("stop_sequence")}
    begun = whole | dict.fromkeys(ending) | {"content": [], "usage": usage | {"output_tokens": 1}}
    yield _named("message_start", message=begun)
    for index, block in enumerate(_objects(whole.get("content"))):
        deltas: list[Json] = []
        if "input" in block:
            deltas = [{"type": "input_json_delta", "partial_json": it} for it in cut(as_text(block["input"]))]
            block = block | {"input": {}}
        for name in ("text", "thinking", "signature"):
            if name in block:
                pieces = [block[name]] if name == "signature" else cut(block[name])
                deltas += [{"type": f"{name}_delta", name: it} for it in pieces]
                block = block | {name: ""}
        yield _named("content_block_start", index=index, content_block=block)
        yield from (_named("content_block_delta", index=index, delta=it) for it in deltas)
        yield _named("content_block_stop", index=index)
    yield _named("message_delta", delta=ending, usage=usage)
    yield _named("message_stop")


def models() -> list[Model]:
    usage = {"prompt_tokens": 9, "completion_tokens": 13, "total_tokens": 22}
    head = {"id": "cmpl-1", "created": CREATED, "model": "model", "usage": usage}
    choice = {"index": 0, "finish_reason": "stop", "logprobs": None}
    said = choice | {"message": {"role": "assistant", "content": TEXT, "refusal": None}}
    part = {"type": "output_text", "text": TEXT, "annotations": [], "logprobs": []}
    tokens = {"input_tokens": 9, "output_tokens": 13}
    details = {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 0}}
    response = {
        "id": "resp_1",
        "created_at": CREATED,
        "model": "model",
        "status": "completed",
        "output": [{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}],
        "usage": tokens | details | {"total_tokens": 22},
        "error": None,
        "incomplete_details": None,
        "instructions": None,
        "metadata": {},
        "tools": [],
        "tool_choice": "auto",
        "parallel_tool_calls": True,
        "temperature": 1,
        "top_p": 1,
    }
    message = {"id": "msg_1", "role": "assistant", "model": "model", "content": [{"type": "text", "text": TEXT}]}
    message_end = {"stop_reason": "end_turn", "stop_sequence": None, "usage": tokens}
    chat = head | {"id": "chatcmpl-1", "choices": [said]}
    return [
        Model("openai", "/chat/completions", ("object", "chat.completion"), chat, _chat),
        Model(
            "openai",
            "/completions",
            ("object", "text_completion"),
            head | {"choices": [choice | {"text": TEXT}]},
            _chat,
        ),
        Model("openai", "/responses", ("object", "response"), response, _response),
        Model("anthropic", "/messages", ("type", "message"), message | message_end, _message),
    ]
