"""Every setting, with its default, its limits and its description.

The settings are plain named tuples, so that a prompt hook can use them without importing pydantic. Their annotations
are only evaluated by `load.py`, which checks a file's values against them.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

from agent_memory_blocks.base.paths import DEFAULT_MODEL

if TYPE_CHECKING:
    from pydantic import Field

    from agent_memory_blocks.settings.validators import (
        IN_ANY_CASE,
        LIST_OR_TEXT,
        NAME_OR_OBJECT,
        FolderName,
        Url,
        Variable,
    )


class KeyInFile(str):
    """Marks a setting whose key in the file is not the camelCase form of its attribute."""


class BlockSettings(NamedTuple):
    enabled: Annotated[bool, "Off removes the blocks from the prompt, with their tools and guidance."] = True
    global_: Annotated[bool, KeyInFile("global"), "Off hides the global blocks; facts then go to the project's."] = True


class Tag(NamedTuple):
    name: str
    description: str = ""


class JournalSettings(NamedTuple):
    enabled: Annotated[bool, "Off removes the three journal tools and their guidance."] = True
    tags: Annotated[
        list[Annotated[Tag, NAME_OR_OBJECT]],
        "Tags suggested to the model, each a `name` and a `description`. Others are still allowed.",
    ] = []


class NoteSettings(NamedTuple):
    enabled: Annotated[bool, "Off stops notes and rules, and removes `memoryNote`."] = True
    folders: Annotated[
        list[FolderName], "More folders of notes, which are read and never changed. `MEMORY_ROUTER_DIR` adds one too."
    ] = []
    host_memory: Annotated[bool, KeyInFile("claudeCode"), "Read the project's Claude Code memory as notes."] = True


class TeamSettings(NamedTuple):
    enabled: Annotated[bool, "Off ignores team memory and its rules. Only your own settings can ignore a hub's."] = True


class CommitSettings(NamedTuple):
    enabled: Annotated[bool, "Off leaves git commits out of searches and prompts."] = True
    max: Annotated[int, Field(ge=1, le=100_000), "How many of the newest commits are indexed."] = 2_000


class RecallSettings(NamedTuple):
    enabled: Annotated[bool, "Off adds nothing to prompts. Rules still fire."] = True
    mode: Annotated[
        Literal["auto", "meaning", "keywords"],
        IN_ANY_CASE,
        "`keywords` never loads a model. `auto` uses one unless it takes seconds to load.",
    ] = "auto"
    max_chars: Annotated[int, Field(ge=500, le=7_500), "The most characters added to one prompt."] = 4_000


class CaptureSettings(NamedTuple):
    enabled: Annotated[bool, "Off stores nothing of agent sessions. `AGENT_MEMORY_CAPTURE=off` does the same."] = True
    max_days: Annotated[float, Field(gt=0), "A session is deleted this many days after its last event."] = 90
    max_megabytes: Annotated[float, Field(ge=0.1), "Past this size in all, the oldest sessions are deleted."] = 200


class InboxSettings(NamedTuple):
    enabled: Annotated[
        bool, "Off collects no lessons from your corrections, and tells no agent of those that wait."
    ] = True


class ContextSettings(NamedTuple):
    max_chars: Annotated[
        int, Field(ge=2_000), "The most characters of standing context. Past it, blocks are cut between facts."
    ] = 32_000


class SearchSettings(NamedTuple):
    backend: Annotated[
        Literal["onnx", "sentence-transformers", "openai", "ollama", "none"],
        IN_ANY_CASE,
        "What makes vectors: `onnx` (the default model only), `sentence-transformers`, an"
        " `openai`-compatible or `ollama` server, or `none` for keywords alone.",
    ] = "onnx"
    model: Annotated[
        str,
        Field(min_length=1),
        "A Hugging Face name, a folder (absolute, or relative to the home), or the server's name for it.",
    ] = DEFAULT_MODEL
    reranker: Annotated[str | None, "A cross-encoder, by name or folder. Needs sentence-transformers."] = None
    url: Annotated[Url, "The server's base address. Default: OpenAI's, or a local Ollama."] = None
    api_key_env: Annotated[
        Variable, "The variable that holds the server's key. For OpenAI's own address, `OPENAI_API_KEY` by default."
    ] = None
    timeout_seconds: Annotated[float, Field(gt=0, le=100), "How long the server may take for one request."] = 10.0
    keep_alive_minutes: Annotated[
        int | None,
        Field(ge=-1, le=1_000_000),
        "How long Ollama keeps the model loaded after a request. -1 is for ever, and `null` leaves it to the server.",
    ] = 60
    query_prefix: Annotated[str, "Put before each query, for models that expect it, such as E5."] = ""
    document_prefix: Annotated[str, "Put before each stored text, likewise."] = ""


class SyncSettings(NamedTuple):
    url: Annotated[str | None, Field(pattern=r"^[^-\x00][^\x00]*$"), "The git remote. `sync init` sets it."] = None
    enabled: Annotated[bool, "Off, in a project's settings, leaves that project out."] = True
    exclude: Annotated[
        list[str], LIST_OR_TEXT, "Projects to leave out, by name, path or remote; `*` matches any text."
    ] = []
    sessions: Annotated[bool, "Sync captured sessions too."] = False
    auto: Annotated[
        bool | None, "Sync in the background when an agent session starts and ends. `null` syncs only with a hub."
    ] = None
    timeout_seconds: Annotated[float, Field(gt=0), "How long one fetch, push or request to a hub may take."] = 60.0


class SummarySettings(NamedTuple):
    url: Annotated[Url, "An OpenAI-compatible server that writes summaries for `sleep` and `digest`."] = None
    model: Annotated[str, "That server's name for the model."] = ""
    api_key_env: Annotated[Variable, "The variable that holds its key."] = None
    timeout_seconds: Annotated[float, Field(gt=0, le=600), "Past this, the plain summary is used."] = 30.0


class SecretSettings(NamedTuple):
    allow: Annotated[list[str], "Values that look like secrets but may be stored; `*` matches any text."] = []


class Settings(NamedTuple):
    blocks: BlockSettings = BlockSettings()
    journal: JournalSettings = JournalSettings()
    notes: NoteSettings = NoteSettings()
    team: TeamSettings = TeamSettings()
    commits: CommitSettings = CommitSettings()
    recall: RecallSettings = RecallSettings()
    capture: CaptureSettings = CaptureSettings()
    inbox: InboxSettings = InboxSettings()
    context: ContextSettings = ContextSettings()
    search: SearchSettings = SearchSettings()
    sync: SyncSettings = SyncSettings()
    summaries: SummarySettings = SummarySettings()
    secrets: SecretSettings = SecretSettings()
    tools: Annotated[
        list[str] | None,
        "The names of the tools offered to agents. `default` in the list, or `null`, offers all but the optional ones.",
    ] = None


class SettingsWarning(NamedTuple):
    """A part of a settings file that was ignored."""

    path: str
    message: str

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class LoadedSettings(NamedTuple):
    """What the settings files say, after checking. It survives a round trip through JSON."""

    values: Mapping[str, Any]
    """Only the settings that a file gives, by attribute path: `capture.max_days`."""
    warnings: Sequence[Sequence[str]]
    """The fields of each SettingsWarning."""
    unreadable: Sequence[str] = ()
    """The user's own settings that could not be read, by their names in the file."""


def settings_from(values: Mapping[str, Any]) -> Settings:
    """The default settings, overridden by `values`, which has the form of `LoadedSettings.values`."""
    fields: dict[str, Any] = Settings()._asdict()
    for path, value in values.items():
        section, _, name = path.rpartition(".")
        if path == "journal.tags":
            value = [Tag(*tag) for tag in value]  # JSON has turned them into lists
        if section:
            fields[section] = fields[section]._replace(**{name: value})
        else:
            fields[name] = value
    return Settings(**fields)
