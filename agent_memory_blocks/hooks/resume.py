"""Tell a new session of unfinished work, and give it the handoff when the user asks to continue."""

from __future__ import annotations

import time
from collections.abc import Callable

from agent_memory_blocks.base.text import count, fenced, quoted
from agent_memory_blocks.context.scratch import Scratchpad, as_data
from agent_memory_blocks.context.templates import guidance
from agent_memory_blocks.hooks.hook_store import HookStore
from agent_memory_blocks.hosts.event import Event
from agent_memory_blocks.sessions import handoff
from agent_memory_blocks.sessions.goal import current_goal
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.summary import progress, working_tree
from agent_memory_blocks.sessions.turns import Session


def _latest_work(hook_store: HookStore, event: Event, since: float = 0) -> Session | None:
    recent = [each for each in handoff.recent_sessions(hook_store.store.sessions, since) if each.id != event.session]
    best = handoff.best_first(recent, None, hook_store.project)
    return handoff.with_predecessors(best[0], hook_store.store.sessions) if best else None


def _whose(session: Session) -> str:
    minutes = max(1, int(time.time() - session.updated) // 60)
    units = (("day", 24 * 60), ("hour", 60), ("minute", 1))
    age = next(count(minutes // size, unit) for unit, size in units if minutes >= size)
    return f"{quoted(session.host, 30)}, {age} ago"


def _has_begun(hook_store: HookStore, event: Event) -> bool:
    """Whether the session has done anything of its own, so that "continue" is about that."""
    turns = read_session(hook_store.logs.path(event.host, event.session)).turns
    return len(turns) > 1 or any(turn.calls or turn.reply for turn in turns)


def unfinished_work_notice(hook_store: HookStore, event: Event) -> str:
    """One line, if the latest work in this working tree is recent and stopped in mid-task."""
    if _has_begun(hook_store, event):
        return ""
    since = time.time() - handoff.SOON_SECONDS
    session = _latest_work(hook_store, event, since)
    if not session or session.updated < since or session.worktree != hook_store.project.worktree:
        return ""
    if not (sign := handoff.what_is_unfinished(session)):
        return ""
    goal = current_goal(session)
    subject = f": {quoted(goal, 100)}" if goal else ""
    return f"Unfinished work ({_whose(session)}; {sign}){subject}. {guidance('unfinished')}"


def handoff_for_first_prompt(hook_store: HookStore, event: Event, fits: Callable[[str], bool]) -> list[str]:
    """The pieces of the latest work's handoff, unless the session has work of its own. The takeover is logged."""
    if _has_begun(hook_store, event):
        return []
    paths, project, secrets = hook_store.paths, hook_store.project, hook_store.secrets
    session = _latest_work(hook_store, event)
    uncaptured = handoff.uncaptured_notes(session, event.session, paths, project, hook_store.logs, secrets)
    uncaptured_pieces = list(as_data(handoff.UNCAPTURED_NOTES, "\n".join(uncaptured), fits))
    handed = handoff.working_notes(session, paths, secrets) if session else []
    Scratchpad.of(paths, project.root, event.conversation_key.partition(":")[2]).take_over(
        [*uncaptured, *handed], paths
    )
    if not session:
        return uncaptured_pieces
    hook_store.capture(event._replace(kind="handoff", id=event.id[::-1], detail=session.id, text=""))
    text = progress(session, working_tree(session, project, secrets))
    notes = as_data(handoff.OWN_NOTES, "\n".join(handed), fits)
    return [f"{guidance('resume')} ({_whose(session)}):\n{fenced(text)}", *notes, *uncaptured_pieces]
