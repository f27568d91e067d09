"""Remove a text, an entry or a session for good: from the files, the history, the state and the index."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.base.files.write import append_json, flush_folder, read_json
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.base.text_locations import PurgeMethod, locations_purged_by
from agent_memory_blocks.records.history import Log, Version
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.sessions import log as session_log
from agent_memory_blocks.sessions.reader import read_header
from agent_memory_blocks.store import Store

# A bare word, so that a header stays valid YAML.
MARK = "PURGED"
_LEAST_CHARS = 3
# A session's notes are cut short, so they may hold only the text's beginning.
_PREFIX_CHARS = 16
_STRUCTURE = re.compile(r"(?im)^(?:(?:limit|read[_-]?only|created|supersedes|retracts)[ \t]*:.*|[\w-]+(?=:))")


class Finding(NamedTuple):
    place: str
    detail: str
    remove: Callable[[], None] | None
    """None where a person has to do it."""


def pattern_of(text: str) -> re.Pattern[str]:
    """Whatever its case, and however it is wrapped or quoted in a header."""
    words = (re.escape(word).replace("'", "''?") for word in text.split())
    return re.compile(r"\s+".join(words), re.IGNORECASE)


def _delete(*paths: Path) -> None:
    for path in paths:
        path.resolve().unlink(missing_ok=True)
        path.unlink(missing_ok=True)
        flush_folder(path.parent)


def scrubbed(data: bytes, pattern: re.Pattern[str]) -> bytes:
    """A header keeps its keys, and the values that say how the file behaves."""
    parsed = document.parse(data)
    kept = [match.span() for match in _STRUCTURE.finditer(parsed.header.source)]

    def in_header(match: re.Match[str]) -> str:
        return match[0] if any(start <= match.start() and match.end() <= end for start, end in kept) else MARK

    header = pattern.sub(in_header, parsed.header.source)
    return parsed.encoding.encode(parsed.opening + header + parsed.closing + pattern.sub(MARK, parsed.source))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _files_purged_by(store: Store, method: PurgeMethod) -> list[Path]:
    return [path for folder in locations_purged_by(store.paths, method) for path in folder.rglob("*") if path.is_file()]


def _copies(store: Store, pattern: re.Pattern[str]) -> Iterator[Finding]:
    """State that is simply deleted: a session then gets its standing text anew."""
    for path in _files_purged_by(store, "delete"):
        if path.suffix == ".tmp" or any(map(pattern.search, _strings(read_json(path)))):
            yield Finding(str(path), "what an agent session was shown", functools.partial(_delete, path))


class TextPurge:
    def __init__(self, store: Store, text: str) -> None:
        if len(text.strip()) < _LEAST_CHARS - (not text.isascii()):
            raise Refused(f"That text is too short to purge safely. Give at least {_LEAST_CHARS} characters.")
        self._store, self.pattern = store, pattern_of(text)
        self._prefix = pattern_of(text.strip()[:_PREFIX_CHARS])
        self.audit = {"purged": "text"}

    def findings(self) -> Iterator[Finding]:
        for path in self._files():
            yield from self._in_file(path)
        for folder, path in self._store.all_notes.all_files():
            if not folder.is_ours and self._is_in_bytes(path):
                yield Finding(str(path), "another tool's file, which we never change; edit it by hand", None)
        for log in (log for root in locations_purged_by(self._store.paths, "history") for log in Log.all_of(root)):
            if (last := log.last()) and self.pattern.search(last.file):
                yield Finding(f"history of {last.file}", "all of it, as the name has the text", log.delete)
            elif versions := [version for version in log.versions() if self._hidden(version) != version]:
                detail = count(len(versions), "version")
                yield Finding(
                    f"history of {versions[-1].file}", detail, functools.partial(self._rewrite, log, versions)
                )
        for path in _files_purged_by(self._store, "logs"):
            if found := sum(self._in_line(line) != line for line in session_log.read(path)):
                place = f"session {read_header(path).id or path.name}"
                yield Finding(place, count(found, "event"), functools.partial(self._rewrite_session, path))
        yield from _copies(self._store, self._prefix)

    def _in_line(self, line: dict[str, Any]) -> dict[str, Any]:
        """Only what was said: the rest holds the log together."""
        said = {key: self.pattern.sub(MARK, str(line[key])) for key in ("text", "command", "branch") if key in line}
        if isinstance(line.get("files"), list):
            return line | said | {"files": [self.pattern.sub(MARK, str(file)) for file in line["files"]]}
        return line | said

    def _rewrite_session(self, path: Path) -> None:
        logs = self._store.logs._replace(folder=path.parent)
        with logs.held(limits.LOCK_SECONDS):
            logs.rewrite(path, list(map(self._in_line, session_log.read(path))))

    def _files(self) -> list[Path]:
        """Those of every project that this store has seen, and editors' backups beside them."""
        store = self._store
        roots = [Path(place.root) for place in store.identity().known_projects.known.values()]
        projects: list[Project] = [store.project, *(locate(root) for root in roots if root.is_dir())]
        found = _files_purged_by(store, "markdown")
        for project in projects:
            for path in project.blocks.rglob("*"):
                with contextlib.suppress(Unreadable):
                    project.check_inside(path)
                    found.append(path)
        unique = {path.resolve(): path for path in found if path.is_file() and ".git" not in path.parts[-4:]}
        return sorted(path for path in unique.values() if path.suffix != ".embedding")

    def _in_file(self, path: Path) -> Iterator[Finding]:
        if self.pattern.search(path.name):
            yield Finding(str(path), "the file's name has the text; rename it by hand", None)
        try:
            data = read_bytes(path) or b""
            changed = scrubbed(data, self.pattern) != data
        except Unreadable:
            if self._is_in_bytes(path):
                yield Finding(str(path), "it cannot be read safely; edit or delete it by hand", None)
            return
        if changed:
            text = data.decode(document.parse(data).encoding.name)
            matches = list(self.pattern.finditer(text))
            around = one_line(text[max(0, matches[0].start() - 30) : matches[0].end() + 30], 160)
            detail = f"{count(len(matches), 'time')}: …{around}…"
            yield Finding(str(path), detail, functools.partial(self._replace, path, data))

    def _is_in_bytes(self, path: Path) -> bool:
        try:
            if path.stat().st_size > 10 * limits.FILE_BYTES:
                return True  # too large to tell
            data = path.read_bytes()
        except OSError:
            return True
        return any(self.pattern.search(data.decode(name, "replace")) for name in ("utf-8", "cp1252", "utf-16-le"))

    def _replace(self, path: Path, data: bytes) -> None:
        if not replace_if_unchanged(path, data, scrubbed(data, self.pattern), self._store.lock.temporary_name):
            raise Refused(f"{path} was changed just now. Run the purge again to finish it.")
        _delete(path.with_suffix(".embedding"))

    def _hidden(self, version: Version) -> Version:
        if version.text is None or not self.pattern.search(version.text):
            return version
        return dataclasses.replace(version, text=scrubbed(version.text.encode(), self.pattern).decode())

    def _rewrite(self, log: Log, versions: list[Version]) -> None:
        for version in versions:
            log.put(self._hidden(version))


