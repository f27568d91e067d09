"""Turn a space's files into the rows of the search index. Items, units and chunks are those of local search."""

from __future__ import annotations

import contextlib
import itertools
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from psycopg.types.json import Jsonb

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.paths import NOTES_FOLDER, RELATIONS_FOLDER, short_hash
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.terms import text_terms
from agent_memory_blocks.hub.file_names import comparable
from agent_memory_blocks.records.journal import parse_entry
from agent_memory_blocks.records.markdown import document, facts, lapse
from agent_memory_blocks.records.note import parse_note
from agent_memory_blocks.relations.lines import relations_in
from agent_memory_blocks.search.index import lookups
from agent_memory_blocks.search.index.database import STEMMER_TABLES
from agent_memory_blocks.search.index.items import LINE, PASSAGE, Item
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.kinds.block import BLOCK
from agent_memory_blocks.search.kinds.journal import JOURNAL, entry_item
from agent_memory_blocks.search.kinds.note import NOTE, note_item
from agent_memory_blocks.search.kinds.relation import RELATION
from agent_memory_blocks.servers.hub.database import Sql

# What a space has was checked when it was written, with the hub's own exceptions.
NOTHING_HIDDEN = Secrets(("*",))
# A text search vector holds no higher position.
_MAX_POSITION = 16_383
_thread_state = threading.local()


def stemmer() -> sqlite3.Connection:
    """SQLite's stemmer is used in place of PostgreSQL's, so that a word matches what it matches in local search."""
    if not hasattr(_thread_state, "stemmer"):
        _thread_state.stemmer = sqlite3.connect(":memory:", isolation_level=None)
        _thread_state.stemmer.executescript(STEMMER_TABLES)
    connection: sqlite3.Connection = _thread_state.stemmer
    return connection


def lexeme(stem: str) -> str:
    """A stem as a quoted word of a `tsvector` or a `tsquery`."""
    return "'" + stem.replace("\\", "\\\\").replace("'", "''") + "'"


class _Found(NamedTuple):
    kind: str
    item: Item
    key: str | None = None
    """What other items know it by: an entry's id, or a relation's subject and predicate."""
    links: Sequence[str] = ()
    details: dict[str, Any] | None = None


def _key(*parts: str) -> str:
    return short_hash(repr(parts))


def _items_in(path: Path, data: bytes, written: datetime) -> Iterator[_Found]:
    folder = path.parts[0]
    if folder == NOTES_FOLDER:
        note = parse_note(path, data, NOTHING_HIDDEN)
        item = note_item(note)
        details = {"is_rule": True} if note.is_rule else None
        yield _Found(NOTE, item._replace(created=item.created or written.timestamp()), details=details)
    elif folder == "journal":
        item = entry_item(parse_entry(path, data, NOTHING_HIDDEN))
        details_of_entry = {"id": item.id, "supersedes": item.supersedes, "retracts": item.retracts}
        links = [_key(entry_id) for entry_id in (*item.supersedes, *item.retracts)]
        item = item._replace(created=item.created or written.timestamp())
        yield _Found(JOURNAL, item, _key(item.id), links, details_of_entry)
    elif folder == RELATIONS_FOLDER:
        for relation in relations_in(document.parse(data).body).values():
            units, chunks = passages.cut("", " ".join(relation[:3]))
            key = _key(*relation.key[:2])
            yield _Found(RELATION, Item(units=units, chunks=chunks), key, [key], {"relation": relation})
    else:
        for fact in facts.top_level(document.parse(data).body):
            units, chunks = passages.cut("", facts.strip_prefix(fact.text))
            until = validity.end_timestamp(lapse.until_of(fact.text.partition("\n")[0]))
            yield _Found(BLOCK, Item(units=units, chunks=chunks, until=until))


def _item_row(found: _Found) -> dict[str, Any]:
    item = found.item
    stems = [lookups.stems(stemmer(), text_terms(unit.text)) for unit in item.units]
    passage_of_unit = itertools.accumulate(int(unit.place == 0) for unit in item.units)
    passages_with: dict[str, set[int]] = {}
    for passage, its_stems in zip(passage_of_unit, stems, strict=True):
        for stem in its_stems:
            passages_with.setdefault(stem, set()).add(min(passage, _MAX_POSITION))
    return {
        "kind": found.kind,
        "created": item.created,
        "until": item.until,
        "length": sum(map(len, stems)),
        "passage_count": len(set().union(*passages_with.values())),
        "unit_count": sum(map(bool, stems)),
        "chunk_count": len(item.chunks),
        "words": " ".join(f"{lexeme(stem)}:{','.join(map(str, each))}" for stem, each in passages_with.items()),
        "stems": "\n".join(map(" ".join, stems)),
        "places": [unit.place for unit in item.units],
        "key": found.key,
        "details": found.details,
        "title": item.title,
        "units": [unit.text for unit in item.units],
    }


def _chunk_rows(item: Item) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for chunk in item.chunks:
        units = {
            name: chunk.unit for name, role in (("passage_unit", PASSAGE), ("line_unit", LINE)) if chunk.role & role
        }
        if rows and rows[-1]["text"] == chunk.text and rows[-1].keys().isdisjoint(units):
            rows[-1] |= units
        else:
            rows.append({"text": chunk.text, "size": len(chunk.text), **units})
    return rows


def _insert(sql: Sql, table: str, rows: list[dict[str, Any]], columns: str = "") -> None:
    if rows:
        source = f"SELECT {columns or '*'} FROM jsonb_populate_recordset(NULL::{table}, %s)"
        sql.execute(f"INSERT INTO {table} {f'({columns})' if columns else ''} {source}", (Jsonb(rows),))


def index_files(sql: Sql, files: Sequence[Any]) -> None:
    """Replace the items of these rows of `files`. Their vectors are made later, by the `Embedder`."""
    sql.execute("DELETE FROM items WHERE file_id = ANY (%s::bigint[])", ([file.id for file in files],))
    found: list[tuple[Any, _Found]] = []
    for file in (file for file in files if file.text):
        with contextlib.suppress(Unreadable):  # a purge can leave a header that is not understood
            found += [(file, each) for each in _items_in(Path(file.path), file.text.encode(), file.time)]
    ids = sql.execute("SELECT nextval('items_id_seq') FROM generate_series(1, %s::integer)", (len(found),))
    items, links, chunks = [], [], []
    for (item_id,), (file, each) in zip(ids.fetchall(), found, strict=True):
        items.append({"id": item_id, "space_id": file.space_id, "file_id": file.id} | _item_row(each))
        owner = {"item_id": item_id, "space_id": file.space_id}
        links += [owner | {"key": key} for key in each.links]
        chunks += [owner | row for row in _chunk_rows(each.item)]
    _insert(sql, "items", items)
    _insert(sql, "links", links)
    _insert(sql, "chunks", chunks, "space_id, item_id, passage_unit, line_unit, size, text")


def corrections_of(sql: Sql, space_id: int, path: str) -> list[tuple[str, bool]]:
    """The path of each entry that supersedes or retracts this file, and whether it retracts it."""
    return sql.execute(
        "SELECT files.path, items.details->'retracts' ? (entry.details->>'id') AS retracts"
        " FROM files own JOIN items entry ON entry.file_id = own.id AND entry.kind = %s"
        " JOIN links ON (links.space_id, links.key) = (entry.space_id, entry.key)"
        " JOIN items ON items.id = links.item_id JOIN files ON files.id = items.file_id"
        " WHERE own.space_id = %s AND own.comparable_path = %s ORDER BY files.version",
        (JOURNAL, space_id, comparable(path)),
    ).fetchall()
