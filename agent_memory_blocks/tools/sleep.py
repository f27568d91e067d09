"""The tool that tidies memory, and lists the cases that the agent has to decide."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from typing import Literal

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, is_latin, one_line, quoted
from agent_memory_blocks.changes import meaning
from agent_memory_blocks.changes.claims import read
from agent_memory_blocks.sessions.summary import bullet_list
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.upkeep import duplicates
from agent_memory_blocks.upkeep.duplicates import Pair, Statement
from agent_memory_blocks.upkeep.outdated import conflicts, oldest_first
from agent_memory_blocks.upkeep.sleep import Sleep

_MAX_SHOWN = 10
_MAX_PAIRS = 50
# How alike two statements must be in meaning to count as near-duplicates, from 0 for unrelated to 1 for equal.
_SAME_MEANING_THRESHOLD = 0.66
_MAX_EMBEDDED = 600


class Said(Record):
    """A fact, a note or an entry, as one side of a `Question`."""

    place: str
    """Where the text is stored: a block's name, `note <id>` or `journal <id>`."""
    text: str


class Question(Record):
    """Two statements that seem to contradict, outdate or repeat each other. The caller decides what to do."""

    kind: Literal["contradiction", "outdated", "near-duplicate"]
    between: list[Said]
    """The two statements. If one is `outdated`, it is the first."""

    def __str__(self) -> str:
        first, second = (f"{side.place} {quoted(side.text, 150)}" for side in self.between)
        return (
            f"outdated? {first} by the newer {second}"
            if self.kind == "outdated"
            else f"{self.kind}: {first} and {second}"
        )


class Slept(Result):
    """What a round of tidying changed, or in a dry run would change, and what is left to decide."""

    dry_run: bool
    merged: list[str]
    """The duplicate facts and notes that were removed."""
    moved: list[str]
    """The facts that were moved to the journal: those that have lapsed, and others from nearly full blocks."""
    condensed: list[str]
    """The old sessions that were summarised in the journal."""
    decide: list[Question]
    """The contradictions, outdated facts and near-duplicates, which are not resolved automatically."""

    def summary(self) -> str:
        prefix = "Would be " if self.dry_run else ""
        done = bullet_list(f"{prefix}merged".capitalize(), self.merged, _MAX_SHOWN, 120)
        done += bullet_list(f"{prefix}moved to the journal".capitalize(), self.moved, _MAX_SHOWN, 120)
        done += bullet_list(f"{prefix}summed up in the journal".capitalize(), self.condensed, _MAX_SHOWN, 120)
        lines = [fenced("\n".join(done)) if done else "Nothing to tidy."]
        if self.decide:
            lines.append(f"{count(len(self.decide), 'pair')} to decide. Merge or correct each, or ask the user:")
        shown = self.decide[:_MAX_SHOWN]
        lines += map(str, shown)
        if any(each.kind == "outdated" and each.between[0].place.startswith("journal ") for each in shown):
            lines.append("To correct an entry, call journalWrite with `supersedes` set to its id.")
        return "\n".join(lines)


def _alike(store: Store, statements: Sequence[Statement]) -> Iterator[tuple[Pair, float]]:
    """Pairs of statements on one subject, with their likeness. There are none unless the model is available."""
    model = store.engine.model
    with contextlib.suppress(Refused):
        if model and model.download.is_available():
            supported = [statement for statement in statements if is_latin(statement.text) or not model.english_only]
            embeddable = supported[:_MAX_EMBEDDED]
            if len(embeddable) > 1:
                model.identify()
                vectors = model.embed([one_line(statement.text, 300) for statement in embeddable])
                # Pair each statement with the closest of the statements before it.
                for index, row in enumerate(model.scale.likeness(vectors @ vectors.T)):
                    if index and row[:index].max() >= meaning.SAME_SUBJECT_LIKENESS:
                        yield (embeddable[int(row[:index].argmax())], embeddable[index]), float(row[:index].max())


def _said(statement: Statement, text: str) -> Said:
    return Said(place=statement.place, text=one_line(text, 500))


def _questions(store: Store, statements: Sequence[Statement]) -> Iterator[Question]:
    """Each pair is asked about once. Statements that disagree are no near-duplicates, however alike they are."""
    asked = set()
    for older, newer, old_text, new_text, is_contradiction in conflicts(store, statements):
        asked.add(frozenset((older, newer)))
        between = [_said(older, old_text), _said(newer, new_text)]
        yield Question(kind="contradiction" if is_contradiction else "outdated", between=between)
    paraphrases = []
    for pair, likeness in _alike(store, statements):
        older, newer = oldest_first(pair)
        is_open = duplicates.is_comparable(pair) and frozenset(pair) not in asked
        if is_open and (changed := meaning.changed_sentences(read(older.text), read(newer.text))):
            asked.add(frozenset(pair))
            yield Question(kind="outdated", between=[_said(older, changed[0]), _said(newer, newer.text)])
        elif likeness >= _SAME_MEANING_THRESHOLD:
            paraphrases.append(pair)
    for pair in itertools.chain(duplicates.near_duplicates(statements), paraphrases):
        if duplicates.is_comparable(pair) and frozenset(pair) not in asked:
            asked.add(frozenset(pair))
            yield Question(kind="near-duplicate", between=[_said(side, side.text) for side in pair])


class MemorySleep(Tool):
    """Tidy memory: merge duplicates, make room in full blocks, sum up old sessions, and list what to decide."""

    command = "sleep"
    effect = "changes"
    idempotent = True
    dry_run: bool = False

    def run(self, store: Store) -> Slept:
        sleep = Sleep(store, self.dry_run)
        statements = duplicates.statements(store, sleep.tidy_blocks(make_room=True), sleep.merge_notes())
        sleep.condense_sessions()
        decide = list(itertools.islice(_questions(store, statements), _MAX_PAIRS))
        return Slept.model_validate(vars(sleep) | {"decide": decide})
