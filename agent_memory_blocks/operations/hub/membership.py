"""Join a hub's space with a project, and leave it."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import shutil
from pathlib import Path

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.files.write import write_json
from agent_memory_blocks.base.hub_copy import (
    HubCopy,
    all_copies,
    joined_copy,
    membership_file,
    memberships,
    projects_using,
)
from agent_memory_blocks.base.progress import Progress
from agent_memory_blocks.base.text import count, join_first_few, quoted
from agent_memory_blocks.hub import local_files
from agent_memory_blocks.hub.connection import TOKEN_VARIABLE, Connection, NotFound, Unreachable, checked_url
from agent_memory_blocks.hub.kept import keep, keep_out_of_git
from agent_memory_blocks.hub.messages import SPACE_NAME, Me
from agent_memory_blocks.hub.state import open_state, read_status
from agent_memory_blocks.operations.hub.status import HubStatus, hub_status, require_copy
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.hub import backlog, sync_with_hub, syncing
from agent_memory_blocks.sync.round import Options
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.upkeep.purge.hub_copies import erase_traces


class Joined(HubStatus):
    """The space that a project has just joined."""

    received: int
    """How many files came."""

    def summary(self) -> str:
        writing = "You can read it, but not write." if self.role == "reader" else "--scope team now saves there."
        return (
            f"Joined {self.standing()}, and received {count(self.received, 'file')}.\n"
            f"This project's agents get its facts, notes and rules, also offline. {writing}"
        )


class Left(Result):
    """The space that a project has left."""

    space: str
    removed_copy: bool
    """False while another project on this machine uses the space."""
    kept: list[Path]
    """The texts that never reached the hub."""
    not_removed: list[str]
    """The files whose removal never reached it."""

    def summary(self) -> str:
        copy = "Its copy and your token are deleted here." if self.removed_copy else "Other projects here still use it."
        kept = f" What never reached the hub is kept: {join_first_few(map(str, self.kept), 5)}." if self.kept else ""
        stay = f" Your removal of {join_first_few(self.not_removed, 5)} was not sent." if self.not_removed else ""
        return f"Left {self.space}. {copy}{kept}{stay}"


def _saved_token(store: Store, url: str, key: str) -> str:
    """A token with which this machine has joined the same hub."""
    for copy in sorted(all_copies(store.paths, store.project), key=lambda copy: copy.key != key):
        with contextlib.suppress(Refused):
            if (saved := Connection.of(copy)).url == url:
                return saved.token
    raise Refused(f"Set {TOKEN_VARIABLE} to the token that the hub's operator gave you, and run this again.")


def _checked_connection(store: Store, url: str, space: str, token: str, *, allow_http: bool) -> tuple[Connection, Me]:
    url = checked_url(url, allow_http=allow_http)
    token = token.strip() or _saved_token(store, url, Connection(url, space, "").key)
    if not (token.isascii() and token.isprintable()):
        raise BadArguments(f"{TOKEN_VARIABLE} is no token: it has other than plain ASCII characters. Copy it again.")
    connection = Connection(url, space, token, store.settings.sync.timeout_seconds)
    try:
        me = connection.ask("me", Me)
    except Unreachable as error:
        raise Refused(f"Not joined: {error.reason}. Check the address, and that the hub runs.") from None
    except NotFound:
        raise Refused(f"Not joined: {url} is not the hub's own address. Try it without its last part.") from None
    if space not in me.spaces or not re.fullmatch(SPACE_NAME, space):
        own = f"Yours are: {join_first_few(me.spaces, 10)}." if me.spaces else "An admin of it can give you a role."
        raise Refused(f"You have no access to a space called {quoted(space, 70)}. {own}")
    return connection, me


def _replace_token(store: Store, new: Connection, user: str) -> None:
    """A token holds for all of its user's spaces, and a rotation has revoked the one that those have saved."""
    for copy in all_copies(store.paths, store.project):
        with contextlib.suppress(Refused):
            if (old := Connection.of(copy)).url == new.url and read_status(copy).user == user:
                dataclasses.replace(old, token=new.token).save(copy)


def join_hub(
    store: Store, url: str, space: str, token: str, *, allow_http: bool = False, progress: Progress | None = None
) -> Joined:
    """Joining the same space again only replaces the token."""
    paths, project = store.paths, store.project
    connection, me = _checked_connection(store, url, space, token, allow_http=allow_http)
    if (earlier := joined_copy(paths, project)) and earlier.key != connection.key:
        joined_now = f"{earlier.space} at {Connection.of(earlier).url}"
        raise Refused(f"This project has joined {joined_now}. Run `agent-memory hub leave` first.")
    copy = HubCopy(paths, project, connection.key)
    keep_out_of_git(paths.hubs)
    connection.save(copy)
    _replace_token(store, connection, me.user)
    with open_state(copy, write=True) as state:
        state.update(user=me.user, role=me.spaces[space])
    folder = project.checkout.main if project.checkout else project.top
    write_json(membership_file(paths, project), {"copy": copy.key, "project": str(folder)})
    try:
        outcome = sync_with_hub(store, copy, Options(progress=progress))
    except Refused as refusal:
        raise Refused(f"Joined {space}, but its first sync was not complete. {refusal}") from None
    joined = Joined(**vars(hub_status(copy)), received=len(outcome.received))
    joined.warnings = list(dict.fromkeys(outcome.warnings + outcome.conflicts + joined.warnings))
    if not store.settings.team.enabled:
        joined.warnings.append("team.enabled is off in your settings, so your own agents do not use it.")
    return joined


def _keep_unsent(copy: HubCopy) -> tuple[list[Path], list[str]]:
    """Returns where the texts are kept, and the paths of the removals."""
    waiting = backlog(copy)
    if waiting.problems:
        raise Refused(f"Not left, so that nothing is lost. Move this away first: {waiting.problems[0]}")
    texts = {path: local_files.read(copy, path) for path in waiting.changed}
    with open_state(copy) as state:
        kept = [keep(copy, path, text.encode(), state.row(path).base) for path, text in texts.items() if text]
    return kept, [path for path, text in texts.items() if not text and path not in waiting.missing]


def leave_hub(store: Store) -> Left:
    """It needs no network, and sends nothing. The last project to leave deletes the copy."""
    copy = require_copy(store)
    with syncing(copy), store.lock.held():
        is_last = len(projects_using(copy)) <= 1
        kept, not_removed = _keep_unsent(copy) if is_last else ([], [])
        if is_last:
            copy.connection_file.unlink()
        for file in memberships(copy) if is_last else [membership_file(store.paths, store.project)]:
            file.unlink()
    if is_last:
        shutil.rmtree(copy.folder)
        erase_traces(store, copy)
    store.report_changes()
    return Left(space=copy.space, removed_copy=is_last, kept=kept, not_removed=not_removed)
