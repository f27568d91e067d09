"""Sort past conversations into those to read, those that have not changed since their import, and those left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.files.read import printable
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths, short_hash
from agent_memory_blocks.base.text import count
from agent_memory_blocks.records.purged import PurgedSessions
from agent_memory_blocks.sessions.log import is_capture_allowed
from agent_memory_blocks.store import Store
from agent_memory_blocks.transcripts.transcript import Transcript
from agent_memory_blocks.transfer.items import Skipped


class Conversation(NamedTuple):
    """A transcript, with the store of the project that it goes to."""

    transcript: Transcript
    store: Store
    is_assigned: bool = False
    """True if the user has chosen the project. An earlier import of it into another project is then moved."""

    @property
    def log_path(self) -> Path:
        return self.store.logs.path(self.transcript.host, self.transcript.session)


class ImportRecord:
    """Each transcript as it was when it was last read, so that one that has not changed need not be read again."""

    def __init__(self, paths: Paths) -> None:
        self._path = paths.imports
        self._versions = read_json(self._path)

    @staticmethod
    def _entry(conversation: Conversation) -> tuple[str, list[float]]:
        """The version says too whether there is a log, so a session that has expired can be imported again."""
        transcript, path = conversation.transcript, conversation.log_path
        return short_hash(f"{transcript.path} {path.name}"), [transcript.size, transcript.updated, path.exists()]

    def has(self, conversation: Conversation) -> bool:
        key, version = self._entry(conversation)
        return bool(self._versions.get(key) == version)

    def add(self, conversations: Sequence[Conversation]) -> None:
        write_json(self._path, self._versions | dict(map(self._entry, conversations)))


class Selection(NamedTuple):
    new: list[Conversation]
    """The newest come first, in case the room runs out. A fork starts when its original does, and comes after it."""
    unchanged: int
    left_out: list[Skipped]


def _without_copies(conversations: Sequence[Conversation]) -> list[Conversation]:
    """Leave out a markdown copy of a conversation whose own transcript is there too, which has more detail."""
    originals = {each.log_path for each in conversations if each.transcript.path.suffix != ".md"}
    return [each for each in conversations if each.transcript.path.suffix != ".md" or each.log_path not in originals]


def select(paths: Paths, conversations: Sequence[Conversation]) -> Selection:
    record, purged = ImportRecord(paths), PurgedSessions(paths)
    new = []
    unchanged = 0
    left_out: Counter[str] = Counter()
    for conversation in _without_copies(conversations):
        if not (is_capture_allowed() and conversation.store.settings.capture.enabled):
            left_out[f"capture is switched off for {printable(str(conversation.store.project.root))}"] += 1
        elif purged.has(conversation.transcript.session):
            left_out["purged earlier"] += 1
        elif record.has(conversation) and not conversation.is_assigned:
            unchanged += 1
        else:
            new.append(conversation)
    new.sort(key=lambda each: (-each.transcript.started, each.transcript.updated))
    return Selection(new, unchanged, [Skipped(count(number, "conversation"), why) for why, number in left_out.items()])
