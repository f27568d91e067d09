"""The real Claude Code, Codex and Gemini CLI, judged by what the model receives."""

import dataclasses
import json
import re

import pytest

from agent_memory_blocks.tools.registry import DEFAULT_TOOLS
from support import ROOT, fill_default_blocks, git
from support.rig import Claude, all_text
from support.scripted_model import Call, Say

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]


def only_session(memory):
    (session,) = memory.session_history().sessions
    return memory.session_history(session.id).turns


def test_a_session_gets_its_blocks_and_tools_and_is_captured(host, memory, cli):
    blocks = fill_default_blocks(memory, "記" if host.name == "codex" else "x")
    steps = [host.memory("journalWrite", title="Chose cents", body="Floats drift."), host.create("a.txt")]
    turns = host.run("Remember to add prices", steps=[*steps, host.shell("ls missing"), Say("Prices are in ★")])
    first = all_text(turns[0])
    assert [first.count(value) for value in blocks] == [1] * 5
    assert first.count("Never save secrets") == 1
    assert first.count("# Memory guide") == 1
    assert all(name in json.dumps(turns[0]["tools"]) for name in DEFAULT_TOOLS)
    assert len(turns) == 4
    (turn,) = only_session(memory)
    assert turn.prompt == "Remember to add prices"
    assert turn.reply == "Prices are in ★"
    assert turn.files == ["a.txt"]
    assert [failure.partition(":")[0] for failure in turn.failures] == turn.commands == ["ls missing"]
    entry = memory.journal_read(memory.journal_search().entries[0].id)
    assert entry.session_id == turn.id.partition("#")[0]
    checks = [check for check in json.loads(cli("doctor", "--json").stdout)["checks"] if check["name"] == host.name]
    assert [check["status"] for check in checks] == ["ok"]
    assert re.search(r"Last success: 20.*Last fault: none", checks[0]["detail"])


def test_a_resumed_session_has_the_blocks_once_and_hears_only_of_others_changes(host, memory):
    memory.remember("Has a cat")
    host.run("My first words", steps=[host.memory("memoryRemember", fact="Likes tea")])
    memory.remember("Lives in Oslo")
    text = all_text(host.run(*host.resume, "go on")[0])
    assert text.count("Has a cat") == 1
    assert text.count("Lives in Oslo") == 1
    assert "My first words" in text
    assert not re.search(r"\(\+\).*Likes tea", text)


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "opencode1", "opencode2"])
def test_a_subagent_gets_the_blocks_and_is_linked_to_its_parent(name, wired, memory):
    host = wired(name)
    memory.remember("Has a cat")

    def step():
        if "Delegate this" in all_text(host.model.turns[-1]):
            return host.shell("sleep 4")  # Codex does not wait for its subagent
        return Call("complete_task", {"result": {"response": "Report."}}) if name == "gemini" else Say("Report.")

    turns = host.run("Delegate this", steps=[host.delegate("List the files"), step, step])
    inside = next(text for text in map(all_text, turns) if "Delegate this" not in text)
    assert inside.count("Has a cat") == 1
    parent, child = only_session(memory)
    assert child.parent == parent.id
    assert child.prompt.strip() == "List the files"
    assert "Report." in child.reply


def test_after_compaction_the_model_has_fresh_blocks_and_knows_where_the_work_stands(host, memory):
    summary = "<state_snapshot>Host's summary.</state_snapshot>" if host.name == "gemini" else "Host's summary."
    host.model.side_reply = summary
    steps = [host.memory("memoryRemember", fact="Likes tea"), host.create("a.txt"), host.shell("ls missing")]
    arguments = ["Add prices to the cart"]
    if host.name == "gemini":
        # It compresses only what came before a prompt, and keeps the last third.
        host.run(*arguments, steps=[*steps, *(host.shell(f"seq {start} 2000") for start in range(5))])
        steps, arguments = [], [*host.resume, "go on"]
    steps.append(dataclasses.replace(host.shell("ls"), tokens=990_000))
    steps += [Say(summary)] if host.name == "claude-code" else [host.shell("pwd")]
    last = all_text(host.run(*arguments, steps=steps)[-1])
    assert "Host's summary." in last
    assert re.search(r"## global/human.*\n```\n.*Likes tea", last)
    told = last if host.name != "claude-code" else all_text(host.model.turns[-2])
    assert re.search(r"(?s)Goal: Add prices to the cart.*Files edited: a.txt.*Open failures:\n- ls missing", told)
    assert memory.session_handoff().host_summary == ("" if host.name == "codex" else "Host's summary.")


