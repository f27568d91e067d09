"""Judge whether a search hit applies to a prompt, and how much it matters."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Evidence, Hit

# Fit is the best passage's cosine, raised by shared words. The weights and bars were set on the sets in benchmarks/.
_WORDS, _WITHOUT_VECTOR, _ONE_WORD = 0.55, 0.15, 0.65
_USUAL_TERMS, _MOST_TERMS = 7, 40
# By how many lines and passages of that kind there are: the more, the closer the closest stranger.
_BARS = {20: 0.40, 300: 0.50, 1_500: 0.56, 3_000: 0.61, 12_000: 0.66, 100_000: 0.72}
# Any request to a coding agent may have these, so they say little about its subject.
_EVERYDAY = frozenset(
    """
    add bug change check class clean code comment convert create delete doc edit error explain extract file files find
    fix format function functions get help helper import imports last line lines look loop make many method move name
    need new put refactor remove rename replace rewrite run see set show simplify something sort split try update use
    variable variables want write
    """.split()  # noqa: SIM905
)
_EVERYDAY_DISCOUNT = 0.7
_SURE_TOPIC, _FAINT_TOPIC = 0.12, 0.04
# A topic that files more notes than this does not say which of them apply.
_SMALL_TOPIC = 8
_SEVERITIES = {"critical": 0.04, "low": -0.02}
_TYPES = {"feedback": 0.03, "project": 0.015, "reference": 0.008}
_FRESH, _HALF_LIFE_DAYS = 0.04, 60


SourceTopic = tuple[str, str]
"""The key of a folder of notes, and one of the topics of that folder."""

_SIMILAR_COSINE = 0.35


@dataclass
class ScoredHit:
    hit: Hit
    fit: float
    bar: float
    """It applies when its fit reaches this."""
    weight: float
    """Orders those that apply."""
    reason: str
    by_topic: bool
    """Whether the prompt is about one of the note's topics."""
    left_out: str = ""

    @property
    def is_critical(self) -> bool:
        return self.hit.severity == "critical"


def _fit(evidence: Evidence) -> float:
    shared = evidence.shared
    # A share of a long prompt's words is harder to come by than the same share of a short one's.
    words: float = evidence.words * (min(evidence.terms, _MOST_TERMS) / _USUAL_TERMS) ** 0.4
    words *= 1 - _EVERYDAY_DISCOUNT * len(_EVERYDAY.intersection(shared)) / max(1, len(shared))
    words *= _ONE_WORD if len(shared) < 2 else 1
    return words + _WITHOUT_VECTOR if evidence.cosine is None else evidence.cosine + _WORDS * words


def _bar(evidence: Evidence) -> float:
    size = min(max(evidence.among, min(_BARS)), max(_BARS))
    low, high = next(pair for pair in itertools.pairwise(_BARS) if size <= pair[1])
    return _BARS[low] + (_BARS[high] - _BARS[low]) * math.log(size / low, high / low)


def topics_of(hit: Hit) -> list[SourceTopic]:
    return [(hit.source, topic) for topic in hit.topics]


def score_hit(
    hit: Hit, evidence: Evidence, topics: Mapping[SourceTopic, bool], hits_per_topic: Mapping[SourceTopic, int]
) -> ScoredHit:
    """`topics` has those that the prompt touches, and for each whether it surely does."""
    extra = KINDS[hit.kind].extra_threshold
    fit, bar = _fit(evidence), _bar(evidence) + extra
    reasons = []
    touched = [topic for topic in topics_of(hit) if topic in topics]
    if touched:
        topic = min(touched, key=lambda topic: (not topics[topic], hits_per_topic[topic]))
        fit += _SURE_TOPIC if topics[topic] else _FAINT_TOPIC
        if topics[topic] and hits_per_topic[topic] <= _SMALL_TOPIC:
            bar = min(bar, fit)
        reasons.append(f"topic {topic[1]}")
    if evidence.shared:
        reasons.append(f"words {', '.join(evidence.shared[:4])}")
    if (evidence.cosine or 0) >= _SIMILAR_COSINE:
        reasons.append("meaning")
    days = max(0, (datetime.now(UTC) - hit.created).days)
    severity = _SEVERITIES.get(hit.severity, 0)
    weight = fit - extra + _FRESH * math.exp2(-days / _HALF_LIFE_DAYS)
    weight += 2 * severity + _TYPES.get(hit.note_type, 0)
    if fit != bar:  # a note that its topic has let in is not shut out again by a low severity
        bar -= severity
    return ScoredHit(hit, fit, bar, weight, "; ".join(reasons) or "meaning", by_topic=bool(touched))
