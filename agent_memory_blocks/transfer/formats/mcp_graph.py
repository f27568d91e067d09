"""Read the JSON Lines of the MCP reference memory server. Its entities become notes, and its relations stay such."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator

from agent_memory_blocks.transfer.items import (
    ImportedItem,
    ImportSource,
    ReadResults,
    Row,
    Skipped,
    first_text,
    modified_time,
    relation_in,
    text_list,
)

NAME = "mcp-memory"
_MAX_LINES_TO_DETECT = 50
_RELATION_KEYS = ("from", "relationType", "to")


def _lines(source: ImportSource) -> Iterator[tuple[int, Row]]:
    """The number and the object of each line that is not blank. A damaged line gives an empty object."""
    for number, line in enumerate(source.text.split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            row = {}
        if row is not None:
            yield number, row if isinstance(row, dict) and row.get("type") in ("entity", "relation") else {}


def detect(source: ImportSource) -> bool:
    return any(row for _, (_, row) in zip(range(_MAX_LINES_TO_DETECT), _lines(source), strict=False))


def _bullets(facts: list[str]) -> str:
    return "\n".join("- " + fact.replace("\n", "\n  ") for fact in dict.fromkeys(facts))


def read(source: ImportSource) -> ReadResults:
    observations: dict[str, list[str]] = defaultdict(list)
    # The first release wrote an entity's relations into its note.
    with_relations: dict[str, list[str]] = defaultdict(list)
    entity_types = {}
    for number, row in _lines(source):
        if name := first_text(row, "name"):
            entity_types[name] = first_text(row, "entityType")
            observations[name] += text_list(row, "observations")
            with_relations[name] += text_list(row, "observations")
        elif first_text(row, "from") and first_text(row, "to"):
            relation = relation_in(row, *_RELATION_KEYS)
            yield relation._replace(predicate=relation.predicate or "related to")
            with_relations[first_text(row, "from")].append(" ".join(first_text(row, key) for key in _RELATION_KEYS))
        else:
            yield Skipped(f"line {number}", "it is damaged")
    for name, facts in observations.items():
        yield ImportedItem(
            "note",
            name,
            name,
            _bullets(facts) or entity_types[name],
            modified_time(source.path),
            {"description": entity_types[name], "type": "reference"},
            earlier_body=_bullets(with_relations[name]),
        )