@pytest.mark.parametrize(
    "names", [("claude-code", "opencode1"), ("opencode1", "codex"), ("opencode2", "gemini")], ids="-to-".join
)
def test_work_that_starts_in_one_host_is_picked_up_in_another(names, wired):
    morning, afternoon = map(wired, names)
    steps = [morning.memory("memoryRemember", fact="We use pnpm", scope="project"), morning.create("cart.py")]
    morning.run("Add prices to the cart", steps=[*steps, morning.shell("ls missing"), Say("Tax is still to do.")])
    steps = [afternoon.memory("sessionHandoff"), afternoon.memory("memoryRecall", query="what is left of the tax?")]
    first, handed, recalled = map(all_text, afternoon.run("Hello", steps=steps))
    assert "We use pnpm" in first
    assert "Tax is" not in first
    assert re.search(
        rf"(?s)\({morning.name}, .*Add prices to the cart.*Tax is still to do.*cart.py.*ls missing", handed
    )
    assert recalled.count("Tax is still to do") == 2


@pytest.mark.parametrize("name", ["claude-code", "opencode2"])
def test_a_commit_leads_back_to_its_conversation(name, wired, memory, cli, project):
    host = wired(name)
    cli("install", "git")
    host.run("Add prices to the cart", steps=[host.create("cart.py"), host.shell("git add . && git commit -qm Prices")])
    (commit,) = memory.commit_context("HEAD").commits
    assert commit.hash == git(project, "rev-parse", "HEAD")
    assert "Add prices to the cart" in commit.turns[0].prompt


@pytest.mark.parametrize(("name", "typed"), [("claude-code", "/memory-recall"), ("codex", "$memory-recall")])
def test_commands_and_the_reference_skill(name, typed, wired):
    text = all_text(wired(name).run(f"{typed} tax rules")[0])
    assert "Call memoryRecall with the text below" in text
    assert re.search(r"- agent-memory\b", text)


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "opencode1"])
def test_an_install_for_one_project_works_and_gives_way_to_the_users(name, wired, memory, cli):
    memory.remember("Has a cat")
    host = wired(name, "--project")
    for _ in range(2):
        (turn,) = host.run("hello")
        assert all_text(turn).count("Has a cat") == json.dumps(turn["tools"]).count('memoryRecap"') == 1
        cli("install", host.name)
        if name == "codex":
            config = host.user / ".codex/config.toml"
            config.write_bytes(re.sub(rb"\[hooks.state.*\n.*\n", b"", config.read_bytes()))
            host.approve()


def test_the_marketplace_plugin_works_alone_and_does_not_fire_beside_a_direct_install(user, project, memory, cli):
    memory.remember("Has a cat")
    host = Claude(user, project)
    for arguments in (["validate", ROOT], ["validate", ROOT / "plugin"], ["marketplace", "add", ROOT]):
        host.start(host.binary, "plugin", *arguments)
        assert "hook" not in host.printed.lower().partition("warning")[2]
    host.start(host.binary, "plugin", "install", "agent-memory@agent-memory-blocks")
    for _ in range(2):
        (turn,) = host.run("/agent-memory:memory-recall cats")
        assert all_text(turn).count("Has a cat") == json.dumps(turn["tools"]).count('memoryRecap"') == 1
        assert "Call memoryRecall with the text below" in all_text(turn)
        assert "not wired" not in cli("doctor").stdout.partition("claude-code")[2].partition("\n")[0]
        cli("install", "claude-code")
    assert [session.turn_count for session in memory.session_history().sessions] == [1, 1]


def test_doctor_says_when_codex_has_not_been_told_to_trust_the_hooks(wired, cli, user):
    wired("codex")
    assert "trust" not in cli("doctor").stdout
    cli("uninstall", "codex")
    (user / ".codex/config.toml").unlink()
    assert "trust the hooks" in cli("install", "codex").stdout
    assert "trust the hooks" in cli("doctor").stdout


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "opencode1", "opencode2"])
def test_a_note_is_recalled_an_unrelated_prompt_adds_nothing_and_rules_hold(name, wired, memory, project):
    host = wired(name)
    memory.note("Money is cents", "Store money amounts as integer cents.")
    for action in ("deny", "ask", "note"):
        memory.note(action, f"The reason for {action}.", action=action, command_pattern=f"touch {action}")
    assert "integer cents" in all_text(host.run("Store the amount of a discount")[0])
    actions = ["deny", "ask", "note"]
    turns = host.run("Draw a blue circle", steps=[host.shell(f"touch {action}") for action in actions])
    assert "Saved memory" not in all_text(turns[0])
    assert all(f"The reason for {action}." in all_text(turns[-1]) for action in actions)
    assert [(project / action).exists() for action in actions] == [False, False, True]
