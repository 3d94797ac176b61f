"""The Python functions in the file that a fixture names under `handlers`."""

import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isawaitable, isfunction, signature
from pathlib import Path
from traceback import extract_tb
from typing import Any

from msgspec import Struct, to_builtins

from mockapi.answers.answers import Answers
from mockapi.answers.behaviour import Handler
from mockapi.answers.flowing import flowing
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
            if isawaitable(result):
                return wait(call, result)
            return usual(call) if result is None else self._reply(result, call, answers)

        async def wait(call: Call, pending: Awaitable[Any]) -> Any:
            with self._blamed():
                result = await pending
            result = usual(call) if result is None else self._reply(result, call, answers)
            return await result if isawaitable(result) else result

        return handle

    def _reply(self, result: Any, call: Call, answers: Answers) -> Reply:
        """A `Reply` goes as it is. A plain value must fit the document, and a generator's are a stream's events."""
        if isinstance(result, Reply):
            return result
        if isinstance(result, Iterator | AsyncIterator):
            return flowing(answers, result, call, self._blamed)
        answer = answers.accepted(call)
        with self._blamed():
            value = result if isinstance(result, bytes) else to_builtins(result, str_keys=True)
            if is_json(answer.media_type or "") and not answer.is_stream:
                for error in answer.schemas.validator(answer.schema, "response").iter_errors(value):
                    place = "/".join(map(str, error.instance_path))
                    raise ValueError(f"Its answer breaks the document at /{place}: {error.message[-200:]}")
            return answer.reply(value)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except ApiError:
            raise
        except (Exception, SystemExit) as error:
            raise ApiError("internal_error", _located(error, self.path, self.line), crashed=True) from None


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
