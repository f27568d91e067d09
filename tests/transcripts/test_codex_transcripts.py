"""The older forms of Codex's rollouts, and situations that the recorded conversation does not have."""

import json
from collections import Counter

import pytest

from agent_memory_blocks.hosts.event import EXIT_STATUS_KNOWN
from agent_memory_blocks.transcripts.find import at_path
from support.transcript_turns import events_of, only_transcript, told

EARLY, LATE = "2026-03-01T10:00:00Z", "2026-03-02T10:00:00Z"
EARLY_SECONDS = 1_772_359_200
PATCH = "*** Begin Patch\n*** Update File: cart.py\n*** End Patch"


def line(outer, **payload):
    return {"timestamp": EARLY, "type": outer, "payload": payload}


def header(session="s1", **fields):
    return line("session_meta", **{"id": session, "timestamp": EARLY, "cwd": "/app"} | fields)


def event(kind, **fields):
    return line("event_msg", type=kind, **fields)


def call(call_id, name, **arguments):
    return line("response_item", type="function_call", call_id=call_id, name=name, arguments=json.dumps(arguments))


def output(call_id, text):
    return line("response_item", type="function_call_output", call_id=call_id, output=text)


def results(path):
    events = (each for each in events_of(only_transcript(path)) if each.kind in ("result", "failure"))
    return [(each.kind, each.command or each.files, each.text, each.detail == EXIT_STATUS_KNOWN) for each in events]


def test_older_events_give_prompts_replies_and_summaries(write):
    from_editor = "# Context from my IDE setup:\n\n## Open tabs:\n- a.py\n\n## My request for Codex:\n"
    path = write(
        "a.jsonl",
        header(),
        line("response_item", type="message", role="user", content=[{"text": "Add prices"}]),
        event("user_message", message="Add prices"),
        event("agent_message", message="Prices are in."),
        event("user_message", message=from_editor),
        event("user_message", message="Go on"),
        event("user_message", message="Go on"),
        line("compacted", message="Another language model started to solve this problem:\nWe chose cents."),
        event("error", message="Out of tokens"),
    )
    prompts = [("prompt", "Go on")] * 2
    assert told(path) == [
        ("prompt", "Add prices"),
        ("reply", "Prices are in."),
        *prompts,
        ("summary", "We chose cents."),
    ]


def test_each_form_of_a_call_has_its_command_or_files_and_its_status(write):
    ran = {"type": "CommandExecution", "id": "8", "command": ["sh", "-c", "mypy"], "cwd": "file:///C:/my%20app"}
    path = write(
        "a.jsonl",
        header(),
        call("1", "shell", command=["bash", "-lc", "pytest"]),
        output("1", json.dumps({"output": "1 failed", "metadata": {"exit_code": 1}})),
        call("2", "shell_command", command="ls"),
        output("2", "Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1"),
        call("3", "shell", command=["apply_patch", PATCH]),
        output("3", "apply_patch verification failed"),
        line("response_item", type="custom_tool_call", call_id="4", name="apply_patch", input=PATCH),
        line("response_item", type="custom_tool_call_output", call_id="4", output="Success"),
        event("patch_apply_end", call_id="4", success=True, changes={"/app/cart.py": {}}),
        call("5", "exec_command", cmd="make"),
        output("5", "Chunk ID: a\nProcess running with session ID 7\nOutput:\nbuilding\n"),
        call("6", "write_stdin", session_id=7),
        output("6", "Chunk ID: b\nProcess exited with code 2\nOutput:\nerror"),
        call("7", "shell", command=["rm", "a b"]),
        output("7", "exec command rejected by user"),
        line("response_item", type="custom_tool_call", call_id="9", name="exec", input="run()"),
        output("9", "What the script printed"),
        event("item_completed", item=ran | {"exit_code": 0, "aggregated_output": "Success"}),
    )
    assert results(path) == [
        ("failure", "pytest", "1 failed", True),
        ("result", "ls", "Exit code: 1", True),
        ("failure", ["cart.py"], "apply_patch verification failed", False),
        ("result", ["cart.py"], "Success", False),
        ("failure", "make", "building\nerror", True),
        ("failure", "rm 'a b'", "exec command rejected by user", False),
        ("result", "mypy", "Success", True),
    ]
    assert events_of(only_transcript(path))[-1].cwd.endswith("C:/my app")


def test_the_earliest_rollouts_have_no_events_and_no_times(write):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"text": text}]}

    path = write(
        "a.jsonl",
        {"id": "s1", "timestamp": EARLY, "instructions": None},
        {"record_type": "state"},
        message("user", "<environment_context>\n<cwd>/app</cwd>\n</environment_context>"),
        message("user", "Add prices"),
        call("1", "shell", command=["ls"])["payload"],
        output("1", "cart.py")["payload"],
        message("assistant", "Done."),
    )
    assert only_transcript(path).folder == "/app"
    assert told(path) == [("prompt", "Add prices"), ("result", "cart.py"), ("reply", "Done.")]


TURN = [event("task_started", turn_id="t1", started_at=EARLY_SECONDS), event("user_message", message="Add prices")]


def test_a_fork_that_stamps_its_copies_anew_keeps_their_ids_and_times(write):
    original = only_transcript(write("a.jsonl", header(), *TURN))
    lines = [header("s2", forked_from_id="s1", timestamp=LATE), header(), *TURN]
    lines += [event("task_started", turn_id="t2"), event("user_message", message="Go on")]
    fork = only_transcript(write("b.jsonl", *(each | {"timestamp": LATE} for each in lines)))
    (prompt,), (copy, own) = events_of(original), events_of(fork)
    assert (fork.session, fork.started) == ("s2", original.started)
    assert (copy.id, copy.time, own.time) == (prompt.id, prompt.time, prompt.time + 86_400)


@pytest.mark.parametrize(
    "started",
    [
        output("1", '{"agent_id": "s2"}'),
        event(
            "item_completed", item={"type": "SubAgentActivity", "id": "1", "kind": "started", "agent_thread_id": "s2"}
        ),
    ],
)
def test_a_subagent_is_read_without_the_turns_that_it_inherits_and_a_review_is_no_conversation(started, write, user):
    spawn = {"subagent": {"thread_spawn": {"parent_thread_id": "s1"}}}
    own = [
        event("task_started", turn_id="t2"),
        event("user_message", message="List"),
        event("agent_message", message="a"),
    ]
    write("all/child", header("s2", source=spawn), header(), *TURN, *own)
    review = write("all/review", header("s3", source={"subagent": "review"}), *own)
    write("all/parent", header(), *TURN, call("1", "spawn_agent"), started)
    inside = [("subagent_start", ""), ("prompt", "List"), ("subagent_stop", "a")]
    assert told(user / "all") == [("prompt", "Add prices"), *inside, ("result", "")]
    assert list(at_path(review, Counter())) == []
