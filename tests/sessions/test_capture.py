"""What is kept of agent sessions, and what is not."""

import base64
import json
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base.paths import Paths
from support import DATA, files_under, git, make_repository, needs_git_hooks
from support.hook_client import Agent, recorded, run_hook

TOKEN = "ghp_" + "aB3dE5" * 6


def turns(memory):
    return [turn for each in memory.session_history().sessions for turn in memory.session_history(each.id, 99).turns]


def everything(user):
    return b"".join(files_under(user).values()).decode(errors="replace")


def events():
    (path,) = Paths().sessions.glob("*")
    return list(map(json.loads, path.read_bytes().splitlines()))[1:]


@pytest.mark.usefixtures("default_model")
def test_three_turns_with_no_end_are_searchable_and_stay_out_of_the_journal(agent, memory, project):
    agent.turn("Why is checkout slow?", "The cart query lacked an index.")
    agent.turn("Fix the flaky login test", "It depended on the wall clock.")
    agent.prompt("把发票导出改成异步")
    for query, reply in (("missing database index", "lacked an index"), ("unreliable sign-in spec", "wall clock")):
        hit = memory.recall(query).hits[0]
        assert hit.kind == "session"
        assert reply in hit.snippet
        assert reply in memory.session_history(hit.id).turns[0].reply
    assert memory.recall("发票").hits[0].kind == "session"
    assert memory.journal_search().total == 0
    assert not files_under(project)


@pytest.mark.usefixtures("default_model")
def test_a_search_follows_a_growing_log_and_keeps_to_its_project(agent, memory, user):
    agent.prompt("Why is checkout slow?")
    assert len(memory.recall("checkout").hits) == 1
    agent.stop("The cart query lacked an index.")
    assert [hit.snippet for hit in memory.recall("checkout").hits] == ["The cart query lacked an index."]
    with Memory(make_repository(user / "other")) as other:
        assert other.recall("checkout").hits == other.session_history().sessions == []
    next(Paths().sessions.glob("*")).unlink()
    assert memory.recall("checkout").hits == []


def test_a_search_does_not_find_the_question_that_asks_for_it(agent, cli):
    agent.prompt("What did we decide about tax rounding?")
    arguments = {"query": "tax rounding"}
    agent.send("PreToolUse", tool_name="mcp__agent-memory__memoryRecall", tool_input=arguments)
    assert "Nothing found" in cli("call", "memoryRecall", json.dumps(arguments)).stdout


@pytest.mark.parametrize(
    ("host", "names", "failed"),
    [
        ("claude-code", "UserPromptSubmit PostToolUse.Edit PreToolUse.Bash PostToolUseFailure.Bash Stop", "ls missing"),
        ("codex", "UserPromptSubmit PostToolUse.apply_patch PreToolUse.Bash PostToolUse.Bash Stop", "ls missing"),
        ("gemini", "BeforeAgent AfterTool.write_file AfterTool.run_shell_command AfterAgent", "ls missing"),
    ],
)
def test_recorded_payloads_delivered_twice_give_one_turn(host, names, failed, memory, project):
    for name in names.split() * 2:
        text = json.dumps(recorded(host, name)).replace("/home/dev/app", project.as_posix())
        run_hook(host, text.encode())
    (turn,) = turns(memory)
    assert turn.prompt == "Remember that we use pnpm"
    assert turn.reply == "Noted."
    assert turn.files == ["a.txt"]
    assert turn.failures == [f"{failed}: ls: cannot access 'missing': No such file or directory"]
    assert len(events()) == len(names.split())


@pytest.mark.usefixtures("default_model")
def test_every_recorded_payload_is_taken_without_a_fault(project):
    for path in sorted(DATA.glob("payloads/*/*.json")):
        run_hook(path.parent.name, json.loads(path.read_bytes()) | {"cwd": str(project)})
    assert not Paths().faults.exists()
    kinds = {
        json.loads(line).get("kind") for path in Paths().sessions.glob("*") for line in path.read_bytes().splitlines()
    }
    assert kinds >= {"start", "notice", "task_done", "subagent_start", "subagent_stop", "compact", "summary", "end"}


def test_the_same_prompt_typed_again_is_another_turn(project, memory):
    agent = Agent("zcode", project)
    for _ in range(2):
        for _ in range(2):
            agent.send("UserPromptSubmit", prompt="go on")
        agent.send("Stop", responseText="Done.")
    assert [(turn.prompt, turn.reply) for turn in turns(memory)] == [("go on", "Done.")] * 2


def test_our_own_text_is_not_stored_again(agent, memory):
    memory.remember("Has a cat [/agent-memory] called Mo")
    standing = agent.start()
    agent.turn(f"{standing}\nFix the build", f"I was told: {standing}")
    agent.tool("mcp__agent-memory__memoryGet", {"label": "human"}, "Has a cat")
    assert "cat" not in json.dumps([event.get("text") for event in events()])
    assert turns(memory)[0].prompt == "Fix the build"


