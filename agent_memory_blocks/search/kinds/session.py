"""Captured sessions: one item for each turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.search.index.items import PASSAGE, Item, ProjectRef
from agent_memory_blocks.search.indexer import passages
from agent_memory_blocks.search.indexer.sources import FolderSource
from agent_memory_blocks.search.kinds.kind import Kind, StoreView
from agent_memory_blocks.sessions import log
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.redact import own_tool
from agent_memory_blocks.sessions.turns import Turn

SESSION = "session"
# Sessions are bulky. Every word of a turn is indexed, but only this much of it gets vectors.
_TURN_PASSAGES, _TURN_LINES = 8, 12


def _turn_text(turn: Turn) -> tuple[str, str]:
    title = one_line(turn.prompt or turn.reply or "; ".join([*turn.files, *turn.commands]), 200)
    lists = {"Edited": turn.files, "Ran": turn.commands[-20:], "Failed": turn.failures[-10:]}
    lists["Committed"] = [f"{commit.hash[:10]} {commit.subject}" for commit in turn.commits]
    done = [f"- {what}: {one_line(each, 400)}" for what, items in lists.items() for each in items]
    rest = turn.prompt if one_line(turn.prompt) != title else ""
    return title, "\n\n".join(filter(None, [turn.reply, rest, "\n".join(done)]))


def _is_about_memory(turn: Turn, tool_names: Sequence[str]) -> bool:
    uses_only_our_tools = bool(turn.calls) and all(own_tool(call.tool, tool_names) for call in turn.calls)
    return uses_only_our_tools or shows_memory_intent(turn.prompt)


def _items(path: Path, is_indexed: Callable[[str], bool], tool_names: Sequence[str]) -> Iterator[Item]:
    session = read_session(path)
    for turn in session.turns:
        title, body = _turn_text(turn)
        part = short_hash(repr((turn.id, title, body, turn.is_over)))
        if not title or is_indexed(part):
            continue
        units, chunks = passages.cut(title, body)
        whole = [chunk for chunk in chunks if chunk.role & PASSAGE][:_TURN_PASSAGES]
        lines = [chunk for chunk in chunks if not chunk.role & PASSAGE][:_TURN_LINES]
        yield Item(
            id=turn.id,
            title=title,
            units=units,
            chunks=whole + lines,
            created=turn.time,
            project=ProjectRef(session.project, one_line(session.project_id)),
            part=part,
            session=session.id,
            is_unfinished=not turn.is_over,
            is_about_memory=_is_about_memory(turn, tool_names),
        )


class SessionKind(Kind):
    name = SESSION
    matches_date_phrases = True
    is_embedded_last = True
    extra_threshold = 0.12
    is_fallback = True
    read_with = "sessionHistory"

    def sources(self, store: StoreView) -> list[FolderSource]:
        tool_names = store.tool_names

        def read(path: Path, is_indexed: Callable[[str], bool]) -> list[Item]:
            return list(_items(path, is_indexed, tool_names))

        return [FolderSource(SESSION, store.paths.sessions, lambda name: name.endswith(log.SUFFIX), read)]
