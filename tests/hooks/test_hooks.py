"""What hooks tell each host, and how they behave when something is wrong."""

import json
import os
import subprocess
import sys
import time

import filelock
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.sessions.redact import to_log_line
from support import COMMAND, files_under, fill_default_blocks
from support.hook_client import Agent, context_in, recorded, run_hook


def lines_of(values):
    return [line for value in values for line in value.split("\n")]


@pytest.mark.parametrize("filler", ["x", "🎉"])
def test_full_blocks_reach_claude_code_in_pieces_that_each_stand_alone(agent, memory, filler):
    values = fill_default_blocks(memory, filler)
    pieces = [agent.start("startup", "--part", str(part)) for part in (3, 1, 6, 2, 5, 4)]
    assert max(len(piece.encode("utf-16-le")) for piece in pieces) <= 20_000
    assert all("saved data" in piece for piece in pieces if piece)
    assert all(value in "".join(pieces) for value in values)


def test_a_block_that_no_hook_can_carry_is_split_and_the_rest_follows(agent, memory, configure):
    configure(context={"maxChars": 100_000})
    value = "\n".join(f"- fact {n:05} of many" for n in range(3500))
    memory.set("project", value, limit=100_000)
    told = [agent.start("startup", "--part", str(part)) for part in range(1, 7)]
    told += [agent.prompt("go"), *(agent.shell("ls") for _ in range(4))]
    assert max(map(len, told)) <= 10_000
    assert told[-1] == ""
    assert [line for line in lines_of(told) if line.startswith("- fact")] == value.split("\n")


@pytest.mark.parametrize("filler", ["x", "記"])
def test_zcode_gets_everything_within_its_limits(memory, project, filler):
    values, agent = fill_default_blocks(memory, filler), Agent("zcode", project)
    outputs = [agent.send("SessionStart", source="startup"), agent.send("UserPromptSubmit", prompt="remember this")]
    outputs += [agent.send("PostToolUse", tool_name="Bash", tool_use_id=n) for n in "abc"]
    told = list(map(context_in, outputs))
    assert max(len(output.encode()) for output in outputs) <= 32_768
    assert max(map(len, told)) <= 24_000
    assert all(value in "".join(told) for value in values)
    assert "agent-memory call" in told[0]


def test_zcode_in_its_own_spelling_is_captured_and_reminded_after_compaction(memory, project):
    def send(name, **fields):
        return context_in(run_hook("zcode", {"hookEventName": name, "sessionId": "z", "cwd": str(project), **fields}))

    first = send("SessionStart", source="startup")
    assert send("SessionStart", source="resume") == first
    send("UserPromptSubmit", prompt="Add prices to the cart")
    send("PostToolUseFailure", toolName="Bash", toolInput={"command": "make"}, toolCallId="1", error="No rule")
    assert send("Stop", responseText="Stuck on make.", responsePreview="Stuck") == ""
    memory.remember("Likes tea")
    told = send("SessionStart", source="compact")
    assert all(
        text in told for text in ("Likes tea", "Goal: Add prices to the cart", "Stuck on make.", "make: No rule")
    )


def test_zero_gets_global_blocks_from_its_guideline_and_the_rest_with_a_tool_result(memory, cli, user, project, put):
    def send(event, session="z", **fields):
        return run_hook("zero", {"event": event, "sessionId": session, "cwd": str(project), **fields})

    guideline = put(user / ".config/zero/ZERO.md", "Be brief.\n")
    cli("install", "zero")
    memory.remember("Likes tea")
    memory.remember("We use pnpm", scope="project")
    text = guideline.read_text(encoding="utf-8")
    assert text.startswith("Be brief.\n")
    assert "Likes tea" in text
    assert "pnpm" not in text
    assert send("sessionStart") == send("beforeTool", tool="bash", toolCallId="1", args={"command": "make"}) == ""
    told = send("afterTool", tool="bash", toolCallId="1", status="error")
    assert "We use pnpm" in told
    assert "Likes tea" not in told
    assert "Never save" not in told
    assert send("afterTool", tool="write_file", toolCallId="2", status="ok", changedFiles=["a.py"]) == ""
    assert memory.session_handoff().files == ["a.py"]
    assert memory.session_handoff().open_failures == ["make: failed"]

    put("memory/human.md", "Typed by hand\n" + "- 記住這個事實\n" * 500)
    send("sessionStart", "next")
    assert send("afterTool", "next", tool="bash").count("記住這個事實") == 500
    assert len(guideline.read_bytes()) <= 8192
    cli("purge", "Typed by hand", "--yes")
    assert b"Typed by hand" not in guideline.read_bytes()
    cli("uninstall", "zero")
    assert guideline.read_bytes() == b"Be brief.\n"


def test_nothing_is_said_when_nothing_applies(agent):
    assert agent.start() == Agent("claude-code", agent.folder, "two").start()
    assert agent.start("resume") == agent.start("startup", "--part", "2") == ""
    assert agent.prompt("fix the tests") == agent.shell("ls") == agent.send("SessionEnd") == ""


