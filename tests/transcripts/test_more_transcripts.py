"""Transcripts of Cursor, which follow what others report of it, and the rarer records of Copilot CLI and Qwen Code."""

import json
import re
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from agent_memory_blocks.transcripts.find import on_this_machine
from support import make_repository
from support.transcript_turns import only_transcript, session_of, told


def cursor_message(role, *parts):
    return {
        "role": role,
        "message": {"content": [{"type": "text", "text": part} if isinstance(part, str) else part for part in parts]},
    }


def use(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


def test_cursors_conversation_is_found_in_the_folder_that_its_slug_stands_for(user, write, cli):
    project = make_repository(user / "my.work" / "web-shop")
    (user / "my" / "work").mkdir(parents=True)
    folder = f".cursor/projects/{re.sub('[^A-Za-z0-9]+', '-', str(project)).strip('-')}/agent-transcripts/c1"
    stamp = "<timestamp>Tuesday, Aug 4, 2026, 12:28 PM (UTC+5:30)</timestamp>"
    write(
        f"{folder}/c1.jsonl",
        cursor_message("user", f"{stamp}\n<user_query>\nAdd prices\n</user_query>"),
        cursor_message("assistant", "Looking.", use("Shell", command="pytest"), use("Task", prompt="List the files")),
        cursor_message("user", "<system_notification>Done</system_notification>"),
        cursor_message("assistant", use("StrReplace", path=str(project / "cart.py"))),
        cursor_message("assistant", "Prices are in.\n\n[REDACTED]"),
        {"type": "turn_ended", "status": "success"},
    )
    report = cursor_message("assistant", "Report.")
    write(f"{folder}/subagents/s1.jsonl", cursor_message("user", "<user_query>List the files</user_query>"), report)
    (transcript,) = on_this_machine(Counter())
    assert (transcript.host, transcript.session, Path(transcript.folder)) == ("cursor", "c1", project)
    turn, subagent = session_of(transcript, project).turns
    assert (turn.prompt, turn.reply, turn.commands, turn.files) == (
        "Add prices",
        "Prices are in.",
        ["pytest"],
        ["cart.py"],
    )
    assert not turn.calls[0].has_finished
    assert turn.time == datetime(2026, 8, 4, 6, 58, tzinfo=UTC).timestamp()
    assert (subagent.parent, subagent.prompt, subagent.reply) == (turn.id, "List the files", "Report.")
    assert json.loads(cli("init", "--yes", "--json", cwd=project).stdout)["found"][0]["conversations"] == {"cursor": 1}


def copilot_record(kind, **data):
    return {"type": kind, "data": data, "id": json.dumps(data), "timestamp": "2026-06-03T10:30:00.000Z"}


def test_copilots_own_messages_and_hook_text_are_left_out_and_a_refusal_is_the_users(user, write):
    hooked = "a.txt\n<shellId: 0 completed with exit code 0>\n\n"
    hooked += 'Tool "bash" succeeded. Additional guidance from postToolUse hooks:\nA note'
    refused = "Denied by user via preToolUse hook prompt: Ask. The user provided the following feedback: Use make"
    write(
        "events.jsonl",
        copilot_record("session.start", sessionId="s1"),
        copilot_record("user.message", content="Build it", transformedContent="Build it, with a note"),
        copilot_record("user.message", content="A skill's text", source="skill-build"),
        copilot_record("tool.execution_start", toolCallId="1", toolName="bash", arguments={"command": "ls"}),
        copilot_record("tool.execution_complete", toolCallId="1", success=True, result={"content": hooked}),
        copilot_record("tool.execution_start", toolCallId="2", toolName="bash", arguments={"command": "gcc"}),
        copilot_record("tool.execution_complete", toolCallId="2", success=False, error={"message": refused}),
        copilot_record("session.compaction_complete", summaryContent="So far."),
    )
    assert told(user / "events.jsonl") == [
        ("prompt", "Build it"),
        ("result", "a.txt"),
        ("failure", refused),
        ("prompt", "Use make"),
        ("summary", "So far."),
    ]
    write("editor.jsonl", copilot_record("session.start", sessionId="s2", vscodeVersion="1.120.0"))
    assert only_transcript(user / "editor.jsonl").host == "vscode"


def test_only_what_was_typed_is_a_prompt_in_qwen(user, write):
    def message(number, *texts, **fields):
        content = {"role": "user", "parts": [{"text": text} for text in texts]}
        return {"uuid": str(number), "sessionId": "s1", "type": "user", "message": content, **fields}

    summary = {"compressedHistory": [{"role": "user", "parts": [{"text": "So far."}]}]}
    write(
        "chat.jsonl",
        message(1, "Add prices", "<qwen:user-prompt-submit-context>\nA note\n</qwen:user-prompt-submit-context>"),
        message(2, "Check the build", subtype="cron"),
        message(
            3, "[Sent mid-turn] In cents", subtype="mid_turn_user_message", systemPayload={"displayText": "In cents"}
        ),
        {"type": "system", "subtype": "chat_compression", "systemPayload": summary},
    )
    assert told(user / "chat.jsonl") == [("prompt", "Add prices"), ("prompt", "In cents"), ("summary", "So far.")]


def test_init_takes_copilots_instruction_file(project, write, cli, memory):
    write(project / ".github/copilot-instructions.md", b"- Use pnpm\n")
    cli("init", "--yes")
    assert "Use pnpm" in memory.context()
