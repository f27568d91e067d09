"""The files of a space's copy: read them as the hub stores them, bring them up to date, and take changes back.

Whoever changes them holds the store's lock.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.compare_and_swap import replace_if_unchanged
from agent_memory_blocks.base.files.read import decode, printable, read_bytes
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.base.text import join_first_few
from agent_memory_blocks.hub import file_names
from agent_memory_blocks.hub.kept import keep, where_kept
from agent_memory_blocks.hub.state import open_state


def text_of(data: bytes | None) -> str | None:
    """A file's text with LF line ends. A blank file counts as none. Raises Unreadable."""
    text = re.sub(r"\r\n?", "\n", decode(data or b"")[0])
    return text if text.strip() else None


def read(team: TeamFolder, path: str) -> str | None:
    return text_of(team.read_bytes(team.path / path))


def paths_of(team: TeamFolder, files: Iterable[Path], known: Collection[str]) -> list[str]:
    """The files' paths, spelled as the `known` ones are. On macOS and Windows, two spellings can be one file."""
    paths = [file_names.path_of(team, file) for file in files]
    new = {file_names.comparable(path): path for path in set(paths).difference(known)}
    spellings = {}
    for other in known if new else ():
        with contextlib.suppress(Unreadable):
            if (path := new.get(file_names.comparable(other))) and read(team, path) == read(team, other):
                spellings[path] = other
    return [spellings.get(path, path) for path in paths]


def read_all(team: TeamFolder, known: Collection[str] = ()) -> tuple[dict[str, str | None], dict[str, str]]:
    """The text of each file and of each `known` path, and for each that cannot be sent, the reason."""
    texts, problems = {}, {}
    for path in dict.fromkeys([*paths_of(team, file_names.markdown_files(team), known), *known]):
        try:
            if not file_names.is_valid(path):
                raise Unreadable(file_names.BAD_NAME)
            texts[path] = read(team, path)
        except Unreadable as error:
            problems[path] = f"{printable(team.path / path)} is left out: {error}."
    return texts, problems


def _put(file: Path, expected: bytes | None, text: str | None) -> bool:
    return replace_if_unchanged(file, expected, None if text is None else text.encode())


def update(copy: HubCopy, paths: Iterable[str]) -> dict[str, bool]:
    """Give each of these files the hub's text, unless it has a change of its own.

    Returns the paths of those that changed, each with whether it was deleted.
    """
    with open_state(copy) as state:
        rows = {path: row for path in paths if not (row := state.row(path)).change_id}
    changed, current = {}, []
    for path, row in rows.items():
        file = copy.path / path
        with contextlib.suppress(Unreadable):
            copy.check_no_link(file)
            text = text_of(data := read_bytes(file))
            if data != (row.text and row.text.encode()):
                if text not in (row.base, row.text) or not _put(file, data, row.text):
                    continue
                changed[path] = row.text is None
            current.append(path)
            copy.removal_mark(file).unlink(missing_ok=True)
            if row.text is None and file.parent.parent == copy.facts:
                with contextlib.suppress(OSError):
                    file.parent.rmdir()
    with open_state(copy, write=True) as state:
        for path in current:
            state.set_base(path, rows[path].text)
    return changed


def recognize_updates(copy: HubCopy, paths: Iterable[str]) -> None:
    """Record the files that an interrupted `update` has written, before they or the hub's texts change again."""
    with open_state(copy, write=True) as state:
        for path in paths:
            with contextlib.suppress(Unreadable):
                if (row := state.row(path)).base != row.text and not row.change_id and read(copy, path) == row.text:
                    state.set_base(path, row.text)


def bring_back(copy: HubCopy, paths: Iterable[str]) -> None:
    """Have `update` write these missing files again. One whose change is under way gets the text that was sent."""
    with open_state(copy, write=True) as state:
        for path in paths:
            if (row := state.row(path)).change_id:
                _put(copy.path / path, None, row.sent)
            else:
                state.set_base(path, None)


def take_back(copy: HubCopy, texts: Mapping[str, str | None]) -> str:
    """Keep these local texts, and put the hub's in their place. Returns what to tell the user."""
    with open_state(copy, write=True) as state:
        rows = {path: state.row(path) for path in texts}
        kept = [keep(copy, path, text.encode(), rows[path].base) for path, text in texts.items() if text is not None]
        for path, text in texts.items():
            state.set_base(path, text)
    update(copy, texts)
    removed = [path for path, text in texts.items() if text is None]
    return where_kept(kept) + (f" Not removed: {join_first_few(removed, 3)}." if removed else "")
