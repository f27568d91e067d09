"""`agent-memory.json`: every setting, and a reader that keeps what it can understand."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files import jsonc
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.paths import DEFAULT_MODEL
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import did_you_mean, fold, one_line

# A project's settings may have come with a clone. They can switch these off and suggest tags, and nothing else.
_SWITCHES = ("blocks.enabled", "blocks.global", "journal.enabled", "capture.enabled", "recall.enabled", "sync.enabled")
_PROJECT_VALUES = ("journal.tags",)


class Section(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


def _choice(value: object) -> object:
    return fold(value).strip().replace("_", "-") if isinstance(value, str) else value


class BlockSettings(Section):
    enabled: bool = Field(True, description="Off removes the blocks from the prompt, with their tools and guidance.")
    global_: bool = Field(
        True, alias="global", description="Off hides the global blocks; facts then go to the project's."
    )


class Tag(Section):
    name: str
    description: str = ""


class JournalSettings(Section):
    enabled: bool = Field(True, description="Off removes the three journal tools and their guidance.")
    tags: list[Annotated[Tag, BeforeValidator(lambda tag: {"name": tag} if isinstance(tag, str) else tag)]] = Field(
        [], description="Tags suggested to the model, each a `name` and a `description`. Others are still allowed."
    )


class CaptureSettings(Section):
    enabled: bool = Field(
        True, description="Off stores nothing of agent sessions. `AGENT_MEMORY_CAPTURE=off` does the same."
    )
    max_days: float = Field(90, gt=0, description="A session is deleted this many days after its last event.")
    max_megabytes: float = Field(200, ge=0.1, description="Past this size in all, the oldest sessions are deleted.")


class NoteSettings(Section):
    enabled: bool = Field(True, description="Off stops notes and rules, and removes `memoryNote`.")
    folders: list[Annotated[str, Field(pattern=r"^[^\x00]+$")]] = Field(
        [], description="More folders of notes, which are read and never changed. `MEMORY_ROUTER_DIR` adds one too."
    )
    claude_code: bool = Field(True, description="Read the project's Claude Code memory as notes.")


class RecallSettings(Section):
    enabled: bool = Field(True, description="Off adds nothing to prompts. Rules still fire.")
    mode: Annotated[Literal["auto", "meaning", "keywords"], BeforeValidator(_choice)] = Field(
        "auto", description="`keywords` never loads a model. `auto` uses one unless it takes seconds to load."
    )
    max_chars: int = Field(4_000, ge=500, le=7_500, description="The most characters added to one prompt.")


Url = Annotated[str | None, Field(pattern=r"^https?://[^\s@]+$")]
Variable = Annotated[str | None, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]


class SummarySettings(Section):
    url: Url = Field(None, description="An OpenAI-compatible server that writes summaries for `sleep` and `digest`.")
    model: str = Field("", description="That server's name for the model.")
    api_key_env: Variable = Field(None, description="The variable that holds its key.")
    timeout_seconds: float = Field(30.0, gt=0, le=600, description="Past this, the plain summary is used.")


class SyncSettings(Section):
    url: str | None = Field(None, pattern=r"^[^-\x00][^\x00]*$", description="The git remote. `sync init` sets it.")
    enabled: bool = Field(True, description="Off, in a project's settings, leaves that project out.")
    exclude: list[str] = Field([], description="Projects to leave out, by name, path or remote; `*` matches any text.")
    sessions: bool = Field(False, description="Sync captured sessions too.")
    auto: bool = Field(False, description="Sync in the background when an agent session starts and ends.")
    timeout_seconds: float = Field(60.0, gt=0, description="How long one fetch or push may take.")


class ContextSettings(Section):
    max_chars: int = Field(
        32_000, ge=2_000, description="The most characters of standing context. Past it, blocks are cut between facts."
    )


class SearchSettings(Section):
    backend: Annotated[
        Literal["onnx", "sentence-transformers", "openai", "ollama", "none"], BeforeValidator(_choice)
    ] = Field(
        "onnx",
        description="What makes vectors: `onnx` (the default model only), `sentence-transformers`, an"
        " `openai`-compatible or `ollama` server, or `none` for keywords alone.",
    )
    model: str = Field(
        DEFAULT_MODEL,
        min_length=1,
        description="A Hugging Face name, a folder (absolute, or relative to the home), or the server's name for it.",
    )
    reranker: str | None = Field(None, description="A cross-encoder, by name or folder. Needs sentence-transformers.")
    url: Url = Field(
        None,
        description="The server's base address. Default: OpenAI's, or a local Ollama.",
    )
    api_key_env: Variable = Field(
        None,
        description="The variable that holds the server's key. For OpenAI's own address, `OPENAI_API_KEY` by default.",
    )
    timeout_seconds: float = Field(10.0, gt=0, le=100, description="How long the server may take for one request.")
    query_prefix: str = Field("", description="Put before each query, for models that expect it, such as E5.")
    document_prefix: str = Field("", description="Put before each stored text, likewise.")


class SecretSettings(Section):
    allow: list[str] = Field([], description="Values that look like secrets but may be stored; `*` matches any text.")


class Settings(Section):
    blocks: BlockSettings = Field(default_factory=BlockSettings.model_construct)
    journal: JournalSettings = Field(default_factory=JournalSettings.model_construct)
    notes: NoteSettings = Field(default_factory=NoteSettings.model_construct)
    recall: RecallSettings = Field(default_factory=RecallSettings.model_construct)
    capture: CaptureSettings = Field(default_factory=CaptureSettings.model_construct)
    context: ContextSettings = Field(default_factory=ContextSettings.model_construct)
    search: SearchSettings = Field(default_factory=SearchSettings.model_construct)
    sync: SyncSettings = Field(default_factory=SyncSettings.model_construct)
    summaries: SummarySettings = Field(default_factory=SummarySettings.model_construct)
    secrets: SecretSettings = Field(default_factory=SecretSettings.model_construct)
    tools: list[str] | None = Field(None, description="The names of the tools offered to agents. `null` offers all.")


def _plain(key: str) -> str:
    return key.replace("_", "").replace("-", "").strip().lower()


def _section(annotation: Any) -> type[Section] | None:
    return annotation if isinstance(annotation, type) and issubclass(annotation, Section) else None


def described(model: type[Section] = Settings, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each setting's dotted name, default and description."""
    for name, field in model.model_fields.items():
        key = prefix + (field.alias or to_camel(name))
        if section := _section(field.annotation):
            yield from described(section, f"{key}.")
        else:
            yield key, field.default, field.description or ""


