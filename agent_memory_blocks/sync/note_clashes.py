"""Keep two notes apart that have different names, but got the same id on different machines."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records import note_names
from agent_memory_blocks.records.layout import names_in
from agent_memory_blocks.records.note import parse_note
from agent_memory_blocks.sync.areas import Area, LeftOut
from agent_memory_blocks.sync.repository import Blob, Repository
from agent_memory_blocks.sync.state import State


def _rename_if_other(area: Area, name: str, remote_versions: Iterable[bytes]) -> Iterator[str]:
    """Rename a local note, unless the remote's file has ever had its name. Yields a notice if it does."""
    path, secrets = area.folder / name, area.store.secrets
    with area.store.lock.held(), contextlib.suppress(Unreadable, LeftOut, OSError):
        ours = parse_note(path, (area.outgoing(name)[0] or "").encode(), secrets)
        theirs = [parse_note(path, data, secrets) for data in remote_versions]
        new_path = path.with_stem(note_names.new_ids(ours.title)[-1])
        if theirs and not new_path.exists() and not any(note_names.have_same_name(ours, note) for note in theirs):
            path.rename(new_path)
            yield f"The note {quoted(ours.title)} is now {new_path.stem}, as {quoted(theirs[-1].title)} has its id."


def rename_clashing_notes(
    areas: Iterable[Area], tree: Mapping[str, Blob], state: State, repository: Repository
) -> Iterator[str]:
    """Give a new id to each note that was never synced, if the remote uses its id for another. Yields notices."""
    histories = None
    for area in (area for area in areas if area.kind == "notes"):
        for name in names_in(area.folder, area.kind) or ():
            remote = tree.get(area.prefix + name)
            if remote and name not in state.bases.get(area.key, {}) and state.local_blob(area, name, []) != remote.id:
                histories = histories or repository.file_histories(repository.head)
                versions = repository.read([*histories.get(area.prefix + name, ()), remote.id], area.max_bytes)
                yield from list(_rename_if_other(area, name, versions.values()))
