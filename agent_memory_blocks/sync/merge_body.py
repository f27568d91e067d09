"""A three-way merge of markdown bodies, fact by fact.

`ours` is this machine's version, `theirs` is the remote's, and `base` is the version that both came from.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import facts

# A new fact counts as a rewrite of a removed fact if their texts are at least this similar.
_MIN_REWRITE_SIMILARITY = 0.35


class _Piece(NamedTuple):
    """The unit of merging: a fact without its children, or one line of a fact."""

    gist: str
    """The normalized text, by which pieces are compared."""
    parent: str
    """The gist of the fact that it is nested in, or else of the heading above it."""
    text: str
    gap: int | None
    """The number of blank lines before it. None for the first piece of a body."""
    is_bullet: bool = False


_Key = tuple[str, str, int]
"""Identifies a piece across versions: its gist, its parent if that is needed to tell it apart, and its occurrence."""
_KeyedPieces = dict[_Key, _Piece]
"""One version of a body, with its pieces in order."""


def _split(body: str) -> list[_Piece]:
    lines = body.split("\n")
    starts = {fact.start: fact for fact in facts.walk(facts.split(body))}
    parents = {child.start: facts.comparison_key(fact.own_text) for fact in starts.values() for child in fact.children}
    pieces = []
    heading = ""
    gap = None
    for start, end in itertools.pairwise(sorted({0, *starts, len(lines)}) if body else ()):
        kind = starts[start].kind if start in starts else ""
        text_end = max((number for number in range(start, end) if lines[number].strip()), default=start) + 1
        text = "\n".join(lines[start:text_end])
        gist = facts.comparison_key(text)
        pieces.append(_Piece(gist, parents.get(start, heading), text, gap, kind == "bullet"))
        if kind == "heading":
            heading = gist
        gap = end - text_end
    return pieces


def _keyed(*versions: Sequence[_Piece]) -> list[_KeyedPieces]:
    """Give a key to each piece of the three versions: base, ours and theirs.

    A piece is identified by its gist. Its parent counts too if the gist occurs more than once in a version, or if the
    two sides added it under different parents.
    """
    counts = (Counter(piece.gist for piece in version) for version in versions)
    repeated = {gist for counter in counts for gist, number in counter.items() if number > 1}
    base, ours, theirs = ({piece.gist: piece.parent for piece in version} for version in versions)
    shared = ours.keys() & theirs.keys()
    for gist in shared - base.keys():
        parents = {ours[gist], theirs[gist]}
        # If one side added it under no heading, that is a different place only if both sides have the other heading.
        if len(parents) == 2 and ("" not in parents or parents & shared - {""}):
            repeated.add(gist)
    keyed: list[_KeyedPieces] = []
    for version in versions:
        seen: Counter[tuple[str, str]] = Counter()
        keyed.append({})
        for piece in version:
            name = (piece.gist, piece.parent if piece.gist in repeated else "")
            seen[name] += 1
            keyed[-1][*name, seen[name]] = piece
    return keyed


def _rewrite_of(old: _Piece, candidates: Iterable[_Piece]) -> _Piece | None:
    """The candidate that is most similar to `old`, if it is similar enough to be a rewrite of it."""
    similarity = {
        new: SequenceMatcher(None, old.gist[:500], new.gist[:500], autojunk=False).ratio() for new in candidates
    }
    return max(
        (new for new in similarity if similarity[new] >= _MIN_REWRITE_SIMILARITY),
        key=similarity.__getitem__,
        default=None,
    )


def _conflicting_rewrites(
    base: _KeyedPieces, ours: _KeyedPieces, theirs: _KeyedPieces
) -> list[tuple[_Piece, _Piece, _Piece]]:
    """The pieces that the two sides rewrote differently, each as the base piece, our rewrite and their rewrite."""
    rewrites = []
    only_ours = [ours[key] for key in ours if key not in base and key not in theirs]
    only_theirs = [theirs[key] for key in theirs if key not in base and key not in ours]
    gone_from_both = [base[key] for key in base if key not in ours and key not in theirs]
    # Comparing every pair is slow, so only the first 100 pieces of each list are considered.
    for old in gone_from_both[:100]:
        our_piece = _rewrite_of(old, only_ours[:100])
        their_piece = _rewrite_of(old, only_theirs[:100])
        if our_piece and their_piece:
            rewrites.append((old, our_piece, their_piece))
            only_ours.remove(our_piece)
            only_theirs.remove(their_piece)
    return rewrites


def _merged_order(base: _KeyedPieces, ours: _KeyedPieces, theirs: _KeyedPieces) -> list[_Key]:
    """The keys of the merged body, in order, without the pieces that either side removed.

    We use our order if we moved any piece, and otherwise theirs. Each piece that the other side added goes after the
    piece that it followed there.
    """
    we_moved = [key for key in ours if key in base] != [key for key in base if key in ours]
    first, second = (ours, theirs) if we_moved else (theirs, ours)
    order = list(first)
    position = 0
    for key in second:
        if key in first:
            position = order.index(key) + 1
        elif key not in base:
            # Skip what the first side added at this place, unless that would separate a child from its parent.
            while (
                position < len(order)
                and order[position] not in second
                and order[position] not in base
                and not second[key].text[0].isspace()
            ):
                position += 1
            order.insert(position, key)
            position += 1
    return [key for key in order if key not in base or (key in ours and key in theirs)]


def _blank_lines_between(previous: _Piece, piece: _Piece) -> int:
    if piece.gap is None:
        return 0 if piece.is_bullet and previous.is_bullet else 1
    if piece.gap == 0 and previous.is_bullet and not piece.is_bullet and piece.text[0].islower():
        return 1  # a paragraph directly under a bullet would become part of it
    return piece.gap


def _merged_text(base: _KeyedPieces, ours: _KeyedPieces, theirs: _KeyedPieces) -> str:
    text = ""
    previous: _Piece | None = None
    for key in _merged_order(base, ours, theirs):
        unchanged_in_theirs = key in base and key in theirs and theirs[key].text == base[key].text
        piece = ours[key] if key not in theirs or unchanged_in_theirs else theirs[key]
        if previous:
            text += "\n" * (1 + _blank_lines_between(previous, piece))
        text += piece.text
        previous = piece
    return text


def _merge_lines(*texts: str) -> str | None:
    """Merge the three versions of one fact line by line, or return None if both sides changed the same line.

    This serves a code block or a wrapped paragraph. A fact of a single line always gives None.
    """
    base, ours, theirs = _keyed(*([_Piece(line, "", line or " ", 0) for line in text.split("\n")] for text in texts))
    if len(base) < 2 or any(key not in ours and key not in theirs for key in base):
        return None
    return "\n".join(key[0] for key in _merged_order(base, ours, theirs))


def merge_body(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Keep what either side added, and drop what either side removed.

    Returns the merged body, and a message for each fact that both sides rewrote.
    """
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours, []
    base_pieces, our_pieces, their_pieces = (_split(text) for text in (base, ours, theirs))
    conflicts = []
    for old, our_piece, their_piece in _conflicting_rewrites(*_keyed(base_pieces, our_pieces, their_pieces)):
        if (joined := _merge_lines(old.text, our_piece.text, their_piece.text)) is None:
            conflicts.append(
                "both machines rewrote one fact, and both are kept:"
                f" {quoted(our_piece.text)} and {quoted(their_piece.text)}"
            )
            continue
        for pieces, piece in ((our_pieces, our_piece), (their_pieces, their_piece)):
            pieces[pieces.index(piece)] = piece._replace(gist=facts.comparison_key(joined), text=joined)
    return _merged_text(*_keyed(base_pieces, our_pieces, their_pieces)), conflicts
