"""Past conversations become ordinary sessions, once."""

import json
import os
import shutil
import subprocess
import time
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from support import COMMAND, files_under, git, make_repository
from support.claude_transcripts import LONG_AGO, Past
from support.hook_client import Agent

TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture
def past(user, project):
    return Past(user, project).turn("Why do invoices round wrongly?", "Amounts are floats. Cents would fix it.")


def logged():
    return "".join(path.read_text(encoding="utf-8") for path in Paths().sessions.glob("*.jsonl"))


def prompts(memory, session="past"):
    return [turn.prompt for turn in memory.session_history(session, limit=100).turns]


def sessions(memory):
    return [session.id for session in memory.session_history(limit=1000).sessions]


def test_a_conversation_keeps_its_date_and_its_work_and_is_found_at_once(past, project, memory):
    past.prompt("Switch to cents").tool("Edit", {"file_path": str(project / "src/money.py")})
    past.tool("Bash", {"command": "pytest | tail -40"}, "ok\n" * 400 + "FAILED tests/test_money.py::test_sum")
    before = past.reply("One test fails.").path.read_bytes()
    assert "Added 1 session" in str(memory.import_(past.path))
    (hit,) = memory.recall("invoices round").hits
    assert (hit.kind, "2025-03-04" in str(hit)) == ("session", True)
    handoff = str(memory.session_handoff())
    assert "src/money.py" in handoff
    assert "test_sum" in handoff
    assert past.path.read_bytes() == before


def test_it_is_redacted_like_live_capture(past, memory, user):
    past.prompt(f"Deploy with {TOKEN} <private>my diagnosis</private>")
    past.tool("Bash", {"command": "cat .env"}, "COLOUR=octarine").tool("Bash", {"command": "./go"}, TOKEN, failed=True)
    assert memory.import_(past.path).redacted == 1
    stored = b"".join(data for path, data in files_under(user).items() if ".claude" not in path.parts)
    assert b"Deploy with" in stored
    assert not any(secret.encode() in stored for secret in (TOKEN, "my diagnosis", "octarine"))


def test_the_words_of_a_refusal_are_recalled_once_and_the_command_did_not_run(past, memory):
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
    ruling = "never force push to main, open a PR instead"
    past.tool("Bash", {"command": "git push --force"}, refusal + ruling, failed=True).reply("I opened a PR.")
    memory.import_(past.path)
    assert str(memory.recall("invoices round wrongly").hits[0]).count(ruling) == 1
    assert "Ran:" not in str(memory.session_history("past"))


def test_a_second_import_adds_only_what_is_new(past, memory):
    past.turn("yes").prompt("yes")
    memory.import_(past.path)
    before = logged()
    os.utime(past.path)
    report = memory.import_(past.path.parent)
    assert (report.items, report.present, logged()) == ([], 1, before)
    past.reply("Finished at last.").turn("yes")
    assert [item.kind for item in memory.import_(past.path).items] == ["addition"]
    assert prompts(memory)[1:] == ["yes"] * 3
    assert logged().count("Finished at last.") == 1


@pytest.mark.parametrize("order", [("past", "fork"), ("fork", "past"), ("",)])
def test_a_fork_adds_only_its_own_turns(order, past, memory):
    past.fork("fork").turn("Try decimals")
    for name in order:
        memory.import_(past.path.with_stem(name) if name else past.path.parent)
    assert (logged().count("round wrongly"), logged().count("Try decimals")) == (1, 1)


def test_agents_that_got_one_prompt_side_by_side_are_no_copies(user, project, memory):
    for name in ("left", "right"):
        Past(user, project, name).turn("Speed up the build", f"I cached the {name} half.")
    assert len(memory.import_(user / ".claude").items) == 2


def test_what_hooks_captured_is_not_added_again_but_what_came_before_them_is(past, project, memory):
    agent = Agent("claude-code", project, "past")
    past.time = datetime.now(UTC) - timedelta(seconds=1)
    past.prompt("Switch to cents").reply("Switched.")
    agent.turn("Switch to cents", "Switched.")
    past.fork("fork").turn("Try decimals")
    memory.import_(past.path.parent)
    assert prompts(memory) == ["Why do invoices round wrongly?", "Switch to cents"]
    assert (logged().count("Switched."), prompts(memory, "fork")) == (1, ["Try decimals"])


