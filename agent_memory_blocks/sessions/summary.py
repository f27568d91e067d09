"""Summarize a session's progress in a few lines, for a compaction or for an agent that takes over the work."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base.text import join_first_few, one_line
from agent_memory_blocks.sessions.turns import Session

_RECENT_TURNS = 4


def bullet_list(title: str, items: Sequence[str], max_items: int, max_chars: int = 300) -> list[str]:
    """The lines of a bullet list with a title, each item cut to `max_chars`. Empty if there are no items."""
    if not items:
        return []
    lines = [f"{title}:", *(f"- {one_line(item, max_chars)}" for item in items[:max_items])]
    if len(items) > max_items:
        lines.append(f"- and {len(items) - max_items:,} more")
    return lines


def progress(session: Session, *, last_reply_chars: int = 400) -> str:
    """The session's goal, recent turns, edited files, commits, unresolved failures and open tasks."""
    turns = [turn for turn in session.main_turns if turn.prompt or turn.reply][-_RECENT_TURNS:]
    lines = [f"Goal: {one_line(session.goal, 400)}"] if session.goal else []
    if turns:
        lines.append("Recent turns:")
    for turn in turns:
        lines.append(f"- User: {one_line(turn.prompt, 200)}")
        reply = one_line(turn.reply, last_reply_chars if turn is turns[-1] else 200)
        lines.append(f"  Agent: {reply or '(no reply yet)'}")
    if files := session.files:
        lines.append(f"Files edited: {one_line(join_first_few(files, 15), 600)}")
    if not turns:
        commands = [command for turn in session.turns for command in turn.commands]
        lines += bullet_list("Last commands", commands[::-1], 5, 150)
    commits = [f"{commit.hash[:10]} {commit.subject}" for turn in session.turns for commit in turn.commits]
    lines += bullet_list("Commits", commits[::-1], 3, 100)
    lines += bullet_list("Open failures", session.open_failures, 4)
    lines += bullet_list("Still to do", list(session.tasks.values()), 8, 120)
    return "\n".join(lines)
