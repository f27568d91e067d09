import json
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.base import limits
from agent_memory_blocks.tools.registry import DEFAULT_TOOLS, TOOLS
from support import files_under, make_repository, require
from support.hook_client import context_in
from support.http_server import TOKEN, serving
from support.mcp_client import connect_to
from support.scenario import use_every_tool

LIST = "/api/tools/memoryList"


@pytest.mark.usefixtures("default_model")
def test_every_tool_has_a_route_that_the_document_describes(server):
    assert use_every_tool(server.call) == set(DEFAULT_TOOLS)
    paths = json.loads(server.send("GET", "/openapi.json").text)["paths"]
    assert {f"/api/tools/{name}" for name in TOOLS} <= paths.keys()
    assert "Likes tea" in server.call("memoryGet", label="human")["text"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.usefixtures("default_model")
def test_every_tool_works_over_streamable_http(server, memory, mode):
    with connect_to(f"{server.url}/mcp", TOKEN, mode) as client:
        assert use_every_tool(client.call) == {tool.name for tool in client.ask("list_tools").tools}
    with connect_to(f"{server.url}/mcp", TOKEN, mode) as client:
        assert "Likes tea" in client.client.instructions


def test_nothing_stored_is_given_or_changed_without_the_token(server, memory):
    memory.remember("Likes tea")
    routes = [("POST", "/mcp"), ("GET", "/api/view/blocks"), ("GET", "/openapi.json"), ("POST", "/api/hooks/codex")]
    for method, path in [*routes, ("POST", "/api/tools/memoryDelete"), ("GET", "/static/../api/view/blocks")]:
        for wrong in (None, "Bearer", "Bearer nope", f"Basic {TOKEN}", f"Bearer {TOKEN}x", "Bearer é"):
            response = server.send(method, f"{path}?token={TOKEN}", '{"label": "human"}', Authorization=wrong)
            assert response.status == (404 if "static" in path else 401)
            assert "tea" not in response.text
    assert "Likes tea" in memory.get("human").value


def test_a_token_is_made_and_shown_once_and_not_stored(user):
    with serving(AGENT_MEMORY_TOKEN="") as server:
        token = server.process.stdout.readline().split()[-1]
        assert len(token) >= 32
        assert server.send("POST", LIST, Authorization=f"Bearer {token}").status == 200
        assert server.send("POST", LIST, Authorization="Bearer ").status == 401
    assert not any(token.encode() in data for data in files_under(user).values())


def test_other_sites_and_other_names_are_turned_away():
    with serving("--allow-host", "memory.example") as server:
        for host in ("evil.example", f"evil.example:{server.port}", "127.0.0.1.evil.example", "192.0.2.1", "["):
            assert server.send("GET", "/", Host=host).status == server.send("POST", LIST, Host=host).status == 403
        for origin in ("http://evil.example", "null", "http://127.0.0.1:1"):
            assert server.send("POST", LIST, Origin=origin).status == 403
        for host in ("localhost", "[::1]:1", "Memory.example"):
            assert server.send("POST", LIST, Host=host, Origin=f"http://{host}").status == 200
        for response in (server.send("GET", "/"), server.send("POST", LIST, Authorization=None)):
            policy = response.headers["Content-Security-Policy"]
            assert "default-src 'none'" in policy
            assert "unsafe" not in policy
            assert "Access-Control-Allow-Origin" not in response.headers


def test_a_bad_request_gets_its_cause(server):
    assert "label" in server.post("/api/tools/memorySet", {"value": "x"}, 400)["error"]
    assert "object" in server.post("/api/tools/memorySet", [1], 400)["error"]
    assert "memoryGet" in server.post("/api/tools/memoryget2", {}, 404)["error"]
    assert "5,000" in server.post("/api/tools/memorySet", {"label": "human", "value": "x" * 5001}, 422)["error"]
    for body in (b"{", b"\xff\xfe\x00", b"[" * 100_000):
        assert server.send("POST", LIST, body).status == 400
    assert server.send("GET", LIST).status == 405
    assert server.send("POST", LIST, Content_Length=str(limits.REQUEST_BYTES + 1)).status == 413
    assert server.send("POST", LIST, iter([b" " * limits.REQUEST_BYTES, b"{}"])).status == 413
    assert server.call("memoryList")["blocks"]


def test_a_request_names_a_known_project_and_never_a_path(server, user, home):
    other, unknown = make_repository(user / "other", "https://example.com/o/other.git"), make_repository(user / "new")
    with Memory(other) as memory:
        memory.set("project", "The other one")
    get = "/api/tools/memoryGet", {"label": "project"}
    assert server.post(*get, project="example.com/o/other")["value"] == "The other one"
    assert server.post(*get)["value"] == ""
    write = "/api/tools/memorySet", {"label": "project", "value": "x"}
    for path in (str(unknown), "../new", "example.com/../../../new", "C:\\new"):
        server.post(*write, 400, project=path)
        server.post(*write, 400, {"X-Agent-Memory-Project": path})
    server.post("/api/tools/memorySet", {"label": "../../new/x", "value": "x"}, 422)
    start = {"hook_event_name": "SessionStart", "session_id": "../../../x", "cwd": str(other)}
    assert "The other one" not in context_in(server.post("/api/hooks/claude-code", start, top=str(unknown))["output"])
    assert files_under(unknown) == {}


@pytest.mark.usefixtures("default_model")
def test_a_hook_payload_is_answered_as_the_hook_would(server, agent, note, memory):
    note("no-force", "Never force push.", "action: deny\ntriggers:\n  command_pattern: push -f")
    call = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git push -f"})
    answer = server.post("/api/hooks/claude-code", call)
    assert json.loads(answer["output"])["hookSpecificOutput"]["permissionDecision"] == "deny"
    server.post("/api/hooks/claude-code", agent.payload("UserPromptSubmit", prompt="Rename the invoice module"))
    assert "Rename the invoice module" in server.call("sessionHistory")["text"]


def test_no_write_is_lost_among_many_clients(server, memory):
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda n: server.call("memoryAppend", label="project", text=f"- fact {n}"), range(64)))
    assert sorted(memory.get("project").value.splitlines()) == sorted(f"- fact {n}" for n in range(64))


