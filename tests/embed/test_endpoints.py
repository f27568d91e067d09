"""Embedding servers, played by the real default model behind a server on loopback."""

import http.server
import json
import subprocess
import threading

import numpy as np
import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.embed.calibration import PAIRS
from agent_memory_blocks.embed.onnx import OnnxBackend
from support import COMMAND, titles

pytestmark = pytest.mark.usefixtures("default_model")

CENTS = "Amounts are stored as integer cents"


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        server, asked = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], asked))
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
