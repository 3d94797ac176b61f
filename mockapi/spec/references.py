"""A document's files as they were written, and what each reference in them points at. Nothing here is changed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin

import msgspec

from mockapi.spec.errors import FileError
from mockapi.spec.files import Content, as_utf8, read_bytes, read_content
from mockapi.spec.reach import DATA_SUFFIXES, why_out_of_reach

MAX_HOPS = 100
CACHED_BYTES = 16_384
"""A document may have thousands of smaller files, which parse quickly and would crowd the cache."""

Place = tuple[Any, Path]
"""A node, and the file that it is in."""

_TEXT = rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_NEEDING_AN_INDEX = (b"id", b"self", b"anchor", b"dynamicRef", b"dynamicAnchor")


class Unresolved(Exception):
    pass


def is_ref(node: Any) -> bool:
    return type(node) is dict and type(node.get("$ref")) is str


class Sources:
    def __init__(self, path: Path, content: Content, ref_root: Path | None, warn: Callable[[str], None]) -> None:
        self.path, self.root = path.resolve(), content.data
        self.files = [path]
        """Every file that was read, or that would have been if it were there."""
        self._listed = {self.path}
        self._ref_root, self._warn = ref_root, warn
        self._contents: dict[Path, Any] = {self.path: self.root}
        self._targets: dict[tuple[str, Path], Place] = {}
        self._by_uri: dict[str, Place] = {}
        self._scopes: dict[int, str] = {}
        """The base URI of each node that lies under an `$id` or a `$self`."""
        self.is_plain = self._is_self_contained(content.text)
        """Whether every reference is a pointer into this file that leads somewhere, so that none needs a warning."""
        if not self.is_plain:
            self._index(self.root, self.path)

    def targets(self) -> list[Place]:
        """What the references that have been looked up point at."""
        return list(self._targets.values())

    def follow(self, node: Any, file: Path, where: str) -> Place:
        """To the end of a chain of references. A broken one gives None, and a warning."""
        try:
            return self._follow(node, file)
        except Unresolved as cause:
            self.ignore(where, f"$ref {node['$ref']}", cause)
            return None, file

    def ignore(self, where: str, what: str, cause: Unresolved) -> None:
        self._warn(f"{where}: {what} is ignored: {cause}")

    def look_up(self, ref: str, holder: Any, file: Path, hops: int = 0) -> Place:
        """`holder` is the object in which `ref` is written. Raises `Unresolved`."""
        if self._by_uri and (named := self._by_identity(ref, holder, file, hops)):
            return named
        if (place := self._targets.get((ref, file))) is None:
            address, _, pointer = ref.partition("#")
            target = self._locate(address, file) if address else file
            content = self.root if target is self.path else self._content(target)
            place = self._targets[ref, file] = self._descend(content, target, pointer, hops)
        return place

    def external_value(self, address: str, file: Path) -> Any:
        """Data from a YAML or JSON file, and text from any other. Raises `Unresolved`."""
        target = self._locate(address.partition("#")[0], file) if address[:1] != "#" else file
        if target.suffix.lower() in DATA_SUFFIXES:
            return self.look_up(address, None, file)[0]
        try:
            return as_utf8(target, read_bytes(target))
        except FileError as error:
            raise Unresolved(error) from None

    def _is_self_contained(self, text: bytes) -> bool:
        found = set(re.findall(rb'\$([a-zA-Z]++)":(%b)' % _TEXT, text))
        if any(word in _NEEDING_AN_INDEX for word, _ in found) or b'externalValue":"' in text:
            return False
        pointers = [each for word, each in found if word == b"ref"]
        for after in text.split(b'mapping":{')[1:]:
            targets = re.findall(b":(%b)" % _TEXT, after[: after.find(b"}")])
            pointers += [each for each in targets if b"/" in each or b"." in each]
        try:
            for ref in msgspec.json.decode(b"[" + b",".join(pointers) + b"]"):
                if not ref.startswith("#/"):
                    return False
                node = self.look_up(ref, None, self.path)[0]
                if is_ref(node) and node["$ref"].startswith("#/"):
                    self._follow(node, self.path)
        except Unresolved, msgspec.DecodeError:
            return False
        return True

    def _follow(self, node: Any, file: Path, hops: int = 0) -> Place:
        while is_ref(node):
            if (hops := hops + 1) > MAX_HOPS:
                raise Unresolved("it leads only to other references")
            node, file = self.look_up(node["$ref"], node, file, hops)
        return node, file

    def _locate(self, address: str, file: Path) -> Path:
        if re.match(r"[a-zA-Z][\w+.-]+:|//", address):
            raise Unresolved("remote references are never fetched")
        try:
            target = (file.parent / unquote(address).replace("\\", "/")).resolve()
        except OSError, ValueError:
            raise Unresolved("that is not a file's name") from None
        if target not in self._contents:
            if cause := why_out_of_reach(target, self.path, self._ref_root):
                raise Unresolved(cause)
            if target not in self._listed:
                self._listed.add(target)
                self.files.append(target)
            if not target.is_file():
                raise Unresolved(f"there is no file {target}")
        return target

    def _content(self, file: Path) -> Any:
        if file not in self._contents:
            try:
                self._contents[file] = read_content(file, cached_from=CACHED_BYTES).data
            except FileError as error:
                self._contents[file] = Unresolved(error)
            self._index(self._contents[file], file)
        if isinstance(content := self._contents[file], Unresolved):
            raise Unresolved(*content.args)
        return content

    def _descend(self, node: Any, file: Path, pointer: str, hops: int) -> Place:
        if pointer[:1] not in ("", "/"):
            if anchored := self._by_uri.get(f"{file.as_uri()}#{pointer}"):
                return anchored
            raise Unresolved(f'no schema has the anchor "{pointer}"')
        for step in (unquote(pointer) if "%" in pointer else pointer).split("/")[1:]:
            step = step.replace("~1", "/").replace("~0", "~") if "~" in step else step
            if type(node) is dict and step not in node:
                node, file = self._follow(node, file, hops)
            try:
                node = node[int(step) if type(node) is list else step]
            except LookupError, TypeError, ValueError:
                raise Unresolved(f'{file.name} has no "{step}" there') from None
        if node is self.root or (node and node is self.root.get("paths")):
            raise Unresolved("it leads to the document itself")
        return node, file

    def _index(self, content: Any, file: Path) -> None:
        """Note what has a URI of its own: the file's `$self`, and each `$id` and anchor."""
        own = file.as_uri()
        nodes = [(content, own)]
        for node, base in nodes:
            if type(node) is dict:
                if type(name := node.get("$id", node.get("$self"))) is str:
                    self._by_uri.setdefault(uri := _joined(base, name).rstrip("#"), (node, file))
                    base = uri.partition("#")[0]
                for anchor in (node.get("$anchor"), node.get("$dynamicAnchor")):
                    if type(anchor) is str:
                        self._by_uri.setdefault(f"{base}#{anchor}", (node, file))
                        self._by_uri.setdefault(f"{own}#{anchor}", (node, file))
                if base is not own:
                    self._scopes[id(node)] = base
            if type(node) is dict or type(node) is list:
                nodes += [
                    (it, base) for it in (node.values() if type(node) is dict else node) if type(it) in (dict, list)
                ]

    def _by_identity(self, ref: str, holder: Any, file: Path, hops: int) -> Place | None:
        """Authors who give a schema an `$id` often still point from the file's root, so a miss here is not final."""
        for base in (self._scopes.get(id(holder)), file.as_uri()):
            address, _, pointer = (uri := _joined(base or "", ref)).partition("#")
            if pointer[:1] not in ("", "/") and uri in self._by_uri:
                return self._by_uri[uri]
            if address in self._by_uri:
                try:
                    return self._descend(*self._by_uri[address], pointer, hops)
                except Unresolved:
                    if not ref.startswith("#"):
                        raise
        return None


def _joined(base: str, ref: str) -> str:
    try:
        return base + ref if ref.startswith("#") else urljoin(base, ref)  # `urljoin` knows nothing of `urn:`
    except ValueError:
        return ref
