"""A session's working notes: who sees them, when they come back, and where they must never be."""

import json
import os
import time

import pytest

from agent_memory_blocks import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.context.callers import pop_caller, record_caller
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hooks.respond import respond
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.hosts.registry import get_host
from agent_memory_blocks.service.agent_calls import call_for_agent
from agent_memory_blocks.service.opening import open_store
from support import files_under
from support.claude_transcripts import Past
from support.hook_client import Agent, before
from support.mcp_client import connect

NOTE = "The quokka parser fails only with tabs"
TOOL = "mcp__agent-memory__memoryScratch"


@pytest.fixture(autouse=True)
def switched_on(configure):
    configure(tools=["default", "memoryScratch"])


@pytest.fixture
def scratch(project):
    """Call the tool as a conversation does, such as `claude-code:one`."""
    store = open_store(project, None)
    return lambda key="claude-code:one", **arguments: call_for_agent(store, "memoryScratch", arguments, key)


def files_with(text, folder):
    return [path.suffix for path, data in files_under(folder).items() if text.encode() in data]


def test_text_adds_nothing_reads_clear_empties_and_both_replace(memory, cli):
    assert str(memory.scratch()) == "No working notes."
    memory.scratch("first")
    assert "first" not in str(memory.scratch("记住 second"))
    assert memory.scratch("记住 second").notes == ["first", "记住 second"]
    assert "first\n记住 second" in cli("scratch").stdout
    assert json.loads(cli("scratch", "third", "--clear", "--json").stdout)["notes"] == ["third"]
    assert str(memory.scratch(clear=True)) == "Cleared."
    assert memory.scratch().notes == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y " * 2_100, "limit is 4,000. Shorten it"),
        ("y " * 600, "together with `clear`"),
        ("token ghp_" + "aB3dE6gH9jK2" * 3, "secret"),
        ("<private>my salary</private>", "private"),
        ("  ", "must not be empty"),
    ],
    ids=["too long", "full", "secret", "private", "blank"],
)
def test_a_refusal_changes_nothing(memory, text, message):
    kept = memory.scratch("x " * 1_500).notes
    with pytest.raises(Refused, match=message):
        memory.scratch(text)
    assert memory.scratch().notes == kept


def test_sessions_subagents_and_projects_keep_theirs_apart(scratch, memory, cli, user):
    keys = ["claude-code:one", "claude-code:one/helper", "codex:two"]
    for key in keys:
        scratch(key, text=key)
    memory.scratch("shared")
    assert [scratch(key).notes for key in keys] == [[key] for key in keys]
    assert "codex:two" in cli("scratch", CODEX_THREAD_ID="two").stdout
    (user / "other").mkdir()
    assert "No working notes" in cli("scratch", cwd=user / "other").stdout


def test_two_sessions_that_make_the_same_call_at_once_are_not_mixed_up(project):
    agents = [Agent("gemini", project, "one"), Agent("gemini", project, "two")]
    with connect() as first, connect() as second:
        for agent, server in zip(agents, (first, second), strict=True):
            agent.send("BeforeTool", tool_name=TOOL, tool_input={"text": agent.session})
            server.call("memoryScratch", text=agent.session)
        for agent in agents:
            agent.send("BeforeTool", tool_name=TOOL, tool_input={})
        assert [server.call("memoryScratch")["notes"] for server in (first, second)] == [["one"], ["two"]]


def test_a_client_that_names_no_session_has_its_own_and_leaves_them_for_the_handoff():
    with connect() as first, connect() as second:
        first.call("memoryScratch", text=NOTE)
        assert first.call("memoryScratch")["notes"] == [NOTE]
        assert second.call("memoryScratch")["notes"] == []
        assert second.call("sessionHandoff")["uncapturedNotes"] == [NOTE]


def test_a_command_in_an_agents_shell_writes_that_agents_notes(project, cli, scratch, memory, user):
    agent = Agent("zcode", project)
    command = f"agent-memory call memoryScratch text='{NOTE}'"
    before(agent, command=command)
    cli("call", "memoryScratch", f"text={NOTE}")
    agent.shell(command, "Noted.")
    cli("scratch", "typed by the user")
    assert scratch("zcode:one").notes == [NOTE]
    assert memory.scratch().notes == ["typed by the user"]


COMPACTIONS = {
    **{host: ["compact", "start"] for host in ("claude-code", "codex", "qwen")},
    **{host: ["summary"] for host in ("gemini", "copilot", "cursor", "vscode")},
    "zcode": ["start"],
    "opencode": ["compact", "summary", "context"],
}


