"""The real OpenCode 1 and 2, judged by what the model receives."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from agent_memory_blocks.tools.registry import DEFAULT_TOOLS
from support.http_server import TOKEN, serving
from support.opencode_rig import eventually, our_processes, said, system
from support.scripted_model import Call, Say

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]

# `opencode run` in version 2 has no way to give a command, so a tool gives one through the host's own API.
TYPIST = """export default { id: "typist", setup: (host) => host.tool.transform((tools) => tools.add({
  name: "typist", description: "Types.", input: { type: "object", properties: {} }, options: { codemode: false },
  execute: async (_, { sessionID }) => {
    await host.session.command({ sessionID, name: "memory-remember", text: "tabs always" })
    return { content: "Typed." }
  },
})).then(() => {}) }"""


def test_what_one_run_saves_the_next_one_knows(opencode, memory):
    turns = opencode.run(
        "Remember that we use pnpm",
        steps=[
            Call("memoryRemember", {"fact": "We use pnpm ★ 記住 🎉", "scope": "project"}),
            Call("journalWrite", {"title": "Amounts are stored as integer cents", "body": "Floats drifted."}),
            Call("memoryGet", {"label": "humn"}),
        ],
    )
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in turns[0]["tools"]}
    assert offered.keys() >= DEFAULT_TOOLS.keys()
    assert offered["memoryRemember"]["required"] == ["fact"]
    assert len(turns) == 4
    assert len({system(turn) for turn in turns}) == 1
    assert "Never save secrets" in system(turns[0])
    assert all("".join(said(turn, "user")).count("# Memory guide") == 1 for turn in turns)
    assert "Did you mean human?" in said(turns[-1], "tool")[-1]
    assert not any("# Memory" in system(request) for request in opencode.model.requests if request not in turns)
    entry = memory.journal_read(memory.journal_search().entries[0].id)
    assert entry.agent == "build"
    assert entry.model == "m"
    assert entry.provider == "scripted"
    assert entry.session_id[:4] == "ses_"

    turns = opencode.run("Add a price field", steps=[Call("journalSearch", {"text": "how do we represent money?"})])
    assert "We use pnpm ★ 記住 🎉" in system(turns[0])
    assert "# Memory guide" not in json.dumps(turns)
    assert "integer cents" in said(turns[-1], "tool")[0]
    assert eventually(lambda: not our_processes())


def test_the_plugin_uses_the_server_that_the_environment_names(opencode, tmp_path, home):
    with serving(AGENT_MEMORY_HOME=str(tmp_path / "served")) as server:
        server.call("memoryRemember", fact="Lives in Oslo")
        opencode.variables |= {"AGENT_MEMORY_URL": server.url, "AGENT_MEMORY_TOKEN": TOKEN}
        turns = opencode.run("Note my drink", steps=[Call("memoryRemember", {"fact": "Likes tea"})])
        assert "Lives in Oslo" in system(turns[0])
        assert "Likes tea" in server.call("memoryGet", label="human")["value"]
        assert "Note my drink" in server.call("sessionHistory")["text"]
    assert not (home / "memory" / "human.md").exists()


def test_a_resumed_session_keeps_its_prefix_and_hears_of_changes(opencode, memory):
    first = opencode.run("Remember my drink", steps=[Call("memoryRemember", {"fact": "Likes tea"})])[-1]
    memory.remember("Lives in Oslo")
    (resumed,) = opencode.run("--continue", "Remember more")
    assert resumed["messages"][: len(first["messages"])] == first["messages"]
    prompt = said(resumed, "user")[-1]
    assert "Lives in Oslo" in prompt
    assert "Likes tea" not in prompt
    assert "# Memory guide" not in prompt


def test_compaction_gets_the_summary_and_refreshes_the_blocks(opencode):
    summary = Say("## Objective\n- Work.\n\n## Next Move\n1. Continue.")
    turns = opencode.run("hello", steps=[Call("memoryRemember", {"fact": "Likes tea"}, tokens=99000), summary])
    (request,) = (each for each in map(json.dumps, opencode.model.requests) if "Saved so far" in each)
    assert "Likes tea" in request.partition("Saved so far")[2][:200]
    assert "Never save secrets" in request.partition("Carry the memory rules")[2]
    assert "Likes tea" not in system(turns[0])
    assert "Likes tea" in system(turns[-1])


def test_slash_commands(opencode):
    def run(name, *words):
        arguments = ["--command", name, *words] if opencode.version == 1 else [" ".join([f"/{name}", *words])]
        return "".join(said(opencode.run(*arguments)[0], "user"))

    prompt = run("memory-remember", "tabs", "always")
    assert "Save the fact below with memoryRemember" in prompt
    assert "\ntabs always" in prompt
    assert run("memory-guide").count("# Memory guide") == 1


def test_a_child_that_dies_is_restarted(opencode, memory):
    def kill_child():
        (child,) = our_processes()
        os.kill(child, signal.SIGKILL)
        assert eventually(lambda: not os.path.exists(f"/proc/{child}"))
        return Call("memoryRemember", {"fact": "Second"})

    turns = opencode.run("hello", steps=[Call("memoryRemember", {"fact": "First"}), kill_child])
    assert said(turns[-1], "tool") == ["Remembered in global/human."] * 2
    assert len({system(turn) for turn in turns}) == 1


def test_the_agent_carries_on_when_our_side_is_broken(opencode, home, cli):
    plugin = home / "plugins/agent-memory-blocks.js"
    plugin.write_bytes(plugin.read_bytes().replace(json.dumps(sys.executable).encode(), b'"/gone/python"'))
    (turn,) = opencode.run("Remember this")
    assert "# Memory" not in system(turn)
    assert "could not start" in cli("doctor", expect=1).stdout


def test_no_process_outlives_a_killed_host(opencode):
    asked, killed = threading.Event(), threading.Event()
    opencode.model.script(lambda: (asked.set(), killed.wait(60), Say("Too late."))[-1])
    command = opencode.command("hello")
    with subprocess.Popen(command, env=opencode.variables, stdin=subprocess.DEVNULL) as host:
        assert asked.wait(120)
        assert our_processes()
        host.kill()
    assert eventually(lambda: not our_processes())
    killed.set()


@pytest.mark.parametrize("opencode", [2], indirect=True)
def test_version_2_runs_a_command_as_its_terminal_ui_does(opencode, put):
    put("plugins/typist.js", TYPIST)
    last = opencode.run("hello", steps=[Call("typist")])[-1]
    assert said(last, "tool") == ["Typed."]
    assert "Save the fact below with memoryRemember" in said(last, "user")[-1]
    assert "\ntabs always" in said(last, "user")[-1]
