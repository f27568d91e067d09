"""The public Python API. Each method takes its signature and its result type from a tool's declaration."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Concatenate, ParamSpec, Protocol, Self, TypeVar, cast

from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.store import Folder, Store
from agent_memory_blocks.tools import (
    blocks,
    commits,
    facts,
    forget,
    journal,
    notes,
    recall,
    registry,
    sessions,
    sleep,
    stats,
    undo,
)
from agent_memory_blocks.tools.declaration import Result, Tool

_P = ParamSpec("_P")
_R = TypeVar("_R", bound=Result, covariant=True)


class _Runs(Protocol[_R]):
    def run(self, store: Store) -> _R: ...


def _method(declared: Callable[_P, _Runs[_R]]) -> Callable[Concatenate[Memory, _P], _R]:
    tool = cast(type[Tool], declared)
    either = inspect.Parameter.POSITIONAL_OR_KEYWORD

    def method(self: Memory, /, *args: Any, **kwargs: Any) -> Any:
        by_position = dict(zip(tool.model_fields, args, strict=False))
        if len(by_position) < len(args) or by_position.keys() & kwargs.keys():
            raise BadArguments(f"{tool.tool_name()} got too many arguments, or one twice. It takes: {tool.usage()}.")
        return registry.run(self._store, tool, by_position | kwargs)

    parameters = [
        inspect.Parameter(name, either, default=inspect.Parameter.empty if field.is_required() else field.default)
        for name, field in tool.model_fields.items()
    ]
    method.__doc__ = tool.tool_description()
    vars(method).update(tool=tool, __signature__=inspect.Signature([inspect.Parameter("self", either), *parameters]))
    return method


class Memory:
    """The memory of one project, with the user's global memory.

    `project` is any folder of the project, by default the working folder. `home` is the store's folder, by default
    `$AGENT_MEMORY_HOME` or `~/.config/opencode`. A request that cannot be carried out raises `Refused`.
    """

    def __init__(self, project: Folder | None = None, home: Folder | None = None) -> None:
        self._store = open_store(project, home)

    list_blocks = _method(blocks.MemoryList)
    get = _method(blocks.MemoryGet)
    set = _method(blocks.MemorySet)
    replace = _method(blocks.MemoryReplace)
    append = _method(blocks.MemoryAppend)
    remember = _method(facts.MemoryRemember)
    forget = _method(forget.MemoryForget)
    delete = _method(blocks.MemoryDelete)
    search = _method(facts.MemorySearch)
    recap = _method(blocks.MemoryRecap)
    undo = _method(undo.MemoryUndo)
    recall = _method(recall.MemoryRecall)
    journal_write = _method(journal.JournalWrite)
    journal_read = _method(journal.JournalRead)
    journal_search = _method(journal.JournalSearch)
    session_history = _method(sessions.SessionHistory)
    session_handoff = _method(sessions.SessionHandoff)
    commit_context = _method(commits.CommitContext)
    note = _method(notes.MemoryNote)
    sleep = _method(sleep.MemorySleep)
    stats = _method(stats.MemoryStats)

    def call(self, name: str, args: Mapping[str, Any] | None = None) -> Result:
        """Run a tool by its name, with its camelCase arguments."""
        return registry.call(self._store, name, args)

    def context(self) -> str:
        """The standing context: the rules and the blocks, as an agent's system prompt gets them."""
        from agent_memory_blocks.briefing import brief  # the tools do not need it

        return brief(self._store).standing()

    def reindex(self) -> int:
        """Fetch the model if need be, and return the number of journal entries once each has its vectors."""
        return self._store.reindex().entries

    def close(self) -> None:
        """Stop background work and release the index. Nothing is lost without it."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
