"""agentmemory's export."""

from __future__ import annotations

from agent_memory_blocks.transfer.items import (
    Found,
    ImportSource,
    Row,
    Skipped,
    entry,
    has_passed,
    rows,
    text,
    texts,
    when,
)

NAME = "agentmemory"
_SECTIONS = ("memories", "summaries", "lessons", "insights", "semanticMemories", "proceduralMemories")
_LISTS = {"keyDecisions": "Decisions", "steps": "Steps", "files": "Files", "filesModified": "Files"}


def detect(source: ImportSource) -> bool:
    return "exportedAt" in source.json and any(key in source.json for key in (*_SECTIONS, "sessions"))


def _body(row: Row) -> str:
    parts = [
        text(row, "content", "narrative", "fact"),
        text(row, "triggerCondition") and f"When: {text(row, 'triggerCondition')}",
    ]
    parts += ["\n- ".join([f"{title}:", *items]) for key, title in _LISTS.items() if (items := texts(row, key))]
    return "\n\n".join(filter(None, parts))


def read(source: ImportSource) -> Found:
    whole = source.json
    sessions = {text(row, "id"): row for row in rows(whole, "sessions")}
    replaced = {
        old for row in rows(whole, "memories") for old in [*texts(row, "supersedes"), text(row, "supersedes")] if old
    }
    for section in _SECTIONS:
        for at, row in enumerate(rows(whole, section)):
            origin = f"{section} {text(row, 'id', 'sessionId') or at}"
            if (
                row.get("isLatest") is False
                or row.get("deleted")
                or text(row, "id") in replaced
                or has_passed(row, "forgetAfter")
            ):
                yield Skipped(origin, "it is superseded, deleted or expired")
                continue
            session = next(
                (sessions[each] for each in [*texts(row, "sessionIds"), text(row, "sessionId")] if each in sessions), {}
            )
            created = when(row, "createdAt", "updatedAt") or when(session, "startedAt")
            tags = [text(row, "type"), *texts(row, "concepts"), *texts(row, "tags")]
            project = text(row, "project") or text(session, "project", "cwd")
            yield entry(origin, text(row, "title", "name"), _body(row), created, tags, project)
    if whole.get("observations"):
        yield Skipped("observations", "they are raw tool output")
    pages = [page for key in ("pagination", "collectionPagination") if isinstance(page := whole.get(key), dict)]
    if any(each.get("hasMore") for page in pages for each in [page, *page.values()] if isinstance(each, dict)):
        yield Skipped("the rest of the store", "this export is partial; export and import its other pages too")
