"""What Claude Code writes in situations that the recorded conversation does not have."""

import itertools

from support.transcript_turns import events_of, only_transcript, session_of, told

NUMBERS = itertools.count()
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nUse pnpm"


def entry(kind, **fields):
    common = {"sessionId": "s1", "uuid": f"u{next(NUMBERS)}", "timestamp": "2026-03-01T10:00:00Z", "cwd": "/app"}
    return common | {"type": kind, **fields}


def user_says(content, **fields):
    return entry("user", message={"content": content}, **fields)


def model_says(text, model="m", **fields):
    return entry("assistant", message={"model": model, "content": [{"type": "text", "text": text}]}, **fields)


def call(call_id, name, **arguments):
    return entry(
        "assistant", message={"content": [{"type": "tool_use", "id": call_id, "name": name, "input": arguments}]}
    )


def result(call_id, text, *, failed=False, **details):
    part = {"type": "tool_result", "tool_use_id": call_id, "content": text, "is_error": failed}
    return user_says([part], toolUseResult=details)


def queued(text, mode="prompt"):
    return entry("attachment", attachment={"type": "queued_command", "prompt": text, "commandMode": mode})


def test_only_the_users_words_are_prompts_and_only_the_models_last_text_is_a_reply(write):
    parts = ["<system-reminder>Be brief.</system-reminder>", "[agent-memory]\nA note\n[/agent-memory]", "Add prices"]
    path = write(
        "a.jsonl",
        user_says("<command-name>/model</command-name>"),
        user_says("<local-command-stdout>Set</local-command-stdout>"),
        first := user_says([*({"type": "text", "text": text} for text in parts), {"type": "image"}]),
        model_says("Let me see."),
        call("1", "Bash", command="npm i"),
        result("1", REFUSED, failed=True),
        call("2", "Bash", command="pnpm i"),
        result("2", "ok"),
        queued("And tax too"),
        queued("A task ended", "task-notification"),
        entry("attachment", attachment={"type": "hook_additional_context", "content": ["A note"]}),
        model_says("Both are in."),
        model_says("Something broke", "<synthetic>"),
        user_says("Finished", origin={"kind": "task-notification"}),
        model_says("The task is done."),
        first,
        user_says("Of a subagent", isSidechain=True),
        user_says(
            "<command-message>review</command-message>\n<command-name>/review</command-name><command-args>cart</command-args>"
        ),
        user_says("The command's template", isMeta=True),
        model_says("Looks fine."),
        user_says("[Request interrupted by user]"),
    )
    assert told(path) == [
        ("prompt", "Add prices"),
        ("failure", REFUSED),
        ("prompt", "Use pnpm"),
        ("result", "ok"),
        ("prompt", "And tax too"),
        ("reply", "Both are in."),
        ("reply", "The task is done."),
        ("prompt", "/review cart"),
        ("reply", "Looks fine."),
    ]


def test_tasks_summaries_and_background_commands(write, project):
    summary = "This session is being continued from a previous conversation.\n\nSummary:\nWe chose cents.\n\n"
    path = write(
        "a.jsonl",
        user_says("Add prices"),
        *(call("1", "TaskCreate"), result("1", "Created", task={"id": "1", "subject": "Add tax"})),
        *(call("2", "TaskCreate"), result("2", "Created", task={"id": "2", "subject": "Add tests"})),
        *(call("3", "TaskUpdate", taskId="1", status="completed"), result("3", "Updated")),
        *(call("4", "Bash", command="make"), result("4", "", stdout="", backgroundTaskId="b")),
        user_says(summary + "If you need specific details from before compaction, read on.", isCompactSummary=True),
    )
    session = session_of(only_transcript(path), project)
    assert (session.tasks, session.summary) == ({"2": "Add tests"}, "We chose cents.")
    assert not session.turns[0].calls[-1].has_finished


def test_each_of_parallel_subagents_gets_its_own_prompt_even_if_interrupted_or_gone(write, project):
    for agent in "ab":
        inside = {"isSidechain": True, "agentId": agent}
        write(f"s1/subagents/agent-{agent}.jsonl", user_says(f"Task {agent}", **inside), model_says(agent, **inside))
    write("s1/subagents/agent-a.meta.json", {"toolUseId": "a"})
    path = write(
        "s1.jsonl",
        user_says("Look around"),
        *(call(name, "Agent", prompt=f"Task {name}", subagent_type="Explore") for name in "xabc"),
        result("x", "No such agent", failed=True),
        result("c", "c", agentId="c"),
        result("b", "Report", agentId="b"),
        result("a", "Interrupted", failed=True),
    )
    _, *subagents = session_of(only_transcript(path), project).turns
    assert [(turn.agent, turn.prompt, turn.reply) for turn in subagents] == [
        ("Explore", f"Task {each}", each) for each in "cba"
    ]


def test_a_resumed_copy_has_the_id_of_its_file_and_keeps_its_prompts_ids(write):
    session, prompt = "0" * 8 + "-0000" * 3 + "-" + "0" * 12, user_says("Add prices")
    original = only_transcript(write("a.jsonl", prompt))
    copy = only_transcript(write(f"projects/app/{session}.jsonl", prompt, user_says("Go on", sessionId=session)))
    assert (original.session, copy.session) == ("s1", session)
    assert events_of(copy)[0].id == events_of(original)[0].id


def test_a_text_that_was_cut_inside_a_character_is_kept(write):
    assert told(write("a.jsonl", user_says("Add prices \ud83d"))) == [("prompt", "Add prices \ud83d")]
