"""Qwen Code, Copilot CLI, Cursor and VS Code, and the hook lines that the last three borrow.

The payloads of the first two were recorded. Those of Cursor and VS Code follow their docs and sources.
"""

import json
import os
import subprocess
import threading

import pytest

from support.hook_client import context_in, recorded, run_hook
from support.mcp_client import connect

IN_COPILOT = {"COPILOT_CLI": "1"}
posix_lines = pytest.mark.skipif(os.name == "nt", reason="runs the installed lines with sh")


def cursor(event, project, **fields):
    common = {"conversation_id": "c1", "generation_id": "g1", "cursor_version": "3.20", "transcript_path": None}
    return {"hook_event_name": event, "workspace_roots": [str(project)], **common, **fields}


def vscode(event, project, **fields):
    transcript = project.parent / "workspaceStorage/1/GitHub.copilot-chat/transcripts/v1.jsonl"
    common = {"timestamp": "2026-06-03T10:30:00.000Z", "session_id": "v1", "transcript_path": str(transcript)}
    return {"hook_event_name": event, "cwd": str(project), **common, **fields}


def only_session(memory):
    (session,) = memory.session_history().sessions
    return session.host, memory.session_history(session.id).turns


def outputs_of(files, event, payload, **variables):
    """Run every line for an event, as a host does that knows neither `args` nor matchers. Silent ones are left out."""
    items = [item for path in files for item in json.loads(path.read_bytes())["hooks"].get(event, [])]
    lines = [entry.get("bash") or entry["command"] for item in items for entry in item.get("hooks", [item])]
    assert lines
    options = {"input": json.dumps(payload), "env": os.environ | variables, "capture_output": True, "encoding": "utf-8"}
    outputs = [subprocess.run(["sh", "-c", line], check=True, **options).stdout for line in lines]
    return [json.loads(output) for output in outputs if output]


def test_a_cursor_session_gets_memory_and_rules_and_is_captured(memory, project, user, monkeypatch):
    memory.remember("We use pnpm", scope="project")
    memory.note("Money is cents", "Store money amounts as integer cents.")
    memory.note("Ask", "The reason to ask.", action="ask", commands=["git push"])
    memory.note("Keep", "The reason to keep.", action="deny", paths=["src/keep.txt"])
    memory.note("Mind", "The thing to mind.", action="note", commands=["pytest"])
    monkeypatch.chdir(user)  # it starts a user's hooks outside the workspace

    def send(event, **fields):
        return json.loads(
            run_hook("cursor", b"\xef\xbb\xbf" + json.dumps(cursor(event, project, **fields)).encode()) or "{}"
        )

    assert "We use pnpm" in send("sessionStart")["additional_context"]
    prompted = send("beforeSubmitPrompt", prompt="Store money amounts as integer cents ★")
    assert prompted["continue"] is True
    assert "Money is cents" in prompted["additional_context"]
    for tool, arguments, reason in (
        ("Shell", {"command": "git push", "cwd": ""}, "The reason to ask."),
        ("Shell", {"command": "rm keep.txt", "working_directory": str(project / "src")}, "The reason to keep."),
        ("Delete", {"file_path": str(project / "src/keep.txt")}, "The reason to keep."),
    ):
        denied = send("preToolUse", tool_name=tool, tool_input=arguments, cwd="")
        assert denied["permission"] == "deny"
        assert reason in denied["agent_message"]
    tests = {"tool_name": "Shell", "tool_input": {"command": "pytest"}, "tool_use_id": "t1"}
    assert send("preToolUse", **tests) == {}
    after = send("postToolUse", **tests, tool_output=json.dumps({"exitCode": 1, "stdout": "1 failed"}))
    assert "The thing to mind." in after["additional_context"]
    send("postToolUseFailure", tool_name="Shell", tool_input={"command": "make"}, error_message="Timed out")
    refused = {"failure_type": "permission_denied", "error_message": "Rejected"}
    send("postToolUseFailure", tool_name="Shell", tool_input={"command": "git push"}, **refused)
    send("postToolUse", tool_name="Write", tool_input={"file_path": str(project / "cart.py")}, tool_output="{}")
    send("preToolUse", tool_name="Task", tool_input={"prompt": "List the files"})
    subagent = {"subagent_type": "explore", "task": "List the files"}
    assert send("subagentStart", **subagent, subagent_id="s1", parent_conversation_id="c1") == {}
    send("subagentStop", **subagent, summary="Report.")
    send("afterAgentResponse", text="One test fails.")
    host, (turn, child) = only_session(memory)
    assert (host, turn.reply, turn.files) == ("cursor", "One test fails.", ["cart.py"])
    assert turn.failures == ["pytest: 1 failed", "make: Timed out"]
    assert (child.parent, child.prompt, child.reply) == (turn.id, "List the files", "Report.")
    assert send("preCompact", trigger="auto") == {}
    assert "We use pnpm" in send("beforeSubmitPrompt", prompt="go on")["additional_context"]


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("run_in_terminal", {"command": "rm keep.txt", "isBackground": False}),
        ("create_file", {"filePath": "keep.txt", "content": ""}),
        ("replace_string_in_file", {"filePath": "keep.txt"}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "other.txt"}, {"filePath": "keep.txt"}]}),
        ("editFiles", {"files": ["keep.txt"]}),
        ("apply_patch", {"input": "*** Begin Patch\n*** Delete File: keep.txt\n*** End Patch"}),
    ],
)
def test_rules_know_the_tools_of_vs_code(tool, arguments, memory, project):
    memory.note("Keep", "Keep it.", action="ask", paths=["keep.txt"])
    output = run_hook("claude-code", vscode("PreToolUse", project, tool_name=tool, tool_input=arguments))
    assert json.loads(output)["hookSpecificOutput"]["permissionDecision"] == "ask"


