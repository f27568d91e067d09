"""A three-way merge of markdown bodies, fact by fact. A fact is merged within its place in the outline.

`ours` is this machine's version, `theirs` is the remote's, and `base` is the version that both came from.
"""

from __future__ import annotations

import heapq
import itertools
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import facts, identity
from agent_memory_blocks.sync.merge_text import merge_text

# A new fact counts as a rewrite of a removed fact if their texts are at least this similar.
_MIN_REWRITE_SIMILARITY = 0.35
# It takes the removed fact's new place, without a report, only if they are this similar.
_MIN_MOVE_SIMILARITY = 0.7
# Comparing every pair of facts is slow, so only this many are considered in one place.
_MAX_COMPARED = 100
# Among more than a few, only those that share the most trigrams are compared in full.
_FEW_CANDIDATES, _BEST_OF_MANY = 10, 2

_Key = tuple[str, int]
"""Identifies a fact among its siblings: what it says, and how many of them say that before it."""
_Path = tuple[str, ...]
"""The identity of a fact, or of a place."""


class _Piece(NamedTuple):
    """A fact in one version of a body."""

    node: identity.Node
    path: _Path
    text: str
    """Its lines, up to the next fact."""
    gap: int | None
    """The number of blank lines before it. None for the first piece of a body."""
    children: _Siblings


_Siblings = dict[_Key, _Piece]


def _pieces(body: str) -> _Siblings:
    lines = body.split("\n")
    top = identity.outline(body)
    starts = [node.fact.start for _, node in identity.placed(top)]
    texts: dict[int, tuple[str, int | None]] = {}
    gap = None
    # Lines that are no fact, such as HTML, stay with the fact above them, or with the first fact.
    for start, (first, end) in zip(starts, itertools.pairwise([0, *starts[1:], len(lines)]), strict=False):
        text_end = max((number for number in range(first, end) if lines[number].strip()), default=first) + 1
        texts[start] = "\n".join(lines[first:text_end]), gap
        gap = end - text_end

    def keyed(nodes: Sequence[identity.Node], place: _Path) -> _Siblings:
        seen: Counter[str] = Counter()
        siblings = {}
        for node in nodes:
            text, gap = texts[node.fact.start]
            key = node.key if text == node.fact.own_text else identity.comparison_key(text)
            siblings[key, seen[key]] = _Piece(node, (*place, key), text, gap, keyed(node.children, (*place, key)))
            seen[key] += 1
        return siblings

    return keyed(top, ())


def _walk(siblings: _Siblings) -> Iterator[_Piece]:
    for piece in siblings.values():
        yield piece
        yield from _walk(piece.children)


def _only_in(side: _Siblings, base: _Siblings, other: _Siblings) -> _Siblings:
    return {key: piece for key, piece in side.items() if key not in base and key not in other}


def _trigrams(text: str) -> set[str]:
    return {text[start : start + 3] for start in range(len(text) - 2)}


def _rewrite_of(old: _Piece, candidates: _Siblings, min_similarity: float = _MIN_REWRITE_SIMILARITY) -> _Key | None:
    """The key of the candidate that is most similar to `old`, if it is similar enough to be a rewrite of it."""
    old_text = old.path[-1][:500]
    texts = {
        key: new.path[-1][:500]
        for key, new in itertools.islice(candidates.items(), _MAX_COMPARED)
        if new.node.is_label == old.node.is_label
    }
    compared = list(texts)
    if len(compared) > _FEW_CANDIDATES:
        trigrams = _trigrams(old_text)
        compared = heapq.nlargest(_BEST_OF_MANY, texts, key=lambda key: len(trigrams & _trigrams(texts[key])))
    similarity = {key: SequenceMatcher(None, old_text, texts[key], autojunk=False).ratio() for key in compared}
    close = (key for key in similarity if similarity[key] >= min_similarity)
    return max(close, key=similarity.__getitem__, default=None)


def _renamed(siblings: _Siblings, old: _Key, new: _Key, piece: _Piece) -> _Siblings:
    return {new if key == old else key: piece if key == old else each for key, each in siblings.items()}


def _follow_renames(base: _Siblings, side: _Siblings, other: _Siblings) -> tuple[_Siblings, _Siblings]:
    """Give a reworded heading, lead-in or parent the key that it had. It is known by the facts that are under it.

    If the new words are unlike the old, what the other side added under the old ones stays under those.
    """
    for old in [key for key in base if key not in side and key in other and base[key].children]:
        shared = {key: len(side[key].children.keys() & base[old].children.keys()) for key in side}
        new = max(_only_in(side, base, other), key=shared.__getitem__, default=None)
        if new and 2 * shared[new] >= len(base[old].children):
            added = {key: piece for key, piece in other[old].children.items() if key not in base[old].children}
            if added and not _are_alike(old[0], new[0]):
                kept = {key: piece for key, piece in other[old].children.items() if key not in added}
                apart = other[old]._replace(children=added, gap=1)
                other = other | {old: other[old]._replace(children=kept), _apart(old): apart}
            side = _renamed(side, new, old, side[new])
    return side, other


