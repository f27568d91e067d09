"""Judge which commits apply to a prompt.

Only a message that gives a reason is considered. It is judged much as a conversation is, because the commits of one
project are all much alike too. The threshold was set on the replay in benchmarks/.
"""

from __future__ import annotations

import re
from dataclasses import replace

from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.recall import likeness
from agent_memory_blocks.recall.content import CommitMessage, Content, ContentReader
from agent_memory_blocks.recall.prompt import Prompt
from agent_memory_blocks.recall.relevance import ScoredHit, describe_match, threshold
from agent_memory_blocks.recall.searcher import Searcher
from agent_memory_blocks.search.query import Evidence, Hit
from agent_memory_blocks.sessions.turns import Session

_MAX_CANDIDATES = 8
# A commit gains this if it has an identifier that the prompt names, and that few other commits have.
_NAME_BONUS = 0.08
_MIN_NAME_RARITY = 0.8
# It gains this instead if it is one of the few commits to have changed a file that the prompt names.
_FILE_BONUS = 0.3
_FEW_COMMITS = 3
# A commit gains this share of its lead over the third best, up to a maximum. The second may be its later version.
_LEAD_SHARE = 0.4
_MAX_LEAD = 0.3
# A later commit on the same matter comes with the best one, even if its fit is this far below the threshold.
_LATER_SHORTFALL = 0.15
# Two commits are on the same matter if they share a file, and the shorter has this share of its words in the other.
_SAME_MATTER_SHARE = 0.4
# A word with a bracket or an equals sign, or a quoted value in a list.
_CODE = r"""\S*[\[\]{}=]\S*|(?<!\S)['"]\S+['"][:,](?!\S)"""
_EXTENSION = r"\.\w+$"


def _has_named_file(content: CommitMessage, prompt: Prompt, searcher: Searcher) -> bool:
    named = [file for file in content.files if "." in file and file.rpartition("/")[2] in prompt.names]
    commits = searcher.store.commits if named else None
    return commits is not None and any(commits.count_changing(file) <= _FEW_COMMITS for file in named)


def _has_named_code(evidence: Evidence, prompt: Prompt) -> bool:
    if prompt.is_in_other_script:
        return False  # every Latin word counts as a name there
    names = {query_terms(name)[0] for name in prompt.names}
    return any(evidence.rarity[word] >= _MIN_NAME_RARITY for word in names.intersection(evidence.shared_words))


def _score(content: CommitMessage, hit: Hit, evidence: Evidence, prompt: Prompt, searcher: Searcher) -> ScoredHit:
    paths = (re.sub(_EXTENSION, "", file) for file in content.files)
    shared = likeness.shared_words(evidence, prompt, subject_words("\n".join([content.titled_text, *paths])))
    bonus = (
        _FILE_BONUS if _has_named_file(content, prompt, searcher) else _NAME_BONUS * _has_named_code(evidence, prompt)
    )
    # A long message has many of the project's own common words, so these count for even less than in a conversation.
    rarity = {word: weight**2 for word, weight in evidence.rarity.items()}
    fit = likeness.fit(replace(evidence, rarity=rarity), prompt, shared) + bonus
    bar = threshold(hit, evidence) + likeness.rise_with_prompts(searcher.session.earlier_prompts)
    scored = ScoredHit(hit, fit, bar, 0, describe_match(shared, evidence.cosine), content=content)
    if not (bonus or likeness.are_enough(shared, evidence, prompt)):
        scored.left_out = "its message has too few of the prompt's words"
    return scored


def _candidates(prompt: Prompt, searcher: Searcher, reader: ContentReader) -> list[ScoredHit]:
    """The commits that come close to the prompt, the best first."""
    whole = prompt.queries[0].text
    best: dict[str, ScoredHit] = {}
    # Pasted code and data drown out the meaning of the words around them.
    for text in filter(None, dict.fromkeys([whole, one_line(re.sub(_CODE, " ", whole))])):
        for hit in searcher.search_commits(text, _MAX_CANDIDATES):
            content = reader.content_of(hit)
            is_undone_revert = hit.superseded_by and hit.title.startswith('Revert "')
            if hit.evidence and isinstance(content, CommitMessage) and not is_undone_revert:
                scored = _score(content, hit, hit.evidence, prompt, searcher)
                best[hit.id] = max(scored, best.get(hit.id, scored), key=lambda item: item.fit)
    return sorted(best.values(), key=lambda item: item.fit, reverse=True)


def _was_made_in(session: Session, commit: Hit) -> bool:
    """The subject counts as well as the hash, which an amend or a rebase changes, and a quiet commit does not print."""
    made = [each for turn in session.turns for each in turn.commits]
    if any(commit.id.startswith(each.hash[: len(commit.id)]) or each.subject == commit.title for each in made):
        return True
    commands = (call.command for turn in session.turns for call in turn.calls)
    return any(re.search(r"\bgit\b.*\bcommit\b", command) and commit.title in command for command in commands)


def _is_same_matter(one: Content | None, other: Content | None) -> bool:
    if not (isinstance(one, CommitMessage) and isinstance(other, CommitMessage) and set(one.files) & set(other.files)):
        return False
    return len(one.words & other.words) >= _SAME_MATTER_SHARE * min(len(one.words), len(other.words))


def _later_change(best: ScoredHit, others: list[ScoredHit]) -> ScoredHit | None:
    """The newest commit that came back to the best one's matter, and that is about the prompt too."""
    later = (
        item
        for item in others
        if item.hit.created > best.hit.created
        and item.fit >= item.bar - _LATER_SHORTFALL
        and _is_same_matter(item.content, best.content)
        and not (item.left_out or item.hit.superseded_by or item.hit.id == best.hit.superseded_by)
    )
    return max(later, key=lambda item: item.hit.created, default=None)


def score_commits(prompt: Prompt, searcher: Searcher, reader: ContentReader) -> list[ScoredHit]:
    """The commits that come close to the prompt. At most one applies, and a later one that may have changed it."""
    items = [] if prompt.is_trivial or prompt.is_routine else _candidates(prompt, searcher, reader)
    rival_fit = items[2].fit if len(items) > 2 else 0
    for item in items[:2]:
        item.fit += _LEAD_SHARE * min(_MAX_LEAD, item.fit - rival_fit)
    applicable = [item for item in items if item.fit >= item.bar and not item.left_out]
    if not applicable:
        return items
    best = applicable[0]
    later = _later_change(best, items)
    if later and best.content:
        later.bar = min(later.bar, later.fit)
        later.priority = 1
        notice = f"This is older than commit {later.hit.id}, which holds where they differ."
        best.content.notice = best.content.notice or notice
    own_session = reader.session(searcher.own_log)
    for item in [*applicable, *filter(None, [later])]:
        if item not in (best, later):
            item.left_out = "another commit fits better"
        elif _was_made_in(own_session, item.hit):
            item.left_out = "made in this conversation"
    return items
