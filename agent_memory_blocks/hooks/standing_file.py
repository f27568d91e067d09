"""The standing context for a host that reads it from a file: our rules and the global blocks, in a marked section.

The file serves every project, so a project's blocks are sent by the hooks.
"""

from __future__ import annotations

import contextlib

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.marked_section import section_of, with_section
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.briefing import brief
from agent_memory_blocks.context.standing import Briefing
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hosts.host import Host
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.store import Store

_MIN_CHARS = 1_500


def with_standing_context(host: Host, text: str, store: Store, briefing: Briefing) -> str:
    """The file's text with our section in it. The host cuts a long file, so our section shrinks to fit."""
    blocks = [block for block in briefing.blocks if block.name.startswith("global/")]
    shared = briefing._replace(blocks=blocks, problems=list, more_rules=guidance("standing-file", briefing.features))
    room = host.max_standing_file_bytes
    while True:
        whole = with_section(text, shared._replace(max_chars=room).standing(), str(store.paths.home))
        if len(whole.encode()) <= host.max_standing_file_bytes or room < _MIN_CHARS:
            return whole
        room = room * 9 // 10


def _read(host: Host, store: Store) -> tuple[bytes | None, str]:
    """The file's bytes and its text, or (None, "") unless it has a section that was written from this store."""
    with contextlib.suppress(Refused):
        data = read_bytes(host.standing_file())
        text = decode(data or b"")[0]
        if f" {store.paths.home};" in section_of(text).partition("\n")[0]:
            return data, text
    return None, ""


def refresh_standing_file(host: Host, store: Store) -> None:
    """Bring our section up to date. Errors are ignored, because the hooks send whatever a stale section lacks."""
    data, text = _read(host, store)
    if data:
        with contextlib.suppress(OSError, Refused):
            if (renewed := with_standing_context(host, text, store, brief(store))) != text:
                replace_if_unchanged(host.standing_file(), data, decode(data)[1].encode(renewed))


def refresh_standing_files(store: Store) -> None:
    for host in all_hosts():
        if host.standing_via == "file":
            refresh_standing_file(host, store)


def missing_from_standing_file(host: Host, store: Store, briefing: Briefing) -> list[str]:
    """The parts of the standing context that a session which has just read the file still lacks."""
    text = _read(host, store)[1]
    read = section_of(text.encode()[: host.max_standing_file_bytes].decode(errors="ignore"))
    if not read:
        return briefing.pieces(host.fits)
    missing = [b for b in briefing.blocks if b.shown_whole not in read and (b.value or b.name.startswith("global/"))]
    rest = briefing._replace(blocks=missing)
    return [rest.standing().replace(rest.rules(), guidance("continued"), 1)] if missing else []