class EntryPurge:
    def __init__(self, store: Store, entry_id: str) -> None:
        self._store, self._path = store, store.journal.path(entry_id)
        self.audit = {"purged": "entry", "id": self._path.stem}

    def findings(self) -> Iterator[Finding]:
        path = self._path
        try:
            detail = f"the whole entry: {self._store.journal.read(path.stem).title}"
        except Unreadable:
            detail = "the whole entry"
        yield Finding(
            str(path), detail, functools.partial(_delete, path, path.with_suffix(".embedding"), Path(f"{path}~"))
        )
        yield from _copies(self._store, pattern_of(f"journal {path.stem}"))


class SessionPurge:
    def __init__(self, store: Store, name: str) -> None:
        self._store, self._path = store, store.sessions.find_log(name)
        self._header = read_header(self._path)
        self.audit = {"purged": "session", "id": self._header.id}

    def findings(self) -> Iterator[Finding]:
        shown = self._store.paths.context_of(f"{self._header.host}:{self._header.id}")
        yield Finding(f"session {self._header.id}", "its whole log", functools.partial(_delete, self._path))
        if shown.exists():
            yield Finding(str(shown), "what it was shown", functools.partial(_delete, shown))


Purge = TextPurge | EntryPurge | SessionPurge


def unsearched(store: Store) -> list[str]:
    """The projects that are no longer where they were last seen."""
    return sorted(
        {place.root for place in store.identity().known_projects.known.values() if not Path(place.root).is_dir()}
    )


def carry_out(store: Store, purge: Purge) -> list[Finding]:
    """Looks again under the lock, so that nothing written since the preview is missed. Safe to repeat."""
    with store.lock.held(), store.blocks.recorder.writing():
        found = list(purge.findings())
        for finding in found:
            if finding.remove:
                finding.remove()
    store.engine.scrub(store.index_sources())
    store.report_changes()
    removed = sum(finding.remove is not None for finding in found)
    line = {"time": dates.iso(datetime.now(UTC)), "by": store.origin.who, **purge.audit, "places": removed}
    append_json(store.paths.purges, line)
    return found
