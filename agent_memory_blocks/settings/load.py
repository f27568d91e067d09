"""Read the settings files. What cannot be understood gets a warning and a cautious value, and the rest still apply."""

from __future__ import annotations

import functools
import os
import re
import typing
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files import jsonc
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.text import did_you_mean, nearest, one_line
from agent_memory_blocks.settings import schema
from agent_memory_blocks.settings.caution import precautions
from agent_memory_blocks.settings.schema import KeyInFile, LoadedSettings, Settings, SettingsWarning, settings_from

# Functions import pydantic only once a file gives a setting, because it is slow to import.
if TYPE_CHECKING:
    from pydantic import TypeAdapter

# A project's settings may come from an untrusted clone, so they can only turn these switches off and suggest tags.
_SWITCHES = (
    "blocks.enabled",
    "blocks.global",
    "journal.enabled",
    "capture.enabled",
    "commits.enabled",
    "recall.enabled",
    "sync.enabled",
    "team.enabled",
)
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
    from pydantic.alias_generators import to_camel

    from agent_memory_blocks.settings import validators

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
    from pydantic import TypeAdapter

    return TypeAdapter(declared_settings()[name].annotation)


def _by_attribute(values: dict[str, Any]) -> dict[str, Any]:
    """Change the keys from names in the file (`capture.maxDays`) to attribute paths (`capture.max_days`)."""
    return {declared_settings()[name].attribute: value for name, value in values.items()}


@dataclass
class _Reading:
    """What one settings file says. Settings are named as in the file: `capture.maxDays`."""

    values: dict[str, Any] = field(default_factory=dict)
    unreadable: set[str] = field(default_factory=set)
    """The settings that the file may have been meant to give, but that could not be read."""
    warnings: list[str] = field(default_factory=list)


class _JsonObject(dict[str, Any]):
    """It keeps both values of a key that is given twice, where JSON would drop the first."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


def _settings_in(section: str) -> list[str]:
    return [name for name in declared_settings() if name.startswith(section)]


def _meant_by(key: str, value: object, prefix: str) -> list[str]:
    """The settings that an unknown key may stand for. `prefix` is the section that it is in, with its dot."""
    if not key[:1].isalpha() or _normalize_key(key).removesuffix("s") in ("comment", "description", "note"):
        return []
    names = _settings_in(prefix)
    parts = {part for name in names for part in (*name.removeprefix(prefix).split("."), name.removeprefix(prefix))}
    close = nearest(key, parts)
    meant = [name for name in names if close in (*name.split("."), name)]
    if prefix:
        return meant or names
    inner = value if isinstance(value, dict) else {}
    return meant + [name for inner_key in inner for name in _meant_by(inner_key, inner[inner_key], "")]


def _flatten(data: _JsonObject, reading: _Reading, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the known settings in `data` with their dotted names, and add a warning for every other key."""
    names = list(declared_settings())
    known = {_normalize_key(name): name for name in names}
    sections = {name.partition(".")[0] for name in names if "." in name}
    for key, value in data.pairs:
        name = prefix + key
        normalized = _normalize_key(name)
        if normalized in known:
            yield known[normalized], value
        elif normalized in sections and isinstance(value, _JsonObject):
            yield from _flatten(value, reading, f"{normalized}.")
        elif normalized in sections and isinstance(value, bool) and f"{normalized}.enabled" in known:
            yield f"{normalized}.enabled", value
        elif normalized in sections:
            reading.warnings.append(f"`{name}` should be an object, and is ignored.")
            reading.unreadable.update(_settings_in(f"{normalized}."))
        elif name != "$schema":
            hint = did_you_mean(name, [*names, *sections])
            reading.warnings.append(f"`{one_line(name, 60)}` is not a setting, and is ignored.{hint}")
            section, dot, rest = name.partition(".")
            section = _normalize_key(section)
            is_in_section = dot and section in sections
            meant = _meant_by(rest, value, f"{section}.") if is_in_section else _meant_by(key, value, "")
            reading.unreadable.update(meant)


def _is_switched_off(name: str, text: str) -> bool:
    """Whether the text of a file that does not parse seems to set this switch to false.

    A syntax error in one place must not turn on what the user turned off in another.
    """
    section, key = name.split(".")
    return bool(re.search(rf"{section}\W{{1,20}}\{{[^{{}}]{{0,500}}?\b{key}\W{{1,20}}false", text, re.IGNORECASE))


