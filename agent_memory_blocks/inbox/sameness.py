"""Whether two wordings are one lesson. Words are compared, so that a hook can do it without the model.

In doubt they are two lessons: a repeat costs the user a key press, and a lesson that is hidden is lost.
"""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

from agent_memory_blocks.base.terms import STOP_WORDS, stem, text_terms, without_unspaced_filler
from agent_memory_blocks.base.text import UNSPACED, sentences

_CLAUSE_END = r"[.;:!?,](?:\s|$)|[。；，！？：\n]|\s(?:but|unless|because|so|since|[-–—])\s"
_NEGATION = (
    r"(?i)\b(?:never|not|no|dont|avoid|stop|quit|instead of|rather than|over|dropped|replaced)\b|n['’]t\b"
    r"|\b(?:migrat|mov|switch)(?:ed|ing) (?:away )?(?:from|off)\b"
    r"|不要|不得|禁止|不[能许許准用该該]|[别別]|而不是|不"
)
_ORDER = r"(?i:\b(?:always|must|should|use|prefer|only|keep|make sure)\b)|必[须須]|一律|一定|都|要|用"
_CONDITION = r"^\s*(?:in|for|on|when|if|before|after)\b|[时時]候?$"
# "Add this to AGENTS.md" says where a lesson is to go, and not what it is.
_INSTRUCTION_FILE = r"(?i)\b(?:to|in|into) [A-Z]+\.md\b"
# A text with up to this many words is about each of them.
_FEW_TERMS = 3
# These say that something is a lesson, and not which.
_WORDING = frozenset(
    map(
        stem,
        """
        always never ever avoid stop quit must should prefer use using please pls remember told tell said say again
        keep dont don now going forward future next time times make sure want like really just only also ok okay yes
        yeah nope actually wrong instead rather project repo codebase here note mind already many thing add put write
        memory rule do does
        """.split(),  # noqa: SIM905
    )
)
_CHINESE_WORDING = (
    "以[后後]|今[后後]|下次|[记記][住得]|一律|永[远遠]|必[须須]|一定|[说說讲講][过過了](?:很多|多少)?[次遍]?了?|我[们們]|咱们"
    "|[项項]目|[专專]案|使?用|都|再|又|要"
)


def subject_terms(text: str) -> frozenset[str]:
    """The words that say what a lesson is about."""
    if not text.isascii():
        text = without_unspaced_filler(re.sub(_CHINESE_WORDING, " ", text))
    terms = (term for term in text_terms(text) if term not in STOP_WORDS and not re.fullmatch(f"[{UNSPACED}]", term))
    return frozenset(map(stem, terms)) - _WORDING


class Claim(NamedTuple):
    """What a text says, as the words that it is for and those that it is against."""

    wanted: frozenset[str]
    unwanted: frozenset[str]
    core: frozenset[str]
    """The words of the clauses that order or forbid. The others give a reason or an example."""
    place: frozenset[str]
    """The words that say where something is unwanted."""

    def _differs_on(self, other: Claim) -> frozenset[str]:
        return (self.wanted - self.unwanted) & other.unwanted | (other.wanted - other.unwanted) & self.unwanted

    def contradicts(self, other: Claim) -> bool:
        """Whether one is against at least half of what the longer of the two is about."""
        return 2 * len(self._differs_on(other)) >= max(1, len(self.core), len(other.core))

    def covers(self, other: Claim) -> bool:
        """Whether this says what the other does, and nothing against it."""
        if self._differs_on(other) or not other.core:
            return False
        if len(other.core) == 1:
            return other.core <= self.core and len(self.core) <= _FEW_TERMS
        return other.core <= self.wanted | self.unwanted and len(self.core) <= 2 * len(other.core) + 1

    def repeats(self, other: Claim) -> bool:
        return self.covers(other) or other.covers(self) or self._forbids_the_same(other)

    def _forbids_the_same(self, other: Claim) -> bool:
        is_elsewhere = self.place and other.place and self.place != other.place
        return len(self.unwanted) > 1 and self.unwanted == other.unwanted and not is_elsewhere


@functools.lru_cache(maxsize=4096)
def claim_of(text: str) -> Claim:
    """What follows a negation, up to the end of its clause, is unwanted. A place after it, as "in tests", is not."""
    wanted: set[str] = set()
    unwanted: set[str] = set()
    core: set[str] = set()
    places: set[str] = set()
    for clause in re.split(_CLAUSE_END, re.sub(_INSTRUCTION_FILE, "", text)):
        before, *after = re.split(_NEGATION, clause, maxsplit=1)
        denied, *place = re.split(r"\s(?:in|for|on|when|to|with)\s", "".join(after), maxsplit=1)
        places |= subject_terms("".join(place))
        wanted |= subject_terms(before)
        unwanted |= subject_terms(denied)
        if after or re.search(f"{_ORDER}|{_CONDITION}", clause):
            core |= subject_terms(" ".join([before, denied, *place]))
    wanted |= places
    core = core if len(core) > 1 else wanted | unwanted
    return Claim(frozenset(wanted), frozenset(unwanted), frozenset(core), frozenset(places))


@functools.lru_cache(maxsize=4096)
def claims_of(text: str) -> list[Claim]:
    """One for each sentence that orders or forbids something, if there are several. Otherwise one for the whole."""
    orders = [part for part in sentences(text) if re.search(f"{_NEGATION}|{_ORDER}", part) and claim_of(part).core]
    return list(map(claim_of, orders if len(orders) > 1 else [text]))


def includes(text: str, other: str) -> bool:
    """Whether a lesson has every point of the other."""
    return all(any(own.repeats(claim) for own in claims_of(text)) for claim in claims_of(other))
