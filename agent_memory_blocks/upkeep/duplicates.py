"""Find statements that say the same, nearly the same, or the opposite."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.base.terms import STOP_WORDS, text_terms
from agent_memory_blocks.records.block import Block
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.note import Note

_FORBIDS = re.compile(r"\b(?:never|not|no|avoid|forbid\w*|stop)\b|n['’]t\b|不要|不得|禁止|不能|[别別]用", re.IGNORECASE)
_ORDERS = re.compile(r"\b(?:always|must|should|use|prefer|only)\b|必[须須]|一定|[总總]是|[使请請]用", re.IGNORECASE)
_CLAUSE_END = re.compile(r"[.;:!](?:\s|$)|,\s|[。；，！\n]|\s(?:but|unless|because|instead of|rather than)\s")
_POLAR_WORDS = frozenset(
    "never always avoid forbidden stop must prefer use allowed 不要 必须 禁止 使用".split()  # noqa: SIM905
)
_NEAR, _OPPOSED = 0.7, 0.6
_COMMON = 200


class Statement(NamedTuple):
    place: str
    """A block's name, or `note <id>`."""
    path: str
    text: str
    rule: str
    """The part that says what to do."""


Pair = tuple[Statement, Statement]


def own_facts(block: Block) -> list[facts.Fact]:
    return [fact for fact in facts.split(block.shown) if fact.kind not in ("heading", "frame")]


def statements(blocks: Iterable[Block], notes: Iterable[Note]) -> list[Statement]:
    said = ((block, facts.statement(fact.text)) for block in blocks for fact in own_facts(block))
    found = [Statement(block.name, str(block.path), text, text) for block, text in said]
    for note in notes:
        first = next((fact.text for fact in facts.statements(note.body)), note.description)
        found.append(
            Statement(f"note {note.id}", str(note.path), note.body or note.description, facts.statement(first))
        )
    return found


def doubled_facts(blocks: Sequence[Block]) -> Iterator[tuple[Block, facts.Fact, Block]]:
    """Each repeat, in its block, with the block that keeps it. Under another heading, a line means another thing."""
    first: dict[tuple[str, str, str], Block] = {}
    for block in sorted(blocks, key=lambda block: not block.read_only):
        heading = ""
        for fact in facts.split(block.shown):
            heading = facts.gist(fact.text) if fact.kind == "heading" else heading
            key = (block.scope, heading, facts.gist(fact.text))
            # Two hidden secrets may differ.
            if fact.kind in ("bullet", "paragraph") and not key[2].endswith(":") and "[hidden]" not in key[2]:
                if key in first:
                    yield block, fact, first[key]
                first.setdefault(key, block)


def is_linked(note: Note, notes: Sequence[Note]) -> bool:
    names = (f"[[{note.id}]]", f"[[{note.title}]]", f"{note.id}.md")
    return any(name in other.body for other in notes if "]" in other.body for name in names)


def doubled_notes(notes: Sequence[Note]) -> Iterator[tuple[Note, Note]]:
    """Each repeat, with the note to keep: a rule before a plain note, then one that others link to."""
    first: dict[str, Note] = {}
    bodies = Counter(facts.gist(note.body) for note in notes)
    for note in sorted(
        (note for note in notes if bodies[facts.gist(note.body)] > 1),
        key=lambda note: (not note.guards, not note.is_rule, note.severity != "critical", not is_linked(note, notes)),
    ):
        kept = first.setdefault(key, note) if (key := facts.gist(note.body)) else note
        if kept is not note and (not note.is_rule or (note.triggers, note.action) == (kept.triggers, kept.action)):
            yield note, kept


def _words(text: str) -> frozenset[str]:
    return frozenset(term.removesuffix("s") for term in set(text_terms(text)) - STOP_WORDS - _POLAR_WORDS)


def _alike(sets: Sequence[frozenset[str]], least: float) -> Iterator[tuple[int, int]]:
    """The pairs that share at least this much of their words."""
    having: dict[str, list[int]] = defaultdict(list)
    for at, words in enumerate(sets):
        shared = Counter(other for word in words if len(having[word]) < _COMMON for other in having[word])
        for other, number in sorted(shared.items()):
            if 2 * number >= least * (len(words) + len(sets[other])):
                yield other, at
        for word in words:
            having[word].append(at)


def contradictions(said: Sequence[Statement]) -> list[Pair]:
    """One forbids, in much the same words, what the other asks for."""
    clauses = [(each, clause) for each in said for clause in _CLAUSE_END.split(each.rule[:400])[:2] if clause.strip()]
    found: dict[Pair, None] = {}
    for one, other in _alike([_words(clause) for _, clause in clauses], _OPPOSED):
        (first, a), (second, b) = clauses[one], clauses[other]
        is_opposed = bool(_FORBIDS.search(a)) != bool(_FORBIDS.search(b))
        # "Never use npm" does not contradict "Always use pnpm in CI" for sharing the rest.
        is_about_one_thing = _words(a) <= _words(b) or _words(b) <= _words(a) or len(_words(a) & _words(b)) > 3
        if first != second and is_opposed and is_about_one_thing and (_ORDERS.search(a + b) or len(_words(a)) > 1):
            found[first, second] = None
    return list(found)


def near_duplicates(said: Sequence[Statement]) -> list[Pair]:
    pairs = ((said[one], said[other]) for one, other in _alike([_words(each.text) for each in said], _NEAR))
    return [
        (one, other)
        for one, other in pairs
        if (facts.gist(one.text) != facts.gist(other.text) or one.place != other.place)
    ]
