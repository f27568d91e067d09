"""Read the JSON Lines of the MCP reference memory server. Each entity becomes a note that includes its relations."""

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
    text_list,
)

NAME = "mcp-memory"
_MAX_LINES_TO_DETECT = 50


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


def read(source: ImportSource) -> ReadResults:
    facts_by_entity: dict[str, list[str]] = defaultdict(list)
    entity_types = {}
    for number, row in _lines(source):
        if name := first_text(row, "name"):
            entity_types[name] = first_text(row, "entityType")
            facts_by_entity[name] += text_list(row, "observations")
        elif first_text(row, "from") and first_text(row, "to"):
            facts_by_entity[first_text(row, "from")].append(
                " ".join(first_text(row, key) for key in ("from", "relationType", "to"))
            )
        else:
            yield Skipped(f"line {number}", "it is damaged")
    for name, facts in facts_by_entity.items():
        body = "\n".join("- " + fact.replace("\n", "\n  ") for fact in dict.fromkeys(facts))
        yield ImportedItem(
            "note",
            name,
            name,
            body,
            modified_time(source.path),
            {"description": entity_types.get(name, ""), "type": "reference"},
        )
