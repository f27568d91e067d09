"""The words that say what a message is about, and the routine orders that have none."""

from __future__ import annotations

import functools
import re

from agent_memory_blocks.base.terms import STOP_WORDS, query_terms, stem, term_size, without_unspaced_filler


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SMALL_TALK = _words(
    """
    yes yeah yep ok okay sure thanks thank thx great good nice cool perfect fine right looks sounds lgtm go ahead
    continue proceed next keep going carry try retry done stop wait hi hello hey lets let now still one well much
    lot job work works 好的 好 可以 继续 繼續 谢谢 謝謝 是的 对 對 你好 没问 问题
    """
)
EVERYDAY_WORDS = _words(
    """
    add bug change check class clean code comment convert create delete doc edit error explain extract file files find
    fix format function functions get help helper import imports last line lines look loop make many method move name
    need new put refactor remove rename replace rewrite run see set show simplify something sort split try update use
    variable variables want write
    """
)
"""Any request to a coding agent may have these words, so they say little about its subject."""
_CONVERSATION = _words(
    """
    able above actually address agree ah almost already alright always another anymore anything anyway apply appropriate
    around ask away back bad basically believe below best better big bit careful carefully case certainly clear come
    complete consider correct correctly couple current currently definitely different directly discuss double easy
    either else enough especially etc even ever every everything exactly example existing expect far feel few figure
    finish first follow following found further give guess handle happen hmm however id idea ill im implement
    implementation instead investigate issue item ive kind know later latest least leave left less like likely little
    makes may maybe mean might mind minor miss moment must necessary never nope note nothing notice oh old open option
    otherwise outstanding part perhaps phase place plan please pls point possible pretty previous probably problem
    proper properly propose question quick quickly quite rather ready real really reason recent recommend related
    remaining say second seem sense several shall simple since small someone sometimes soon sorry start step stuff
    suggest suggestion summarize summary supposed take task tell thats theres thing think though three time today
    together tomorrow two understand unrelated valid verify via way whats whether whole within without wonder worth
    wouldnt shouldnt wrong wrongly yesterday yet
    fail failure pass green red broken request description unit com http https www github dev home src
    """
)
# The steps around any change: version control, review, and the project's checks.
_SHIPPING = _words(
    """
    commit push pull pr mr merge rebase squash amend stash branch git main master origin upstream remote conflict draft
    """
)
_CHECKS = _words(
    """
    review reviewer feedback reply respond resolve unresolved nit nitpick ci pipeline build lint linter fmt typecheck
    test integration e2e suite coverage rerun docs documentation readme changelog diff sha
    """
)
# Other languages borrow these words and add their own endings, as in `committen` and `pushear`.
_BORROWED_SHIPPING = (
    r"(?:ge)?(?:commit|push|merg|rebas)(?:t?e[nrz]|t?ear|ea|t?are|ad[oa]|t)|\w{0,2}(?:коммит|пуш|мерж)\w*"
)
_UNSPACED_SHIPPING = (
    r"提交|推送|合[并併]|分支|拉取|[请請]求|[冲衝]突|コミット|プッシュ|マージ|ブランチ|プルリク(?:エスト)?|커밋|푸시"
    r"|머지|브랜치"
)
_UNSPACED_EVERYDAY = (
    r"[测測][试試]|[审審][查核]|[检檢]查|修[复復正改]|[运運执執]行|[创創新]建|建立|更新|代[码碼]|程式碼?|[错錯][误誤]"
    r"|[报報][错錯]|失[败敗]|[问問][题題]|完成|[继繼][续續]|[确確][认認]|文[件档檔]|新增|添加|增加|[删刪]除|使用"
    r"|[显顯]示|功能|[实實][现現作]|[讨討][论論]|整理|[办辦]法|下一步|テスト|レビュー|作成|実行|테스트|리뷰"
)
_GENERAL_STEMS = frozenset(map(stem, STOP_WORDS | SMALL_TALK | EVERYDAY_WORDS | _CONVERSATION | _SHIPPING | _CHECKS))
_SHIPPING_STEMS = frozenset(map(stem, _SHIPPING))
_CHECK_STEMS = frozenset(map(stem, _CHECKS))
# Links and slash commands.
_REFERENCES = r"https?://\S+|(?<!\S)/[\w:-]+(?!\S)"
# The name of a branch or a task, such as `dev/new-login` or `test:ci`.
_BRANCH_OR_TASK = r"(?<![\w/.-])[\w-]+[/:][\w-]+(?![\w/-]|\.\w)"
# A report of a fault needs only one subject word, as in "push notifications are broken".
_FAULT_REPORT = (
    r"(?i)\w (?:(?:is|are|seems?|looks?) (?:\w+ )?(?:broken|wrong|slow|down|missing)|fails?|crash(?:es)?|hangs?)\b"
)
# A longer prompt is never a routine order.
_MAX_ROUTINE_CHARS = 600
_MIN_SUBJECT_WORDS = 2
# An order about version control needs more other words to have a subject of its own.
_MIN_SUBJECT_WORDS_IF_SHIPPING = 3


