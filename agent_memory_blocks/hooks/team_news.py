"""Tell an agent which of the team's notes, rules and entries a pull, a switch of branch or a hub has changed.

Changed facts are reported as those of any block are.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base import git, git_head
from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.base.text import count, fenced, one_line, quoted
from agent_memory_blocks.context import team_state
from agent_memory_blocks.context.shown import HUB_VERSION, ShownContext
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hooks.hook_store import HookStore

_GIT_SECONDS = 1.5
_MAX_LINES = 8
_MAX_TITLE_CHARS = 120
_SIGNS = {"A": "+", "D": "-"}


def _head(team: TeamFolder) -> str:
    """The commit that is checked out, or the version up to which a hub's changes have been received."""
    if not isinstance(team, HubCopy):
        return git_head.head(team.project.checkout) if team.project.checkout else ""
    from agent_memory_blocks.hub.state import read_status  # this loads SQLite

    return f"{HUB_VERSION}{read_status(team).shown_cursor}"


def _changed_on_hub(copy: HubCopy, earlier_head: str) -> list[tuple[str, Path]]:
    from agent_memory_blocks.hub.state import open_state  # this loads SQLite

    if not earlier_head.startswith(HUB_VERSION):
        return []
    with open_state(copy) as state:
        changed = state.changed_by_others(int(earlier_head.removeprefix(HUB_VERSION)))
    return [(sign, copy.path / path) for sign, path in changed]


def _changed_in_git(team: TeamFolder, earlier_head: str) -> list[tuple[str, Path]]:
    """Each file that differs from that commit, after its sign."""
    top, checkout = team.project.top, team.project.checkout
    if not checkout or git_head.has_only_committed_since(checkout, earlier_head):
        return []
    options = ["-r", "-z", "--name-status", "--no-renames"]
    folders = [folder.relative_to(top).as_posix() for folder in (team.notes, team.journal)]
    fields = (
        git.output("-C", top, "diff-tree", *options, earlier_head, "HEAD", "--", *folders, timeout=_GIT_SECONDS) or ""
    ).split("\0")
    return [(_SIGNS.get(status, "*"), top / name) for status, name in zip(fields[::2], fields[1::2], strict=False)]


def _lines(hook_store: HookStore, team: TeamFolder, changed: list[tuple[str, Path]]) -> Iterator[str]:
    # Slow: they load the parsers.
    from agent_memory_blocks.records.journal import read_entry
    from agent_memory_blocks.records.note import parse_note

    for sign, path in changed:
        is_note, item_id = path.parent == team.notes, one_line(path.stem, _MAX_TITLE_CHARS)
        with contextlib.suppress(Unreadable):
            if sign == "-":
                yield f"(-) {'note' if is_note else 'journal'} {item_id}"
            elif is_note and (data := team.read_bytes(path)):
                note = parse_note(path, data, hook_store.secrets)
                kind = f"rule ({note.action})" if note.is_rule else "note"
                if not note.has_lapsed:
                    yield f"({sign}) {kind} {item_id}: {quoted(note.title, _MAX_TITLE_CHARS)}"
            elif not is_note and (entry := read_entry(path, hook_store.secrets, team)):
                added = f"({sign}) journal {item_id}: {quoted(entry.title, _MAX_TITLE_CHARS)}"
                yield f"(-) journal {one_line(entry.retracts[0], _MAX_TITLE_CHARS)}" if entry.retracts else added


def team_news(hook_store: HookStore, team: TeamFolder, shown: ShownContext) -> str:
    """What has changed since this conversation last heard, or for a new one, since any conversation here did."""
    if (head := _head(team)) == shown.team_head or not head.isalnum():
        return ""
    is_new = not shown.team_head
    last_told = team_state.last_told_head(team)
    earlier_head, shown.team_head = shown.team_head or last_told, head
    if last_told != head:
        team_state.record_told_head(team, head)
    if earlier_head == head or not earlier_head.isalnum():
        return ""
    files = _changed_on_hub(team, earlier_head) if isinstance(team, HubCopy) else _changed_in_git(team, earlier_head)
    changed = [
        (sign, path)
        for sign, path in files
        if path.suffix == ".md" and path.parent in (team.notes, team.journal)
        if (not is_new if sign == "-" else path.stem not in team.hidden_ids)
    ]
    changed.sort(key=lambda change: change[1].parent != team.notes)
    if not (lines := list(_lines(hook_store, team, changed[:_MAX_LINES]))):
        return ""
    more = f"\n({count(len(changed) - _MAX_LINES, 'more change')})" if len(changed) > _MAX_LINES else ""
    return f"{guidance(f'{team.guidance}-news')}\n{fenced(chr(10).join(lines))}{more}"
