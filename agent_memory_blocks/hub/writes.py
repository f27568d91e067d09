"""A tool's write to a space. It goes to the hub at once, so that the writer hears of a refusal, or else it is queued.

The caller holds the store's lock.
"""

from __future__ import annotations

import contextlib
import time
from collections.abc import Mapping
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.hub_copy import HubCopy
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hub import file_names, local_files
from agent_memory_blocks.hub.connection import Connection, Denied, Unreachable
from agent_memory_blocks.hub.kept import keep, where_kept
from agent_memory_blocks.hub.messages import Me
from agent_memory_blocks.hub.outbox import Outbox
from agent_memory_blocks.hub.state import open_state, read_status

_WAIT_SECONDS = 3
# After a write has waited in vain, those that follow are queued at once for this long.
_PAUSE_SECONDS = 60
_QUEUED = "It is not on the hub yet: {}. The next sync sends it."


def _is_paused(copy: HubCopy) -> bool:
    return 0 <= time.time() - read_status(copy).timed_out < _PAUSE_SECONDS


def _pause_if_slow(copy: HubCopy, error: Refused) -> None:
    if isinstance(error, Unreachable) and error.is_slow:
        with open_state(copy, write=True) as state:
            state.update(timed_out=time.time())


def _why_denied(copy: HubCopy, role: str) -> str:
    """Empty if the user may write. The hub is asked, because the role may have been raised since the last sync."""
    connection = Connection.of(copy, _WAIT_SECONDS)
    try:
        role = role if _is_paused(copy) else connection.ask("me", Me).spaces.get(connection.space, "")
    except Denied as denial:
        return str(denial)
    except Refused as error:
        _pause_if_slow(copy, error)
    with open_state(copy, write=True) as state:
        state.update(role=role)
    if role in ("writer", "admin"):
        return ""
    standing = "are a reader in" if role else "have no access to"
    return f"You {standing} the space {connection.space}. An admin of it can make you a writer."


def check_allowed(copy: HubCopy, files: Mapping[Path, bytes | None]) -> None:
    """Raise Refused, with the texts kept, if the user is known not to be allowed to write."""
    paths = {file_names.path_of(copy, file): data for file, data in files.items()}
    if not all(map(file_names.is_valid, paths)):
        raise Refused("Nothing was saved: not every system allows a file with that name. Choose another.")
    status = read_status(copy)
    if status.cursor is None:
        raise Refused("Nothing was saved: this machine has no copy of the space yet. Run `agent-memory sync`.")
    local_files.recognize_updates(copy, paths)
    if status.role not in ("writer", "admin") and (reason := _why_denied(copy, status.role)):
        kept = [keep(copy, path, data, local_files.read(copy, path)) for path, data in paths.items() if data]
        raise Denied(f"Not shared with the team: {reason}{where_kept(kept)}")


def is_on_hub(copy: HubCopy, file: Path) -> bool:
    """In doubt it is."""
    with open_state(copy) as state:
        known = state.paths()
    return local_files.paths_of(copy, [file], known)[0] in known


def send_saved(copy: HubCopy, secrets: Secrets) -> list[str]:
    """Send the files that were just saved, and return warnings. Raises Refused if they were taken back."""
    with open_state(copy) as state:
        paths = local_files.paths_of(copy, copy.saved, state.paths())
    copy.saved.clear()
    if _is_paused(copy):
        return [_QUEUED.format("the hub did not answer a moment ago")]
    outbox = Outbox(copy, Connection.of(copy, _WAIT_SECONDS), contextlib.nullcontext, secrets)
    try:
        outbox.send(paths)
    except Denied:
        raise
    except Refused as error:
        _pause_if_slow(copy, error)
        return [_QUEUED.format(error.reason if isinstance(error, Unreachable) else str(error).rstrip("."))]
    if outbox.notices:
        with open_state(copy, write=True) as state:
            state.add_notices(outbox.notices)
    if outbox.refusals:
        raise Refused("\n".join(outbox.refusals.values()))
    return outbox.notices
