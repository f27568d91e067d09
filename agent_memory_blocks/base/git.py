"""Ask the user's git a question."""

from __future__ import annotations

import os
from pathlib import Path

_SECONDS = 5
# Set inside git's own hooks, where they would point every question at that repository.
_LOCAL = ("GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY")


def program() -> str | None:
    """Never one in the working folder, where Windows looks first."""
    import shutil

    found = shutil.which("git")
    return found if found and os.path.isabs(found) else None


def variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL}


def ask(*arguments: str | Path) -> list[str]:
    """The lines that it prints. No lines if it fails, or if there is no git."""
    import subprocess  # most processes never run git

    try:
        command = [program() or "", "-c", "core.quotePath=false", *map(str, arguments)]
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, env=variables(), timeout=_SECONDS, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return []
    return done.stdout.decode("utf-8", "replace").splitlines()
