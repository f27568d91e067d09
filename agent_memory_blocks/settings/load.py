"""Read the settings files. A value that cannot be understood is ignored with a warning, and the rest still apply."""

from __future__ import annotations

import functools
import os
import re
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from pydantic.alias_generators import to_camel

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files import jsonc
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import did_you_mean, one_line
from agent_memory_blocks.settings import schema, validators
from agent_memory_blocks.settings.schema import KeyInFile, LoadedSettings, Settings, SettingsWarning, settings_from

# A project's settings may have come with a clone. They can switch these off and suggest tags, and nothing else.
_SWITCHES = ("blocks.enabled", "blocks.global", "journal.enabled", "capture.enabled", "recall.enabled", "sync.enabled")
_PROJECT_VALUES = ("journal.tags",)


def _plain(key: str) -> str:
    return key.replace("_", "").replace("-", "").strip().lower()


class DeclaredSetting(NamedTuple):
    attribute: str
    """Its path in `Settings`, such as `capture.max_days`."""
    default: Any
    description: str
    annotation: Any


def _declared_in(section: Any, prefix: str) -> Iterator[tuple[str, DeclaredSetting]]:
    annotations = typing.get_type_hints(type(section), vars(schema) | vars(validators), include_extras=True)
    for attribute, default in section._asdict().items():
        if isinstance(default, tuple):
            yield from _declared_in(default, f"{attribute}.")
            continue
        *constraints, description = typing.get_args(annotations[attribute])
        alias = next((each for each in constraints if isinstance(each, KeyInFile)), None)
        yield (
            prefix + (alias or to_camel(attribute)),
            DeclaredSetting(prefix + attribute, default, description, annotations[attribute]),
        )


@functools.cache
def declared_settings() -> dict[str, DeclaredSetting]:
    """Every setting, by its dotted name in the file, such as `capture.maxDays`."""
    return dict(_declared_in(Settings(), ""))


@functools.cache
def _validator(name: str) -> TypeAdapter[Any]:
    return TypeAdapter(declared_settings()[name].annotation)


def _by_attribute(values: dict[str, Any]) -> dict[str, Any]:
    return {declared_settings()[name].attribute: value for name, value in values.items()}


def _flatten(data: dict[str, Any], warnings: list[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The known settings in `data`, by their dotted names."""
    names = list(declared_settings())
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


def parse_settings(text: str) -> Settings:
    """As a file of this text would be taken. Raises ValueError and TypeError."""
    return settings_from(_by_attribute(_valid(dict(jsonc.loads(text)), [])))


def _valid(data: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    values = {}
    for name, value in _flatten(data, warnings) if data else ():
        try:
            values[name] = _validator(name).validate_python(value)
        except ValidationError as error:
            warnings.append(f"`{name}` is ignored: {error.errors()[0]['msg'].lower()}.")
    return values


def load_settings(path: Path, project: Project) -> LoadedSettings:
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
    files = ((path, ours), (project.settings, theirs))
    warnings = [SettingsWarning(str(file), message) for file, messages in files for message in messages[:20]]
    return LoadedSettings(_by_attribute(values), warnings)
