"""`agent-memory.json`: every setting, and a reader that keeps what it can understand."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.alias_generators import to_camel

from agent_memory_blocks.base import jsonc
from agent_memory_blocks.base.decoding import decode, read_bytes
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.text import did_you_mean, one_line

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Section(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)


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


class ContextSettings(Section):
    max_chars: int = Field(
        32_000, ge=2_000, description="The most characters of standing context. Past it, blocks are cut between facts."
    )


class SearchSettings(Section):
    backend: Literal["onnx", "sentence-transformers", "none"] = Field(
        "onnx", description="What makes vectors. `onnx` runs the default model only; `none` searches by keyword."
    )
    model: str = Field(
        DEFAULT_MODEL, min_length=1, description="A Hugging Face name, or a folder (absolute, or relative to the home)."
    )


class Settings(Section):
    blocks: BlockSettings = Field(default_factory=BlockSettings.model_construct)
    journal: JournalSettings = Field(default_factory=JournalSettings.model_construct)
    context: ContextSettings = Field(default_factory=ContextSettings.model_construct)
    search: SearchSettings = Field(default_factory=SearchSettings.model_construct)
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


def _read(path: Path, warnings: list[str]) -> dict[str, Any]:
    """The valid settings of one file."""
    try:
        data = jsonc.loads(decode(read_bytes(path) or b"")[0])
        if not isinstance(data, dict):
            raise Unreadable("it should hold one JSON object")
    except (Unreadable, ValueError) as error:
        warnings.append(f"it cannot be read, so the defaults apply: {error}.")
        return {}
    values = {}
    for name, value in _flatten(data, warnings):
        try:
            Settings.model_validate(_nested({name: value}))
            values[name] = value
        except ValidationError as error:
            warnings.append(f"`{name}` is ignored: {error.errors()[0]['msg'].lower()}.")
    return values


def load(path: Path) -> tuple[Settings, list[str]]:
    """The settings, and a warning for each part that was passed over."""
    warnings: list[str] = []
    values = _read(path, warnings)
    settings = Settings.model_validate(_nested(values)) if values else Settings.model_construct()
    return settings, [f"{path}: {warning}" for warning in warnings]
