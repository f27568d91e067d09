"""Turn a past conversation into the lines of a session log."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.error_signs import both_ends, may_have_errors
from agent_memory_blocks.briefing import features
from agent_memory_blocks.context.scratch import without_notes
from agent_memory_blocks.context.templates import as_typed
from agent_memory_blocks.hosts.event import Event, tool_family
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.records.purged import PurgedTexts
from agent_memory_blocks.records.scrub import content_of, scrub_event
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.redact import own_tool, to_log_line
from agent_memory_blocks.store import Store
from agent_memory_blocks.transcripts.transcript import SkipCounts, Transcript

# A conversation is held in memory until it is saved. Past this size of its log, it is cut to half of it.
_MAX_LOG_BYTES = 16_000_000
_LINE_OVERHEAD_BYTES = 170
_LONG_OUTPUT_CHARS = 600
_FAILURE_WORDS = ("FAIL", " fail", " issues:", " issue:", " problem")
_LINES_PER_SEARCH = 200


def _is_bulk(event: Event) -> bool:
    """Whether a tool's output tells nothing that a session is read for: it has no failure and no commit.

    Such output is most of a transcript. To search it for secrets would take most of an import's time.
    """
    if not event.command:
        return True
    if len(event.text) <= _LONG_OUTPUT_CHARS or "commit" in event.command:
        return False
    ends = both_ends(event.text)
    return not (any(word in ends for word in _FAILURE_WORDS) or may_have_errors(ends))


def _without_purged_text(lines: list[log.Line], purged: PurgedTexts) -> list[log.Line]:
    if not purged.version:
        return lines
    cleaned = []
    for start in range(0, len(lines), _LINES_PER_SEARCH):
        batch = lines[start : start + _LINES_PER_SEARCH]
        for pattern in purged.patterns_in("\0".join(map(content_of, batch))):
            batch = [scrub_event(line, pattern) for line in batch]
        cleaned += batch
    return cleaned


def log_lines(store: Store, transcript: Transcript, skipped: SkipCounts) -> list[log.Line]:
    """The conversation's events, redacted as the hooks would have, and without any purged text."""
    secrets, top = store.secrets, store.project.top
    folder = transcript.folder or str(top)
    # The paths of a folder that is gone, or on another machine, can only be handled as text.
    missing_root = "" if os.path.isdir(folder) or Path(folder).is_relative_to(top) else folder
    expands_commands = transcript.host in HOST_NAMES and get_host(transcript.host).expands_commands
    offered = features(store) if expands_commands else None
    max_bytes = min(_MAX_LOG_BYTES, store.logs.max_bytes // 2)
    lines: list[log.Line] = []
    size = 0
    for original in transcript.events(skipped):
        if original.kind == "call" and tool_family(original.tool) not in ("agent", "todo"):
            continue  # its result repeats it
        event = original._replace(cwd=original.cwd or folder, remote_root=missing_root)
        if event.kind == "prompt" and offered:
            event = event._replace(text=as_typed(event.text, offered))
        elif event.kind == "summary":
            event = event._replace(text=without_notes(event.text, store.paths))
        elif event.kind == "result" and _is_bulk(event) and not own_tool(event.tool, ["sessionHandoff"]):
            event = event._replace(text="")
        line = to_log_line(event, secrets, store.tool_names, top)
        line[log.IMPORTED] = True
        lines.append(line)
        size += _LINE_OVERHEAD_BYTES + len(line.get("text", "").encode()) + len(line.get("command", ""))
        if size > max_bytes:
            lines, size = log.shortened(lines, max_bytes // 2), max_bytes // 2
            skipped["older parts of very long conversations"] += 1
    return _without_purged_text(lines, PurgedTexts(store.paths))
