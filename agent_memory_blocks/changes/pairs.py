"""Find the texts that disagree among many, without comparing each with each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from agent_memory_blocks.changes.claims import Claim, Reading, read
from agent_memory_blocks.changes.compare import Comparison, Disagreement
from agent_memory_blocks.changes.vocabulary import is_choice
from agent_memory_blocks.changes.words import NUMBER

# A claim is compared with those that share the most words with it, and with the last few that make the same choice.
_CLOSEST_CLAIMS = 10
# Of the claims that have a word, only this many of the latest are counted.
_CLAIMS_PER_WORD = 40
# A longer claim is all but never found to disagree.
_MAX_CLAIM_TERMS = 14
_TERSE_CLAIM_TERMS = 3


def _subject_keys(claim: Claim) -> frozenset[str]:
    """A terse claim, such as "moved to 6543", is about what came before it. A bare number is most often a port."""
    if len(claim.terms) > _TERSE_CLAIM_TERMS:
        return claim.keys
    return claim.keys | claim.topic | ({"port"} if len(claim.terms) == 1 and NUMBER in claim.kinds else set())


def _close_claims(claims: Sequence[Claim]) -> Iterator[tuple[int, int]]:
    """Yield the positions of two claims that may be about one thing, the lower first."""
    by_word: dict[str, list[int]] = defaultdict(list)
    by_choice: dict[str, list[int]] = defaultdict(list)
    for position, claim in enumerate(claims):
        shared: Counter[int] = Counter()
        for key in sorted(_subject_keys(claim)):
            shared.update(reversed(by_word[key][-_CLAIMS_PER_WORD:]))
            by_word[key].append(position)
        close = {other for other, _ in shared.most_common(_CLOSEST_CLAIMS)}
        for choice in filter(is_choice, claim.kinds):
            close.update(by_choice[choice][-_CLOSEST_CLAIMS:])
            by_choice[choice].append(position)
        yield from ((other, position) for other in sorted(close))


def disagreeing(texts: Sequence[str]) -> dict[tuple[int, int], Disagreement]:
    """The disagreements among texts that are given oldest first, by the positions of the earlier and the later."""
    readings: list[Reading] = list(map(read, texts))
    placed = [
        (position, claim)
        for position, reading in enumerate(readings)
        for claim in reading.claims
        if len(claim.terms) <= _MAX_CLAIM_TERMS
    ]
    found: dict[tuple[int, int], Disagreement] = {}
    for first, second in _close_claims([claim for _, claim in placed]):
        (earlier, old), (later, new) = placed[first], placed[second]
        if earlier != later and (each := Comparison(readings[earlier], readings[later]).between(old, new)):
            found[earlier, later] = max(each, found.get((earlier, later), each))
    return found
