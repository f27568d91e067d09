"""The public `Memory` class. Besides the methods here, it has one for each tool."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, ParamSpec, Self, TypeVar

from pydantic import AfterValidator, PositiveInt, ValidationError, validate_call

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.errors import BadArguments, Refused, explain_os_error
from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.briefing import build_briefing, feature_names, features_from_names
from agent_memory_blocks.context.markers import framed
from agent_memory_blocks.context.shown import open_shown_context
from agent_memory_blocks.context.templates import Features
from agent_memory_blocks.operations.history import BlockHistory, Reverted, list_changes, revert_block
from agent_memory_blocks.operations.lint import LintReport, lint_store
from agent_memory_blocks.operations.purge import PurgeReport, purge_from_store
from agent_memory_blocks.operations.sync import (
    Direction,
    SyncReport,
    SyncStatus,
    read_sync_status,
    run_sync,
    set_up_sync,
)
from agent_memory_blocks.operations.transfer import ExportReport, ImportReport, export_memories, import_memories
from agent_memory_blocks.recall.queries import recall_for_prompt
from agent_memory_blocks.recall.searcher import RecallSession
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.signatures import ToolMethods
from agent_memory_blocks.store import FolderPath
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.calls import parse_json_arguments
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.tools.methods import add_tool_method
from agent_memory_blocks.tools.schemas import ToolFormat, tool_definition

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _usable_path(path: str | Path) -> str | Path:
    if "\0" in str(path) or os.path.expanduser(path).startswith("~"):
        raise ValueError("it has a NUL, or names the home folder of an unknown user")
    return path


_PathArgument = Annotated[str | Path, AfterValidator(_usable_path)]


def _checked(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """Treat a method as tools are treated: wrong arguments raise BadArguments, and file system errors raise Refused."""
    validated = functools.cache(lambda: validate_call(method))

    @functools.wraps(method)
    def checked(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        try:
            return validated()(*args, **kwargs)
        except ValidationError as error:
            if error.title != method.__qualname__:
                raise
            problem, names = error.errors()[0], list(inspect.signature(method).parameters)
            key = problem["loc"][0]
            if problem["type"] == "unexpected_positional_argument":
                cause = "too many positional arguments; give the options by name"
            else:
                cause = f"`{names[key] if isinstance(key, int) else key}`: {problem['msg']}"
            raise BadArguments(f"{method.__name__}: {cause}. It takes: {', '.join(names[1:])}.") from None
        except OSError as error:
            raise Refused(explain_os_error(error)) from error

    return checked


class Memory(ToolMethods):
    """The memory of one project, together with the user's global memory. It is safe to share between threads.

    `project` is any folder of the project, by default the working folder. `home` is the store's folder, by default
    `$AGENT_MEMORY_HOME` or `~/.config/opencode`. `tools` names the tools that a model gets through `tools()`,
    `context()` and `call()`; by default, all that the settings offer. `["default", "memoryGraph"]` adds a tool that is
    off by default, unless the `tools` setting leaves it out. A request that cannot be carried out raises `Refused`.
    """

    def __init__(
        self, project: FolderPath | None = None, home: FolderPath | None = None, *, tools: Sequence[str] | None = None
    ) -> None:
        self._store = open_store(project, home)
        if isinstance(tools, str):
            raise BadArguments("`tools` should be a list of tool names.")
        self._chosen_tools = None if tools is None else registry.expanded(tools)
        for name in self._chosen_tools or ():
            registry.tool_named(name, self._store.settings)  # raises for a misspelt name

    def __repr__(self) -> str:
        return f"Memory(project={str(self._store.project.root)!r}, home={str(self._store.paths.home)!r})"

    def _features(self) -> Features:
        """What the settings switch on, with the tools that this object was given."""
        scopes = set(feature_names(self._store)) - registry.TOOLS.keys()
        return features_from_names({*scopes, *registry.offered(self._store.settings, self._chosen_tools)})

    # For agent loops

    @_checked
    def tools(self, format: ToolFormat = "openai") -> list[Any]:
        """The tools for a model, ready to pass as `tools` to a provider's API.

        `openai` is for Chat Completions, `openai-responses` for the Responses API, and `anthropic` for Messages.
        """
        return [tool_definition(registry.TOOLS[name], format) for name in self._features().tools]

    def call(self, name: str, args: Mapping[str, Any] | str | None = None) -> Result:
        """Run a tool by its name. Its camelCase arguments are a mapping, or the JSON string that a model returns."""
        name = printable(str(name))
        if name in registry.TOOLS and self._chosen_tools is not None and name not in self._chosen_tools:
            raise Refused(f"{name} is not offered here. Tools: {', '.join(self._features().tools)}.")
        arguments = parse_json_arguments(args) if isinstance(args, str) else args
        return registry.call(self._store, name, arguments, self._chosen_tools)

    def call_text(self, name: str, args: Mapping[str, Any] | str | None = None) -> str:
        """Like `call`, but it returns the text to send to the model. A failure is returned as text too, not raised."""
        try:
            return str(self.call(name, args))
        except Exception as error:  # memory never breaks the agent; anything but a refusal is logged for `doctor`
            return printable(f"Error: {faults.report(self._store.paths.faults, 'python', error)}")

    def context(self) -> str:
        """The standing context for the system prompt: the guidance on using memory, and the blocks."""
        return build_briefing(self._store)._replace(features=self._features()).standing()

    @_checked
    def recall_for(self, prompt: str, session: str | None = None) -> str:
        """The saved notes and entries that apply to a user's prompt, to send along with it. Empty if none do.

        Give a `session` id to leave out what was returned for that id before, by any process. Use a new id for each
        conversation, and again after you have dropped or summarized its messages.
        """
        if not self._store.settings.recall.enabled:
            return ""
        if session is None:
            return framed(recall_for_prompt(self._store, prompt).text)
        with open_shown_context(self._store.paths, f"python:{session}") as shown:
            return framed(recall_for_prompt(self._store, prompt, RecallSession.of(shown)).record_in(shown))

    # What the commands of the same names do

    @_checked
    def history(self, label: str | None = None, scope: Scope | None = None, limit: PositiveInt = 20) -> BlockHistory:
        """The latest changes to one block, or by default to all blocks and notes, each with its diff."""
        return list_changes(self._store, label, scope, limit)

    @_checked
    def revert(self, label: str, version: int, scope: Scope | None = None) -> Reverted:
        """Put a block back to a version from its history, even a read-only block."""
        return revert_block(self._store, label, scope, version)

    @_checked
    def purge(
        self, text: str | None = None, *, id: str | None = None, session: str | None = None, dry_run: bool = False
    ) -> PurgeReport:
        """Remove a text, a journal entry or a captured session for good. It does not ask, and cannot be undone.

        Check `left` in the result for places that have to be edited by hand.
        """
        return purge_from_store(self._store, text, id, session, dry_run=dry_run)

    @_checked
    def sync(self, direction: Direction = "both", *, dry_run: bool = False, allow_deletes: bool = False) -> SyncReport:
        """Merge this machine's memory with the git remote's. It stops at mass deletions unless `allow_deletes`."""
        return run_sync(self._store, direction, dry_run=dry_run, allow_deletes=allow_deletes)

    @_checked
    def sync_init(self, url: _PathArgument, *, dry_run: bool = False) -> SyncReport:
        """Set up sync with a private git repository, and sync once. What either side has is kept."""
        return set_up_sync(self._store, str(url), dry_run=dry_run)

    @_checked
    def sync_status(self) -> SyncStatus:
        """The last sync, what is waiting, and recent conflicts. The remote is not asked."""
        return read_sync_status(self._store)

    @_checked
    def import_(self, path: _PathArgument, scope: Scope | None = None, *, dry_run: bool = False) -> ImportReport:
        """Bring in another tool's memories, or restore an archive. Nothing is overwritten or added twice."""
        return import_memories(self._store, Path(path), scope, dry_run=dry_run)

    @_checked
    def export(
        self,
        path: _PathArgument | None = None,
        *,
        agents_md: bool = False,
        scope: Scope | None = None,
        sessions: bool = True,
    ) -> ExportReport:
        """Write all memory to a zip archive. With `agents_md` or a `.md` path, write the blocks to a markdown file."""
        return export_memories(
            self._store, Path(path) if path else None, agents_md=agents_md, scope=scope, sessions=sessions
        )

    @_checked
    def lint(self, *, fix: bool = False) -> LintReport:
        """Check headers, topics, limits, secrets, links, duplicates and contradictions, and optionally fix them."""
        return lint_store(self._store, fix=fix)

    def reindex(self) -> int:
        """Download the model if needed, and return the number of journal entries once every vector is in place."""
        return self._store.reindex().entries

    def close(self) -> None:
        """Stop background work and release the index. Nothing is lost without it."""
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


for _tool in registry.TOOLS.values():
    add_tool_method(Memory, _tool, lambda memory: memory._store)
