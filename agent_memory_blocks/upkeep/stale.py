"""Find the paths and symbols that memory names and the repository no longer has."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git, limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.store import Store

_PATH = re.compile(
    r"(?<![\w/.:@~$<{*\\-])((?:\.?[\w-][\w.-]*/)+[\w.-]*|[\w-][\w.-]*\.[A-Za-z]\w{0,5})(?![\w/*<{(-]|\.\w)"
)
_CODE = re.compile(r"`([A-Za-z_][\w.:]{2,100})(\(\))?`|\b([A-Za-z_]\w{2,100})(\(\))")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")
_SOURCE_FILE = re.compile(
    r"\.(?:py|[jt]sx?|[cm]js|go|rs|java|kt|rb|php|[ch]|cpp|cs|swift|sh|sql|tf|md|json|toml|ya?ml)$"
)
_SKIPPED = {".git", ".opencode", "node_modules", ".venv", "venv", "__pycache__"}


class Reference(NamedTuple):
    source: str
    file: str
    kind: str
    value: str


class _Text(NamedTuple):
    source: str
    file: Path
    text: str
    is_local: bool
    """Whether it is about this project. Global memory also names what other projects have."""


class _Repository:
    def __init__(self, store: Store) -> None:
        self._top, self._root, self._is_git = store.project.top, store.project.root, store.project.checkout is not None

    @functools.cached_property
    def files(self) -> list[str]:
        found = (
            git.ask("-C", self._top, "ls-files", "--cached", "--others", "--exclude-standard") if self._is_git else []
        )
        for folder, inner, names in os.walk(self._top) if not found else ():
            inner[:] = set(inner) - _SKIPPED
            found += [Path(folder, name).relative_to(self._top).as_posix() for name in names]
        return [name for name in found if not name.startswith(".opencode/") and os.path.lexists(self._top / name)]

    @functools.cached_property
    def _listing(self) -> str:
        return "".join(f"/{name}/\n" for name in self.files)

    def has_path(self, path: str) -> bool:
        """From the root, or as the end of a longer one."""
        return (
            any(os.path.lexists(root / path) for root in (self._top, self._root))
            or f"/{path.strip('/')}/" in self._listing
        )

    def ignores(self, path: str) -> bool:
        """What a build makes may just not be built."""
        return self._is_git and bool(git.ask("-C", self._top, "check-ignore", "--", path))

    def had_path(self, path: str) -> bool:
        name = path.strip("/")
        return self._is_git and bool(git.ask("-C", self._top, "log", "-1", "--format=%h", "--", name, f"*/{name}"))

    def missing(self, symbols: set[str]) -> set[str]:
        left = {symbol.encode(): symbol for symbol in symbols}
        for path in (self._top / name for name in self.files):
            try:
                is_plain = (
                    left and path.is_file() and not path.is_symlink() and path.stat().st_size <= limits.FILE_BYTES
                )
                data = path.read_bytes() if is_plain else b""
            except OSError:
                continue
            for word in [w for w in left if w in data and re.search(rb"(?<!\w)" + re.escape(w) + rb"(?!\w)", data)]:
                del left[word]
        return set(left.values())


def _texts(store: Store) -> Iterator[_Text]:
    for block in store.blocks.scan()[0]:
        yield _Text(block.name, block.path, block.shown, block.scope == "project")
    for note in store.notes.scan()[0]:
        yield _Text(f"note {note.id}", note.path, note.text, store.notes.folder_of(note.path).scope == "project")
    for hit in (hit for hit in store.search(Query(limit=limits.PAGE_ENTRIES)).hits if not hit.superseded_by):
        try:
            entry = store.journal.read(hit.id)
        except Refused:
            continue
        yield _Text(
            f"journal {hit.id}", store.journal.path(hit.id), f"{entry.title}\n{entry.body}", bool(entry.project)
        )


def _is_gone(repository: _Repository, path: str, text: _Text) -> bool:
    """`and/or` and `Node.js` look like paths too, so it takes a sign that this one was meant for the repository."""
    if repository.has_path(path) or ".." in path or repository.ignores(path):
        return False
    is_file = bool(_SOURCE_FILE.search(path))
    if is_file and "/" in path and (text.is_local or repository.has_path(path.partition("/")[0])):
        return "." not in path.partition("/")[0].lstrip(".")
    return (is_file and text.is_local and f"`{path}`" in text.text and path[0].islower()) or repository.had_path(path)


def find_stale(store: Store) -> list[Reference]:
    repository, found, symbols = _Repository(store), [], []
    for note in store.notes.scan()[0]:
        source, file = f"note {note.id}", str(note.path)
        paths = store.notes.paths_to_verify(note)
        found += [
            Reference(source, file, "path", path) for path in paths if not os.path.lexists(store.project.top / path)
        ]
        symbols += [Reference(source, file, c.kind, c.value) for c in note.verify if c.kind != "path" and not c.root]
    for text in _texts(store):
        prose = re.sub(r"\w+://\S+", " ", text.text)
        paths = list(dict.fromkeys(path.rstrip(".") for path in _PATH.findall(prose)))
        found += [Reference(text.source, str(text.file), "path", p) for p in paths if _is_gone(repository, p, text)]
        for quoted, called, bare, _ in _CODE.findall(prose) if text.is_local else ():
            name = re.split("[.:]", quoted or bare)[-1]
            if (_COMPOUND.search(name) or (called and len(name) > 3)) and not _SOURCE_FILE.search(quoted):
                symbols.append(Reference(text.source, str(text.file), "symbol", name))
    gone = repository.missing({symbol.value for symbol in symbols})
    return list(dict.fromkeys([*found, *(symbol for symbol in symbols if symbol.value in gone)]))
