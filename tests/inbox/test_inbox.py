"""Lessons wait in the inbox until the user decides."""

import itertools
import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.inbox import collect
from agent_memory_blocks.sessions.log import Logs
from support import COMMAND, files_under, fill_default_blocks, make_repository, require
from support.claude_transcripts import Past
from support.hook_client import Agent, decision

LESSON = "no, we never mock the database"


@pytest.fixture
def say(project):
    """Say something in a new session."""
    numbers = iter(range(100))
    return lambda prompt, folder=project: Agent("claude-code", folder, f"s{next(numbers)}").prompt(prompt)


@pytest.fixture
def items(cli):
    return lambda **options: json.loads(cli("inbox", "--json", **options).stdout)["items"]


def test_a_correction_waits_with_its_words_and_source_and_is_not_in_memory(agent, items, cli, memory):
    agent.turn("Add a test for orders", "I mocked the database.")
    agent.prompt(LESSON)
    (item,) = items()
    assert (item["quote"], item["text"]) == (LESSON, "We never mock the database")
    assert item["source"].startswith("claude-code session one, ")
    assert item["context"] == "I mocked the database."
    assert item["id"] in cli("inbox").stdout
    assert "mock" not in memory.context()


def test_imported_prompts_and_words_of_refusal_count_but_not_a_subagents_prompt(user, project, agent, cli, items):
    refusal = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
    past = Past(user, project).prompt("Install lodash")
    past.tool("Bash", {"command": "npm i lodash"}, f"{refusal}we use pnpm here", failed=True)
    agent.send("UserPromptSubmit", prompt="Never edit the lock file", agent_id="sub")
    assert "1 possible lesson" in cli("import", past.path).stderr
    assert [(item["text"], item["count"]) for item in items()] == [("We use pnpm here", 1)]


def test_repeats_are_one_item_and_come_first(say, items, cli):
    for prompt in (LESSON, "I told you, don't mock the database in tests", "From now on, never use emoji"):
        say(prompt)
    first, _ = items()
    assert (first["count"], first["quote"], len(first["otherQuotes"])) == (2, LESSON, 1)
    cli("inbox", "accept", first["id"])
    assert [item["text"] for item in items()] == ["Never use emoji"]


def test_an_accept_is_saved_as_worded_and_can_be_undone(say, items, cli, memory):
    say(LESSON)
    (item,) = items()
    cli("inbox", "accept", item["id"], "--text", "Tests run on a real Postgres")
    assert "Tests run on a real Postgres" in memory.get("conventions").value
    assert "accepted already" in cli("inbox", "accept", item["id"], expect=1).stderr
    say("again: we never mock the database")
    assert items() == []
    assert "back in the inbox" in cli("undo").stderr
    assert (memory.get("conventions").value, items()[0]["id"]) == ("", item["id"])
    cli("inbox", "accept", item["id"], "--scope", "global")
    assert "mock the database" in memory.get("preferences").value


def test_a_lesson_becomes_a_rule_that_can_be_taken_back(say, agent, items, cli):
    say("never force push, others work on this branch")
    (item,) = items()
    assert "--commands" in cli("inbox", "accept", item["id"], "--action", "deny", expect=2).stderr
    shown = cli("inbox", "accept", item["id"], "--commands", "git push --force", "--action", "deny").stdout
    assert (decision(agent, command="git push -f"), items()) == ("deny", [])
    cli(*shown.split("`")[-2].split()[1:])
    assert decision(agent, command="git push -f") is None
    cli("inbox", "accept", item["id"], "--commands", "git push --force")
    cli("undo")
    assert items() == [item]


def test_with_a_full_block_it_becomes_a_note(say, items, cli, memory):
    fill_default_blocks(memory)
    say(LESSON)
    assert json.loads(cli("inbox", "accept", items()[0]["id"], "--json").stdout)["savedAs"] == "note"
    assert memory.note("We never mock the database").type == "feedback"


def test_a_dismissed_lesson_does_not_return(say, user, project, items, cli):
    say(LESSON)
    cli("inbox", "dismiss", items()[0]["id"])
    say("stop mocking the database")
    cli("import", Past(user, project).turn(LESSON).path)
    assert items() == []


def test_one_that_is_in_memory_is_not_proposed_but_its_opposite_is(say, items, memory):
    memory.remember("Never mock the database in tests")
    memory.note("Packages", "Use pnpm, not npm.")
    for prompt in (LESSON, "no, we use pnpm and never npm", "from now on use npm, not pnpm"):
        say(prompt)
    assert [item["text"] for item in items()] == ["Use npm, not pnpm"]


def test_a_lesson_with_one_more_point_is_not_lost_among_repeats(say, items, cli, memory):
    longer = "Never mock the database. Always use pnpm for installs."
    say(LESSON)
    cli("inbox", "dismiss", items()[0]["id"])
    say(longer)
    say("always use pnpm for installs")
    memory.remember("We migrated from jest to vitest for tests")
    say("From now on always use jest for tests")
    assert [(item["text"], item["count"]) for item in items()] == [(longer, 2), ("Always use jest for tests", 1)]


