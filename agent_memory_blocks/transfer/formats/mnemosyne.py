"""Read the JSON that `mnemosyne export` writes as journal entries."""

from __future__ import annotations

from agent_memory_blocks.base.text import count
from agent_memory_blocks.transfer.items import (
    ImportSource,
    ReadResults,
    Skipped,
    first_text,
    first_time,
    has_passed,
    journal_entry,
    other_sections,
    rows_at,
)

NAME = "mnemosyne"
_SECTIONS = ("working_memory", "episodic_memory", "legacy_memories", "canonical_facts", "triples")


def detect(source: ImportSource) -> bool:
    return "mnemosyne_export" in source.json


def read(source: ImportSource) -> ReadResults:
    seen_ids = set()
    for section in _SECTIONS:
        for index, row in enumerate(rows_at(source.json, section)):
            origin = f"{section} {first_text(row, 'id') or index}"
            # The legacy table repeats rows of the working memory.
            if section == "legacy_memories" and first_text(row, "id") in seen_ids:
                continue
            seen_ids.add(first_text(row, "id") or None)
            triple = " ".join(first_text(row, key) for key in ("subject", "predicate", "object")).strip()
            created = first_time(row, "timestamp", "valid_from", "created_at")
            if row.get("superseded_by") or has_passed(row, "valid_until"):
                yield Skipped(origin, "it is superseded or expired")
            else:
                body = first_text(row, "content", "body") or triple
                tags = [first_text(row, "category", "source")]
                yield journal_entry(origin, first_text(row, "name"), body, created, tags)
    if scratch := rows_at(source.json, "scratchpad"):
        yield Skipped(f"scratchpad ({count(len(scratch), 'row')})", "it is temporary")
    handled = (*_SECTIONS, "scratchpad", "mnemosyne_export")
    yield from other_sections(source.json, handled, "only memories, facts and triples are imported")
