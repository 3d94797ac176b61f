"""Keep the outcome of slow parsing between runs, under a hash of all that it depends on.

An entry is data behind a checksum. One that is damaged, or that another user could have written, is not used, and a
cache that cannot be written is gone without.
"""

import os
import stat
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

MAX_CACHE_BYTES = 128 * 1024 * 1024
MAX_ENTRIES = 512

_SUFFIX = ".parsed"


def cached(inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    name = sha256(b"".join(sha256(each).digest() for each in inputs)).hexdigest() + _SUFFIX
    folder = _open_folder()
    if folder is None:
        return make()
    try:
        if (content := _read(folder, name)) is None:
            content = make()
            with suppress(OSError):
                _write(folder, name, content)
        return content
    finally:
        os.close(folder)


def _open_folder() -> int | None:
    """Entries are reached through this descriptor, so the folder cannot be swapped once it has been checked."""
    try:
        home = Path(os.environ.get("XDG_CACHE_HOME", ""))
        path = (home if home.is_absolute() else Path.home() / ".cache") / "mockapi"
        path.mkdir(0o700, parents=True, exist_ok=True)
        folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    except OSError, RuntimeError:
        return None
    if _is_private(os.fstat(folder)):
        return folder
    os.close(folder)
    return None


def _is_private(facts: os.stat_result) -> bool:
    return facts.st_uid == os.geteuid() and not facts.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _checksum(name: str, content: bytes) -> bytes:
    return sha256(name.encode() + sha256(content).digest()).digest()


def _read(folder: int, name: str) -> bytes | None:
    def opener(path: str, flags: int) -> int:
        return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)

    with suppress(OSError), open(name, "rb", opener=opener) as file:
        facts = os.fstat(file.fileno())
        if _is_private(facts) and stat.S_ISREG(facts.st_mode) and facts.st_size <= MAX_CACHE_BYTES:
            checksum, content = file.read(32), file.read()
            if checksum == _checksum(name, content):
                with suppress(OSError):
                    os.utime(file.fileno())
                return content
    return None


def _write(folder: int, name: str, content: bytes) -> None:
    """Others who share the folder see the whole entry or none of it."""
    if len(content) > MAX_CACHE_BYTES // 2:
        return
    _make_room(folder, len(content) + 32)
    draft = os.urandom(8).hex() + _SUFFIX
    with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, 0o600, dir_fd=folder)) as file:
        file.writelines((_checksum(name, content), content))
    os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)


def _make_room(folder: int, size: int) -> None:
    """The entries that were used longest ago go."""
    entries = [(it.stat(follow_symlinks=False), it.name) for it in os.scandir(folder) if it.name.endswith(_SUFFIX)]
    for count, (facts, name) in enumerate(sorted(entries, key=lambda entry: -entry[0].st_mtime_ns), 2):
        size += facts.st_size
        if size > MAX_CACHE_BYTES or count > MAX_ENTRIES:
            os.unlink(name, dir_fd=folder)
