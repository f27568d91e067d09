"""Tell a file's or a folder's format, and import it."""

from __future__ import annotations

import dataclasses
import zipfile
from pathlib import Path
from types import ModuleType

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.store import Store
from agent_memory_blocks.transfer import archive
from agent_memory_blocks.transfer.formats import (
    agentmemory,
    claude_memory,
    daily_logs,
    instructions,
    letta_code,
    letta_file,
    mcp_graph,
    mnemosyne,
)
from agent_memory_blocks.transfer.items import ImportSource, Skipped
from agent_memory_blocks.transfer.save import ImportWriter, Report

# The surest signs first.
READERS = (mnemosyne, agentmemory, letta_file, mcp_graph, instructions, letta_code, daily_logs, claude_memory)


def _reader_for(source: ImportSource) -> ModuleType:
    path, readers = source.path, list(READERS)
    try:
        if (path / "MEMORY.md").is_file() and not daily_logs.detect(source):
            readers.insert(0, claude_memory)
        reader = next((each for each in readers if each.detect(source)), None)
    except Unreadable as error:
        raise Refused(f"{path} cannot be read: {error}.") from None
    if reader is None:
        names = ", ".join(each.NAME for each in (archive, *READERS))
        raise Refused(f"{path} is in no format that is known, or is damaged. Formats: {names}.")
    return reader


def import_path(store: Store, path: Path, scope: Scope | None, progress: Progress, *, dry_run: bool) -> Report:
    """`scope` overrides the format's own. Raises Refused."""
    if not path.exists():
        raise Refused(f"{path} does not exist. Give the file or folder to import.")
    with store.acting_as(Origin("import")).batch() as importing:
        if path.is_file() and (path.suffix == ".zip" or zipfile.is_zipfile(path)):
            return archive.restore(importing, path, progress, dry_run=dry_run)
        source = ImportSource(path)
        reader = _reader_for(source)
        report, found = Report(reader.NAME), list(reader.read(source))
        writer = ImportWriter(importing, report, dry_run=dry_run)
        for done, item in enumerate(found, 1):
            if isinstance(item, Skipped):
                report.skipped.append(item)
            else:
                writer.add(dataclasses.replace(item, scope=scope or item.scope))
            progress("Importing", done, len(found))
        return report
