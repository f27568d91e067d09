"""Where a session stands, in a few lines: for a compaction, and for the agent that takes over."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base.text import one_line, some
from agent_memory_blocks.sessions.turns import Session

_TURNS = 4


def listed(title: str, items: Sequence[str], most: int, chars: int = 300) -> list[str]:
    """Nothing when there are no items."""
    more = [f"- and {len(items) - most:,} more"] if len(items) > most else []
    return [f"{title}:", *(f"- {one_line(item, chars)}" for item in items[:most]), *more] if items else []


def progress(conversation: Session, *, last_reply_chars: int = 400) -> str:
    turns = [turn for turn in conversation.main_turns if turn.prompt or turn.reply][-_TURNS:]
    lines = [f"Goal: {one_line(conversation.goal, 400)}"] if conversation.goal else []
    lines += ["Recent turns:"] if turns else []
    for turn in turns:
        lines.append(f"- User: {one_line(turn.prompt, 200)}")
        reply = one_line(turn.reply, last_reply_chars if turn is turns[-1] else 200)
        lines.append(f"  Agent: {reply or '(no reply yet)'}")
    if files := conversation.files:
        lines.append(f"Files edited: {one_line(some(files, 15), 600)}")
    if not turns:
        lines += listed("Last commands", [each for turn in conversation.turns for each in turn.commands][::-1], 5, 150)
    commits = [f"{commit.hash[:10]} {commit.subject}" for turn in conversation.turns for commit in turn.commits]
    lines += listed("Commits", commits[::-1], 3, 100)
    lines += listed("Open failures", conversation.open_failures, 4)
    lines += listed("Still to do", list(conversation.tasks.values()), 8, 120)
    return "\n".join(lines)
