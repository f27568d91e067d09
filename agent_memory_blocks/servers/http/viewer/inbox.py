"""The Inbox page."""

from __future__ import annotations

import bisect

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.inbox.lessons import project_lessons
from agent_memory_blocks.operations.inbox import accept_lesson, dismiss_lessons, list_inbox, reopen_lessons
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.note import Action
from agent_memory_blocks.servers.http.routing import NotFound, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, UserAction, as_json, new_router
from agent_memory_blocks.servers.http.viewer.sessions import turn_json
from agent_memory_blocks.sessions.parsed_logs import parsed_log
from agent_memory_blocks.tools.declaration import Record

router = new_router()


class LessonId(Record):
    id: str


class Accepting(LessonId):
    text: str
    scope: Scope
    commands: list[str]
    paths: list[str]
    action: Action | None


@router.get("/inbox")
def inbox(store: RequestedStore) -> Json:
    found = list_inbox(store, with_wording=False, with_context=False)
    return as_json(found) | {"warnings": [each.replace("Run this in", "Look in") for each in found.warnings]}


@router.get("/inbox/count")
def count(store: RequestedStore) -> int:
    return len(list_inbox(store, with_wording=False, with_context=False).items)


@router.get("/inbox/dismissed")
def dismissed(store: RequestedStore) -> list[Json]:
    """The latest statement comes first."""
    lessons = {lesson.text: lesson for lesson in project_lessons(store) if lesson.status == "dismissed"}
    return [{"id": lesson.id, "text": lesson.text} for lesson in reversed(lessons.values())]


@router.get("/inbox/conversation")
def conversation(store: RequestedStore, id: str) -> Json:
    """The turn in which a lesson was stated, and then the one before it. There are none if the session is gone."""
    lesson = next((lesson for lesson in project_lessons(store) if lesson.id == id), None)
    if lesson is None:
        raise NotFound("That lesson is gone.")
    turns = parsed_log(store.logs.path(lesson.host, lesson.session)).session.main_turns
    end = bisect.bisect_right(turns, lesson.time, key=lambda turn: turn.time)
    return {"turns": [turn_json(turn) for turn in reversed(turns[max(0, end - 2) : end])]}


@router.post("/inbox/accept")
def accept(action: UserAction, given: Accepting) -> Json:
    saved = accept_lesson(
        action.store, given.id, given.text, given.scope, commands=given.commands, paths=given.paths, action=given.action
    )
    text = f"Saved as a {saved.scope} {saved.saved_as}: {quoted(saved.text)}."
    return action.done(text, saved.warnings)


@router.post("/inbox/dismiss")
def dismiss(action: UserAction, lesson: LessonId) -> Json:
    dismiss_lessons(action.store, [lesson.id])
    return action.done("Dismissed. It will not be proposed again.")


@router.post("/inbox/reopen")
def reopen(action: UserAction, lesson: LessonId) -> Json:
    reopen_lessons(action.store, [lesson.id])
    return action.done("The lesson is back in the inbox.")
