"""What the readers of transcripts give, in forms that are easy to compare."""

import json
import tempfile
from collections import Counter
from pathlib import Path

from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import to_log_line
from agent_memory_blocks.transcripts.find import at_path
from support.past_conversations import PROMPT, REPLY


def events_of(transcript, skipped=None):
    """Checks what holds for all events, and that exactly `skipped` was left out."""
    counts = Counter()
    events = list(transcript.events(counts))
    assert counts == (skipped or {})
    assert events == list(transcript.events(Counter()))
    assert len({event.id for event in events}) == len(events)
    assert all(len(event.id) == 16 and event.time and event.session == transcript.session for event in events)
    return events


def only_transcript(path):
    skipped = Counter()
    (transcript,) = at_path(path, skipped)
    assert not skipped
    return transcript


def told(path, skipped=None):
    """The kind and the text of each event in the only transcript at a path, except for the starts of calls."""
    return [(event.kind, event.text) for event in events_of(only_transcript(path), skipped) if event.kind != "call"]


def session_of(transcript, root):
    """The session that its events make when they are logged."""
    lines = [to_log_line(event, Secrets(), (), root) for event in events_of(transcript)]
    header = {"session": transcript.session, "host": transcript.host}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.jsonl")
        path.write_text("".join(json.dumps(line) + "\n" for line in [header, *lines]), encoding="utf-8")
        return read_session(path)


def check_held_conversation(transcript, project):
    """That the transcript has all of `hold_conversation`, with its subagent."""
    assert Path(transcript.folder) == project
    turn, subagent = session_of(transcript, project).turns
    assert (turn.prompt, turn.reply, turn.files, turn.commands) == (PROMPT, REPLY, ["cart.py"], ["ls missing"])
    assert [call.status for call in turn.calls] == ["failed", "ok", "ok"]
    assert turn.calls[0].has_exit_status
    assert turn.failures == ["ls missing: ls: cannot access 'missing': No such file or directory"]
    assert (subagent.parent, subagent.prompt, subagent.reply) == (turn.id, "List the files", "Report.")
    assert transcript.started <= turn.time <= subagent.time <= transcript.updated
