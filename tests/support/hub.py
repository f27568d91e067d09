"""A real PostgreSQL, real hub processes, and people who have joined them. The benchmarks use these too."""

import contextlib
import http.client
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

from agent_memory_blocks import Memory
from agent_memory_blocks.base.hub_copy import joined_copy
from agent_memory_blocks.operations.hub.membership import join_hub
from agent_memory_blocks.operations.hub.status import hub_status
from agent_memory_blocks.operations.rules import try_command
from agent_memory_blocks.servers.hub.accounts import Accounts
from agent_memory_blocks.servers.hub.database import connect
from agent_memory_blocks.servers.hub.throwaway import find_programs, throwaway_postgres
from agent_memory_blocks.service.opening import open_store
from support import CACHE, COMMAND, files_under, require


@contextlib.contextmanager
def postgres_programs():
    """For root, PostgreSQL runs as nobody, who may be unable to reach the cache. Then it is copied."""
    installed = CACHE / "postgresql"
    require(installed.exists() or shutil.which("initdb"), "PostgreSQL with pgvector, or micromamba to fetch it")
    is_hidden = (
        sys.platform != "win32" and os.geteuid() == 0 and any(~up.stat().st_mode & 1 for up in installed.parents)
    )
    if not (installed.exists() and is_hidden):
        yield find_programs(installed if installed.exists() else None)
        return
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(installed, folder, symlinks=True, dirs_exist_ok=True)
        yield find_programs(Path(folder))


@contextlib.contextmanager
def running_postgres(settings=""):
    with postgres_programs() as programs, throwaway_postgres(programs, settings) as server:
        yield server


def unique(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:8]}"


def new_database(postgres, options=""):
    with psycopg.connect(postgres.url(), autocommit=True) as sql:
        sql.execute(f"CREATE DATABASE {(name := unique('hub'))} {options}")
    return postgres.url(name)


def wait_until(is_done, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := is_done()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.05)
    return result


def change(path, text, base=None):
    return {"id": str(uuid.uuid4()), "path": path, "text": text, "base": base}


class Answer(NamedTuple):
    status: int
    body: Any
    headers: Any


class Hub:
    """One `hub serve`. It has a home of its own in `folder`."""

    def __init__(self, database, folder, *arguments, port=0, search=None):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "agent-memory.json").write_text(json.dumps({"search": search or {}}), encoding="utf-8")
        places = ("HOME", "USERPROFILE", "AGENT_MEMORY_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
        self.database, self._log = database, folder / f"{unique('hub')}.log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*COMMAND, "hub", "serve", "--database", database, "--port", str(port), "--json", *arguments],
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=folder,
                env=os.environ | dict.fromkeys(places, str(folder)),
            )

    def __enter__(self):
        line = self.process.stdout.readline()
        assert line, self.log
        self.url = json.loads(line)["url"]
        self.port = int(self.url.rpartition(":")[2])
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate(timeout=30)
        assert "Traceback" not in self.log, self.log

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    @contextlib.contextmanager
    def accounts(self):
        with connect(self.database) as sql:
            yield Accounts(sql)

    def token(self, user, space, role):
        with self.accounts() as accounts:
            return accounts.add_user(user, space, role).token

    def send(self, method, path, token=None, body=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body)
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, data, headers | {"Accept": "application/json, text/event-stream"})
            response = connection.getresponse()
            text = response.read().decode()
        is_json = "json" in response.headers.get("Content-Type", "")
        return Answer(response.status, json.loads(text) if is_json else text, response.headers)

    def ask(self, token, path, body=None):
        answer = self.send("GET" if body is None else "POST", f"/v1/{path}", token, body)
        assert answer.status == 200, (answer.body, self.log)
        return answer.body

    def write(self, token, space, *changes):
        return self.ask(token, f"spaces/{space}/changes", {"changes": changes})["outcomes"]

    def texts(self, token, space):
        return {
            each["path"]: each["text"] for each in self.ask(token, f"spaces/{space}/files")["files"] if each["text"]
        }

    def search(self, token, query, **more):
        """The hits, once all vectors are there."""

        def complete():
            found = self.ask(token, "search", {"query": query, **more})
            return None if found["warnings"] else found

        return wait_until(complete)["hits"]

    def everything_stored(self):
        with connect(self.database) as sql:
            tables = sql.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'hub'").fetchall()
            return "\n".join(row[0] for (name,) in tables for row in sql.execute(f"SELECT t::text FROM {name} t"))


class Network:
    """The way to a hub, which like a load balancer takes any of `hub_ports` for each request.

    Its `state` is `up`, `down`, `silent`, or `loses answers` for those to changes.
    """

    def __init__(self, port):
        self.hub_ports, self._state, self.port, self.requests = [port], "up", 0, []
        self._listen()
        self.url = f"http://127.0.0.1:{self.port}"

    def _listen(self):
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, args=(self._listener,), daemon=True).start()

    def set(self, state):
        if state == "down" != self._state:
            with contextlib.suppress(OSError):
                self._listener.shutdown(socket.SHUT_RDWR)
            self._listener.close()
        elif self._state == "down" != state:
            self._listen()
        self._state = state

    def _accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._pass_on, args=(listener.accept()[0],), daemon=True).start()

    def _pass_on(self, client):
        with contextlib.suppress(OSError), client, client.makefile("rb") as stream:
            first = stream.readline()
            headers = http.client.parse_headers(stream)
            body = stream.read(int(headers.get("Content-Length", 0)))
            self.requests.append(first + body)
            if self._state == "silent":
                stream.read()
                return
            with (
                socket.create_connection(("127.0.0.1", random.choice(self.hub_ports))) as hub,
                hub.makefile("rb") as answers,
            ):
                hub.sendall(
                    first + "".join(f"{key}: {value}\r\n" for key, value in headers.items()).encode() + b"\r\n" + body
                )
                answer = answers.read()
            if not (self._state == "loses answers" and b"/changes" in first):
                client.sendall(answer)


class Member:
    """A person with a store and a project of their own, and their own way to the hub."""

    def __init__(self, folder, hub, space, role):
        self.name, self.space, self.hub = unique(folder.name), space, hub
        self.home, self.project = folder / "home", folder / "app"
        self.project.mkdir(parents=True)
        self.token = hub.token(self.name, space, role)
        self.network = Network(hub.port)
        self.memory, self.store = Memory(self.project, self.home), open_store(self.project, self.home)
        self.options = ["--home", self.home, "-C", self.project]

    def join(self):
        return join_hub(self.store, self.network.url, self.space, self.token)

    def close(self):
        self.network.set("down")
        self.memory.close()
        self.store.close()

    @property
    def copy(self):
        return joined_copy(self.store.paths, self.store.project)

    @property
    def status(self):
        return hub_status(self.copy)

    def facts(self):
        return sorted(
            line.rpartition("] ")[2] for line in self.memory.get("project", scope="team").value.split("\n") if line
        )

    def verdict(self, command):
        return try_command(self.store, command, str(self.project), is_powershell=False).verdict

    def holders(self, word):
        paths = self.store.paths
        files = (file for folder in (self.home, paths.state, paths.cache) for file in files_under(folder).items())
        return [path for path, data in files if word.encode() in data.lower() or word in str(path)]
