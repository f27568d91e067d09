"""Let the later word win: find the conversation or entry that came back to a recalled one's subject."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from agent_memory_blocks.recall.content import Content, ContentReader
from agent_memory_blocks.recall.searcher import Searcher
from agent_memory_blocks.search.kinds.registry import KINDS
from agent_memory_blocks.search.query import Hit

_REPLACEABLE_KINDS = [name for name, kind in KINDS.items() if kind.can_be_replaced]
_MAX_CANDIDATES = 5
_QUERY_CHARS = 600
# Two items may be on one subject if the shorter has this share of its subject words in the other.
_RELATED_SHARE = 0.3
# They surely are if that share is reached with this many words, or if the share is higher.
_SAME_WORDS = 4
_SAME_SHARE = 0.7
# The later item must also have this share of the words by which the earlier one matched the prompt.
_PROMPT_SHARE = 0.3


class Revision(NamedTuple):
    later: Content
    overrules: bool
    """True if it changes the earlier decision. False if it may only add to it, so that both are worth giving."""


def compare(earlier: Content, later: Content, wanted_words: set[str]) -> Revision | None:
    """Whether `later` takes up the subject of `earlier`, as far as the wanted words are concerned."""
    if later.hit.created <= earlier.hit.created or later.key == earlier.key or later.hit.superseded_by:
        return None
    shared = earlier.words & later.words
    share = len(shared) / max(1, min(len(earlier.words), len(later.words)))
    matched = earlier.words & wanted_words
    if len(shared) < 2 or share < _RELATED_SHARE or len(matched & shared) < _PROMPT_SHARE * len(matched):
        return None
    is_same_subject = len(shared) >= _SAME_WORDS or share >= _SAME_SHARE
    decides_again = later.announces_change or (earlier.has_correction and later.has_correction)
    if decides_again or (is_same_subject and KINDS[earlier.hit.kind].is_conversation and earlier.has_correction):
        return Revision(later, overrules=decides_again and is_same_subject and earlier.hit.kind in _REPLACEABLE_KINDS)
    return None


def latest_revision(earlier: Content, hits: Iterable[Hit], reader: ContentReader) -> Revision | None:
    """The newest of these hits that takes up an item's subject. One that overrules it is preferred."""
    later_hits = (hit for hit in hits if hit.kind in _REPLACEABLE_KINDS and hit.created > earlier.hit.created)
    contents = filter(None, map(reader.content_of, later_hits))
    revisions = filter(None, (compare(earlier, later, reader.wanted_words) for later in contents))
    return max(revisions, key=lambda each: (each.overrules, each.later.hit.created), default=None)


def search_for_revision(
    earlier: Content, known: Iterable[Hit], searcher: Searcher, reader: ContentReader
) -> Revision | None:
    """Like `latest_revision`, but also searches by the item's own words: an amendment may not resemble the prompt."""
    text = f"{earlier.title[: _QUERY_CHARS // 3]} {earlier.text}"[:_QUERY_CHARS]
    found = searcher.search(text, _REPLACEABLE_KINDS, _MAX_CANDIDATES * 2, by_meaning=False, since=earlier.hit.created)
    others = [hit for hit in found if hit.file != earlier.hit.file][:_MAX_CANDIDATES]
    return latest_revision(earlier, [*known, *others, *(hit for hit in found if hit.file == earlier.hit.file)], reader)
