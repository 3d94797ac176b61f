"""The Python functions in the file that a fixture names under `handlers`."""

import re
import sys
from asyncio import CancelledError, current_task
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isfunction, signature
from itertools import chain, islice
from pathlib import Path
from traceback import extract_tb
from types import CoroutineType
from typing import Any

from msgspec import Struct, to_builtins

from mockapi.answers.answers import Answers
from mockapi.answers.behaviour import Handler
from mockapi.answers.flowing import flowing
from mockapi.core.absent import ABSENT
from mockapi.core.wording import guess, plain
from mockapi.handlers import ApiError, Call, Reply
from mockapi.spec import Document
from mockapi.spec.media import is_json


class OwnHandler(Struct, frozen=True):
    function: Callable[[Call], Any]
    path: Path
    line: int

    def before(self, usual: Handler, answers: Answers) -> Handler:
        """A function that returns None has only checked or changed something, and the usual handler answers."""

        def handle(call: Call) -> Any:
            with self._blamed():
                result = self.function(call)
                if isinstance(result, Iterator):
                    result = _started(result)
            if isinstance(result, Awaitable | AsyncIterator) and not isinstance(result, Reply):
                return wait(call, result)
            return usual(call) if result is None else self._reply(result, call, answers)

        async def wait(call: Call, pending: Awaitable[Any] | AsyncIterator[Any]) -> Any:
            with self._blamed():
                result = await (_started_later(pending) if isinstance(pending, AsyncIterator) else pending)
            result = usual(call) if result is None else self._reply(result, call, answers)
            return await result if type(result) is CoroutineType else result

        return handle

    def _reply(self, result: Any, call: Call, answers: Answers) -> Reply:
        """A `Reply` goes as it is. A plain value must fit the document, and a generator's are a stream's events."""
        if isinstance(result, Reply):
            with self._blamed():
                return _sendable(result)
        if isinstance(result, Iterator | AsyncIterator):
            return flowing(answers, result, call, self._blamed)
        answer = answers.accepted(call)
        with self._blamed():
            value = result if isinstance(result, bytes) else to_builtins(result, str_keys=True)
            if is_json(answer.media_type or "") and not answer.is_stream:
                for error in answer.schemas.validator(answer.schema, "given").iter_errors(value):
                    place = "/".join(map(str, error.instance_path))
                    raise ValueError(f"Its answer breaks the document at /{place}: {error.message[-200:]}")
            return answer.reply(value)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except ApiError as error:
            error.detail = None if error.detail is None else str(error.detail)
            raise
        except (Exception, SystemExit, CancelledError) as error:
            if isinstance(error, CancelledError) and (task := current_task()) and task.cancelling():
                raise
            raise ApiError("internal_error", _located(error, self.path, self.line), crashed=True) from None


def _started(events: Iterator[Any]) -> Iterator[Any]:
    """Up to its first event a generator runs inside the call, so it can still refuse that."""
    first = list(islice(events, 1))
    return (it for it in chain(first, events))


async def _started_later(events: AsyncIterator[Any]) -> AsyncIterator[Any]:
    first = await anext(events, ABSENT)

    async def all_of_them() -> AsyncIterator[Any]:
        if first is not ABSENT:
            yield first
            async for event in events:
                yield event

    return all_of_them()


def _sendable(reply: Reply) -> Reply:
    body = reply.body.encode() if isinstance(reply.body, str) else reply.body
    if not isinstance(body, bytes) or reply.status not in range(200, 600):
        raise TypeError("A Reply takes bytes or text, then a status from 200 to 599. For a value, use Reply.json.")
    sendable = Reply(body, reply.status, reply.content_type, {}, reply.repeated, reply.stream)
    for name, value in reply.headers.items():
        if not re.fullmatch(r"(?!(?i:content-length|transfer-encoding)$)[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ValueError(f"A Reply cannot have the header {name!r}.")
        sendable.set_header(name, str(value))
    return sendable


def load_handlers(path: Path, document: Document, problems: list[str]) -> dict[str, OwnHandler]:
    """By operation id. A function's name is the id, whatever the case and punctuation of either."""
    spec = spec_from_file_location("mockapi_handlers", path.with_suffix(".py"))
    assert spec
    module = sys.modules[spec.name] = module_from_spec(spec)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))  # an import could find stale bytecode
    except (Exception, SystemExit) as error:
        problems.append(_located(error, path, getattr(error, "lineno", None)))
        return {}
    ids = {plain(name): name for name in document.operations}
    handlers = {}
    for name, function in vars(module).items():
        if name.startswith("_") or not isfunction(function):
            continue
        handler = OwnHandler(function, path, function.__code__.co_firstlineno)
        where = f"{path}: line {handler.line}: {name}"
        if operation := name if name in document.operations else ids.get(plain(name)):
            handlers[operation] = handler
            try:
                signature(function).bind(None)
            except TypeError:
                problems.append(f"{where} must take one argument, the call.")
        elif function.__module__ == module.__name__:
            advice = guess(name, document.operations) or " Begin a helper's name with an underscore."
            document.warnings.append(f"{where} is named for no operation.{advice}")
    return handlers


def _located(error: BaseException, path: Path, line: int | None) -> str:
    """The last line of the user's file that the error passed through, and its cause."""
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)] or [line]
    return f"{path}: {f'line {lines[-1]}: ' if lines[-1] else ''}{type(error).__name__}: {error}"
