"""The tool that tidies memory, and lists the cases that the agent has to decide."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, is_latin, one_line, quoted
from agent_memory_blocks.sessions.summary import bullet_list
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.upkeep import duplicates
from agent_memory_blocks.upkeep.duplicates import Pair, Statement
from agent_memory_blocks.upkeep.sleep import Sleep

_MAX_SHOWN = 10
_MAX_PAIRS = 50
# How alike two statements must be in meaning to count as near-duplicates, from 0 for unrelated to 1 for equal.
_SAME_MEANING_THRESHOLD = 0.66
_MAX_EMBEDDED = 600


class Said(Record):
    """A fact or a note, as one side of a `Question`."""

    place: str
    """Where the text is stored: a block's name, or `note <id>`."""
    text: str


class Question(Record):
    """Two statements that seem to contradict or repeat each other. The caller decides what to do about them."""

    kind: Literal["contradiction", "near-duplicate"]
    between: list[Said]
    """The two statements."""

    def __str__(self) -> str:
        sides = " and ".join(f"{side.place} {quoted(side.text, 150)}" for side in self.between)
        return f"{self.kind}: {sides}"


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
    """The contradictions and near-duplicates, which are not resolved automatically."""

    def summary(self) -> str:
        prefix = "Would be " if self.dry_run else ""
        done = bullet_list(f"{prefix}merged".capitalize(), self.merged, _MAX_SHOWN, 120)
        done += bullet_list(f"{prefix}moved to the journal".capitalize(), self.moved, _MAX_SHOWN, 120)
        done += bullet_list(f"{prefix}summed up in the journal".capitalize(), self.condensed, _MAX_SHOWN, 120)
        lines = [fenced("\n".join(done)) if done else "Nothing to tidy."]
        if self.decide:
            lines.append(f"{count(len(self.decide), 'pair')} to decide. Merge or correct each, or ask the user:")
        return "\n".join([*lines, *map(str, self.decide[:_MAX_SHOWN])])


def _paraphrases(store: Store, statements: Sequence[Statement]) -> Iterator[Pair]:
    """Pairs of statements that mean the same in other words. There are none unless the embedding model is available."""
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
                    if index and row[:index].max() >= _SAME_MEANING_THRESHOLD:
                        yield embeddable[int(row[:index].argmax())], embeddable[index]


class MemorySleep(Tool):
    """Tidy memory: merge duplicates, make room in full blocks, sum up old sessions, and list what to decide."""

    command = "sleep"
    effect = "changes"
    idempotent = True
    dry_run: bool = False

    def run(self, store: Store) -> Slept:
        sleep = Sleep(store, self.dry_run)
        statements = duplicates.statements(sleep.tidy_blocks(make_room=True), sleep.merge_notes())
        sleep.condense_sessions()
        kinds = dict.fromkeys(duplicates.contradictions(statements), "contradiction")
        for pair in (*duplicates.near_duplicates(statements), *_paraphrases(store, statements)):
            if duplicates.is_comparable(pair):
                kinds.setdefault(pair, "near-duplicate")
        decide = [
            {"kind": kind, "between": [{"place": side.place, "text": one_line(side.text, 500)} for side in pair]}
            for pair, kind in list(kinds.items())[:_MAX_PAIRS]
        ]
        return Slept.model_validate(vars(sleep) | {"decide": decide})
