"""An admin's purge: remove a text or a file from a locked space, its log and its index, and keep it out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from psycopg.types.json import Jsonb

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.hub import messages
from agent_memory_blocks.hub.file_names import comparable
from agent_memory_blocks.records.purged import patterns_in
from agent_memory_blocks.records.scrub import REPLACEMENT, check_purgeable, purge_pattern, scrub_markdown
from agent_memory_blocks.records.text_digest import TextDigest
from agent_memory_blocks.servers.hub import indexing
from agent_memory_blocks.servers.hub.errors import NotFound
from agent_memory_blocks.servers.hub.space import Space


def _words(text: str) -> str:
    """A text as it would be in the name of a note's file, but with spaces."""
    return re.sub(r"[\W_]+", " ", text).strip()


def _scrubbed(text: str | None, patterns: list[re.Pattern[str]]) -> str | None:
    for pattern in patterns:
        text = text and scrub_markdown(text.encode(), pattern).decode()
    return text


@dataclass
class Purged:
    """What a space keeps out, known only by hashes: texts, the same as they are in names, and whole files."""

    texts: list[TextDigest]
    names: list[TextDigest]
    files: list[TextDigest]

    @classmethod
    def of(cls, space: Space) -> Purged:
        rows = space.sql.execute("SELECT digests FROM purges WHERE space_id = %s ORDER BY version", (space.id,))
        purges = [row.digests for row in rows]
        return cls(*([TextDigest(*each) for purge in purges for each in purge[key]] for key in cls.__annotations__))

    def has_file(self, path: str) -> bool:
        return any(digest.find_in(path) for digest in self.files)

    def text(self, text: str | None) -> str | None:
        return _scrubbed(text, patterns_in(self.texts, (text or "").replace(REPLACEMENT, "\0").replace("''", "'")))

    def _name(self, name: str) -> str:
        stem, suffix = (name[:-3], name[-3:]) if name.lower().endswith(".md") else (name, "")
        if not (dates.time_in_name(stem) or re.fullmatch("purged-[0-9a-f]{12}", stem)):
            words = _words(stem)
            if any(pattern.search(words) for pattern in patterns_in(self.names, words)):
                return f"purged-{short_hash(stem)[:12]}{suffix}"
        return name

    def path(self, path: str) -> str:
        """A file or a block that is named after a purged text gets another name, the same each time."""
        folder, *names = path.split("/")
        return "/".join([folder, *map(self._name, names)])


def _all_rows(space: Space, table: str) -> Iterator[Any]:
    with space.sql.cursor(f"all_{table}") as cursor:
        cursor.itersize = 1_000
        cursor.execute(f"SELECT version, path, text FROM {table} WHERE space_id = %s AND path IS NOT NULL", (space.id,))
        yield from cursor


def _finish(space: Space, purged: Purged, detail: str) -> None:
    """The answers to earlier changes may quote the text."""
    space.sql.execute("UPDATE receipts SET notices = '{}' WHERE space_id = %s AND notices <> '{}'", (space.id,))
    version = space.record("purge", detail=detail).version
    space.sql.execute("INSERT INTO purges VALUES (%s, %s, %s)", (space.id, version, Jsonb(vars(purged))))


def _purge_text(space: Space, text: str, *, dry_run: bool) -> messages.Purged:
    """A file keeps its version and its author. Clients read all files again after a purge."""
    check_purgeable(text)
    patterns = [purge_pattern(text)]
    purged = Purged([TextDigest.of(text)], [TextDigest.of(words)] if len(words := _words(text)) > 1 else [], [])

    def changed(table: str) -> Iterator[tuple[Any, str, str | None]]:
        for row in _all_rows(space, table):
            new = purged.path(row.path), _scrubbed(row.text, patterns if patterns[0].search(row.text or "") else [])
            if new != (row.path, row.text):
                yield row, *new

    files, versions = list(changed("files")), list(changed("changes"))
    if not dry_run:
        for row, path, scrubbed in versions:
            space.sql.execute(
                "UPDATE changes SET path = %s, text = %s WHERE space_id = %s AND version = %s",
                (path, scrubbed, space.id, row.version),
            )
        for row, path, scrubbed in files:
            if path != row.path:  # an earlier purge, which was lifted, may have made that name
                space.sql.execute("DELETE FROM files WHERE space_id = %s AND path = %s", (space.id, path))
            updated = space.sql.execute(
                "UPDATE files SET path = %s, comparable_path = %s, text = %s WHERE space_id = %s AND version = %s"
                " RETURNING id, space_id, path, text, time",
                (path, comparable(path), scrubbed, space.id, row.version),
            )
            indexing.index_files(space.sql, updated.fetchall())
        _finish(space, purged, "a text")
    return messages.Purged(dry_run=dry_run, files=[row.path for row, *_ in files if row.text], versions=len(versions))


def _purge_file(space: Space, given_path: str, *, dry_run: bool) -> messages.Purged:
    if not (file := space.file(given_path)):
        raise NotFound("The space never had a file with that path. `agent-memory hub log` shows the paths.")
    where, values = "WHERE space_id = %s AND path = %s", (space.id, file.path)
    versions = space.sql.execute(f"SELECT FROM changes {where}", values).rowcount
    if not dry_run:
        space.sql.execute(f"UPDATE changes SET path = NULL, text = NULL, detail = 'a purged file' {where}", values)
        space.sql.execute(f"DELETE FROM files {where}", values)
        _finish(space, Purged([], [], [TextDigest.of(file.path)]), "a file")
    return messages.Purged(dry_run=dry_run, files=[file.path], versions=versions)


def purge(space: Space, wanted: messages.Purge) -> messages.Purged:
    if wanted.path is not None and wanted.text is None:
        return _purge_file(space, wanted.path, dry_run=wanted.dry_run)
    if wanted.text is not None and wanted.path is None:
        return _purge_text(space, wanted.text, dry_run=wanted.dry_run)
    raise BadArguments("Give either a text or the path of a file.")


def lift(space: Space, version: int) -> messages.LogEntry:
    if not space.sql.execute("DELETE FROM purges WHERE space_id = %s AND version = %s", (space.id, version)).rowcount:
        raise Refused(f"The purge of version {version} has been lifted already.")
    return space.record("revert", detail=f"of version {version}: what it purged stays gone, but may be stored again")
