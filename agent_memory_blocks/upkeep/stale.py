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

# Text that looks like a relative path: it has a slash or a file extension, and is not part of a URL or a glob.
_PATH = re.compile(
    r"(?<![\w/.:@~$<{*\\-])((?:\.?[\w-][\w.-]*/)+[\w.-]*|[\w-][\w.-]*\.[A-Za-z]\w{0,5})(?![\w/*<{(-]|\.\w)"
)
# A name in backticks, with or without `()` (groups 1 and 2), or a bare name followed by `()` (groups 3 and 4).
_SYMBOL = re.compile(r"`([A-Za-z_][\w.:]{2,100})(\(\))?`|\b([A-Za-z_]\w{2,100})(\(\))")
# camelCase or snake_case, which an ordinary word would not be.
_COMPOUND_NAME = re.compile(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")
_SOURCE_FILE = re.compile(
    r"\.(?:py|[jt]sx?|[cm]js|go|rs|java|kt|rb|php|[ch]|cpp|cs|swift|sh|sql|tf|md|json|toml|ya?ml)$"
)
_SKIPPED_FOLDERS = {".git", ".opencode", "node_modules", ".venv", "venv", "__pycache__"}


class Reference(NamedTuple):
    """A path or a symbol that memory names. `stale --json` prints it under these field names."""

    source: str
    """The block, note or journal entry that names it."""
    file: str
    """The file of that source."""
    kind: str
    value: str


class _MemoryText(NamedTuple):
    """The text of a block, a note or a journal entry."""

    source: str
    file: Path
    text: str
    is_local: bool
    """Whether the text is about this project. Global memory also names files and symbols of other projects."""


class _Repository:
    """Answers which paths and symbols the project has."""

    def __init__(self, store: Store) -> None:
        self._top = store.project.top
        self._root = store.project.root
        self._is_git = store.project.checkout is not None

    @functools.cached_property
    def files(self) -> list[str]:
        """The project's files, as git lists them. Without git, the folder is walked."""
        paths = []
        if self._is_git:
            paths = git.output_lines("-C", self._top, "ls-files", "--cached", "--others", "--exclude-standard")
        if not paths:
            for folder, subfolders, names in os.walk(self._top):
                subfolders[:] = set(subfolders) - _SKIPPED_FOLDERS
                paths += [Path(folder, name).relative_to(self._top).as_posix() for name in names]
        return [name for name in paths if not name.startswith(".opencode/") and os.path.lexists(self._top / name)]

    @functools.cached_property
    def _listing(self) -> str:
        """Every file as `/path/` on a line of its own, so that a substring search matches whole components."""
        return "".join(f"/{name}/\n" for name in self.files)

    def has_path(self, path: str) -> bool:
        """Whether the path exists, either relative to the project's root or as part of a longer path."""
        return (
            any(os.path.lexists(root / path) for root in (self._top, self._root))
            or f"/{path.strip('/')}/" in self._listing
        )

    def ignores(self, path: str) -> bool:
        """Whether git ignores the path. Such a path may be build output that has not been built yet."""
        return self._is_git and bool(git.output_lines("-C", self._top, "check-ignore", "--", path))

    def had_path(self, path: str) -> bool:
        """Whether the path appears in the git history."""
        name = path.strip("/")
        return self._is_git and bool(
            git.output_lines("-C", self._top, "log", "-1", "--format=%h", "--", name, f"*/{name}")
        )

    def missing_symbols(self, symbols: set[str]) -> set[str]:
        """The symbols that no file contains as a whole word."""
        unseen = {symbol.encode(): symbol for symbol in symbols}
        for path in (self._top / name for name in self.files):
            try:
                should_read = (
                    unseen and path.is_file() and not path.is_symlink() and path.stat().st_size <= limits.FILE_BYTES
                )
                data = path.read_bytes() if should_read else b""
            except OSError:
                continue
            for word in list(unseen):
                if word in data and re.search(rb"(?<!\w)" + re.escape(word) + rb"(?!\w)", data):
                    del unseen[word]
        return set(unseen.values())


def _memory_texts(store: Store) -> Iterator[_MemoryText]:
    for block in store.blocks.scan()[0]:
        yield _MemoryText(block.name, block.path, block.redacted_value, block.scope == "project")
    for note in store.notes.scan()[0]:
        yield _MemoryText(f"note {note.id}", note.path, note.text, store.notes.folder_of(note.path).scope == "project")
    for hit in (hit for hit in store.search(Query(limit=limits.PAGE_ENTRIES)).hits if not hit.superseded_by):
        try:
            entry = store.journal.read(hit.id)
        except Refused:
            continue
        yield _MemoryText(
            f"journal {hit.id}", store.journal.path(hit.id), f"{entry.title}\n{entry.body}", bool(entry.project)
        )


def _is_stale_path(repository: _Repository, path: str, text: _MemoryText) -> bool:
    """Whether the path is missing, and was meant as a path in this repository.

    `and/or` and `Node.js` look like paths too, so being missing is not enough.
    """
    if repository.has_path(path) or ".." in path or repository.ignores(path):
        return False
    is_file = bool(_SOURCE_FILE.search(path))
    if is_file and "/" in path and (text.is_local or repository.has_path(path.partition("/")[0])):
        # A first component with a dot in it is a host name, as in `github.com/owner/file.py`.
        return "." not in path.partition("/")[0].lstrip(".")
    return (is_file and text.is_local and f"`{path}`" in text.text and path[0].islower()) or repository.had_path(path)


def find_stale(store: Store) -> list[Reference]:
    """Check what notes list under `verify`, and the paths and symbols in blocks, notes and recent journal entries."""
    repository = _Repository(store)
    stale_paths = []
    symbols = []
    for note in store.notes.scan()[0]:
        source = f"note {note.id}"
        file = str(note.path)
        paths = store.notes.paths_to_verify(note)
        stale_paths += [
            Reference(source, file, "path", path) for path in paths if not os.path.lexists(store.project.top / path)
        ]
        symbols += [
            Reference(source, file, claim.kind, claim.value)
            for claim in note.verify
            if claim.kind != "path" and not claim.root
        ]
    for text in _memory_texts(store):
        prose = re.sub(r"\w+://\S+", " ", text.text)
        paths = list(dict.fromkeys(path.rstrip(".") for path in _PATH.findall(prose)))
        stale_paths += [
            Reference(text.source, str(text.file), "path", path)
            for path in paths
            if _is_stale_path(repository, path, text)
        ]
        for in_backticks, parentheses, bare, _ in _SYMBOL.findall(prose) if text.is_local else ():
            name = re.split("[.:]", in_backticks or bare)[-1]
            looks_like_code = _COMPOUND_NAME.search(name) or (parentheses and len(name) > 3)
            if looks_like_code and not _SOURCE_FILE.search(in_backticks):
                symbols.append(Reference(text.source, str(text.file), "symbol", name))
    missing = repository.missing_symbols({symbol.value for symbol in symbols})
    return list(dict.fromkeys([*stale_paths, *(symbol for symbol in symbols if symbol.value in missing)]))
