"""Embedding servers, played by the real default model behind a server on loopback."""

import email.utils
import http.server
import json
import select
import subprocess
import threading
import time

import numpy as np
import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.embed.calibration import PAIRS
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.servers.opencode import Bridge
from agent_memory_blocks.service.opening import open_store
from support import COMMAND, titles
from support.mcp_client import connect

pytestmark = pytest.mark.usefixtures("default_model")

CENTS = "Amounts are stored as integer cents"


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def refuse(self, status, error, **headers):
        data = json.dumps(error).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(data)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def has_model(self):
        """As Ollama does: a load takes two seconds, and ends when the client that asked for it leaves."""
        if not self.server.loaded.is_set() and not select.select([self.connection], [], [], 2)[0]:
            self.server.loaded.set()
        return self.server.loaded.is_set()

    def do_POST(self):
        server, asked = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], asked))
        if self.headers["User-Agent"].startswith("Python"):
            return self.refuse(403, "error code: 1010")
        if len(asked["input"]) > server.most_texts:
            return self.refuse(server.status_for_too_many, {"error": {"message": "batch size is invalid"}})
        if server.refusals:
            status, error, headers = server.refusals.pop(0)
            return self.refuse(status, error, **headers)
        if not self.has_model():
            return None
        if server.fault == "hangs":
            return server.released.wait(30)
        vectors = server.change(OnnxBackend().embed(asked["input"], query=False)).tolist()
        rows = [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]
        reply = {"embeddings": vectors} if self.path == "/api/embed" else {"data": rows[::-1]}
        data = {"garbage": b"<html>", "short": b'{"data": []}'}.get(server.fault, json.dumps(reply).encode())
        self.send_response(server.fault if isinstance(server.fault, int) else 200)
        self.send_header("Location", f"{server.url}/elsewhere")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data)


@pytest.fixture
def server(memory, configure):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests, server.fault = f"http://127.0.0.1:{server.server_port}", [], None
        server.change, server.released = lambda vectors: vectors, threading.Event()
        server.most_texts, server.refusals, server.loaded = 2048, [], threading.Event()
        server.loaded.set()
        server.use = lambda **more: configure(
            search={"backend": "openai", "model": "m", "url": f"{server.url}/v1"} | more
        )
        server.texts = lambda: [text for _, _, asked in server.requests for text in asked["input"]]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.use()
        memory.journal_write(CENTS, "Floats drifted in the monthly totals.")
        memory.journal_write("Webhook retries", "Each call now carries an idempotency key.")
        yield server
        server.released.set()
        server.shutdown()


def works(memory):
    found = memory.journal_search("how do we represent money?")
    return (titles(found), found.mode, memory.journal_search("who won the football match").total) == (
        [CENTS],
        "hybrid",
        0,
    )


