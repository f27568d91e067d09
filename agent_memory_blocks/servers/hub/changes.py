"""Apply clients' changes to a locked space, and revert them. Two edits of one file are merged as in git sync."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hub import file_names
from agent_memory_blocks.hub.local_files import text_of
from agent_memory_blocks.hub.messages import Change, LogEntry, Outcome
from agent_memory_blocks.servers.hub import content
from agent_memory_blocks.servers.hub.errors import Forbidden, NotFound
from agent_memory_blocks.servers.hub.purged import KeptOut
from agent_memory_blocks.servers.hub.purges import lift
from agent_memory_blocks.servers.hub.space import Space
from agent_memory_blocks.sync.merge import merge


def _merged(path: str, base: str | None, ours: str | None, theirs: str | None) -> tuple[str | None, list[str]]:
    text, conflicts = merge(base, ours, theirs, by_fact=path.startswith(("facts/", "relations/")))
    return text, [f"A teammate changed it too: {conflict}." for conflict in conflicts]


def _apply(space: Space, change: Change, purged: KeptOut, secrets: Secrets) -> Outcome:
    """Raises Refused before anything is written."""
    if not file_names.is_valid(change.path):
        raise Refused(f"{file_names.BAD_NAME}.")
    if purged.has_file(change.path) or purged.has_file(purged.path(change.path)):
        return Outcome(id=change.id, status="skipped", notices=["An admin has purged this file."])
    content.check_size(change.text)
    content.check_size(change.base, limits.TEAM_FILE_BYTES * 2)  # a purge can make a file longer
    given, given_base = (text_of((each or "").encode()) for each in (change.text, change.base))
    path, base, ours = purged.path(change.path), purged.text(given_base), purged.text(given)
    if ours is not None:
        content.check(path, ours, secrets)  # what the merge drops is still quoted in a notice
        content.check_rule(path, ours, base)
    current = space.file(path)
    if current and current.path != path:
        raise Refused(f"its name differs from {current.path} only in case or accents. Rename it.")
    theirs = current.text if current else None
    if change.only_if_new and current and ours != theirs:
        return Outcome(id=change.id, status="skipped", notices=["The space has changed or removed this file."])
    text, notices = _merged(path, base, ours, theirs)
    outcome = Outcome(id=change.id, status="unchanged" if text == theirs else "applied", notices=notices)
    if (path, ours) != (change.path, given):
        outcome.notices.append("It had a text that an admin has purged, which was left out.")
    elif notices:
        outcome.status = "in conflict"
    if text != theirs:
        if text and text != ours:
            content.check(path, text, secrets)
        space.save(path, text, detail="" if text == ours else "merged with an earlier change")
    return outcome


def apply_changes(space: Space, changes: Sequence[Change], secrets: Secrets) -> list[Outcome]:
    """A change that is refused does not hold up the others. It gets no receipt, so it can be tried again."""
    purged, outcomes = KeptOut.of(space), []
    for change in changes:
        query = "SELECT id, status, notices FROM receipts WHERE space_id = %s AND id = %s"
        if receipt := space.sql.execute(query, (space.id, change.id)).fetchone():
            outcome = Outcome(**receipt._asdict())
        else:
            try:
                outcome = _apply(space, change, purged, secrets)
            except Refused as refusal:
                reason = f"it cannot be read: {refusal}." if isinstance(refusal, Unreadable) else str(refusal)
                outcome = Outcome(id=change.id, status="refused", notices=[reason])
            else:
                receipt = (space.id, change.id, outcome.status, outcome.notices)
                space.sql.execute("INSERT INTO receipts VALUES (%s, %s, %s, %s)", receipt)
        if file_names.is_valid(change.path):
            outcome.file = space.file(purged.path(change.path))
        outcomes.append(outcome)
    return outcomes


def revert(space: Space, version: int, secrets: Secrets) -> LogEntry:
    """Take one change back, as a new one. Later changes stay. Reverting a purge only lets its text be stored again."""
    found = space.log(version + 1, 1)
    if not found or (change := found[0]).version != version:
        raise NotFound(f"The space has no version {version}. `agent-memory hub log` shows them.")
    if change.action == "purge":
        if space.role != "admin":
            raise Forbidden("Only an admin can lift a purge.")
        return lift(space, version)
    if change.path is None:
        raise Refused(
            f"Version {version} is no change to a file, or that file was purged. A role is set with `hub role`."
        )
    earlier = space.log(version, 1, change.path)
    current = file.text if (file := space.file(change.path)) else None
    text, conflicts = _merged(change.path, change.text, earlier[0].text if earlier else None, current)
    if conflicts:
        raise Refused(f"Nothing was reverted: {change.path} was changed again later. Revert that change first.")
    if text == current:
        raise Refused(f"Version {version} has been taken back already.")
    try:
        content.check(change.path, text or "", secrets)
    except Refused as refusal:
        raise Refused(f"Nothing was reverted: {refusal}") from None
    return space.save(change.path, text, "revert", f"of version {version}")
