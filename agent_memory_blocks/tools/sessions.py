"""The tools that show earlier agent sessions: what happened, and where the work stopped."""

from __future__ import annotations

import itertools
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, one_line
from agent_memory_blocks.context.prompt import asked, is_trivial
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import HANDED_OFF, own_tool
from agent_memory_blocks.sessions.summary import progress
from agent_memory_blocks.sessions.turns import Session
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result, Tool
from agent_memory_blocks.tools.journal import Line
from agent_memory_blocks.tools.session_models import TURN_CHARS, Limit, SessionInfo, TurnInfo, nothing_captured

_ONE_TURN_CHARS = 8_000
_SLIGHT_CHARS = 120
_EARLIER, _LOOKED_AT = 3, 8


class History(Result):
    sessions: list[SessionInfo]
    turns: list[TurnInfo]
    """Of the session that was asked for."""

    def summary(self) -> str:
        if not self.turns:
            return "\n".join(map(str, self.sessions)) or "No sessions."
        chars = _ONE_TURN_CHARS if len(self.turns) == 1 else TURN_CHARS
        return f"{self.sessions[0].heading}\n" + fenced("\n\n".join(turn.shown(chars) for turn in self.turns))


class SessionHistory(Tool):
    """List this project's recent agent sessions, or show the turns of one."""

    command = "session history"
    positional = "session"
    effect = "reads"
    part = None
    session: Annotated[Line | None, Field(description="A session's or a turn's id")] = None
    limit: Limit = 10

    def run(self, store: Store) -> History:
        if self.session is None:
            found = list(map(SessionInfo.of, itertools.islice(store.sessions.newest_first(), self.limit)))
            return History(sessions=found, turns=[], warnings=[] if found else [nothing_captured(store)])
        conversation = read_session(store.sessions.find_log(self.session))
        _, is_turn, mark = self.session.strip().partition("#")
        turns = [turn for turn in conversation.turns if not is_turn or turn.id.partition("#")[2] == mark]
        if is_turn and not turns:
            raise Refused(f"That session has no such turn. Ask for {conversation.id} to see those it has.")
        left = len(turns) - self.limit
        return History(
            sessions=[SessionInfo.of(conversation)],
            turns=list(map(TurnInfo.of, turns[-self.limit :])),
            warnings=[f"{count(left, 'earlier turn')}: raise the limit to see them."] if left > 0 else [],
        )


class Handoff(Result):
    session: SessionInfo | None = None
    progress: str = ""
    turns: list[TurnInfo] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    open_failures: list[str] = Field(default_factory=list)
    open_tasks: list[str] = Field(default_factory=list)
    host_summary: str = ""
    earlier: list[SessionInfo] = Field(default_factory=list)

    def summary(self) -> str:
        if self.session is None:
            return "There is nothing to hand off."
        told = f"\nSummary at its last compaction: {one_line(self.host_summary, 1_500)}" * bool(self.host_summary)
        lines = [f"{HANDED_OFF}{self.session.heading}:", fenced(self.progress + told)]
        return "\n".join([*lines, *["Other recent sessions:"] * bool(self.earlier), *map(str, self.earlier)])


def _is_slight(conversation: Session) -> bool:
    """A passing question, or a mere look at memory, is not where the work stopped."""
    calls = [call for turn in conversation.turns for call in turn.calls]
    if len(conversation.turns) > 1 or any(
        not own_tool(call.tool, ["sessionHandoff", "sessionHistory"]) for call in calls
    ):
        return False
    return bool(calls) or all(
        len(turn.reply) < _SLIGHT_CHARS and (turn.is_over or is_trivial(asked(turn.prompt)))
        for turn in conversation.turns
    )


def _with_what_it_carried_on(conversation: Session, recent: list[Session]) -> Session:
    calls = (call for turn in conversation.turns for call in turn.calls if own_tool(call.tool, ["sessionHandoff"]))
    named = {call.output for call in calls}
    others = [other for other in recent if other.id != conversation.id]
    earlier = next((other for other in others if other.id in named), None)
    return conversation.after(_with_what_it_carried_on(earlier, others)) if earlier else conversation


class SessionHandoff(Tool):
    """Where the last session stopped, in any agent, and what is still open."""

    command = "session handoff"
    positional = "session"
    effect = "reads"
    part = None
    session: Line | None = None

    def run(self, store: Store) -> Handoff:
        recent = list(itertools.islice(store.sessions.newest_first(), _LOOKED_AT))
        own, here = store.origin.session, store.project.worktree
        recent.sort(key=lambda each: (each.id == own, _is_slight(each), each.worktree != here))
        chosen = read_session(store.sessions.find_log(self.session)) if self.session else next(iter(recent), None)
        if chosen is None:
            return Handoff(warnings=[nothing_captured(store)])
        others = [each for each in recent if each.id not in (chosen.id, own)]
        chosen = _with_what_it_carried_on(chosen, recent)
        return Handoff(
            session=SessionInfo.of(chosen),
            progress=progress(chosen, last_reply_chars=1_200),
            turns=list(map(TurnInfo.of, chosen.main_turns[-4:])),
            files=chosen.files,
            open_failures=chosen.open_failures,
            open_tasks=list(chosen.tasks.values()),
            host_summary=chosen.summary,
            earlier=list(map(SessionInfo.of, others[:_EARLIER])),
        )