def _with_rewrite(siblings: _Siblings, old: _Key, rewrite: _Piece) -> _Siblings:
    """The pieces, with the new text for the fact `old`, however deep it is."""
    result = {}
    for key, piece in siblings.items():
        if key == old:
            indent = piece.text.removesuffix(piece.text.lstrip())
            text = textwrap.indent(textwrap.dedent(rewrite.text), indent)
            result[key] = piece._replace(text=text, path=(*piece.path[:-1], rewrite.path[-1]))
        else:
            result[key] = piece._replace(children=_with_rewrite(piece.children, old, rewrite))
    return result


def _follow_regrouping(base: _Siblings, side: _Siblings, other: _Siblings) -> tuple[_Siblings, _Siblings]:
    """Where one side rewrote a fact that the other put under a new heading or parent, move the rewrite there."""
    new_places = Counter(piece.path[-1] for piece in _walk(_only_in(other, base, side)))
    regrouped = {text for text, places in new_places.items() if places == 1} - {piece.path[-1] for piece in _walk(side)}
    for old in [key for key in _only_in(base, side, other) if key[0] in regrouped][:_MAX_COMPARED]:
        groups = _only_in(other, base, side)
        new = _rewrite_of(base[old], _only_in(side, base, other), _MIN_MOVE_SIMILARITY)
        if new and not side[new].children and (changed := _with_rewrite(groups, old, side[new])) != groups:
            side, other = {key: piece for key, piece in side.items() if key != new}, other | changed
    return side, other


def _are_alike(first: str, second: str) -> bool:
    """Whether one label has all the words of the other, or nearly the same letters. Their numbers must not differ."""
    words = [set(re.findall(r"\w+", label)) for label in (first, second)]
    is_close = words[0] <= words[1] or words[1] <= words[0] or SequenceMatcher(None, first, second).ratio() > 0.8
    return is_close and re.findall(r"\d+", first) == re.findall(r"\d+", second)


def _apart(key: _Key) -> _Key:
    """A key that no piece of any version has."""
    return key[0], -1 - key[1]


def _with_records_apart(base: _Siblings, ours: _Siblings, theirs: _Siblings) -> _Siblings:
    """Our pieces, with other keys for the fields of a new record. Each side's new `Name:` keeps its `Role: admin`."""
    records = {facts.field_name(piece.text) for piece in _only_in(theirs, base, ours).values()}
    result = {}
    in_other_record = False
    for key, piece in ours.items():
        name = facts.field_name(piece.text)
        in_other_record = in_other_record and bool(name) and key not in base and not piece.gap
        result[_apart(key) if in_other_record and key in theirs else key] = piece
        in_other_record |= bool(name) and name in records and key not in base and key not in theirs
    return result


def _with_repeats_apart(base: _Siblings, ours: _Siblings, theirs: _Siblings) -> _Siblings:
    """Our pieces, with another key for a step or a line that both sides added, each in another place."""

    def contexts(side: _Siblings) -> dict[_Key, _Key | None]:
        """For each step, the piece of the base that it follows. For each line, the one that may be its label."""
        found: dict[_Key, _Key | None] = {}
        previous = label = None
        for key, piece in side.items():
            fact = piece.node.fact
            if key in base:
                previous = key
            elif identity.is_step(fact):
                found[key] = previous
            elif fact.kind == "paragraph" and not facts.field_name(fact.text):
                found[key] = label
            if identity.may_be_label(fact):
                label = key
        return found

    our_contexts, their_contexts = contexts(ours), contexts(theirs)
    apart = {key for key, context in our_contexts.items() if their_contexts.get(key, context) != context}
    # If we have it twice, the two have been merged before.
    return {
        _apart(key) if key in apart and (key[0], key[1] + 1) not in ours else key: piece for key, piece in ours.items()
    }


def _merged_order(base: _Siblings, ours: _Siblings, theirs: _Siblings) -> list[_Key]:
    """The keys of both sides, in order.

    We use our order if we moved any piece, and otherwise theirs. Each piece that the other side added goes after the
    piece that it followed there, but never below a heading or a lead-in that would take it in.
    """
    we_moved = [key for key in ours if key in base] != [key for key in base if key in ours]
    first, second = (ours, theirs) if we_moved else (theirs, ours)
    order = list(first)
    pieces = second | first
    position = 0
    for key, piece in second.items():
        if key in first:
            position = order.index(key) + 1
            continue
        while position < len(order) and order[position] not in second and order[position] not in base:
            position += 1
        for index, other in enumerate(order[:position] if key not in base or piece.children else ()):
            if identity.reaches(pieces[other].node, piece.node):
                position = index
                break
        while (
            position < len(order) and piece.node.is_label and identity.reaches(piece.node, pieces[order[position]].node)
        ):
            position += 1
        order.insert(position, key)
        position += 1
    return order


