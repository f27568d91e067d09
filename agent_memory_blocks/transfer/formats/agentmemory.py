"""Read agentmemory's JSON export as journal entries."""

from __future__ import annotations

from agent_memory_blocks.transfer.items import (
    ImportSource,
    ReadResults,
    Row,
    Skipped,
    first_text,
    first_time,
    has_passed,
    journal_entry,
    other_sections,
    rows_at,
    text_list,
)

NAME = "agentmemory"
_SECTIONS = ("memories", "summaries", "lessons", "insights", "semanticMemories", "proceduralMemories")
_PAGE_KEYS = ("pagination", "collectionPagination")
# The lists that are added to an entry's body, each with its title there.
_LIST_TITLES = {"keyDecisions": "Decisions", "steps": "Steps", "files": "Files", "filesModified": "Files"}


def detect(source: ImportSource) -> bool:
    return "exportedAt" in source.json and any(key in source.json for key in (*_SECTIONS, "sessions"))


def _body(row: Row) -> str:
    parts = [
        first_text(row, "content", "narrative", "fact"),
        first_text(row, "triggerCondition") and f"When: {first_text(row, 'triggerCondition')}",
    ]
    parts += [
        "\n- ".join([f"{title}:", *items]) for key, title in _LIST_TITLES.items() if (items := text_list(row, key))
    ]
    return "\n\n".join(filter(None, parts))


def read(source: ImportSource) -> ReadResults:
    export = source.json
    sessions = {first_text(row, "id"): row for row in rows_at(export, "sessions")}
    superseded = {
        old
        for row in rows_at(export, "memories")
        for old in [*text_list(row, "supersedes"), first_text(row, "supersedes")]
        if old
    }
    for section in _SECTIONS:
        for index, row in enumerate(rows_at(export, section)):
            origin = f"{section} {first_text(row, 'id', 'sessionId') or index}"
            if (
                row.get("isLatest") is False
                or row.get("deleted")
                or first_text(row, "id") in superseded
                or has_passed(row, "forgetAfter")
            ):
                yield Skipped(origin, "it is superseded, deleted or expired")
                continue
            session_ids = [*text_list(row, "sessionIds"), first_text(row, "sessionId")]
            session = next((sessions[session_id] for session_id in session_ids if session_id in sessions), {})
            created = first_time(row, "createdAt", "updatedAt") or first_time(session, "startedAt")
            tags = [first_text(row, "type"), *text_list(row, "concepts"), *text_list(row, "tags")]
            project = first_text(row, "project") or first_text(session, "project", "cwd")
            title, until = first_text(row, "title", "name"), first_time(row, "forgetAfter")
            yield journal_entry(origin, title, _body(row), created, tags, project, until)
    if export.get("observations"):
        yield Skipped("observations", "they are raw tool output")
    handled = (*_SECTIONS, *_PAGE_KEYS, "sessions", "observations")
    yield from other_sections(export, handled, "only memories, summaries, lessons and insights are imported")
    pages = [page for key in _PAGE_KEYS if isinstance(page := export.get(key), dict)]
    # `hasMore` is set either for the whole export, or for one of its collections.
    if any(part.get("hasMore") for page in pages for part in [page, *page.values()] if isinstance(part, dict)):
        yield Skipped("the rest of the store", "this export is partial; export and import its other pages too")
