"""The real Qwen Code and Copilot CLI, judged by what the model receives. Each run checks many things."""

import dataclasses
import json
import re

import pytest

from agent_memory_blocks.tools.registry import DEFAULT_TOOLS
from support import fill_default_blocks
from support.rig import all_text
from support.scripted_model import Call, Say

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]

ACTIONS = ("deny", "ask", "note")


@pytest.mark.parametrize("name", ["qwen", "copilot"])
def test_context_recall_rules_tools_and_capture_and_then_a_compaction(name, wired, memory, cli, project):
    host = wired(name)
    blocks = fill_default_blocks(memory, "x")
    memory.note("Money is cents", "Store money amounts as integer cents.")
    for action in ACTIONS:
        memory.note(action, f"The reason for {action}.", action=action, command_pattern=f"touch {action}")
    steps = [host.memory("journalWrite", title="Chose cents", body="Floats drift."), host.create("a.txt")]
    steps += [host.shell(f"touch {action}") for action in ACTIONS]
    steps += [host.shell("ls missing"), host.delegate("List the files"), host.shell("pwd"), Say("Report.")]
    turns = host.run("Store the amount of a discount", steps=[*steps, Say("Prices are in ★")])
    first, *_, in_subagent, last = map(all_text, turns)
    assert [first.count(value) for value in blocks] == [last.count(value) for value in blocks] == [1] * 5
    assert first.count("Never save secrets") == first.count("integer cents") == 1
    assert all(tool in json.dumps(turns[0]["tools"]) for tool in DEFAULT_TOOLS)
    assert [last.count(f"The reason for {action}.") for action in ACTIONS] == [1, 1, 1]
    assert [(project / action).exists() for action in ACTIONS] == [False, False, True]
    assert "Store the amount" not in in_subagent
    assert [in_subagent.count(value) for value in blocks] == [1] * 5

    (session,) = memory.session_history().sessions
    turn, child = memory.session_history(session.id).turns
    assert (session.host, turn.prompt, turn.reply) == (name, "Store the amount of a discount", "Prices are in ★")
    assert turn.files == ["a.txt"]
    assert turn.failures == ["ls missing: ls: cannot access 'missing': No such file or directory"]
    assert (child.parent, child.prompt, child.commands, child.reply) == (turn.id, "List the files", ["pwd"], "Report.")
    assert memory.journal_read(memory.journal_search().entries[0].id).session_id == session.id
    (check,) = (check for check in json.loads(cli("doctor", "--json").stdout)["checks"] if check["name"] == name)
    assert check["status"] == "ok"
    assert re.search(r"Last success: 20.*Last fault: none", check["detail"])

    for block in memory.list_blocks().blocks:
        memory.set(block.label, "")
    host.model.side_reply = "<state_snapshot>Host's summary.</state_snapshot>"
    host.model.side_tokens = 170_000  # Qwen Code takes this for the size of what the summary replaces
    steps = [host.memory("memoryRemember", fact="Likes tea"), dataclasses.replace(host.shell("ls"), tokens=180_000)]
    steps += [host.shell(f"sleep 0.{tenths}") for tenths in (3, 4, 5)]  # both renew the context in the background
    steps = [lambda step=step: summary_or(host, step) for step in steps]
    first, *_, last = map(all_text, host.run(*host.resume, "/memory-recall tax rules", steps=steps))
    assert first.count("Never save secrets") == 1
    # Under -p, Copilot leaves it to the model to load a skill.
    assert re.search("(?s)with the text below.*tax rules" if name == "qwen" else "<name>memory-recall<", first)
    assert "Host's summary." in last
    assert last.count("Never save secrets") == 1
    assert re.search(r"## global/human.*\n```\n.*Likes tea", last)


def summary_or(host, step):
    """Copilot offers its tools to the model that writes the summary too."""
    is_for_summary = "create a detailed summary" in all_text(host.model.turns[-1]["messages"][-1])
    return Say(host.model.side_reply) if is_for_summary else step


def test_copilot_runs_a_projects_claude_code_hooks_until_it_has_its_own(wired, project, memory, cli):
    host = wired("copilot", "--dry-run")
    memory.remember("Has a cat")
    memory.note("Locked", "Leave it alone.", action="deny", paths=["locked.txt"])
    # Run as Python, as it would be if the hook's arguments were dropped, a payload with `false` in it fails.
    with_flag = Call("bash", {"command": "touch made", "description": "Run it", "detach": False})
    for installed in ("claude-code", "copilot"):
        cli("install", installed, "--project")
        steps = [with_flag, host.create("locked.txt"), host.create(f"{installed}.txt"), Say("Made.")]
        turns = host.run("Make the files", steps=steps)
        assert all_text(turns[-1]).count("Has a cat") == all_text(turns[-1]).count("Leave it alone.") == 1
        assert json.dumps(turns[0]["tools"]).count('memoryRecap"') == 1
        assert not (project / "locked.txt").exists()
        (project / "made").unlink()
        session = memory.session_history().sessions[0]
        (turn,) = memory.session_history(session.id).turns
        assert (session.host, turn.files, turn.reply) == ("copilot", [f"{installed}.txt"], "Made.")
    assert len(memory.session_history().sessions) == 2