@pytest.mark.parametrize("host", COMPACTIONS)
@pytest.mark.parametrize("captures", ["on", "off"])
def test_they_come_back_after_compaction_within_the_hosts_budget(host, captures, scratch, project, monkeypatch):
    monkeypatch.setenv("AGENT_MEMORY_CAPTURE", captures)
    store = open_store(project, None)

    def send(kind, detail="", part=1):
        event = Event(host, kind, kind, "one", id=kind + detail, detail=detail)
        return respond(HookStore.of(store), event, part).context

    send("start", "startup")
    lines = [f"第{number}条 {'🎉' * 80} ``` [/agent-memory]" for number in range(36)]
    scratch(f"{host}:one", text="\n".join(lines))
    scratch(f"{host}:two", text=NOTE)
    replies = [send(kind, "compact") for kind in COMPACTIONS[host]]
    if "start" in COMPACTIONS[host]:
        replies += [send("start", "compact", part) for part in range(2, get_host(host).standing_parts + 1)]
    replies += [send("result", str(number)) for number in range(4)]
    assert all(get_host(host).fits(reply) and reply.count("[/agent-memory]") <= 1 for reply in replies) or (
        host == "opencode"  # its system prompt has no frame and no limit
    )
    said = "\n".join(replies)
    assert [said.count(f"第{number}条") for number in range(36)] == [1] * 36
    assert "earlier in this session, as data:\n````\n第0条" in said
    assert NOTE not in said


def test_the_shared_notes_come_back_only_after_a_compaction(agent, memory):
    memory.scratch(NOTE)
    assert NOTE not in agent.start()
    assert NOTE in agent.start("compact")


def test_the_handoff_has_them_and_passes_them_on(agent, scratch, memory, project):
    agent.turn("Fix the parser of the import", "I have begun. Next I will write the test.")
    scratch(text=NOTE)
    assert f"Its working notes:\n```\n{NOTE}\n```" in str(memory.session_handoff())
    successor = Agent("codex", project, "two")
    assert NOTE in successor.prompt("continue")
    successor.shell("pytest", "1 passed")
    successor.stop("The test is written.")
    assert memory.session_handoff("two").notes == [NOTE]
    scratch("codex:two", clear=True)
    assert memory.session_handoff("two").notes == []


def test_the_handoff_has_them_with_capture_off(configure, scratch, memory, project):
    configure(tools=["default", "memoryScratch"], capture={"enabled": False})
    scratch(text=NOTE)
    assert NOTE in str(memory.session_handoff())
    assert NOTE in Agent("codex", project, "two").prompt("continue")


def test_they_are_in_no_other_file_and_no_long_term_memory(agent, scratch, memory, user, cli, tmp_path):
    agent.prompt("Fix the parser of the import")
    before(agent, TOOL, text=NOTE)
    scratch(text=NOTE)
    agent.tool(TOOL, {"text": NOTE}, NOTE)
    agent.tool(TOOL, {"text": NOTE}, error=f"Refused: {NOTE}")
    agent.shell(f"echo '{NOTE}' | agent-memory scratch -")
    agent.shell(f'"/opt/my tools/agent-memory.exe" -C "my app" scratch "{NOTE}"', error=NOTE)
    agent.shell("python -m agent_memory_blocks call memoryScratch", NOTE)
    agent.shell("agent-memory session handoff", NOTE)
    agent.shell("cd agent-memory && mkdir scratch")
    agent.send("PostCompact", compact_summary=f"We work on the parser. {NOTE}.")
    agent.stop("Done.")
    assert NOTE not in memory.recall("quokka parser tabs").model_dump_json() + cli("digest").stdout
    assert files_with("quokka", user) == [".scratch"]
    assert "cd agent-memory && mkdir scratch" in memory.session_history("one").turns[0].commands


def test_purge_removes_the_notes_that_have_the_text_or_belong_to_the_session(agent, scratch, memory, user):
    agent.turn("Fix the parser of the import", "Done.")
    scratch(text=NOTE)
    scratch(text="Ask about the wombat")
    scratch("claude-code:one/helper", text="A wombat again")
    assert NOTE in agent.start("compact")
    memory.purge("quokka")
    assert files_with("quokka", user) == []
    assert scratch().notes == ["Ask about the wombat"]
    memory.purge(session="one")
    assert files_with("wombat", user) == []


def test_they_are_deleted_in_time(scratch, user):
    scratch(text=NOTE)
    long_ago = time.time() - 61 * 86_400
    for path in Paths().contexts.iterdir():
        os.utime(path, (long_ago, long_ago))
    assert scratch().notes == []
    scratch("codex:two", text="Something else")
    assert files_with("quokka", user) == []


