"""Where a store keeps its files, its state and its cache."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base import folders
from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.folders import APP as APP
from agent_memory_blocks.base.folders import short_hash as short_hash

SETTINGS_FILE = f"{APP}.json"
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
NOTES_FOLDER = "notes"
"""The folder for notes inside a block folder."""
RELATIONS_FOLDER = "relations"
SUBFOLDERS = (NOTES_FOLDER, RELATIONS_FOLDER)
"""The folders inside a block folder. Their files are written and undone as blocks are, but are not in the prompt."""


def subfolder_of(path: Path) -> str:
    """Which of the `SUBFOLDERS` a memory file is in. Empty for a block."""
    return path.parent.name if path.parent.name in SUBFOLDERS else ""


def server_url() -> str:
    """The URL of the server whose store is used in place of this machine's. Empty if there is none."""
    return variable("AGENT_MEMORY_URL").strip()


def xdg(name: str, fallback: str) -> Path:
    return Path(folders.xdg_folder(name, fallback))


class Paths:
    """The paths of one store's files and folders. Constructing this object creates nothing on disk."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.home = Path(folders.home_folder(home))
        self.key = folders.store_key(str(self.home))
        self.blocks = self.home / "memory"
        self.journal = self.home / "journal"
        self.settings = self.home / SETTINGS_FILE
        # All processes must use the same lock. It is in the home because hosts pass on different XDG variables.
        self.lock = self.home / f".{APP}.lock"
        # These three are in the home, so that they outlive a lost state folder.
        self.project_list = self.home / f".{APP}" / "projects"
        self.purge_orders = self.home / f".{APP}" / "purges"
        self.purged = self.home / f".{APP}" / "purged"
        # A person's terminal and the host must agree on these too.
        self.allowances = self.home / f".{APP}" / "allowed-once"
        self.muted = self.home / f".{APP}" / "muted"
        self.shared = self.home / f".{APP}" / "shared"
        self.hubs = self.home / f".{APP}" / "hubs"
        self.hub_projects = self.home / f".{APP}" / "hub-projects"
        self.refused = self.home / f".{APP}" / "refused"
        self.state = Path(folders.state_folder(str(self.home)))
        # This file exists if a host's sandbox may write the state folder. All processes then keep the cache there.
        self.sandbox_record = self.state / "sandbox.json"
        self.usual_cache = xdg("XDG_CACHE_HOME", ".cache") / APP / self.key
        self.sandbox_cache = self.state / "cache"
        self.cache = self.sandbox_cache if os.path.exists(self.sandbox_record) else self.usual_cache
        self.sessions = self.state / "sessions"
        self.inbox = self.state / "inbox"
        self.inbox_progress = self.state / "inbox.json"
        self.imports = self.state / "imports.json"
        self.contexts = self.state / "context"
        self.calls = self.state / "calls"
        self.hooks = self.state / "hooks"
        self.last_warm_hook = self.hooks / "warm"
        self.fired = self.state / "fired"
        self.servers = self.state / folders.SERVERS_FOLDER
        self.snapshots = self.cache / "compiled"
        self.relation_caches = self.cache / RELATIONS_FOLDER
        self.faults = self.state / "faults.jsonl"
        self.history = self.state / "history"
        self.history_lock = self.state / "history.lock"
        self.known_projects = self.state / "projects"
        self.purges = self.state / "purges.jsonl"
        self.queue = self.state / "queue"
        self.sync = self.state / "sync"
        self.sync_state = self.sync / "state.json"
        self.teams = self.state / "teams"
        self.drafts = self.state / "drafts"

    def context_file(self, conversation_key: str) -> Path:
        """The file that records what one conversation has been shown."""
        return self.contexts / f"{short_hash(conversation_key)}.json"
