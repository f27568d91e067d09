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

# A project's settings may come from an untrusted clone, so they can only turn these switches off and suggest tags.
_SWITCHES = ("blocks.enabled", "blocks.global", "journal.enabled", "capture.enabled", "recall.enabled", "sync.enabled")
_PROJECT_MAY_SET = ("journal.tags",)


def _normalize_key(key: str) -> str:
    """The form in which keys are compared, so that `maxDays`, `max_days` and `max-days` are the same setting."""
    return key.replace("_", "").replace("-", "").strip().lower()


class DeclaredSetting(NamedTuple):
    """What `schema.py` declares about one setting."""

    attribute: str
    """Its path in `Settings`, such as `capture.max_days`."""
    default: Any
    description: str
    annotation: Any


def _declared_in(section: Any, prefix: str) -> Iterator[tuple[str, DeclaredSetting]]:
    """Yield each setting of a section and its subsections, with its dotted name in the file."""
    annotations = typing.get_type_hints(type(section), vars(schema) | vars(validators), include_extras=True)
    for attribute, default in section._asdict().items():
        if isinstance(default, tuple):
            yield from _declared_in(default, f"{attribute}.")
            continue
        *constraints, description = typing.get_args(annotations[attribute])
        alias = next((constraint for constraint in constraints if isinstance(constraint, KeyInFile)), None)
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
    """Change the keys from names in the file (`capture.maxDays`) to attribute paths (`capture.max_days`)."""
    return {declared_settings()[name].attribute: value for name, value in values.items()}


def _flatten(data: dict[str, Any], warnings: list[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the known settings in `data` with their dotted names, and add a warning for every other key."""
    names = list(declared_settings())
    known = {_normalize_key(name): name for name in names}
    sections = {name.partition(".")[0] for name in names if "." in name}
    for key, value in data.items():
        name = prefix + key
        if _normalize_key(name) in known:
            yield known[_normalize_key(name)], value
        elif _normalize_key(name) in sections and isinstance(value, dict):
            yield from _flatten(value, warnings, f"{_normalize_key(name)}.")
        elif (
            _normalize_key(name) in sections and isinstance(value, bool) and f"{_normalize_key(name)}.enabled" in known
        ):
            yield f"{_normalize_key(name)}.enabled", value
        elif _normalize_key(name) in sections:
            warnings.append(f"`{name}` should be an object, and is ignored.")
        elif name != "$schema":
            hint = did_you_mean(name, [*names, *sections])
            warnings.append(f"`{one_line(name, 60)}` is not a setting, and is ignored.{hint}")


def _is_switched_off(name: str, text: str) -> bool:
    """Whether the text of a file that does not parse seems to set this switch to false.

    A syntax error in one place must not turn on what the user turned off in another.
    """
    section, key = name.split(".")
    return bool(re.search(rf"{section}\W{{1,20}}\{{[^{{}}]{{0,500}}?\b{key}\W{{1,20}}false", text, re.IGNORECASE))


def _read_file(path: Path, warnings: list[str], check: Callable[[Path], None] | None = None) -> dict[str, Any]:
    """The valid settings in a file, by dotted name. `check` may raise Unreadable to keep the file from being read."""
    text = ""
    try:
        if check and os.path.lexists(path):
            check(path)
        text = decode(read_bytes(path) or b"")[0]
        data = jsonc.loads(text)
        if not isinstance(data, dict):
            raise Unreadable("it should hold one JSON object")
    except (Unreadable, ValueError) as error:
        warnings.append(f"it cannot be read, so the defaults apply, apart from what it clearly switches off: {error}.")
        return {name: False for name in _SWITCHES if _is_switched_off(name, text)}
    return _validate(data, warnings)


def parse_settings(text: str) -> Settings:
    """The settings that a file with this text would give, without warnings. Raises ValueError or TypeError."""
    return settings_from(_by_attribute(_validate(dict(jsonc.loads(text)), [])))


def _validate(data: dict[str, Any], warnings: list[str]) -> dict[str, Any]:
    """The settings in `data` that have valid values, by dotted name. A warning is added for each of the others."""
    values = {}
    for name, value in _flatten(data, warnings) if data else ():
        try:
            values[name] = _validator(name).validate_python(value)
        except ValidationError as error:
            warnings.append(f"`{name}` is ignored: {error.errors()[0]['msg'].lower()}.")
    return values


def load_settings(path: Path, project: Project) -> LoadedSettings:
    """Load the user's settings from `path` and apply the project's on top, with a warning for each ignored part."""
    user_warnings: list[str] = []
    project_warnings: list[str] = []
    values = _read_file(path, user_warnings)
    if project.settings != path:
        for name, value in _read_file(project.settings, project_warnings, project.check_inside).items():
            if name in _PROJECT_MAY_SET or (name in _SWITCHES and value is False):
                values[name] = value
            elif name not in _SWITCHES:
                project_warnings.append(f"`{name}` cannot be set by a project, and is ignored. Set it in {path}.")
    # Switching capture off in a folder switches it off for every project inside that folder.
    if any(_read_file(outer, []).get("capture.enabled") is False for outer in project.outer_settings):
        values["capture.enabled"] = False
    files = ((path, user_warnings), (project.settings, project_warnings))
    warnings = [SettingsWarning(str(file), message) for file, messages in files for message in messages[:20]]
    return LoadedSettings(_by_attribute(values), warnings)
