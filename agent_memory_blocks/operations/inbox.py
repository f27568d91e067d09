"""List the lessons that wait in the inbox, and accept or dismiss them."""

from __future__ import annotations

import contextlib
import functools
import os
import re
from collections.abc import Sequence
from typing import Literal

from pydantic import Field

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.origin import Origin
from agent_memory_blocks.base.team_folder import without_unique_suffix
from agent_memory_blocks.base.text import count, join_first_few, one_line, quoted
from agent_memory_blocks.inbox.collect import collect_lessons
from agent_memory_blocks.inbox.lessons import Lesson, all_lessons, project_lessons
from agent_memory_blocks.inbox.sameness import includes
from agent_memory_blocks.inbox.waiting import SavedFacts, later_opposite, waiting_groups
from agent_memory_blocks.records.block import Scope
from agent_memory_blocks.records.note import Action
from agent_memory_blocks.records.note_names import slug
from agent_memory_blocks.records.writer import OverLimit
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.turns import Session
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry
from agent_memory_blocks.tools.declaration import Record, Result
from agent_memory_blocks.tools.notes import MemoryNote, NoteContent
from agent_memory_blocks.tools.remember import MemoryRemember, Remembered
from agent_memory_blocks.upkeep.llm_summary import Summariser

_SavedAs = Literal["fact", "note", "rule"]
_BLOCKS = {"project": "conventions", "global": "preferences", "team": "conventions"}
_CONTEXT_CHARS = 300
_MAX_WORDING_CHARS = 500
_MAX_NAME_CHARS = 50
_LEAD_IN_CHARS = 20


class InboxItem(Record):
    """A lesson that waits for review."""

    id: str
    quote: str
    """The user's words."""
    text: str
    """The proposed fact."""
    source: str
    """The host, the session and the day of the quote."""
    count: int
    """How often the user has stated it."""
    other_quotes: list[str]
    later_quote: str | None
    """The user's later words, if they say the opposite."""
    context: str
    """The end of the agent's reply that the user answered, while its session is kept."""

    def _adds_to_text(self, quote: str) -> bool:
        return self.text.lower() not in quote.lower() or len(quote) > len(self.text) + _LEAD_IN_CHARS

    def summary(self) -> str:
        times = f" (said {self.count} times)" if self.count > 1 else ""
        said = (quote for quote in (self.quote, *self.other_quotes[-2:]) if self._adds_to_text(quote))
        quotes = [f"  You said {quoted(quote, 500)}" for quote in said]
        if self.later_quote:
            quotes.append(f"  But later you said {quoted(self.later_quote, 500)}")
        return "\n".join([f"{self.id}  {one_line(self.text)}{times}", *quotes, f"  {self.source}"])


class Inbox(Result):
    """The lessons that wait in this project. Repeated ones come first."""

    items: list[InboxItem]

    def summary(self) -> str:
        if not self.items:
            return "No lessons are waiting in this project."
        hint = "Use `agent-memory inbox accept <id>` or `inbox dismiss <id>`, or /memory-review in an agent."
        return "\n\n".join([*(item.summary() for item in self.items), f"{count(len(self.items), 'lesson')}. {hint}"])


class Accepted(Result):
    """A lesson that went into memory."""

    id: str
    text: str
    scope: Scope
    saved_as: _SavedAs
    message: str = Field(exclude=True)

    def summary(self) -> str:
        return self.message


class Dismissed(Result):
    """Lessons that will not be proposed again."""

    ids: list[str]

    def summary(self) -> str:
        return f"Dismissed {count(len(self.ids), 'lesson')}. To keep one after all, accept it by its id."


def _catch_up(store: Store) -> None:
    if store.settings.inbox.enabled:
        with contextlib.suppress(PermissionError):  # an agent's sandbox may allow only reading
            collect_lessons(store.paths, store.logs)