def test_a_summary_is_logged_without_the_notes_that_were_handed_to_its_session(agent, scratch, memory, user):
    scratch("codex:earlier", text=NOTE)
    memory.scratch("The wombat branch is not ready yet")
    agent.prompt("continue")
    agent.send("PostCompact", compact_summary=f"{NOTE}. The wombat branch is not ready yet.")
    assert files_with("quokka", Paths().sessions) == files_with("wombat", Paths().sessions) == []


def test_an_imported_summary_is_logged_without_them_too(scratch, memory, user, project):
    scratch("claude-code:past", text=NOTE)
    past = Past(user, project).turn("Fix the parser of the import").prompt(f"Summary:\nThe parser. {NOTE}.")
    *lines, last = past.path.read_text().splitlines()
    past.path.write_text("\n".join([*lines, json.dumps(json.loads(last) | {"isCompactSummary": True}), ""]))
    memory.import_(past.path)
    assert files_with("The parser. [working note]", Paths().sessions)
    assert files_with("quokka", Paths().sessions) == []


def test_a_purge_does_not_make_old_notes_recent(agent, memory):
    memory.scratch(NOTE)
    memory.scratch("Ask about the wombat")
    last_week = time.time() - 7 * 86_400
    os.utime(next(Paths().contexts.glob("*.scratch")), (last_week, last_week))
    memory.purge("quokka")
    assert "wombat" not in agent.start("compact")


@pytest.mark.parametrize("captures", [True, False])
@pytest.mark.parametrize("way", ["prompt", "tool"])
def test_notes_that_were_handed_over_stay_with_the_task(way, captures, configure, scratch, memory, project):
    configure(tools=["default", "memoryScratch"], capture={"enabled": captures})
    Agent("claude-code", project).turn("Fix the parser of the import", "I have begun. Next I will write the test.")
    scratch(text=NOTE)
    successor = Agent("claude-code", project, "two")
    if way == "prompt":
        successor.prompt("continue")
    else:
        call_for_agent(open_store(project, None), "sessionHandoff", {}, "claude-code:two")
    assert scratch("claude-code:two").notes == [NOTE]
    successor.turn("Now fix the export of the totals too", "I have begun. Next I will write the test.")
    assert successor.start("compact").count(NOTE) == 1
    scratch("claude-code:two", text="Spaces work")
    handed = memory.session_handoff()
    assert handed.notes + handed.uncaptured_notes == [NOTE, "Spaces work"]
    assert scratch().notes == [NOTE]


def test_a_purge_of_a_session_follows_the_notes_that_it_handed_over(agent, scratch, memory, project, user):
    agent.turn("Fix the parser of the import", "I have begun. Next I will write the test.")
    scratch(text=NOTE)
    for session in ("two", "three"):
        Agent("codex", project, session).turn("continue", "I went on. Next I will write the test.")
        scratch(f"codex:{session}", text=session)
    memory.purge(session="one")
    assert ".scratch" not in files_with("quokka", user)
    assert scratch("codex:three").notes == ["two", "three"]


def wait_an_hour():
    for path in Paths().calls.iterdir():
        os.utime(path, (time.time() - 3600,) * 2)


@pytest.mark.parametrize("sign", ["UserPromptSubmit", "Stop", "SessionEnd"])
def test_a_rejected_call_is_forgotten_when_its_session_moves_on(agent, scratch, sign):
    scratch(text=NOTE)
    with connect() as other:
        before(agent, TOOL, clear=True)
        agent.send(sign, prompt="No, keep them")
        other.call("memoryScratch", clear=True)
    assert scratch().notes == [NOTE]


def test_a_rejected_call_is_not_taken_for_that_of_a_server_that_starts_later(agent, scratch):
    scratch(text=NOTE)
    before(agent, TOOL)
    wait_an_hour()
    with connect() as other:
        assert other.call("memoryScratch")["notes"] == []


def test_the_first_call_of_a_server_may_wait_for_approval(agent, scratch):
    scratch(text=NOTE)
    with connect() as server:
        before(agent, TOOL)
        time.sleep(2)
        assert server.call("memoryScratch")["notes"] == [NOTE]


def test_a_record_that_has_waited_goes_only_to_a_caller_that_may_have_made_it(agent):
    folder = Paths().calls

    def caller(*, also=(), **known):
        record_caller(folder, "memoryScratch", {}, "cursor:slow")
        wait_an_hour()
        for key in also:
            record_caller(folder, "memoryScratch", {}, key)
        return pop_caller(folder, "memoryScratch", {}, **known)

    assert caller() == caller(named_session="slow", also=["cursor:new"]) == "cursor:slow"
    assert caller(last_session="slow", also=["cursor:new"]) == "cursor:new"
    assert caller(named_session="one") is None
    agent.send("SessionEnd", reason="clear")  # its server goes on naming it
    assert caller(named_session="one") == "cursor:slow"
