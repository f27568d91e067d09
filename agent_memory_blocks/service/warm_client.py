"""Have a running MCP server of the same store answer a hook. `warm_server.py` is the other side.

The hook sends a request. The server says how many seconds the answer may take, and then sends it. To decline, it
closes the connection. This module is on the path of every hook, so it imports only what is built into Python.
"""

from __future__ import annotations

import _thread
import io
import marshal
import os
import sys
import time

from agent_memory_blocks import __version__
from agent_memory_blocks.base.folders import SERVERS_FOLDER, home_folder, state_folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ACCEPT_SECONDS = 0.3
"""How long a server has to say that it takes a request."""
SOCKET_SUFFIX = ".sock"
ALIVE_SUFFIX = ".alive"
"""On Windows a server holds such a file open beside its record, and an open file cannot be deleted."""
# The server sends and reads messages with `multiprocessing.connection`, which on a socket puts the length first.
_LENGTH_BYTES = 0 if sys.platform == "win32" else 4


def program_id() -> str:
    """Tells one install of agent-memory from every other. A hook uses only a server with the same id."""
    return f"{__version__} {sys.hexversion} {os.stat(__file__).st_mtime_ns} {os.path.realpath(__file__)!a}"


def _connect(record: str, address: str) -> io.FileIO:
    """Raises FileNotFoundError if the server is gone, even if another user has taken its address since."""
    if sys.platform == "win32":
        import _winapi

        try:
            os.unlink(record + ALIVE_SUFFIX)
        except PermissionError:
            _winapi.WaitNamedPipe(address, int(ACCEPT_SECONDS * 1000))
            return io.FileIO(address, "r+")
        raise FileNotFoundError(address)
    import _socket

    if os.lstat(os.path.dirname(address)).st_uid != os.getuid():
        raise FileNotFoundError(address)
    connection = _socket.socket(_socket.AF_UNIX)
    connection.connect(address)
    return io.FileIO(connection.detach(), "r+")


class _Exchange:
    """One request to one server. It runs in a thread, so that no step can block the hook, on any system."""

    def __init__(self, record: str, address: str, request: bytes) -> None:
        self.is_server_gone = False
        self._messages: list[Any] = []
        self._arrivals = [_thread.allocate_lock(), _thread.allocate_lock()]
        for arrival in self._arrivals:
            arrival.acquire()
        _thread.start_new_thread(self._run, (record, address, request))

    def _run(self, record: str, address: str, request: bytes) -> None:
        try:
            with io.BufferedReader(_connect(record, address)) as stream:
                stream.raw.write(len(request).to_bytes(4)[:_LENGTH_BYTES] + request)
                for arrival in self._arrivals:
                    stream.read(_LENGTH_BYTES)
                    self._messages.append(marshal.load(stream))
                    arrival.release()
        except Exception as error:  # whatever went wrong, the hook does the work itself
            self.is_server_gone = isinstance(error, FileNotFoundError | ConnectionRefusedError)
            for arrival in self._arrivals[len(self._messages) :]:
                self._messages.append(None)
                arrival.release()

    def message(self, number: int, seconds: float) -> Any:
        """A message from the server, or None if it has closed the connection. Raises TimeoutError."""
        if not self._arrivals[number].acquire(timeout=seconds):
            raise TimeoutError
        return self._messages[number]


def remove_server_files(record: str, address: str = "") -> None:
    """Remove a server's record. With its `address`, remove its other files too."""
    try:
        os.unlink(record)
        if address.endswith(SOCKET_SUFFIX):
            os.unlink(address)
            if os.path.dirname(address) != os.path.dirname(record):
                os.rmdir(os.path.dirname(address))
        elif address:
            os.unlink(record + ALIVE_SUFFIX)
    except OSError:
        return


def running_servers(folder: str) -> list[tuple[str, str]]:
    """The record and the address of each server of this install, oldest first. Some may have been killed."""
    servers = []
    for name in sorted(filter(str.isalnum, os.listdir(folder))) if os.path.isdir(folder) else ():
        try:
            with open(record := os.path.join(folder, name), "rb") as file:
                program, _, address = os.fsdecode(file.read()).partition("\n")
        except OSError:
            continue
        if program == program_id():
            servers.append((record, address))
    return servers


class WarmClient:
    def __init__(self, home: str | None) -> None:
        self._folder = os.path.join(state_folder(home_folder(home)), SERVERS_FOLDER)
        self.was_accepted = False
        """Whether a server may have begun the work."""

    def ask(self, request: dict[str, Any]) -> tuple[str, int] | None:
        """The hook's output and exit status from the first server that takes the request. None if there is none."""
        try:
            servers = running_servers(self._folder)
            process = {"folder": os.getcwd(), "variables": dict(os.environ)} if servers else {}
        except OSError:
            return None
        for record, address in servers:
            exchange = _Exchange(record, address, marshal.dumps(request | process | {"sent": time.time()}))
            try:
                if seconds := exchange.message(0, ACCEPT_SECONDS):
                    self.was_accepted = True
                    answer: tuple[str, int] | None = exchange.message(1, seconds)
                    return answer
            except TimeoutError:
                # The next hooks are spared the wait. The server writes its record again when it can.
                remove_server_files(record)
                self.was_accepted = True
                return None
            if exchange.is_server_gone:
                remove_server_files(record, address)
        return None
