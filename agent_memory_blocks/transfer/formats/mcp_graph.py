"""The MCP reference memory server's JSON Lines: a note for each entity, with its relations."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator

from agent_memory_blocks.transfer.items import Found, ImportedItem, ImportSource, Row, Skipped, changed, text, texts

NAME = "mcp-memory"
_LOOKED_AT = 50


def _lines(source: ImportSource) -> Iterator[tuple[int, Row]]:
    """A damaged line is empty."""
    for number, line in enumerate(source.text.split("\n"), 1):
        try:
            row = json.loads(line) if line.strip() else None
        except (ValueError, RecursionError):
            row = {}
        if row is not None:
            yield number, row if isinstance(row, dict) and row.get("type") in ("entity", "relation") else {}


def detect(source: ImportSource) -> bool:
    return any(row for _, (_, row) in zip(range(_LOOKED_AT), _lines(source), strict=False))


def read(source: ImportSource) -> Found:
    said: dict[str, list[str]] = defaultdict(list)
    kinds = {}
    for number, row in _lines(source):
        if name := text(row, "name"):
            kinds[name] = text(row, "entityType")
            said[name] += texts(row, "observations")
        elif text(row, "from") and text(row, "to"):
            said[text(row, "from")].append(" ".join(text(row, key) for key in ("from", "relationType", "to")))
        else:
            yield Skipped(f"line {number}", "it is damaged")
    for name, facts in said.items():
        body = "\n".join("- " + fact.replace("\n", "\n  ") for fact in dict.fromkeys(facts))
        yield ImportedItem(
            "note", name, name, body, changed(source.path), {"description": kinds.get(name, ""), "type": "reference"}
        )