def test_rules_know_the_tools_of_copilot(memory, project):
    memory.note("Keep", "Keep it.", action="deny", paths=["keep.txt"])
    memory.note("No merge", "Leave it.", action="deny", tools=["mcp__git-hub__merge"])
    for tool, arguments, is_denied in (
        ("Edit", "*** Begin Patch\n*** Delete File: keep.txt\n*** End Patch", True),
        ("Edit", {"command": "str_replace", "path": "keep.txt"}, True),
        ("Edit", {"command": "view", "path": "keep.txt"}, False),
        ("git-hub-merge", {}, True),
    ):
        payload = recorded("copilot", "PreToolUse.Write", cwd=str(project), tool_name=tool, tool_input=arguments)
        assert ('"deny"' in run_hook("copilot", payload)) == is_denied


@posix_lines
def test_vs_code_and_cursor_are_answered_once_whatever_is_installed(memory, cli, user, project):
    memory.remember("Has a cat")
    claude, copilot, own = [], [], []
    for number, (files, arguments, path) in enumerate(
        (
            (claude, ["claude-code", "--project"], project / ".claude/settings.local.json"),
            (claude, ["claude-code"], user / ".claude/settings.json"),
            (copilot, ["copilot", "cursor"], user / ".copilot/hooks/agent-memory.json"),
        )
    ):
        cli("install", *arguments)
        files.append(path)
        started = vscode("SessionStart", project, source="new", session_id=f"v{number}")
        (output,) = outputs_of(claude + copilot, "SessionStart", started)
        assert "Has a cat" in output["hookSpecificOutput"]["additionalContext"]
        started = cursor("sessionStart", project, conversation_id=f"c{number}")
        own = outputs_of([user / ".cursor/hooks.json"], "sessionStart", started) if copilot else []
        (output,) = own + outputs_of(claude, "SessionStart", started)
        assert "Has a cat" in output["additional_context"]
    assert own


