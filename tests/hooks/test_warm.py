"""While an MCP server runs, it does the hooks' work. Whatever becomes of it, the answer is the same."""

import contextlib
import marshal
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
import threading
from multiprocessing.connection import Client, Listener
from pathlib import Path

import pytest

from agent_memory_blocks.base import faults
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.rules.allowances import allow_once
from agent_memory_blocks.rules.loading import load_rules
from agent_memory_blocks.search.index.database import index_file
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.service.warm_client import program_id
from agent_memory_blocks.sessions import log
from support import ROOT, make_repository
from support.hook_client import Agent, context_in
from support.warm import hook, mcp_server, published, wait_until

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs signals or file modes")
PROMPT = "how do we rotate the staging certificates"
PUSH = {"tool_name": "Bash", "tool_input": {"command": "git push --force"}}
COLD = {"AGENT_MEMORY_WARM_HOOKS": "0"}


@pytest.fixture(autouse=True)
def stocked(note, put):
    put("memory/human.md", "- Prefers tabs\n")
    note("no-force", "Never force-push.", "action: deny\ntriggers:\n  commands: ['git push --force']")
    note("lint", "Lint before a commit.", "triggers:\n  commands: ['git commit']")
    note("certificates", "Rotate the staging certificates with make certs.", "name: Rotate staging certificates")


def kinds(session="one"):
    lines = log.read(log.Logs(Paths().sessions, 1, 1).path("claude-code", session))
    return [line["kind"] for line in lines if "kind" in line]


def warm(payload, *options, **keywords):
    """The server's answer. On a busy machine a hook may give up on the server, so it is sent again."""
    for attempt in range(5):
        wait_until(published)
        answer = hook(payload, *options, **keywords)
        if answer.was_warm:
            return answer.text
        payload = payload | {"session_id": f"{payload['session_id']}-{attempt}"}
    pytest.fail("the server did not answer")


def conversation(agent):
    commit = {"tool_name": "Bash", "tool_input": {"command": "git commit"}, "tool_use_id": "2"}
    return [
        agent.payload("SessionStart", source="startup"),
        agent.payload("UserPromptSubmit", prompt=PROMPT),
        agent.payload("PreToolUse", **PUSH, tool_use_id="1"),
        agent.payload("PreToolUse", **commit),
        agent.payload("PostToolUse", **commit, tool_response={"stdout": "完成 password=tr0ub4dor"}),
        agent.payload("Stop", last_assistant_message="Done."),
        agent.payload("SomethingElse"),
    ]


def test_a_conversation_gets_the_same_answers_and_log_from_the_server(agent, default_model):
    def play(**variables):
        answers = [hook(payload, **variables) for payload in conversation(agent)]
        (file,) = Paths().sessions.iterdir()
        lines = [line | {"time": 0} for line in log.read(file)]
        shutil.rmtree(Paths().sessions)
        shutil.rmtree(Paths().contexts)
        return answers, lines

    with mcp_server():
        cold_answers, cold_lines = play(**COLD)
        answers, lines = play()
    assert not any(answer.was_warm for answer in cold_answers)
    assert sum(answer.was_warm for answer in answers) > len(answers) / 2
    assert [answer.text for answer in answers] == [answer.text for answer in cold_answers]
    assert lines == cold_lines
    for answer, expected in zip(answers, ("Prefers tabs", "make certs", "deny", "Lint before"), strict=False):
        assert expected in answer.text
    assert not faults.recent(Paths().faults, 600)
    assert not list(Paths().servers.iterdir())