def test_a_lesson_that_was_contradicted_later_says_so(say, items):
    later = "We switched. From now on always use pnpm in this repo, not npm."
    for prompt in ("Always use npm in this repo, not yarn.", later, LESSON):
        say(prompt)
    say("we always seed the database from the nightly fixtures before a demo")
    say("can you add tests so we don't break this again?")
    say("always break long lines")
    assert {item["text"][:14]: item["laterQuote"] for item in items()} == {
        "We always seed": None,
        "Can you add te": None,
        "Always break l": None,
        "Always use npm": later,
        "Always use pnp": None,
        "We never mock ": None,
    }


def test_requests_to_write_down_different_things_are_no_repeats(say, items, cli):
    say("Can you add this to CLAUDE.md?")
    cli("inbox", "dismiss", items()[0]["id"])
    say("Can you add this to CLAUDE.md?")
    say("add to CLAUDE.md that seeds load with make")
    assert [item["count"] for item in items()] == [1, 1]


def test_lessons_move_with_their_session(user, items, cli):
    path = Past(user, user / "gone").turn(LESSON).path
    cli("import", path)
    assert items() == []
    cli("import", path, "--scope", "project")
    assert len(items()) == 1


def test_collecting_that_runs_out_of_time_goes_on_from_there(agent, monkeypatch):
    for word in ("emoji", "tabs", "globals"):
        agent.prompt(f"never use {word}")
    ticks = itertools.count()
    monkeypatch.setattr(collect, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
    for expected in (1, 3):
        collect.collect_lessons(Paths(), Logs(Paths().sessions, 90, 200), seconds=3)
        assert len(list(Paths().inbox.iterdir())) == expected


def test_each_project_has_its_own(say, user, items, cli):
    other = make_repository(user / "other")
    say(LESSON, other)
    assert items() == []
    assert str(other) in cli("inbox").stderr
    assert str(other) in cli("inbox", "accept", items(cwd=other)[0]["id"], expect=1).stderr


def test_a_sessions_start_has_one_short_line_while_some_wait(say, project, items, cli):
    def lines(host, session):
        return [line for line in Agent(host, project, session).start().split("\n") if "inbox" in line]

    assert lines("claude-code", "a") == []
    say(LESSON)
    say("I prefer pathlib")
    (line,) = lines("claude-code", "b")
    assert len(line) < 100
    assert lines("codex", "c") == [line]
    cli("inbox", "dismiss", *(item["id"] for item in items()))
    assert lines("claude-code", "d") == []


@pytest.mark.parametrize("section", ["inbox", "capture"])
def test_it_can_be_switched_off(section, say, configure, agent, items):
    configure(**{section: {"enabled": False}})
    say(LESSON)
    assert "inbox" not in agent.start()
    assert items() == []


@pytest.mark.parametrize("what", [{"text": "Zebulon"}, {"session": "s0"}])
def test_a_purge_reaches_the_inbox(what, say, items, memory, user):
    say("never deploy without asking Zebulon")
    assert items()
    memory.purge(**what)
    assert items() == []
    assert not any(b"Zebulon" in data for data in files_under(user).values())


def test_a_lesson_outlives_its_session_and_a_damaged_file_hides_no_other(say, items, cli):
    say(LESSON)
    (item,) = items()
    next(Paths().sessions.glob("*")).unlink()
    fields = json.loads(next(Paths().inbox.glob("*")).read_bytes())
    for number, text in enumerate(["{", "[]", '{"text": 1}', json.dumps(fields | {"text": None})]):
        (Paths().inbox / f"{number}.json").write_text(text, encoding="utf-8")
    assert items() == [item]
    assert "No lesson has the id" in cli("inbox", "dismiss", item["id"], "../x", expect=1).stderr
    assert items() == [item]


def test_the_summary_model_words_each_lesson_once(say, configure, items, cli, memory):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b'{"choices": [{"message": {"content": "Tests use a real database."}}]}')

    asked = []
    say(LESSON)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        configure(summaries={"url": f"http://127.0.0.1:{server.server_port}/v1", "model": "m"})
        (item,) = items()
    assert LESSON.encode() in asked[0]
    assert (item["quote"], item["text"], items()) == (LESSON, "Tests use a real database.", [item])
    cli("inbox", "accept", item["id"])
    assert "Tests use a real database." in memory.get("conventions").value


def test_in_a_terminal_they_are_reviewed_one_by_one(say, items, agent, memory):
    require(hasattr(os, "openpty"), "a pseudo-terminal")
    for prompt in ("never use emoji", "never force push", "never skip hooks", "never mock clocks", "never log cards"):
        say(prompt)
    order = [item["text"] for item in items()]
    answers = ["what", "a", "e", "My wording", "g", "r", "git push --force", "", "deny", "d", "q"]
    keyboard, terminal = os.openpty()
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
    done = subprocess.run([*COMMAND, "inbox"], stdin=terminal, stdout=terminal, stderr=subprocess.PIPE, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0, done.stderr
    assert order[0] in memory.get("conventions").value
    assert "My wording" in memory.get("preferences").value
    assert decision(agent, command="git push -f") == "deny"
    assert [item["text"] for item in items()] == order[4:]


def test_the_review_command_is_installed(cli, user):
    cli("install", "claude-code")
    assert "agent-memory inbox --json" in (user / ".claude/commands/memory-review.md").read_text(encoding="utf-8")
