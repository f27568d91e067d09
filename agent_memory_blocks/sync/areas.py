"""An area pairs a local folder with a folder in the remote. Sync reads and writes memory only through areas."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.base.files.write import is_write_protected
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.blocks import require_readable
from agent_memory_blocks.records.history import Version
from agent_memory_blocks.records.layout import FOLDERS, Kind, is_portable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.conflict_markers import merge_warnings
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.sessions.reader import read_header, read_session
from agent_memory_blocks.store import Store


class LeftOut(Exception):
    """The file belongs to a project that is not synced."""


def normalized_text(data: bytes | None) -> str | None:
    """The decoded text with LF line ends. Files are compared and sent in this form. Raises Unreadable."""
    return None if data is None else re.sub(r"\r\n?", "\n", decode(data)[0])


@dataclass(frozen=True)
class Area:
    """A local folder with one kind of file, and its place in the remote."""

    key: str
    """The area's name in the sync state. Two clones of a project have different keys, but the same prefix."""
    prefix: str
    """The folder's path in the remote, with a slash at the end."""
    folder: Path
    kind: Kind
    store: Store
    scope: Scope = "global"
    is_left_out: Callable[[str, str, str], bool] = lambda remote_path, project, project_id: False
    """Whether the file for this path in the remote, which records this project path and id, must stay here."""

    @property
    def max_bytes(self) -> int:
        return limits.SESSION_BYTES if self.kind == "sessions" else limits.FILE_BYTES

    @property
    def has_history(self) -> bool:
        return self.kind in FOLDERS

    @property
    def is_list_of_facts(self) -> bool:
        """Whether each fact of a file stands alone, as opposed to a note or an entry, which is one whole."""
        return self.kind in ("blocks", "relations")

    def undo_history(self, name: str) -> list[Version]:
        """The versions of a block, a note or a file of relations, oldest first."""
        return self.store.blocks.recorder.log(self.scope, self.folder / name).versions()

    def _read(self, name: str) -> bytes | None:
        """A file's bytes, or None if it is missing. Raises Unreadable for an unsafe name or link, or a huge file."""
        path = self.folder / name
        if not is_portable(name) or self.store.secrets.find(name):
            raise Unreadable("its name would not work on every system. Rename it")
        if self.scope == "project":
            self.store.project.check_inside(path)
        elif path.is_symlink() and path.resolve().suffix.lower() != path.suffix.lower():
            raise Unreadable("it is a link to another kind of file")
        return read_bytes(path, self.max_bytes)

    def _outgoing_text(self, data: bytes | None) -> str | None:
        """The text that other machines get for a file with these bytes."""
        if self.kind == "sessions":
            # A log is redacted as it is written, but its last line may be unfinished.
            return normalized_text(data[: data.rfind(b"\n") + 1] if data else data)
        text = normalized_text(data)
        return self.store.secrets.hide(text) if text else text

    def outgoing(self, name: str) -> tuple[str | None, bool]:
        """The text to send for a file, and whether a secret had to be hidden in it. Raises Unreadable and LeftOut."""
        data = self._read(name)
        if data and self.kind == "sessions":
            session = read_header(self.folder / name)
            owner = session.project, session.project_id
        else:
            header = document.parse(data or b"").header
            owner = header.text("project"), header.text("project_id")
        if self.is_left_out(self.prefix + name, *owner):
            raise LeftOut
        text = self._outgoing_text(data)
        if text and self.is_list_of_facts and merge_warnings(text):
            raise Unreadable("it has git's conflict markers. Finish the merge")
        return text, self.kind != "sessions" and text != normalized_text(data)

    def _bytes_to_save(self, text: str | None, old: bytes | None) -> bytes | None:
        """The bytes to write for a new text, in the encoding and with the line ends of the old file.

        The old file's secrets are put back. Other machines never saw them, so their edits must not remove them.
        """
        secrets = self.store.secrets
        decoded, encoding = decode(old or b"")
        old_text = normalized_text(old) or ""
        if self.kind != "sessions" and (hidden := secrets.find(old_text)):
            text = secrets.reveal(text or "", old_text)
            for start, end, _ in hidden:
                if old_text[start:end] not in text:
                    # The secret's line was rewritten or removed, so the old line is added at the end.
                    line = old_text[old_text.rfind("\n", 0, start) + 1 : end] + old_text[end:].partition("\n")[0]
                    text = f"{text.rstrip()}\n\n{line}\n".lstrip("\n")
        return None if text is None else encoding.encode(text.replace("\n", "\r\n") if "\r\n" in decoded else text)

    def change(self, name: str, transform: Callable[[str | None], str | None]) -> None:
        """Rewrite a file with `transform`, which gets its outgoing text. None stands for no file. Raises Refused.

        Changes to blocks, notes and relations are recorded in the undo history.
        """
        path = self.folder / name
        store = self.store

        def new_bytes(old: bytes | None) -> bytes | None:
            text = transform(outgoing := self._outgoing_text(old))
            return old if text == outgoing else self._bytes_to_save(text, old)

        old = self._read(name)
        if self.has_history:
            block = require_readable(store.blocks.read(self.scope, path))
            store.writer.apply(block, Edit("sync", lambda current: new_bytes(current.data), by_hand=True))
            return
        with store.logs.held(limits.LOCK_SECONDS) if self.kind == "sessions" else store.lock.held():
            if is_write_protected(path) or not replace_if_unchanged(
                path, old, new_bytes(old), max_bytes=self.max_bytes
            ):
                raise Refused("it is write-protected, or was changed just now")
            if self.kind == "sessions" and (updated := read_session(path).updated):
                os.utime(path, (updated, updated))