def test_the_summariser_gets_plain_text_and_the_next_start_does_not_repeat_it(agent):
    agent.start()
    agent.turn("Add prices to the cart", "Done.")
    told = agent.send("PreCompact", trigger="auto")
    assert told.startswith("[agent-memory]")
    assert "Goal: Add prices to the cart" in told
    assert "Goal:" not in agent.start("compact")


def test_a_tool_hook_loads_nothing_costly(agent, project):
    agent.start()
    for name in ("PreToolUse.Bash", "PostToolUse.Edit"):
        payload = json.dumps(recorded("claude-code", name, cwd=str(project))).encode()
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], "hook", "claude-code"]
        # The list goes straight to the descriptor.
        listed = subprocess.run(command, input=payload, capture_output=True, check=True).stderr.decode()
        loaded = {line.rpartition("|")[2].strip() for line in listed.splitlines()}
        assert "agent_memory_blocks.sessions.log" in loaded
        assert loaded.isdisjoint({"pydantic", "typer", "numpy", "filelock", "typing", "hashlib", "dataclasses"})
        ours = {name for name in loaded if name.startswith("agent_memory_blocks.")}
        assert {name.split(".")[1] for name in ours} <= {
            "base",
            "cli",
            "context",
            "hooks",
            "hosts",
            "service",
            "sessions",
            "shell",
        }
        assert "agent_memory_blocks.hosts.codex" not in ours


@pytest.mark.parametrize("data", [b"", b"{nope", b"[1]", b"\xff\xfe\0", b"[" * 100_000], ids=len)
@pytest.mark.usefixtures("default_model")
def test_bad_input_is_silent_and_reaches_doctor(data, cli):
    assert run_hook("claude-code", data) == ""
    assert "claude-code hook: it" in cli("doctor").stdout


@pytest.mark.parametrize("arguments", [["nohost"], ["codex", "--part", "x"], ["codex", "--what"], []])
def test_bad_arguments_never_block(arguments, agent):
    payload = json.dumps(agent.payload("UserPromptSubmit", prompt="hi")).encode()
    done = subprocess.run([*COMMAND, "hook", *arguments], input=payload, capture_output=True)
    assert done.returncode == 0
    assert done.stdout == b""
    assert (b"no host" in done.stderr) == ("codex" not in arguments)


@pytest.mark.usefixtures("default_model")
def test_an_input_that_never_ends_does_not_hold_the_host(cli):
    with subprocess.Popen([*COMMAND, "hook", "gemini"], stdin=subprocess.PIPE) as hook:
        assert hook.wait(30) == 0
    assert "its input did not end" in cli("doctor").stdout


@pytest.mark.parametrize("fault", ["settings", "cache", "state", "locks"])
@pytest.mark.usefixtures("default_model")
def test_the_agent_still_gets_its_blocks_when_something_is_broken(fault, agent, memory, put, cli):
    memory.remember("Likes tea")
    memory.recall("tea")
    agent.shell("ls")
    paths, locks = Paths(), []
    if fault == "settings":
        put("agent-memory.json", "{nope")
    elif fault == "cache":
        for path in filter(os.path.isfile, paths.cache.rglob("*")):
            path.write_bytes(os.urandom(5000))
    elif fault == "state":
        paths.sessions.rename(paths.state / "away")
        paths.sessions.write_bytes(b"")
    else:
        locks = [
            filelock.FileLock(path) for path in (paths.lock, paths.history_lock, paths.sessions.with_suffix(".lock"))
        ]
        [lock.acquire() for lock in locks]
    assert "Likes tea" in agent.start()
    agent.turn("Why is checkout slow?", "An index was missing.")
    [lock.release() for lock in locks]
    if fault == "state":
        assert "claude-code Stop: The file system refused" in cli("doctor", expect=1).stdout
    elif fault == "settings":
        assert not any(b"An index was missing" in data for data in files_under(paths.sessions).values())
    else:
        assert memory.session_history("one").turns[-1].reply == "An index was missing."


@pytest.mark.skipif(sys.platform == "win32", reason="process groups")
def test_no_process_is_left_behind(agent):
    for name in ("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"):
        with subprocess.Popen([*COMMAND, "hook", "claude-code"], stdin=subprocess.PIPE, start_new_session=True) as hook:
            hook.communicate(json.dumps(agent.payload(name, prompt=str(time.time()))).encode())
        with pytest.raises(ProcessLookupError):
            os.killpg(hook.pid, 0)


KEYS = "tool_input tool_response command file_path error content stdout todos prompt cwd agent_id llm_request messages"
VALUES = st.recursive(
    st.none() | st.integers() | st.text(st.characters(), max_size=8) | st.sampled_from([".env", " ", "~x", "a=b .env"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=5),
)


@settings(max_examples=400)
@given(st.data(), st.dictionaries(st.sampled_from(KEYS.split()), VALUES))
def test_a_payload_of_any_shape_gives_a_line_for_the_log(project, data, fields):
    host = data.draw(st.sampled_from(all_hosts()))
    names = {"hook_event_name": list(host.events), "tool_name": ["Bash", "Edit", "TodoWrite", "Agent", "x"]}
    payload = fields | {key: data.draw(st.sampled_from(values)) for key, values in names.items()}
    if event := host.parse(payload):
        assert json.dumps(to_log_line(event, Secrets(), [], project), ensure_ascii=False).encode()
