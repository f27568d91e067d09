"""Our own bare copy of the remote. It has no working tree, so nothing in a commit ever lands on disk by itself."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.text import one_line

_FETCHED, _OUTGOING = "refs/remotes/fetched", "refs/heads/outgoing"
# No hooks, no prompts, and no housekeeping in the background.
_CONFIG = """[core]
repositoryformatversion = 0
bare = true
hooksPath = no-hooks
askPass =
fsync = all
[credential]
interactive = false
[gc]
autoDetach = false
[maintenance]
autoDetach = false
[push]
gpgSign = false
[http]
lowSpeedLimit = 1
lowSpeedTime = 60
[protocol "ext"]
allow = never
"""
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never", "LC_ALL": "C"}
_LOCAL_SECONDS = 600


class Unreachable(Refused):
    """Git failed, most often for the network or the credentials."""


class Blob(NamedTuple):
    id: str
    is_plain_file: bool


def blob_id(data: bytes | None) -> str:
    """Empty for no file."""
    return "" if data is None else hashlib.sha1(b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _quoted(path: str) -> bytes:
    return b'"%s"' % "".join(f"\\{byte:03o}" for byte in path.encode()).encode()


class Repository:
    def __init__(self, folder: Path, url: str, seconds: float) -> None:
        """Whoever writes to it holds the sync lock."""
        self._folder, self._url, self._seconds = folder, url, seconds

    def prepare(self) -> None:
        """By hand, so that no template of the user's applies and a kill leaves nothing half made."""
        for name in ("objects", "refs"):
            make_folder(self._folder / name)
        for name, text in (("config", _CONFIG), ("HEAD", f"ref: {_OUTGOING}\n")):
            if not (path := self._folder / name).is_file() or path.read_bytes() != text.encode():
                path.write_bytes(text.encode())
        for stale in (*self._folder.glob("*.lock"), *self._folder.glob("refs/**/*.lock")):
            stale.unlink()

    def _run(self, *arguments: str, data: bytes = b"", seconds: float = _LOCAL_SECONDS) -> bytes:
        if (program := git.program()) is None:
            raise Refused("Sync needs git. Install it, and put it on your PATH.")
        variables = {k: v for k, v in git.variables().items() if not k.endswith("_ASKPASS")} | _NO_PROMPTS
        command, pipe = [program, "--git-dir", str(self._folder), *arguments], subprocess.PIPE
        # With no terminal of its own, ssh cannot ask for a passphrase either.
        alone = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=variables, start_new_session=True, creationflags=alone
        )
        try:
            output, errors = process.communicate(data, seconds)
        except BaseException as error:
            with contextlib.suppress(OSError):
                process.kill() if sys.platform == "win32" else os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            if isinstance(error, subprocess.TimeoutExpired):
                raise Unreachable(f"git {arguments[0]} took over {seconds:g} s (sync.timeoutSeconds)") from None
            raise
        if process.returncode:
            said = re.sub(r"://[^/@\s]*@", "://", (errors + output[-300:]).decode(errors="replace"))
            raise Unreachable(f"git {arguments[0]} failed: {one_line(said, 300).rstrip('.')}")
        return output

    def _answer(self, *arguments: str) -> str:
        """Empty where git fails."""
        with contextlib.suppress(Unreachable):
            return self._run(*arguments).decode(errors="replace").strip()
        return ""

    def find_branch(self) -> str:
        """The remote's default one."""
        listed = self._run("ls-remote", "--symref", "--", self._url, seconds=self._seconds).decode(errors="replace")
        heads = re.findall(r"^ref: refs/heads/(\S+)\s+HEAD$", listed, re.MULTILINE)
        others = re.findall(r"\trefs/heads/(\S+)$", listed, re.MULTILINE)
        # Only a folder tells which branch an empty repository expects.
        unborn = git.ask("-C", self._url, "symbolic-ref", "--short", "HEAD") if os.path.isdir(self._url) else []
        return str(next(iter([*heads, *sorted(others, key=lambda name: name != "main"), *unborn]), "main"))

    @property
    def head(self) -> str:
        """The remote's, as it was last seen."""
        return self.commit_named(_FETCHED)

    def fetch(self, branch: str) -> str:
        """Returns the remote's head; nothing if it has no such branch."""
        try:
            options = ("--quiet", "--no-tags", "--no-recurse-submodules")
            self._run("fetch", *options, "--", self._url, f"+refs/heads/{branch}:{_FETCHED}", seconds=self._seconds)
        except Unreachable as error:
            if "couldn't find remote ref" in str(error):
                return ""
            raise
        return self.head

    def commit_named(self, name: str) -> str:
        name = re.sub("^HEAD", _FETCHED, name)
        return self._answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def common_ancestor(self, one: str, other: str) -> str:
        return one if one == other else self._answer("merge-base", one, other)

    def tree(self, commit: str) -> dict[str, Blob]:
        listed = self._run("ls-tree", "-r", "-z", commit).decode(errors="replace").split("\0")[:-1] if commit else []
        entries = (line.split("\t", 1) for line in listed)
        return {path: Blob(about[-40:], about.startswith("100")) for about, path in entries}

    def read(self, ids: Iterable[str], most_bytes: int) -> dict[str, bytes]:
        """Those that are there, and not too large."""
        asked = "".join(f"{each}\n" for each in set(ids) if re.fullmatch("[0-9a-f]{40}", each)).encode()
        about = map(bytes.split, self._run("cat-file", "--batch-check", data=asked).splitlines()) if asked else ()
        fitting = [each[0] + b"\n" for each in about if each[1] == b"blob" and int(each[2]) <= most_bytes]
        output, found, at = self._run("cat-file", "--batch", data=b"".join(fitting)) if fitting else b"", {}, 0
        while at < len(output):
            name, _, size = output[at : (start := output.index(b"\n", at) + 1)].split()
            found[name.decode()], at = output[start : start + int(size)], start + int(size) + 1
        return found

    def commit(self, parent: str, changes: Mapping[str, bytes | None], message: str) -> str:
        lines = [
            f"commit {_OUTGOING}\ncommitter agent-memory <agent-memory@localhost> {int(time.time())} +0000\n".encode()
        ]
        lines.append(b"data %d\n%s\n" % (len(message.encode()), message.encode()))
        lines.append(f"from {parent}\n".encode() if parent else b"")
        for path, data in changes.items():
            change = b"D %s\n" if data is None else b"M 100644 inline %s\n"
            lines += [change % _quoted(path), b"" if data is None else b"data %d\n%s\n" % (len(data), data)]
        self._run("fast-import", "--quiet", "--force", "--done", data=b"".join([*lines, b"done\n"]))
        return self.commit_named(_OUTGOING)

    def push(self, commit: str, branch: str) -> None:
        self._run(
            "push", "--quiet", "--no-verify", "--", self._url, f"{commit}:refs/heads/{branch}", seconds=self._seconds
        )
        self._run("update-ref", _FETCHED, commit)

    def log(self, most: int) -> list[list[str]]:
        """Each commit's hash, time and subject."""
        listed = self._answer("log", f"-{most}", "--no-show-signature", "--format=%H %cI %s", _FETCHED, "--")
        return [[*line.split(" ", 2), ""][:3] for line in listed.splitlines()]

    def blobs_of_history(self) -> list[str]:
        """After dropping whatever never reached the remote."""
        self._answer("update-ref", "-d", _OUTGOING)
        self._answer("gc", "--quiet", "--prune=now")
        return [line[:40] for line in self._answer("rev-list", "--objects", _FETCHED, "--").splitlines() if line[41:]]