def test_both_protocols_with_a_key_and_prefixes(server, memory, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-server")
    assert works(memory)
    assert {(path, key, asked["model"]) for path, key, asked in server.requests} == {("/v1/embeddings", None, "m")}
    server.requests.clear()
    server.use(backend="ollama", url=server.url, apiKeyEnv="MY_KEY", queryPrefix="q: ", documentPrefix="d: ")
    assert "MY_KEY" in memory.journal_search("cents").warnings[0]
    monkeypatch.setenv("MY_KEY", "dummy")
    assert titles(memory.journal_search("how do we represent money?"))[0] == CENTS
    assert {(path, key) for path, key, _ in server.requests} == {("/api/embed", "Bearer dummy")}
    assert {"q: how do we represent money?", f"d: {CENTS}"} <= set(server.texts())


def test_writes_send_nothing_and_a_query_sends_no_secret(server, memory):
    assert server.requests == []
    memory.journal_search("postgres://app:tulip99@db/x")
    assert "tulip99" not in "".join(server.texts())


def test_text_is_sent_in_batches_and_only_once(server, memory, put, home):
    for n in range(150):
        put(f"journal/e{n}.md", f"---\ntitle: Entry number {n}\n---\n")
    memory.reindex()
    sizes = [len(asked["input"]) for _, _, asked in server.requests]
    assert max(sizes) == 61
    assert len(sizes) < 10
    server.requests.clear()
    (home / "journal/e1.md").rename(home / "journal/renamed.md")
    put("journal/e2.md", "---\ntitle: Entry number 2\ncreated: 2020-01-01\n---\n")
    put("journal/e3.md", "---\ntitle: Changed\n---\n")
    memory.reindex()
    assert server.texts() == ["Changed", PAIRS[0][1]]


def test_an_interrupted_reindex_keeps_its_work_and_processes_share_the_index(server, memory, put):
    for n in range(300):
        put(f"journal/e{n}.md", f"---\ntitle: Entry number {n}\n---\n")

    def fail_later(vectors):
        server.fault = 500 if len(server.texts()) > 200 else None
        return vectors

    server.change = fail_later
    with pytest.raises(Refused, match="status 500"):
        memory.reindex()
    server.change, server.fault = lambda vectors: vectors, None
    server.requests.clear()
    assert Memory().reindex() == 302
    assert 0 < len(server.texts()) < 200
    for n in range(300, 900):
        put(f"journal/e{n}.md", f"---\ntitle: Entry number {n}\n---\n")
    racing = [subprocess.Popen([*COMMAND, "reindex", "--json"], stdout=subprocess.PIPE) for _ in range(3)]
    assert [json.loads(each.communicate()[0])["entries"] for each in racing] == [902] * 3
    assert Memory().journal_search(limit=1).total == 902


@pytest.mark.parametrize("fault", [500, 401, 302, "garbage", "short", "hangs"])
def test_a_failing_server_leaves_keywords_and_is_given_a_rest(server, memory, fault):
    server.use(timeoutSeconds=0.5 if fault == "hangs" else 30)
    server.fault = fault
    for _ in range(2):
        page = memory.journal_search("cents")
        assert titles(page) == [CENTS]
        assert page.mode == "keywords"
        assert "embedding server" in page.warnings[0]
    assert len(server.requests) == 1
    server.fault = None
    server.use()
    assert works(Memory())


@pytest.mark.parametrize(
    "change",
    [
        lambda v: v[:, ::-1],
        lambda v: v[:, :256],
        lambda v: np.hstack([v / np.linalg.norm(v, axis=1)[:, None], 2 + v[:, :1] * 0]),
    ],
    ids=["another space", "another size", "every cosine above 0.8"],
)
@pytest.mark.parametrize("name", ["m", "renamed"])
def test_another_model_is_embedded_anew_with_floors_of_its_own(server, memory, change, name):
    assert works(memory)
    server.change = change
    server.use(model=name)
    assert works(Memory())


def test_a_running_process_notices_at_once_that_the_servers_model_changed(server, memory):
    server.change = lambda vectors: np.maximum(vectors, 1e-6)
    assert works(memory)
    server.change = lambda vectors: np.maximum(vectors, 1e-6)[:, ::-1]
    assert "model has changed" in memory.journal_search("cents").warnings[0]
    assert works(memory)


def busy(retry_after):
    return 429, {"error": {"message": "Rate limit reached"}}, {"Retry-After": retry_after} if retry_after else {}


@pytest.mark.parametrize(("most", "status"), [(10, 400), (32, 413), (1, 422)])
def test_batches_shrink_to_what_the_server_takes_and_other_processes_start_with_that(server, memory, put, most, status):
    server.most_texts, server.status_for_too_many = most, status
    for n in range(70):
        put(f"journal/e{n}.md", f"---\ntitle: Entry number {n}\n---\n")
    assert memory.reindex() == 72
    server.requests.clear()
    for n in range(70, 110):
        put(f"journal/e{n}.md", f"---\ntitle: Entry number {n}\n---\n")
    assert titles(Memory().journal_search("how do we represent money?"))[0] == CENTS
    assert "Entry number 70" in server.texts()
    assert most // 2 < max(len(asked["input"]) for _, _, asked in server.requests) <= most


def test_full_batches_are_tried_again_later(server, memory, put, monkeypatch):
    server.most_texts, server.status_for_too_many = 1, 400
    memory.reindex()
    server.most_texts = 2048
    for n in range(10):
        put(f"journal/e{n}.md", f"---\ntitle: Entry number {n}\n---\n")
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + 2 * 3600)
    memory.reindex()
    assert len(server.requests[-1][2]["input"]) > 10


