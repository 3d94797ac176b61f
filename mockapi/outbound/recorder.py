"""`--record`: the upstream's answers as a fixture. The file is replaced whole, so a kill never leaves half of one."""

import asyncio
import logging
import os
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from msgspec import json, to_builtins

from mockapi.core import bundled
from mockapi.core.reply import Reply
from mockapi.core.settings import Settings, parse_limit
from mockapi.fixture.model import Fixture
from mockapi.handlers import Call
from mockapi.outbound.redaction import Redactor
from mockapi.spec import Document, FileError

MARK = {"x-recorded-by": "mockapi"}
MARKED = rb"""(?m)^[\s{]*["']?x-recorded-by["']?\s*:\s*["']?mockapi["']?,?\s*$"""
MAX_BYTES = 48 * 2**20
SAVED_AT_ONCE = 2**20
"""A larger file is saved once a second, and when the server stops."""

log = logging.getLogger("mockapi")


class Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Dumper, text: str) -> yaml.ScalarNode:
    """PyYAML would leave `1e3` and `0o7` bare, which YAML 1.2 reads as numbers."""
    style = "|" if "\n" in text else '"' if re.fullmatch(r"[-+.\d][\d.eEo+-]*", text) else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


Dumper.add_representer(str, _represent_text)


class Recorder:
    def __init__(self, document: Document, fixture: Fixture, settings: Settings, added: Mapping[str, str]) -> None:
        """An earlier recording stays until there is a call to record."""
        self._document, self._added, self._name = document, added, settings.record
        self._path = Path(settings.record or "").expanduser().resolve()
        self._is_json = self._path.suffix.lower() == ".json"
        self._head = MARK | _source(document, settings, self._path.parent)
        self._stubs = [self._spelt(it) for it in to_builtins(fixture.stubs)]
        self._size, self._runs = sum(map(len, self._stubs)), count(1)
        self._timer: asyncio.TimerHandle | None = None
        try:
            if self._path in {it.resolve() for it in (*fixture.files, *document.files)}:
                raise FileExistsError(0, "It is being served. Record to another file")
            self._replace(self._path.read_bytes() if self._is_recording() else self._content())
        except OSError as problem:
            raise FileError(f"--record: {self._name}: {problem.strerror}.") from None

    def begin(self, call: Call, own_base: str, credentials: Sequence[str], reply: Reply) -> Callable[[bytes], None]:
        """Gives what takes the answer's whole body."""
        scratch = call.sandbox.scratch
        run = scratch.get("run") or scratch.setdefault("run", next(self._runs))

        def record(body: bytes) -> None:
            if self._size > MAX_BYTES:
                return
            redactor = Redactor(self._document, call, credentials, self._added)
            match, answer = redactor.match(own_base), redactor.answer(reply, body)
            stub = {"match": redactor.finished(match), "exact": True} | ({"run": run} if run > 1 else {})
            self._add(self._spelt(stub | redactor.finished(answer)))

        return record

    def save(self) -> None:
        self._timer = None
        try:
            self._is_recording()
            self._replace(self._content())
        except OSError as problem:
            log.error("--record: %s: %s.", self._name, problem.strerror)

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
            self.save()

    def _add(self, stub: bytes) -> None:
        self._size += len(stub)
        if self._size > MAX_BYTES:
            log.error("--record: %s has reached its limit of %d MiB, and takes no more.", self._name, MAX_BYTES >> 20)
            return
        self._stubs.append(stub)
        if self._size <= SAVED_AT_ONCE:
            self.save()
        elif not self._timer:
            self._timer = asyncio.get_running_loop().call_later(1, self.save)

    def _is_recording(self) -> bool:
        """False if there is nothing to lose. Raises `OSError` for anything else that is not ours."""
        if not self._path.exists() or (self._path.is_file() and not self._path.stat().st_size):
            return False
        if self._path.is_file():
            with self._path.open("rb") as file:
                if re.search(MARKED, file.read(4096).removeprefix(b"\xef\xbb\xbf")):
                    return True
        raise FileExistsError(0, "It exists, and mockapi did not record it. Record to another file")

    def _replace(self, content: bytes) -> None:
        draft = self._path.with_name(f".{self._path.name}.{os.getpid()}.tmp")
        try:
            draft.unlink(missing_ok=True)
            with draft.open("xb") as file:
                file.write(content)
            draft.replace(self._path)
        finally:
            draft.unlink(missing_ok=True)

    def _content(self) -> bytes:
        if self._is_json:
            return _as_json(self._head)[:-2] + b',\n  "stubs": [\n' + b",\n".join(self._stubs) + b"\n]\n}\n"
        return _as_yaml(self._head) + (b"stubs:\n" if self._stubs else b"stubs: []\n") + b"".join(self._stubs)

    def _spelt(self, stub: dict[str, Any]) -> bytes:
        return _as_json(stub) if self._is_json else _as_yaml([stub])


def _source(document: Document, settings: Settings, folder: Path) -> dict[str, Any]:
    """The keys by which the recording serves the same document under the same limits."""

    def named(name: str, built_in: Mapping[str, Path]) -> str:
        is_file = name.lower() not in (*built_in, "none")
        return Path(name).resolve().relative_to(folder, walk_up=True).as_posix() if is_file else name

    is_document = Path(settings.target).resolve() in {it.resolve() for it in document.files}
    keys = {
        "version": 1,
        "spec" if is_document else "extends": named(settings.target, bundled.profiles()),
        "dialect": settings.dialect and named(settings.dialect, bundled.dialects()),
        "limits": dict(map(parse_limit, settings.limit)),
        "default_plan": settings.plan,
    }
    return {name: it for name, it in keys.items() if it}


def _as_yaml(value: Any) -> bytes:
    text: bytes = yaml.dump(value, Dumper=Dumper, sort_keys=False, allow_unicode=True, width=120, encoding="utf-8")
    return text.removesuffix(b"...\n") if text.endswith(b"\n...\n") else text


def _as_json(value: Any) -> bytes:
    return json.format(json.encode(value))