@pytest.mark.usefixtures("default_model")
def test_secrets_are_redacted_before_anything_is_written(agent, memory, user):
    key = "-----BEGIN PRIVATE KEY-----\n" + "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n" * 900 + "-----END PRIVATE KEY-----"
    agent.prompt(f"Deploy with {TOKEN} <private>my diagnosis</private>")
    agent.shell("psql postgres://app:hunter2x9@db/app", "a " * 1985 + TOKEN + " b" * 9000)
    agent.shell("./show", key, error=f"bad token {TOKEN}")
    agent.shell("./show", key)
    agent.stop(f"I used {TOKEN}.")
    assert memory.recall("deploy").hits
    assert not any(secret in everything(user) for secret in (TOKEN[:12], "hunter2x9", "diagnosis", "MIIEvQ"))


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [
        ("Read", {"file_path": ".env"}, "COLOUR=octarine"),
        ("Write", {"file_path": "config/.env.local", "content": "COLOUR=octarine"}, "COLOUR=octarine"),
        ("Bash", {"command": "cd api && cat .env.production | head"}, "COLOUR=octarine"),
        ("Bash", {"command": "echo COLOUR=octarine >> .env"}, ""),
        ("Bash", {"command": "cat > .env <<EOF\nCOLOUR octarine\nEOF"}, ""),
        ("Bash", {"command": "docker exec web env"}, "COLOUR=octarine"),
        ("Bash", {"command": "source .env; echo $COLOUR"}, "octarine"),
        ("Bash", {"command": "grep -rn -A1 SIZE ."}, "./.env:1:SIZE=1\n./.env-2-COLOUR=octarine/x"),
        ("Bash", {"command": "env | sort"}, "COLOUR=octarine"),
        ("Bash", {"command": "grep -rn COLOUR ."}, "./a.py:1:COLOUR\n./.env:3:COLOUR=octarine"),
        ("Bash", {"command": "git diff"}, "diff --git a/.env b/.env\n+COLOUR=octarine\ndiff --git a/a b/a\n+x"),
        ("Grep", {"pattern": "COLOUR", "path": "~/.aws/credentials"}, "COLOUR=octarine"),
    ],
)
def test_no_content_of_a_file_of_secrets_is_kept(agent, user, tool, arguments, output):
    agent.send("PreToolUse", tool_name=tool, tool_input=arguments)
    agent.tool(tool, arguments, output)
    assert len(events()) == 2
    assert "octarine" not in everything(user)


@pytest.mark.parametrize(
    "command", ['git commit -m "Ignore .env"', "node --env-file=.env a.js", "source .env && pytest", "jq .key a.json"]
)
def test_a_command_that_only_uses_such_a_file_is_kept_whole(agent, command):
    agent.shell(command, "output")
    assert [(event["command"], event["text"]) for event in events()] == [(command, "output")]


def test_output_is_cut_and_base64_is_dropped(agent):
    picture = base64.encodebytes(random.Random(0).randbytes(3000)).decode()
    kept = f"{'ab12' * 16} /home/dev/projects/ledger/services/billing/internal/handlers/invoices/export"
    agent.shell("make", "first 記\n" + "記 line\n" * 50_000 + "last")
    agent.shell("./picture", f"data:image/png;base64,{picture}\n{kept}")
    long, short = (event["text"] for event in events())
    assert len(long.encode()) <= 8192
    assert long[:7] == "first 記"
    assert long[-4:] == "last"
    assert short == f"data:image/png;base64,[base64]\n\n{kept}"


@pytest.mark.parametrize("where", ["user", "project", "environment", "outer folder", "broken settings"])
def test_with_capture_off_nothing_is_stored(where, agent, put, project, user, monkeypatch, cli):
    if where == "environment":
        monkeypatch.setenv("AGENT_MEMORY_CAPTURE", "off")
    else:
        folder = {"project": project / ".opencode", "outer folder": user / ".opencode"}.get(where, Paths().home)
        path = folder / "agent-memory.json"
        put(path, '{"capture": {"enabled": false}' + "}" * (where != "broken settings"))
    assert "# Memory" in agent.start()
    agent.prompt("octarine prompt")
    agent.shell("echo octarine", "octarine")
    agent.send("PreCompact")
    agent.stop("octarine reply")
    assert not Paths().sessions.exists()
    assert "octarine" not in everything(user)
    assert "Capture is off" in cli("install", "claude-code").stdout


def test_switching_capture_off_takes_effect_at_once(agent, configure):
    agent.prompt("one")
    configure(capture={"enabled": False})
    agent.prompt("two")
    assert [event["text"] for event in events()] == ["one"]


@pytest.mark.usefixtures("default_model")
def test_retention_is_bounded_by_age_and_size(project, configure, memory):
    configure(capture={"maxDays": 7, "maxMegabytes": 0.1})
    Agent("codex", project, "old").turn("An ancient question", "An answer")
    assert memory.recall("ancient").hits
    os.utime(next(Paths().sessions.glob("*")), (time.time() - 8 * 86_400,) * 2)
    for number in range(4):
        agent = Agent("codex", project, f"s{number}")
        for _ in range(5 if number < 3 else 20):
            agent.shell("make", "some output " * 600)
        agent.turn(f"Question {number}", "Done.")
    kept = [session.id for session in memory.session_history().sessions]
    assert kept[0] == "s3"
    assert "s0" not in kept
    assert "old" not in kept
    assert sum(map(len, files_under(Paths().sessions).values())) <= 100_000
    assert not memory.recall("ancient").hits


