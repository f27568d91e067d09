"""Working notes. They are kept beside what a conversation was shown, which is never indexed, synced or exported."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.try_lock import try_lock
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import fenced
from agent_memory_blocks.context.shown import MAX_AGE_SECONDS, remove_old_files
from agent_memory_blocks.hosts.event import UNKNOWN_SESSION

SUFFIX = ".scratch"
RECENT_SECONDS = 24 * 3600
"""For this long, the shared notes may be about the work of a session that is under way."""
_MIN_QUOTED_CHARS = 20


class Scratchpad(NamedTuple):
    """The working notes of one conversation, or the ones that a project's callers without a session share."""

    path: Path
    conversation: str
    """A session's id, with `/` and a subagent's id after it for a subagent. Empty for the shared notes."""
    project: str

    @classmethod
    def of(cls, paths: Paths, project: Path, conversation: str) -> Scratchpad:
        """The host is no part of the name, because an MCP request or a command may tell only the session's id."""
        if conversation == UNKNOWN_SESSION:
            conversation = ""
        key = f"session {conversation}" if conversation else f"project {project}"
        return cls(paths.context_file(key).with_suffix(SUFFIX), conversation, str(project))

    @property
    def session(self) -> str:
        return self.conversation.partition("/")[0]

    @property
    def age(self) -> float:
        """The seconds since the notes were last changed. Infinite if there never were any."""
        try:
            return time.time() - self.path.stat().st_mtime
        except OSError:
            return float("inf")

    def stored_notes(self) -> list[str]:
        notes = read_json(self.path).get("notes")
        return [note for note in notes if isinstance(note, str)] if isinstance(notes, list) else []

    def notes(self, secrets: Secrets) -> list[str]:
        """The notes as they may be shown, oldest first."""
        return list(map(secrets.hide, self.stored_notes())) if self.age <= MAX_AGE_SECONDS else []

    def authors(self) -> dict[str, str]:
        """For each note that was taken over, the session that wrote it."""
        authors = read_json(self.path).get("authors")
        return authors if isinstance(authors, dict) else {}

    def change(self, make: Callable[[list[str]], list[str]], new_authors: Mapping[str, str] = {}) -> None:
        """Replace the notes by what `make` returns for them. Parallel callers take turns."""
        with try_lock(self.path.with_suffix(".lock"), limits.LOCK_SECONDS) as is_held:
            if not is_held:
                raise Refused(f"The working notes in {self.path.parent} cannot be locked, so nothing was changed.")
            remove_old_files(self.path.parent)
            notes = make(self.stored_notes() if self.age <= MAX_AGE_SECONDS else [])
            authors = {note: session for note, session in {**new_authors, **self.authors()}.items() if note in notes}
            owner = {"conversation": self.conversation, "project": self.project}
            write_json(self.path, {**owner, "notes": notes, "authors": authors})

    def take_over(self, handed: Sequence[str], paths: Paths) -> None:
        """Put the notes of a handoff before a conversation's own: the last ones, if there is no room for all."""
        known = self.stored_notes()
        new = [note for note in dict.fromkeys(handed) if note not in known]
        if not (self.conversation and new):
            return

        def with_handed(notes: list[str]) -> list[str]:
            for note in reversed(new):
                if note not in notes and len("\n".join([note, *notes])) <= limits.SCRATCH_CHARS:
                    notes = [note, *notes]
            return notes

        authors = {
            note: pad.authors().get(note, pad.session)
            for pad in all_scratchpads(paths)
            for note in pad.stored_notes()
            if note in new
        }
        with contextlib.suppress(Refused, OSError):  # the handoff is given all the same
            self.change(with_handed, authors)

    def remove(self, matches: Callable[[str], object]) -> None:
        """Delete the notes that match. The others keep their age, so that old work does not pass for recent."""
        changed = time.time() - self.age
        self.change(lambda notes: [note for note in notes if not matches(note)])
        with contextlib.suppress(OSError, OverflowError):
            os.utime(self.path, (changed, changed))


def all_scratchpads(paths: Paths) -> list[Scratchpad]:
    """Those of every project, the one that was changed last first."""
    pads = []
    with contextlib.suppress(OSError):
        for path in paths.contexts.glob(f"*{SUFFIX}"):
            stored = read_json(path)
            pads.append(Scratchpad(path, str(stored.get("conversation", "")), str(stored.get("project", ""))))
    return sorted(pads, key=lambda pad: pad.age)


def without_notes(text: str, paths: Paths) -> str:
    """The text without the lines of working notes that it quotes, which may be those of an earlier session."""
    notes = (note for pad in all_scratchpads(paths) for note in pad.stored_notes())
    lines = (line.strip() for note in notes for line in note.splitlines())
    for line in sorted((line for line in lines if len(line) >= _MIN_QUOTED_CHARS), key=len, reverse=True):
        text = text.replace(line, "[working note]")
    return text


def as_data(heading: str, text: str, fits: Callable[[str], bool] = lambda text: True) -> Iterator[str]:
    """Notes for the model, fenced and under a heading, in as many pieces as it takes for each to pass `fits`."""
    piece = f"{heading}\n{fenced(text)}"
    if len(text) > 1 and not fits(piece):
        middle = len(text) // 2
        cut = text.rfind("\n", middle // 2, middle) + 1 or middle
        for half in (text[:cut], text[cut:]):
            yield from as_data(heading, half.strip("\n"), fits)
    elif text:
        yield piece
