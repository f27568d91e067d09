"""A session as turns: a prompt with its reply, and the files, commands and failures in between."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.prompt import asked, is_trivial
from agent_memory_blocks.hosts.event import tool_family

_ONLY_SHOWS = re.compile(r"(?:cat|sed|head|tail|nl|rg|grep|which|git (?:log|diff|show|grep))\b")
_CHECKS = re.compile(r"test|check|lint|spec|mypy|tsc|jest|mocha")
_ERROR_WORDS = re.compile(r"error|fail|fatal|denied|not found|no such|cannot|exception", re.IGNORECASE)
_STATUS = re.compile(r"(?:exit code|exited with code):? -?\d+$", re.IGNORECASE)
_OPEN_TURNS = 12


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
    def only_looks(self) -> bool:
        return bool(_ONLY_SHOWS.match(self.command))

    def settles(self, failed: Call) -> bool:
        """Whether this later call is that one again, or worked and covers it, as `pytest` does `pytest a.py -q`."""
        ours, theirs = ([word for word in call.what.split() if word[0] != "-"] for call in (self, failed))
        if self.files and self.files == failed.files:
            return tool_family(self.tool) == "edit"
        # `make` does not cover `make deploy`, nor `ls` a listing of something else.
        is_wider = ours == theirs[: len(ours)] and bool(_CHECKS.search(" ".join(ours)))
        return ours == theirs or (self.status == "ok" and bool(self.command) and is_wider)

    @property
    def failure(self) -> str:
        lines = [line for line in self.output.split("\n") if line.strip() and not _STATUS.match(line)]
        significant = [line for line in lines if _ERROR_WORDS.search(line)] or lines
        return f"{one_line(self.what, 150)}: {one_line(' '.join(significant[-2:]), 250) or 'failed'}"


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
        edits = (call for call in self.calls if tool_family(call.tool) == "edit" and call.status == "ok")
        return list(dict.fromkeys(path for call in edits for path in call.files))

    @property
    def commands(self) -> list[str]:
        return list(dict.fromkeys(call.command for call in self.calls if call.command and call.status != "unknown"))

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(call.failure for call in self.calls if call.status == "failed"))


@dataclass
class Session:
    id: str
    host: str
    project: str
    project_id: str
    branch: str
    worktree: str
    """Empty in the main one."""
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
        """The first prompt that is neither small talk nor a command of ours."""
        prompts = [turn.prompt for turn in self.main_turns if turn.prompt]
        return next((prompt for prompt in prompts if not is_trivial(asked(prompt))), "".join(prompts[:1]))

    @property
    def files(self) -> list[str]:
        """The last edited first."""
        return list(dict.fromkeys(path for turn in reversed(self.turns) for path in turn.files))

    @property
    def open_failures(self) -> list[str]:
        """Of the last turns, newest first. A search that finds nothing, or a failed look at a file, is no task."""
        recent = (call for turn in self.turns[-_OPEN_TURNS:] for call in turn.calls if call.status != "unknown")
        later: list[Call] = []
        found = []
        for call in sorted(recent, key=lambda call: call.time)[::-1]:
            is_task = call.status == "failed" and tool_family(call.tool) in ("shell", "edit") and not call.only_looks
            if is_task and not any(other.settles(call) for other in later):
                found.append(call.failure)
            later.append(call)
        return found

    def after(self, earlier: Session) -> Session:
        """This session with the one that it carried on."""
        tasks, summary = self.tasks or earlier.tasks, self.summary or earlier.summary
        return replace(self, turns=earlier.turns + self.turns, tasks=tasks, summary=summary)