def test_a_prompt_that_hooks_saw_again_hides_no_earlier_turn(past, project, memory):
    past.turn("continue", "We use redis.").time = datetime.now(UTC) - timedelta(seconds=2)
    past.prompt("continue").reply("Finished.")
    Agent("claude-code", project, "past").turn("continue", "Finished.")
    for _ in range(2):
        os.utime(past.path)
        memory.import_(past.path)
        assert (logged().count("We use redis."), logged().count("Finished.")) == (1, 1)


def test_an_odd_folder_or_time_stops_no_import(past, user, project, memory):
    Past(user, "/tmp/\ud800", "odd").turn("Hello").tool("Edit", {"file_path": "a.py"})
    Past(user, project, "early", datetime(1969, 12, 31, 23, 59, 59, 100, UTC)).prompt("Hello")
    assert "past" in [item.name for item in memory.import_(past.path.parent).items]


def test_a_purge_that_found_nothing_is_recorded_only_with_yes_and_spares_longer_words(past, cli, memory):
    assert "--yes" in cli("purge", "invoices").stderr
    cli("purge", "wrong", "--yes")
    memory.import_(past.path)
    assert prompts(memory) == ["Why do invoices round wrongly?"]


def test_purged_text_and_entries_do_not_return_from_imported_files(user, memory):
    logs = user / "logs"
    logs.mkdir()
    for day, text in ((1, "Met Zebulon."), (2, "Chose cents.")):
        (logs / f"2026-01-0{day}.md").write_text(text, encoding="utf-8")
    second = memory.import_(logs).items[1].name
    memory.purge("Zebulon")
    memory.purge(id=second)
    report = memory.import_(logs)
    assert (report.items, report.present, len(report.skipped)) == ([], 1, 1)


def test_a_captured_session_is_recognized_whatever_the_clocks_said(past, project, memory):
    Agent("claude-code", project, "past").turn("Why do invoices round wrongly?", "Amounts are floats.")
    assert memory.import_(past.path).items == []


def test_a_purged_text_stays_purged_in_every_transcript_and_file(past, user, project, memory):
    memory.import_(past.turn("Ask Zebulon Quist about tax").path)
    memory.purge("zebulon quist")
    shutil.rmtree(Paths().state)
    Past(user, project, "other", LONG_AGO + timedelta(days=9)).turn("No, we never call ZEBULON\nQUIST directly")
    (project / "AGENTS.md").write_text("Zebulon Quist owns tax.", encoding="utf-8")
    memory.import_(past.path.parent)
    memory.import_(project / "AGENTS.md")
    assert "Ask PURGED about tax" in prompts(memory)
    ours = {path: data for path, data in files_under(user).items() if ".claude" not in path.parts}
    assert [path.name for path, data in ours.items() if b"zebulon" in data.lower()] == ["AGENTS.md"]


def test_a_text_that_was_purged_before_any_import_stays_out(past, memory):
    assert memory.purge("invoices").places == []
    memory.import_(past.path)
    assert prompts(memory) == ["Why do PURGED round wrongly?"]


def test_a_purged_session_comes_back_neither_itself_nor_in_a_fork(past, memory):
    memory.import_(past.path)
    memory.purge(session="past")
    past.fork("fork").turn("Try decimals")
    assert "Skipped 1 conversation: purged earlier" in str(memory.import_(past.path.parent))
    assert (sessions(memory), prompts(memory, "fork")) == (["fork"], ["Try decimals"])


def test_an_old_conversation_is_kept_from_the_day_of_its_import_and_is_not_the_latest(past, agent, memory):
    agent.turn("Add a health check", "Added.")
    memory.import_(past.path)
    agent.turn("And a test", "Added.")
    assert (sessions(memory), memory.sleep().condensed) == (["one", "past"], [])
    for days, kept in ((80, True), (85, True), (92, True), (94, False)):
        with mock.patch("time.time", return_value=time.time() + days * 86_400):
            assert ("past" in sessions(memory)) == kept


