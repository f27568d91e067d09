"""A PostgreSQL server of its own, on loopback and in a temporary folder, for trying a hub."""

from __future__ import annotations

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import one_line

TO_INSTALL = (
    "To get a PostgreSQL with pgvector, run `micromamba create -p ./postgresql -c conda-forge postgresql"
    " pgvector`, and give --postgres ./postgresql."
)
# PostgreSQL refuses to run as root.
_USER_IN_PLACE_OF_ROOT = "nobody"


def find_programs(given: Path | None) -> Path:
    """The folder that has `initdb`. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [given, given / "bin"] if given else [*os.get_exec_path(), *debian]
    if found := shutil.which("initdb", path=os.pathsep.join(map(str, folders))):
        return Path(found).resolve().parent
    raise Refused(f"PostgreSQL's `initdb` was not found. {TO_INSTALL}")


class Postgres:
    def __init__(self, programs: Path, folder: Path) -> None:
        self.programs = programs
        self.folder = folder
        self._data = folder / "data"
        self._user = _USER_IN_PLACE_OF_ROOT if sys.platform != "win32" and os.geteuid() == 0 else None
        self._password = secrets.token_hex(16)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://postgres:{self._password}@127.0.0.1:{self.port}/{database}"

    def _run(self, program: str, *arguments: str | Path) -> None:
        """The output goes to a file, because the server would keep a pipe open."""
        with open(self.folder / "log", "ab") as log:
            try:
                done = subprocess.run(
                    [self.programs / program, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    cwd=self.folder,
                    user=self._user,
                    check=False,
                )
            except PermissionError:
                raise Refused(
                    f"{self._user or 'You'} may not run {self.programs / program}. Try another user."
                ) from None
        if done.returncode:
            said = (self.folder / "log").read_text(encoding="utf-8", errors="replace")
            raise Refused(f"PostgreSQL's {program} failed: {one_line(said[-500:])}")

    def create(self, settings: str = "") -> None:
        password_file = self.folder / "password"
        password_file.write_text(self._password, encoding="utf-8")
        for path in (self.folder, password_file) if self._user else ():
            shutil.chown(path, _USER_IN_PLACE_OF_ROOT)
        options = ["-U", "postgres", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"]
        self._run("initdb", "-D", self._data, "--pwfile", password_file, *options)
        with open(self._data / "postgresql.conf", "a", encoding="utf-8") as file:
            file.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n{settings}\n"
            )

    def start(self) -> None:
        self._run("pg_ctl", "-D", self._data, "--wait", "start")

    def stop(self, mode: str = "fast") -> None:
        """The mode `immediate` is like a crash."""
        if (self._data / "postmaster.pid").exists():
            self._run("pg_ctl", "-D", self._data, "--wait", "--mode", mode, "stop")


@contextlib.contextmanager
def throwaway_postgres(programs: Path, settings: str = "") -> Iterator[Postgres]:
    """It is stopped and deleted at the end. `settings` are lines for postgresql.conf."""
    with tempfile.TemporaryDirectory(prefix="agent-memory-hub-", ignore_cleanup_errors=True) as folder:
        server = Postgres(programs, Path(folder))
        server.create(settings)
        try:
            server.start()
            yield server
        finally:
            server.stop("immediate")
