"""Every tool, and which of them the settings offer."""

from __future__ import annotations

import importlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from agent_memory_blocks.base.errors import BadArguments, Refused, explain_os_error
from agent_memory_blocks.base.text import did_you_mean, quoted, strings_in
from agent_memory_blocks.settings.schema import Settings, SettingsWarning
from agent_memory_blocks.tools.calls import tool_name

if TYPE_CHECKING:
    from agent_memory_blocks.records.writer import Change
    from agent_memory_blocks.store import Store
    from agent_memory_blocks.tools.declaration import Result, Tool

# Each tool's module in this package, and its class.
_DEFAULT = (
    "blocks.MemoryList",
    "blocks.MemoryGet",
    "blocks.MemorySet",
    "blocks.MemoryReplace",
    "blocks.MemoryAppend",
    "remember.MemoryRemember",
    "forget.MemoryForget",
    "blocks.MemoryDelete",
    "facts.MemorySearch",
    "blocks.MemoryRecap",
    "undo.MemoryUndo",
    "recall.MemoryRecall",
    "journal.JournalWrite",
    "journal.JournalRead",
    "journal.JournalSearch",
    "sessions.SessionHistory",
    "sessions.SessionHandoff",
    "commits.CommitContext",
    "notes.MemoryNote",
    "stats.MemoryStats",
    "sleep.MemorySleep",
)
# These are off until the `tools` setting names them, because every schema is paid for in every request.
_OPTIONAL = ("relations.MemoryRelate", "relations.MemoryGraph", "scratch.MemoryScratch")

_ALL_DEFAULT = "default"
"""In a list of tool names, this stands for every tool that is on by default."""


class Tools(Mapping[str, "type[Tool]"]):
    """Tools by name. A tool's module is imported on lookup, because most processes need one tool or none."""

    def __init__(self, places: Iterable[str]) -> None:
        self._places = {tool_name(place.partition(".")[2]): place for place in places}

    def __getitem__(self, name: str) -> type[Tool]:
        module, _, class_name = self._places[name].partition(".")
        tool: type[Tool] = getattr(importlib.import_module(f"{__package__}.{module}"), class_name)
        return tool

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def only(self, names: Iterable[str]) -> Tools:
        return Tools(self._places[name] for name in names)


TOOLS = Tools(_DEFAULT + _OPTIONAL)
DEFAULT_TOOLS = Tools(_DEFAULT)


def expanded(names: Iterable[str]) -> list[str]:
    """A list of tool names, with the default tools in place of `default`."""
    return [each for name in names for each in (DEFAULT_TOOLS if name == _ALL_DEFAULT else [name])]


def _settings_sections(tool: type[Tool]) -> list[str]:
    """The sections whose `enabled` settings decide whether the tool is on."""
    if tool.settings_section is None:
        return ["blocks", "journal"]
    if tool.settings_section == "notes":
        return ["blocks", "notes"]
    return [tool.settings_section]


def _is_enabled(tool: type[Tool], settings: Settings) -> bool:
    switches = [getattr(settings, section).enabled for section in _settings_sections(tool)]
    return all(switches) if tool.settings_section else any(switches)


def offered(settings: Settings, wanted: Collection[str] | None = None) -> Tools:
    """The tools that agents are offered, by name: those that are switched on and that the `tools` setting allows.

    A program may name the tools that it has `wanted`. They narrow the `tools` setting, or stand in for it if unset.
    """
    lists = [set(expanded(names)) for names in (settings.tools, wanted) if names is not None]
    chosen = set.intersection(*lists) if lists else DEFAULT_TOOLS
    are_all_on = settings.blocks.enabled and settings.journal.enabled and settings.notes.enabled
    return TOOLS.only(name for name in TOOLS if name in chosen and (are_all_on or _is_enabled(TOOLS[name], settings)))


def settings_warnings(store: Store) -> list[SettingsWarning]:
    """The store's warnings about its settings, and a warning for each unknown name in the `tools` setting."""
    unknown = [name for name in expanded(store.settings.tools or ()) if name not in TOOLS]
    return store.settings_warnings + [
        SettingsWarning(
            str(store.paths.settings), f"{quoted(name, 40)} in `tools` is not a tool.{did_you_mean(name, TOOLS)}"
        )
        for name in unknown
    ]


def run(store: Store, tool: type[Tool], arguments: object) -> Result:
    """Validate the arguments and run the tool, whether or not the `tools` setting lists it. Raises Refused."""
    if not _is_enabled(tool, store.settings):
        switches = " and ".join(f"{section}.enabled" for section in _settings_sections(tool))
        raise Refused(f"{tool.tool_name()} is switched off by {switches} in the settings.")
    if tool.stores_arguments:
        store.secrets.refuse("\n".join(strings_in(arguments)))
    changes: list[Change] = []
    try:
        with store.with_listener(lambda _, made: changes.extend(made)).batch() as batched:
            result = tool.from_arguments(arguments).run(batched)
    except OSError as error:
        raise Refused(explain_os_error(error)) from error
    # The listeners run after the tool, and may add warnings.
    result.warnings += [warning for change in changes for warning in change.warnings if warning not in result.warnings]
    return result


def tool_named(name: str, settings: Settings) -> type[Tool]:
    """Look up a tool. For an unknown name, raises BadArguments with the closest name or the list of offered tools."""
    if name not in TOOLS:
        available = offered(settings)
        hint = did_you_mean(name, available) or f" Tools: {', '.join(available)}."
        raise BadArguments(f"There is no tool {quoted(name, 40)}.{hint}")
    return TOOLS[name]


def call(store: Store, name: str, arguments: object = None, wanted: Collection[str] | None = None) -> Result:
    """Run a tool by name, as an agent does. A tool that is not `offered` is refused."""
    tool = tool_named(name, store.settings)
    if name not in offered(store.settings, wanted) and _is_enabled(tool, store.settings):
        how = f'set "tools": ["{_ALL_DEFAULT}", "{name}"]' if store.settings.tools is None else "add it to that list"
        raise Refused(
            f"{name} is not among the `tools` in {store.paths.settings}. To switch it on, the user can {how} there."
        )
    return run(store, tool, {} if arguments is None else arguments)
