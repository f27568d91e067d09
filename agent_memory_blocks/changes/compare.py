"""Tell whether a later text disagrees with an earlier one.

Two claims disagree if they are about one subject, and one denies what the other affirms or they have rival values.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from agent_memory_blocks.changes.claims import Claim, Reading, Term, read, size
from agent_memory_blocks.changes.vocabulary import Role, is_choice, language_of, purpose
from agent_memory_blocks.changes.words import CODE, NAME, NUMBER, is_character, read_words

# The strength of each sign, from the surest to the weakest.
_GIVEN_UP, _OTHER_VALUE, _OPPOSITE, _OTHER_CHOICE, _OTHER_WORDS = 0.8, 0.7, 0.6, 0.5, 0.3
# What is added for the share of their words that the claims have in common, and for wording of change.
_SHARED_BONUS, _CHANGE_BONUS = 0.15, 0.05
# A text with more sentences than this is prose, in which words and names come together by chance.
_FACT_SENTENCES = 4
# A claim with more words than this says too much to be outdated by a few.
_SHORT_CLAIM = 6
# Texts that are this alike in meaning are about one subject, whatever their words.
_SAME_SUBJECT_LIKENESS = 0.45
# "The maximum length" is no special case of "the length".
_BOUNDS = {"maximum", "minimum"}


class Disagreement(NamedTuple):
    strength: float
    earlier: str
    later: str
    """The two sentences that disagree."""
    is_opposite: bool
    """Whether one forbids what the other asks for, with nothing in their wording to say which holds now."""


@functools.cache
def _purpose_keys(group: str) -> frozenset[str]:
    entries = purpose(group).split()
    return frozenset(word.key for entry in entries for word in read_words(entry, language_of(entry)))


def _keys(terms: Sequence[Term]) -> set[str]:
    return {term.key for term in terms}


def _is_same_value(key: str, other: str) -> bool:
    """Whether two values are equal, or one is the other in more detail, as 22.4 is 22."""
    short, long = sorted((key, other), key=len)
    return long == short or (long.startswith(short) and long[len(short)] in "./ ") or long.endswith(f"/{short}")


def _has_value(keys: Collection[str], value: Term) -> bool:
    return any(_is_same_value(value.key, key) for key in keys)


def _slots(terms: Sequence[Term], shared: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the places where a claim has words of its own: before a shared word, as its subject, or after "for"."""
    for term, following in itertools.zip_longest(terms, terms[1:]):
        is_compound = following is not None and following.phrase == term.phrase
        if term.key in shared:
            if is_compound and following.key not in shared:
                yield "after", term.key
        else:
            if is_compound and following.key in shared:
                yield "before", following.key
            if term is terms[0] and term.link is None:
                yield "subject", ""
            if term.link in (Role.FOR, Role.AT):
                yield "link", term.link


class _Subjects:
    """What two claims are about, apart from the values in question."""

    def __init__(self, old: Claim, new: Claim, apart_from: Collection[str]) -> None:
        self.old = [term for term in old.terms if term.key not in apart_from]
        self.new = [term for term in new.terms if term.key not in apart_from]
        old_keys, new_keys = _keys(self.old), _keys(self.new)
        self._shared = old_keys & new_keys
        self.shared = size(self._shared)
        self.only_old = size(old_keys - new_keys)
        self.only_new = size(new_keys - old_keys)
        self._known = old.keys | old.topic
        self._has_verb = any(term.link is Role.IS and term.kinds for term in new.terms) and Role.AT not in new.roles

    @property
    def contrast(self) -> bool:
        """Whether each has other words in the same place, as "billing service" and "search service" do."""
        return not set(_slots(self.old, self._shared)).isdisjoint(_slots(self.new, self._shared))

    @property
    def is_narrower(self) -> bool:
        """Whether the later claim is about a special case, as "infra repo" is of "repo"."""
        slots = _slots(self.new, self._known | _BOUNDS)
        # A word after a shared one may be a verb, unless the clause has one already.
        return any(slot[0] != "after" or self._has_verb for slot in slots)

    @property
    def has_known_subject(self) -> bool:
        """Whether the earlier text has most of the words that the later claim starts with."""
        subject = _keys([term for term in self.new if term.link is None])
        return size(subject - self._known) <= size(subject) / 3


