"""An admin's purge: remove a text or a file from a locked space, its log and its index, and keep it out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from psycopg.types.json import Jsonb

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.paths import NOTES_FOLDER
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hub import messages
from agent_memory_blocks.hub.file_names import comparable
from agent_memory_blocks.records.note import Note, parse_note
from agent_memory_blocks.records.note_names import slug
from agent_memory_blocks.records.purged import lasting_pattern
from agent_memory_blocks.records.scrub import check_purgeable
from agent_memory_blocks.records.text_digest import TextDigest
from agent_memory_blocks.servers.hub import indexing
from agent_memory_blocks.servers.hub.errors import NotFound
from agent_memory_blocks.servers.hub.purged import KeptOut, words_of
from agent_memory_blocks.servers.hub.space import Space


def _all_rows(space: Space, table: str) -> Iterator[Any]:
    with space.sql.cursor(f"all_{table}") as cursor:
        cursor.itersize = 1_000
        cursor.execute(f"SELECT version, path, text FROM {table} WHERE space_id = %s AND path IS NOT NULL", (space.id,))
        yield from cursor


def _finish(space: Space, purged: KeptOut, detail: str) -> None:
    """The answers to earlier changes may quote the text."""
    space.sql.execute("UPDATE receipts SET notices = '{}' WHERE space_id = %s AND notices <> '{}'", (space.id,))
    version = space.record("purge", detail=detail).version
    space.sql.execute("INSERT INTO purges VALUES (%s, %s, %s)", (space.id, version, Jsonb(vars(purged))))


def _to_keep_out(space: Space, text: str) -> KeptOut:
    """A note's file is named after the start of its name, so it may have only a part of the text."""
    pattern = lasting_pattern(text)
    bare = text.rstrip(".!?")  # any other sign at either end makes it another text, as in "@project" or "C++"
    names = {words_of(text)} if bare[:1].isalnum() and bare[-1].isalnum() else set()
    whole = KeptOut(names=list(map(TextDigest.of, names)))
    for row in _all_rows(space, "changes"):
        if row.path.startswith(f"{NOTES_FOLDER}/") and pattern.search(row.text or ""):
            note = _note(row.path, row.text)
            if pattern.search(note.title) and note.id.startswith(slug(note.title)) and whole.path(row.path) == row.path:
                names.add(words_of(note.id))
    return KeptOut(texts=[TextDigest.of(text)], names=[TextDigest.of(name) for name in sorted(names, key=len) if name])


def _note(path: str, text: str) -> Note:
    return parse_note(Path(path), text.encode(), indexing.NOTHING_HIDDEN)


def _changes_rule(row: Any, scrubbed: str) -> bool:
    is_note = row.path.startswith(f"{NOTES_FOLDER}/")
    return is_note and _note(row.path, row.text).triggers != _note(row.path, scrubbed).triggers


def _place(row: Any, new_path: str, scrubbed: str, pattern: re.Pattern[str]) -> str:
    """A line on what happens to a file."""
    match = pattern.search(row.text)
    line = one_line(row.text[max(0, match.start() - 30) : match.end() + 30], 160) if match else ""
    remarks = ["it gets another name"] if new_path != row.path else []
    if _changes_rule(row, scrubbed):
        remarks.append("this changes what the rule stops")
    return "; ".join([f"…{line}…"] * (scrubbed != row.text) + remarks)


def _purge_text(space: Space, text: str, *, dry_run: bool) -> messages.Purged:
    """A file keeps its version and its author. Clients read all files again after a purge."""
    check_purgeable(text := one_line(text))
    purged = _to_keep_out(space, text)

    def changed(table: str) -> Iterator[tuple[Any, str, str | None]]:
        for row in _all_rows(space, table):
            if (new := (purged.path(row.path), purged.text(row.text))) != (row.path, row.text):
                yield row, *new

    files, versions = list(changed("files")), list(changed("changes"))
    places = {row.path: _place(row, path, new, lasting_pattern(text)) for row, path, new in files if new}
    rules = [row.path for row, _, new in files if new and _changes_rule(row, new)]
    if not dry_run:
        for row, path, scrubbed in versions:
            space.sql.execute(
                "UPDATE changes SET path = %s, text = %s WHERE space_id = %s AND version = %s",
                (path, scrubbed, space.id, row.version),
            )
        for row, path, scrubbed in files:
            updated = space.sql.execute(
                "UPDATE files SET path = %s, comparable_path = %s, text = %s WHERE space_id = %s AND version = %s"
                " RETURNING id, space_id, path, text, time",
                (path, comparable(path), scrubbed, space.id, row.version),
            )
            indexing.index_files(space.sql, updated.fetchall())
        _finish(space, purged, "a text")
    return messages.Purged(dry_run=dry_run, files=places, rules=rules, versions=len(versions))


def _purge_file(space: Space, given_path: str, *, dry_run: bool) -> messages.Purged:
    if not (file := space.file(given_path)):
        raise NotFound("The space never had a file with that path. `agent-memory hub log` shows the paths.")
    where, values = "WHERE space_id = %s AND path = %s", (space.id, file.path)
    versions = space.sql.execute(f"SELECT FROM changes {where}", values).rowcount
    if not dry_run:
        space.sql.execute(f"UPDATE changes SET path = NULL, text = NULL, detail = 'a purged file' {where}", values)
        space.sql.execute(f"DELETE FROM files {where}", values)
        _finish(space, KeptOut(files=[TextDigest.of(file.path)]), "a file")
    return messages.Purged(dry_run=dry_run, files={file.path: "the whole file"}, versions=versions)


def purge(space: Space, wanted: messages.Purge) -> messages.Purged:
    if wanted.path is not None and wanted.text is None:
        purged = _purge_file(space, wanted.path, dry_run=wanted.dry_run)
    elif wanted.text is not None and wanted.path is None:
        purged = _purge_text(space, wanted.text, dry_run=wanted.dry_run)
    else:
        raise BadArguments("Give either a text or the path of a file.")
    purged.version = None if wanted.dry_run else space.last_purge
    return purged


def lift(space: Space, version: int) -> messages.LogEntry:
    if not space.sql.execute("DELETE FROM purges WHERE space_id = %s AND version = %s", (space.id, version)).rowcount:
        raise Refused(f"The purge of version {version} has been lifted already.")
    return space.record("revert", detail=f"of version {version}: what it purged stays gone, but may be stored again")
