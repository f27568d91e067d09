"""The tools that show earlier agent sessions: what happened, and where the work stopped."""

from __future__ import annotations

import itertools
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, one_line
from agent_memory_blocks.context.scratch import as_data
from agent_memory_blocks.sessions import handoff
from agent_memory_blocks.sessions.failures import open_failures
from agent_memory_blocks.sessions.goal import current_goal, next_step
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import HANDOFF_PREFIX
from agent_memory_blocks.sessions.summary import progress, working_tree
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result, Tool
from agent_memory_blocks.tools.journal import Line
from agent_memory_blocks.tools.session_models import MAX_TURN_CHARS, Limit, SessionInfo, TurnInfo, no_sessions_message

# A turn that is shown alone gets more room than a turn in a list.
_MAX_SINGLE_TURN_CHARS = 8_000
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
    """A short text with what is under way, what is open, and the last turns."""
    goal: str = ""
    """The request that began the task now under way."""
    branch: str = ""
    """The branch that the session's working tree is on now."""
    uncommitted: list[str] | None = None
    """The files in that working tree that have uncommitted changes now. None if git cannot tell."""
    next_step: str = ""
    """The next step, if the last reply states one."""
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
    notes: list[str] = Field(default_factory=list)
    """The session's working notes, from `memoryScratch`."""
    uncaptured_notes: list[str] = Field(default_factory=list)
    """The project's latest working notes that belong to no captured session, as when capture is off."""

    def summary(self) -> str:
        notes = [
            *as_data(handoff.OWN_NOTES, "\n".join(self.notes)),
            *as_data(handoff.UNCAPTURED_NOTES, "\n".join(self.uncaptured_notes)),
        ]
        if self.session is None:
            return "\n".join(notes) or "There is nothing to hand off."
        text = self.progress
        if self.host_summary:
            text += f"\nSummary at its last compaction: {one_line(self.host_summary, 1_500)}"
        lines = [f"{HANDOFF_PREFIX}{self.session.heading}:", fenced(text), *notes]
        if self.earlier:
            lines += ["Other recent sessions:", *map(str, self.earlier)]
        return "\n".join(lines)


class SessionHandoff(Tool):
    """Where the last session stopped, in any agent, and what is still open."""

    command = "session handoff"
    positional = "session"
    effect = "reads"
    settings_section = None
    session: Line | None = None

    def run(self, store: Store) -> Handoff:
        caller_id = store.origin.session
        recent = handoff.best_first(handoff.recent_sessions(store.sessions), caller_id, store.project)
        chosen = read_session(store.sessions.find_log(self.session)) if self.session else next(iter(recent), None)
        uncaptured = []
        if not self.session:
            uncaptured = handoff.uncaptured_notes(
                chosen, caller_id, store.paths, store.project, store.logs, store.secrets
            )
        if chosen is None:
            return Handoff(uncaptured_notes=uncaptured, warnings=[no_sessions_message(store)])
        others = [session for session in recent if session.id not in (chosen.id, caller_id)]
        chosen = handoff.with_predecessors(chosen, store.sessions)
        tree = working_tree(chosen, store.project, store.secrets)
        goal = one_line(current_goal(chosen), 300)
        return Handoff(
            session=SessionInfo.of(chosen).model_copy(update={"goal": goal}),
            progress=progress(chosen, tree),
            goal=goal,
            branch=tree.branch if tree else chosen.branch,
            uncommitted=tree.uncommitted[: limits.PAGE_ENTRIES] if tree else None,
            next_step=next_step(chosen),
            turns=list(map(TurnInfo.of, chosen.main_turns[-4:])),
            files=chosen.files,
            open_failures=[call.failure_summary for call in open_failures(chosen)],
            open_tasks=list(chosen.tasks.values()),
            host_summary=chosen.summary,
            earlier=list(map(SessionInfo.of, others[:_MAX_OTHER_SESSIONS])),
            notes=handoff.working_notes(chosen, store.paths, store.secrets),
            uncaptured_notes=uncaptured,
        )
