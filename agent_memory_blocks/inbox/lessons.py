"""The inbox's files: one for each time that a user stated a lesson, with what became of it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.sessions.log import has_time
from agent_memory_blocks.store import Store


class Lesson(NamedTuple):
    """The field names are keys in its file."""

    id: str
    quote: str
    text: str
    weight: int
    time: float
    host: str
    session: str
    project: str
    project_id: str
    status: Literal["waiting", "accepted", "dismissed"] = "waiting"
    wording: str = ""
    """The summary model's wording of `text`."""
    saved: str = ""
    """The text with which it was accepted."""

    def path(self, paths: Paths) -> Path:
        return paths.inbox / f"{self.id}.json"

    def save(self, paths: Paths) -> None:
        write_json(self.path(paths), self._asdict())


def all_lessons(paths: Paths) -> Iterator[Lesson]:
    """The lessons of every project. A damaged file is skipped."""
    for path in paths.inbox.glob("*.json"):
        fields = {name: value for name, value in read_json(path).items() if name in Lesson._fields}
        with contextlib.suppress(TypeError):
            lesson = Lesson(**fields)._replace(id=path.stem)
            texts = (value for name, value in fields.items() if name not in ("weight", "time"))
            if has_time(fields) and isinstance(lesson.weight, int) and all(isinstance(text, str) for text in texts):
                yield lesson


def project_lessons(store: Store) -> list[Lesson]:
    """The lessons that were stated in this project, oldest first."""
    own = (each for each in all_lessons(store.paths) if store.identity().owns(each.project, each.project_id))
    return sorted(own, key=lambda lesson: (lesson.time, lesson.id))


def reopen_undone(paths: Paths, undo: Change) -> bool:
    """Put back the accepted lessons that an undo has taken out of memory. Returns whether there were any."""
    before, after = one_line(undo.before.value), one_line(undo.after.value)
    accepted = (lesson for lesson in all_lessons(paths) if lesson.status == "accepted")
    undone = [each for each in accepted if before.count(one_line(each.saved)) > after.count(one_line(each.saved))]
    for lesson in undone:
        lesson._replace(status="waiting", saved="").save(paths)
    return bool(undone)
