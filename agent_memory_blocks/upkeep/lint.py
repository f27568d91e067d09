"""Find what is wrong in the files that people edit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from agent_memory_blocks.base.decoding import printable
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.memory import Store
from agent_memory_blocks.store.document import is_markdown
from agent_memory_blocks.store.journal import read_entry
from agent_memory_blocks.store.notes import read_notes
from agent_memory_blocks.tools import registry


class Problem(NamedTuple):
    path: str
    message: str


def lint(store: Store) -> Iterator[Problem]:
    for warning in registry.settings_warnings(store):
        path, _, message = warning.partition(".json: ")
        yield Problem(f"{path}.json", message.rstrip("."))
    blocks, broken = store.blocks.scan()
    broken += read_notes(store.blocks)[1]
    yield from (Problem(printable(file.path), f"it cannot be read: {file.reason}") for file in broken)
    yield from (Problem(printable(block.path), warning) for block in blocks for warning in block.warnings)
    for file in sorted(path for path in store.paths.journal.glob("*") if is_markdown(path.name)):
        try:
            entry = read_entry(file, store.secrets)
            yield from (Problem(printable(file), warning) for warning in (entry.warnings if entry else ()))
        except Unreadable as error:
            yield Problem(printable(file), f"it cannot be read: {error}")
