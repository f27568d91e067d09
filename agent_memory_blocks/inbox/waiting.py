"""Which lessons wait for review: those that are neither dismissed nor in memory, with repeats put together."""

from __future__ import annotations

import contextlib
import functools
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.files.read import decode
from agent_memory_blocks.base.terms import folded
from agent_memory_blocks.base.text import one_line, sentences
from agent_memory_blocks.inbox.lessons import Lesson, project_lessons
from agent_memory_blocks.inbox.sameness import Claim, claim_of, claims_of, includes
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.notes import Folder
from agent_memory_blocks.sessions.cues import asks
from agent_memory_blocks.store import Store

_TEAM_SECONDS = 2
# A longer text has many words by chance, so only its single sentences are compared.
_MAX_STATEMENT_CHARS = 300


def _may_cover(folded_text: str, claim: Claim) -> bool:
    """A quick test before a text is parsed. A third of the words may be missing, since they may have another form."""
    return sum(term not in folded_text for term in claim.core) <= len(claim.core) // 3


@functools.lru_cache(maxsize=1)
def _shortlist(folded_texts: tuple[str, ...]) -> Callable[[Claim], list[int]]:
    """A function that gives the positions of the texts that may cover a claim. A server keeps it until one changes."""

    @functools.lru_cache(maxsize=4096)
    def positions(claim: Claim) -> list[int]:
        return [
            position
            for position, text in enumerate(folded_texts)
            if _may_cover(text, claim) and any(_may_cover(paragraph, claim) for paragraph in text.split("\n\n"))
        ]

    return positions


@functools.lru_cache(maxsize=512)
def _statements(body: str) -> set[str]:
    whole = [facts.strip_prefix(fact.own_text) for fact in facts.statements(body)]
    return {part for text in whole for part in (text, *sentences(text)) if len(part) <= _MAX_STATEMENT_CHARS}


class SavedFacts:
    """What the blocks and the notes say. There may be thousands of notes, so only those that may matter are parsed."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._notes = store.with_team_deadline(time.monotonic() + _TEAM_SECONDS).notes

    @functools.cached_property
    def _block_bodies(self) -> list[str]:
        return [block.current_value for block in self._store.blocks_in_prompt()]

    @functools.cached_property
    def _note_texts(self) -> list[tuple[Folder, Path, str]]:
        """The team's notes count too, as far as a moment allows."""
        texts = []
        for folder, path in self._notes.all_files():
            with contextlib.suppress(Unreadable):
                texts.append((folder, path, folded(decode(self._notes.read_bytes(folder, path) or b"")[0])))
        return texts

    @functools.cached_property
    def _notes_for(self) -> Callable[[Claim], list[int]]:
        return _shortlist(tuple(text for _, _, text in self._note_texts))

    def _bodies_for(self, claim: Claim) -> Iterator[str]:
        yield from self._block_bodies
        for position in self._notes_for(claim):
            folder, path, _ = self._note_texts[position]
            with contextlib.suppress(Unreadable):
                if (note := self._notes.read(folder, path)) and not note.has_lapsed:
                    yield f"{note.description}\n\n{note.body}"

    def _covers(self, claim: Claim) -> bool:
        statements = (statement for body in self._bodies_for(claim) for statement in _statements(body))
        return any(claim_of(statement).covers(claim) for statement in statements)

    def has(self, text: str) -> bool:
        if len(text) > _MAX_STATEMENT_CHARS:
            bodies = self._bodies_for(claim_of(text.partition("\n")[0]))
            if any(one_line(text) in one_line(body) for body in bodies):
                return True
        return all(claim.core and self._covers(claim) for claim in claims_of(text))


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
