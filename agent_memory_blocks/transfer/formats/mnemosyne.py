"""Read the JSON that `mnemosyne export` writes as journal entries and relations."""

from __future__ import annotations

import functools

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.text import count
from agent_memory_blocks.relations.relation import Relation, time_zone, until_before
from agent_memory_blocks.transfer.items import (
    ImportSource,
    ReadResults,
    Row,
    Skipped,
    first_text,
    first_time,
    has_passed,
    journal_entry,
    other_sections,
    relation_in,
    rows_at,
)

NAME = "mnemosyne"
_SECTIONS = ("working_memory", "episodic_memory", "legacy_memories", "canonical_facts")


def detect(source: ImportSource) -> bool:
    return "mnemosyne_export" in source.json


@functools.lru_cache(maxsize=4096)  # many triples have the same dates
def _period(valid_from: str, valid_until: str, zone: object) -> tuple[str, str]:
    """`since` and `until`. In Mnemosyne a triple no longer holds on its `valid_until`. Raises ValueError."""
    since, end = (validity.written(text) if text else "" for text in (valid_from, valid_until))
    first, stop = validity.first_moment(since), validity.first_moment(end)
    if first and stop and stop <= first:
        return since, validity.written_instant(first)  # it was replaced on its first day
    return since, end and until_before(end)


def _relation(row: Row) -> Relation:
    since, until = _period(first_text(row, "valid_from"), first_text(row, "valid_until"), time_zone())
    return relation_in(row, "subject", "predicate", "object")._replace(since=since, until=until)


def read(source: ImportSource) -> ReadResults:
    seen_ids = set()
    for section in _SECTIONS:
        for index, row in enumerate(rows_at(source.json, section)):
            origin = f"{section} {first_text(row, 'id') or index}"
            # The legacy table repeats rows of the working memory.
            if section == "legacy_memories" and first_text(row, "id") in seen_ids:
                continue
            seen_ids.add(first_text(row, "id") or None)
            created = first_time(row, "timestamp", "valid_from", "created_at")
            if row.get("superseded_by") or has_passed(row, "valid_until"):
                yield Skipped(origin, "it is superseded or expired")
            else:
                body = first_text(row, "content", "body")
                tags = [first_text(row, "category", "source")]
                yield journal_entry(
                    origin, first_text(row, "name"), body, created, tags, until=first_time(row, "valid_until")
                )
    for index, row in enumerate(rows_at(source.json, "triples")):
        try:
            yield _relation(row)
        except ValueError as error:
            yield Skipped(f"triples {first_text(row, 'id') or index}", f"each of its times {error}")
    if scratch := rows_at(source.json, "scratchpad"):
        yield Skipped(f"scratchpad ({count(len(scratch), 'row')})", "it is temporary")
    handled = (*_SECTIONS, "triples", "scratchpad", "mnemosyne_export")
    yield from other_sections(source.json, handled, "only memories, facts and triples are imported")
