"""Split a conversation into tasks, and work out what each came to: the user's rulings, and the agent's conclusion."""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from agent_memory_blocks.base.error_lines import error_lines
from agent_memory_blocks.base.terms import query_terms
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.subject import is_about_shipping, is_routine, is_shipping_order, subject_words
from agent_memory_blocks.hosts.messages import words_of_refusal
from agent_memory_blocks.sessions import cues
from agent_memory_blocks.sessions.excerpt import excerpt, sentences
from agent_memory_blocks.sessions.turns import Session, Turn

# A prompt goes on with a task if this share of its subject words has come up in the task's last turns.
_SAME_SUBJECT_SHARE = 0.5
_RECENT_TURNS = 2
# After a pause this long, a prompt's form alone does not tie it to the task before.
_PAUSE_SECONDS = 3 * 3600
# A reply with fewer subject words, such as "Done, all tests pass", says nothing.
_MIN_REPLY_WORDS = 3
_MAX_RULING_CHARS = 450
# A longer prompt is a plan or pasted text, and not a ruling.
_MAX_TYPED_CHARS = 900
# The share of an outcome's room that is set aside for the agent's conclusions.
_CONCLUSION_SHARE = 0.5


class Remark(NamedTuple):
    """A message that belongs to a task's outcome."""

    turn: int
    """The position of its turn in the task."""
    speaker: str
    """The label that it is quoted under."""
    text: str


def _is_pasted(prompt: str) -> bool:
    return len(prompt) > _MAX_TYPED_CHARS or ("\n" in prompt and bool(error_lines(prompt)))


def _is_ruling(prompt: str) -> bool:
    """Whether a follow-up says how something must be. Questions, routine orders and reports of failure do not."""
    if _is_pasted(prompt) or cues.reports_same_failure(prompt) or prompt.startswith("/"):
        return False
    if cues.objects(prompt):
        # A correction may consist of everyday words, as "No, keep the first one" does.
        return bool(subject_words(prompt)) or (len(query_terms(prompt)) >= 3 and not is_about_shipping(prompt))
    return bool(subject_words(prompt)) and not cues.asks(prompt) and not is_shipping_order(prompt)


def _turns_down(prompt: str) -> bool:
    """Whether a follow-up may have rejected the reply before it."""
    if cues.objects(prompt) or cues.reports_same_failure(prompt):
        return True
    return not cues.approves(prompt) and not cues.asks(prompt) and not is_routine(prompt)


def _ends_unsolved(turn: Turn) -> bool:
    if cues.gives_up(turn.answer):
        return True
    last_action = next((call for call in reversed(turn.calls) if call.is_action), None)
    return bool(last_action and last_action.command and last_action.shows_failure and not cues.explains(turn.answer))


def _has_answer(turn: Turn) -> bool:
    """Whether a turn's reply says something that could be of use later."""
    reply = turn.answer
    if reply.endswith((":", "：")) or _ends_unsolved(turn) or (is_shipping_order(turn.prompt) and not turn.files):
        return False
    asked = subject_words(turn.prompt[:4_000])
    said: set[str] = set()
    for sentence in sentences(reply):
        said |= subject_words(sentence)
        # A reply that only repeats the request, as in "I fixed the checkout page", has no news.
        if len(said) >= _MIN_REPLY_WORDS and len(said - asked) >= 2:
            return True
    return False