class _Comparison:
    """Compares the claims of two texts."""

    def __init__(self, earlier: Reading, later: Reading, likeness: float | None) -> None:
        self._earlier, self._later = earlier, later
        self._texts = (earlier, later)
        self._is_alike = likeness is not None and likeness >= _SAME_SUBJECT_LIKENESS
        self._is_prose = max(earlier.sentence_count, later.sentence_count) > _FACT_SENTENCES

    def strength(self, old: Claim, new: Claim) -> float:
        if (old.keys.isdisjoint(new.keys) and old.kinds.isdisjoint(new.kinds)) or _are_apart(old, new):
            return 0
        if (old.denied and new.denied) or self._have_other_titles(old, new):
            return 0
        if new.denied:
            return self._denial(old, new)
        if old.denied:
            return _OPPOSITE if self._allows_again(old, new) else 0
        if Role.ALSO in new.roles or (Role.ALSO in old.roles and not new.is_change):
            return 0
        rivals = (self._rivals(old, new, kind) for kind in old.kinds & new.kinds)
        return max(rivals, default=0) or self._other_words(old, new)

    def _have_other_titles(self, old: Claim, new: Claim) -> bool:
        """Whether the titles give the claims other subjects, as they do with "Port 6379" under "Redis"."""
        titles = [[term for term in each.title if term.key not in old.keys | new.keys] for each in self._texts]
        if not all(titles) or not (old.topic and new.topic):
            return False
        old_title, new_title = (each.title for each in self._texts)
        shared = _keys(old_title) & _keys(new_title)
        slots = set(_slots(old_title, shared | old.keys | new.keys)) & set(
            _slots(new_title, shared | old.keys | new.keys)
        )
        if any(place == "before" and key in shared for place, key in slots):
            return True
        is_mentioned = _keys(titles[0]) & self._later.affirmed or _keys(titles[1]) & self._earlier.affirmed
        are_named = all(any(term.kinds for term in title) for title in titles)
        is_terse = 0 < size(old.keys & new.keys) <= 1 and len(new.terms) <= 2 and not any(map(is_choice, new.kinds))
        return is_terse and not is_mentioned and (are_named or not new.is_change)

    def _denial(self, old: Claim, new: Claim) -> float:
        """The later claim is against something that the earlier one has."""
        denied = [term for term in new.terms if term.key in new.denied]
        names = {term.key for term in denied if term.kinds - {NUMBER}}
        if new.denied <= self._earlier.denied or not (names or new.denied) <= old.keys:
            return 0
        if not new.is_change:
            return _OPPOSITE if self._is_opposite(new, old) else 0
        # What takes its place is no part of the subject.
        successors = {term.key for term in new.terms if term.kinds or term.link in (Role.TO, Role.BY)} - old.keys
        if Role.INSTEAD_OF in new.roles and successors & self._earlier.affirmed:
            return 0
        subjects = _Subjects(old, new, new.denied | successors)
        if subjects.contrast or (new.denied - old.keys and Role.INSTEAD_OF not in new.roles):
            return 0
        is_product = any(is_choice(kind) for term in denied for kind in term.kinds)
        if self._is_prose:
            is_sure = subjects.only_new <= 1 and size(old.keys) <= _SHORT_CLAIM and bool(names)
            return _GIVEN_UP if is_sure and (is_product or subjects.shared >= 1) else 0
        if names:
            is_sure = subjects.only_new <= subjects.shared + (Role.INSTEAD_OF in new.roles)
        else:
            common = subjects.shared + size(new.denied)
            is_sure = subjects.only_new <= subjects.shared / 2 and subjects.only_old <= common + 1
        return _GIVEN_UP if is_sure else 0

    def _is_opposite(self, denying: Claim, affirming: Claim) -> bool:
        """Whether the one claim does all that the other forbids, and little else."""
        if not denying.keys <= affirming.keys or Role.INSTEAD_OF in denying.roles:
            return False
        extra, common = size(affirming.keys - denying.keys), size(denying.keys)
        if self._is_prose:
            return common >= 2 and extra <= common / 3
        is_product = any(map(is_choice, denying.kinds))
        return extra <= (2 if is_product else common // 2 + (common == 1 and Role.USES in denying.roles))

    def _allows_again(self, old: Claim, new: Claim) -> bool:
        return not old.denied <= self._later.denied and self._is_opposite(old, new)

    def _rivals(self, old: Claim, new: Claim, kind: str) -> float:
        """The claims have other values of one kind."""
        old_values = [term for term in old.terms if kind in term.kinds and not _has_value(new.keys, term)]
        new_values = [term for term in new.terms if kind in term.kinds and not _has_value(old.keys, term)]
        if not old_values or not new_values:
            return 0
        if _keys(old_values) <= self._later.affirmed or _keys(new_values) <= self._earlier.affirmed:
            return 0
        values = _keys(old_values) | _keys(new_values)
        if is_choice(kind):
            return _OTHER_CHOICE if self._is_same_purpose(old, new, kind, values) else 0
        if kind in (NAME, CODE, "path"):
            old_values, new_values = _said_of(old, old_values), _said_of(new, new_values)
            if not old_values or not new_values:
                return 0
            values = _keys(old_values) | _keys(new_values)
        subjects = _Subjects(old, new, values)
        if new.is_move and not subjects.new:
            return _OTHER_WORDS if self._continues_topic(old, new, old_values[0], new_values[0]) else 0
        is_label = old_values[0].link is None and new_values[0].link is None and Role.IS in new.roles  # "Step 2 is"
        is_vague = kind in (NAME, CODE) or is_label or len(old_values) > 1 or len(new_values) > 1
        return _OTHER_VALUE if self._is_same_subject(subjects, new, is_vague=is_vague) else 0

    def _continues_topic(self, old: Claim, new: Claim, old_value: Term, new_value: Term) -> bool:
        """Whether a claim with no subject, such as "moved to 6543", takes up the earlier one."""
        if new.topic:
            return size(new.topic & (old.keys | old.topic)) >= (2 if self._is_prose else 1)
        if NAME in new_value.kinds:
            return len(old.terms) == 1 and not old.topic
        return NUMBER in new_value.kinds and len(old_value.key) == len(new_value.key) >= len("1024")

    def _is_same_subject(self, subjects: _Subjects, new: Claim, *, is_vague: bool) -> bool:
        shared, only_old, only_new = subjects.shared, subjects.only_old, subjects.only_new
        if subjects.contrast:
            return False
        if self._is_prose:
            allowed = shared / 2 if new.is_change else 0 if is_vague else shared / 3
            return shared >= 2 and only_new <= allowed and only_old <= allowed + new.is_change
        if new.is_change:
            is_related = shared >= 1 or self._is_alike
            return is_related and subjects.has_known_subject and only_new <= shared + 1 and only_old <= 2 * shared + 2
        if not (only_old or only_new):
            return shared >= 1 or not is_vague
        if shared < 1 or subjects.is_narrower:
            return False
        if only_old and only_new:
            return not is_vague and only_old + only_new <= shared + 1
        return only_old + only_new <= (shared / 2 if is_vague else shared + 1)

    def _is_same_purpose(self, old: Claim, new: Claim, choice: str, values: set[str]) -> bool:
        versions = {term.key for term in (*old.terms, *new.terms) if term.kinds & {NUMBER, "date"}}
        subjects = _Subjects(old, new, values | versions | _purpose_keys(choice))
        shared, only_old, only_new = subjects.shared, subjects.only_old, subjects.only_new
        if subjects.contrast:
            return False
        if new.is_change:
            if self._is_prose:
                return only_new <= shared / 2 and only_old <= shared + 1
            return subjects.has_known_subject and only_new <= shared + 2 and only_old <= shared + _SHORT_CLAIM / 2
        names_purpose = not _purpose_keys(choice).isdisjoint(old.keys & new.keys)
        if self._is_prose:
            is_stated = all(not claim.roles.isdisjoint({Role.USES, Role.IS, Role.BY}) for claim in (old, new))
            return is_stated and not only_new and not only_old
        return only_new <= shared / 2 and only_old <= shared + names_purpose * 2 and not subjects.is_narrower

    def _other_words(self, old: Claim, new: Claim) -> float:
        """The claims start alike and end in other words, which no table knows as rivals."""
        old_end, new_end = _ending(old, new.keys), _ending(new, old.keys)
        if not old_end or not new_end or _keys(new_end) <= self._earlier.affirmed:
            return 0
        if _keys(old_end) <= self._later.affirmed or any(_has_value(old.keys, term) for term in new_end):
            return 0
        subjects = _Subjects(old, new, _keys(old_end) | _keys(new_end))
        if subjects.shared < (2 if self._is_prose else 1) or subjects.only_new > subjects.shared / 3:
            return 0
        if subjects.only_old > (0 if self._is_prose else subjects.shared) or subjects.contrast:
            return 0
        if max(size(_keys(old_end)), size(_keys(new_end))) > 3:
            return 0
        old_kinds, new_kinds = ({kind for term in end for kind in term.kinds} for end in (old_end, new_end))
        is_same_link = old_end[0].link == new_end[0].link
        if new.is_change:
            is_sure = new.is_move or is_same_link or bool(old_kinds and new_kinds)
            is_sure = is_sure and (NUMBER in old_kinds) == (NUMBER in new_kinds)
        else:
            is_named = bool((old_kinds | new_kinds) & {NAME, CODE}) and not any(map(is_choice, old_kinds | new_kinds))
            is_field = all(":" in claim.sentence for claim in (old, new)) and old_end[0].link is Role.IS
            is_sure = is_same_link and (is_named or is_field) and not (self._is_prose or subjects.only_old)
        return _OTHER_WORDS if is_sure else 0


def _are_apart(old: Claim, new: Claim) -> bool:
    """Whether the claims are limited to other environments, platforms or the like."""
    lists = {number for number, _ in old.circumstances} & {number for number, _ in new.circumstances}
    return bool(lists - {number for number, _ in old.circumstances & new.circumstances})


def _said_of(claim: Claim, names: Sequence[Term]) -> list[Term]:
    """The names that are what a claim says of its subject, and not the subject itself."""
    is_about_owner = not claim.roles.isdisjoint({Role.OWNS, Role.TOOK_OVER}) or " is the " in claim.sentence
    return [
        term
        for term in names
        if (term.link not in (Role.FOR, Role.NOW) and (term.link or term.phrase > claim.terms[0].phrase))
        or (is_about_owner and term is claim.terms[0])
    ]


def _ending(claim: Claim, other_keys: frozenset[str]) -> list[Term]:
    """The words that only this claim has, from the first link that can lead to a value."""
    own = [term for term in claim.terms if term.key not in other_keys and term.link not in (None, Role.FOR)]
    if own and own[0].link is Role.NOW and not is_character(own[0].key):
        return []
    return own


def strongest(earlier: Reading, later: Reading, likeness: float | None = None) -> Disagreement | None:
    """The surest disagreement between the claims of two texts, if there is one."""
    comparison = _Comparison(earlier, later, likeness)
    repeated = {claim.sentence for claim in earlier.claims} & {claim.sentence for claim in later.claims}
    found = []
    for old in earlier.claims:
        for new in later.claims:
            if (
                old.sentence not in repeated
                and new.sentence not in repeated
                and (sign := comparison.strength(old, new))
            ):
                share = len(old.keys & new.keys) / len(old.keys | new.keys)
                strength = sign + _SHARED_BONUS * share + _CHANGE_BONUS * new.is_change
                is_opposite = sign == _OPPOSITE and not (old.is_change or new.is_change)
                found.append(Disagreement(strength, old.sentence, new.sentence, is_opposite))
    return max(found, default=None)


def disagreement(earlier: str, later: str, likeness: float | None = None) -> float:
    """0 if the texts are compatible, unrelated or copies. Otherwise a strength up to 1, for ranking.

    A text is one fact, or a title with its body. `likeness` is the embedding model's, if the caller has it.
    """
    found = strongest(read(earlier), read(later), likeness)
    return found.strength if found else 0
