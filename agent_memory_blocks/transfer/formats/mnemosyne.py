"""What `mnemosyne export` writes."""

from __future__ import annotations

from agent_memory_blocks.base.text import count
from agent_memory_blocks.transfer.items import Found, ImportSource, Skipped, entry, has_passed, rows, text, when

NAME = "mnemosyne"
_SECTIONS = ("working_memory", "episodic_memory", "legacy_memories", "canonical_facts", "triples")


def detect(source: ImportSource) -> bool:
    return "mnemosyne_export" in source.json


def read(source: ImportSource) -> Found:
    seen = set()
    for section in _SECTIONS:
        for at, row in enumerate(rows(source.json, section)):
            origin = f"{section} {text(row, 'id') or at}"
            # The older table repeats the working memory.
            if section == "legacy_memories" and text(row, "id") in seen:
                continue
            seen.add(text(row, "id") or None)
            triple = " ".join(text(row, key) for key in ("subject", "predicate", "object")).strip()
            created = when(row, "timestamp", "valid_from", "created_at")
            if row.get("superseded_by") or has_passed(row, "valid_until"):
                yield Skipped(origin, "it is superseded or expired")
            else:
                body, tags = text(row, "content", "body") or triple, [text(row, "category", "source")]
                yield entry(origin, text(row, "name"), body, created, tags)
    if scratch := rows(source.json, "scratchpad"):
        yield Skipped(f"scratchpad ({count(len(scratch), 'row')})", "it is temporary")