def test_vs_code_is_captured_under_its_own_name_with_the_reply_from_its_transcript(memory, project, put):
    stop = vscode("Stop", project, stop_hook_active=False)
    records = [{"type": f"{role}.message", "data": {"content": "Done ★"}} for role in ("user", "assistant")]
    put(stop["transcript_path"], "\n".join(map(json.dumps, records)))
    run_hook("copilot", vscode("UserPromptSubmit", project, prompt="Add prices"), **IN_COPILOT)
    command = {"tool_name": "run_in_terminal", "tool_input": {"command": "ls"}, "tool_use_id": "t1"}
    for _ in range(2):  # it ignores matchers, so both of Claude Code's lines for this event run
        run_hook("claude-code", vscode("PostToolUse", project, **command, tool_response="a.txt"))
    run_hook("copilot", stop)
    host, (turn,) = only_session(memory)
    assert (host, turn.prompt, turn.commands, turn.reply) == ("vscode", "Add prices", ["ls"], "Done ★")


def test_claude_code_started_from_another_hosts_terminal_is_still_claude_code(memory, project):
    payload = recorded("claude-code", "UserPromptSubmit", cwd=str(project), timestamp="2026-06-03T10:30:00.000Z")
    run_hook("claude-code", payload, **IN_COPILOT, VSCODE_PID="1", CURSOR_VERSION="3.20")
    assert only_session(memory)[0] == "claude-code"


def test_copilots_reply_is_taken_when_its_transcript_has_caught_up(memory, project, put):
    stop = recorded("copilot", "Stop", cwd=str(project), transcript_path=str(project.parent / "events.jsonl"))

    def write(reply, time):
        put(
            stop["transcript_path"],
            json.dumps({"type": "assistant.message", "data": {"content": reply}, "timestamp": time}),
        )

    write("The last turn's.", "2000-01-01T00:00:00.000Z")
    run_hook("claude-code", recorded("copilot", "UserPromptSubmit", cwd=str(project)), **IN_COPILOT)
    threading.Timer(0.5, write, ["This turn's.", stop["timestamp"]]).start()
    run_hook("claude-code", stop, **IN_COPILOT)
    host, (turn,) = only_session(memory)
    assert (host, turn.reply) == ("copilot", "This turn's.")


def test_qwen_logs_what_was_typed_and_no_turn_for_the_results_of_tools(memory, project):
    pasted = {"submitted_prompt": "See [Pasted Content 1200 chars]", "prompt": "See the long text"}
    for name, changes in (
        ("UserPromptSubmit", {"prompt": "Add prices\n--- Content from referenced files ---\nx = 1"}),
        ("UserPromptSubmit.continuation", {}),
        ("PostToolUseFailure.run_shell_command", {}),
        ("UserPromptSubmit", pasted),
    ):
        run_hook("qwen", recorded("qwen", name, cwd=str(project), **changes))
    _, (first, second) = only_session(memory)
    assert (first.prompt, second.prompt) == ("Add prices", "See the long text")
    assert first.failures == ["ls missing: ls: cannot access 'missing': No such file or directory"]


def test_gemini_gets_the_standing_context_with_the_first_prompt(memory, project):
    memory.remember("Has a cat")
    assert run_hook("gemini", recorded("gemini", "SessionStart.startup", cwd=str(project))) == ""
    assert "Has a cat" in context_in(run_hook("gemini", recorded("gemini", "BeforeAgent", cwd=str(project))))


def test_vs_code_is_not_left_to_hooks_in_a_folder_that_it_does_not_read(memory, cli, project, tmp_path, monkeypatch):
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path / "elsewhere"))
    memory.remember("Has a cat")
    cli("install", "copilot")
    assert "Has a cat" in run_hook("claude-code", vscode("SessionStart", project))


def test_vs_code_gets_the_tools_from_the_documented_entry(cli):
    cli("install", "copilot")
    with connect(options=["--hooked", "vscode"]) as server:
        assert "memoryRemember" in [tool.name for tool in server.ask("list_tools").tools]
