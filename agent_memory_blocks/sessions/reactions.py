"""How a follow-up bears on the agent's reply before it: whether it is on the same task, and whether it agrees."""

from __future__ import annotations

import enum
import re

from agent_memory_blocks.base.error_lines import error_lines
from agent_memory_blocks.base.terms import STOP_WORDS, query_terms
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.subject import is_about_workflow, is_routine, subject_words
from agent_memory_blocks.sessions import cues
from agent_memory_blocks.sessions.excerpt import split_sentences
from agent_memory_blocks.sessions.turns import Turn

MAX_RULING_CHARS = 450
# A longer prompt is a plan or pasted text, and not a ruling. A single paragraph may be twice as long.
_MAX_TYPED_CHARS = 900
_TERSE_CHARS = 150
# A prompt goes on with a task if this share of its subject words has come up in the task's last turns.
_SAME_SUBJECT_SHARE = 0.5
_RECENT_TURNS = 2
# After a pause this long, a prompt's form alone does not tie it to the task before.
_PAUSE_SECONDS = 3 * 3600
# "B", "option 2" or "let's go with 3, please". The group is the option's label.
_CHOICE = r"(?i)\W*(?:(?:ok|yes|let'?s|go with|do|take|use|option|方案|[选選])\W*){0,4}([a-e1-9])\W*(?:please\W*)?"
_OPTION = r"(?i)(?:(?<![\w.])([a-e1-9])\)|(?m:^)\W*([a-e1-9])[.:] |\boption ([a-e1-9])\W*[:.)–—-])"
# The English stop words that are not common words of other languages too.
_ONLY_ENGLISH = STOP_WORDS - {"a", "am", "an", "also", "as", "do", "in", "me", "no", "on", "so", "was", "will"}


class Reaction(enum.IntEnum):
    """From the most favourable to the least."""

    ACCEPTS = enum.auto()
    """The user agrees, or moves on in a way that builds on the reply."""
    ASKS = enum.auto()
    """The user wants to know more, and has neither accepted nor rejected the reply."""
    UNCLEAR = enum.auto()
    """The user states something else, which may or may not overrule the reply."""
    REJECTS = enum.auto()


def is_pasted(prompt: str) -> bool:
    max_chars = _MAX_TYPED_CHARS * (1 if "\n" in prompt else 2)
    return len(prompt) > max_chars or ("\n" in prompt and bool(error_lines(prompt)))


def is_proposal(turn: Turn) -> bool:
    """Whether a reply starts by saying what the agent would do, and nothing was edited."""
    return not turn.files and cues.proposes(turn.answer[:300])


def chosen_option(prompt: str, before: Turn) -> str | None:
    """The text of the option that a prompt such as "B" picks. Empty if it is unclear, None for other prompts."""
    choice = re.fullmatch(_CHOICE, prompt) if len(prompt) < 40 else None
    if not choice:
        return None
    marks = list(re.finditer(_OPTION, before.answer))
    picked = [mark for mark in marks if mark[mark.lastindex or 0].lower() == choice[1].lower()]
    if len(picked) != 1:
        return ""
    end = next((mark.start() for mark in marks if mark.start() >= picked[0].end()), None)
    return one_line(next(split_sentences(before.answer[picked[0].end() : end]), ""), 250).strip(" ,;*")


def is_question(prompt: str) -> bool:
    """Whether a prompt asks for information, and is not a polite order."""
    return cues.asks(prompt) and not cues.suggests(prompt)


def _is_workflow_order(prompt: str) -> bool:
    """Such as "commit the parser fix"."""
    return is_about_workflow(prompt) and is_routine(prompt)


def _is_bare_workflow_order(prompt: str) -> bool:
    """One with no subject word at all, such as "don't push yet"."""
    return _is_workflow_order(prompt) and not subject_words(prompt)


def corrects(prompt: str) -> bool:
    """Whether a prompt objects to the work itself, and not to a step such as pushing it."""
    return cues.objects(prompt) and not _is_bare_workflow_order(prompt)


def reaction_to(before: Turn, prompt: str) -> Reaction:
    if cues.reports_same_failure(prompt) or chosen_option(prompt, before) is not None:
        return Reaction.REJECTS  # of a list of options, all but one are rejected
    if corrects(prompt) or (
        cues.agrees(prompt) and cues.has_reservation(prompt) and not _is_bare_workflow_order(prompt)
    ):
        # "Don't touch the lexer" after finished work may be about something else.
        is_about_reply = cues.says_no(prompt) or is_proposal(before) or cues.refers_back(prompt)
        is_about_reply = is_about_reply or bool(subject_words(prompt) & subject_words(before.answer))
        return Reaction.REJECTS if is_about_reply else Reaction.UNCLEAR
    if cues.agrees(prompt) or cues.adds_more(prompt) or _is_workflow_order(prompt):
        return Reaction.ACCEPTS
    if cues.asks(prompt) and not (cues.suggests(prompt) and subject_words(prompt)):
        return Reaction.ASKS
    return Reaction.UNCLEAR if subject_words(prompt) else Reaction.ACCEPTS