def test_conversations_go_to_the_project_of_their_folder(user, project, memory):
    other = make_repository(user / "other")
    git(project, "worktree", "add", "-q", user / "feature")
    folders = {"sub": project / "gone" / "deep", "tree": user / "feature", "other": other, "away": "C:\\work\\app"}
    for day, (name, folder) in enumerate(folders.items()):
        Past(user, folder, name, LONG_AGO + timedelta(days=day)).turn(f"Work in {name}")
    report = memory.import_(user / ".claude")
    assert sessions(memory) == ["tree", "sub"]
    assert "--scope project" in report.warnings[0]
    with Memory(other) as elsewhere:
        assert sessions(elsewhere) == ["other"]
    memory.import_(user / ".claude/projects/slug/away.jsonl", "project")
    assert sessions(memory) == ["away", "tree", "sub"]


@pytest.mark.parametrize("where", ["user", "project", "environment"])
def test_nothing_is_stored_where_capture_is_off(where, past, user, project, configure, cli):
    if where == "user":
        configure(capture={"enabled": False})
    elif where == "project":
        (project / ".opencode").mkdir()
        (project / ".opencode/agent-memory.json").write_text('{"capture": {"enabled": false}}', encoding="utf-8")
    variables = {"AGENT_MEMORY_CAPTURE": "off"} if where == "environment" else {}
    assert "capture is switched off" in cli("import", past.path, cwd=user, **variables).stdout
    assert logged() == ""


def test_an_import_stops_short_of_the_size_limit_with_the_newest_and_expires_nothing(user, project, configure, agent):
    configure(capture={"maxMegabytes": 0.1})
    agent.turn("Add a health check", "Added.")
    for day in range(20):
        Past(user, project, f"s{day}", LONG_AGO + timedelta(days=day)).turn(f"Task {day}", "Some words. " * 800)
    with Memory() as memory:
        assert "raise capture.maxMegabytes" in str(memory.import_(user / ".claude"))
        assert sessions(memory) == ["one", *(f"s{day}" for day in range(19, 10, -1))]
        assert memory.import_(user / ".claude").items == []


def test_damage_is_counted_and_the_rest_is_read(past, user, project, cli, memory):
    Past(user, project, "silent").prompt("<task-notification>Done</task-notification>").reply("Noted.")
    with past.path.open("a", encoding="utf-8") as file:
        file.write('{"type": "user", "mess\n{"type": "hologram", "sessionId": "past"}\n')
    report = json.loads(cli("import", past.turn("Switch to cents").path.parent, "--json").stdout)
    assert {item["what"] for item in report["skipped"]} == {
        "damaged lines",
        "unknown records",
        "conversations without a prompt",
    }
    assert len(prompts(memory)) == 2


def test_a_hosts_folder_gives_its_memory_files_too(past, memory):
    (past.path.parent / "memory").mkdir()
    (past.path.parent / "memory/MEMORY.md").write_text("Staging is on port 5174.", encoding="utf-8")
    assert [item.kind for item in memory.import_(past.path.parent).items] == ["session", "block"]


def test_a_dry_run_writes_nothing(past, user, cli):
    before = files_under(user)
    assert "Would add 1 session" in cli("import", past.path, "--dry-run").stdout
    assert files_under(user) == before


def test_a_large_import_which_a_second_process_indexes_is_found(past, memory):
    for _ in range(3):
        past.tool("Read", {"file_path": "big.txt"}, "word " * 1_500_000)
    memory.import_(past.turn("Now the zeppelin report").path)
    assert [hit.kind for hit in memory.recall("zeppelin").hits] == ["session"]
    assert not Paths().faults.exists()


def test_a_killed_import_is_finished_by_the_next(user, project, memory):
    for day in range(150):
        Past(user, project, f"s{day}", LONG_AGO + timedelta(days=day)).turn(f"Task {day}").turn("Go on")
    with subprocess.Popen([*COMMAND, "import", user / ".claude"], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(Paths().sessions.glob("*.jsonl")):
            time.sleep(0.002)
        process.kill()
    memory.import_(user / ".claude")
    assert (len(sessions(memory)), logged().count("Go on")) == (150, 150)
