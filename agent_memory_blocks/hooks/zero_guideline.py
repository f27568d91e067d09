"""Zero's guideline file, the only text that it gives the model at the start: the rules and the global blocks."""

from __future__ import annotations

import contextlib
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.marked_section import section_of, with_section
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hosts.registry import ZERO, user_folder
from agent_memory_blocks.store import Store

_LEAST_CHARS = 1_500


def guideline_file() -> Path:
    return user_folder(ZERO.name) / "ZERO.md"


def with_guideline(text: str, store: Store, briefing: Briefing) -> str:
    """Zero cuts the file at a fixed size, and the user's own text comes first."""
    blocks = [block for block in briefing.blocks if block.name.startswith("global/")]
    shared = briefing._replace(blocks=blocks, problems=list, more_rules=guidance("zero", briefing.features))
    room = limits.GUIDELINE_BYTES
    while True:
        whole = with_section(text, shared._replace(max_chars=room).standing(), str(store.paths.home))
        if len(whole.encode()) <= limits.GUIDELINE_BYTES or room < _LEAST_CHARS:
            return whole
        room = room * 9 // 10


def _read(store: Store) -> tuple[bytes | None, str]:
    """The text is empty unless it has a section written from this store."""
    with contextlib.suppress(Refused):
        data = read_bytes(guideline_file())
        text = decode(data or b"")[0]
        if f" {store.paths.home};" in section_of(text).partition("\n")[0]:
            return data, text
    return None, ""


def refresh_guideline(store: Store) -> None:
    """Never fails: the section is only a copy, and Zero's hooks make up for one that is stale."""
    data, text = _read(store)
    if data:
        from agent_memory_blocks.briefing import brief  # it needs the registry, which needs this module

        with contextlib.suppress(OSError, Refused):
            if (renewed := with_guideline(text, store, brief(store))) != text:
                replace_if_unchanged(guideline_file(), data, decode(data)[1].encode(renewed))


def beyond_guideline(store: Store, briefing: Briefing) -> list[str]:
    """What a session that starts now still has to be told. The file is brought up to date for the next."""
    text = _read(store)[1]
    read = section_of(text.encode()[: limits.GUIDELINE_BYTES].decode(errors="ignore"))
    refresh_guideline(store)
    if not read:
        return briefing.pieces(ZERO.fits)
    missing = [b for b in briefing.blocks if b.shown_whole not in read and (b.value or b.name.startswith("global/"))]
    rest = briefing._replace(blocks=missing)
    return [rest.standing().replace(rest.rules(), guidance("continued", ()), 1)] if missing else []
