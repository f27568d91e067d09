"""The full-text conditions that find what a text's claims may disagree with."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.changes.claims import Claim, Term
from agent_memory_blocks.changes.vocabulary import Role, is_choice, members, things
from agent_memory_blocks.changes.words import CODE, NAME, NUMBER
from agent_memory_blocks.search.index.sentences import all_of, any_of, has_term

_MAX_CONDITIONS = 12
_MAX_SUBJECT_TERMS = 6
# A longer claim disagrees only with one that has nearly all its words.
_MAX_LOOSE_TERMS = 7


def _has_spelling(spellings: Iterable[str]) -> str:
    """The condition that a unit has one of these. Of a word with parts, the first term is the whole."""
    terms = ([found[0] for word in each.split() if (found := query_terms(word))] for each in spellings)
    conditions = [all_of(map(has_term, each)) for each in terms if each]
    return any_of(dict.fromkeys(conditions)) if conditions else ""


def _spellings(key: str) -> list[str]:
    listed = things()[key].spellings if key in things() else ()
    return [*listed, *(spelling.replace("_", " ") for spelling in listed)]


def _has_each(terms: Iterable[Term]) -> list[str]:
    conditions = (_has_spelling([term.text.removesuffix("'s"), *_spellings(term.key)]) for term in terms)
    return list(dict.fromkeys(filter(None, conditions)))[:_MAX_SUBJECT_TERMS]


def _conditions(claim: Claim) -> Iterator[str]:
    """From the narrowest to the widest, because the shortest matches of a wide one may all be beside the point."""
    words = _has_each(term for term in claim.terms if not term.kinds)
    subject = _has_each(term for term in claim.terms if not term.kinds or term.link is None)
    if denied := _has_each(term for term in claim.terms if term.key in claim.denied):
        yield all_of(denied)
    if len(every_term := _has_each(claim.terms)) > len(subject):
        yield all_of(every_term)  # for the same claim with or without a negation
    for choice in sorted(filter(is_choice, claim.kinds)):
        others = (thing.key for thing in members(choice) if thing.key not in claim.keys)
        if rivals := _has_spelling(spelling for key in others for spelling in _spellings(key)):
            yield from [all_of([rivals, any_of(words)]), rivals] if words else [rivals]
    yield from (all_of(terms) for terms in (subject, words) if terms)
    has_value = claim.is_change or claim.kinds or claim.denied or Role.PLACES in claim.roles
    if not has_value or len(claim.terms) > _MAX_LOOSE_TERMS:
        return
    named = _has_each(term for term in claim.terms if term.kinds & {NAME, CODE} or any(map(is_choice, term.kinds)))
    wide = list(dict.fromkeys([*subject, *named]))[:_MAX_SUBJECT_TERMS]
    if len(wide) > 2:
        yield any_of(map(all_of, itertools.combinations(wide, 2)))
    if 0 < len(wide) <= 3:
        yield any_of(wide)
    if claim.is_move and not subject:
        # What moves, where people do not say what it is: a port, the project or they themselves.
        yield any_of(map(has_term, ["port"] if NUMBER in claim.kinds else ["live", "based", "repo", "project"]))


def conditions(claims: Iterable[Claim]) -> list[str]:
    """A bounded number of conditions. Claims that announce a change come first, and then the short ones."""
    found: dict[str, None] = {}
    for claim in sorted(claims, key=lambda claim: (not claim.is_change, not claim.kinds, len(claim.terms))):
        if len(found) >= _MAX_CONDITIONS:
            break
        found |= dict.fromkeys(_conditions(claim))
    return list(found)[:_MAX_CONDITIONS]
