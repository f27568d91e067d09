"""What the viewer's pages ask for. These routes are its own, and may change."""

from __future__ import annotations

import itertools
from typing import Any

from agent_memory_blocks.base import dates, limits
from agent_memory_blocks.base.errors import BadArguments
from agent_memory_blocks.base.files.write import fingerprint, read_json
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.briefing import standing_context
from agent_memory_blocks.records import undo
from agent_memory_blocks.records.block import Block, Scope
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.records.writer import Edit
from agent_memory_blocks.search.kinds.journal import JOURNAL
from agent_memory_blocks.search.kinds.note import NOTE
from agent_memory_blocks.search.query import Query, any_project
from agent_memory_blocks.servers.http.api import with_text
from agent_memory_blocks.servers.http.routing import Asked, Conflict, NotFound
from agent_memory_blocks.sessions.reader import read_header, read_session
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.blocks import BlockInfo
from agent_memory_blocks.tools.declaration import Record
from agent_memory_blocks.tools.journal import bound, tag_list
from agent_memory_blocks.tools.session_models import SessionInfo, TurnInfo

_PAGE, _MOST_CHANGES, _MOST_TURNS = 30, 30, 100
_OUTPUT_CHARS = 2_000


class Saving(Record):
    scope: Scope
    label: str
    value: str
    version: str


def _version(block: Block) -> str:
    return short_hash(repr(block.data))


def _block(block: Block) -> dict[str, Any]:
    about = BlockInfo(**BlockInfo.fields_of(block)).model_dump(mode="json")
    return about | {"value": block.shown, "version": _version(block), "warnings": list(map(str, block.warnings))}


def _number(asked: Asked, name: str, usual: int) -> int:
    text = asked.query.get(name, "")
    return min(int(text), limits.PAGE_ENTRIES) if text.isascii() and text.isdigit() and len(text) < 9 else usual


def blocks(asked: Asked) -> dict[str, Any]:
    found, broken = asked.store.blocks.scan()
    return {"blocks": list(map(_block, found)), "problems": [file.message for file in broken]}


def save(asked: Asked) -> dict[str, Any]:
    saving, store = asked.body_as(Saving), asked.store

    def make(now: Block) -> bytes:
        if _version(now) != saving.version:
            raise Conflict(f"{now.name} was changed while you were editing it, so your text was not saved.")
        return now.edited(now.secrets.reveal(tidy(saving.value.replace("\0", "")), now.value))

    change = store.writer.apply(store.blocks.find(saving.label, saving.scope), Edit("edit", make))
    return _block(change.after)


def history(asked: Asked) -> dict[str, Any]:
    steps = undo.steps(undo.timelines(asked.store.blocks, asked.query.get("name"), None))
    return {"changes": [line.described(version) for line, version in steps[:_MOST_CHANGES]]}


def tool(asked: Asked) -> dict[str, Any]:
    if (chosen := registry.TOOLS.get(asked.path["tool"])) is None:
        raise NotFound("There is no such tool.")
    return with_text(registry.run(asked.store, chosen, asked.body))


def search(asked: Asked) -> dict[str, Any]:
    """Entries and notes, with the days and the tags of all that match."""
    store, given = asked.store, asked.query
    try:
        tags = tag_list(given.get("tag"))
    except ValueError as error:
        raise BadArguments(f"`tag` {error}.") from None
    query = Query(
        given.get("text", "").replace("\0", "").strip()[: limits.QUERY_CHARS],
        [given["kind"]] if given.get("kind") in (JOURNAL, NOTE) else [JOURNAL, NOTE],
        tags,
        bound("since", given.get("since")),
        bound("until", given.get("until")),
        limit=_number(asked, "limit", _PAGE),
        with_counts=True,
    )
    page = store.search(query, any_project if given.get("everywhere") else None)
    hits = [
        {"kind": hit.kind, "id": hit.id, "title": hit.title, "snippet": hit.snippet, "created": dates.iso(hit.created)}
        | {"tags": hit.tags, "project": hit.project, "supersededBy": hit.superseded_by}
        for hit in page.hits
    ]
    return {"total": page.total, "hits": hits, "days": page.days, "tags": page.tags, "warnings": page.warnings}


def sessions(asked: Asked) -> dict[str, Any]:
    """Only the stamp, when nothing has changed since the one that is given."""
    store, name, most = asked.store, asked.query.get("id"), _number(asked, "limit", _PAGE)
    now = short_hash(repr([name, most, *map(fingerprint, itertools.islice(store.sessions.log_files(), most))]))
    if now == asked.query.get("stamp"):
        return {"stamp": now}
    listed = list(itertools.islice(store.sessions.newest_first(), most))
    shown = read_session(store.sessions.find_log(name)) if name else next(iter(listed), None)
    turns = [
        TurnInfo.of(turn).model_dump(mode="json")
        | {"isOver": turn.is_over}
        | {
            "calls": [
                {"tool": c.tool, "what": one_line(c.what, 300), "status": c.status, "output": c.output[-_OUTPUT_CHARS:]}
                for c in turn.calls
            ]
        }
        for turn in (shown.turns[-_MOST_TURNS:] if shown else ())
    ]
    found = [SessionInfo.of(each).model_dump(mode="json") for each in listed]
    return {
        "stamp": now,
        "sessions": found,
        "id": shown and shown.id,
        "turns": turns,
        "capture": store.settings.capture.enabled,
    }


def seen(asked: Asked) -> dict[str, Any]:
    """The standing context, and what this project's last sessions had recalled."""
    store, recalls = asked.store, []
    for each in map(read_header, itertools.islice(store.sessions.log_files(), _PAGE)):
        listed = read_json(store.paths.context_of(f"{each.host}:{each.id}")).get("recalls", [])
        recalls += [item | {"host": each.host, "time": dates.iso_of(item["time"])} for item in listed]
    recalls.sort(key=lambda item: item["time"], reverse=True)
    return {
        "context": standing_context(store),
        "maxChars": store.settings.context.max_chars,
        "recalls": recalls[:_PAGE],
    }
