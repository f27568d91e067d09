"""Where a store keeps its files, its state and its cache."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.fast_stdlib import sha256

APP = "agent-memory"
SETTINGS_FILE = f"{APP}.json"
DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
NOTES = "notes"
"""The folder for notes inside a block folder."""


def short_hash(text: str) -> str:
    """A name for arbitrary text that is safe on every file system."""
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def server_url() -> str:
    """Of the server whose store is used in place of this machine's, if any."""
    return os.environ.get("AGENT_MEMORY_URL", "").strip()


def xdg(variable: str, fallback: str) -> Path:
    """An XDG base folder. The specification has relative values ignored."""
    value = os.environ.get(variable, "")
    return Path(value) if os.path.isabs(value) else Path.home() / fallback


class Paths:
    """The folders of one store. Nothing is created by naming them."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        chosen = home or os.environ.get("AGENT_MEMORY_HOME") or Path.home() / ".config" / "opencode"
        self.home = Path(os.path.realpath(os.path.expanduser(chosen)))
        self.key = short_hash(os.path.normcase(self.home))
        self.blocks = self.home / "memory"
        self.journal = self.home / "journal"
        self.settings = self.home / SETTINGS_FILE
        # In the home, because hosts hand their children different XDG variables.
        self.lock = self.home / f".{APP}.lock"
        self.state = xdg("XDG_STATE_HOME", ".local/state") / APP / self.key
        self.cache = xdg("XDG_CACHE_HOME", ".cache") / APP / self.key
        self.sessions = self.state / "sessions"
        self.contexts = self.state / "context"
        self.calls = self.state / "calls"
        self.hooks = self.state / "hooks"
        self.snapshots = self.cache / "compiled"
        self.faults = self.state / "faults.jsonl"
        self.history = self.state / "history"
        self.history_lock = self.state / "history.lock"
        self.known_projects = self.state / "projects"
        self.purges = self.state / "purges.jsonl"
        self.queue = self.state / "queue"
        self.sync = self.state / "sync"
        self.drafts = self.state / "drafts"

    def context_of(self, conversation_key: str) -> Path:
        """What one conversation has been shown."""
        return self.contexts / f"{short_hash(conversation_key)}.json"