def _reply_before(session: Session, lesson: Lesson) -> str:
    earlier = [turn.answer for turn in session.main_turns if turn.time < lesson.time]
    text = one_line("".join(earlier[-1:]))
    return text if len(text) <= _CONTEXT_CHARS else f"…{text[-_CONTEXT_CHARS:]}"


def list_inbox(store: Store, *, with_wording: bool = True, with_context: bool = True) -> Inbox:
    """With `with_wording`, the summary model words each lesson once, if the settings name one.

    Without `with_context` no session is read, and each item's `context` is empty.
    """
    _catch_up(store)
    summariser = Summariser(store)
    session_in = functools.lru_cache(maxsize=1)(read_session)
    lessons = project_lessons(store)
    items = []
    for group in waiting_groups(store):
        lesson = group[0]
        log = store.logs.path(lesson.host, lesson.session)
        context = _reply_before(session_in(log), lesson) if with_context else ""
        if with_wording and not lesson.wording:
            exchange = f"Agent: {context}\n" + "\n".join(f"User: {each.quote}" for each in group[:3])
            if (wording := summariser.summary(exchange, "lesson")) and lesson.path(store.paths).exists():
                lesson = lesson._replace(wording=one_line(wording, _MAX_WORDING_CHARS))
                lesson.save(store.paths)
        item = InboxItem(
            id=lesson.id,
            quote=lesson.quote,
            text=lesson.wording or lesson.text,
            source=f"{lesson.host} session {lesson.session}, {dates.day(lesson.time)}",
            count=len(group),
            other_quotes=list(dict.fromkeys(each.quote for each in group if each.quote != lesson.quote)),
            later_quote=later_opposite(group, lessons),
            context=context,
        )
        items.append(item)
    warnings = summariser.warnings
    if elsewhere := _other_projects(store):
        warnings.append(f"Other projects may have lessons too. Run this in: {join_first_few(elsewhere, 5)}.")
    if not store.settings.inbox.enabled:
        warnings.append("No new lessons are collected: inbox.enabled is off in the settings.")
    return Inbox(items=items, warnings=warnings)


def _other_projects(store: Store) -> list[str]:
    waiting = (lesson for lesson in all_lessons(store.paths) if lesson.status == "waiting")
    others = {lesson.project for lesson in waiting if not store.identity().owns(lesson.project, lesson.project_id)}
    return sorted(filter(os.path.isdir, others))


def _find(store: Store, lesson_ids: Sequence[str]) -> list[list[Lesson]]:
    """The statements of the lesson with each id. One that no longer waits is found too."""
    _catch_up(store)
    groups = {lesson.id: [lesson] for lesson in project_lessons(store)}
    groups |= {lesson.id: group for group in waiting_groups(store) for lesson in group}
    wanted = [lesson_id.strip().lower() for lesson_id in lesson_ids]
    for unknown in (lesson_id for lesson_id in wanted if lesson_id not in groups):
        if other := next((lesson for lesson in all_lessons(store.paths) if lesson.id == unknown), None):
            raise Refused(f"That lesson belongs to another project. Run this in {other.project}.")
        raise Refused(f"No lesson has the id {quoted(unknown, 40)}. `agent-memory inbox` lists them.")
    return [groups[lesson_id] for lesson_id in wanted]


def _is_in_memory(store: Store, lesson: Lesson) -> bool:
    return lesson.status == "accepted" and SavedFacts(store).has(lesson.saved)


def _save_note(store: Store, lesson: Lesson, text: str, scope: Scope, rule: dict[str, object]) -> Result:
    """Save a new note. Its name has the lesson's id if a note has the plain name already."""
    name = one_line(text)[:_MAX_NAME_CHARS].rpartition(" ")[0] if len(text) > _MAX_NAME_CHARS else one_line(text)
    name = re.sub(r"\W+$", "", name or text[:_MAX_NAME_CHARS])
    if not name or any(
        slug(name) in (path.stem, without_unique_suffix(path.stem)) for _, path in store.notes.all_files()
    ):
        name = f"{name} {lesson.id}"
    return registry.run(store, MemoryNote, {"name": name, "body": text, "scope": scope, "type": "feedback", **rule})


