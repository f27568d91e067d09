"""Choose the session whose work the next agent takes over."""

from __future__ import annotations

import functools
import itertools
import math
import time
from collections.abc import Sequence
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.context.resume import asks_to_continue
from agent_memory_blocks.context.scratch import Scratchpad, all_scratchpads
from agent_memory_blocks.hosts.messages import is_background_task, is_host_error
from agent_memory_blocks.sessions import reactions
from agent_memory_blocks.sessions.catalog import Sessions
from agent_memory_blocks.sessions.failures import open_failures
from agent_memory_blocks.sessions.goal import next_step
from agent_memory_blocks.sessions.log import Logs
from agent_memory_blocks.sessions.parsed_logs import parsed_log
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import own_tool
from agent_memory_blocks.sessions.turns import Session

SOON_SECONDS = 24 * 3600
"""For this long, unfinished work is announced to new sessions, and comes before a later session that only talked."""
OWN_NOTES = "Its working notes:"
UNCAPTURED_NOTES = "The latest working notes from outside the captured sessions:"
_MAX_CANDIDATES = 8
_MAX_LOGS = 60
_SHORT_REPLY_CHARS = 120


def _has_worked(session: Session) -> bool:
    return any(call.is_action and (call.workers or not call.command) for turn in session.turns for call in turn.calls)


def _is_background(session: Session) -> bool:
    """Whether the host ran the session for a purpose of its own, such as a title or suggestions."""
    turns = session.main_turns
    return (
        len(turns) == 1
        and not session.files
        and is_background_task(turns[0].prompt, turns[0].reply)
        and not any(call.report.failed_step for call in turns[0].calls if call.workers)
    )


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
    parsed = (parsed_log(path).session for path in sessions.log_files(since))
    latest = itertools.islice((session for session in parsed if session.turns), _MAX_LOGS)
    return list(itertools.islice((each for each in latest if not _is_background(each)), _MAX_CANDIDATES))


def with_predecessors(session: Session, sessions: Sessions) -> Session:
    """The session joined with the chain of sessions whose work it took over."""
    chain = [session]
    while len(chain) < _MAX_LOGS:
        calls = (call for turn in chain[-1].turns for call in turn.calls if own_tool(call.tool, ["sessionHandoff"]))
        ids = [chain[-1].continues, *(call.output for call in calls)]
        earlier = next((each for each in reversed(ids) if each and all(each != known.id for known in chain)), "")
        if not earlier:
            break
        try:
            chain.append(read_session(sessions.find_log(earlier)))
        except Refused:  # it has expired
            break
    return functools.reduce(Session.with_earlier_session, chain)


def working_notes(session: Session, paths: Paths, secrets: Secrets) -> list[str]:
    """The session's working notes. If it never made any, those of the session whose work it took over."""
    pads = (Scratchpad.of(paths, Path(session.project), each) for each in (session.id, *session.earlier_ids))
    return next((pad.notes(secrets) for pad in pads if pad.path.exists()), [])


def uncaptured_notes(
    chosen: Session | None, caller_id: str | None, paths: Paths, project: Project, logs: Logs, secrets: Secrets
) -> list[str]:
    """The project's latest working notes that no log leads to, because capture is off or their client has no hooks.

    They are left out if they were written more than a day before the `chosen` session's last event.
    """
    max_age = time.time() - chosen.updated + SOON_SECONDS if chosen else math.inf
    pads = [pad for pad in all_scratchpads(paths) if pad.project == str(project.root) and pad.age < max_age]
    for pad in sorted(pads, key=lambda pad: pad.session == caller_id):
        is_subagents = pad.conversation != pad.session
        if not (is_subagents or logs.has(pad.session)) and (notes := pad.notes(secrets)):
            taken_over = working_notes(chosen, paths, secrets) if chosen else []
            return [note for note in notes if note not in taken_over]
    return []


def best_first(recent: Sequence[Session], caller_id: str | None, project: Project) -> list[Session]:
    """The sessions in the order in which they are likely to be meant by "continue"."""
    branch = project.checkout and project.checkout.branch

    def just_before(session: Session) -> list[Session]:
        return [other for other in recent if 0 < session.updated - other.updated < SOON_SECONDS]

    def gives_way(session: Session) -> bool:
        """Whether an earlier session comes first, provided that this one is finished."""
        is_one_answer = len(session.main_turns) == 1 and not session.files
        if is_one_answer and not _has_worked(session):
            return any(map(_has_worked, just_before(session)))
        if is_one_answer and reactions.is_question(session.main_turns[0].prompt):
            return any(map(what_is_unfinished, just_before(session)))
        # Finished work on another branch gives way to unfinished work on this one.
        on_branch = (other for other in just_before(session) if other.branch == branch != session.branch)
        return any(map(what_is_unfinished, on_branch))

    def is_aside(session: Session) -> bool:
        return _is_trivial(session) or (
            not session.continues and gives_way(session) and not what_is_unfinished(session)
        )

    return sorted(recent, key=lambda each: (each.id == caller_id, is_aside(each), each.worktree != project.worktree))
