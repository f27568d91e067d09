"""The Sessions page: the list, and one session with its turns, its tool calls and what was recalled into it."""

from __future__ import annotations

import bisect
import contextlib
import sys
from pathlib import Path

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files.write import read_json
from agent_memory_blocks.search.kinds.commit import COMMIT
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.kinds.session import SESSION
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.servers.http.routing import NotFound, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, PageNumber, new_router, paging
from agent_memory_blocks.servers.http.viewer.links import note_folders, note_item
from agent_memory_blocks.servers.http.viewer.markdown import markdown_tree
from agent_memory_blocks.servers.http.viewer.search import search_text
from agent_memory_blocks.servers.http.viewer.session_rows import has_turns, headline, session_row
from agent_memory_blocks.sessions.parsed_logs import parsed_log
from agent_memory_blocks.sessions.turns import Turn
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.session_models import no_sessions_message

router = new_router()
_TURNS_PER_PAGE = 40


def _matches(store: Store, text: str) -> dict[Path, Json]:
    """The logs of the sessions that match, the best first, each with its best turn."""
    matches: dict[Path, Json] = {}
    for hit in store.search(Query(text, [SESSION], limit=sys.maxsize)).hits:
        matches.setdefault(store.paths.sessions / hit.file, {"turn": hit.id, "snippet": hit.snippet or hit.title})
    return matches


@router.get("/sessions")
def sessions(store: RequestedStore, text: str = "", page: PageNumber = 1) -> Json:
    if text := search_text(text):
        found = _matches(store, text)
    else:
        found = {path: {} for path in store.sessions.log_files() if has_turns(path)}
    part, pager = paging(len(found), page)
    items = [session_row(path) | found[path] for path in list(found)[part]]
    return pager | {"items": items, "warnings": [] if found or text else [no_sessions_message(store)]}


def _log(store: Store, session_id: str) -> Path:
    try:
        return store.sessions.find_log(session_id)
    except Refused:
        raise NotFound("This session is no longer kept. It was purged, or has expired.") from None


def turn_json(turn: Turn) -> Json:
    """A turn without its tool calls, which are loaded when they are opened."""
    return {
        "id": turn.id,
        "time": dates.iso_of(turn.time),
        "agent": turn.agent,
        "prompt": turn.prompt,
        "reply": markdown_tree(turn.reply),
        "isOver": turn.is_over,
        "calls": len(turn.calls),
        "failed": sum(call.has_failed for call in turn.calls),
        "files": len(turn.files),
        "commits": [vars(commit) for commit in turn.commits],
    }


@router.get("/session")
def session(store: RequestedStore, id: str, turn: str = "", page: PageNumber = 1) -> Json:
    """One page of a session's turns. With `turn`, it is the page that has that turn."""
    path = _log(store, id)
    found = parsed_log(path).session
    turn_ids = [each.id for each in found.turns]
    page = turn_ids.index(turn) // _TURNS_PER_PAGE + 1 if turn in turn_ids else page
    part, pager = paging(len(turn_ids), page, _TURNS_PER_PAGE)
    turns = list(map(turn_json, found.turns[part]))
    return pager | {"session": session_row(path), "turns": turns, "lastTurn": "".join(turn_ids[-1:])}


@router.get("/session/calls")
def calls(store: RequestedStore, turn: str) -> list[Json]:
    return [
        {
            "what": call.command or call.description,
            "status": "failed" if call.has_failed else call.status,
            "output": call.output,
        }
        for each in parsed_log(_log(store, turn)).session.turns
        if each.id == turn
        for call in each.calls
    ]


def _title(store: Store, kind: str, item_id: str, logs: dict[str, Path]) -> str | None:
    """The title of an item that was recalled. None if the item is gone."""
    with contextlib.suppress(Refused):
        if kind == JOURNAL:
            return store.journal_with(item_id).read(item_id).title
        if kind == COMMIT and (index := store.commits) and index.catch_up() and (commit := index.stored(item_id)):
            return commit.subject
        if kind == SESSION and (path := logs.get(item_id.partition("#")[0])):
            return next(
                (turn.prompt or turn.reply for turn in parsed_log(path).session.turns if turn.id == item_id), None
            )
    return None if kind in (JOURNAL, COMMIT, SESSION) else item_id


@router.get("/session/recalls")
def recalls(store: RequestedStore, id: str) -> list[Json]:
    """What was recalled into a session and why, each with the turn that it came in."""
    found = parsed_log(_log(store, id)).session
    records = read_json(store.paths.context_file(f"{found.host}:{found.id}")).get("recalls", [])
    turns, folders = found.main_turns, note_folders(store)
    logs = store.sessions.logs_by_id() if records else {}
    result = []
    for record in records:
        kind, item_id = record["kind"], record["id"]
        item = note_item(folders, item_id, record.get("source", "")) if kind == NOTE else {"kind": kind, "id": item_id}
        title = _title(store, kind, item_id, logs)
        position = bisect.bisect_right(turns, record["time"], key=lambda turn: turn.time)
        result.append(
            {
                "kind": kind,
                "title": headline(title or item_id),
                "item": item if title else None,
                "reason": record["reason"],
                "turn": turns[max(0, position - 1)].id if turns else "",
            }
        )
    return result
