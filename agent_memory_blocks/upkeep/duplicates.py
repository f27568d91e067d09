"""Find statements that say the same, or nearly the same."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.base import validity
from agent_memory_blocks.base.secrets.find import HIDDEN
from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.changes.block_facts import are_under_other_labels, block_facts
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.identity import comparison_key, repeats
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.note_names import have_same_name
from agent_memory_blocks.records.past import FactTimes, time_of_text
from agent_memory_blocks.store import Store

# These words say whether to do something, and not what it is, so they are ignored when texts are compared.
_INSTRUCTION_WORDS = frozenset(
    "never always avoid forbidden stop must prefer use allowed 不要 必须 禁止 使用".split()  # noqa: SIM905
)
# The share of their words that two texts must have in common.
_NEAR_DUPLICATE_THRESHOLD = 0.7
# A word stops counting as shared once this many texts have it, so that not every pair has to be compared.
_COMMON_WORD_COUNT = 200


class Statement(NamedTuple):
    """A fact, a note or an entry, in the form in which it is compared with others."""

    place: str
    """A block's name, `note <id>` or `journal <id>`."""
    path: str
    text: str
    title: str
    """A note's or an entry's title, or a fact's labels."""
    labels: tuple[str, ...] = ()
    """The headings and lines such as `Staging:` that a fact is under."""
    time: float = 0
    """The timestamp at which it was written."""
    is_fact: bool = False


Pair = tuple[Statement, Statement]


def is_comparable(pair: Pair) -> bool:
    """Whether two statements may be about one thing. Those that one block puts under different labels are not."""
    first, second = pair
    return first.place != second.place or not are_under_other_labels(first.labels, second.labels)


def statements(store: Store, blocks: Iterable[Block], notes: Iterable[Note]) -> list[Statement]:
    """A statement for each fact of the blocks, and for each note, unless it has lapsed."""
    found = []
    for block in blocks:
        times = FactTimes(store.blocks, block)
        for fact in block_facts(block.current_value):
            title, time = " ".join(fact.labels), times.of(fact.text, fact.day)
            found.append(Statement(block.name, str(block.path), fact.text, title, fact.labels, time, is_fact=True))
    recorder, folder_of = store.blocks.recorder, store.all_notes.folder_of
    for note in (note for note in notes if not note.has_lapsed):
        folder = folder_of(note.path)
        log = recorder.log(folder.scope, note.path)
        time = time_of_text(log, note, store.secrets) if folder.is_ours else note.date.timestamp()
        found.append(Statement(f"note {note.id}", str(note.path), note.body or note.description, note.title, time=time))
    return found


def duplicate_facts(block: Block) -> list[facts.Fact]:
    """The facts that repeat another of the block. Two lines with hidden secrets may only look the same."""
    return [fact for fact in repeats(block.redacted_value) if HIDDEN not in fact.text]


def is_linked(note: Note, notes: Sequence[Note]) -> bool:
    """Whether any of `notes` links to this note."""
    names = (f"[[{note.id}]]", f"[[{note.title}]]", f"{note.id}.md")
    return any(name in other.body for other in notes if "]" in other.body for name in names)


def _end(note: Note) -> float:
    return validity.end_timestamp(note.until) or float("inf")


def duplicate_notes(notes: Sequence[Note]) -> Iterator[tuple[Note, Note]]:
    """Yield each note that repeats another note's body, with the note to keep.

    The note to keep is by preference a rule that asks or denies, then any rule, then a critical note, then the one that
    holds longest, then a note that others link to. A rule is a duplicate only if its triggers and its action are the
    same too, and no note is a duplicate of one that lapses before it.
    """
    earlier_by_body: dict[str, list[Note]] = defaultdict(list)
    body_counts = Counter(comparison_key(note.body) for note in notes)
    for note in sorted(
        (note for note in notes if body_counts[comparison_key(note.body)] > 1),
        key=lambda note: (
            not note.asks_or_denies,
            not note.is_rule,
            note.severity != "critical",
            -_end(note),
            not is_linked(note, notes),
        ),
    ):
        body = comparison_key(note.body)
        earlier = earlier_by_body[body]
        earlier.append(note)
        namesake = next(other for other in earlier if have_same_name(note, other))
        kept = earlier[0] if namesake is note else namesake
        if (
            body
            and kept is not note
            and _end(kept) >= _end(note)
            and (not note.is_rule or (note.triggers, note.action) == (kept.triggers, kept.action))
        ):
            yield note, kept


def _subject_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, without a plural `s`."""
    return frozenset(term.removesuffix("s") for term in set(text_terms(text)) - STOP_WORDS - _INSTRUCTION_WORDS)


def _similar_pairs(word_sets: Sequence[frozenset[str]]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of each two sets whose overlap (the Dice coefficient) is that of near-duplicates."""
    indexes_by_word: dict[str, list[int]] = defaultdict(list)
    for index, words in enumerate(word_sets):
        shared = Counter(
            other
            for word in words
            if len(indexes_by_word[word]) < _COMMON_WORD_COUNT
            for other in indexes_by_word[word]
        )
        for other, shared_count in sorted(shared.items()):
            if 2 * shared_count >= _NEAR_DUPLICATE_THRESHOLD * (len(words) + len(word_sets[other])):
                yield other, index
        for word in words:
            indexes_by_word[word].append(index)


def near_duplicates(candidates: Sequence[Statement]) -> list[Pair]:
    """The pairs that share most of their words. Exact repeats within one block are left to `duplicate_facts`."""
    word_sets = [_subject_words(statement.text) for statement in candidates]
    pairs = ((candidates[i], candidates[j]) for i, j in _similar_pairs(word_sets))
    return [
        (first, second)
        for first, second in pairs
        if (comparison_key(first.text) != comparison_key(second.text) or first.place != second.place)
    ]
