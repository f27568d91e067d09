"""Merge two versions of a markdown body with the one that they both came from, fact by fact."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import facts

_REWRITE = 0.35


class _Piece(NamedTuple):
    """A fact without its children, or a line of one."""

    gist: str
    under: str
    """Its parent's gist, or its heading's."""
    text: str
    gap: int | None
    """The blank lines before it. None for the first."""
    is_bullet: bool = False


Version = dict[tuple[str, str, int], _Piece]


def _pieces(body: str) -> list[_Piece]:
    lines, found, heading, gap = body.split("\n"), [], "", None
    starts = {fact.start: fact for fact in facts.walk(facts.split(body))}
    parents = {child.start: facts.gist(fact.own_text) for fact in starts.values() for child in fact.children}
    for start, end in itertools.pairwise(sorted({0, *starts, len(lines)}) if body else ()):
        text, kind = "\n".join(lines[start:end]), starts[start].kind if start in starts else ""
        kept = max((at for at in range(start, end) if lines[at].strip()), default=start) + 1
        gist = facts.gist(text := "\n".join(lines[start:kept]))
        found.append(_Piece(gist, parents.get(start, heading), text, gap, kind == "bullet"))
        heading, gap = gist if kind == "heading" else heading, end - kept
    return found


def _keyed(*versions: Sequence[_Piece]) -> list[Version]:
    """A piece goes by what it says. Its place counts too where that repeats, or was added in two places."""
    counts = (Counter(piece.gist for piece in version) for version in versions)
    repeated = {gist for each in counts for gist, number in each.items() if number > 1}
    old, mine, other = ({piece.gist: piece.under for piece in version} for version in versions)
    shared = mine.keys() & other.keys()
    for gist in shared - old.keys():
        places = {mine[gist], other[gist]}
        # Under no heading is another place only to a side that has the other's heading too.
        if len(places) == 2 and ("" not in places or places & shared - {""}):
            repeated.add(gist)
    keyed: list[Version] = []
    for version in versions:
        seen: Counter[tuple[str, str]] = Counter()
        keyed.append({})
        for piece in version:
            seen[name := (piece.gist, piece.under * (piece.gist in repeated))] += 1
            keyed[-1][*name, seen[name]] = piece
    return keyed


def _rewrite_of(old: _Piece, candidates: Iterable[_Piece]) -> _Piece | None:
    likeness = {
        new: SequenceMatcher(None, old.gist[:500], new.gist[:500], autojunk=False).ratio() for new in candidates
    }
    return max((new for new in likeness if likeness[new] >= _REWRITE), key=likeness.__getitem__, default=None)


def _rewrites(base: Version, ours: Version, theirs: Version) -> list[tuple[_Piece, _Piece, _Piece]]:
    """Each piece that both sides changed, and differently."""
    found = []
    new = [
        [side[key] for key in side if key not in base and key not in other]
        for side, other in ((ours, theirs), (theirs, ours))
    ]
    for old in [base[key] for key in base if key not in ours and key not in theirs][:100]:
        one, other = (_rewrite_of(old, each[:100]) for each in new)
        if one and other:
            found.append((old, one, other))
            new[0].remove(one)
            new[1].remove(other)
    return found


def _order(base: Version, ours: Version, theirs: Version) -> list[tuple[str, str, int]]:
    """That of the side that moved anything, with the other side's additions after what they followed."""
    we_moved = [key for key in ours if key in base] != [key for key in base if key in ours]
    first, second = (ours, theirs) if we_moved else (theirs, ours)
    order, at = list(first), 0
    for key in second:
        if key in first:
            at = order.index(key) + 1
        elif key not in base:
            # Past what the other side added there, unless that would part a child from its parent.
            while (
                at < len(order)
                and order[at] not in second
                and order[at] not in base
                and not second[key].text[0].isspace()
            ):
                at += 1
            order.insert(at, key)
            at += 1
    return [key for key in order if key not in base or (key in ours and key in theirs)]


def _merged(base: Version, ours: Version, theirs: Version) -> str:
    text, previous = "", None
    for key in _order(base, ours, theirs):
        unchanged_there = key in base and key in theirs and theirs[key].text == base[key].text
        piece = ours[key] if key not in theirs or unchanged_there else theirs[key]
        gap = piece.gap if piece.gap is not None else int(not (piece.is_bullet and previous and previous.is_bullet))
        # A paragraph straight under a bullet would become part of it.
        gap = gap or int(bool(previous and previous.is_bullet and not piece.is_bullet and piece.text[0].islower()))
        text, previous = text + "\n" * (1 + gap) * bool(previous) + piece.text, piece
    return text


def _by_lines(*texts: str) -> str | None:
    """For a code block or a wrapped paragraph in which the two sides changed different lines."""
    base, ours, theirs = _keyed(*([_Piece(line, "", line or " ", 0) for line in text.split("\n")] for text in texts))
    if len(base) < 2 or any(key not in ours and key not in theirs for key in base):
        return None
    return "\n".join(key[0] for key in _order(base, ours, theirs))


def merge_body(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """What either side added stays, and what either removed goes. Also returns what both rewrote."""
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours, []
    pieces, reports = [_pieces(text) for text in (base, ours, theirs)], []
    for old, one, other in _rewrites(*_keyed(*pieces)):
        if (joined := _by_lines(old.text, one.text, other.text)) is None:
            reports.append(
                f"both machines rewrote one fact, and both are kept: {quoted(one.text)} and {quoted(other.text)}"
            )
            continue
        for side, piece in ((pieces[1], one), (pieces[2], other)):
            side[side.index(piece)] = piece._replace(gist=facts.gist(joined), text=joined)
    return _merged(*_keyed(*pieces)), reports
