"""Which lessons wait for review: those that are neither dismissed nor in memory, with repeats put together."""

from __future__ import annotations

import functools
from collections.abc import Iterator

from agent_memory_blocks.base.text import one_line, sentences
from agent_memory_blocks.inbox.lessons import Lesson, project_lessons
from agent_memory_blocks.inbox.sameness import Claim, claim_of, claims_of, includes
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.sessions.cues import asks
from agent_memory_blocks.store import Store

# A longer text has many words by chance, so only its single sentences are compared.
_MAX_STATEMENT_CHARS = 300


class SavedFacts:
    """What the blocks and the notes say."""

    def __init__(self, store: Store) -> None:
        self._store = store

    @functools.cached_property
    def _bodies(self) -> list[str]:
        bodies = [block.redacted_value for block in self._store.blocks.scan()[0]]
        return bodies + [f"{note.description}\n\n{note.body}" for note in self._store.notes.scan()[0]]

    @functools.cached_property
    def _claims(self) -> list[Claim]:
        statements = [facts.strip_prefix(fact.own_text) for body in self._bodies for fact in facts.statements(body)]
        parts = {part for text in statements for part in (text, *sentences(text)) if len(part) <= _MAX_STATEMENT_CHARS}
        return list(map(claim_of, parts))

    def has(self, text: str) -> bool:
        if any(one_line(text) in one_line(body) for body in self._bodies if len(text) > _MAX_STATEMENT_CHARS):
            return True
        return all(any(known.covers(claim) for known in self._claims) for claim in claims_of(text))


def waiting_lessons(store: Store) -> Iterator[Lesson]:
    """Every statement of a lesson that waits, oldest first."""
    lessons = project_lessons(store)
    memory = SavedFacts(store)
    settled = [lesson for lesson in lessons if lesson.status != "waiting"]
    for lesson in (lesson for lesson in lessons if lesson.status == "waiting"):
        earlier = (other for other in settled if includes(other.text, lesson.text))
        # One that was accepted and has since been forgotten is worth proposing again.
        is_settled = any(other.status == "dismissed" or memory.has(other.saved) for other in earlier)
        if not (is_settled or memory.has(lesson.text)):
            yield lesson


def waiting_groups(store: Store) -> list[list[Lesson]]:
    """The statements of each waiting lesson. The most repeated lessons come first, then the likeliest.

    A lesson's first statement is the one to propose: of those with the most points, the earliest.
    """
    groups: list[list[Lesson]] = []
    for lesson in sorted(waiting_lessons(store), key=lambda lesson: -len(claims_of(lesson.text))):
        group = next((group for group in groups if includes(group[0].text, lesson.text)), None)
        if group:
            group.append(lesson)
        else:
            groups.append([lesson])
    return sorted(groups, key=lambda group: (-len(group), -max(each.weight for each in group), -group[-1].time))


def later_opposite(group: list[Lesson], lessons: list[Lesson]) -> str | None:
    """The quote of the latest of `lessons` that came after a lesson's statements, and goes against it."""
    if asks(group[0].text):
        return None  # the words of a request or a question do not tell what the user is for or against
    claim, last_stated = claim_of(group[0].text), max(lesson.time for lesson in group)
    later = (other for other in reversed(lessons) if other.time > last_stated and other.status != "dismissed")
    return next((other.quote for other in later if claim.contradicts(claim_of(other.text))), None)
