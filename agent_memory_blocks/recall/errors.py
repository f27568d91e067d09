"""Find what solved an error before, in the notes, the journal and the earlier sessions."""

from __future__ import annotations

import re
from collections.abc import Sequence

from agent_memory_blocks.base.error_lines import ErrorLine, error_lines
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import is_latin
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.recall.content import Content, ContentReader, LearnedFix, SavedFix
from agent_memory_blocks.recall.prompt import Prompt, names_in
from agent_memory_blocks.recall.relevance import ScoredHit
from agent_memory_blocks.recall.searcher import Searcher
from agent_memory_blocks.search.kinds.registry import KINDS, RECALLED_KINDS
from agent_memory_blocks.search.languages import foreign_stop_words
from agent_memory_blocks.search.query import Hit
from agent_memory_blocks.sessions import cues
from agent_memory_blocks.sessions.excerpt import split_sentences

_MAX_CANDIDATES = 12
# Later errors in an output often follow from the first.
_MAX_FIXES = 2
# A longer "message" in a saved item is more likely a sentence of its own text.
_MAX_MESSAGE_WORDS = 10
_WORDS_OF_ANY_ERROR = subject_words("module package library exception traceback")


def _has_fix(content: Content, error: ErrorLine, command: str) -> bool:
    """Whether a saved item quotes the error, and says what to do about it."""
    text = content.titled_text
    if not error.is_in(text) or cues.gives_up(content.text):
        return False
    if not error.is_specific and not subject_words(command) & content.words:
        return False
    if not content.words - subject_words(error.text):
        return False
    # A language without cues gets the benefit of the doubt.
    is_foreign = bool(foreign_stop_words(text)) or not is_latin(text)
    has_command = any(not error.is_in(code) and " " in code for code in re.findall("`([^`]+)`", text))
    return (
        is_foreign
        or has_command
        or any(cues.tells_of_repair(each) or cues.instructs(each) for each in split_sentences(text))
    )


class FixFinder:
    """Finds the fixes for the errors of one output or prompt. `command` is what printed them, if that is known."""

    def __init__(
        self, searcher: Searcher, reader: ContentReader, errors: Sequence[ErrorLine], command: str = ""
    ) -> None:
        self._searcher = searcher
        self._reader = reader
        self._errors = errors
        self._command = command

    def find(self) -> list[ScoredHit]:
        """The latest fix for each of the first errors that have one."""
        found: dict[str, ScoredHit] = {}
        for error in self._errors:
            if len(found) < _MAX_FIXES and (fix := self._latest_fix(error)):
                found.setdefault(fix.key, ScoredHit(fix.hit, 1, 1, 1, "the same error", is_fix=True, content=fix))
        return list(found.values())

    def _latest_fix(self, error: ErrorLine) -> Content | None:
        # The index has a path as one term too, with the folders that the signature lacks, so only words are asked for.
        query = re.sub(r"[_./'-]", " ", error.signature)
        hits = self._searcher.search(query, RECALLED_KINDS, _MAX_CANDIDATES, by_meaning=False)
        terms = set(query_terms(query))
        for hit in sorted(hits, key=lambda hit: hit.created, reverse=True):
            has_all_words = hit.evidence and terms & hit.evidence.rarity.keys() <= set(hit.evidence.shared_words)
            if has_all_words and (fix := self._fix_in(hit, error)):
                if not hit.superseded_by:
                    return fix
                correction = next((other for other in hits if other.id == hit.superseded_by), None)
                return self._reader.content_of(correction) if correction else None
        return None

    def _fix_in(self, hit: Hit, error: ErrorLine) -> Content | None:
        if KINDS[hit.kind].is_conversation:
            fixes = [fix for fix in self._reader.fixes_of(hit) if fix.answers(error, self._errors, self._command)]
            return LearnedFix(hit, fixes[-1]) if fixes else None
        content = self._reader.content_of(hit)
        if content and _has_fix(content, error, self._command):
            return SavedFix(hit, content.text, content.statement, content.file_warning)
        return None


def is_about_another_error(content: Content, prompt: Prompt) -> bool:
    """Whether an item only looks like the failure in a prompt, and is about another module, library or file."""
    text = content.titled_text
    own_errors = error_lines(text)
    if any(error.is_in(text) for error in prompt.errors) or any(error.is_in(prompt.text) for error in own_errors):
        return False
    if any(error.has_look_alike_in(text) for error in prompt.errors):
        return True
    if not cues.mentions_failure(prompt.text):
        return False
    if prompt.is_in_other_script and prompt.names:
        return bool(names_in(text)) and not subject_words(" ".join(prompt.names)) & content.words
    # A prompt may tell of an error in its own words. Then more than the wording of the item's error must be in it.
    shared = prompt.words & content.words
    return bool(shared and prompt.words - shared) and any(
        shared <= subject_words(error.signature) - subject_words(error.name) | _WORDS_OF_ANY_ERROR
        for error in own_errors
        if error.name and len(error.signature.split()) <= _MAX_MESSAGE_WORDS
    )
