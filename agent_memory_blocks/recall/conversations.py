"""Judge which past conversations apply to a prompt.

Conversations in one project are all much alike, so resembling the prompt is not enough. The text that would be handed
over must also have the prompt's rare words. The weights were tuned on the replay in benchmarks/.
"""

from __future__ import annotations

import math

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.subject import has_shipping_step, subject_words
from agent_memory_blocks.recall import likeness
from agent_memory_blocks.recall.boilerplate import without_boilerplate
from agent_memory_blocks.recall.content import ContentReader, Outcome
from agent_memory_blocks.recall.prompt import Prompt
from agent_memory_blocks.recall.relevance import ScoredHit, describe_match, threshold
from agent_memory_blocks.recall.searcher import Searcher
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Evidence, Hit

_CONVERSATION_KINDS = [name for name, kind in KINDS.items() if kind.is_conversation]
_MAX_CANDIDATES = 8
# Reading a log takes time, so it is read only for the top hit and for a turn whose own fit is this near the threshold.
_MAX_SHORTFALL = 0.2
# The fit falls with the logarithm of a task's turns, because a long task's outcome is less likely to be on the point.
_PER_TURN = 0.03
# The best task gains this share of its lead over the best of any other session. The lead counts up to a maximum.
_LEAD_SHARE = 0.3
_MAX_LEAD = 0.25
# However little is stored, a task needs this fit.
_MIN_BAR = 0.64
# Two prompts are the same order if they have this share of their subject words in common.
_SAME_ORDER_SHARE = 0.7


def _score(content: Outcome, evidence: Evidence, prompt: Prompt, bar: float) -> ScoredHit:
    shown_words = subject_words(f"{content.title}\n{content.render()[0]}")
    shared = likeness.shared_words(evidence, prompt, shown_words)
    fit = likeness.fit(evidence, prompt, shared)
    fit -= _PER_TURN * math.log(len(content.task.turns))
    scored = ScoredHit(content.hit, fit, bar, fit - bar, describe_match(shared, evidence.cosine), content=content)
    if not likeness.are_enough(shared, evidence, prompt):
        scored.left_out = "its outcome has too few of the prompt's words"
    return scored


def _repeats_an_order(prompt: Prompt, hit: Hit) -> bool:
    """Whether the prompt is a user's habitual order, such as a list of steps that ends in a commit."""
    ours, theirs = subject_words(one_line(prompt.text, len(hit.title))), subject_words(hit.title)
    is_the_same = len(ours & theirs) >= _SAME_ORDER_SHARE * len(ours | theirs)
    return is_the_same and has_shipping_step(hit.title) and len(prompt.text) < 2 * len(hit.title)


def _with_lead(items: list[ScoredHit]) -> list[ScoredHit]:
    """Raise the fit of a task that stands out. Where many fit about as well, the prompt is more likely a common one."""
    if best := max((item for item in items if item.content), key=lambda item: item.fit, default=None):
        rival = max((item.fit for item in items if item.hit.file != best.hit.file), default=0)
        best.fit += _LEAD_SHARE * min(_MAX_LEAD, best.fit - rival)
    return items


def _search(prompt: Prompt, searcher: Searcher) -> list[Hit]:
    if prompt.is_routine:
        return []
    return searcher.search(prompt.queries[0].text, _CONVERSATION_KINDS, _MAX_CANDIDATES, by_meaning=True)


def _score_tasks(prompt: Prompt, hits: list[Hit], searcher: Searcher, reader: ContentReader) -> list[ScoredHit]:
    is_habit = any(_repeats_an_order(prompt, hit) for hit in hits)
    best_by_task: dict[str, ScoredHit] = {}
    for hit in hits:
        if not hit.evidence:
            continue
        bar = max(_MIN_BAR, threshold(hit, hit.evidence))
        bar += likeness.rise_with_prompts(searcher.session.earlier_prompts)
        is_close = likeness.fit(hit.evidence, prompt, hit.evidence.shared_words) >= bar - _MAX_SHORTFALL
        if not (is_close or hit is hits[0]):
            continue
        content = reader.content_of(hit)
        if not isinstance(content, Outcome):
            reason = describe_match(hit.evidence.shared_words, hit.evidence.cosine)
            best_by_task[hit.id] = ScoredHit(hit, 0, bar, 0, reason, left_out="its task came to nothing")
            continue
        scored = _score(content, hit.evidence, prompt, bar)
        if is_habit:
            scored.left_out = "the prompt repeats a routine order"
        if content.key not in best_by_task or scored.fit > best_by_task[content.key].fit:
            best_by_task[content.key] = scored
    return _with_lead(list(best_by_task.values()))


def score_conversations(prompt: Prompt, searcher: Searcher, reader: ContentReader) -> list[ScoredHit]:
    """The tasks that come close to the prompt, each judged once."""
    hits = _search(prompt, searcher)
    items = _score_tasks(prompt, hits, searcher, reader)
    # Finding boilerplate reads every hit's log, so it is done only if a task would apply.
    if any(item.fit >= item.bar and not item.left_out for item in items):
        text = without_boilerplate(prompt.text, hits, reader)
        if text != prompt.text:
            prompt = Prompt(text, english_only_model=prompt.english_only_model)
            return _score_tasks(prompt, _search(prompt, searcher), searcher, reader)
    return items
