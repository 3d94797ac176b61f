"""Read YAML and JSON files into plain JSON data."""

import gc
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
lazy import json

import msgspec

from mockapi.spec.cache import cached
from mockapi.spec.errors import FileError
from mockapi.spec.outline import is_deeper, outline
lazy from mockapi.spec.yaml12 import parse_yaml

MAX_FILE_BYTES = 64 * 1024 * 1024
MAX_FILE_DEPTH = 128


class Content(msgspec.Struct, frozen=True):
    data: Any
    text: bytes
    """The same as JSON with no spaces, which is many times faster to search than the data is to walk."""


def read_data(path: Path, *, unique_keys: bool = False) -> Any:
    """The content of a YAML 1.2 or JSON file. A repeated key's last value wins, unless `unique_keys` refuses it."""
    return read_content(path, unique_keys=unique_keys).data


def read_content(path: Path, *, unique_keys: bool = False, cached_from: int = 0) -> Content:
    """YAML of fewer than `cached_from` bytes is parsed every time."""
    content = read_bytes(path)
    try:
        is_json = path.suffix.lower() == ".json"
        text = _json(content, unique_keys) if is_json else _yaml(content, unique_keys, cached_from)
        with collector_paused():
            return Content(msgspec.json.decode(text), text)
    except (ValueError, msgspec.DecodeError) as error:
        as_utf8(path, content)
        raise FileError(f"{path}: {error}") from None


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise FileError(f"{path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_FILE_BYTES:
        raise FileError(f"{path}: the file is larger than {MAX_FILE_BYTES >> 20} MiB")
    return content.removeprefix(BOM_UTF8)


def as_utf8(path: Path, content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError as error:
        cause = f"{_line(content, error.start)}: this is not UTF-8 text; save the file as UTF-8"
        raise FileError(f"{path}: {cause}") from None


def nests_deeper(value: Any, limit: int) -> bool:
    """Whether arrays and objects are nested more than `limit` deep."""
    return is_deeper(outline(msgspec.json.encode(value)), limit)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Parsing makes many containers and no garbage, so collections during it are wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _line(content: bytes, offset: int) -> str:
    return f"line {content.count(b'\n', 0, offset) + 1}"


def _json(content: bytes, unique_keys: bool) -> bytes:
    too_deep = ValueError(f"nested more than {MAX_FILE_DEPTH} levels deep")
    try:
        text = msgspec.json.format(content, indent=-1)
    except RecursionError:
        raise too_deep from None
    except msgspec.DecodeError as error:
        cause, offset, *_ = *re.split(r" \(byte (\d+)\)", str(error).removeprefix("JSON is malformed: ")), len(content)
        raise ValueError(f"{_line(content, int(offset))}: not valid JSON: {cause}") from None
    if is_deeper(outline(text), MAX_FILE_DEPTH):
        raise too_deep
    if unique_keys:
        json.loads(text, object_pairs_hook=_refuse_repeats)
    return text


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f'the key "{key}" is given twice')


def _yaml(content: bytes, unique_keys: bool, cached_from: int) -> bytes:
    def as_json() -> bytes:
        with collector_paused():
            return msgspec.json.encode(parse_yaml(content.decode(), unique_keys=unique_keys, max_depth=MAX_FILE_DEPTH))

    if len(content) < cached_from:
        return as_json()
    # The parser's own text is part of the key, so that no other release's reading of a file is ever served.
    parser = Path(__file__).with_name("yaml12.py").read_bytes()
    return cached((parser, bytes((unique_keys, MAX_FILE_DEPTH)), content), as_json)