@functools.lru_cache(maxsize=8192)
def is_subject_term(term: str) -> bool:
    """Whether a search term can say what a text is about. Short numbers and single letters cannot."""
    return len(term) > (2 if term.isdigit() else 1) and stem(term) not in _GENERAL_STEMS


def subject_words(text: str) -> set[str]:
    """The stems of the words that say what a text is about."""
    return set(_subject_words(text))


@functools.lru_cache(maxsize=512)  # recall looks at one reply several times
def _subject_words(text: str) -> frozenset[str]:
    if not text.isascii() and not any(character.isalpha() for character in set(text) if not character.isascii()):
        # Dashes and emoji are no reason to compile the slow patterns for other scripts.
        text = text.replace("’", "'").encode("ascii", "replace").decode()
    if not text.isascii():
        text = without_unspaced_filler(re.sub(f"{_UNSPACED_SHIPPING}|{_UNSPACED_EVERYDAY}", " ", text))
    return frozenset(stem(term) for term in query_terms(text) if is_subject_term(term))


def _stems(text: str) -> set[str]:
    """The stems of a text's plain words. The `merge` in `merge_records` is not one."""
    return set(map(stem, re.findall(r"\b[a-z0-9]+\b", text[:_MAX_ROUTINE_CHARS].lower(), re.ASCII)))


def is_about_shipping(text: str) -> bool:
    """Whether a text speaks of commits, branches or pull requests."""
    if _stems(text) & _SHIPPING_STEMS or re.search(rf"\b(?:{_BORROWED_SHIPPING})\b", text[:_MAX_ROUTINE_CHARS].lower()):
        return True
    return not text.isascii() and bool(re.search(_UNSPACED_SHIPPING, text))


def is_about_workflow(text: str) -> bool:
    """Whether a text speaks of version control, review or the project's checks."""
    return is_about_shipping(text) or bool(_stems(text) & _CHECK_STEMS)


def is_routine(text: str) -> bool:
    """Whether a prompt has no subject of its own, like "yes", "commit and push" or "fix the failing CI"."""
    if len(text) > _MAX_ROUTINE_CHARS:
        return False
    is_check = bool(_stems(text) & _CHECK_STEMS)
    is_shipping = is_about_shipping(text)
    text = re.sub(f"{_REFERENCES}|{_BRANCH_OR_TASK}" if is_check or is_shipping else _REFERENCES, " ", text)
    # Numbers, as in `228` or `step2`, name no subject.
    text = re.sub(rf"(?i)\d+\b|\b(?:{_BORROWED_SHIPPING})\b", " ", text)
    size = sum(term_size(word) for token in text.split() for word in subject_words(token))
    if size and not is_check and re.search(_FAULT_REPORT, text):
        return False
    return size < (_MIN_SUBJECT_WORDS_IF_SHIPPING if is_shipping else _MIN_SUBJECT_WORDS)


def has_shipping_step(text: str) -> bool:
    """Whether one of the steps in an order is to commit, push or open a pull request."""
    return re.search(r"(?i)(?:[,;:-]|then|and|先|[后後])\s*(?:commit|push|(?:open|create) a pr)\b", text) is not None


def is_shipping_order(text: str) -> bool:
    """Whether a prompt is a routine order about version control, whose reply only reports that it was carried out."""
    return is_routine(text) and is_about_shipping(text)
