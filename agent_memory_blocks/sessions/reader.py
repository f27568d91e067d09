"""Read a session's log, and group its events into turns."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from agent_memory_blocks.hosts.event import EXIT_STATUS_KNOWN, NOT_FINISHED, tool_family
from agent_memory_blocks.hosts.messages import typed_text
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.turns import Commit, Session, Turn

# The line that `git commit` prints, such as `[main 1a2b3c4] Fix the parser`. The groups are the hash and the subject.
_COMMIT_OUTPUT = re.compile(r"^\[.+? (?:\(root-commit\) )?([0-9a-f]{7,64})\] (.*)", re.MULTILINE)
_TEXT_KEYS = ("kind", "id", "agent", "detail", "tool", "call", "command", "text", "branch")
# The kinds of event with which `_Reader.add_event` may begin a turn.
_TURN_EVENTS = ("prompt", "reply", "call", "result", "failure", "commit", "subagent_start", "subagent_stop")


class _Reader:
    """Fills in a Session from the events of its log, one event at a time."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_exit_status = session.host not in HOST_NAMES or get_host(session.host).reports_exit_status
        self._turn_ids: set[str] = set()
        self._current_turns: dict[str, Turn] = {}
        """The latest turn of each subagent, by its id. The key of the main conversation is the empty string."""
        self._open_calls: dict[str, tuple[Call, Turn]] = {}
        """The tool calls that have no result yet, each with the turn that it belongs to."""
        self._subagent_prompts: list[str] = []
        """The prompts of the subagents that have been requested but have not started yet, oldest first."""

    def _begin_turn(self, line: dict[str, Any]) -> Turn:
        turn = Turn(f"{self._session.id}#{line['id'][:6]}", line["time"])
        if turn.id in self._turn_ids:
            turn.id += f"-{len(self._session.turns)}"
        self._turn_ids.add(turn.id)
        if agent := line["agent"]:
            earlier = self._current_turns.get(agent)
            turn.agent = earlier.agent if earlier else line["detail"] or "subagent"
            turn.parent = self._current_turns[""].id if "" in self._current_turns else self._session.id
        self._current_turns[agent] = turn
        self._session.turns.append(turn)
        return turn

    def _current_turn(self, line: dict[str, Any]) -> Turn:
        """The turn that an event belongs to. A turn is started if the event's agent has none yet."""
        return self._current_turns.get(line["agent"]) or self._begin_turn(line)

    def add_event(self, line: dict[str, Any]) -> None:
        kind, text = line["kind"], line["text"]
        session = self._session
        session.branch = line["branch"] or session.branch
        if kind == "prompt":
            if text and not (text := typed_text(text)):
                return  # the host wrote it, so what follows still belongs to the user's last turn
            turn = self._current_turns.get(line["agent"])
            # A prompt starts a new turn, unless it is for a subagent that has just started and has done nothing yet.
            if not turn or not turn.agent or turn.calls or turn.is_over:
                turn = self._begin_turn(line)
            turn.prompt = turn.prompt or text
        elif kind == "subagent_start":
            self._begin_turn(line).prompt = self._subagent_prompts.pop(0) if self._subagent_prompts else ""
        elif kind in ("reply", "subagent_stop"):
            turn = self._current_turn(line)
            if text not in turn.reply:
                turn.reply = f"{turn.reply}\n\n{text}".strip()
            turn.is_over = True
        elif kind in ("call", "result", "failure"):
            self._add_tool_event(line)
        elif kind == "summary":
            session.summary = re.sub(r"(?s)<analysis>.*</analysis>|</?summary>", "", text).strip()
        elif kind == "task":
            session.tasks[line["detail"]] = text
        elif kind == "task_done":
            session.tasks.pop(line["detail"], None)
        elif kind == "handoff":
            session.continues = line["detail"]
        elif kind == "commit":
            self._add_commit(self._current_turn(line), Commit(line["detail"], text))

    def _add_tool_event(self, line: dict[str, Any]) -> None:
        """Record the start of a tool call, or complete the call with its result."""
        family = tool_family(line["tool"])
        text = line["text"]
        # If the host gives its calls no id, a result is matched to its call by the tool and its arguments.
        key = line["call"] or repr((line["agent"], line["tool"], line["command"], line["files"]))
        if line["kind"] == "call" or key not in self._open_calls:
            call = Call(line["tool"], line["command"], line["files"], line["time"])
            turn = self._current_turn(line)
            turn.calls.append(call)
            self._open_calls[key] = call, turn
        if line["kind"] == "call":
            if family == "agent":
                self._subagent_prompts.append(text)
            elif family == "todo" and not line["agent"]:
                self._session.tasks = {task: task for task in text.split("\n") if task}
            return
        call, turn = self._open_calls.pop(key)
        call.output = text
        call.files = line["files"] or call.files
        call.status = "failed" if line["kind"] == "failure" else "ok"
        call.has_exit_status = self._has_exit_status or line["detail"] == EXIT_STATUS_KNOWN
        call.has_finished = line["detail"] != NOT_FINISHED and not text.startswith("Command running in background")
        if writer := next((earlier for earlier in turn.calls[-4:-1] if call.shows_output_of(earlier)), None):
            writer.output += f"\n{text}"
        if "commit" in call.command:
            for commit_hash, subject in _COMMIT_OUTPUT.findall(text):
                self._add_commit(turn, Commit(commit_hash, subject))

    def _add_commit(self, turn: Turn, commit: Commit) -> None:
        """Add a commit to the turn, unless the session has it already.

        Hashes are compared by prefix, because git prints a short hash and the post-commit hook reports the full one.
        """
        known = (other.hash for any_turn in self._session.turns for other in any_turn.commits)
        if not any(other.startswith(commit.hash) or commit.hash.startswith(other) for other in known):
            turn.commits.append(commit)


def _session_from_header(header: dict[str, Any]) -> Session:
    keys = ("session", "host", "project", "projectId", "branch", "worktree")
    session_id, host, project, project_id, branch, worktree = (str(header.get(key, "")) for key in keys)
    return Session(session_id, host, project, project_id, branch, worktree)


def read_header(path: Path) -> Session:
    """The session as the first line of its log describes it, without any turns."""
    return _session_from_header(next(log.read(path), {}))


def may_have_turns(path: Path) -> bool:
    """Unlike `read_session`, this reads only the start of the log."""
    return any(line.get("kind") in _TURN_EVENTS for line in log.read(path))


def read_session(path: Path) -> Session:
    """The session in a log, with all its turns. An event without a plausible time is skipped."""
    lines = log.read(path)
    session = _session_from_header(next(lines, {}))
    reader = _Reader(session)
    for line in filter(log.has_time, lines):
        timestamp, files = line["time"], line.get("files")
        session.started = session.started or timestamp
        session.updated = timestamp
        text_fields = {key: str(line.get(key, "")) for key in _TEXT_KEYS}
        paths = list(map(str, files)) if isinstance(files, list) else []
        reader.add_event(text_fields | {"time": timestamp, "files": paths})
    return session
