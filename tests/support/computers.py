"""Machines that sync through one git remote."""

import io
import json
import os
import subprocess
import sys
import tarfile

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.sync.round import Options
from agent_memory_blocks.sync.run import Syncer
from support import ROOT, files_under, git, require


class Computer:
    """Its own store, and its own clone of the project."""

    def __init__(self, folder, project, remote):
        folder.mkdir()
        git(folder, "clone", "-q", project, "clone")
        self.home, self.project, self.remote = folder / "home", folder / "clone", remote
        self.memory = Memory(self.project, self.home)
        self.options = ["--home", self.home, "-C", self.project]

    @property
    def machine(self):
        return Syncer(open_store(self.project, self.home))

    def join(self):
        return self.machine.set_up(str(self.remote), Options())

    def sync(self, **options):
        return self.machine.sync(Options(**options))

    def put(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def configure(self, **values):
        self.put("agent-memory.json", json.dumps({"sync": {"url": str(self.remote), **values}}))

    def facts(self, label="human"):
        return [line.rpartition("] ")[2] for line in self.memory.get(label).value.splitlines()]

    @property
    def paths(self):
        return Paths(self.home)

    def holders(self, word):
        """The files that have a word, apart from the compressed git history."""
        folders = (self.home, self.project, self.paths.state, self.paths.cache)
        return [
            path for folder in folders for path, data in files_under(folder).items() if word.encode() in data.lower()
        ]


def settle(*computers):
    for each in computers * 2:
        each.sync()


def history(remote):
    command = ["git", "cat-file", "--batch-all-objects", "--batch"]
    return subprocess.run(command, cwd=remote, capture_output=True, check=True).stdout.decode(errors="replace")


def first_release_runner(folder):
    """Runs a command of the first release on a computer, and returns its output."""
    archive = subprocess.run(["git", "archive", "622fc9d"], cwd=ROOT, capture_output=True)
    require(archive.returncode == 0, "the repository's history")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
        tar.extractall(folder / "release", filter="data")

    def run(computer, *arguments):
        command = [sys.executable, "-m", "agent_memory_blocks", *computer.options, *arguments]
        done = subprocess.run(command, cwd=folder / "release", env=os.environ, capture_output=True, check=True)
        return done.stdout.decode()

    return run
