"""Find captured sessions, and describe them and their turns."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.text import count, one_line, quoted, some
from agent_memory_blocks.sessions.log import is_allowed
from agent_memory_blocks.sessions.summary import listed
from agent_memory_blocks.sessions.turns import Session, Turn
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record

Limit = Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)]
TURN_CHARS = 500


def nothing_captured(store: Store) -> str:
    is_on = store.settings.capture.enabled and is_allowed()
    return "No session has been captured in this project." + ("" if is_on else " Capture is switched off.")


def minute(time: str) -> str:
    return f"{time[:10]} {time[11:16]} UTC"


class TurnInfo(Record):
    id: str
    time: str
    agent: str
    """A subagent's type. Empty in the main conversation."""
    parent: str | None
    prompt: str
    reply: str
    files: list[str]
    commands: list[str]
    failures: list[str]
    commits: list[str]

    @classmethod
    def of(cls, turn: Turn) -> TurnInfo:
        derived = {name: getattr(turn, name) for name in ("files", "commands", "failures")}
        commits = [f"{commit.hash[:10]} {commit.subject}" for commit in turn.commits]
        changed = {"time": dates.iso_of(turn.time), "parent": turn.parent or None, "commits": commits}
        return cls.model_validate(vars(turn) | derived | changed)

    def shown(self, chars: int) -> str:
        lines = [f"{self.id} ({minute(self.time)})" + f", subagent {self.agent} of {self.parent}" * bool(self.agent)]
        said = {"Asked" if self.agent else "User": self.prompt, "Agent": self.reply, "Edited": some(self.files)}
        said["Ran"] = some((one_line(command, 100) for command in self.commands), 6, "; ")
        lines += [f"{who}: {one_line(text, chars)}" for who, text in said.items() if text]
        return "\n".join([*lines, *listed("Failed", self.failures, 3), *listed("Committed", self.commits, 5)])


class SessionInfo(Record):
    id: str
    host: str
    project: str
    branch: str
    started: str
    updated: str
    goal: str
    turn_count: int

    @classmethod
    def of(cls, conversation: Session) -> SessionInfo:
        times = {name: dates.iso_of(getattr(conversation, name)) for name in ("started", "updated")}
        derived = {"goal": one_line(conversation.goal, 300), "turn_count": len(conversation.main_turns)}
        return cls.model_validate(vars(conversation) | times | derived)

    @property
    def heading(self) -> str:
        about = [self.host, minute(self.updated), self.branch and f"on {self.branch}", count(self.turn_count, "turn")]
        return one_line(f"{self.id} ({', '.join(filter(None, about))})")

    def __str__(self) -> str:
        return f"{self.heading} {quoted(self.goal, 120) if self.goal else ''}".rstrip()
