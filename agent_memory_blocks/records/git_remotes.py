"""What git knows about a repository's identity: its remote and its first commit."""

from __future__ import annotations

import re
from pathlib import Path

from agent_memory_blocks.base import git


def _git(git_dir: Path, *arguments: str) -> list[str]:
    return git.output_lines("--git-dir", git_dir, *arguments)


def remote_url(git_dir: Path) -> str:
    """The URL of `origin`, or else of the first remote. It may hold credentials, so never store it."""
    names = _git(git_dir, "remote")
    name = "origin" if "origin" in names else next(iter(names), None)
    return next(iter(_git(git_dir, "remote", "get-url", "--", name)), "") if name else ""


def first_commit(git_dir: Path) -> str:
    """The id of the root commit. Empty if there is no commit yet, or if a shallow clone hides the root."""
    if (git_dir / "shallow").exists():
        return ""
    return next(iter(_git(git_dir, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--")), "")


def remote_name(url: str) -> str | None:
    """A URL as `host/owner/repository`, the same for ssh and https and without credentials. None for a local path."""
    scheme, _, rest = url.strip().rpartition("://")
    if scheme == "file" or (not scheme and not re.match(r"[^/\\]{2,}:", rest)):
        return None
    rest = re.split("[?#]", rest.rpartition("@")[2])[0]
    host, _, path = rest.partition("/" if scheme else ":")
    # Some git servers use a different host name or path prefix for one of the two protocols.
    host = re.sub(r"^(?:ssh|altssh|www)\.|:\d*$", "", host.lower())
    path = re.sub(r"^(?:v3|scm)/(?=.*/)|_git/", "", path.lower().strip("/")).removesuffix(".git")
    return f"{host}/{path}" if re.fullmatch(r"[\w.:\[\]-]+", host) and " " not in path else None
