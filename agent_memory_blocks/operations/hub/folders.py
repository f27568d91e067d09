"""Export a space to a folder in the format of a team's, and import such a folder."""

from __future__ import annotations

import contextlib
import os
import uuid
from collections.abc import Iterator, Mapping
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.hub import local_files
from agent_memory_blocks.hub.connection import Connection
from agent_memory_blocks.hub.messages import Change, Changes, Outcomes
from agent_memory_blocks.hub.outbox import is_full
from agent_memory_blocks.operations.hub.status import require_copy
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.hub import pages, sync_with_hub
from agent_memory_blocks.sync.round import Options
from agent_memory_blocks.tools.declaration import Result

_MAX_LISTED = 10


class SpaceExported(Result):
    path: Path
    files: int

    def summary(self) -> str:
        return f"Wrote {count(self.files, 'file')} to {self.path}."


class SpaceImported(Result):
    dry_run: bool
    added: list[str]
    present: int
    """How many files the space has with the same text."""
    left_out: list[str]
    """A message for each file that was not imported."""

    def summary(self) -> str:
        added = f": {join_first_few(self.added, 5)}" if self.added else ""
        lines = [f"{'Would add' if self.dry_run else 'Added'} {count(len(self.added), 'file')}{added}."]
        if self.present:
            lines.append(f"The space has {self.present:,} already.")
        if self.left_out:
            lines.append("Left out:\n" + join_first_few(self.left_out, _MAX_LISTED, "\n"))
        return "\n".join(lines)


def _texts_on_hub(connection: Connection) -> dict[str, str | None]:
    return {file.path: file.text for page in pages(connection) for file in page.files}


def export_space(store: Store, folder: Path) -> SpaceExported:
    """The files come from the hub, so nothing that still waits here is among them."""
    folder = Path(os.path.realpath(folder.expanduser()))
    if folder.exists() and not (folder.is_dir() and set(os.listdir(folder)) <= {"README.md", "check-allow.txt"}):
        raise Refused(f"{folder} is not an empty folder. Move it away, or name another.")
    texts = {path: text for path, text in _texts_on_hub(Connection.of(require_copy(store))).items() if text}
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(text.encode())
    return SpaceExported(path=folder, files=len(texts))


def _batches(texts: Mapping[str, str]) -> Iterator[list[Change]]:
    batch: list[Change] = []
    for path, text in texts.items():
        batch.append(Change(id=uuid.uuid4(), path=path, text=text, only_if_new=True))
        if is_full(batch):
            yield batch
            batch = []
    if batch:
        yield batch


def import_space(store: Store, folder: Path, *, dry_run: bool) -> SpaceImported:
    """Only files that the space never had are added, so that an old folder brings back nothing outdated."""
    copy = require_copy(store)
    folder = Path(os.path.realpath(folder.expanduser()))
    source = TeamFolder(
        store.paths, store.project, path=folder / TEAM_FOLDER if (folder / TEAM_FOLDER).is_dir() else folder
    )
    if any(own.is_relative_to(source.path) for own in (store.paths.blocks, store.project.blocks)) or (
        source.path.is_relative_to(store.paths.journal)
    ):
        raise Refused(f"{folder} holds your own memory. Share single items with `agent-memory team share`.")
    texts, problems = local_files.read_all(source)
    if not (texts or problems):
        raise Refused(f"{folder} has no facts/, notes/, journal/ or relations/ with files. Give a team's folder.")
    connection = Connection.of(copy)
    on_hub = _texts_on_hub(connection)
    result = SpaceImported(dry_run=dry_run, added=[], present=0, left_out=list(problems.values()))
    new = {}
    for path, text in texts.items():
        if text and (secrets := store.secrets.find(text)):
            result.left_out.append(f"{path}: it seems to hold a secret ({secrets[0].kind}).")
        elif text and path not in on_hub:
            new[path] = text
        elif text and text != on_hub[path]:
            result.left_out.append(f"{path}: the space has changed or removed it.")
        elif text:
            result.present += 1
    if dry_run:
        result.added = list(new)
        return result
    for batch in _batches(new):
        answer = connection.ask(connection.in_space("changes"), Outcomes, Changes(changes=batch))
        for change, outcome in zip(batch, answer.outcomes, strict=False):
            if outcome.status in ("applied", "unchanged"):
                result.added.append(change.path)
            else:
                result.left_out.append(f"{change.path}: {' '.join(outcome.notices)}")
    with contextlib.suppress(Refused):  # the next sync brings them
        sync_with_hub(store, copy, Options(send=False))
    return result
