"""What the format readers share: the source that they read, the items that they yield, and JSON helpers."""

from __future__ import annotations

import contextlib
import functools
import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import decode, printable, read_bytes
from agent_memory_blocks.base.text import count, one_line
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Value
from agent_memory_blocks.relations.relation import Relation

Row = dict[str, Any]
"""A JSON object from another tool. Any of its values may be missing or of an unexpected type."""


@dataclass
class ImportedItem:
    """A block, note or journal entry that a reader found, before it is saved."""

    kind: Literal["block", "note", "entry"]
    origin: str
    """The item's id or file name in the source."""
    name: str
    body: str
    created: datetime | None = None
    fields: Mapping[str, Value] = field(default_factory=dict)
    """Values for its front matter."""
    scope: Scope = "global"
    header: str = ""
    """The front matter of a note that is already in our format, which is kept as it is."""
    earlier_body: str = ""
    """The body that an earlier release made from the same source, if another. Such a note counts as present."""


class Skipped(NamedTuple):
    """Something in the source that was not imported, with the reason."""

    what: str
    why: str


ReadResults = Iterator[ImportedItem | Relation | Skipped]


class ImportSource:
    """The file or folder to import. Its content is cached, because each reader in turn tries to recognize it."""

    def __init__(self, path: Path, transcripts: Collection[Path] = ()) -> None:
        """`transcripts` are the absolute paths of files in it that are imported as conversations."""
        self.path = path
        self._transcripts = transcripts

    @functools.cached_property
    def text(self) -> str:
        """The file's text, or an empty string for a folder. Raises Unreadable."""
        return "" if self.path.is_dir() else decode(read_bytes(self.path, limits.SESSION_BYTES) or b"")[0]

    @functools.cached_property
    def json(self) -> Row:
        """The file's JSON object, or an empty dict if it is not one. Some files wrap the object in a JSON string."""
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(self.text)
            if isinstance(value, str):
                return dict(json.loads(value))
            if isinstance(value, dict):
                return value
        return {}

    def markdown_files(self) -> list[Path]:
        """The source's markdown files, sorted. Hidden files and folders are left out."""
        if not self.path.is_dir():
            return [self.path] if document.is_markdown(self.path.name) else []
        paths = (path for path in self.path.rglob("*") if document.is_markdown(path.name))
        paths = (path for path in paths if Path(os.path.abspath(path)) not in self._transcripts)
        return sorted(path for path in paths if not any(part[0] == "." for part in path.relative_to(self.path).parts))

    def name_of(self, path: Path) -> str:
        """A file's path within the source, in a form that can be printed."""
        return printable(path.relative_to(self.path).as_posix() if self.path.is_dir() else path.name)

    def other_files(self, handled: Collection[Path], why: str) -> Iterator[Skipped]:
        """What the folder holds besides `handled`, hidden files and transcripts. A whole folder is named only once."""
        known = {Path(os.path.abspath(path)) for path in (*handled, *self._transcripts)}
        known_folders = {folder for path in known for folder in path.parents}

        def others_in(folder: Path) -> Iterator[Skipped]:
            with contextlib.suppress(OSError):
                for path in sorted(folder.iterdir()):
                    absolute = Path(os.path.abspath(path))
                    if absolute in known_folders:
                        yield from others_in(path)
                    elif path.name[0] == "." or absolute in known:
                        continue
                    elif not path.is_dir():
                        yield Skipped(self.name_of(path), why)
                    elif os.listdir(path):
                        yield Skipped(f"{self.name_of(path)}/", why)

        return others_in(self.path)

    def documents(self, paths: Sequence[Path]) -> Iterator[tuple[Path, document.Document] | Skipped]:
        """Parse each file. A file that is unreadable, or is a link out of the folder, gives a `Skipped`."""
        for path in paths:
            try:
                if self.path.is_dir() and not path.resolve().is_relative_to(self.path.resolve()):
                    raise Unreadable("it is a link out of the folder")
                yield path, document.parse(read_bytes(path) or b"")
            except Unreadable as error:
                yield Skipped(self.name_of(path), str(error))


def modified_time(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def rows_at(holder: Mapping[str, Any], key: str) -> list[Row]:
    """The objects in the list at `key`. Values of any other type are ignored."""
    values = holder.get(key)
    return [row for row in values if isinstance(row, dict)] if isinstance(values, list) else []


def other_sections(export: Mapping[str, Any], handled: Collection[str], why: str) -> Iterator[Skipped]:
    """The lists and objects in an export that hold something, apart from those that are `handled`."""
    for key, value in export.items():
        if key not in handled and value and isinstance(value, list | dict):
            name = one_line(_as_text(key), 60)
            yield Skipped(f"{name} ({count(len(value), 'row')})" if isinstance(value, list) else name, why)


def _as_text(value: object) -> str:
    """A string or a number as text that can be stored. Any other value, and zero, gives an empty string."""
    if not value or type(value) not in (str, int, float):
        return ""
    return str(value).replace("\0", "").encode("utf-8", "replace").decode()


def first_text(row: Mapping[str, Any], *keys: str) -> str:
    """The text at the first of `keys` that holds a non-empty string or a non-zero number, or an empty string."""
    values = (value for key in keys if (value := row.get(key)) and type(value) in (str, int, float))
    return _as_text(next(values, ""))


def text_list(row: Mapping[str, Any], key: str) -> list[str]:
    """The non-empty texts in the list at `key`."""
    values = row.get(key)
    return list(filter(None, map(_as_text, values))) if isinstance(values, list) else []


def first_time(row: Mapping[str, Any], *keys: str) -> datetime | None:
    """The time at the first of `keys` that has a value, or None if that value is not a time."""
    return dates.parse_time(first_text(row, *keys))


def has_passed(row: Mapping[str, Any], key: str) -> bool:
    """Whether `key` holds a time in the past."""
    return (end := first_time(row, key)) is not None and end <= datetime.now(UTC)


def relation_in(row: Mapping[str, Any], subject: str, predicate: str, object_name: str) -> Relation:
    """The relation whose names are at these three keys."""
    return Relation(
        one_line(first_text(row, subject)), one_line(first_text(row, predicate)), one_line(first_text(row, object_name))
    )


def journal_entry(
    origin: str,
    title: str,
    body: str,
    created: datetime | None,
    tags: Sequence[str],
    project: str = "",
    until: datetime | None = None,
) -> ImportedItem:
    clean_tags = list(dict.fromkeys(one_line(tag, limits.TAG_CHARS) for tag in tags if tag.strip()))[: limits.TAGS]
    fields: dict[str, Value] = {"tags": clean_tags, "project": project, "until": dates.iso(until) if until else ""}
    return ImportedItem("entry", origin, title, body, created, fields)
