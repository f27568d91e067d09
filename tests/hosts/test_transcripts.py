"""What the real hosts leave on disk, as the readers of transcripts see it.

With RECORD_TRANSCRIPTS=1, this also replaces the recordings in tests/data/transcripts/.
"""

import os
from collections import Counter

import pytest

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.transcripts.find import on_this_machine
from support.past_conversations import HOSTS, PROMPT, hold_conversation, record
from support.scripted_model import Say
from support.transcript_turns import check_held_conversation, events_of, session_of

pytestmark = pytest.mark.slow


def found():
    skipped = Counter()
    transcripts = {transcript.session: transcript for transcript in on_this_machine(skipped)}
    assert not skipped
    return transcripts


def fork_arguments(host, session):
    """A host with no option here only resumes."""
    options = {"claude-code": ["--fork-session"], "opencode": ["--fork"]}
    return ["fork", session] if host.name == "codex" else [*host.resume, *options.get(host.name, [])]


@pytest.mark.parametrize("name", HOSTS)
def test_a_conversation_is_read_and_its_fork_is_read_as_the_hooks_capture_it(name, user, project, cli):
    host = hold_conversation(name, user, project, delegate=True)
    if os.environ.get("RECORD_TRANSCRIPTS"):
        record(name, user)
    (original,) = found().values()
    assert original.host == host.name
    check_held_conversation(original, project)
    first_prompt = events_of(original)[0]

    cli("install", host.name)
    host.approve()
    steps = [host.shell("ls absent"), host.create("tax.py"), Say("Tax is in.")]
    host.run(*fork_arguments(host, original.session), "Now add the tax", steps=steps)
    (captured,) = (session for session in map(read_session, Paths().sessions.rglob("*.jsonl")) if session.turns)
    fork = found()[captured.id]
    assert (fork.session == original.session) == (name in ("gemini", "qwen", "copilot"))
    live, read = captured.turns[-1], session_of(fork, project).turns[-1]
    for field in ("prompt", "reply", "files", "commands", "failures"):
        assert getattr(read, field) == getattr(live, field) != []
    assert abs(read.time - live.time) < 60
    # A fork in Codex refers to its original, and copies nothing.
    copies = [(event.id, event.time) for event in events_of(fork) if event.text == PROMPT]
    assert copies == ([] if name == "codex" else [(first_prompt.id, first_prompt.time)])
