import os
import subprocess
import sys

import pytest

from mockapi.spec import FileError, cache, read_data
from tests.support import ROOT, write


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "mockapi"


def kept(key=b"key", content=b"fresh"):
    return cache.cached([key], lambda: content)


def test_yaml_that_was_read_before_needs_no_parser(folder, tmp_path):
    script = (
        "import sys, pathlib, mockapi.spec as s; print(s.read_data(pathlib.Path(sys.argv[1])), 'yaml' in sys.modules)"
    )
    command = [sys.executable, "-c", script, write(tmp_path, "a.yaml", "b: [1, 1.0, no]\na: ~")]
    runs = [subprocess.check_output(command, cwd=ROOT, text=True).strip() for _ in range(2)]

    assert runs == [f"{{'b': [1, 1.0, 'no'], 'a': None}} {parsed}" for parsed in (True, False)]


def test_an_edit_is_seen_even_with_the_same_size_and_time(folder, tmp_path):
    path = write(tmp_path, "a.yaml", "a: 1")
    facts, first = path.stat(), read_data(path)
    path.write_text("a: 2")
    os.utime(path, ns=(facts.st_atime_ns, facts.st_mtime_ns))

    assert (first, read_data(path)) == ({"a": 1}, {"a": 2})


def test_a_lenient_reading_is_not_served_to_a_strict_reader(folder, tmp_path):
    path = write(tmp_path, "a.yaml", "a: 1\na: 2")

    assert read_data(path) == {"a": 2}
    with pytest.raises(FileError, match="twice"):
        read_data(path, unique_keys=True)


def pipe(entry):
    entry.unlink()
    os.mkfifo(entry)


SPOILERS = {
    "changed": lambda entry: entry.write_bytes(entry.read_bytes().replace(b"old", b"odd")),
    "cut": lambda entry: entry.write_bytes(entry.read_bytes()[:-1]),
    "emptied": lambda entry: entry.write_bytes(b""),
    "open to others": lambda entry: entry.chmod(0o666),
    "in an open folder": lambda entry: entry.parent.chmod(0o777),
    "a link": lambda entry: entry.symlink_to(entry.rename(entry.with_suffix(".moved"))),
    "a pipe": pipe,
    "a folder": lambda entry: (entry.unlink(), entry.mkdir()),
}


@pytest.mark.parametrize("how", SPOILERS)
def test_a_spoiled_entry_is_not_used(folder, how):
    assert (kept(content=b"old"), kept()) == (b"old", b"old")
    SPOILERS[how](*folder.iterdir())

    assert kept() == b"fresh"


def test_another_user_s_entry_and_another_key_s_are_not_used(folder, monkeypatch):
    kept(b"other", b"old")
    [other] = folder.iterdir()
    kept(content=b"old")
    [own] = set(folder.iterdir()) - {other}
    other.replace(own)
    assert kept() == b"fresh"

    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert kept(content=b"fresher") == b"fresher"


def test_only_its_owner_can_read_the_cache(folder):
    kept()

    assert [it.stat().st_mode & 0o777 for it in (folder, *folder.iterdir())] == [0o700, 0o600]


def test_a_cache_that_cannot_be_made_is_gone_without(folder):
    folder.parent.write_text("a file is in the way")

    assert kept() == b"fresh"


@pytest.mark.parametrize(("limit", "figure"), [("MAX_ENTRIES", 2), ("MAX_CACHE_BYTES", 2 * (32 + 3))])
def test_the_entry_that_was_used_longest_ago_makes_room(folder, monkeypatch, limit, figure):
    monkeypatch.setattr(cache, limit, figure)
    for key in (b"a", b"b"):
        kept(key, b"old")
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    kept(b"a")
    kept(b"c", b"old")

    assert len(list(folder.iterdir())) == 2
    assert [kept(key) for key in (b"a", b"c", b"b")] == [b"old", b"old", b"fresh"]
