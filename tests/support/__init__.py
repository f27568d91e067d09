"""Helpers that tests import."""

import os
import re
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CACHE = ROOT / ".test-cache"
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, "-m", "agent_memory_blocks"]
IN_WINE = sys.platform == "win32" and "WINEPREFIX" in os.environ
needs_git_hooks = pytest.mark.skipif(IN_WINE, reason="the git that is built for Wine has no shell, so it runs no hooks")


def git(folder, *arguments):
    command = arguments[2] if arguments[0] == "-c" else arguments[0]
    if IN_WINE and command in ("clone", "fetch", "pull", "push", "submodule"):
        pytest.skip("the git that is built for Wine has no shell, so it reaches no other repository")
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com"]
    done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=folder, check=True, capture_output=True)
    return done.stdout.decode().strip()


def make_repository(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    git(folder, "commit", "-q", "--allow-empty", "-m", f"Start {folder}")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def remove_repository(folder):
    for path in folder.rglob("*"):
        path.chmod(stat.S_IRWXU)  # Windows deletes no read-only file
    shutil.rmtree(folder)


def renamed(folder, new):
    """Windows renames no folder that a process works in."""
    os.chdir(folder.parent)
    return folder.rename(new)


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts}


def require(present, what):
    """CI has everything, so there nothing is skipped."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def titles(page):
    return [entry.title for entry in page.entries]


def fill_default_blocks(memory, filler="x"):
    """Each to its limit. Returns their values."""
    for block in memory.list_blocks().blocks:
        lines = "\n".join(f"- {block.label} fact {n} {filler * 20}" for n in range(200))
        memory.set(block.label, lines[:4999] + ".")
    return [memory.get(block.label).value for block in memory.list_blocks().blocks]


def examples(page, language):
    """The code blocks of a page that are in this language."""
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