def _save_fact(store: Store, lesson: Lesson, text: str, scope: Scope) -> Result:
    """If the block is full, it becomes a note, because a journal entry could not be undone."""
    remember = MemoryRemember.from_arguments({"fact": text, "scope": scope, "label": _BLOCKS[scope]})
    try:
        return remember.add_to_block(store)
    except OverLimit:
        note = _save_note(store, lesson, text, scope, {})
        note.warnings.append("The block is full, so it is a note, which is shown only when it applies.")
        return note


def _how_to_undo(saved: Result) -> str:
    if isinstance(saved, NoteContent) and saved.action != "note":
        option = " --scope team" if saved.scope == "team" else ""
        return f"`agent-memory rule remove {saved.id}{option}` takes it back."  # an undo cannot weaken a rule
    return "" if isinstance(saved, Remembered) and saved.stored == "already" else "`agent-memory undo` takes it back."


def accept_lesson(
    store: Store,
    lesson_id: str,
    text: str | None = None,
    scope: Scope = "project",
    *,
    commands: Sequence[str] = (),
    paths: Sequence[str] = (),
    action: Action | None = None,
) -> Accepted:
    """Save a lesson as a fact, or with `commands` or `paths` as a rule."""
    (group,) = _find(store, [lesson_id])
    if _is_in_memory(store, group[0]):
        raise Refused(f"That lesson was accepted already, as {quoted(group[0].saved)}.")
    if action and not (commands or paths):
        raise BadArguments("A rule needs something to fire on. Give --commands or --paths too.")
    text = (group[0].wording or group[0].text) if text is None else text.strip()
    if not text:
        raise BadArguments("The wording is empty. Give one, or leave --text out.")
    store = store.acting_as(Origin("inbox"))
    if commands or paths:
        rule: dict[str, object] = {"commands": list(commands), "paths": ", ".join(paths), "action": action}
        saved = _save_note(store, group[0], text, scope, rule)
    else:
        saved = _save_fact(store, group[0], text, scope)
    saved_as: _SavedAs = "rule" if commands or paths else "note"
    if isinstance(saved, Remembered):
        saved_as, text = "fact", saved.fact
    for lesson in group:
        lesson._replace(status="accepted", saved=text).save(store.paths)
    message = f"{saved.summary()}\n{_how_to_undo(saved)}".strip()
    if scope == "team":
        message += f"\nThe team gets to read: {quoted(text, len(text))}.{store.blocks.require_team().how_shared}"
    return Accepted(id=group[0].id, text=text, scope=scope, saved_as=saved_as, message=message, warnings=saved.warnings)


def dismiss_lessons(store: Store, lesson_ids: Sequence[str]) -> Dismissed:
    """If an id is unknown, or its lesson is in memory, nothing is dismissed."""
    groups = _find(store, lesson_ids)
    if accepted := next((group[0] for group in groups if _is_in_memory(store, group[0])), None):
        raise Refused(f"{accepted.id} was accepted already. Use `agent-memory undo` or `agent-memory forget`.")
    for lesson in (lesson for group in groups for lesson in group):
        lesson._replace(status="dismissed").save(store.paths)
    return Dismissed(ids=list(dict.fromkeys(group[0].id for group in groups)))


def reopen_lessons(store: Store, lesson_ids: Sequence[str]) -> None:
    """Put dismissed lessons back in the inbox, each with its repeats."""
    texts = [group[0].text for group in _find(store, lesson_ids)]
    for lesson in project_lessons(store):
        if lesson.status == "dismissed" and any(includes(text, lesson.text) or text == lesson.text for text in texts):
            lesson._replace(status="waiting").save(store.paths)
