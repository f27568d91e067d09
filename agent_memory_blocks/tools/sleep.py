"""The tool that tidies memory, and hands the agent what takes judgement."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from typing import Literal

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, is_latin, one_line, quoted
from agent_memory_blocks.sessions.summary import listed
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.upkeep import duplicates
from agent_memory_blocks.upkeep.duplicates import Pair, Statement
from agent_memory_blocks.upkeep.sleep import Sleep

_MOST_SHOWN = 10
_MOST_PAIRS = 50
_SAME_MEANING, _MOST_EMBEDDED = 0.66, 600


class Said(Record):
    place: str
    text: str


class Question(Record):
    kind: Literal["contradiction", "near-duplicate"]
    between: list[Said]

    def __str__(self) -> str:
        return f"{self.kind}: " + " and ".join(f"{each.place} {quoted(each.text, 150)}" for each in self.between)


class Slept(Result):
    dry_run: bool
    merged: list[str]
    moved: list[str]
    condensed: list[str]
    decide: list[Question]

    def summary(self) -> str:
        would = "Would be " * self.dry_run
        done = listed(f"{would}merged".capitalize(), self.merged, _MOST_SHOWN, 120)
        done += listed(f"{would}moved to the journal".capitalize(), self.moved, _MOST_SHOWN, 120)
        done += listed(f"{would}summed up in the journal".capitalize(), self.condensed, _MOST_SHOWN, 120)
        lines = [fenced("\n".join(done)) if done else "Nothing to tidy."]
        if self.decide:
            lines.append(f"{count(len(self.decide), 'pair')} to decide. Merge or correct each, or ask the user:")
        return "\n".join([*lines, *map(str, self.decide[:_MOST_SHOWN])])


def _same_in_other_words(store: Store, said: Sequence[Statement]) -> Iterator[Pair]:
    """By the model, if it is here."""
    model = store.engine.model
    with contextlib.suppress(Refused):
        if model and model.download.is_here():
            read = [each for each in said if is_latin(each.text) or not model.english_only][:_MOST_EMBEDDED]
            if len(read) > 1:
                model.identify()
                vectors = model.embed([one_line(each.text, 300) for each in read])
                # Each with the closest of those before it.
                for at, row in enumerate(model.scale.likeness(vectors @ vectors.T)):
                    if at and row[:at].max() >= _SAME_MEANING:
                        yield read[int(row[:at].argmax())], read[at]


class MemorySleep(Tool):
    """Tidy memory: merge duplicates, make room in full blocks, sum up old sessions, and list what to decide."""

    command = "sleep"
    effect = "changes"
    idempotent = True
    dry_run: bool = False

    def run(self, store: Store) -> Slept:
        sleep = Sleep(store, self.dry_run)
        said = duplicates.statements(sleep.tidy_blocks(make_room=True), sleep.merge_notes())
        sleep.condense_sessions()
        kinds = dict.fromkeys(duplicates.contradictions(said), "contradiction")
        for pair in (*duplicates.near_duplicates(said), *_same_in_other_words(store, said)):
            kinds.setdefault(pair, "near-duplicate")
        decide = [
            {"kind": kind, "between": [{"place": each.place, "text": one_line(each.text, 500)} for each in pair]}
            for pair, kind in list(kinds.items())[:_MOST_PAIRS]
        ]
        return Slept.model_validate(vars(sleep) | {"decide": decide})
