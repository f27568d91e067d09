"""Every tool, and which of them the settings offer."""

from __future__ import annotations

from agent_memory_blocks.base.errors import BadArguments, Refused, explain_os_error
from agent_memory_blocks.base.text import did_you_mean, quoted
from agent_memory_blocks.settings.schema import Settings, SettingsWarning
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import (
    blocks,
    commits,
    facts,
    forget,
    journal,
    notes,
    recall,
    sessions,
    sleep,
    stats,
    undo,
)
from agent_memory_blocks.tools.declaration import Result, Tool

_ALL: tuple[type[Tool], ...] = (
    blocks.MemoryList,
    blocks.MemoryGet,
    blocks.MemorySet,
    blocks.MemoryReplace,
    blocks.MemoryAppend,
    facts.MemoryRemember,
    forget.MemoryForget,
    blocks.MemoryDelete,
    facts.MemorySearch,
    blocks.MemoryRecap,
    undo.MemoryUndo,
    recall.MemoryRecall,
    journal.JournalWrite,
    journal.JournalRead,
    journal.JournalSearch,
    sessions.SessionHistory,
    sessions.SessionHandoff,
    commits.CommitContext,
    notes.MemoryNote,
    stats.MemoryStats,
    sleep.MemorySleep,
)
TOOLS = {tool.tool_name(): tool for tool in _ALL}


def _parts(tool: type[Tool]) -> list[str]:
    return {None: ["blocks", "journal"], "notes": ["blocks", "notes"]}.get(tool.part, [str(tool.part)])


def _is_on(tool: type[Tool], settings: Settings) -> bool:
    switches = [getattr(settings, part).enabled for part in _parts(tool)]
    return all(switches) if tool.part else any(switches)


def offered(settings: Settings) -> dict[str, type[Tool]]:
    chosen = TOOLS if settings.tools is None else settings.tools
    return {name: tool for name, tool in TOOLS.items() if name in chosen and _is_on(tool, settings)}


def settings_warnings(store: Store) -> list[SettingsWarning]:
    unknown = [name for name in store.settings.tools or () if name not in TOOLS]
    return store.settings_warnings + [
        SettingsWarning(
            str(store.paths.settings), f"{quoted(name, 40)} in `tools` is not a tool.{did_you_mean(name, TOOLS)}"
        )
        for name in unknown
    ]


def run(store: Store, tool: type[Tool], arguments: object) -> Result:
    """Raises Refused."""
    if not _is_on(tool, store.settings):
        switches = " and ".join(f"{part}.enabled" for part in _parts(tool))
        raise Refused(f"{tool.tool_name()} is switched off by {switches} in the settings.")
    try:
        return tool.from_arguments(arguments).run(store)
    except OSError as error:
        raise Refused(explain_os_error(error)) from error


def tool_named(name: str, settings: Settings) -> type[Tool]:
    """Raises BadArguments, which lists the tools that the settings offer."""
    if name not in TOOLS:
        available = offered(settings)
        hint = did_you_mean(name, available) or f" Tools: {', '.join(available)}."
        raise BadArguments(f"There is no tool {quoted(name, 40)}.{hint}")
    return TOOLS[name]


def call(store: Store, name: str, arguments: object = None) -> Result:
    """Run a tool by name, as agents do: only one that the `tools` setting offers."""
    tool = tool_named(name, store.settings)
    if name not in offered(store.settings) and _is_on(tool, store.settings):
        raise Refused(f"{name} is not among the `tools` in {store.paths.settings}.")
    return run(store, tool, {} if arguments is None else arguments)
