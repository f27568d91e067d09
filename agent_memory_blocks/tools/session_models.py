"""The result types that describe a captured session and its turns, which several tools share."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.text import count, join_first_few, one_line, quoted
from agent_memory_blocks.sessions.log import is_capture_allowed
from agent_memory_blocks.sessions.summary import bullet_list
from agent_memory_blocks.sessions.turns import Session, Turn
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record

Limit = Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)]
MAX_TURN_CHARS = 500


def no_sessions_message(store: Store) -> str:
    is_on = store.settings.capture.enabled and is_capture_allowed()
    return "No session has been captured in this project." + ("" if is_on else " Capture is switched off.")


class TurnInfo(Record):
    """One turn of a session: a prompt, the agent's reply, and what the agent did in between."""

    id: str
    time: str
    """When the turn began, in ISO 8601 form and UTC."""
    agent: str
    """The type of the subagent that took the turn. Empty in the main conversation."""
    parent: str | None
    """For a subagent's turn, the id of the turn that started the subagent."""
    prompt: str
    reply: str
    files: list[str]
    """The files that were edited."""
    commands: list[str]
    """The shell commands that were run."""
    failures: list[str]
    """Each tool call that failed, with the gist of its error."""
    commits: list[str]
    """The short hash and the subject of each commit that was made."""

    @classmethod
    def of(cls, turn: Turn) -> TurnInfo:
        derived = {name: getattr(turn, name) for name in ("files", "commands", "failures")}
        commits = [f"{commit.hash[:10]} {commit.subject}" for commit in turn.commits]
        converted = {"time": dates.iso_of(turn.time), "parent": turn.parent or None, "commits": commits}
        return cls.model_validate(vars(turn) | derived | converted)

    def as_text(self, max_chars: int) -> str:
        """The turn in a few lines. The prompt, the reply, the files and the commands are each cut to `max_chars`."""
        heading = f"{self.id} ({dates.minute(self.time)})"
        if self.agent:
            heading += f", subagent {self.agent} of {self.parent}"
        parts = {
            "Asked" if self.agent else "User": self.prompt,
            "Agent": self.reply,
            "Edited": join_first_few(self.files),
            "Ran": join_first_few((one_line(command, 100) for command in self.commands), 6, "; "),
        }
        lines = [heading, *(f"{label}: {one_line(text, max_chars)}" for label, text in parts.items() if text)]
        return "\n".join([*lines, *bullet_list("Failed", self.failures, 3), *bullet_list("Committed", self.commits, 5)])


class SessionInfo(Record):
    """A captured agent session, without its turns."""

    id: str
    host: str
    """The program that ran the agent, such as `claude-code`."""
    project: str
    branch: str
    started: str
    updated: str
    """The time of the last event. Like `started`, it is in ISO 8601 form and UTC."""
    goal: str
    """The beginning of the first prompt that is more than small talk. In a handoff, that of the task under way."""
    turn_count: int
    """The number of turns, not counting those of subagents."""

    @classmethod
    def of(cls, session: Session) -> SessionInfo:
        times = {name: dates.iso_of(getattr(session, name)) for name in ("started", "updated")}
        derived = {"goal": one_line(session.goal, 300), "turn_count": len(session.main_turns)}
        return cls.model_validate(vars(session) | times | derived)

    @property
    def heading(self) -> str:
        details = [
            self.host,
            dates.minute(self.updated),
            self.branch and f"on {self.branch}",
            count(self.turn_count, "turn"),
        ]
        return one_line(f"{self.id} ({', '.join(filter(None, details))})")

    def __str__(self) -> str:
        return f"{self.heading} {quoted(self.goal, 120) if self.goal else ''}".rstrip()