@dataclass
class Task:
    """Consecutive turns on one subject."""

    turns: list[Turn]

    @property
    def id(self) -> str:
        return self.turns[0].id

    @property
    def opening(self) -> str:
        return self.turns[0].prompt

    @functools.cached_property
    def rulings(self) -> list[Remark]:
        """What the user laid down, in answer to the agent or on refusing a tool call."""
        found = []
        for index, turn in enumerate(self.turns):
            refusals = [words_of_refusal(call.output) for call in turn.calls]
            is_follow_up = any(earlier.answer or earlier.calls for earlier in self.turns[:index])
            prompts = [turn.prompt] if is_follow_up or cues.lays_down(turn.prompt) else []
            found += [Remark(index, "User", text) for text in [*prompts, *refusals] if _is_ruling(text)]
        return found

    @property
    def statements(self) -> list[str]:
        """The rulings, and the request if it is not a question. Long ones, which may be pasted, are left out."""
        opening = [self.opening] if _is_ruling(self.opening) else []
        texts = dict.fromkeys([*opening, *(ruling.text for ruling in self.rulings)])
        return [text for text in texts if len(text) <= _MAX_RULING_CHARS or cues.amends(text)]

    def is_turned_down(self, index: int) -> bool:
        """Whether the user may have rejected the reply of the turn at this position."""
        later = self.turns[index + 1 :]
        # Several prompts in a row, with no reply in between, all answer the same reply.
        count = next((number for number, turn in enumerate(later, 1) if turn.answer), len(later))
        return any(_turns_down(turn.prompt) for turn in later[:count])

    @functools.cached_property
    def conclusions(self) -> list[Remark]:
        """The replies that still stood at the end: those after the user's last objection that nobody turned down."""
        found: list[Remark] = []
        for index, turn in enumerate(self.turns):
            if index and (cues.objects(turn.prompt) or cues.reports_same_failure(turn.prompt)):
                found = []
            if cues.gives_up(turn.answer):
                found = []
            elif _has_answer(turn) and not self.is_turned_down(index):
                found.append(Remark(index, "Agent", turn.answer))
        return found + self._doubtful_conclusion()

    def _doubtful_conclusion(self) -> list[Remark]:
        """The last reply, if it is a result, and the user's words after it may or may not have been an objection."""
        index = max((index for index, turn in enumerate(self.turns) if turn.answer), default=0)
        turn = self.turns[index]
        after = [later.prompt for later in self.turns[index + 1 :]]
        is_rejected = any(cues.objects(text) or cues.reports_same_failure(text) or _is_pasted(text) for text in after)
        if not self.is_turned_down(index) or is_rejected or not _has_answer(turn) or cues.proposes(turn.answer):
            return []
        return [Remark(index, "Agent (the user's words below overrule this where they differ)", turn.answer)]

    @property
    def has_outcome(self) -> bool:
        if self.conclusions:
            return True
        is_unsolved = any(_ends_unsolved(turn) or cues.reports_same_failure(turn.prompt) for turn in self.turns[-2:])
        return any(cues.objects(each.text) or not (is_unsolved or is_routine(each.text)) for each in self.rulings)

    def _chosen_conclusions(self, wanted_words: Collection[str]) -> list[Remark]:
        """The final conclusion, after an earlier one if that says more about the wanted words."""
        if not self.conclusions:
            return []
        final = self.conclusions[-1]
        best = max(
            reversed(self.conclusions), key=lambda each: len(subject_words(each.text).intersection(wanted_words))
        )
        return [final] if best == final else [best, final]

    def outcome(self, wanted_words: Collection[str], max_chars: int) -> str:
        """The rulings and the conclusion, one to a line and oldest first. If room is short, `wanted_words` decide."""
        conclusions = self._chosen_conclusions(wanted_words)
        needed = sum(len(each.speaker) + len(" ".join(sentences(each.text))) + 30 for each in conclusions)
        room = max_chars - min(needed, int(max_chars * _CONCLUSION_SHARE))

        def worth(ruling: Remark) -> tuple[float, int]:
            shared = len(subject_words(ruling.text).intersection(wanted_words))
            return min(shared, 2) + 2 * cues.objects(ruling.text) + 2 * (ruling == self.rulings[-1]), ruling.turn

        lines: dict[Remark, str] = {}
        subject = {*wanted_words, *subject_words(" ".join([self.opening, *(each.text for each in conclusions)]))}
        # An aside that has nothing to do with the request or with the conclusion is left out.
        rulings = [each for each in self.rulings if cues.objects(each.text) or subject_words(each.text) & subject]
        for ruling in sorted(rulings if conclusions else self.rulings, key=worth, reverse=True):
            line = f"User: {one_line(ruling.text, _MAX_RULING_CHARS if lines else min(_MAX_RULING_CHARS, room - 7))}"
            if len(line) < room:
                lines[ruling] = line
                room -= len(line) + 1
        room = max_chars - sum(len(line) + 1 for line in lines.values())
        words = {*wanted_words, *subject_words(" ".join(lines.values()))}
        for left, conclusion in zip(range(len(conclusions), 0, -1), conclusions, strict=True):
            share = room if left == 1 else room * 3 // 5
            if text := excerpt(conclusion.text, words, max(20, share - len(conclusion.speaker) - 3)):
                lines[conclusion] = f"{conclusion.speaker}: {text}"
                room -= len(lines[conclusion]) + 1
        return "\n".join(
            lines[remark] for remark in sorted(lines, key=lambda each: (each.turn, each.speaker != "User"))
        )


def _continues(task: list[Turn], turn: Turn) -> bool:
    """Whether a turn goes on with the task so far."""
    prompt, last = turn.prompt, task[-1]
    words = subject_words(prompt[:_MAX_TYPED_CHARS])
    is_prompt_reply = turn.time - last.time < _PAUSE_SECONDS and not cues.starts_new_subject(prompt)
    if is_prompt_reply and (len(words) < 2 or cues.says_no(prompt) or cues.reports_same_failure(prompt)):
        return True
    is_statement = not cues.asks(prompt) and not _is_pasted(prompt)
    awaits_answer = cues.proposes(last.answer[-300:]) or (cues.proposes(last.answer) and not last.files)
    if is_prompt_reply and is_statement and awaits_answer:
        return True
    recent = " ".join(f"{each.prompt[:2_000]} {each.answer[:4_000]}" for each in task[-_RECENT_TURNS:])
    shared = len(words & subject_words(recent))
    if is_prompt_reply and cues.objects(prompt) and (shared or awaits_answer):
        return True
    if is_prompt_reply and is_statement and len(prompt) < _MAX_RULING_CHARS:
        return shared >= min(2, _SAME_SUBJECT_SHARE * len(words))
    # After finished work, a question or a long request starts a new task even if it is about the same code.
    is_finished = bool(last.files and last.answer) and not awaits_answer
    return not is_finished and shared >= max(1, _SAME_SUBJECT_SHARE * len(words))


def _grouped(turns: list[Turn]) -> Iterator[list[Turn]]:
    group: list[Turn] = []
    for turn in turns:
        if group and not _continues(group, turn):
            yield group
            group = []
        group.append(turn)
    if group:
        yield group


def split_into_tasks(session: Session) -> list[Task]:
    """The tasks of the main conversation. A subagent's findings count only as far as the main agent reports them."""
    return list(map(Task, _grouped(session.main_turns)))