def test_a_taken_port_is_explained(server, cli):
    assert "--port" in cli("serve", "--port", server.port, expect=1).stderr


@pytest.mark.skipif(os.name == "nt", reason="needs signals and scripts")
def test_view_opens_the_browser_with_the_token_and_ends_on_ctrl_c(tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o755)
    with serving(command="view", BROWSER=str(browser)) as server:
        opened = next(line for line in server.process.stdout if line.startswith("opened"))
        assert opened.split()[1] == f"{server.url}/#token={TOKEN}"
        assert server.send("GET", "/").status == 200
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) in (0, 130)


def test_a_browser_may_keep_the_viewers_files_and_nothing_else(server):
    page = server.send("GET", "/")
    script = server.send("GET", "/" + re.search(r'src="(static/.*?)"', page.text)[1])
    assert "immutable" in script.getheader("Cache-Control")
    others = (page, server.send("GET", "/static/older/app.js"), server.send("GET", "/api/view/blocks"))
    assert [(each.status, each.getheader("Cache-Control")) for each in others] == [(200, "no-store")] * 3


@pytest.mark.skipif(os.name == "nt", reason="needs a program that stands in for the browser")
def test_view_keeps_to_one_port_unless_it_is_taken():
    with serving(command="view", port=None, BROWSER="true") as first:
        with serving(command="view", port=None, BROWSER="true") as second:
            assert second.port != first.port
        was_free = first.port == 7434
    with serving(command="view", port=None, BROWSER="true") as again:
        assert (again.port == first.port) == was_free


@pytest.mark.slow
@pytest.mark.usefixtures("default_model")
def test_schemathesis_finds_nothing(server, tmp_path):
    require(os.name != "nt", "a POSIX terminal")
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = {
        "--header": f"Authorization: Bearer {TOKEN}",
        "--checks": f"{checks},ignored_auth,unsupported_method",
        "--max-examples": "20",
        "--phases": "coverage,fuzzing",
        "--seed": "1",
        "--generation-database": "none",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
    done = subprocess.run(
        [*command, *(word for pair in options.items() for word in pair)],
        capture_output=True,
        encoding="utf-8",
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert server.call("memoryStats")["entries"] > 0


def test_a_body_is_json_whatever_its_type_and_may_be_empty(server):
    for content_type in (None, "application/x-www-form-urlencoded", "text/plain"):
        assert (
            server.send("POST", "/api/tools/memoryGet", '{"label": "human"}', Content_Type=content_type).status == 200
        )
    for path in (LIST, "/api/context", "/api/hooks/codex"):
        assert server.send("POST", path, " ").status == 200
        assert server.send("POST", path, "null").status == 400
    assert server.send("POST", "/api/hooks/nohost").status == 404
    assert server.send("POST", "/api/hooks/codex?part=0").status == 400