def _flatten(data: dict[str, Any], warnings: list[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The known settings in `data`, by their dotted names."""
    names = [name for name, _, _ in described()]
    known = {_plain(name): name for name in names}
    sections = {name.partition(".")[0] for name in names if "." in name}
    for key, value in data.items():
        name = prefix + key
        if _plain(name) in known:
            yield known[_plain(name)], value
        elif _plain(name) in sections and isinstance(value, dict):
            yield from _flatten(value, warnings, f"{_plain(name)}.")
        elif _plain(name) in sections and isinstance(value, bool) and f"{_plain(name)}.enabled" in known:
            yield f"{_plain(name)}.enabled", value
        elif _plain(name) in sections:
            warnings.append(f"`{name}` should be an object, and is ignored.")
        elif name != "$schema":
            hint = did_you_mean(name, [*names, *sections])
            warnings.append(f"`{one_line(name, 60)}` is not a setting, and is ignored.{hint}")


def _nested(values: dict[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for name, value in values.items():
        section, _, key = name.rpartition(".")
        (tree.setdefault(section, {}) if section else tree)[key] = value
    return tree


def _is_switched_off(name: str, text: str) -> bool:
    """A slip in one place must not switch on what the user switched off in another."""
    section, key = name.split(".")
    return bool(re.search(rf"{section}\W{{1,20}}\{{[^{{}}]{{0,500}}?\b{key}\W{{1,20}}false", text, re.IGNORECASE))


def _read(path: Path, warnings: list[str], check: Callable[[Path], None] | None = None) -> dict[str, Any]:
    """The valid settings of one file."""
    text = ""
    try:
        if check and os.path.lexists(path):
            check(path)
        text = decode(read_bytes(path) or b"")[0]
        data = jsonc.loads(text)
        if not isinstance(data, dict):
            raise Unreadable("it should hold one JSON object")
    except (Unreadable, ValueError) as error:
        warnings.append(f"it cannot be read, so the defaults apply, apart from what it plainly switches off: {error}.")
        return {name: False for name in _SWITCHES if _is_switched_off(name, text)}
    return _valid(data, warnings)


def parse(text: str) -> Settings:
    """As a file of this text would be taken. Raises ValueError and TypeError."""
    return Settings.model_validate(_nested(_valid(dict(jsonc.loads(text)), [])))


def _valid(data: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    values = {}
    for name, value in _flatten(data, warnings):
        try:
            Settings.model_validate(_nested({name: value}))
            values[name] = value
        except ValidationError as error:
            warnings.append(f"`{name}` is ignored: {error.errors()[0]['msg'].lower()}.")
    return values


def load(path: Path, project: Project) -> tuple[Settings, list[str]]:
    """The user's settings under the project's, and a warning for each part that was passed over."""
    ours: list[str] = []
    theirs: list[str] = []
    values = _read(path, ours)
    for name, value in (
        _read(project.settings, theirs, project.check_inside).items() if project.settings != path else ()
    ):
        if name in _PROJECT_VALUES or (name in _SWITCHES and value is False):
            values[name] = value
        elif name not in _SWITCHES:
            theirs.append(f"`{name}` cannot be set by a project, and is ignored. Set it in {path}.")
    # To switch capture off in a folder is to mean all that is in it.
    if any(_read(outer, []).get("capture.enabled") is False for outer in project.outer_settings):
        values["capture.enabled"] = False
    settings = Settings.model_validate(_nested(values)) if values else Settings.model_construct()
    return settings, [
        f"{file}: {each}" for file, found in ((path, ours), (project.settings, theirs)) for each in found[:20]
    ]
