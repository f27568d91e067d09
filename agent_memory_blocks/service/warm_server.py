"""Answer hooks in the MCP server's process, which has the store open and the model loaded. See `warm_client.py`."""

from __future__ import annotations

import contextlib
import functools
import marshal
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from typing import Any

from agent_memory_blocks.base import environment, faults
from agent_memory_blocks.base.delivery import Delivery
from agent_memory_blocks.base.files.write import make_folder, write_atomic
from agent_memory_blocks.base.paths import APP, Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.service.protocol import Service
from agent_memory_blocks.service.warm_client import (
    ACCEPT_SECONDS,
    ALIVE_SUFFIX,
    SOCKET_SUFFIX,
    program_id,
    remove_server_files,
    running_servers,
)
from agent_memory_blocks.service.warm_up import load_for_prompts
from agent_memory_blocks.store import Store

# These have shaped the open store, or are read by libraries. A hook that has other values does its own work.
_PROCESS_VARIABLES = ("HOME", "USERPROFILE", "TZ", "XDG_CACHE_HOME", "HF_HOME", "HF_HUB_CACHE", "AGENT_MEMORY_URL")
# The same holds for these if an embedding server is used.
_NETWORK_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy", "SSL_CERT_FILE")
# How long a hook waits for an answer. A search may first have to load the model, and index what is new.
_QUICK_SECONDS = 1
_SEARCH_SECONDS = 3
_SEARCHING_KINDS = ("start", "subagent_start", "prompt", "failure", "compact")
_MAX_HOOKS_AT_ONCE = 16
_MAX_OPEN_PROJECTS = 32
# macOS allows 104 bytes.
_MAX_SOCKET_PATH_BYTES = 100
_CHECK_SECONDS = 1
# Each file operation gives up the GIL. With the default of 5 ms to get it back, indexing would stall a hook.
_SWITCH_SECONDS = 0.0002


def _new_address(record: Path) -> str:
    """An address that only this user can open. On Windows, only the owner of a pipe may write to it."""
    if sys.platform == "win32":
        return rf"\\.\pipe\{APP}-{os.urandom(16).hex()}"
    address = record.with_suffix(SOCKET_SUFFIX)
    if len(os.fsencode(address)) > _MAX_SOCKET_PATH_BYTES:
        address = Path(tempfile.mkdtemp(prefix=f"{APP}-", dir="/tmp"), address.name)
    address.parent.chmod(0o700)
    return str(address)


def _has_code_changed(since: float) -> bool:
    """Whether one of our loaded modules has been changed or removed, as a `git pull` in an editable install does."""
    package = __name__.partition(".")[0]
    files = [module.__file__ for name, module in sys.modules.copy().items() if name.startswith(package)]
    try:
        return any(since < os.stat(file).st_mtime <= time.time() for file in files if file)
    except OSError:
        return True


