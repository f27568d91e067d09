"""The tools that show earlier agent sessions: what happened, and where the work stopped."""

from __future__ import annotations

import itertools
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, one_line
from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import HANDOFF_PREFIX, own_tool
from agent_memory_blocks.sessions.summary import progress
from agent_memory_blocks.sessions.turns import Session
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result, Tool
from agent_memory_blocks.tools.journal import Line
from agent_memory_blocks.tools.session_models import MAX_TURN_CHARS, Limit, SessionInfo, TurnInfo, no_sessions_message

# A turn that is shown alone gets more room than a turn in a list.
_MAX_SINGLE_TURN_CHARS = 8_000
_SHORT_REPLY_CHARS = 120
# A handoff chooses among this many recent sessions, and lists a few of those that it did not choose.
_MAX_CANDIDATE_SESSIONS = 8
_MAX_OTHER_SESSIONS = 3


class History(Result):
    """The project's recent sessions, newest first, or one session with its turns."""

    sessions: list[SessionInfo]
    turns: list[TurnInfo]
    """The latest turns of the session that was asked for. Empty when sessions are listed."""

    def summary(self) -> str:
        if not self.turns:
            return "\n".join(map(str, self.sessions)) or "No sessions."
        max_chars = _MAX_SINGLE_TURN_CHARS if len(self.turns) == 1 else MAX_TURN_CHARS
        return f"{self.sessions[0].heading}\n" + fenced("\n\n".join(turn.as_text(max_chars) for turn in self.turns))


class SessionHistory(Tool):
    """List this project's recent agent sessions, or show the turns of one."""

    command = "session history"
    positional = "session"
    effect = "reads"
    settings_section = None
    session: Annotated[Line | None, Field(description="A session's or a turn's id")] = None
    limit: Limit = 10

    def run(self, store: Store) -> History:
        if self.session is None:
            sessions = list(map(SessionInfo.of, itertools.islice(store.sessions.newest_first(), self.limit)))
            return History(sessions=sessions, turns=[], warnings=[] if sessions else [no_sessions_message(store)])
        session = read_session(store.sessions.find_log(self.session))
        _, is_turn, turn_suffix = self.session.strip().partition("#")
        turns = [turn for turn in session.turns if not is_turn or turn.id.partition("#")[2] == turn_suffix]
        if is_turn and not turns:
            raise Refused(f"That session has no such turn. Ask for {session.id} to see its turns.")
        omitted = len(turns) - self.limit
        return History(
            sessions=[SessionInfo.of(session)],
            turns=list(map(TurnInfo.of, turns[-self.limit :])),
            warnings=[f"{count(omitted, 'earlier turn')}: raise the limit to see them."] if omitted > 0 else [],
        )


class Handoff(Result):
    """Where a session stopped and what it left open, for the agent that takes over."""

    session: SessionInfo | None = None
    """The session that is handed off. None if no session has been captured."""
    progress: str = ""
    """A short text with the session's goal, its last turns and its open work."""
    turns: list[TurnInfo] = Field(default_factory=list)
    """The last few turns, without those of subagents."""
    files: list[str] = Field(default_factory=list)
    """The files that were edited, the most recent first."""
    open_failures: list[str] = Field(default_factory=list)
    """Recent commands and edits that failed, and have not succeeded since."""
    open_tasks: list[str] = Field(default_factory=list)
    """The unfinished items of the agent's task list."""
    host_summary: str = ""
    """The summary that the host wrote when it last compacted the conversation."""
    earlier: list[SessionInfo] = Field(default_factory=list)
    """A few other recent sessions, in case one of them was meant."""

    def summary(self) -> str:
        if self.session is None:
            return "There is nothing to hand off."
        text = self.progress
        if self.host_summary:
            text += f"\nSummary at its last compaction: {one_line(self.host_summary, 1_500)}"
        lines = [f"{HANDOFF_PREFIX}{self.session.heading}:", fenced(text)]
        if self.earlier:
            lines += ["Other recent sessions:", *map(str, self.earlier)]
        return "\n".join(lines)


def _is_trivial_session(session: Session) -> bool:
    """Whether the session was only a passing question or a look at other sessions, and so has no work to hand off."""
    calls = [call for turn in session.turns for call in turn.calls]
    if len(session.turns) > 1 or any(not own_tool(call.tool, ["sessionHandoff", "sessionHistory"]) for call in calls):
        return False
    return bool(calls) or all(
        len(turn.reply) < _SHORT_REPLY_CHARS and (turn.is_over or is_trivial(searchable_text(turn.prompt)))
        for turn in session.turns
    )


def _with_predecessors(session: Session, recent: list[Session]) -> Session:
    """The session joined with the chain of recent sessions that it took over from through `sessionHandoff`."""
    calls = (call for turn in session.turns for call in turn.calls if own_tool(call.tool, ["sessionHandoff"]))
    handed_off_ids = {call.output for call in calls}
    others = [other for other in recent if other.id != session.id]
    predecessor = next((other for other in others if other.id in handed_off_ids), None)
    return session.with_earlier_session(_with_predecessors(predecessor, others)) if predecessor else session


class SessionHandoff(Tool):
    """Where the last session stopped, in any agent, and what is still open."""

    command = "session handoff"
    positional = "session"
    effect = "reads"
    settings_section = None
    session: Line | None = None

    def run(self, store: Store) -> Handoff:
        recent = list(itertools.islice(store.sessions.newest_first(), _MAX_CANDIDATE_SESSIONS))
        caller_id = store.origin.session
        worktree = store.project.worktree
        # Prefer a session other than the caller's, then one that did real work, then one in this worktree.
        recent.sort(
            key=lambda session: (session.id == caller_id, _is_trivial_session(session), session.worktree != worktree)
        )
        chosen = read_session(store.sessions.find_log(self.session)) if self.session else next(iter(recent), None)
        if chosen is None:
            return Handoff(warnings=[no_sessions_message(store)])
        others = [session for session in recent if session.id not in (chosen.id, caller_id)]
        chosen = _with_predecessors(chosen, recent)
        return Handoff(
            session=SessionInfo.of(chosen),
            progress=progress(chosen, last_reply_chars=1_200),
            turns=list(map(TurnInfo.of, chosen.main_turns[-4:])),
            files=chosen.files,
            open_failures=chosen.open_failures,
            open_tasks=list(chosen.tasks.values()),
            host_summary=chosen.summary,
            earlier=list(map(SessionInfo.of, others[:_MAX_OTHER_SESSIONS])),
        )
