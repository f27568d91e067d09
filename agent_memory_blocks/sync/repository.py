"""A local bare copy of the remote. It has no working tree, so git never writes a commit's files to disk."""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
import shutil
import signal
import stat
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import make_folder
from agent_memory_blocks.base.text import one_line

_FETCHED = "refs/remotes/fetched"
_OUTGOING = "refs/heads/outgoing"
# Git must run no hooks, show no prompts, and do no housekeeping in the background.
_CONFIG = """[core]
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
_FORMAT_CONFIGS = {
    "sha1": "[core]\nrepositoryformatversion = 0\n",
    "sha256": "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectFormat = sha256\n",
}
# An empty file, which says that the copy is of a SHA-256 repository.
_SHA256_MARK = "is-sha256"
_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never", "SSH_ASKPASS_REQUIRE": "never", "LC_ALL": "C"}
_LOCAL_TIMEOUT_SECONDS = 600


class Unreachable(Refused):
    """A git command failed, most often because of the network or the credentials."""


class Blob(NamedTuple):
    """A file in a commit's tree."""

    id: str
    is_plain_file: bool
    """False for a symbolic link or a submodule."""


def blob_id(data: bytes | None, object_format: str) -> str:
    """The id that git gives to a file with this content, or an empty string for no file."""
    if data is None:
        return ""
    return hashlib.new(object_format, b"blob %d\0%s" % (len(data), data), usedforsecurity=False).hexdigest()


def _quoted_path(path: str) -> bytes:
    """A path for `git fast-import`, with every byte escaped in octal."""
    return b'"%s"' % "".join(f"\\{byte:03o}" for byte in path.encode()).encode()


