"""A store's home and state folders as plain strings. A warm hook needs them, and has no time to import pathlib."""

from __future__ import annotations

import os
import sys

from agent_memory_blocks.base.environment import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hashlib import sha256
else:
    try:  # hashlib loads OpenSSL, which takes a quarter as long as starting Python
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256

APP = "agent-memory"
SERVERS_FOLDER = "servers"
"""The folder in the state folder where each running MCP server leaves its address."""


def short_hash(text: str) -> str:
    """A 16-digit hash of any text, which is safe as a file name on every file system."""
    return sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:16]


def xdg_folder(name: str, fallback: str) -> str:
    """An XDG base folder, or `fallback` in the user's home. A relative value is ignored, as the standard requires."""
    return variable(name) if os.path.isabs(variable(name)) else os.path.join(os.path.expanduser("~"), fallback)


def home_folder(chosen: str | os.PathLike[str] | None) -> str:
    return os.path.realpath(os.path.expanduser(chosen or variable("AGENT_MEMORY_HOME") or "~/.config/opencode"))


def store_key(home: str) -> str:
    return short_hash(os.path.normcase(home))


def state_folder(home: str) -> str:
    return os.path.join(xdg_folder("XDG_STATE_HOME", ".local/state"), APP, store_key(home))
