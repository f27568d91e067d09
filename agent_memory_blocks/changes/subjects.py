"""Tell how far two claims are about the same thing, apart from the values in which they differ."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from agent_memory_blocks.changes.claims import Claim, Term, size
from agent_memory_blocks.changes.vocabulary import Role, optional_words
from agent_memory_blocks.changes.words import DATE

Slot = tuple[Literal["before", "after", "subject", "link"], str]


def keys_of(terms: Iterable[Term]) -> set[str]:
    return {term.key for term in terms}


def own_slots(terms: Sequence[Term], shared: Collection[str]) -> set[Slot]:
    """The places where a claim has words of its own: beside a shared word, as its subject, or after "for" or "in"."""
    slots: set[Slot] = {("link", t.link) for t in terms if t.key not in shared and t.link in (Role.FOR, Role.AT)}
    if terms and terms[0].key not in shared and terms[0].link is None:
        slots.add(("subject", ""))
    for first, second in itertools.pairwise(terms):
        if first.phrase == second.phrase and (first.key in shared) != (second.key in shared):
            slots.add(("after", first.key) if first.key in shared else ("before", second.key))
    return slots


def are_apart(old: Claim, new: Claim) -> bool:
    """Whether the claims are limited to other environments, platforms or the like."""
    lists = {number for number, _ in old.circumstances} & {number for number, _ in new.circumstances}
    return bool(lists - {number for number, _ in old.circumstances & new.circumstances})


class Subjects:
    """The words of two claims without those `apart_from`, and how many they share and have alone."""

    def __init__(self, old: Claim, new: Claim, apart_from: Collection[str]) -> None:
        # With wording of change, a date only tells when that was.
        left_out = {*apart_from, *(term.key for term in new.terms if new.is_change and DATE in term.kinds)}
        left_out |= optional_words() & (old.keys ^ new.keys)
        self._old_claim, self._new_claim = old, new
        self._old = [term for term in old.terms if term.key not in left_out]
        self._new = [term for term in new.terms if term.key not in left_out]
        old_keys, new_keys = keys_of(self._old), keys_of(self._new)
        self._shared = old_keys & new_keys
        self._known = old.keys | old.topic
        self.shared = size(self._shared)
        self.only_old = size(old_keys - new_keys)
        self.only_new = size(new_keys - old_keys)

    @property
    def contrast(self) -> bool:
        """Whether each has other words in the same place, as "billing service" and "search service" do."""
        places = {place for place, _ in own_slots(self._old, self._shared) & own_slots(self._new, self._shared)}
        if self._new_claim.is_change:
            return bool(places - {"after"})  # that may be the verb
        sides = (self._old, self._new)
        return bool(places) or all(any(t.kinds and t.key not in self._shared for t in terms) for terms in sides)

    @property
    def is_narrower(self) -> bool:
        """Whether the later claim is about a special case, as "infra repo" is of "repo"."""
        claim = self._new_claim
        # A word after a shared one may be a verb, unless the clause has one already.
        has_verb = any(term.link is Role.IS and term.kinds for term in claim.terms) and Role.AT not in claim.roles
        return any(place != "after" or has_verb for place, _ in own_slots(self._new, self._known))

    @property
    def starts_alike(self) -> bool:
        """Whether the later claim has no subject, or one that the earlier text has the start of, or most of."""
        subject = keys_of(term for term in self._new if term.link is None)
        return size(subject - self._known) <= size(subject) / 3 or self._new[0].key in self._known