class Repository:
    """Runs git on the bare copy. A caller that changes the copy must hold the sync lock."""

    def __init__(self, folder: Path, url: str, network_timeout: float) -> None:
        self._folder = folder
        self._url = url
        self._network_timeout = network_timeout

    @property
    def object_format(self) -> str:
        """The hash that names the objects. Git fetches and pushes only between repositories with the same one."""
        return "sha256" if (self._folder / _SHA256_MARK).exists() else "sha1"

    def _use_format(self, object_format: str) -> None:
        """Start the copy anew, unless it has that format already."""
        if object_format == self.object_format:
            return
        (self._folder / "packed-refs").unlink(missing_ok=True)
        for name in ("refs", "objects"):
            for path in (self._folder / name).rglob("*"):
                path.chmod(stat.S_IRWXU)  # git's objects are read-only, and Windows deletes no such file
            shutil.rmtree(self._folder / name)
        if object_format == "sha256":
            (self._folder / _SHA256_MARK).touch()
        else:
            (self._folder / _SHA256_MARK).unlink()
        self.prepare()

    def prepare(self) -> None:
        """Create or repair the bare repository, and remove the lock files that a killed git left behind.

        It does not use `git init`, which would apply the user's templates and could be left half done by a kill.
        """
        for name in ("objects", "refs"):
            make_folder(self._folder / name)
        config = _FORMAT_CONFIGS[self.object_format] + _CONFIG
        for name, text in (("config", config), ("HEAD", f"ref: {_OUTGOING}\n")):
            if not (path := self._folder / name).is_file() or path.read_bytes() != text.encode():
                path.write_bytes(text.encode())
        for stale in (*self._folder.glob("*.lock"), *self._folder.glob("refs/**/*.lock")):
            stale.unlink()

    def _run(
        self, *arguments: str, data: bytes = b"", seconds: float = _LOCAL_TIMEOUT_SECONDS, trace: Path | None = None
    ) -> bytes:
        """Run a git command with `data` as its input, and return its output. Raises Unreachable if it fails.

        What git and the remote say to each other is written to the file `trace`.
        """
        if (program := git.find_executable()) is None:
            raise Refused("Sync needs git. Install it, and put it on your PATH.")
        variables = {name: value for name, value in git.clean_environment().items() if not name.endswith("_ASKPASS")}
        variables |= _NO_PROMPTS | ({"GIT_TRACE_PACKET": os.path.abspath(trace)} if trace else {})
        command = [program, "--git-dir", str(self._folder), *arguments]
        pipe = subprocess.PIPE
        # Git is started without a terminal, so that ssh cannot ask for a passphrase either.
        no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
        process = subprocess.Popen(
            command,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=variables,
            start_new_session=True,
            creationflags=no_window,
        )
        try:
            output, errors = process.communicate(data, seconds)
        except BaseException as error:
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            if isinstance(error, subprocess.TimeoutExpired):
                raise Unreachable(f"git {arguments[0]} took over {seconds:g} s (sync.timeoutSeconds)") from None
            raise
        if process.returncode:
            # Credentials in a URL are removed from the message.
            message = re.sub(r"://[^/@\s]*@", "://", (errors + output[-300:]).decode(errors="replace"))
            raise Unreachable(f"git {arguments[0]} failed: {one_line(message, 300).rstrip('.')}")
        return output

    def _try_run(self, *arguments: str) -> str:
        """The output of a git command as text, or an empty string if it fails."""
        with contextlib.suppress(Unreachable):
            return self._run(*arguments).decode(errors="replace").strip()
        return ""

    def _list_refs(self) -> str:
        """The remote's refs. The copy takes on their format."""
        trace = self._folder / "trace"
        try:
            trace.write_bytes(b"")
            refs = self._run("ls-remote", "--symref", "--", self._url, seconds=self._network_timeout, trace=trace)
            # An empty repository has no ids to go by, and no git command prints the format that it announces.
            is_sha256 = re.search(rb"(?m)^[0-9a-f]{64}\t", refs) or b"object-format=sha256" in trace.read_bytes()
        finally:
            trace.unlink(missing_ok=True)
        self._use_format("sha256" if is_sha256 else "sha1")
        return refs.decode(errors="replace")

    def find_branch(self) -> str:
        """The remote's default branch. Failing that, any branch that it has, with `main` preferred."""
        refs = self._list_refs()
        default = re.findall(r"^ref: refs/heads/(\S+)\s+HEAD$", refs, re.MULTILINE)
        branches = re.findall(r"\trefs/heads/(\S+)$", refs, re.MULTILINE)
        # An empty repository lists no branch. If it is a local folder, we can ask which branch it expects.
        unborn = (
            git.output_lines("-C", self._url, "symbolic-ref", "--short", "HEAD") if os.path.isdir(self._url) else []
        )
        return str(next(iter([*default, *sorted(branches, key=lambda name: name != "main"), *unborn]), "main"))

    @property
    def head(self) -> str:
        """The remote's latest commit as of the last fetch or push, or an empty string."""
        return self.commit_named(_FETCHED)

    def fetch(self, branch: str) -> str:
        """Fetch a branch and return its latest commit, or an empty string if the remote has no such branch."""
        try:
            options = ("--quiet", "--no-tags", "--no-recurse-submodules")
            self._run(
                "fetch", *options, "--", self._url, f"+refs/heads/{branch}:{_FETCHED}", seconds=self._network_timeout
            )
        except Unreachable as error:
            if "couldn't find remote ref" in str(error):
                return ""
            if "algorithm" in str(error):  # the copy was lost, or the remote was converted
                old_format = self.object_format
                self._list_refs()
                if self.object_format != old_format:
                    return self.fetch(branch)
            raise
        return self.head

    def commit_named(self, name: str) -> str:
        """The hash for a revision such as `HEAD~2`, or an empty string. `HEAD` means the remote's latest commit."""
        name = re.sub("^HEAD", _FETCHED, name)
        return self._try_run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")

    def common_ancestor(self, one: str, other: str) -> str:
        return one if one == other else self._try_run("merge-base", one, other)

    def tree(self, commit: str) -> dict[str, Blob]:
        """A commit's files by path. There are none if `commit` is empty."""
        lines = self._run("ls-tree", "-r", "-z", commit).decode(errors="replace").split("\0")[:-1] if commit else []
        # Each line is "<mode> <type> <id>\t<path>", and the mode of a plain file starts with 100.
        entries = (line.split("\t", 1) for line in lines)
        return {path: Blob(info.rpartition(" ")[2], info.startswith("100")) for info, path in entries}

    def read(self, ids: Iterable[str], max_bytes: int) -> dict[str, bytes]:
        """The contents of blobs by id. Blobs that are missing or larger than `max_bytes` are left out."""
        request = "".join(f"{blob}\n" for blob in set(ids) if re.fullmatch("[0-9a-f]{40,64}", blob)).encode()
        # Git describes each object with a line "<id> <type> <size>". With --batch, the content follows that line.
        infos = map(bytes.split, self._run("cat-file", "--batch-check", data=request).splitlines()) if request else ()
        wanted = [info[0] + b"\n" for info in infos if info[1] == b"blob" and int(info[2]) <= max_bytes]
        output = self._run("cat-file", "--batch", data=b"".join(wanted)) if wanted else b""
        contents = {}
        position = 0
        while position < len(output):
            start = output.index(b"\n", position) + 1
            name, _, size = output[position:start].split()
            end = start + int(size)
            contents[name.decode()] = output[start:end]
            position = end + 1
        return contents

    def commit(self, parent: str, changes: Mapping[str, bytes | None], message: str) -> str:
        """Commit the changes on top of `parent`, and return the new hash. A content of None deletes that path."""
        lines = [
            f"commit {_OUTGOING}\ncommitter agent-memory <agent-memory@localhost> {int(time.time())} +0000\n".encode()
        ]
        lines.append(b"data %d\n%s\n" % (len(message.encode()), message.encode()))
        if parent:
            lines.append(f"from {parent}\n".encode())
        for path, data in changes.items():
            if data is None:
                lines.append(b"D %s\n" % _quoted_path(path))
            else:
                lines += [b"M 100644 inline %s\n" % _quoted_path(path), b"data %d\n%s\n" % (len(data), data)]
        self._run("fast-import", "--quiet", "--force", "--done", data=b"".join([*lines, b"done\n"]))
        return self.commit_named(_OUTGOING)

    def push(self, commit: str, branch: str) -> None:
        self._run(
            "push",
            "--quiet",
            "--no-verify",
            "--",
            self._url,
            f"{commit}:refs/heads/{branch}",
            seconds=self._network_timeout,
        )
        self._run("update-ref", _FETCHED, commit)

    def log(self, limit: int) -> list[list[str]]:
        """The hash, time and subject of the remote's latest commits, newest first."""
        output = self._try_run("log", f"-{limit}", "--no-show-signature", "--format=%H %cI %s", _FETCHED, "--")
        return [[*line.split(" ", 2), ""][:3] for line in output.splitlines()]

    def file_histories(self, commit: str) -> dict[str, list[str]]:
        """For each path that a commit or its ancestors have had, the ids of its blobs, the most recently set last."""
        options = ("--reverse", "--raw", "-z", "-m", "--root", "--no-abbrev", "--no-renames", "--no-show-signature")
        output = self._run("log", *options, "--format=", commit, "--").decode(errors="replace") if commit else ""
        histories: dict[str, dict[str, None]] = defaultdict(dict)
        # Each change is ":<old mode> <new mode> <old id> <new id> <status>", and then the path.
        for blob, path in re.findall(r":\d+ 100\d+ \w+ (\w+) \w+\0([^\0]+)\0", output):
            histories[path].pop(blob, None)
            histories[path][blob] = None
        return {path: list(blobs) for path, blobs in histories.items()}

    def blobs_of_history(self) -> list[str]:
        """The ids of the files and folders in the remote's history. Unpushed commits are deleted first."""
        self._try_run("update-ref", "-d", _OUTGOING)
        self._try_run("gc", "--quiet", "--prune=now")
        lines = self._try_run("rev-list", "--objects", _FETCHED, "--").splitlines()
        return [object_id for object_id, _, path in (line.partition(" ") for line in lines) if path]
