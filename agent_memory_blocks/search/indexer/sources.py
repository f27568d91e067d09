"""The folders that the index follows, and the items that each of their files gives."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.records.journal import read_entry
from agent_memory_blocks.records.markdown.document import is_markdown
from agent_memory_blocks.records.notes import Folder, Notes, is_note
from agent_memory_blocks.search.index.records import ENTRY, LOG, NOTE, PASSAGE, TURN, Item
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.turns import Session, Turn

OPEN_TURN, MEMORY_TURN = "open", "about memory"
_MEMORY_TOOLS = re.compile(r"(?:memory|journal|session)[a-z]+$|commitcontext$")
# Sessions are bulky. Every word of a turn is indexed, but only this much of it gets vectors.
_TURN_PASSAGES, _TURN_LINES = 8, 12


class IndexSource(NamedTuple):
    prefix: str
    """Of its items' keys."""
    folder: Path
    accepts: Callable[[str], bool]
    read: Callable[[Path, Item, Callable[[str], bool]], Sequence[Item]]
    """Fills in a file's item, and gives the new parts of the file after it. Nothing if the file has gone.

    The last argument tells whether the index has a part already, and so keeps it. Raises Unreadable.
    """


def journal(folder: Path, secrets: Secrets) -> IndexSource:
    def read(path: Path, item: Item, _: object) -> list[Item]:
        entry = read_entry(path, secrets)
        if entry is None:
            return []
        units, chunks = passages.cut(" ".join([entry.title, *entry.tags]), entry.body)
        filled = item._replace(
            title=entry.title,
            created=entry.created.timestamp(),
            project=f"{entry.project}\n{one_line(entry.project_id)}",
            tags=entry.tags,
            supersedes=entry.supersedes,
            retracts=entry.retracts,
        )
        return [filled._replace(units=units, chunks=chunks)]

    return IndexSource(ENTRY, folder, is_markdown, read)


def notes(reader: Notes, where: Folder) -> IndexSource:
    folder = where.path

    def read(path: Path, item: Item, _: object) -> list[Item]:
        note = reader.read(where, path)
        if note is None:
            return []
        units, chunks = passages.cut(note.title, note.text)
        tags = [note.severity, note.type, *note.topics, *(topic_tag(folder, topic) for topic in note.topics)]
        return [item._replace(title=note.title, created=note.date.timestamp(), tags=tags, units=units, chunks=chunks)]

    return IndexSource(f"{NOTE}{short_hash(str(folder))}/", folder, is_note, read)


def topic_tag(folder: Path | str, topic: str) -> str:
    """Each folder has its own list of topics."""
    return f"{short_hash(str(folder))}:{topic}"


def _turn_text(turn: Turn) -> tuple[str, str]:
    title = one_line(turn.prompt or turn.reply or "; ".join([*turn.files, *turn.commands]), 200)
    lists = {"Edited": turn.files, "Ran": turn.commands[-20:], "Failed": turn.failures[-10:]}
    lists["Committed"] = [f"{commit.hash[:10]} {commit.subject}" for commit in turn.commits]
    done = [f"- {what}: {one_line(each, 400)}" for what, items in lists.items() for each in items]
    rest = turn.prompt if one_line(turn.prompt) != title else ""
    return title, "\n\n".join(filter(None, [turn.reply, rest, "\n".join(done)]))


def _turn_item(conversation: Session, turn: Turn, key: str, title: str, body: str) -> Item:
    units, chunks = passages.cut(title, body)
    whole = [chunk for chunk in chunks if chunk.role & PASSAGE][:_TURN_PASSAGES]
    calls = [call for call in turn.calls if _MEMORY_TOOLS.search(call.tool.lower())]
    is_about_memory = shows_memory_intent(turn.prompt) or (calls and len(calls) == len(turn.calls))
    return Item(
        key,
        0,
        title=title,
        created=turn.time,
        project=f"{conversation.project}\n{one_line(conversation.project_id)}",
        tags=[session_tag(conversation.id), *[OPEN_TURN] * (not turn.is_over), *[MEMORY_TURN] * bool(is_about_memory)],
        units=units,
        chunks=whole + [chunk for chunk in chunks if not chunk.role & PASSAGE][:_TURN_LINES],
    )


def session_tag(session: str) -> str:
    return f"session:{session}"


@functools.cache
def sessions(folder: Path) -> IndexSource:
    def read(path: Path, item: Item, is_kept: Callable[[str], bool]) -> list[Item]:
        conversation, found = read_session(path), [item]
        for turn in conversation.turns:
            title, body = _turn_text(turn)
            # A key is made from the content, so only the turns that have changed are read again.
            key = f"{TURN}{item.key}/{short_hash(f'{title}{body}{turn.is_over}')} {turn.id.replace('/', '-')}"
            if title and not is_kept(key):
                found.append(_turn_item(conversation, turn, key, title, body))
        return found

    return IndexSource(f"{LOG}/", folder, lambda name: name.endswith(log.SUFFIX), read)
