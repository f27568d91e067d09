"""Captured sessions: one item for each turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.hosts.messages import words_of_refusal
from agent_memory_blocks.search.index.items import PASSAGE, Item, ProjectRef
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import FolderSource
from agent_memory_blocks.search.kinds.kind import Kind, StoreView
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.fixes import Fix, learn_fixes
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import own_tool
from agent_memory_blocks.sessions.turns import Turn

SESSION = "session"
# Sessions are bulky. Every word of a turn is indexed, but only this many of its passages and lines get vectors.
_MAX_EMBEDDED_PASSAGES = 8
_MAX_EMBEDDED_LINES = 12


def _title_and_body(turn: Turn, fixes: Sequence[Fix]) -> tuple[str, str]:
    """The text that is indexed for a turn. The body has the reply, the prompt, and a list of what the agent did."""
    title = one_line(turn.prompt or turn.reply or "; ".join([*turn.files, *turn.commands]), 200)
    actions = {
        "Edited": turn.files,
        "Ran": turn.commands[-20:],
        "Failed": turn.failures[-10:],
        "Solved": list(dict.fromkeys(fix.error.text for fix in fixes)),
        "Refused by the user": list(filter(None, (words_of_refusal(call.output) for call in turn.calls))),
        "Committed": [f"{commit.hash[:10]} {commit.subject}" for commit in turn.commits],
    }
    action_lines = [f"- {verb}: {one_line(detail, 400)}" for verb, details in actions.items() for detail in details]
    prompt = turn.prompt if one_line(turn.prompt) != title else ""  # a short prompt is already in the title
    return title, "\n\n".join(filter(None, [turn.reply, prompt, "\n".join(action_lines)]))


def _is_about_memory(turn: Turn, tool_names: Sequence[str]) -> bool:
    uses_only_our_tools = bool(turn.calls) and all(own_tool(call.tool, tool_names) for call in turn.calls)
    return uses_only_our_tools or turn.is_about_memory


def _new_items(path: Path, is_indexed: Callable[[str], bool], tool_names: Sequence[str]) -> Iterator[Item]:
    """An item for each turn of a session's log that is not indexed yet, or that has changed."""
    session = read_session(path)
    fixes = learn_fixes(session)
    for turn in session.turns:
        own_fixes = [fix for fix in fixes if fix.turn is turn]
        title, body = _title_and_body(turn, own_fixes)
        is_recalled = bool(own_fixes) or not (turn.agent or _is_about_memory(turn, tool_names))
        part = short_hash(repr((turn.id, title, body, turn.is_over, is_recalled)))
        if not title or is_indexed(part):
            continue
        units, chunks = passages.cut(title, body)
        passage_chunks = [chunk for chunk in chunks if chunk.role & PASSAGE][:_MAX_EMBEDDED_PASSAGES]
        line_chunks = [chunk for chunk in chunks if not chunk.role & PASSAGE][:_MAX_EMBEDDED_LINES]
        yield Item(
            id=turn.id,
            title=title,
            units=units,
            chunks=passage_chunks + line_chunks,
            created=turn.time,
            project=ProjectRef(session.project, one_line(session.project_id)),
            part=part,
            session=session.id,
            is_unfinished=not turn.is_over,
            is_never_recalled=not is_recalled,
        )


class SessionKind(Kind):
    name = SESSION
    matches_date_phrases = True
    is_embedded_last = True
    extra_threshold = 0.18
    is_conversation = True
    can_be_replaced = True
    read_with = "sessionHistory"

    def sources(self, store: StoreView) -> list[FolderSource]:
        tool_names = store.tool_names

        def read(path: Path, is_indexed: Callable[[str], bool]) -> list[Item]:
            return list(_new_items(path, is_indexed, tool_names))

        return [FolderSource(SESSION, store.paths.sessions, lambda name: name.endswith(log.SUFFIX), read)]
