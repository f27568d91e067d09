"""Summarize where a session's work stands, for a compaction or for an agent that takes over."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base import git
from agent_memory_blocks.base.project import MEMORY_FOLDER, Project, find_checkout
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import join_first_few, one_line
from agent_memory_blocks.sessions.failures import open_failures
from agent_memory_blocks.sessions.goal import goal_turns, next_step
from agent_memory_blocks.sessions.turns import Session

_RECENT_TURNS = 4
_LAST_REPLY_CHARS = 1_200


class WorkingTree(NamedTuple):
    """What git says now about the working tree that a session used."""

    branch: str
    uncommitted: list[str]


def working_tree(session: Session, project: Project, secrets: Secrets) -> WorkingTree | None:
    """None outside git, and if the session's working tree is gone or is on another machine."""
    folder = Path(session.worktree or session.project)
    checkout = find_checkout(folder) if folder.is_dir() else None
    if not (checkout and project.checkout and checkout.common_dir == project.checkout.common_dir):
        return None
    options = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-C", checkout.top)
    # With `--branch`, git always prints a first line, so no lines mean that it failed.
    if not (lines := git.output_lines(*options, "status", "--porcelain", "--branch", "--no-renames")):
        return None
    paths = (secrets.hide(line[3:].strip('"')) for line in lines[1:])
    uncommitted = [path for path in paths if MEMORY_FOLDER.parts[0] not in path.split("/")]
    # The session's own files come first.
    edited = set(session.files)
    return WorkingTree(secrets.hide(checkout.branch or ""), sorted(uncommitted, key=lambda path: path not in edited))


def bullet_list(title: str, items: Sequence[str], max_items: int, max_chars: int = 300) -> list[str]:
    """The lines of a bullet list with a title, each item cut to `max_chars`. Empty if there are no items."""
    if not items:
        return []
    lines = [f"{title}:", *(f"- {one_line(item, max_chars)}" for item in items[:max_items])]
    if len(items) > max_items:
        lines.append(f"- and {len(items) - max_items:,} more")
    return lines


def _state_lines(session: Session, tree: WorkingTree | None) -> list[str]:
    branch = tree.branch if tree else session.branch
    has_moved = tree and session.branch not in ("", tree.branch)
    lines = [f"Branch: {branch or 'none'} (the session was on {session.branch})" if has_moved else f"Branch: {branch}"]
    lines = list(map(one_line, lines)) if branch or has_moved else []
    if session.worktree:
        lines.append(f"Worktree: {one_line(session.worktree)}")
    if tree:
        lines.append(f"Uncommitted: {one_line(join_first_few(tree.uncommitted, 15), 600) or 'nothing'}")
    if files := session.files:
        lines.append(f"Files edited: {one_line(join_first_few(files, 10), 600)}")
    commits = [f"{commit.hash[:10]} {commit.subject}" for turn in session.turns for commit in turn.commits]
    return lines + bullet_list("Commits", commits[::-1], 3, 100)


def _failure_lines(session: Session) -> list[str]:
    edits = [call.time for turn in session.turns for call in turn.calls if call.is_action and not call.command]
    failures = [
        call.failure_summary
        + " (not run again after later edits)" * bool(call.command and max(edits, default=0) > call.time)
        for call in open_failures(session)
    ]
    return bullet_list("Open failures", failures, 4, 450)


def progress(session: Session, tree: WorkingTree | None = None, *, last_reply_chars: int = _LAST_REPLY_CHARS) -> str:
    """The task under way, its latest turns, the state of the working tree, and what is open."""
    goals, step = [turn.prompt for turn in goal_turns(session)], next_step(session)
    goal = goals[-1] if goals else session.goal
    lines = [f"Goal: {one_line(goal, 400)}"] if goal else []
    if len(goals) > 1:
        lines.append(f"Asked earlier: {one_line(goals[0], 200)}")
    turns = [turn for turn in session.main_turns if turn.prompt or turn.reply]
    # The turns of a finished task would only distract from the present one.
    first = max((index for index, turn in enumerate(turns) if turn.prompt == goal), default=0)
    turns = turns[first:][-_RECENT_TURNS:]
    if turns:
        lines.append("Recent turns:")
    for turn in turns:
        lines.append(f"- User: {'(the goal)' if turn.prompt == goal else one_line(turn.prompt, 200)}")
        reply = one_line(turn.reply, last_reply_chars if turn is turns[-1] else 200)
        lines.append(f"  Agent: {reply or '(no reply yet)'}")
    if not turns:
        commands = [command for turn in session.turns for command in turn.commands]
        lines += bullet_list("Last commands", commands[::-1], 5, 150)
    lines += _state_lines(session, tree) + _failure_lines(session)
    lines += bullet_list("Still to do", list(session.tasks.values()), 8, 120)
    if step:
        lines.append(f"Next step: {one_line(step, 300)}")
    return "\n".join(lines)