def test_the_answer_is_for_the_hooks_own_project_settings_and_environment(agent, user, project, note, tmp_path):
    other = make_repository(user / "other")
    (other / ".opencode/memory").mkdir(parents=True)
    (other / ".opencode/memory/project.md").write_text("- Written in Zig\n", encoding="utf-8")
    start = {"hook_event_name": "SessionStart", "session_id": "s"}
    with mcp_server(AGENT_MEMORY_CAPTURE="0", CLAUDE_PROJECT_DIR=str(project)):
        assert "Zig" in warm(start, cwd=other)
        assert "Zig" in warm(start | {"session_id": "t"}, "-C", "other", cwd=user)
        assert "Zig" not in warm(start | {"session_id": "u"})
        late = agent.payload("UserPromptSubmit", prompt="hello") | {"session_id": "late"}
        warm(late, CLAUDE_PROJECT_DIR=str(other))
        assert next(log.read(log.Logs(Paths().sessions, 1, 1).newest_first()[0]))["project"] == str(other)

        logs = set(Paths().sessions.iterdir())
        warm(start | {"session_id": "private"}, AGENT_MEMORY_CAPTURE="0")
        (other / ".opencode/agent-memory.json").write_text('{"capture": {"enabled": false}}', encoding="utf-8")
        warm(start | {"session_id": "switched off"}, cwd=other)
        assert set(Paths().sessions.iterdir()) == logs

        note("no-apply", "Never apply.", "action: deny\ntriggers:\n  commands: ['terraform apply']")
        assert "deny" in warm(agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": "terraform apply"}))
        for variables in ({"TZ": "Asia/Tokyo"}, {"XDG_CACHE_HOME": str(tmp_path)}):
            answer = hook(agent.payload("PreToolUse", **PUSH), **variables)
            assert "deny" in answer.text
            assert not answer.was_warm
        assert hook(agent.payload("PreToolUse", **PUSH), AGENT_MEMORY_HOME=str(tmp_path)) == ("", False)


def test_a_server_that_was_running_when_the_cache_moved_leaves_no_text_behind(agent, cli):
    old_cache = Paths().cache
    prompt = agent.payload("UserPromptSubmit", prompt=PROMPT)
    with mcp_server():
        warm(prompt)
        cli("install", "zero", "--widen-sandbox")
        assert not hook(prompt).was_warm
    with mcp_server():
        for session in ("a", "b"):
            assert "make certs" in warm(prompt | {"session_id": session})
    old_cache.mkdir(parents=True, exist_ok=True)
    (old_cache / "index").write_text("make certs", encoding="utf-8")
    cli("purge", "make certs", "--yes")
    assert not old_cache.exists()


def test_an_allowance_lets_one_call_pass(agent):
    with mcp_server():
        allow_once(Paths(), next(rule for rule in load_rules(open_store()) if rule.stops_calls))
        assert hook(agent.payload("PreToolUse", **PUSH, tool_use_id="1")).text == ""
        assert "deny" in warm(agent.payload("PreToolUse", **PUSH, tool_use_id="2"))


@contextlib.contextmanager
def stand_in(behaviour, program=None):
    """A server of our own, which hooks try first. `behaviour` gets each connection and its request."""
    with Listener() as listener:

        def accept():
            with contextlib.suppress(OSError, EOFError):
                while True:
                    with listener.accept() as connection:
                        behaviour(connection, connection.recv_bytes())

        threading.Thread(target=accept, daemon=True).start()
        Paths().servers.mkdir(parents=True, exist_ok=True)
        (Paths().servers / "0").write_bytes(f"{program or program_id()}\n{listener.address}".encode())
        with (Paths().servers / "0.alive").open("wb"):
            yield


def test_a_server_that_ends_just_before_it_answers_loses_and_doubles_nothing(agent):
    lost = []

    def lose_the_answer(connection, request):
        with Client(address) as server, contextlib.suppress(EOFError):
            server.send_bytes(request)
            server.recv_bytes()
            connection.send_bytes(marshal.dumps(60))
            lost.append(marshal.loads(server.recv_bytes())[0])
            hook(agent.payload("Notification", message=str(len(lost))), **COLD)  # now the event is not the last

    with mcp_server():
        ((_, address),) = published()
        with stand_in(lose_the_answer):
            answers = [hook(payload).text for payload in conversation(agent)]
    assert len(lost) > 3
    assert set(lost) <= set(answers)
    for answer, expected in zip(answers, ("Prefers tabs", "make certs", "deny", "Lint before"), strict=False):
        assert expected in answer
    assert [kind for kind in kinds() if kind != "notice"] == ["start", "prompt", "call", "call", "result", "reply"]


@pytest.mark.parametrize("sent", [[], [b"nonsense"], [marshal.dumps(0.2)], [marshal.dumps(5), b"("]])
@pytest.mark.parametrize("then_hangs", [False, True])
def test_a_rule_fires_whatever_the_server_does(agent, sent, then_hangs):
    done = threading.Event()

    def misbehave(connection, request):
        for message in sent:
            connection.send_bytes(message)
        if then_hangs and len(sent) < 2:
            done.wait(60)

    with stand_in(misbehave):
        answer = hook(agent.payload("PreToolUse", **PUSH))
        done.set()
    assert "deny" in answer.text
    assert kinds() == ["call"]


def test_a_server_of_another_version_is_not_asked(agent):
    asked = []
    with stand_in(lambda connection, request: asked.append(request), program="9.0.0"):
        assert "deny" in hook(agent.payload("PreToolUse", **PUSH)).text
    assert not asked


def test_a_server_stops_answering_when_its_code_changes(tmp_path, user):
    copy = shutil.copytree(ROOT / "agent_memory_blocks", user / "copy/agent_memory_blocks")
    for name in ("guidance", "commands"):
        shutil.copytree(ROOT / name, copy.parent / name)
    command = [sys.executable, "-m", "agent_memory_blocks", "mcp"]
    with subprocess.Popen(command, cwd=copy.parent, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as server:
        wait_until(lambda: [path for path in Paths().servers.glob("*") if not path.suffix])
        assert not published()
        (copy / "store.py").touch()
        wait_until(lambda: not list(Paths().servers.iterdir()))
        assert server.poll() is None


@posix_only
def test_a_stopped_server_delays_one_hook_and_does_nothing_late(agent):
    with mcp_server() as server:
        warm(Agent("claude-code", agent.folder, "other").payload("UserPromptSubmit", prompt=PROMPT))
        server.send_signal(signal.SIGSTOP)
        os.waitpid(server.pid, os.WUNTRACED)
        assert "make certs" in context_in(hook(agent.payload("UserPromptSubmit", prompt=PROMPT)).text)
        assert not published()
        assert "deny" in hook(agent.payload("PreToolUse", **PUSH)).text
        server.send_signal(signal.SIGCONT)
        wait_until(published)
        hook(agent.payload("Stop", last_assistant_message="Done."))
    assert kinds() == ["prompt", "call", "reply"]


def test_a_prompt_is_answered_while_a_suspended_process_is_writing_the_index(agent, note, memory, default_model):
    memory.reindex()
    note("other", "Something new, which waits to be indexed.")
    with contextlib.closing(sqlite3.connect(index_file(Paths().cache))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert "make certs" in agent.prompt(PROMPT)


def test_a_killed_server_is_passed_over_and_cleared_away(agent):
    with mcp_server() as first, mcp_server():
        first.kill()
        first.wait()
        assert "deny" in warm(agent.payload("PreToolUse", **PUSH))
        assert len(published()) == 1
    assert not list(Paths().servers.iterdir())


def test_hooks_of_many_sessions_at_once_are_each_logged_once(project):
    agents = [Agent("claude-code", project, f"s{number}") for number in range(6)]
    answers = {}

    def play(agent):
        answers[agent.session] = [hook(payload).text for payload in conversation(agent)[1:4]]

    with mcp_server():
        threads = [threading.Thread(target=play, args=(agent,)) for agent in agents]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    for agent in agents:
        assert "deny" in answers[agent.session][1]
        assert kinds(agent.session) == ["prompt", "call", "call"]


@posix_only
def test_only_this_user_can_open_the_socket_and_it_comes_back_after_a_clean_up(agent):
    with mcp_server():
        ((_, address),) = published()
        assert stat.S_IMODE(os.stat(address).st_mode) == 0o600
        assert stat.S_IMODE(Path(address).parent.stat().st_mode) == 0o700
        shutil.rmtree(Path(address).parent)
        wait_until(lambda: any(os.path.exists(address) for _, address in published()))
        assert "deny" in warm(agent.payload("PreToolUse", **PUSH))
