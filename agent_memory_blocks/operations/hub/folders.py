"""Export a space to a folder in the format of a team's, import such a folder, and send kept texts again."""

from __future__ import annotations

import contextlib
import itertools
import os
import uuid
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import read_bytes
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.project import MEMORY_FOLDER
from agent_memory_blocks.base.team_folder import TEAM_FOLDER, TeamFolder
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.hub import local_files
from agent_memory_blocks.hub.connection import Connection
from agent_memory_blocks.hub.kept import all_kept, earlier_folders
from agent_memory_blocks.hub.messages import Change, Changes, Log, Outcome, Outcomes
from agent_memory_blocks.hub.outbox import is_full, lost_header
from agent_memory_blocks.operations.hub.status import require_copy
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.hub import pages, sync_with_hub
from agent_memory_blocks.sync.round import Options
from agent_memory_blocks.tools.declaration import Result

_MAX_LISTED = 10
_MAX_KEPT_BYTES = 2 * limits.TEAM_FILE_BYTES


class SpaceExported(Result):
    path: Path
    files: int

    def summary(self) -> str:
        return f"Wrote {count(self.files, 'file')} to {self.path}."


class SpaceImported(Result):
    dry_run: bool
    added: list[str]
    present: int
    """How many files the space has with the same text, or for kept texts, has had since."""
    left_out: list[str]
    """A message for each file that was not imported."""

    def count_in(self, change: Change, outcome: Outcome) -> None:
        messages = [f"{change.path}: {notice}" for notice in outcome.notices]
        if outcome.status in ("refused", "skipped"):
            self.left_out += messages
        else:
            self.added.append(change.path)
            self.warnings += messages

    def summary(self) -> str:
        added = f": {join_first_few(self.added, 5)}" if self.added else ""
        lines = [f"{'Would send' if self.dry_run else 'Shared'} {count(len(self.added), 'file')}{added}."]
        if self.present:
            lines.append(f"The space had {self.present:,} already.")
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


def _send(store: Store, copy: HubCopy, changes: list[Change]) -> Iterator[tuple[Change, Outcome]]:
    """The copy follows the hub afterwards."""
    connection, waiting = Connection.of(copy), changes[::-1]
    while waiting:
        batch: list[Change] = []
        while waiting and not is_full(batch):
            batch.append(waiting.pop())
        answer = connection.ask(connection.in_space("changes"), Outcomes, Changes(changes=batch))
        yield from zip(batch, answer.outcomes, strict=False)
    with contextlib.suppress(Refused):  # the next sync brings them
        sync_with_hub(store, copy, Options(send=False))


def _why_not_sent(store: Store, path: str, text: str) -> str:
    secrets = store.secrets.find(text)
    return f"{path}: it seems to hold a secret ({secrets[0].kind})." if secrets else ""


def _team_folder_in(store: Store, folder: Path) -> TeamFolder:
    folder = Path(os.path.realpath(folder.expanduser()))
    folder = folder / TEAM_FOLDER if (folder / TEAM_FOLDER).is_dir() else folder
    is_in_home = any((each / store.paths.lock.name).exists() for each in (folder, folder.parent))
    if is_in_home or folder.match(MEMORY_FOLDER.as_posix()) or folder in (store.paths.home, store.paths.blocks):
        raise Refused(f"{folder} holds somebody's own memory. Share single items with `agent-memory team share`.")
    return TeamFolder(store.paths, store.project, path=folder)


def import_space(store: Store, folder: Path, *, dry_run: bool) -> SpaceImported:
    """Only files that the space never had are added, so that an old folder brings back nothing outdated."""
    copy = require_copy(store)
    texts, problems = local_files.read_all(_team_folder_in(store, folder))
    if not (texts or problems):
        raise Refused(f"{folder} has no facts/, notes/, journal/ or relations/ with files. Give a team's folder.")
    on_hub = _texts_on_hub(Connection.of(copy))
    result = SpaceImported(dry_run=dry_run, added=[], present=0, left_out=list(problems.values()))
    changes = []
    for path, text in ((path, text) for path, text in texts.items() if text):
        if text == on_hub.get(path):
            result.present += 1
        elif path in on_hub:
            result.left_out.append(f"{path}: the space has another text for it, or has removed it.")
        elif reason := _why_not_sent(store, path, text):
            result.left_out.append(reason)
        else:
            changes.append(Change(id=uuid.uuid4(), path=path, text=text, only_if_new=True))
    if dry_run:
        result.added = [change.path for change in changes]
    for change, outcome in () if dry_run else _send(store, copy, changes):
        result.count_in(change, outcome)
    return result


def _was_shared(connection: Connection, path: str, base: str | None, text: str) -> bool:
    """After a restore, all members keep the same texts. One of them may have been sent, and changed again since."""
    log = connection.ask(connection.in_space("log"), Log, path=path, limit=limits.HUB_CHANGES)
    texts = (change.text for change in log.changes)
    return text in (texts if base is None else itertools.takewhile(lambda each: each != base, texts))


def resend_kept(store: Store, folder: Path | None = None, *, dry_run: bool) -> SpaceImported:
    """Share the texts that were kept after a refusal or a restore. An edit is merged with later ones."""
    copy = require_copy(store)
    if folder and folder.expanduser().resolve() not in map(Path.resolve, earlier_folders(copy)):
        raise Refused(f"{folder} has no texts that were kept for {copy.space}. `agent-memory hub status` names those.")
    connection = Connection.of(copy)
    on_hub = _texts_on_hub(connection)
    result = SpaceImported(dry_run=dry_run, added=[], present=0, left_out=[])
    changes, sources = [], {}
    for kept in all_kept(folder.expanduser() if folder else copy.refused):
        try:
            text, base = (
                local_files.text_of(read_bytes(file, _MAX_KEPT_BYTES)) for file in (kept.file, kept.base_file)
            )
        except Unreadable as error:
            result.left_out.append(f"{kept.file}: {error}.")
            continue
        if reason := _why_not_sent(store, kept.path, text or ""):
            result.left_out.append(reason)
        elif text and kept.path in on_hub and _was_shared(connection, kept.path, base, text):
            result.present += 1
            if not dry_run:
                kept.delete()
        elif text:
            # The id stays the same, so that a second run after a lost answer does not merge it again.
            change_id = uuid.uuid5(uuid.NAMESPACE_OID, repr((kept.path, kept.file.stat().st_mtime_ns, base, text)))
            changes.append(change := Change(id=change_id, path=kept.path, base=base, text=text))
            sources[change.id] = kept
    if dry_run:
        result.added = [change.path for change in changes]
    for change, outcome in () if dry_run else _send(store, copy, changes):
        kept = sources[change.id]
        if lost_header(change, outcome):
            result.left_out.append(
                f"{change.path}: a teammate's header stays. If yours should hold, edit {copy.path / change.path}."
                f" Then delete {kept.file}."
            )
            continue
        result.count_in(change, outcome)
        if outcome.status != "refused":
            kept.delete()
    return result