def _parse(text: str) -> _JsonObject:
    data = jsonc.loads(text, _JsonObject)
    if not isinstance(data, dict):
        raise ValueError("it should hold one JSON object")
    return data if isinstance(data, _JsonObject) else _JsonObject([])


def _read_file(path: Path, check: Callable[[Path], None] | None = None) -> _Reading:
    """Read one settings file. `check` may raise Unreadable to keep the file from being read."""
    text = ""
    try:
        if check and os.path.lexists(path):
            check(path)
        text = decode(read_bytes(path) or b"")[0]
        data = _parse(text)
    except (Unreadable, ValueError) as error:
        has_no_search = text and "search" not in text.lower()
        return _Reading(
            {name: False for name in _SWITCHES if _is_switched_off(name, text)},
            set(declared_settings()) - set(_settings_in("search.") if has_no_search else ()),
            [f"it cannot be read: {error}. What it clearly switches off stays off."],
        )
    return _validate(data)


def parse_settings(text: str) -> Settings:
    """The settings that a file with this text would give, without warnings. Raises ValueError."""
    return settings_from(_by_attribute(_validate(_parse(text)).values))


def _validate(data: _JsonObject) -> _Reading:
    reading = _Reading()
    if not data:
        return reading
    from pydantic import ValidationError

    doubtful = set()
    for name, given in _flatten(data, reading):
        try:
            # Only strict validation refuses to read `true` as the number 1.
            value = _validator(name).validate_python(given, strict=isinstance(given, bool))
        except ValidationError as error:
            reading.warnings.append(f"`{name}` is ignored: {error.errors()[0]['msg'].lower()}.")
            doubtful.add(name)
            continue
        if reading.values.get(name, value) != value:
            reading.warnings.append(f"`{name}` is given twice, with different values.")
            doubtful.add(name)
        reading.values[name] = value
    reading.unreadable = (reading.unreadable - reading.values.keys()) | doubtful
    return reading


def _take_precautions(reading: _Reading, may_set: Collection[str], where: str = "") -> None:
    """Give cautious values to the settings that could not be read, and say so in the first warning."""
    taken = precautions(reading.unreadable.intersection(may_set))
    for precaution in taken:
        reading.values |= precaution.values
    if taken:
        effects = ", ".join(precaution.effect for precaution in taken)
        reading.warnings[0] += f" Until the file is corrected, {effects}{where}."


def load_settings(path: Path, project: Project, *, has_hub: bool) -> LoadedSettings:
    """Load the user's settings from `path` and apply the project's on top, with a warning for each ignored part."""
    user = _read_file(path)
    _take_precautions(user, user.unreadable)
    values = user.values
    readings = {path: user}
    if project.settings != path:
        readings[project.settings] = own = _read_file(project.settings, project.check_inside)
        _take_precautions(own, _SWITCHES, " in this project")
        for name, value in own.values.items():
            if name == "team.enabled" and has_hub and value is False:
                own.warnings.append("`team.enabled` is ignored: a project cannot switch off the hub that you joined.")
            elif name in _PROJECT_MAY_SET or (name in _SWITCHES and value is False):
                values[name] = value
            elif name == "sync.exclude" and value:
                values["sync.enabled"] = False
                own.warnings.append("`sync.exclude` is taken as `sync.enabled: false`, which a project should use.")
            elif name not in _SWITCHES:
                own.warnings.append(f"`{name}` cannot be set by a project, and is ignored. Set it in {path}.")
    # Switching capture off in a folder switches it off for every project inside that folder.
    for outer_path in project.outer_settings:
        outer = _read_file(outer_path)
        _take_precautions(outer, ["capture.enabled"], " below that folder")
        if outer.values.get("capture.enabled") is False:
            values["capture.enabled"] = False
        if "capture.enabled" in outer.unreadable:
            readings.setdefault(outer_path, outer)
    warnings = [SettingsWarning(str(file), text) for file, each in readings.items() for text in each.warnings[:20]]
    return LoadedSettings(_by_attribute(values), warnings, sorted(user.unreadable))
