"""Choose the session whose work the next agent takes over."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.context.resume import asks_to_continue
from agent_memory_blocks.hosts.messages import is_background_task, is_host_error
from agent_memory_blocks.sessions.catalog import Sessions
from agent_memory_blocks.sessions.failures import open_failures
from agent_memory_blocks.sessions.goal import next_step
from agent_memory_blocks.sessions.redact import own_tool
from agent_memory_blocks.sessions.turns import Session

SOON_SECONDS = 24 * 3600
"""For this long, unfinished work is announced to new sessions, and comes before a later session that only talked."""
_MAX_CANDIDATES = 8
_MAX_LOGS = 60
_SHORT_REPLY_CHARS = 120


def _has_worked(session: Session) -> bool:
    return any(call.is_action for turn in session.turns for call in turn.calls)


def _is_background(session: Session) -> bool:
    """Whether the host ran the session for a purpose of its own, such as a title or suggestions."""
    turns = session.main_turns
    return len(turns) == 1 and not session.files and is_background_task(turns[0].prompt, turns[0].reply)


def _is_trivial(session: Session) -> bool:
    """Whether the session was only a passing question or a look at other sessions."""
    calls = [call for turn in session.turns for call in turn.calls]
    if len(session.turns) > 1 or any(not own_tool(call.tool, ["sessionHandoff", "sessionHistory"]) for call in calls):
        return False
    return bool(calls) or all(
        asks_to_continue(turn.prompt)
        or (len(turn.reply) < _SHORT_REPLY_CHARS and (turn.is_over or is_trivial(searchable_text(turn.prompt))))
        for turn in session.turns
    )


def what_is_unfinished(session: Session) -> str:
    """The sign that a session stopped in mid-task, in a few words. Empty if there is none."""
    calls = [call for turn in session.turns for call in turn.calls if call.is_action]
    if any(call.report.failed_step or call is calls[-1] for call in open_failures(session)):
        return "a failure is open"
    if session.tasks:
        return "tasks are open"
    for turn in session.main_turns[-1:]:
        was_cut_off = not turn.is_over or (turn.reply and is_host_error(turn.reply.rpartition("\n\n")[2]))
        if turn.prompt and turn.calls and was_cut_off:
            return "its last turn has not ended"
    return "a next step is open" if _has_worked(session) and next_step(session) else ""


def recent_sessions(sessions: Sessions, since: float = 0) -> list[Session]:
    """The latest sessions that a person started, newest first."""
    latest = itertools.islice(sessions.newest_first(since), _MAX_LOGS)
    return list(itertools.islice((each for each in latest if not _is_background(each)), _MAX_CANDIDATES))


def with_predecessors(session: Session, recent: Sequence[Session]) -> Session:
    """The session joined with the chain of recent sessions whose work it took over."""
    calls = (call for turn in session.turns for call in turn.calls if own_tool(call.tool, ["sessionHandoff"]))
    handed_off_ids = {session.continues, *(call.output for call in calls)}
    others = [other for other in recent if other.id != session.id]
    predecessor = next((other for other in others if other.id in handed_off_ids), None)
    return session.with_earlier_session(with_predecessors(predecessor, others)) if predecessor else session


def best_first(recent: Sequence[Session], caller_id: str | None, worktree: str) -> list[Session]:
    """The sessions in the order in which they are likely to be meant by "continue"."""

    def is_aside(session: Session) -> bool:
        if _is_trivial(session):
            return True
        is_one_answer = len(session.main_turns) == 1 and not _has_worked(session)
        just_before = (other for other in recent if 0 < session.updated - other.updated < SOON_SECONDS)
        return is_one_answer and any(_has_worked(other) for other in just_before)

    return sorted(
        recent, key=lambda session: (session.id == caller_id, is_aside(session), session.worktree != worktree)
    )
