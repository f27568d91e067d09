"""An area is one folder here and one in the remote. This is all that sync reads or writes of the user's."""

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
from agent_memory_blocks.records.blocks import readable
from agent_memory_blocks.records.layout import Kind, is_portable
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.sessions.reader import read_header, read_session
from agent_memory_blocks.store import Store


class LeftOut(Exception):
    """The file belongs to a project that is not synced."""


def text_of(data: bytes | None) -> str | None:
    """The form in which files are compared and sent. Raises Unreadable."""
    return None if data is None else re.sub(r"\r\n?", "\n", decode(data)[0])


@dataclass(frozen=True)
class Area:
    key: str
    """Names it in our state. Two clones of a project are two areas with one prefix."""
    prefix: str
    folder: Path
    kind: Kind
    store: Store
    scope: Scope = "global"
    is_left_out: Callable[[str, str], bool] = lambda path, project_id: False

    @property
    def most_bytes(self) -> int:
        return limits.SESSION_BYTES if self.kind == "sessions" else limits.FILE_BYTES

    def _bytes(self, name: str) -> bytes | None:
        path = self.folder / name
        if not is_portable(name) or self.store.secrets.find(name):
            raise Unreadable("its name would not work on every system. Rename it")
        if self.scope == "project":
            self.store.project.check_inside(path)
        elif path.is_symlink() and path.resolve().suffix.lower() != path.suffix.lower():
            raise Unreadable("it is a link to another kind of file")
        return read_bytes(path, self.most_bytes)

    def _shared(self, data: bytes | None) -> str | None:
        text = text_of(data[: data.rfind(b"\n") + 1] if data and self.kind == "sessions" else data)
        return self.store.secrets.hide(text) if text and self.kind != "sessions" else text

    def outgoing(self, name: str) -> tuple[str | None, bool]:
        """The file as it may leave, and whether anything in it had to be hidden. Raises Unreadable and LeftOut."""
        data = self._bytes(name)
        if data and self.kind == "sessions":
            whose = read_header(self.folder / name)
            owner = whose.project, whose.project_id
        else:
            header = document.parse(data or b"").header
            owner = header.text("project"), header.text("project_id")
        if self.is_left_out(*owner):
            raise LeftOut
        text = self._shared(data)
        return text, self.kind != "sessions" and text != text_of(data)

    def _as_saved(self, text: str | None, old: bytes | None) -> bytes | None:
        """In the old file's encoding and line ends. What was hidden here never left, so no other machine removes it."""
        secrets, (before, encoding) = self.store.secrets, decode(old or b"")
        source = text_of(old) or ""
        if self.kind != "sessions" and (hidden := secrets.find(source)):
            text = secrets.reveal(text or "", source)
            for start, end, _ in hidden:
                if source[start:end] not in text:
                    line = source[source.rfind("\n", 0, start) + 1 : end] + source[end:].partition("\n")[0]
                    text = f"{text.rstrip()}\n\n{line}\n".lstrip("\n")
        return None if text is None else encoding.encode(text.replace("\n", "\r\n") if "\r\n" in before else text)

    def change(self, name: str, make: Callable[[str | None], str | None]) -> None:
        """`make` gets the file as it would leave. Blocks and notes go into the undo history. Raises Refused."""
        path, store = self.folder / name, self.store

        def made(old: bytes | None) -> bytes | None:
            text = make(shared := self._shared(old))
            return old if text == shared else self._as_saved(text, old)

        old = self._bytes(name)
        if self.kind in ("blocks", "notes"):
            block = readable(store.blocks.read(self.scope, path))
            store.writer.apply(block, Edit("sync", lambda now: made(now.data), by_hand=True))
            return
        with store.logs.held(limits.LOCK_SECONDS) if self.kind == "sessions" else store.lock.held():
            if is_write_protected(path) or not replace_if_unchanged(path, old, made(old), most_bytes=self.most_bytes):
                raise Refused("it is write-protected, or was changed just now")
            if self.kind == "sessions" and (last := read_session(path).updated):
                os.utime(path, (last, last))
