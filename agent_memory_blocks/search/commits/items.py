"""A commit as an item of the index."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.search.commits.messages import Message
from agent_memory_blocks.search.index.items import LINE, PASSAGE, Item, Unit
from agent_memory_blocks.search.indexer import passages

_ID_CHARS = 10
# Every word of a message is indexed, but only this many of its passages get vectors, and none of its lines.
_MAX_EMBEDDED_PASSAGES = 3
# A commit that changes more files than this is not about any one of them.
_MAX_FILES = 12
_MAX_PATH_CHARS = 200
FILES_LABEL = "Files: "
"""Starts the last unit of a commit, if its files are known."""


class CommitName(NamedTuple):
    """A commit's `file` in the index. It has all that the item depends on, so a changed item counts as new."""

    hash: str
    reverted_by: str
    """The hash of the commit that reverted it, if any."""
    redaction: str
    """A hash of what decides which parts of a message are hidden."""

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def parse(cls, name: str) -> CommitName:
        return cls(*name.split(" "))


class StoredCommit(NamedTuple):
    """A commit as the index has it."""

    subject: str
    body: str
    files: list[str]

    @classmethod
    def of(cls, unit_texts: Sequence[str]) -> StoredCommit:
        subject, *parts = unit_texts
        files = parts.pop().removeprefix(FILES_LABEL) if parts and parts[-1].startswith(FILES_LABEL) else ""
        body = "".join(("\n" if part.startswith(("- ", "* ")) else " ") + part for part in parts).strip()
        return cls(subject, body, files.split(", ") if files else [])


def commit_id(commit_hash: str) -> str:
    return commit_hash[:_ID_CHARS]


def listed_files(files: Sequence[str]) -> str:
    return ", ".join(one_line(file, _MAX_PATH_CHARS) for file in files) if len(files) <= _MAX_FILES else ""


def commit_item(name: CommitName, time: float, message: Message, files: str) -> Item:
    units, chunks = passages.cut(message.subject, message.body.replace("\n", "\n\n"))
    if files:
        units.append(Unit(FILES_LABEL + files, units[-1].place + 1))
    # A passage with a reason stands in for its lines too, so it ranks above a bare subject.
    role = LINE if message.has_reason else 0
    chunks = [chunk._replace(role=chunk.role & ~LINE | role) for chunk in chunks if chunk.role & PASSAGE and chunk.text]
    return Item(
        id=commit_id(name.hash),
        title=message.subject,
        units=units,
        chunks=chunks[:_MAX_EMBEDDED_PASSAGES],
        created=time,
        is_never_recalled=not message.has_reason,
        file=str(name),
    )