class WarmServer:
    """Takes hooks' requests, each in a thread of its own."""

    def __init__(self, service: Service, store: Store) -> None:
        self._service = service
        self._store = store
        self._other_store = functools.lru_cache(_MAX_OPEN_PROJECTS)(store.for_project)
        self._started = time.time()
        self._program = program_id()
        self._variables = dict(os.environ)  # as they were at the start, because loading a model sets some
        # Sorted by name, the oldest server comes first.
        self._record = store.paths.servers / f"{int(self._started * 1000):011x}{os.urandom(3).hex()}"
        self._address = ""
        self._free_slots = threading.Semaphore(_MAX_HOOKS_AT_ONCE)
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._held_open = contextlib.ExitStack()

    def _start(self, work: Callable[..., None], *arguments: object) -> None:
        def logged() -> None:
            with faults.logging_errors(self._store.paths.faults, "warm hooks"):
                work(*arguments)

        threading.Thread(target=logged, daemon=True).start()

    def _publish(self) -> None:
        """Listen, and leave the address for hooks. Either may have been undone, by a hook or by a clean-up."""
        make_folder(self._record.parent)
        if not self._address or (sys.platform != "win32" and not os.path.exists(self._address)):
            address = _new_address(self._record)
            listener = Listener(address, backlog=4 * _MAX_HOOKS_AT_ONCE)
            if sys.platform != "win32":
                os.chmod(address, 0o600)
            self._address = address
            self._record.unlink(missing_ok=True)
            self._start(self._accept, listener)
        if not self._record.exists():
            write_atomic(self._record, os.fsencode(f"{self._program}\n{self._address}"), durable=False)

    def _stay_published(self) -> None:
        while not self._closed.wait(_CHECK_SECONDS):
            if _has_code_changed(self._started):
                self._close()
            with self._lock, contextlib.suppress(OSError):
                if not self._closed.is_set():
                    self._publish()

    def _load_when_first(self) -> None:
        """Load what a prompt needs, once hooks come to this server first. The others save that memory."""
        while not self._closed.wait(_CHECK_SECONDS):
            if running_servers(str(self._record.parent))[:1] == [(str(self._record), self._address)]:
                load_for_prompts(self._store)
                return

    def _accept(self, listener: Listener) -> None:
        while not self._closed.is_set():
            try:
                connection = listener.accept()
            except OSError:  # such as too many open files, which may pass
                time.sleep(_CHECK_SECONDS)
                continue
            if self._free_slots.acquire(blocking=False):
                self._start(self._serve, connection)
            else:
                connection.close()

    def _serve(self, connection: Connection) -> None:
        try:
            # After any fault the hook does the work itself, and logs the fault if it meets it too.
            with connection, contextlib.suppress(Exception):
                if connection.poll(ACCEPT_SECONDS):
                    for message in self._messages(marshal.loads(connection.recv_bytes())):
                        connection.send_bytes(marshal.dumps(message))
        finally:
            self._free_slots.release()

    def _store_of(self, project: Project) -> Store:
        return self._store if project == self._store.project else self._other_store(project)

    def _messages(self, request: Mapping[str, Any]) -> Iterator[Any]:
        """How long the answer may take, and then the answer. Nothing if the hook should do the work itself."""
        # Imported here, so that they do not delay the server's start.
        from agent_memory_blocks.rules.allowances import has_allowances
        from agent_memory_blocks.service.hook_run import HookRun

        paths = self._store.paths
        environment.use_in_this_thread(request["variables"])
        uses_network = self._store.settings.search.backend in ("openai", "ollama")
        names = _PROCESS_VARIABLES + (_NETWORK_VARIABLES if uses_network else ())
        if any(environment.variable(name) != self._variables.get(name, "") for name in names):
            return
        if Paths(paths.home).cache != paths.cache:
            return
        run = HookRun(self._service, paths, request["host"], request["options"], request["data"])
        event = run.event
        if event and event.cwd and not os.path.isabs(event.cwd):
            return  # only the hook's process knows what that means
        if event and event.kind == "call" and has_allowances(paths):
            return  # using one up cannot be repeated
        seconds = _SEARCH_SECONDS if event and event.kind in _SEARCHING_KINDS else _QUICK_SECONDS
        delivery = Delivery(request["id"], request["started"], deadline=request["sent"] + seconds)
        if delivery.is_overdue:
            return
        yield seconds
        faults_before = faults.logged_count
        output = run.answer(request["folder"], delivery, self._store_of)
        # A fault of this process, such as too many open files, must not keep a rule from firing.
        if faults.logged_count == faults_before and not delivery.is_overdue:
            yield tuple(output)
            paths.last_warm_hook.touch(0o600)

    def __enter__(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        with faults.logging_errors(self._store.paths.faults, "warm hooks"):
            if sys.platform == "win32":
                make_folder(self._record.parent)
                self._held_open.enter_context(self._record.with_suffix(ALIVE_SUFFIX).open("wb"))
            self._publish()
            self._start(self._stay_published)
            self._start(self._load_when_first)

    def __exit__(self, *error: object) -> None:
        self._close()

    def _close(self) -> None:
        with self._lock:
            self._closed.set()
            self._held_open.close()
            remove_server_files(str(self._record), self._address)
