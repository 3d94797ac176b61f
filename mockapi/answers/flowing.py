"""A stream whose events a user's handler yields one by one."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from msgspec import to_builtins

from mockapi.answers.answers import Answers
from mockapi.answers.streams import Script
from mockapi.core.delivery import Delivery
from mockapi.core.reply import Reply, Stream
from mockapi.handlers.call import Call


def flowing(
    answers: Answers,
    values: Iterator[Any] | AsyncIterator[Any],
    call: Call,
    blamed: Callable[[], AbstractContextManager[None]],
) -> Reply:
    """Bytes leave as they are, and any other value must fit the document. `blamed` surrounds the user's code."""
    answer = answers.stream(call.request.headers.get("accept", "")[:1000])
    streamer, chat = answer.streamer, answers.chat

    async def pieces() -> AsyncGenerator[bytes | Delivery]:
        last = None
        with blamed():
            async for value in values if isinstance(values, AsyncIterator) else _each(values):
                last = streamer.events.of(value if type(value) is bytes else to_builtins(value, str_keys=True))
                if type(last) is not bytes and (problem := streamer.events.problem(last)):
                    raise ValueError(f"Its event breaks the document. {problem}")
                yield streamer.events.write(chat.named(last) if chat else last)
        for event in chat.ending(last) if chat else ():
            yield event

    reply = answer.streamed(Script((), 0))
    reply.stream = Stream(pieces(), reply.stream.pace if reply.stream else 0, close=getattr(values, "close", None))
    return reply


async def _each(values: Iterator[Any]) -> AsyncGenerator[Any]:
    for value in values:
        yield value
