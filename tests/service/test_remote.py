"""An agent elsewhere, with a home of its own, uses the server's store."""

import json
import os

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from support import files_under, git, make_repository
from support.hook_client import Agent
from support.http_server import TOKEN, free_port, serving
from support.mcp_client import connect
from support.scenario import use_every_tool

pytestmark = pytest.mark.usefixtures("default_model")

REMOTE = "https://example.com/team/app.git"
SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"


@pytest.fixture
def there(user, project, tmp_path, monkeypatch):
    """Starts the server, in the first home. The test itself goes on in a clone under another home."""
    git(project, "remote", "add", "origin", REMOTE)
    port, away = free_port(), tmp_path.resolve() / "away"
    homes = ("HOME", "USERPROFILE", "LOCALAPPDATA", "APPDATA")
    monkeypatch.chdir(make_repository(away / "work", "git@example.com:team/app.git"))
    for name in homes:
        monkeypatch.setenv(name, str(away))
    monkeypatch.setenv("AGENT_MEMORY_URL", f"http://127.0.0.1:{port}")
    monkeypatch.setenv("AGENT_MEMORY_TOKEN", TOKEN)
    return lambda: serving(port=port, cwd=project, AGENT_MEMORY_URL="", **dict.fromkeys(homes, str(user)))


@pytest.fixture
def away(there, tmp_path):
    return tmp_path.resolve() / "away"


def stored_in(folder):
    return b"\n".join(files_under(folder).values()).decode(errors="replace")


def test_call_and_commands_reach_the_same_project_at_another_path(there, away, project, cli):
    with there():
        cli("call", "memorySet", stdin=json.dumps({"label": "project", "value": "Uses pnpm ★"}))
        assert "Uses pnpm ★" in cli("get", "project").stdout
        assert "Uses pnpm ★" in cli("context").stdout
        assert "no block" in cli("get", "nothing", expect=1).stderr.lower()
    assert "Uses pnpm ★" in (project / ".opencode" / "memory" / "project.md").read_text(encoding="utf-8")
    assert "pnpm" not in stored_in(away)
    assert "this machine's files" in cli("purge", "pnpm", "--dry-run").stderr


def test_every_tool_works_through_the_mcp_command(there, away, home):
    with there(), connect() as client:
        use_every_tool(client.call)
    assert "Floats drifted" in stored_in(home)
    assert "Floats drifted" not in stored_in(away)


def test_hooks_get_context_recall_and_rules_from_the_server(there, away, note):
    note("no-force", "Never force push.", "action: deny\ntriggers:\n  command_pattern: push -f")
    note("env", "Leave it.", "action: deny\ntriggers:\n  paths: [config/*.env]")
    note("cents", "Store money as integer cents, never floats.", "description: How amounts of money are stored")
    agent = Agent("claude-code", away / "work")
    with there() as server:
        server.call("memorySet", label="project", value="Uses pnpm")
        assert "Uses pnpm" in agent.start()
        assert "integer cents" in agent.prompt("How should the money amounts be stored here?")
        assert '"deny"' in agent.send("PreToolUse", tool_name="Bash", tool_input={"command": "git push -f"})
        edit = {"file_path": str(away / "work" / "config" / "a.env")}
        assert '"deny"' in agent.send("PreToolUse", tool_name="Edit", tool_input=edit)
        agent.tool("Edit", {"file_path": str(away / "work" / "src" / "order.py")})
        agent.stop("Done with cents.")
        (turn,) = server.call("sessionHistory", session="one")["turns"]
    assert turn["files"] == ["src/order.py"]
    assert turn["reply"] == "Done with cents."
    assert "Done with cents" not in stored_in(away)


def test_captures_wait_redacted_while_the_server_is_down_and_arrive_once_in_order(there, away, cli):
    agent = Agent("claude-code", away / "work")
    assert agent.start() == ""
    agent.prompt(f"First, with {SECRET}")
    agent.shell("make test", "fine")
    agent.stop("One")
    assert "First" in stored_in(away)
    assert SECRET not in stored_in(away)
    assert "did not answer" in cli("call", "memoryList", stdin="{}", expect=1).stderr
    assert "wait to be sent" in cli("doctor", expect=1).stdout
    with there() as server:
        agent.turn("Second", "Two")
        turns = server.call("sessionHistory", session="one")["turns"]
        assert [(turn["prompt"].split(",")[0], turn["reply"]) for turn in turns] == [
            ("First", "One"),
            ("Second", "Two"),
        ]
        assert turns[0]["commands"] == ["make test"]
    assert "First" not in stored_in(away)


def test_a_wrong_token_is_explained_and_loses_no_capture(there, away, cli, monkeypatch):
    agent = Agent("codex", away / "work")
    with there() as server:
        monkeypatch.setenv("AGENT_MEMORY_TOKEN", "wrong")
        assert "AGENT_MEMORY_TOKEN" in cli("list", expect=1).stderr
        agent.turn("First", "One")
        monkeypatch.setenv("AGENT_MEMORY_TOKEN", TOKEN)
        agent.turn("Second", "Two")
        assert len(server.call("sessionHistory", session="one")["turns"]) == 2


def test_capture_switched_off_at_the_client_stores_nothing_anywhere(there, away, user, monkeypatch):
    agent = Agent("claude-code", away / "work")
    with there():
        monkeypatch.setenv("AGENT_MEMORY_CAPTURE", "0")
        agent.turn("A private matter", "Quite")
    agent.turn("A private matter", "Quite")
    assert "private matter" not in stored_in(away) + stored_in(user)


def test_a_project_that_the_server_lacks_is_kept_apart_until_it_has_a_clone(there, away, cli, user):
    guest = make_repository(away / "guest", "https://example.com/team/guest.git")
    with there() as server:
        cli("set", "project", "Only here", cwd=guest)
        cli("call", "journalWrite", stdin='{"title": "Guest entry", "body": "b"}', cwd=guest)
        assert server.call("memoryGet", label="project")["value"] == ""
        assert server.call("journalSearch")["total"] == 0
    with there():
        assert "Only here" in cli("get", "project", cwd=guest).stdout
        clone = make_repository(user / "clone", "https://example.com/team/guest.git")
        cli("set", "project", "And there", cwd=clone, AGENT_MEMORY_URL="", HOME=str(user), USERPROFILE=str(user))
        both = cli("get", "project", cwd=guest).stdout
        assert "Only here" in both
        assert "And there" in both
        assert "Only here" in stored_in(clone)
        assert "Guest entry" in cli("call", "journalSearch", stdin="{}", cwd=guest).stdout


def test_the_python_api_stays_with_its_own_store(there):
    assert os.environ["AGENT_MEMORY_URL"]
    with Memory() as memory:
        assert memory.set("project", "Local").value == "Local"


def test_purge_reaches_the_events_that_wait_for_a_server(agent, memory, user, monkeypatch):
    monkeypatch.setenv("AGENT_MEMORY_URL", f"http://127.0.0.1:{free_port()}")
    agent.prompt("I live on Quoxley Road")
    assert any(b"Quoxley" in data for data in files_under(Paths().queue).values())
    memory.purge("quoxley")
    assert not any(b"Quoxley" in data for data in files_under(user).values())
