"""Gemini CLI's older format, and situations that the recorded conversation does not have."""

import json
from hashlib import sha256

import pytest

from agent_memory_blocks.base import limits
from support.transcript_turns import only_transcript, told

HEADER = {"sessionId": "s1", "projectHash": sha256(b"/app").hexdigest(), "startTime": "2026-03-01T10:00:00Z"}


def message(key, kind, content, second=0, **fields):
    return {"id": key, "timestamp": f"2026-03-01T10:00:{second:02}Z", "type": kind, "content": content, **fields}


def call(name, output, status="success", **arguments):
    result = [{"functionResponse": {"response": {"output": output}}}]
    return {"id": name, "name": name, "args": arguments, "status": status, "result": result}


FAILED = "Command: pytest\nOutput: 1 failed\nExit Code: 1\nSignal: (none)"
MESSAGES = [
    message("1", "user", "Add prices"),
    message("2", "gemini", "Let me see.", toolCalls=[call("run_shell_command", FAILED, command="pytest")]),
    message("3", "info", "An update is available"),
    message("4", "gemini", "Done."),
]
TOLD = [("prompt", "Add prices"), ("failure", FAILED), ("reply", "Done.")]


@pytest.mark.parametrize("indent", [2, 4, None])
def test_the_older_format_is_one_object_whose_folder_is_known_by_its_hash(indent, write):
    path = write(
        ".gemini/tmp/abc/chats/session-1.json", json.dumps(HEADER | {"messages": MESSAGES}, indent=indent).encode()
    )
    assert told(path) == TOLD
    assert only_transcript(path).folder == ""
    write(".gemini/projects.json", {"projects": {"/other": "other", "/app": "app"}})
    assert only_transcript(path).folder == "/app"


def test_the_older_format_is_read_a_message_at_a_time(write, monkeypatch):
    monkeypatch.setattr(limits, "TRANSCRIPT_RECORD_BYTES", 2_000)
    messages = [message("0", "user", [{"text": "x"}] * 200), *MESSAGES, message("5", "user", "Torn off")]
    path = write("a.json", json.dumps(HEADER | {"messages": messages}, indent=2).encode()[:-20])
    assert told(path, {"oversized records": 1, "damaged records": 1}) == TOLD


def test_a_compaction_or_a_rewind_neither_repeats_nor_removes_anything(write):
    path = write(
        "a.jsonl",
        HEADER,
        *MESSAGES,
        message("5", "user", [{"text": "<state_snapshot>We chose cents.</state_snapshot>"}], 10),
        message("6", "gemini", [{"text": "Got it."}], 10),
        message("7", "user", [{"text": "Add prices"}], 10),
        {"$patch": {"removeIds": ["1", "2"]}},
        message("8", "user", [{"text": "Go on"}], 10),
        {"$rewindTo": "8"},
        {"$set": {"messages": MESSAGES}},
    )
    assert told(path) == [*TOLD[:2], ("summary", "We chose cents."), TOLD[2], ("prompt", "Go on")]


def test_the_users_words_are_told_from_what_surrounds_them(write):
    refused = "Plan rejected. User feedback: Use cents\n\nThe plan is stored at: plan.md"
    attached = ["<hook_context>A note</hook_context>\nFix @a.py", "\n--- Content from referenced files ---", "x = 1"]
    steering = "User steering update:\n<user_input>\nAnd tax\n</user_input>\nInternal instruction: go"
    path = write(
        "a.jsonl",
        HEADER,
        message("1", "user", [{"text": text} for text in attached]),
        message("2", "gemini", "Here is a plan.", toolCalls=[call("exit_plan_mode", refused)]),
        message("3", "user", [{"text": steering}, {"functionResponse": {}}]),
        message("4", "user", "System: Please continue."),
        message("5", "user", "A command's template", displayContent=[{"text": "/review"}]),
    )
    later = [("prompt", text) for text in ("Use cents", "And tax", "/review")]
    assert told(path) == [("prompt", "Fix @a.py"), ("failure", refused), *later]
