"""Turn a text into claims: for each clause, what it says holds or does not hold."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from agent_memory_blocks.base.text import sentences
from agent_memory_blocks.changes.vocabulary import Role, language_of, root
from agent_memory_blocks.changes.words import COMMA, NAME, NUMBER, PATH, Word, is_character, read_words
from agent_memory_blocks.records.markdown import lapse

# A text is read only this far, and a longer sentence is pasted output.
_MAX_TEXT_CHARS = 6_000
_MAX_SENTENCE_CHARS = 500
_MAX_CLAIMS = 60
_MAX_TITLE_CHARS = 120
# A longer text is prose.
_FACT_SENTENCES, _FACT_CHARS = 4, 400
# After a comma, fewer words than this go on with the clause, as those of a list do.
_MIN_CLAUSE_WORDS = 3
_LINE_PREFIX = re.compile(r"[\s>#]*(?:(?:[-*+]|\d{1,3}[.)])\s+)?(?:\[(?:[ x]|[\d-]{10})\]\s*)?")
_HEADING = re.compile(r"#{1,6} .*|\*\*[^*]*[^*.!]\*\*\s*")
_FRAME = re.compile(r"^\||[:：][*_]{0,2}$")
_YEAR = re.compile(r"(?:19|20)\d\d")

# A number after one of these words tells which one is meant.
_NUMBERED = frozenset(map(root, ("line", "step", "option", "issue", "pr", "task", "phase", "error")))
_NOTHING = Word("", Role.FILLER)
_LINKS = {Role.IS, Role.USES, Role.TO, Role.BY, Role.AT, Role.AS, Role.FOR, Role.FROM}
_MOVES = {Role.MOVED, Role.TOOK_OVER, Role.REPLACES, Role.REPLACED}
_CHANGES = _MOVES | {Role.NOW, Role.GONE}
_LEADS = _LINKS | _CHANGES
_DENIALS = {Role.NOT, Role.NO, Role.GONE}
_CONTENT = {Role.PLAIN, Role.OWNS}
# What marks the start of a sentence as a circumstance of the rest: "For billing, use ..."
_OPENERS = {Role.FOR, Role.AT, Role.TO, Role.DOUBT}


class Term(NamedTuple):
    """A word that says what a claim is about, with its place in the clause."""

    key: str
    kinds: frozenset[str]
    text: str
    link: Role | None
    """The link or the verb of change that last came before it. None in the clause's subject."""
    phrase: int
    """Terms with the same number stand side by side, as those of "billing service" do."""


@dataclass(frozen=True)
class Claim:
    sentence: str
    terms: tuple[Term, ...]
    denied: frozenset[str]
    """The keys of what is forbidden or given up. Empty if the claim affirms."""
    roles: frozenset[Role]
    circumstances: frozenset[tuple[int, str]]
    """The environments, platforms and the like that it is limited to, each with the number of its list."""
    topic: frozenset[str] = frozenset()
    """The keys of the title, and of the words just before the clause."""

    @functools.cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(term.key for term in self.terms)

    @functools.cached_property
    def kinds(self) -> frozenset[str]:
        return frozenset(kind for term in self.terms for kind in term.kinds)

    @property
    def is_change(self) -> bool:
        """Whether its wording says that something else held before."""
        return not self.roles.isdisjoint(_CHANGES)

    @property
    def is_move(self) -> bool:
        """Whether it says so with a verb, and not only with a word such as "now"."""
        return not self.roles.isdisjoint(_MOVES)


class Reading(NamedTuple):
    """All that a text claims."""

    claims: tuple[Claim, ...]
    affirmed: frozenset[str]
    denied: frozenset[str]
    sentences: frozenset[str]
    is_prose: bool
    """Whether it is so long that words and names come together by chance."""
    title: tuple[Term, ...]


