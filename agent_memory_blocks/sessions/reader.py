"""Read a log as turns."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from agent_memory_blocks.hosts.event import tool_family
from agent_memory_blocks.hosts.registry import HOST_NAMES, get_host
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.turns import Call, Commit, Session, Turn

_COMMITTED = re.compile(r"^\[.+? (?:\(root-commit\) )?([0-9a-f]{7,64})\] (.*)", re.MULTILINE)
_LOOKS_FAILED = re.compile(
    r"^(?:Traceback \(most|FAILED|FAIL\b|(?:fatal|error|ERROR|\w*Error)(?:\[\w+\])?:|npm (?:ERR!|error)|make: \*\*\*)"
    r"|: command not found$|: No such file or directory$|: Permission denied$|\b[1-9]\d* (?:failed|failing)\b",
    re.MULTILINE,
)
_TEXT_KEYS = ("kind", "id", "agent", "detail", "tool", "call", "command", "text")


class _Reader:
    def __init__(self, conversation: Session) -> None:
        self._conversation = conversation
        self._has_exit_status = conversation.host not in HOST_NAMES or get_host(conversation.host).reports_exit_status
        self._current: dict[str, Turn] = {}
        """For each subagent, and for the main conversation under the empty name."""
        self._waiting: dict[str, tuple[Call, Turn]] = {}
        self._briefs: list[str] = []
        """What subagents were asked that have not started yet."""

    def _begin(self, line: dict[str, Any]) -> Turn:
        turn = Turn(f"{self._conversation.id}#{line['id'][:6]}", line["time"])
        if any(other.id == turn.id for other in self._conversation.turns):
            turn.id += f"-{len(self._conversation.turns)}"
        if agent := line["agent"]:
            earlier = self._current.get(agent)
            turn.agent = earlier.agent if earlier else line["detail"] or "subagent"
            turn.parent = self._current[""].id if "" in self._current else self._conversation.id
        self._current[agent] = turn
        self._conversation.turns.append(turn)
        return turn

    def _turn(self, line: dict[str, Any]) -> Turn:
        return self._current.get(line["agent"]) or self._begin(line)

    def take(self, line: dict[str, Any]) -> None:
        kind, text, conversation = line["kind"], line["text"], self._conversation
        if kind == "prompt":
            turn = self._current.get(line["agent"])
            turn = turn if turn and turn.agent and not (turn.calls or turn.is_over) else self._begin(line)
            turn.prompt = turn.prompt or text
        elif kind == "subagent_start":
            self._begin(line).prompt = self._briefs.pop(0) if self._briefs else ""
        elif kind in ("reply", "subagent_stop"):
            turn = self._turn(line)
            turn.reply, turn.is_over = turn.reply if text in turn.reply else f"{turn.reply}\n\n{text}".strip(), True
        elif kind in ("call", "result", "failure"):
            self._take_call(line)
        elif kind == "summary":
            conversation.summary = re.sub(r"(?s)<analysis>.*</analysis>|</?summary>", "", text).strip()
        elif kind == "task":
            conversation.tasks[line["detail"]] = text
        elif kind == "task_done":
            conversation.tasks.pop(line["detail"], None)
        elif kind == "commit":
            self._add_commit(self._turn(line), Commit(line["detail"], text))

    def _take_call(self, line: dict[str, Any]) -> None:
        kind, text = tool_family(line["tool"]), line["text"]
        key = line["call"] or repr((line["agent"], line["tool"], line["command"], line["files"]))
        if line["kind"] == "call" or key not in self._waiting:
            self._waiting[key] = Call(line["tool"], line["command"], line["files"], line["time"]), self._turn(line)
            self._waiting[key][1].calls.append(self._waiting[key][0])
        if line["kind"] == "call":
            if kind == "agent":
                self._briefs.append(text)
            elif kind == "todo" and not line["agent"]:
                self._conversation.tasks = {task: task for task in text.split("\n") if task}
            return
        call, turn = self._waiting.pop(key)
        call.output, call.files = text, line["files"] or call.files
        guessed = not self._has_exit_status and call.command and not call.only_looks
        call.status = (
            "failed" if line["kind"] == "failure" or (guessed and _LOOKS_FAILED.search(text[-1500:])) else "ok"
        )
        for found in _COMMITTED.findall(text) if "commit" in call.command else ():
            self._add_commit(turn, Commit(*found))

    def _add_commit(self, turn: Turn, commit: Commit) -> None:
        """Git prints the start of the hash that the post-commit hook gives whole."""
        known = (other.hash for each in self._conversation.turns for other in each.commits)
        if not any(other.startswith(commit.hash) or commit.hash.startswith(other) for other in known):
            turn.commits.append(commit)


def _conversation(header: dict[str, Any]) -> Session:
    keys = ("session", "host", "project", "projectId", "branch", "worktree")
    session, host, project, project_id, branch, worktree = (str(header.get(key, "")) for key in keys)
    return Session(session, host, project, project_id, branch, worktree)


def read_header(path: Path) -> Session:
    """With no turns."""
    return _conversation(next(log.read(path), {}))


def read_session(path: Path) -> Session:
    lines = log.read(path)
    conversation = _conversation(next(lines, {}))
    reader = _Reader(conversation)
    for line in lines:
        when, files = line.get("time"), line.get("files")
        if isinstance(when, int | float) and 0 < when < 1e11:
            conversation.started, conversation.updated = conversation.started or when, when
            typed = {key: str(line.get(key, "")) for key in _TEXT_KEYS}
            reader.take(typed | {"time": when, "files": list(map(str, files)) if isinstance(files, list) else []})
    return conversation
