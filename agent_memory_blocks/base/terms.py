"""Turn text in any script into search terms. SQLite's FTS5 then only stems them and records where they occur."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections.abc import Iterator

from agent_memory_blocks.base.text import UNSPACED

# `\w` leaves out combining marks, which would cut Indic and Arabic words into pieces.
_LETTER = rf"(?:[^\W_{UNSPACED}]|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff])"
_CAMEL_CASE_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_JOINER = re.compile(r"[_./-]+")
# An ending such as the 's of "user's", or any other apostrophe.
_CLITIC = re.compile(r"['’](?:s|re|ve|ll|d|m)$|['’]", re.IGNORECASE)
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
# These keep C++ and C# distinct from C.
_SUFFIXES = {"++": "plusplus", "#": "sharp"}
_MAX_TERM_CHARS = 64
_MAX_IDENTIFIER_WORDS = 8
_MAX_JOINED_QUERY_WORDS = 64

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by can cant could did
    didnt do does doesnt doing dont during each for from had has have having he her here hers him his how i if in into
    is isnt it its just me more most my no nor not of on once only or other our ours out over own please same she should
    so some such than that the their theirs them then there these they this those through to too until up us very was
    wasnt we were what when where which while who whom whose why will with wont would you your yours
    """.split()  # noqa: SIM905
)

_CHINESE_STOP_WORDS = re.compile(
    "[为為]?什[么麼]|怎[么麼][办辦样樣]?|如何|[我你他][们們]|哪[个個里裡些]|是否|[这這那][个個]|[吗嗎呢]"
)

# The pronouns, particles and auxiliaries of Chinese. Japanese writes such words, and its endings, in hiragana.
_UNSPACED_FILLER = (
    "[帮幫][我忙]|[请請](?![求])[问問]?|麻[烦煩]|一[下个個些次起]|可[以能]|能[不否]能?|需要|[应應][该該]|必[须須]|[现現]在|目前|已[经經]"
    "|[刚剛][才刚剛]|然[后後]|之[前后後]|所以|因[为為]|如果|但是|不[过過]|而且|或[者是]|[还還就可][是有]|[没沒]有|是不是|有[没沒]有"
    "|[这這那][样樣些里裡边邊么麼是]?|[时時]候|[觉覺]得|知道|看看|好像|其[实實]|[东東]西|[进進]行|[谢謝]{2}"
    "|[我你他她它的了吧啊呀喔哦嘛把被就都也又再很是在和跟与與给給让讓说說]|[\u3041-\u309f]"
)

# Maps an irregular form to its base word, because the stemmer handles only regular endings. Forms that are also other
# common words (left, found, saw) are left out.
_IRREGULAR_FORMS = {
    form: base
    for group in """
    become,became begin,began,begun break,broke,broken bring,brought build,built buy,bought catch,caught
    child,children choose,chose,chosen come,came draw,drew,drawn drive,drove,driven eat,ate,eaten fall,fell,fallen
    feel,felt fly,flew,flown forget,forgot,forgotten freeze,froze,frozen get,got,gotten give,gave,given
    go,went,gone,goes grow,grew,grown hang,hung hear,heard hide,hid,hidden hold,held index,indices keep,kept
    know,knew,known lose,lost make,made mean,meant meet,met overwrite,overwrote,overwritten pay,paid rebuild,rebuilt
    rewrite,rewrote,rewritten run,ran say,said see,seen sell,sold send,sent show,shown sing,sang,sung sleep,slept
    speak,spoke,spoken spend,spent steal,stole,stolen take,took,taken teach,taught tell,told think,thought
    throw,threw,thrown understand,understood wear,wore,worn win,won write,wrote,written
    """.split()  # noqa: SIM905
    for base, *forms in [group.split(",")]
    for form in forms
}


@functools.cache
def _token_pattern(*, ascii_only: bool) -> re.Pattern[str]:
    """The pattern that finds tokens. Its groups are a run of an unspaced script, a word, and a `++` or `#` suffix.

    There is a separate pattern for ASCII text, because the one for all scripts is slow to compile and to run.
    """
    run, letter = ("(?!)", "[A-Za-z0-9]") if ascii_only else (f"[{UNSPACED}]+", _LETTER)
    return re.compile(rf"({run})|({letter}+(?:[_./'’-]{{1,2}}{letter}+)*)(\+\+|#(?!\w))?")


