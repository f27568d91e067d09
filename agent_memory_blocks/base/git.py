"""Run read-only commands with the user's git."""

from __future__ import annotations

import os
from pathlib import Path

from agent_memory_blocks.base.environment import variables

_TIMEOUT_SECONDS = 5
# Git sets these while it runs its own hooks. If we passed them on, every command would use that repository.
_REPOSITORY_VARIABLES = (
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_OBJECT_DIRECTORY",
)
# A partial clone fetches the objects that it lacks. Older versions of git know only the second way to prevent that.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}


def find_executable() -> str | None:
    """The absolute path of git, or None. A git in the working folder, where Windows looks first, is never used."""
    import shutil

    path = shutil.which("git")
    return path if path and os.path.isabs(path) else None


def clean_environment() -> dict[str, str]:
    """The environment to run git in: this process's own, without the variables that select a repository."""
    return {name: value for name, value in variables().items() if name not in _REPOSITORY_VARIABLES}


def output(*arguments: str | Path, stdin: str = "", timeout: float = _TIMEOUT_SECONDS) -> str | None:
    """Run git and return what it prints, or None if it fails or is not installed."""
    import subprocess  # most processes never run git

    try:
        command = [find_executable() or "", "-c", "core.quotePath=false", *map(str, arguments)]
        process = subprocess.run(
            command,
            input=stdin.encode(),
            capture_output=True,
            env=clean_environment() | _OFFLINE,
            timeout=timeout,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return process.stdout.decode("utf-8", "replace")


def output_lines(*arguments: str | Path) -> list[str]:
    """Run git and return the lines that it prints. Returns no lines if it fails or is not installed."""
    return (output(*arguments) or "").splitlines()
