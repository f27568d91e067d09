"""What a reader finds, and the file or folder that it reads."""

from __future__ import annotations

import contextlib
import functools
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import decode, printable, read_bytes
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.front_matter import Value

Row = dict[str, Any]


@dataclass
class ImportedItem:
    kind: Literal["block", "note", "entry"]
    origin: str
    """Its id or its file in the source."""
    name: str
    body: str
    created: datetime | None = None
    fields: Mapping[str, Value] = field(default_factory=dict)
    scope: Scope = "global"
    header: str = ""
    """Of a note that is in our format already, to be kept as it stands."""


class Skipped(NamedTuple):
    what: str
    why: str


Found = Iterator[ImportedItem | Skipped]


class ImportSource:
    def __init__(self, path: Path) -> None:
        self.path = path

    @functools.cached_property
    def text(self) -> str:
        """Empty for a folder. Raises Unreadable."""
        return "" if self.path.is_dir() else decode(read_bytes(self.path, limits.SESSION_BYTES) or b"")[0]

    @functools.cached_property
    def json(self) -> Row:
        """Empty unless it is one object. Some files are a JSON string that holds the object."""
        with contextlib.suppress(ValueError, RecursionError):
            value = json.loads(self.text)
            return dict(json.loads(value) if isinstance(value, str) else value if isinstance(value, dict) else {})
        return {}

    def markdown_files(self) -> list[Path]:
        """Links are not followed out of the folder, nor are hidden folders entered."""
        if not self.path.is_dir():
            return [self.path] * document.is_markdown(self.path.name)
        found = (path for path in self.path.rglob("*") if document.is_markdown(path.name))
        return sorted(path for path in found if not any(part[0] == "." for part in path.relative_to(self.path).parts))

    def name_of(self, path: Path) -> str:
        return printable(path.relative_to(self.path).as_posix() if self.path.is_dir() else path.name)

    def documents(self, paths: Sequence[Path]) -> Iterator[tuple[Path, document.Document] | Skipped]:
        for path in paths:
            try:
                if self.path.is_dir() and not path.resolve().is_relative_to(self.path.resolve()):
                    raise Unreadable("it is a link out of the folder")
                yield path, document.parse(read_bytes(path) or b"")
            except Unreadable as error:
                yield Skipped(self.name_of(path), str(error))


def changed(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def rows(holder: Mapping[str, Any], key: str) -> list[Row]:
    listed = holder.get(key)
    return [row for row in listed if isinstance(row, dict)] if isinstance(listed, list) else []


def text(row: Mapping[str, Any], *keys: str) -> str:
    """The first of these that has any."""
    found = (str(value) for key in keys if (value := row.get(key)) and type(value) in (str, int, float))
    return next(found, "").replace("\0", "").encode("utf-8", "replace").decode()


def texts(row: Mapping[str, Any], key: str) -> list[str]:
    listed = row.get(key)
    return list(filter(None, (text({"": each}, "") for each in listed))) if isinstance(listed, list) else []


def when(row: Mapping[str, Any], *keys: str) -> datetime | None:
    return dates.parse_time(text(row, *keys))


def has_passed(row: Mapping[str, Any], key: str) -> bool:
    return (end := when(row, key)) is not None and end <= datetime.now(UTC)


def entry(
    origin: str, title: str, body: str, created: datetime | None, tags: Sequence[str], project: str = ""
) -> ImportedItem:
    labels = list(dict.fromkeys(one_line(tag, limits.TAG_CHARS) for tag in tags if tag.strip()))[: limits.TAGS]
    return ImportedItem("entry", origin, title, body, created, {"tags": labels, "project": project})