def folded(text: str) -> str:
    """The text in lower case and without accents, as terms are."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text.casefold())))


def _fold(word: str) -> str:
    return folded(word)[:_MAX_TERM_CHARS]


@functools.lru_cache(maxsize=2048)
def _word_terms(token: str, suffix: str) -> list[str]:
    """The terms of one token. `parseInvoiceDate` and `parse_invoice_date` both give the joined name and its 3 words."""
    if token.isalpha() and not suffix and (token.islower() or token.istitle()):
        word = _fold(token)
        return [_IRREGULAR_FORMS.get(word, word)] if word else []
    pieces = [piece for piece in _JOINER.split(_CLITIC.sub("", token)) if piece]
    if not pieces:
        return []
    if suffix:
        return [*filter(None, map(_fold, pieces[:-1])), _fold(pieces[-1]) + _SUFFIXES[suffix]]
    terms = ["".join(pieces), *pieces]
    for piece in pieces:
        # A piece with several numbers in it is probably a hash or a random id, so it is not split into words.
        if piece.isascii() and len(re.findall(r"\d+", piece)) < 2:
            terms += [part for part in _CAMEL_CASE_PART.findall(piece) if len(part) > 1]
    return list(dict.fromkeys(filter(None, map(_fold, terms))))


def _terms(text: str, *, single_characters: bool) -> Iterator[str]:
    """Yield the terms of a text. With `single_characters`, each character of an unspaced script is a term too."""
    is_ascii = text.isascii()
    for unspaced_run, token, suffix in _token_pattern(ascii_only=is_ascii).findall(unicodedata.normalize("NFKC", text)):
        if token:
            yield from _word_terms(token, suffix)
            continue
        # Where spaces do not mark words, pairs of characters stand in for them.
        yield from (unspaced_run[start : start + 2] for start in range(len(unspaced_run) - 1))
        if single_characters or len(unspaced_run) == 1:
            yield from unspaced_run


def text_terms(text: str) -> list[str]:
    """The terms under which a stored text is indexed, with repeats."""
    return list(_terms(text, single_characters=True))


def query_terms(query: str) -> list[str]:
    """The distinct terms of a query. Stop words are left out, unless the query has nothing else."""
    significant = _terms(_CHINESE_STOP_WORDS.sub(" ", query), single_characters=False)
    terms = [term for term in significant if term not in STOP_WORDS] or _terms(query, single_characters=False)
    return list(dict.fromkeys(terms))


def term_size(term: str) -> float:
    """How many words a term is worth. The character pairs of a script without spaces overlap, and count less."""
    return 0.7 if not term.isascii() and re.match(f"[{UNSPACED}]", term) else 1


def without_unspaced_filler(text: str) -> str:
    """The text with spaces in place of its Chinese and Japanese filler words."""
    return text if text.isascii() else re.sub(_UNSPACED_FILLER, " ", _CHINESE_STOP_WORDS.sub(" ", text))


@functools.lru_cache(maxsize=8192)
def stem(term: str) -> str:
    """A term without its English ending, for comparing texts outside the index. It is rougher than FTS5's stemmer."""
    for ending in ("ing", "ies", "ied", "ed", "es", "ly", "s"):
        if term.endswith(ending) and len(term) > len(ending) + 2 and not term.endswith("ss"):
            term = term.removesuffix(ending)
            break
    if len(term) > 3 and (term[-1] in "ey" or term[-1] == term[-2]) and term.isalpha():
        return term[:-1]
    return term


def joined_terms(query: str) -> tuple[list[str], list[str]]:
    """The identifiers that a query may be spelling out, as "parse invoice date" spells `parseInvoiceDate`.

    Returns two lists: the whole query as one term (if it is short enough), and each run of 2 or 3 words as one term.
    """
    words = re.findall(r"[A-Za-z0-9]+", query) if query.isascii() else []
    is_compound = len(words) > 1 or len(text_terms(query)) > 1
    whole = [_fold("".join(words))] if is_compound and 0 < len(words) <= _MAX_IDENTIFIER_WORDS else []
    starts = range(min(len(words), _MAX_JOINED_QUERY_WORDS))
    runs = (words[start : start + size] for start in starts for size in (2, 3))
    return whole, [_fold("".join(run)) for run in runs if sum(word.lower() not in STOP_WORDS for word in run) > 1]