@pytest.mark.parametrize("form", ["seconds", "date", "none"])
def test_a_busy_server_is_asked_again_after_the_time_that_it_names(server, memory, form):
    end = int(time.time()) + 2
    server.refusals = [busy({"seconds": "2", "date": email.utils.formatdate(end, usegmt=True), "none": ""}[form])]
    assert memory.reindex() == 2
    assert server.requests[0] == server.requests[1]
    assert form == "none" or time.time() >= end
    assert works(memory)


def test_no_process_asks_again_before_a_long_wait_is_over(server, memory, agent):
    server.refusals = [busy("600")]
    assert 'status 429 ("Rate limit reached"); try again later' in memory.journal_search("cents").warnings[0]
    assert CENTS in agent.prompt("Why are amounts stored as integer cents?")
    with pytest.raises(Refused, match="Rate limit reached"):
        Memory().reindex()
    assert len(server.requests) == 1


@pytest.mark.parametrize("process", ["hook", "server"])
def test_a_prompt_waits_for_no_retry_and_a_search_after_it_does(server, memory, agent, process):
    memory.reindex()
    server.requests.clear()
    server.refusals = [busy(""), busy("")]
    prompt = "Why are amounts stored as integer cents?"
    bridge = Bridge(open_store(mode="agent"))
    told = (
        agent.prompt(prompt) if process == "hook" else bridge.answer({"op": "prompt", "session": "1", "text": prompt})
    )
    assert CENTS in str(told)
    assert len(server.requests) == 1
    search = {"op": "tool", "session": "1", "name": "journalSearch", "args": {"text": "how do we represent money?"}}
    assert CENTS in str(bridge.answer(search))


def test_a_prompt_and_the_end_of_the_process_do_not_wait_behind_indexing(server, memory):
    server.refusals = [busy("140"), busy("140")]
    store = open_store(mode="agent")
    store.engine.warm_up(store.index_sources(), load_model=True)
    while not any(store.paths.cache.glob("server-*.json")):
        time.sleep(0.01)
    told = Bridge(store).answer({"op": "prompt", "session": "1", "text": "Why are amounts stored as integer cents?"})
    store.close()
    assert CENTS in str(told)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("status", "error", "shown"),
    [
        (404, {"error": 'model "m" not found, try pulling it first'}, "try pulling it first"),
        (401, {"error": {"message": "Incorrect API key provided: plain-key."}}, "provided: [hidden]."),
        (429, {"error": {"message": "Check your plan", "code": "insufficient_quota"}}, "Check your plan"),
        (422, {"detail": [{"msg": "Field\nrequired\x1b[2J"}]}, '("Field required")'),
    ],
)
def test_the_servers_own_message_is_shown(server, memory, monkeypatch, status, error, shown):
    monkeypatch.setenv("MY_KEY", "plain-key")
    server.use(apiKeyEnv="MY_KEY")
    server.refusals = [(status, error, {})]
    assert shown in memory.journal_search("cents").warnings[0]
    assert len(server.requests) == 1


@pytest.mark.parametrize("first", ["a hook", "the MCP server", "reindex"])
def test_ollama_gets_to_load_a_model_that_takes_longer_than_we_wait(server, memory, agent, first):
    server.use(backend="ollama", url=server.url, timeoutSeconds=1)
    memory.reindex()
    server.loaded.clear()
    if first == "a hook":
        assert CENTS in agent.prompt("Why are amounts stored as integer cents?")
    elif first == "reindex":
        assert Memory().reindex() == 2
    else:
        with connect():
            assert server.loaded.wait(60)
    assert server.loaded.wait(60)
    assert works(Memory())
    assert {asked["keep_alive"] for _, _, asked in server.requests} == {"60m"}


def test_keep_alive_can_be_left_to_ollama(server, memory):
    server.use(backend="ollama", url=server.url, keepAliveMinutes=None)
    assert works(memory)
    assert not any("keep_alive" in asked for _, _, asked in server.requests)
