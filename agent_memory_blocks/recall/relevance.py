"""Judge whether a search hit applies to a prompt, and how much it matters.

A hit's fit is the cosine of its best passage, raised by shared words and topics. The hit applies if its fit reaches a
threshold. The weights and the thresholds were tuned on the sets in benchmarks/.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from agent_memory_blocks.context.subject import EVERYDAY_WORDS
from agent_memory_blocks.recall.content import Content
from agent_memory_blocks.search.kinds.commit import COMMIT
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Evidence, Hit

# The weight of the keyword score beside the cosine.
_KEYWORD_WEIGHT = 0.55
# Without a cosine, the fit is the keyword score plus this.
_NO_VECTOR_BONUS = 0.15
# How much higher an English-only model puts the cosine of any two texts in another language.
_FOREIGN_COSINE = 0.1
# The keyword score is multiplied by this if the prompt and the item share only one word.
_ONE_WORD_FACTOR = 0.65
# The keyword score is scaled by the prompt's number of terms, relative to a usual prompt and up to a maximum.
_USUAL_TERMS = 7
_MAX_TERMS = 40
# The threshold by how many lines and passages of a kind were searched. With more, unrelated ones fit better by chance.
_THRESHOLDS = {20: 0.40, 300: 0.50, 1_500: 0.56, 3_000: 0.61, 12_000: 0.66, 100_000: 0.72}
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
_MAX_SHOWN_WORD_CHARS = 20

SourceTopic = tuple[str, str]
"""The source key of a folder of notes, and one of the topics of that folder."""


@dataclass(eq=False)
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
    is_on_topic: bool = False
    """Whether the prompt is about one of the note's topics."""
    is_fix: bool = False
    """Whether the item solves the very error that the prompt or the command's output has."""
    content: Content | None = None
    """What would be shown, if it has been read already."""
    left_out: str = ""
    """Why the hit was not added to the prompt. Empty if it was added."""

    @property
    def is_conversation(self) -> bool:
        return KINDS[self.hit.kind].is_conversation

    @property
    def is_commit(self) -> bool:
        return self.hit.kind == COMMIT

    @property
    def shown_hit(self) -> Hit:
        """The hit, with what would be recalled of a session as its snippet."""
        return replace(self.hit, snippet=self.content.snippet()) if self.content and self.is_conversation else self.hit

    @property
    def is_critical(self) -> bool:
        return self.hit.severity == "critical"


def _fit(evidence: Evidence, *, misleads_model: bool) -> float:
    """The fit by meaning and keywords, before any bonus for a topic."""
    shared = evidence.shared_words
    # It is harder to match a share of a long prompt's words than the same share of a short prompt's.
    keyword_score: float = evidence.keyword_score * (min(len(evidence.rarity), _MAX_TERMS) / _USUAL_TERMS) ** 0.4
    keyword_score *= 1 - _EVERYDAY_DISCOUNT * len(EVERYDAY_WORDS.intersection(shared)) / max(1, len(shared))
    if len(shared) < 2:
        keyword_score *= _ONE_WORD_FACTOR
    if evidence.cosine is None:
        return keyword_score + _NO_VECTOR_BONUS
    if misleads_model:
        return (evidence.cosine - _FOREIGN_COSINE + _KEYWORD_WEIGHT * keyword_score) if shared else 0
    return evidence.cosine + _KEYWORD_WEIGHT * keyword_score


def threshold(hit: Hit, evidence: Evidence) -> float:
    """Interpolate in `_THRESHOLDS`, on a logarithmic scale, and add what the hit's kind asks for."""
    size = min(max(evidence.searched_chunks, min(_THRESHOLDS)), max(_THRESHOLDS))
    low, high = next((low, high) for low, high in itertools.pairwise(_THRESHOLDS) if size <= high)
    rise = (_THRESHOLDS[high] - _THRESHOLDS[low]) * math.log(size / low, high / low)
    return _THRESHOLDS[low] + rise + KINDS[hit.kind].extra_threshold


def describe_match(shared_words: Sequence[str], cosine: float | None, topic: str = "") -> str:
    """What a hit has in common with the prompt, in a few words."""
    reasons = [f"topic {topic}"] if topic else []
    # A longer term is a whole path or a hash, whose parts are terms too.
    if words := [word for word in shared_words if len(word) <= _MAX_SHOWN_WORD_CHARS]:
        reasons.append(f"words {', '.join(words[:4])}")
    if (cosine or 0) >= _SIMILAR_COSINE:
        reasons.append("meaning")
    return "; ".join(reasons) or "meaning"


def topics_of(hit: Hit) -> list[SourceTopic]:
    return [(hit.source, topic) for topic in hit.topics]


def score_hit(
    hit: Hit,
    evidence: Evidence,
    prompt_topics: Mapping[SourceTopic, bool],
    hits_per_topic: Mapping[SourceTopic, int],
    *,
    misleads_model: bool,
) -> ScoredHit:
    """Judge one hit. `prompt_topics` has each topic that the prompt may be about, and whether that is sure."""
    extra_threshold = KINDS[hit.kind].extra_threshold
    fit = _fit(evidence, misleads_model=misleads_model)
    bar = threshold(hit, evidence)
    topic_name = ""
    shared_topics = [topic for topic in topics_of(hit) if topic in prompt_topics]
    if shared_topics:
        # Only one topic counts: a sure one if there is any, and then the one with the fewest hits.
        topic = min(shared_topics, key=lambda topic: (not prompt_topics[topic], hits_per_topic[topic]))
        is_sure = prompt_topics[topic]
        fit += _SURE_TOPIC_BONUS if is_sure else _POSSIBLE_TOPIC_BONUS
        if is_sure and hits_per_topic[topic] <= _SMALL_TOPIC_HITS:
            bar = min(bar, fit)  # the note applies, whatever its fit
        _, topic_name = topic
    age_days = max(0, (datetime.now(UTC) - hit.created).days)
    severity_bonus = _SEVERITY_BONUS.get(hit.severity, 0)
    priority = fit - extra_threshold + _RECENCY_BONUS * math.exp2(-age_days / _HALF_LIFE_DAYS)
    priority += 2 * severity_bonus + _NOTE_TYPE_BONUS.get(hit.note_type, 0)
    if fit != bar:  # a low severity must not shut out a note that applies because of its topic
        bar -= severity_bonus
    reason = describe_match(evidence.shared_words, evidence.cosine, topic_name)
    return ScoredHit(hit, fit, bar, priority, reason, is_on_topic=bool(shared_topics))
