"""The five layers of guidance, through the process that the OpenCode plugin talks to."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.briefing import features_from_names
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.context.standing import BlockView, Briefing
from agent_memory_blocks.servers.opencode import Bridge
from agent_memory_blocks.service.opening import open_store


class Agent:
    def __init__(self, session="one"):
        self.bridge, self.session = Bridge(open_store()), session

    def ask(self, op, **request):
        return self.bridge.answer({"op": op, "session": self.session, **request})["result"]

    def system(self):
        return self.ask("context")["system"]

    def prompt(self, text="go on"):
        return self.ask("prompt", text=text)

    def tool(self, name, **args):
        return self.ask("tool", name=name, args=args)


def test_empty_memory_is_cheap_and_holds_no_clock(memory):
    assert len(memory.context()) <= 1200
    assert not re.search(r"\d", memory.context())


def test_five_full_blocks_arrive_whole(memory):
    for block in memory.list_blocks().blocks:
        memory.set(block.label, block.label[0] * 5000)
    assert all(memory.get(block.label).value in memory.context() for block in memory.list_blocks().blocks)


def test_past_the_budget_text_is_cut_between_facts(memory, configure):
    configure(context={"maxChars": 3000})
    memory.set("human", "\n".join(f"- fact {n}\n  - with its child {n}" for n in range(100)))
    memory.set("conventions", "Short and whole.")
    text = memory.context()
    shown = text.count("- fact ")
    assert 2800 < len(text) <= 3000
    assert text.count("with its child") == shown
    assert f"({100 - shown} more facts left out for length; memoryGet has all)" in text
    assert "Short and whole." in text


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(1, 400)), max_size=60), st.integers(2000, 9000))
def test_the_budget_always_holds(shapes, budget):
    def view(n, facts, size):
        ends = [(size + 1) * (at + 1) - 1 for at in range(facts)]
        return BlockView(f"global/b{n}", "d" * size, 5000, False, "\n".join(["x" * size] * facts), lambda: ends)

    blocks = [view(n, *shape) for n, shape in enumerate(shapes)]
    text = Briefing(features_from_names(["memoryGet"]), blocks, lambda: ["p" * 900] * 9, [], budget).standing()
    assert len(text) <= budget
    assert all(block.value in text for block in blocks) or "left out for length" in text


def test_the_standing_text_holds_through_edits_and_resume_until_compaction(memory):
    agent = Agent()
    first = agent.system()
    agent.tool("memoryRemember", fact="Likes tea")
    memory.remember("Lives in Oslo")
    assert agent.system() == Agent().system() == first
    assert "Likes tea" in Agent("two").system()
    agent.ask("compact")
    assert "Lives in Oslo" in agent.system()
    assert agent.prompt() == ""


def test_the_standing_text_holds_when_state_cannot_be_written(user):
    (user / ".local").write_bytes(b"not a folder")
    agent = Agent()
    first = agent.system()
    agent.tool("memoryRemember", fact="Likes tea")
    assert agent.system() == first


def test_a_change_made_elsewhere_arrives_once_and_the_agents_own_does_not(memory):
    memory.set("human", "- Uses npm")
    agent = Agent()
    assert agent.prompt() == ""
    memory.replace("human", "npm", "pnpm")
    agent.tool("memoryRemember", fact="Likes tea")
    note = agent.prompt()
    assert "global/human:\n(+) - Uses pnpm\n(-) - Uses npm" in note
    assert "tea" not in note
    assert agent.prompt() == ""


def test_a_large_change_arrives_as_a_short_note(memory):
    agent = Agent()
    agent.prompt()
    memory.set("project", "\n".join(f"- fact number {n}" for n in range(250)))
    note = agent.prompt()
    assert len(note) < 1800
    assert "read project/project again" in note


def test_the_guide_comes_once_when_asked_for():
    agent = Agent()
    assert agent.prompt("fix the tests") == ""
    assert agent.prompt("請記住我喜歡茶").startswith("[agent-memory]\n# Memory guide")
    assert Agent().prompt("remember this too") == ""


def test_a_recap_does_not_bring_the_guide():
    (command,) = (each for each in Agent().ask("describe")["commands"] if each["name"] == "memory-recap")
    assert Agent().prompt(command["template"]) == ""


def test_the_guide_command_does_not_bring_the_guide_twice():
    agent = Agent()
    (command,) = (each for each in agent.ask("describe")["commands"] if each["name"] == "memory-guide")
    assert "# Memory guide" in command["template"]
    assert agent.prompt(command["template"]) == agent.prompt("remember x") == ""


@pytest.mark.parametrize(
    "prompt",
    ["Remember that we use pnpm", "forget my name", "From now on use tabs", "記住", "记住这个", "忘記它", "请remember"],
)
@pytest.mark.usefixtures("default_model")
def test_memory_intent(prompt):
    assert shows_memory_intent(prompt)


@pytest.mark.parametrize(
    "prompt", ["fix the memory leak", "add a remember-me box", "fire and forget", "don't forget to lint", "記憶體不足"]
)
def test_no_memory_intent(prompt):
    assert not shows_memory_intent(prompt)


def test_the_summary_carries_the_rules_and_what_was_saved():
    agent = Agent()
    agent.tool("memoryRemember", fact="We use pnpm")
    agent.tool("journalWrite", title="Chose SQLite", body="")
    summary = Agent().ask("compact")
    assert all(text in summary for text in ("Never save secrets", "We use pnpm", "Chose SQLite"))


@pytest.mark.usefixtures("default_model")
def test_an_unexpected_fault_is_a_short_message_and_reaches_doctor(cli):
    reply = Bridge(open_store()).answer({"op": "prompt", "session": "one"})
    assert "agent-memory doctor" in reply["error"]
    assert "opencode prompt: KeyError" in cli("doctor").stdout