def _prose_lines(text: str) -> Iterator[str]:
    """The lines without their bullets, except code and headings. A line that was wrapped is joined again."""
    held, in_code = "", False
    for number, line in enumerate(text.split("\n")):
        if number and _HEADING.fullmatch(line):
            continue
        if line.lstrip().startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code:
            if len(held) > _MAX_TITLE_CHARS / 2 and line.lstrip()[:1].islower():
                held += f" {line.strip()}"
                continue
            yield held
            prefix = _LINE_PREFIX.match(line)
            held = line[prefix.end() if prefix else 0 :].strip()
    yield held


def _clauses(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Cut a sentence at its commas and conjunctions. Reasons are left out, because they claim nothing new."""
    pieces: list[list[Word]] = [[]]
    for word in words:
        if word.key == COMMA or word.role in (Role.BUT, Role.BECAUSE, Role.AND):
            pieces.append([])
        pieces[-1].append(word)
    clause: list[Word] = []
    for piece in pieces:
        own = [word for word in piece[1:] if word.key != COMMA]
        roles = {word.role for word in own}
        is_statement = len(own) >= _MIN_CLAUSE_WORDS and not roles.isdisjoint(_LINKS | _CHANGES | {Role.PLACES})
        if (
            clause
            and own
            and own[0].key == "not"
            and piece[0].role is not Role.BUT
            and len(own) <= _MIN_CLAUSE_WORDS + 1
        ):
            clause += [own[0]._replace(role=Role.INSTEAD_OF), *own[1:]]  # "pnpm, not npm"
            continue
        stands_alone = is_statement or not roles.isdisjoint(_DENIALS | {Role.USES})
        is_opener = bool(clause) and clause[0].role in _OPENERS
        if piece and (piece[0].role in (Role.BUT, Role.BECAUSE) or (stands_alone and not is_opener and clause)):
            yield clause
            clause = piece if piece[0].role is Role.BECAUSE else own
        else:
            clause = clause + piece
    yield clause


def _settled(words: Sequence[Word], position: int) -> Word:
    """A word with the role that its neighbours give it."""
    word = words[position]
    if position and word.role is Role.PLAIN and not word.kinds and not word.text.endswith(("ed", "cut")):
        return word  # as most are
    before = words[position - 1] if position else _NOTHING
    after = words[position + 1] if position + 1 < len(words) else _NOTHING
    if word.role is Role.NO and before.role in _CONTENT and not before.text.endswith("s"):
        return word._replace(role=Role.AT)
    if word.role is Role.ORDER and before.key not in ("", ":"):
        return word._replace(role=Role.FILLER if word.key == "add" else Role.PLAIN, key=root(word.key))
    if word.key == "failed" and after.role is Role.PLAIN:  # "failed webhooks"
        return word._replace(role=Role.PLAIN, key=root(word.key))
    if word.role is Role.UNLESS and _YEAR.fullmatch(after.key):
        return word._replace(role=Role.PAST)
    if word.role is Role.ARTICLE and before.role is Role.IS:
        return word._replace(role=Role.ALSO)
    if word.role is Role.OWNS and NUMBER in before.kinds:  # "2 reviews"
        return word._replace(role=Role.PLAIN, key=root(word.key))
    if word.role is Role.OWNS:
        return word._replace(key="own")
    if NUMBER in word.kinds and before.key in _NUMBERED:
        return word._replace(kinds=frozenset())
    if word.role is not Role.PLAIN or word.kinds:
        return word
    if not position and word.text.istitle() and _starts_with_person(words):
        return word._replace(kinds=frozenset([NAME]))
    if _is_past_tense(word, before, after):
        # "Scaled it to 6" tells of a change, and "Tested it on 6" only of work.
        target = itertools.dropwhile(lambda each: each.role is not Role.TO, words[position:])
        return word._replace(role=Role.MOVED if any(each.kinds for each in target) else Role.EVENT)
    return word


def _is_past_tense(word: Word, before: Word, after: Word) -> bool:
    """Whether an English word is the clause's verb in the past, and not a participle or an adjective."""
    if not (word.text.endswith("ed") and not word.text.endswith("eed")) and word.key != "cut":
        return False
    if before.key in ("was", "were", "been"):
        return True
    has_object = after.key in ("the", "a", "an", "it", "our", "all") or bool(after.kinds)
    return before.role is not Role.IS and (has_object or (before is _NOTHING and after.role is Role.AT))


def _starts_with_person(words: Sequence[Word]) -> bool:
    """Whether the first word is who owns something or has a part: "Priya owns", "Ben is our DBA"."""
    if _is_identity(words):
        return True
    verb = next((word for word in words[1:] if word.role not in (Role.FILLER, Role.NOW, Role.IS)), _NOTHING)
    return verb.role in (Role.OWNS, Role.TOOK_OVER) and not verb.text.endswith("ed")


def _is_identity(words: Sequence[Word]) -> bool:
    """Whether a clause says that one thing is the other, so that either may be its subject."""
    keys = [word.key for word in words if word.key != "now"]
    return any(one == "is" and other in ("the", "our", "my") for one, other in itertools.pairwise(keys))


def _terms(words: Sequence[Word]) -> list[Term | None]:
    """For each word its term, or None if it says nothing of the subject."""
    terms: list[Term | None] = []
    link, phrase = None, 0
    for word in words:
        if word.role in _CONTENT:
            terms.append(Term(word.key, word.kinds, word.text, link, phrase))
            continue
        terms.append(None)
        phrase += 1
        if word.role in _LEADS and not (link and word.role is Role.NOW):
            link = word.role
    return terms


def _object_of(position: int, words: Sequence[Word], terms: Sequence[Term | None]) -> list[Term]:
    """The terms that follow a word, up to the next preposition."""
    found: list[Term] = []
    for word, term in zip(words[position + 1 :], terms[position + 1 :], strict=True):
        if word.role in _LINKS - {Role.USES, Role.IS} or (found and word.role in _MOVES | {Role.IS}):
            break
        if term:
            found.append(term)
    return found


def _given_up(words: Sequence[Word], terms: Sequence[Term | None]) -> list[Term]:
    """What a clause names as the earlier choice: "from X", "instead of X", "replaced X with", "X was replaced by"."""
    is_move = any(word.role in _MOVES for word in words)
    for position, word in enumerate(words):
        if word.role in (Role.INSTEAD_OF, Role.REPLACES) or (word.role is Role.FROM and is_move):
            return _object_of(position, words, terms)
    for position, word in enumerate(words):
        if word.role is Role.REPLACED or word.key == "renamed":
            following = words[position + 1 : position + 2]
            if not any(each.role is Role.FROM for each in following):
                return _object_of(position, words, terms) or list(filter(None, terms[:position]))
    subject = [term for term in terms if term and term.link is None]
    is_one_path = len(subject) == 1 and PATH in subject[0].kinds
    return (
        subject if is_move and is_one_path and any(term and term.link and PATH in term.kinds for term in terms) else []
    )


def _claims_of_clause(sentence: str, clause: Sequence[Word], shared_roles: set[Role]) -> Iterator[Claim]:
    words = [_settled(clause, position) for position in range(len(clause))]
    roles = {word.role for word in words} | shared_roles | ({Role.OWNS} if _is_identity(words) else set())
    is_narration = Role.EVENT in roles and roles.isdisjoint(_CHANGES)
    if not words or words[0].role in (Role.BECAUSE, Role.ORDER) or is_narration or Role.DOUBT in roles:
        return
    if Role.PAST in roles and roles.isdisjoint(_CHANGES):
        return
    by_word = _terms(words)
    terms = list(filter(None, by_word))
    circumstances = frozenset((word.circumstance, word.key) for word in words if word.circumstance is not None)
    claim = Claim(sentence, tuple(terms), frozenset(), frozenset(roles), circumstances)
    denial = next((position for position, word in enumerate(words) if word.role in _DENIALS), None)
    if denial is not None:
        # "Never merge without tests" is for tests, and not against merging. A move that is denied did not happen.
        if terms and Role.UNLESS not in roles and not (Role.NOT in roles and claim.is_move):
            denied = _object_of(denial, words, by_word) or list(filter(None, by_word[:denial])) or terms
            yield dataclasses.replace(claim, denied=frozenset(term.key for term in denied))
        return
    if given_up := _given_up(words, by_word):
        kept = tuple(term for term in terms if term not in given_up)
        # "From 6 to 12 workers" and "from Python 3.9 to Python 3.12" do not give up what both sides have.
        if dropped := frozenset(term.key for term in given_up) - {term.key for term in kept}:
            yield dataclasses.replace(claim, denied=dropped, roles=claim.roles | {Role.INSTEAD_OF, Role.NOW})
        claim = dataclasses.replace(claim, terms=kept)
    if claim.terms:
        yield claim


def _titled(claim: Claim, title: Sequence[Word]) -> tuple[Term, ...]:
    """A claim's terms. One as terse as "Port 6379" takes the name that is its title as its subject."""
    is_terse = len(claim.terms) == 2 and not claim.terms[0].kinds and NUMBER in claim.terms[1].kinds
    if is_terse and len(title) == 1 and title[0].role is Role.PLAIN:
        return (Term(title[0].key, title[0].kinds, title[0].text, None, claim.terms[0].phrase), *claim.terms)
    return claim.terms


def _claims_of_sentence(sentence: str, words: Sequence[Word], title: Sequence[Word]) -> Iterator[Claim]:
    shared_roles = {Role.DOUBT} if sentence.rstrip("*_) ").endswith(("?", "？")) else set()
    around = [word for word in (*title, *words) if word.circumstance is not None]
    for clause in _clauses(words):
        for claim in _claims_of_clause(sentence, clause, shared_roles):
            own_lists = {number for number, _ in claim.circumstances}
            inherited = {(word.circumstance or 0, word.key) for word in around if word.circumstance not in own_lists}
            yield dataclasses.replace(claim, circumstances=claim.circumstances | inherited, terms=_titled(claim, title))


def size(keys: frozenset[str] | set[str]) -> float:
    """How many words these keys are worth."""
    return sum(0.5 if is_character(key) else 1 for key in keys)


@functools.lru_cache(maxsize=4_096)
def _read(text: str) -> Reading:
    language = language_of(text[:_MAX_SENTENCE_CHARS])
    lines = list(filter(None, _prose_lines(text)))
    found = (sentence.strip() for line in lines for sentence in sentences(line))
    claims: list[Claim] = []
    title: Sequence[Word] = ()
    before: Sequence[Word] = ()
    count = 0
    for count, sentence in enumerate(itertools.islice(found, _MAX_CLAIMS), 1):
        # In prose, a sentence that ends in a colon only leads up to a list, and a table's rows need its head.
        if len(sentence) > _MAX_SENTENCE_CHARS or (len(lines) > 2 and _FRAME.search(sentence)):
            continue
        plain = unicodedata.normalize("NFKC", lapse.without_marker(sentence)).replace("’", "'")
        words = read_words(plain, language_of(plain, language))
        topic = frozenset(word.key for word in (*title, *before) if word.role in _CONTENT)
        for claim in _claims_of_sentence(sentence, words, title):
            claims.append(dataclasses.replace(claim, topic=topic))
            topic |= claim.keys
        if (
            count == 1
            and len(lines) > 1
            and sentence == text.partition("\n")[0].strip("# ")
            and len(sentence) <= _MAX_TITLE_CHARS
        ):
            title = words
        before = words
    affirmed = frozenset(key for claim in claims if not claim.denied for key in claim.keys)
    denied = frozenset(key for claim in claims for key in claim.denied)
    is_prose = count > _FACT_SENTENCES or len(text) > _FACT_CHARS
    return Reading(
        tuple(claims[:_MAX_CLAIMS]),
        affirmed,
        denied,
        frozenset(claim.sentence for claim in claims),
        is_prose,
        tuple(filter(None, _terms(title))),
    )


def read(text: str) -> Reading:
    """The claims of a fact, or of a title with its body. Questions, reasons and narration claim nothing."""
    return _read(text[:_MAX_TEXT_CHARS])
