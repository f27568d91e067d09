"""Find what solved an error before, in the notes, the journal and the earlier sessions."""

from __future__ import annotations

from collections.abc import Sequence

from agent_memory_blocks.base.error_lines import ErrorLine, error_lines
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.recall.content import Content, ContentReader, LearnedFix
from agent_memory_blocks.recall.prompt import Prompt, names_in
from agent_memory_blocks.recall.relevance import ScoredHit
from agent_memory_blocks.recall.searcher import Searcher
from agent_memory_blocks.search.kinds.registry import KINDS, RECALLED_KINDS
from agent_memory_blocks.search.query import Hit
from agent_memory_blocks.sessions import cues

_MAX_CANDIDATES = 12
# Later errors in an output often follow from the first.
_MAX_FIXES = 2
# A longer "message" in a saved item is more likely a sentence of its own text.
_MAX_MESSAGE_WORDS = 10
_WORDS_OF_ANY_ERROR = subject_words("module package library exception traceback")


def _has_fix(content: Content, error: ErrorLine, command: str) -> bool:
    """Whether a saved item quotes the error, and says more than that it happened."""
    text = f"{content.title}\n{content.text}"
    if not error.is_in(text) or cues.gives_up(content.text):
        return False
    if not error.is_specific and not subject_words(command) & content.words:
        return False
    return bool(content.words - subject_words(error.text))


def _fix_in(hit: Hit, reader: ContentReader, error: ErrorLine, command: str) -> Content | None:
    if KINDS[hit.kind].is_conversation:
        fixes = [fix for fix in reader.fixes_of(hit) if fix.answers(error, command)]
        return LearnedFix(hit, fixes[-1]) if fixes else None
    content = reader.content_of(hit)
    return content if content and _has_fix(content, error, command) else None


def _latest_fix(searcher: Searcher, reader: ContentReader, error: ErrorLine, command: str) -> Content | None:
    terms = set(query_terms(error.signature))
    hits = searcher.search(error.signature, RECALLED_KINDS, _MAX_CANDIDATES, by_meaning=False)
    for hit in sorted(hits, key=lambda hit: hit.created, reverse=True):
        # The index knows a word by its stem, so `shared_words` may lack one that has the same stem as another.
        has_the_words = hit.evidence and terms.intersection(hit.evidence.rarity) <= set(hit.evidence.shared_words)
        if has_the_words and (content := _fix_in(hit, reader, error, command)):
            if not hit.superseded_by:
                return content
            correction = next((other for other in hits if other.id == hit.superseded_by), None)
            return reader.content_of(correction) if correction else None
    return None


def find_fixes_for(
    searcher: Searcher, reader: ContentReader, errors: Sequence[ErrorLine], command: str = ""
) -> list[ScoredHit]:
    """The latest fix for each of the first errors that have one. `command` is what printed them, if that is known."""
    found: dict[str, ScoredHit] = {}
    for error in errors:
        if len(found) < _MAX_FIXES and (content := _latest_fix(searcher, reader, error, command)):
            found[content.key] = ScoredHit(content.hit, 1, 1, 1, "the same error", is_fix=True, content=content)
    return list(found.values())


def is_about_another_error(content: Content, prompt: Prompt) -> bool:
    """Whether an item only looks like the failure in a prompt, and is about another module, library or file."""
    text = f"{content.title}\n{content.text}"
    if any(error.is_in(text) for error in prompt.errors):
        return False
    if any(error.has_look_alike_in(text) for error in prompt.errors):
        return True
    if not cues.mentions_failure(prompt.text):
        return False
    if not prompt.text.isascii() and prompt.names:
        return bool(names_in(text)) and not subject_words(" ".join(prompt.names)) & content.words
    # A prompt may tell of an error in its own words. Then more than the wording of the item's error must be in it.
    shared = prompt.words & content.words
    return bool(shared and prompt.words - shared) and any(
        shared <= subject_words(error.signature) - subject_words(error.name) | _WORDS_OF_ANY_ERROR
        for error in error_lines(text)
        if error.name and len(error.signature.split()) <= _MAX_MESSAGE_WORDS
    )