class _Merge:
    def __init__(self, base: str, ours: str, theirs: str) -> None:
        self._versions = [_pieces(body) for body in (base, ours, theirs)]
        self._base_paths, self._our_paths, self._their_paths = (
            {(), *(piece.path for piece in _walk(version))} for version in self._versions
        )
        self._removed_by_both = self._base_paths - self._our_paths - self._their_paths
        self._newly_placed = {path[-1] for path in (self._our_paths | self._their_paths) - self._base_paths}
        self.conflicts: list[str] = []

    def _join_rewrites(self, base: _Siblings, ours: _Siblings, theirs: _Siblings) -> tuple[_Siblings, _Siblings]:
        """Where both sides rewrote one fact, join their changes. If they collide, both stay, with a message."""
        for old_key, old in list(_only_in(base, ours, theirs).items())[:_MAX_COMPARED]:
            if old.path[-1] in self._newly_placed:
                continue  # one side moved it, so what that side added here is no rewrite
            our_key = _rewrite_of(old, _only_in(ours, base, theirs))
            their_key = _rewrite_of(old, _only_in(theirs, base, ours))
            if not (our_key and their_key):
                continue
            our_piece, their_piece = ours[our_key], theirs[their_key]
            if (joined := merge_text(old.text, our_piece.text, their_piece.text)) is None:
                self.conflicts.append(
                    "both machines rewrote one fact, and both are kept:"
                    f" {quoted(our_piece.text)} and {quoted(their_piece.text)}"
                )
                continue
            ours = _renamed(ours, our_key, old_key, our_piece._replace(text=joined))
            theirs = _renamed(theirs, their_key, old_key, their_piece._replace(text=joined))
        return ours, theirs

    def _was_removed_elsewhere(self, piece: _Piece, *, is_ours: bool) -> bool:
        """Whether one side only regrouped this fact, for example under a new heading, while the other removed it."""
        base = self._base_paths
        own, other = (self._our_paths, self._their_paths) if is_ours else (self._their_paths, self._our_paths)
        key = piece.path[-1]
        for old in (path for path in self._removed_by_both if path[-1] == key):
            # A fact that moved together with its parent shares the parent's fate.
            place = piece.path
            while old and old[-1:] == place[-1:]:
                old, place = old[:-1], place[:-1]
            is_wrapped = place not in base and place[: len(old)] == old
            is_unwrapped = old not in own and (place not in base or old[: len(place)] == place)
            # Under a new lead-in of its own, such as `Production:`, the same words are a new fact.
            regrouped = sum(path[:-1] == piece.path[:-1] and (*old, path[-1]) in base for path in own if path)
            if is_wrapped and place and not place[-1].startswith("#") and regrouped == 1:
                continue
            if any(path[-1:] == (key,) for path in other - base):
                self.conflicts.append(f"both machines moved {quoted(piece.text)}, so it is kept in both places")
            elif is_wrapped or is_unwrapped:
                return True
            else:
                self.conflicts.append(f"one machine removed {quoted(piece.text)} and another moved it, so it is kept")
        return False

    def _merged(self, base: _Siblings, ours: _Siblings, theirs: _Siblings) -> Iterator[_Piece]:
        """Yield the pieces of one place, each followed by those under it."""
        ours, theirs = _follow_renames(base, ours, theirs)
        theirs, ours = _follow_renames(base, theirs, ours)
        ours, theirs = _follow_regrouping(base, ours, theirs)
        theirs, ours = _follow_regrouping(base, theirs, ours)
        ours = _with_repeats_apart(base, _with_records_apart(base, ours, theirs), theirs)
        ours, theirs = self._join_rewrites(base, ours, theirs)
        for key in _merged_order(base, ours, theirs):
            below = list(self._merged(*(side[key].children if key in side else {} for side in (base, ours, theirs))))
            is_unchanged_in_theirs = key in base and key in theirs and theirs[key].text == base[key].text
            piece = ours[key] if key not in theirs or (is_unchanged_in_theirs and key in ours) else theirs[key]
            if key in ours and key in theirs:
                stays = True
            else:
                stays = key not in base and not self._was_removed_elsewhere(piece, is_ours=key in ours)
            # A heading that one side removed stays for what the other side put under it.
            if stays or below:
                yield piece
                yield from below

    def text(self) -> str:
        pieces = list(self._merged(*self._versions))
        gaps = [0, *(1 + _blank_lines_between(*pair) for pair in itertools.pairwise(pieces))]
        texts = [facts.with_fence_closed(piece.text) for piece in pieces[:-1]] + [piece.text for piece in pieces[-1:]]
        return "".join("\n" * gap + text for gap, text in zip(gaps, texts, strict=False))


def _blank_lines_between(previous: _Piece, piece: _Piece) -> int:
    kinds = previous.node.fact.kind, piece.node.fact.kind
    if piece.gap is None:
        return 0 if kinds == ("bullet", "bullet") else 1
    if piece.gap == 0 and kinds[1] == "paragraph" and len(facts.split(f"{previous.text}\n{piece.text}")) < 2:
        return 1  # it would become part of the fact above
    return piece.gap


def merge_body(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """Keep what either side added, and drop what either side removed.

    Returns the merged body, and a message for each fact that the two sides changed in different ways.
    """
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours, []
    merge = _Merge(base, ours, theirs)
    return merge.text(), list(dict.fromkeys(merge.conflicts))
