"""Tell whether a later text disagrees with an earlier one.

Two claims disagree if they are about one subject, and one denies what the other affirms or they have rival values.
Wording of change lets the subjects differ more. In prose they must be all but the same.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

from agent_memory_blocks.changes.claims import Claim, Reading, Term, read, size
from agent_memory_blocks.changes.subjects import Subjects, are_apart, keys_of, own_slots
from agent_memory_blocks.changes.vocabulary import Role, is_choice, language_of, purpose
from agent_memory_blocks.changes.words import (
    ADDRESS,
    CODE,
    COMMAND,
    DATE,
    NAME,
    NUMBER,
    PATH,
    is_character,
    read_words,
)

# The strength of each sign, from the surest to the weakest.
_GIVEN_UP, _OTHER_VALUE, _OPPOSITE, _OTHER_CHOICE, _OTHER_WORDS = 0.8, 0.7, 0.6, 0.5, 0.3
# What is added for the share of their words that the claims have in common, and for wording of change.
_SHARED_BONUS, _CHANGE_BONUS = 0.15, 0.05
# A claim with more words than this says too much to be outdated by a few.
_SHORT_CLAIM = 6
# A value that no table knows has at most this many words.
_VALUE_WORDS = 3
# Values of these kinds may as well be what a claim is about.
_NAMING = frozenset({NAME, CODE, COMMAND, PATH})
_LABELS = _NAMING | {ADDRESS}
_TARGETS = (Role.TO, Role.BY)
# A claim with one of these says what holds, and does not only mention things.
_STATING = frozenset({Role.IS, Role.USES, Role.PLACES, Role.BY, Role.TO})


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


def _is_same_value(key: str, other: str) -> bool:
    """Whether two values are equal, or one is the other in more detail, as 22.4 is 22."""
    short, long = sorted((key.rstrip("/"), other.rstrip("/")), key=len)
    return long == short or (long.startswith(short) and long[len(short)] in "./ ") or long.endswith(f"/{short}")


def _has_value(claim: Claim, value: Term) -> bool:
    rivals = (term for term in claim.terms if term.kinds & value.kinds)
    return value.key in claim.keys or any(_is_same_value(value.key, term.key) for term in rivals)


def _is_product(term: Term | None) -> bool:
    return term is not None and any(map(is_choice, term.kinds))


def _neighbours(claim: Claim, term: Term) -> tuple[Term | None, Term | None]:
    """The terms right before and right after one, in its phrase."""
    phrase = [None, *(each for each in claim.terms if each.phrase == term.phrase), None]
    position = phrase.index(term)
    return phrase[position - 1], phrase[position + 1]


def _is_like_port(number: Term) -> bool:
    return number.key.isdigit() and len(number.key) in (4, 5)


def _count_other_things(old: Claim, old_number: Term, new: Claim, new_number: Term) -> bool:
    """Whether two numbers are no rivals, as in "3 replicas" and "2 seats", or in "Postgres 16" and "port 5432"."""
    (old_label, old_unit), (new_label, new_unit) = _neighbours(old, old_number), _neighbours(new, new_number)
    own_units = [unit for unit, other in ((old_unit, new), (new_unit, old)) if unit and unit.key not in other.keys]
    is_version = _is_product(old_label) != _is_product(new_label)
    has_one_port = ("port" in old.keys) != ("port" in new.keys)
    if (is_version or has_one_port) and _is_like_port(old_number) != _is_like_port(new_number):
        return True
    return len(own_units) + is_version > 1


def _numbers_the_subject(claim: Claim, number: Term) -> bool:
    """Whether a number tells which one the subject is, as in "Ticket 412 is open". A version or a port does not."""
    label, _ = _neighbours(claim, number)
    if label is None or _is_product(label) or label.key in ("port", "version") or not number.text.isdigit():
        return False
    following = claim.terms[claim.terms.index(number) + 1 :]
    is_in_subject = number.link is None and number.phrase == claim.terms[0].phrase
    is_stated = any(
        term.link in (Role.IS, Role.USES) or (term.kinds and term.link is not Role.FOR) for term in following
    )
    return is_in_subject and (is_stated or (bool(following) and Role.PLACES in claim.roles and label is claim.terms[0]))


def _said_of(claim: Claim, names: Sequence[Term]) -> list[Term]:
    """The names that are what a claim says of its subject, and not the subject itself."""
    first = claim.terms[0]
    if NAME in first.kinds and any(term.key == "own" and term.link is not Role.BY for term in claim.terms[1:2]):
        is_owner = not any(term.link in (Role.IS, Role.BY) for term in claim.terms[2:] if NAME in term.kinds)
        if is_owner:  # "Maya owns the API", and not "API owner is Maya"
            return [term for term in names if term is first]

    def is_value(term: Term) -> bool:
        if term is first and not claim.roles.isdisjoint({Role.OWNS, Role.TOOK_OVER}):
            return True
        is_subject = term.link is None and term.phrase == first.phrase and COMMAND not in term.kinds
        return not is_subject and term.link not in (Role.FOR, Role.NOW)

    return list(filter(is_value, names))


def _ending(claim: Claim, other_keys: frozenset[str]) -> list[Term]:
    """The words that only this claim has, from the first link that can lead to a value."""
    own = [term for term in claim.terms if term.key not in other_keys and term.link not in (None, Role.FOR)]
    if not own or size(keys_of(own)) > _VALUE_WORDS:
        return []
    # In "keys now expire" and "keys are now logged", a verb adds something, and is no value.
    first = own[0]
    is_verb = first.link is Role.NOW and not is_character(first.key)
    is_participle = first.link is Role.IS and not first.kinds and first.text.endswith(("ed", "ing", "er"))
    return [] if is_verb or is_participle else own


class Comparison:
    """Compares the claims of two texts."""

    def __init__(self, earlier: Reading, later: Reading) -> None:
        self._earlier, self._later = earlier, later
        self._is_prose = earlier.is_prose or later.is_prose

    def between(self, old: Claim, new: Claim) -> Disagreement | None:
        if old.keys.isdisjoint(new.keys) and old.kinds.isdisjoint(new.kinds):
            return None
        is_repeated = old.sentence in self._later.sentences or new.sentence in self._earlier.sentences
        sign = 0 if is_repeated else self._sign(old, new)
        if not sign or are_apart(old, new) or self._have_other_titles(old, new):
            return None
        share = len(old.keys & new.keys) / len(old.keys | new.keys)
        strength = sign + _SHARED_BONUS * share + _CHANGE_BONUS * new.is_change
        is_opposite = sign == _OPPOSITE and not (old.is_change or new.is_change)
        return Disagreement(strength, old.sentence, new.sentence, is_opposite)

    def _sign(self, old: Claim, new: Claim) -> float:
        if old.denied:
            is_allowed_again = not new.denied and not old.denied <= self._later.denied and self._is_opposite(old, new)
            return _OPPOSITE * is_allowed_again
        if new.denied:
            if new.denied <= self._earlier.denied:
                return 0
            return _GIVEN_UP * self._gives_up(old, new) if new.is_change else _OPPOSITE * self._is_opposite(new, old)
        if Role.ALSO in new.roles or (Role.ALSO in old.roles and not new.is_change):
            return 0
        # The names in a title such as "Client IP behind the CDN" are only its subject.
        is_heading = self._is_heading(old)
        kinds = old.kinds & new.kinds - (_NAMING if is_heading else set())
        sign = max((self._rivals(old, new, kind) for kind in kinds), default=0)
        return sign or _OTHER_WORDS * (not is_heading and self._ends_otherwise(old, new))

    def _is_heading(self, old: Claim) -> bool:
        return bool(self._earlier.title) and not old.topic and old.roles.isdisjoint(_STATING)

    def _have_other_titles(self, old: Claim, new: Claim) -> bool:
        """Whether the titles give the claims other subjects, as "Billing service" and "Search service" do."""
        old_title, new_title = self._earlier.title, self._later.title
        in_claims = old.keys | new.keys
        old_own, new_own = keys_of(old_title) - in_claims, keys_of(new_title) - in_claims
        if not (old_own and new_own and old.topic and new.topic):
            return False
        shared = keys_of(old_title) & keys_of(new_title)
        slots = own_slots(old_title, shared | in_claims) & own_slots(new_title, shared | in_claims)
        if any(place == "before" and key in shared for place, key in slots):
            return True
        is_mentioned = old_own & self._later.affirmed or new_own & self._earlier.affirmed
        is_terse = size(old.keys & new.keys) <= 1 and len(new.terms) <= 2 and not any(map(_is_product, new.terms))
        return is_terse and not is_mentioned and not new.is_change

    def _gives_up(self, old: Claim, new: Claim) -> bool:
        """Whether the later claim drops or replaces something that the earlier one has."""
        denied = [term for term in new.terms if term.key in new.denied]
        names = keys_of(term for term in denied if term.kinds - {NUMBER} or "-" in term.key)
        is_replaced = Role.INSTEAD_OF in new.roles
        if not (names if names and is_replaced else new.denied) <= old.keys:
            return False
        # What takes its place is no part of the subject.
        successors = keys_of(term for term in new.terms if term.kinds or (is_replaced and term.link in _TARGETS))
        successors -= old.keys
        if is_replaced and successors & self._earlier.affirmed:
            return False
        subjects = Subjects(old, new, new.denied | successors)
        shared, only_old, only_new = subjects.shared, subjects.only_old, subjects.only_new
        is_product = any(map(_is_product, denied))
        if self._is_heading(old) and not is_product:
            return False
        if self._is_prose:
            is_plain = only_new <= 1 and size(old.keys) <= _SHORT_CLAIM and not subjects.contrast
            return is_plain and bool(names) and (is_product or shared >= 1)
        if subjects.contrast and (is_product or not names or not is_replaced):
            return False
        if names:
            return only_new <= (_SHORT_CLAIM / 2 if is_replaced else shared)
        if is_replaced and shared >= 1:
            return max(only_new, only_old) <= shared + 2
        return only_new <= shared / 2 and only_old <= shared + size(new.denied) + 1

    def _is_opposite(self, denying: Claim, affirming: Claim) -> bool:
        """Whether the one claim does all that the other forbids, and little else."""
        if not denying.keys <= affirming.keys or Role.INSTEAD_OF in denying.roles:
            return False
        extra, common = size(affirming.keys - denying.keys), size(denying.keys)
        if self._is_prose:
            return common >= 2 and extra <= common / 3
        if any(map(_is_product, denying.terms)):
            return extra <= 2
        return extra <= common // 2 + (common == 1 and Role.USES in denying.roles)

    def _rivals(self, old: Claim, new: Claim, kind: str) -> float:
        """The sign of claims that have other values of one kind."""
        old_values = [term for term in old.terms if kind in term.kinds and not _has_value(new, term)]
        new_values = [term for term in new.terms if kind in term.kinds and not _has_value(old, term)]
        if kind in _NAMING:
            old_values, new_values = _said_of(old, old_values), _said_of(new, new_values)
        elif kind == NUMBER:
            old_values = [term for term in old_values if not _numbers_the_subject(old, term)]
            new_values = [term for term in new_values if not _numbers_the_subject(new, term)]
        if not old_values or not new_values or self._are_both_known(old_values, new_values, new):
            return 0
        # A command and its program are two terms with one text.
        texts = {term.text for term in (*old_values, *new_values)}
        values = keys_of(term for term in (*old.terms, *new.terms) if term.text in texts)
        if is_choice(kind):
            return _OTHER_CHOICE * self._is_same_purpose(old, new, kind, values)
        old_value, new_value = old_values[0], new_values[0]
        are_several = max(len(old_values), len(new_values)) > 1
        if (kind == CODE and are_several) or (kind == NUMBER and _count_other_things(old, old_value, new, new_value)):
            return 0
        if kind == NUMBER and new.is_move and self._is_upgrade(old, old_value, new, new_value):
            return _OTHER_VALUE
        subjects = Subjects(old, new, values | {"own"})
        if not subjects.shared + subjects.only_new and Role.OWNS not in new.roles and new.is_move:
            return _OTHER_WORDS * self._continues_topic(old, old_value, new, new_value)
        is_subject = old_value.link is None and new_value.link is None and Role.IS in new.roles
        # An owner or a place, and nothing else, is a subject too: "Lives in Lisbon".
        is_bare = not subjects.shared + subjects.only_old + subjects.only_new
        if ("own" in old.keys & new.keys and (subjects.shared or is_bare)) or (
            is_bare and Role.PLACES in old.roles & new.roles and old_value.link == new_value.link is Role.AT
        ):
            subjects.shared += 1
        return _OTHER_VALUE * self._is_same_subject(
            subjects, new, is_vague=kind in _NAMING or (kind == ADDRESS and is_bare) or is_subject or are_several
        )

    def _are_both_known(self, old_values: Sequence[Term], new_values: Sequence[Term], new: Claim) -> bool:
        """Whether one text has both values. One that tells of a change may well name the old value in its reasons."""
        is_kept = keys_of(old_values) <= self._later.affirmed and not new.is_change
        return is_kept or keys_of(new_values) <= self._earlier.affirmed

    def _is_upgrade(self, old: Claim, old_number: Term, new: Claim, new_number: Term) -> bool:
        """Whether the numbers are versions of one product, and the later claim names no other user of it."""
        old_label, new_label = _neighbours(old, old_number)[0], _neighbours(new, new_number)[0]
        if not (old_label and new_label and old_label.key == new_label.key and _is_product(new_label)):
            return False
        known = {old_number.key, new_number.key}.union(*map(_purpose_keys, new_label.kinds))
        return not Subjects(old, new, known).contrast

    def _continues_topic(self, old: Claim, old_value: Term, new: Claim, new_value: Term) -> bool:
        """Whether a claim with no subject, such as "moved to 6543", takes up the earlier one."""
        if _is_like_port(old_value) != _is_like_port(new_value):
            return False
        if new.topic:
            # "Database" is the topic of a claim about Postgres.
            purposes = (_purpose_keys(kind) for term in (*old.terms, *self._earlier.title) for kind in term.kinds)
            return size(new.topic & old.keys.union(old.topic, *purposes)) >= (2 if self._is_prose else 1)
        if new_value.kinds <= _LABELS:
            return len(old.terms) == 1 and not old.topic
        return _is_like_port(old_value)

    def _is_same_subject(self, subjects: Subjects, new: Claim, *, is_vague: bool) -> bool:
        """`is_vague` says that the values may not be what the claims state, so the rest must agree more closely."""
        shared, only_old, only_new = subjects.shared, subjects.only_old, subjects.only_new
        if self._is_prose:
            allowed = shared / 2 if new.is_change else 0 if is_vague else shared / 3
            is_close = shared >= 2 and only_new <= allowed and only_old <= allowed + new.is_change
        elif new.is_change:
            is_close = shared >= 1 and only_new <= shared + (1 if is_vague else 2) and only_old <= 2 * shared + 1
            is_close = (is_close and subjects.starts_alike) or not (only_old or only_new or is_vague)
        elif not (only_old or only_new):
            return shared >= 1 or not is_vague
        elif shared < 1 or subjects.is_narrower:
            return False
        elif only_old and only_new:
            is_close = not is_vague and shared >= 2 and only_old + only_new <= shared + 1
        else:
            is_close = only_old + only_new <= (shared / 2 if is_vague else shared + 1)
        return is_close and not subjects.contrast

    def _is_same_purpose(self, old: Claim, new: Claim, choice: str, values: set[str]) -> bool:
        """Whether two alternatives are chosen for the same use. The claims need share no word for that."""
        versions = keys_of(term for term in (*old.terms, *new.terms) if term.kinds & {NUMBER, DATE})
        subjects = Subjects(old, new, values | versions | _purpose_keys(choice))
        shared, only_old, only_new = subjects.shared, subjects.only_old, subjects.only_new
        names_purpose = not any(map(_purpose_keys(choice).isdisjoint, (old.keys, new.keys)))
        # "We are on Ruby 3.3 now" tells of another version, and not of another language.
        if subjects.contrast or (NUMBER in new.kinds and choice == "languages" and not shared):
            return False
        if self._is_prose and new.is_change:
            return only_new <= shared / 2 and only_old <= shared + 1
        if self._is_prose:
            is_stated = all(not claim.roles.isdisjoint({Role.USES, Role.IS, Role.BY}) for claim in (old, new))
            return is_stated and not only_new and not only_old
        if new.is_change:
            is_stated = not old.roles.isdisjoint(_STATING) or not old.keys.isdisjoint(_purpose_keys(choice))
            room = _SHORT_CLAIM / 2 if is_stated else 1
            return subjects.starts_alike and only_new <= shared + 2 and only_old <= shared + room
        return only_new <= shared / 2 and only_old <= shared + 2 * names_purpose and not subjects.is_narrower

    def _ends_otherwise(self, old: Claim, new: Claim) -> bool:
        """Whether the claims start alike and end in other words, which no table knows as rivals."""
        old_end, new_end = _ending(old, new.keys), _ending(new, old.keys)
        if not old_end or not new_end or self._are_both_known(old_end, new_end, new):
            return False
        subjects = Subjects(old, new, keys_of([*old_end, *new_end]))
        shared, only_old, only_new = subjects.shared, subjects.only_old, subjects.only_new
        if shared < 1 or only_new > shared / 3 or only_old > shared or subjects.contrast:
            return False
        is_only_owned = shared == 1 and "own" in old.keys and only_old  # all that they share is that someone owns it
        if is_only_owned or any(_has_value(old, term) for term in new_end):
            return False
        old_kinds, new_kinds = ({kind for term in end for kind in term.kinds} for end in (old_end, new_end))
        are_labels = old_kinds | new_kinds <= _LABELS
        is_same_link = old_end[0].link == new_end[0].link
        if self._is_prose:
            return new.is_change and is_same_link and are_labels and shared >= 2 and not only_old + only_new
        if not new.is_change:
            has_name = bool((old_kinds | new_kinds) & {NAME, CODE}) and old_end[0].link not in (Role.IS, Role.AT)
            is_named = has_name or bool(old_kinds and new_kinds)
            is_placed = Role.PLACES in old.roles & new.roles and old_end[0].link is not Role.IS
            is_field = all(":" in claim.sentence for claim in (old, new)) and old_end[0].link is Role.IS
            return is_same_link and not only_old and (is_field or (are_labels and (is_named or is_placed)))
        if (NUMBER in old_kinds) != (NUMBER in new_kinds):
            return False
        if are_labels:
            # "Tests now run in parallel" does not take the place of "Tests run on Linux".
            is_like_it = is_same_link and (bool(new_kinds) or not old_kinds or shared >= 2)
            return new.is_move or is_like_it or bool(old_kinds and new_kinds)
        # One end is a listed thing. The other can take its place only if it is not a listed thing of another sort.
        other_kinds = old_kinds if old_kinds <= _LABELS else new_kinds
        is_like_it = bool(other_kinds & {NAME, CODE}) or (is_same_link and ADDRESS not in other_kinds)
        return other_kinds <= _LABELS and is_like_it and only_old < shared


def strongest(earlier: Reading, later: Reading) -> Disagreement | None:
    """The surest disagreement between the claims of two texts, if there is one."""
    comparison = Comparison(earlier, later)
    pairs = (comparison.between(old, new) for old in earlier.claims for new in later.claims)
    return max(filter(None, pairs), default=None)


def disagreement(earlier: str, later: str) -> float:
    """0 if the texts are compatible, unrelated or copies. Otherwise a strength up to 1, for ranking.

    A text is one fact, or a title with its body.
    """
    found = strongest(read(earlier), read(later))
    return found.strength if found else 0
