"""Read a log as turns: a prompt with its reply, and the files, commands and failures in between."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.capture import log
from agent_memory_blocks.capture.event import family

_COMMITTED = re.compile(r"^\[.+? (?:\(root-commit\) )?([0-9a-f]{7,64})\] (.*)", re.MULTILINE)
_LOOKS_FAILED = re.compile(
    r"^(?:Traceback \(most|FAILED|FAIL\b|(?:fatal|error|ERROR|\w*Error)(?:\[\w+\])?:|npm (?:ERR!|error)|make: \*\*\*)"
    r"|: command not found$|: No such file or directory$|: Permission denied$|\b[1-9]\d* (?:failed|failing)\b",
    re.MULTILINE,
)
_ONLY_SHOWS = re.compile(r"(?:cat|sed|head|tail|nl|rg|grep|git (?:log|diff|show|grep))\b")
_TELLING = re.compile(r"error|fail|fatal|denied|not found|no such|cannot|exception", re.IGNORECASE)
_STATUS = re.compile(r"(?:exit code|exited with code):? -?\d+$", re.IGNORECASE)
_TEXT_KEYS = ("kind", "id", "agent", "detail", "tool", "call", "command", "text")


@dataclass
class Call:
    tool: str
    command: str
    files: list[str]
    time: float
    status: str = "unknown"
    """`ok` or `failed`, once its result is there."""
    output: str = ""

    @property
    def what(self) -> str:
        return one_line(self.command or " ".join([self.tool, *self.files]))

    @property
    def failure(self) -> str:
        lines = [line for line in self.output.split("\n") if line.strip() and not _STATUS.match(line)]
        telling = [line for line in lines if _TELLING.search(line)] or lines
        return f"{one_line(self.what, 150)}: {one_line(' '.join(telling[-2:]), 250) or 'failed'}"


@dataclass
class Commit:
    hash: str
    subject: str


@dataclass
class Turn:
    id: str
    time: float
    prompt: str = ""
    reply: str = ""
    agent: str = ""
    """The subagent's type. Empty in the main conversation."""
    parent: str = ""
    """The turn that started the subagent."""
    calls: list[Call] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    is_over: bool = False

    @property
    def files(self) -> list[str]:
        edits = (call for call in self.calls if family(call.tool) == "edit" and call.status == "ok")
        return list(dict.fromkeys(path for call in edits for path in call.files))

    @property
    def commands(self) -> list[str]:
        return list(dict.fromkeys(call.command for call in self.calls if call.command and call.status != "unknown"))

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(call.failure for call in self.calls if call.status == "failed"))


@dataclass
class Conversation:
    id: str
    host: str
    project: str
    project_id: str
    branch: str
    started: float = 0
    updated: float = 0
    turns: list[Turn] = field(default_factory=list)
    summary: str = ""
    """The host's own, from its last compaction."""
    tasks: dict[str, str] = field(default_factory=dict)
    """Those still to do."""

    @property
    def main_turns(self) -> list[Turn]:
        return [turn for turn in self.turns if not turn.agent]

    @property
    def goal(self) -> str:
        """The first prompt that says something."""
        prompts = [turn.prompt for turn in self.main_turns if turn.prompt]
        return next((prompt for prompt in prompts if len(prompt.encode()) > 14), "".join(prompts[:1]))

    @property
    def files(self) -> list[str]:
        """The last edited first."""
        return list(dict.fromkeys(path for turn in reversed(self.turns) for path in turn.files))

    @property
    def open_failures(self) -> list[str]:
        """Calls that did not work the last time they were made, newest first. A failed look at a file is no task."""
        calls = sorted((call for turn in self.turns for call in turn.calls), key=lambda call: call.time)
        last = {
            call.what: call for call in calls if call.status != "unknown" and family(call.tool) in ("shell", "edit")
        }
        return [call.failure for call in reversed(calls) if last.get(call.what) is call and call.status == "failed"]


class _Reader:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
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
        kind, text = family(line["tool"]), line["text"]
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
        # Codex reports no exit status.
        guessed = self._conversation.host == "codex" and call.command and not _ONLY_SHOWS.match(call.command)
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


def _conversation(header: dict[str, Any]) -> Conversation:
    keys = ("session", "host", "project", "projectId", "branch")
    session, host, project, project_id, branch = (str(header.get(key, "")) for key in keys)
    return Conversation(session, host, project, project_id, branch)


def read_header(path: Path) -> Conversation:
    """With no turns."""
    return _conversation(next(log.read(path), {}))


def read_conversation(path: Path) -> Conversation:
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