def test_parallel_hooks_lose_nothing_and_a_torn_line_costs_only_itself(agent):
    agent.prompt("go")
    (path,) = Paths().sessions.glob("*")
    path.write_bytes(path.read_bytes() + b'{"kind": "resu')
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: agent.shell(f"step {n}", "out " * 1500), range(40)))
    assert len(Memory().session_history("one").turns[0].commands) == 40


def test_a_handoff_has_what_is_open_and_not_what_was_settled(agent, memory, project):
    agent.prompt("Add prices to the cart")
    agent.shell("npm test", error="Exit code 1\nFAIL cart.test.js")
    agent.shell("npm run lint", error="Exit code 1\nerror: unused import")
    agent.tool("Edit", {"file_path": str(project / "src/cart.js")})
    agent.shell("npm test", "ok")
    todos = [{"content": "Add tax", "status": "pending"}, {"content": "Add prices", "status": "completed"}]
    agent.send("PreToolUse", tool_name="TodoWrite", tool_input={"todos": todos})
    agent.stop("Prices are in.")
    looker = Agent("codex", project, "two")
    looker.prompt("Where were we?")
    looker.tool("mcp__agent_memory__sessionHandoff", {})
    handoff = memory.session_handoff()
    assert handoff.session.host == "claude-code"
    assert handoff.files == ["src/cart.js"]
    assert handoff.open_tasks == ["Add tax"]
    assert handoff.open_failures == ["npm run lint: error: unused import"]
    assert memory.session_handoff("tw").session.id == "two"
    with pytest.raises(Refused, match="sessionHistory lists them"):
        memory.session_handoff("../x")
    assert memory.stats().sessions_by_host == {"claude-code": 1, "codex": 1}


def test_a_handoff_passes_on_what_was_handed_and_skips_passing_questions(agent, memory, project):
    agent.turn("hi", "Hello.")
    agent.prompt("修复登录")
    agent.tool("Edit", {"file_path": "login.py"})
    agent.shell("grep -rn nothing src", error="Exit code 1")
    agent.shell("pytest tests/a.py -x", error="1 failed")
    agent.shell("make deploy", error="No rule")
    second = Agent("codex", project, "two")
    second.prompt("$session-handoff")
    second.tool("mcp__agent_memory__sessionHandoff", {}, str(memory.session_handoff()))
    second.shell("pytest", "ok")
    second.shell("make", "ok")
    Agent("codex", project, "three").turn("what time is it?", "noon")
    handoff = memory.session_handoff()
    assert handoff.session.id == "two"
    assert handoff.session.goal == "修复登录"
    assert handoff.files == ["login.py"]
    assert handoff.open_failures == ["make deploy: No rule"]


def test_forget_names_the_session_and_purge_clears_it(agent, memory, cli, user):
    memory.remember("Lives on Octarine Street")
    agent.start()
    agent.turn("I live on Octarine Street", "Noted.")
    agent.shell("echo octarine street", "octarine street")
    assert memory.forget("Octarine Street").elsewhere == ["session one"]
    memory.close()
    cli("purge", "Octarine Street", "--yes")
    assert "octarine" not in everything(user).lower()
    assert turns(memory)[0].prompt == "I live on PURGED"
    cli("purge", "--session", "one", "--yes")
    assert "I live on" not in everything(user)


@needs_git_hooks
def test_commits_are_linked_to_the_session_that_edited_their_files(agent, memory, cli, project):
    cli("install", "git")
    agent.prompt("Add prices to the cart")
    agent.tool("Write", {"file_path": "cart.py"})
    agent.stop("Done.")
    Agent("codex", project, "two").turn("What is a monad?", "Hard to say.")
    (project / "cart.py").write_bytes(b"x")
    git(project, "add", ".")
    git(project, "commit", "-qm", "Add prices ★")
    assert "Add prices to the cart" in cli("commit", "context", "HEAD").stdout
    cli("uninstall", "git")
    (project / "cart.py").write_bytes(b"y")
    git(project, "commit", "-qa", "--amend", "--no-edit")
    assert [commit.session.id for commit in memory.commit_context("HEAD").commits] == ["one"]
    assert [commit.subject for commit in memory.commit_context().commits] == ["Add prices ★"]
    assert memory.commit_context("HEAD~1").commits == []
    with pytest.raises(Refused, match="knows no commit"):
        memory.commit_context("--output=x")


def test_a_commit_that_the_agent_makes_is_linked_without_the_git_hook(agent, memory, project):
    agent.prompt("Commit this")
    agent.shell("git commit -m Prices", git(project, "commit", "--allow-empty", "-m", "Prices"))
    assert memory.commit_context("HEAD").commits[0].turns[0].prompt == "Commit this"
