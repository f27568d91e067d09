"""The tool for a session's working notes, which outlast a compaction and never become long-term memory."""

from __future__ import annotations

import os
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced
from agent_memory_blocks.context.callers import shell_caller
from agent_memory_blocks.context.scratch import Scratchpad
from agent_memory_blocks.hosts.event import safe_id
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import NonBlank, Result, Tool

# An MCP server on stdio has one client. If that names no session, its connection stands for one.
_CONNECTION = f"mcp-{os.urandom(8).hex()}"


def _calling_conversation(store: Store) -> str:
    """The conversation as a `Scratchpad` names it. Empty if the caller belongs to none."""
    origin = store.origin
    if origin.conversation:
        return origin.conversation.partition(":")[2]
    if origin.session:
        return safe_id(origin.session)
    if origin.surface == "mcp":
        return "" if store.mode == "server" else _CONNECTION
    if origin.surface == "python":
        return ""
    # An agent may have run the command in its shell, here or on a client of this server.
    hosts = all_hosts() if origin.surface == "cli" else ()
    named = [safe_id(session) for host in hosts if (session := variable(host.session_variable))]
    return shell_caller(store.paths.calls, store.project.root, named).partition(":")[2] or "".join(named[:1])


def take_over_notes(store: Store, handoff: Result) -> None:
    """Make the notes in a result of `sessionHandoff` the caller's own."""
    from agent_memory_blocks.tools.sessions import Handoff  # slow: it reads sessions

    if isinstance(handoff, Handoff) and (handed := [*handoff.uncaptured_notes, *handoff.notes]):
        Scratchpad.of(store.paths, store.project.root, _calling_conversation(store)).take_over(handed, store.paths)


class WorkingNotes(Result):
    """A session's working notes, as they are after the call."""

    notes: list[str]
    """The notes, oldest first."""
    session: str | None
    """The session that they belong to. None for the notes that the project's callers without a session share."""
    changed: bool
    """False if the call only read them."""
    limit: int = limits.SCRATCH_CHARS
    """How many characters they may have together."""

    def summary(self) -> str:
        text = "\n".join(self.notes)
        if not self.notes:
            return "Cleared." if self.changed else "No working notes."
        if self.changed:
            return f"Noted ({count(len(self.notes), 'note')}, {len(text):,}/{self.limit:,} characters)."
        return fenced(text)


class MemoryScratch(Tool):
    """Working notes for this session only. They return after compaction and in the handoff. No arguments: read them."""

    command = "scratch"
    positional = "text"
    effect = "changes"
    stores_arguments = True
    settings_section = None
    text: Annotated[NonBlank | None, Field(description="A note to add")] = None
    clear: Annotated[bool, Field(description="Delete the earlier notes")] = False

    def run(self, store: Store) -> WorkingNotes:
        pad = Scratchpad.of(store.paths, store.project.root, _calling_conversation(store))
        changes = bool(self.text or self.clear)
        if changes:
            pad.change(self._applied_to)
        return WorkingNotes(notes=pad.notes(store.secrets), session=pad.session or None, changed=changes)

    def _applied_to(self, earlier: list[str]) -> list[str]:
        note = (self.text or "").strip()
        kept = [] if self.clear else [other for other in earlier if other != note]
        notes = [*kept, note] if note else kept
        if (size := len("\n".join(notes))) > limits.SCRATCH_CHARS:
            advice = (
                "Shorten it."
                if len(note) > limits.SCRATCH_CHARS
                else "Read them, and send what still matters together with `clear`."
            )
            raise Refused(
                f"Nothing was saved: the working notes would have {size:,} characters, and the limit is"
                f" {limits.SCRATCH_CHARS:,}. {advice}"
            )
        return notes