def ruling_in(prompt: str) -> str:
    """The part of a follow-up that says how something must be. Questions, routine orders and complaints do not."""
    if is_pasted(prompt) or prompt.lower().startswith(("/", "commit and ", "commit, ")):
        return ""
    if cues.reports_same_failure(prompt):
        rest = " ".join(each for each in split_sentences(prompt) if not cues.reports_same_failure(each))
        return rest if cues.objects(rest) and subject_words(rest) else ""
    if corrects(prompt) or (cues.agrees(prompt) and cues.has_reservation(prompt)):
        # A correction may consist of everyday words, as "No, keep the first one" does.
        return (
            prompt if subject_words(prompt) or (len(query_terms(prompt)) >= 3 and not is_about_workflow(prompt)) else ""
        )
    return prompt if subject_words(prompt) and not is_question(prompt) and not _is_workflow_order(prompt) else ""


def _has_known_cues(reply: str) -> bool:
    """Whether a reply is in English or Chinese, in which a proposal can be told from a result."""
    if any("\u3041" <= character <= "\u30ff" for character in reply):
        return False
    words = reply.lower().split()
    is_chinese = any("\u4e00" <= character <= "\u9fff" for character in reply)
    return is_chinese or len(words) < 4 or sum(word in _ONLY_ENGLISH for word in words) >= len(words) / 10


def continues(task: list[Turn], turn: Turn) -> bool:
    """Whether a turn goes on with the task so far. In doubt it does, or a rejected proposal would look accepted."""
    prompt, last = turn.prompt, task[-1]
    words = subject_words(prompt[:_MAX_TYPED_CHARS])
    is_direct = turn.time - last.time < _PAUSE_SECONDS and not cues.starts_new_subject(prompt)
    is_too_short_alone = len(words) < (1 if cues.gives_new_order(prompt) and not cues.refers_back(prompt) else 2)
    if is_direct and (is_too_short_alone or cues.says_no(prompt) or cues.reports_same_failure(prompt)):
        return True
    recent = subject_words(" ".join(f"{each.prompt[:2_000]} {each.answer[:4_000]}" for each in task[-_RECENT_TURNS:]))
    shared = len(words & recent)
    is_on_subject = shared >= max(1, _SAME_SUBJECT_SHARE * len(words))
    awaits_answer = is_proposal(last) or cues.asks(last.answer[-200:]) or cues.proposes(last.answer[-300:])
    if is_direct and cues.objects(prompt) and (shared or awaits_answer):
        return True
    is_terse = len(prompt) < _TERSE_CHARS
    is_polite_order = cues.suggests(prompt) and is_terse and (is_proposal(last) or is_on_subject)
    is_statement = (not cues.asks(prompt) or is_polite_order) and not is_pasted(prompt)
    if is_direct and is_statement and (shared or not cues.gives_new_order(prompt)):
        # After edits, a long statement is more often a new piece of work, such as a reviewer's comment.
        may_be_answer = len(prompt) < MAX_RULING_CHARS or not last.files
        if awaits_answer or (may_be_answer and shared >= min(2, _SAME_SUBJECT_SHARE * len(words))):
            return True
        # A terse answer may have no word of the subject. Then its form, or what the agent did next, shows the link.
        has_same_work = set(turn.files) & set(last.files) or len(subject_words(turn.answer[:600]) & recent) >= 3
        is_answer = cues.agrees(prompt) or cues.refers_back(prompt[:40]) or not _has_known_cues(last.answer[:600])
        if is_terse and (has_same_work or is_answer):
            return True
    # After finished work, a question or a long request starts a new task even if it is about the same code.
    return is_on_subject and (awaits_answer or not (last.files and last.answer))


def goes_back_to(earlier: Turn, last: Turn, prompt: str) -> bool:
    """Whether a prompt objects to an earlier task's reply, after a turn on something else."""
    if len(prompt) > MAX_RULING_CHARS or not cues.objects(prompt):
        return False
    words = subject_words(prompt)
    about_earlier, about_last = (
        words & subject_words(f"{each.prompt} {each.answer}"[:4_000]) for each in (earlier, last)
    )
    return bool(about_earlier) and not about_last
