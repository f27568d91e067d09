"""Judge whether a search hit applies to a prompt, and how much it matters.

A hit's fit is the cosine of its best passage, raised by shared words and topics. The hit applies if its fit reaches a
threshold. The weights and the thresholds were tuned on the sets in benchmarks/.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Evidence, Hit

# The weight of the keyword score beside the cosine.
_KEYWORD_WEIGHT = 0.55
# Without a cosine, the fit is the keyword score plus this.
_NO_VECTOR_BONUS = 0.15
# The keyword score is multiplied by this if the prompt and the item share only one word.
_ONE_WORD_FACTOR = 0.65
# The keyword score is scaled by the prompt's number of terms, relative to a usual prompt and up to a maximum.
_USUAL_TERMS = 7
_MAX_TERMS = 40
# The threshold by how many lines and passages of a kind were searched. With more, unrelated ones fit better by chance.
_THRESHOLDS = {20: 0.40, 300: 0.50, 1_500: 0.56, 3_000: 0.61, 12_000: 0.66, 100_000: 0.72}
# Any request to a coding agent may have these words, so they say little about its subject.
_EVERYDAY_WORDS = frozenset(
    """
    add bug change check class clean code comment convert create delete doc edit error explain extract file files find
    fix format function functions get help helper import imports last line lines look loop make many method move name
    need new put refactor remove rename replace rewrite run see set show simplify something sort split try update use
    variable variables want write
    """.split()  # noqa: SIM905
)
# The share of the keyword score that is lost if all shared words are everyday words.
_EVERYDAY_DISCOUNT = 0.7
# What is added to a note's fit if the prompt is surely, or only possibly, about one of its topics.
_SURE_TOPIC_BONUS = 0.12
_POSSIBLE_TOPIC_BONUS = 0.04
# If a topic has more hits than this, the topic alone does not say which of them apply.
_SMALL_TOPIC_HITS = 8
# A note's severity changes both its threshold and its priority. Its type changes only the priority.
_SEVERITY_BONUS = {"critical": 0.04, "low": -0.02}
_NOTE_TYPE_BONUS = {"feedback": 0.03, "project": 0.015, "reference": 0.008}
# A new item's priority gets this bonus, which halves with each half-life.
_RECENCY_BONUS = 0.04
_HALF_LIFE_DAYS = 60
# From this cosine on, "meaning" is given as a reason for recalling the item.
_SIMILAR_COSINE = 0.35

SourceTopic = tuple[str, str]
"""The source key of a folder of notes, and one of the topics of that folder."""


@dataclass
class ScoredHit:
    """A hit as it is judged for one prompt. Tool results copy `fit`, `bar`, `reason` and `left_out` by name."""

    hit: Hit
    fit: float
    """How well the hit fits the prompt."""
    bar: float
    """The threshold that `fit` must reach for the hit to apply."""
    priority: float
    """Orders the hits that apply. It is the fit, adjusted for kind, age, severity and note type."""
    reason: str
    """What the hit has in common with the prompt, in a few words."""
    is_on_topic: bool
    """Whether the prompt is about one of the note's topics."""
    left_out: str = ""
    """Why the hit was not added to the prompt. Empty if it was added."""

    @property
    def is_critical(self) -> bool:
        return self.hit.severity == "critical"


def _fit(evidence: Evidence) -> float:
    """The fit by meaning and keywords, before any bonus for a topic."""
    shared = evidence.shared_words
    # It is harder to match a share of a long prompt's words than the same share of a short prompt's.
    keyword_score: float = evidence.keyword_score * (min(evidence.query_term_count, _MAX_TERMS) / _USUAL_TERMS) ** 0.4
    keyword_score *= 1 - _EVERYDAY_DISCOUNT * len(_EVERYDAY_WORDS.intersection(shared)) / max(1, len(shared))
    if len(shared) < 2:
        keyword_score *= _ONE_WORD_FACTOR
    if evidence.cosine is None:
        return keyword_score + _NO_VECTOR_BONUS
    return evidence.cosine + _KEYWORD_WEIGHT * keyword_score


def _threshold(evidence: Evidence) -> float:
    """Interpolate in `_THRESHOLDS`, on a logarithmic scale."""
    size = min(max(evidence.searched_chunks, min(_THRESHOLDS)), max(_THRESHOLDS))
    low, high = next((low, high) for low, high in itertools.pairwise(_THRESHOLDS) if size <= high)
    return _THRESHOLDS[low] + (_THRESHOLDS[high] - _THRESHOLDS[low]) * math.log(size / low, high / low)


def topics_of(hit: Hit) -> list[SourceTopic]:
    return [(hit.source, topic) for topic in hit.topics]


def score_hit(
    hit: Hit, evidence: Evidence, prompt_topics: Mapping[SourceTopic, bool], hits_per_topic: Mapping[SourceTopic, int]
) -> ScoredHit:
    """Judge one hit. `prompt_topics` has each topic that the prompt may be about, and whether that is sure."""
    extra_threshold = KINDS[hit.kind].extra_threshold
    fit = _fit(evidence)
    threshold = _threshold(evidence) + extra_threshold
    reasons = []
    shared_topics = [topic for topic in topics_of(hit) if topic in prompt_topics]
    if shared_topics:
        # Only one topic counts: a sure one if there is any, and then the one with the fewest hits.
        topic = min(shared_topics, key=lambda topic: (not prompt_topics[topic], hits_per_topic[topic]))
        is_sure = prompt_topics[topic]
        fit += _SURE_TOPIC_BONUS if is_sure else _POSSIBLE_TOPIC_BONUS
        if is_sure and hits_per_topic[topic] <= _SMALL_TOPIC_HITS:
            threshold = min(threshold, fit)  # the note applies, whatever its fit
        _, topic_name = topic
        reasons.append(f"topic {topic_name}")
    if evidence.shared_words:
        reasons.append(f"words {', '.join(evidence.shared_words[:4])}")
    if (evidence.cosine or 0) >= _SIMILAR_COSINE:
        reasons.append("meaning")
    age_days = max(0, (datetime.now(UTC) - hit.created).days)
    severity_bonus = _SEVERITY_BONUS.get(hit.severity, 0)
    priority = fit - extra_threshold + _RECENCY_BONUS * math.exp2(-age_days / _HALF_LIFE_DAYS)
    priority += 2 * severity_bonus + _NOTE_TYPE_BONUS.get(hit.note_type, 0)
    if fit != threshold:  # a low severity must not shut out a note that applies because of its topic
        threshold -= severity_bonus
    return ScoredHit(hit, fit, threshold, priority, "; ".join(reasons) or "meaning", is_on_topic=bool(shared_topics))
