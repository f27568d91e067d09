"""How well a past conversation or a commit fits a prompt: by its meaning, and by the prompt's rare words."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable

from agent_memory_blocks.base.terms import stem, term_size
from agent_memory_blocks.recall.prompt import Prompt
from agent_memory_blocks.search.query import Evidence

# The weight of the shared words beside the cosine, and the most that they can count.
_WORDS_WEIGHT = 0.25
_MAX_WORD_SCORE = 2
# A prompt counts as having this many more rare words, so that a short one with common words cannot score high.
_EXTRA_WORDS = 2
# With fewer shared words than this, a text applies only if its cosine is high.
_MIN_SHARED_WORDS = 2
_HIGH_COSINE = 0.55
# A single line, such as the old question, is alike by chance more often than a passage is.
_LINE_DISCOUNT = 0.25
# Stands in for the cosine in a search by keywords only.
_ASSUMED_COSINE = 0.45
# The threshold rises with the logarithm of the prompts so far: the agent then has the context that a follow-up needs.
_PER_EARLIER_PROMPT = 0.15
_MAX_EARLIER_PROMPTS = 12


def _weights(evidence: Evidence, prompt: Prompt) -> dict[str, float]:
    """The weight of each of the prompt's subject words."""
    return {word: rarity * term_size(word) for word, rarity in evidence.rarity.items() if stem(word) in prompt.words}


def fit(evidence: Evidence, prompt: Prompt, shared: Iterable[str]) -> float:
    """The fit of a text that has these of the prompt's words."""
    weights = _weights(evidence, prompt)
    # Dividing by the root lies between counting the shared words, which favours long prompts, and taking their share.
    word_score = sum(weights.get(word, 0) for word in shared) / math.sqrt(_EXTRA_WORDS + sum(weights.values()))
    return _cosine(evidence, prompt) + _WORDS_WEIGHT * min(word_score, _MAX_WORD_SCORE)


def _cosine(evidence: Evidence, prompt: Prompt) -> float:
    if evidence.cosine is None or prompt.misleads_model:
        return _ASSUMED_COSINE
    return max(evidence.cosine, evidence.line_cosine - _LINE_DISCOUNT)


def shared_words(evidence: Evidence, prompt: Prompt, stems: Collection[str]) -> list[str]:
    """The prompt's subject words that are among these stems, the rarest first."""
    weights = _weights(evidence, prompt)
    return sorted((word for word in weights if stem(word) in stems), key=weights.__getitem__, reverse=True)


def are_enough(shared: Iterable[str], evidence: Evidence, prompt: Prompt) -> bool:
    return sum(map(term_size, shared)) >= (1 if _cosine(evidence, prompt) >= _HIGH_COSINE else _MIN_SHARED_WORDS)


def rise_with_prompts(earlier_prompts: int) -> float:
    """What is added to the threshold after this many prompts of a conversation."""
    return _PER_EARLIER_PROMPT * math.log(1 + min(earlier_prompts, _MAX_EARLIER_PROMPTS))
