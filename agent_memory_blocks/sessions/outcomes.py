"""Split a conversation into tasks, and work out what each came to: the user's rulings, and the agent's conclusion."""

from __future__ import annotations

import functools
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.subject import is_routine, is_shipping_order, subject_words
from agent_memory_blocks.hosts.messages import words_of_refusal
from agent_memory_blocks.sessions import cues, reactions
from agent_memory_blocks.sessions.excerpt import excerpt, statements
from agent_memory_blocks.sessions.reactions import MAX_RULING_CHARS, Reaction
from agent_memory_blocks.sessions.turns import Session, Turn

# A reply with fewer subject words, such as "Done, all tests pass", says nothing.
_MIN_REPLY_WORDS = 3
# The share of an outcome's room that is set aside for the agent's conclusions.
_CONCLUSION_SHARE = 0.5
_REJECTED_CHARS = 200

_USER = "User"
_AGENT = "Agent"
_UNCONFIRMED = "Agent (a proposal that the user did not confirm)"
_DOUBTFUL = "Agent (the user's words below overrule this where they differ)"
_REJECTED = "Agent (turned down by the user)"


class Remark(NamedTuple):
    """A message that belongs to a task's outcome."""

    turn: int
    """The position of its turn in the task."""
    speaker: str
    """The label that it is quoted under."""
    text: str


def _ends_unsolved(turn: Turn) -> bool:
    if cues.gives_up(turn.answer):
        return True
    last_action = next((call for call in reversed(turn.calls) if call.is_action), None)
    return bool(last_action and last_action.command and last_action.shows_failure and not cues.explains(turn.answer))


def _has_answer(turn: Turn) -> bool:
    """Whether a turn's reply says something that could be of use later."""
    reply = turn.answer
    if reply.endswith((":", "：")) or turn.is_about_memory or _ends_unsolved(turn):
        return False
    if not turn.files and is_shipping_order(turn.prompt):
        return False
    # "I fixed the slow checkout page" only repeats the request, while "Tokens now last a day" records a decision.
    known = subject_words(turn.prompt[:4_000]) if cues.claims_success(reply) else set()
    said: set[str] = set()
    for sentence in statements(reply):
        said |= subject_words(sentence)
        if len(said) >= _MIN_REPLY_WORDS and len(said - known) >= 2:
            return True
    return False


@dataclass
class Task:
    """The turns on one subject, which follow each other or nearly so."""

    turns: list[Turn]

    @property
    def id(self) -> str:
        return self.turns[0].id

    @property
    def opening(self) -> str:
        return "" if self.turns[0].is_about_memory else self.turns[0].prompt

    @functools.cached_property
    def _reactions(self) -> dict[int, Reaction]:
        """For the position of each reply that got a follow-up, the least favourable reaction to it."""
        found: dict[int, Reaction] = {}
        replied = None
        for index, turn in enumerate(self.turns):
            if replied is not None:
                reaction = reactions.reaction_to(self.turns[replied], turn.prompt)
                found[replied] = max(reaction, found.get(replied, reaction))
            # After a bare "Done", the user's next words are still about the reply that said what was done.
            if turn.answer and (replied is None or subject_words(turn.answer[:600])):
                replied = index
        return found

    def is_turned_down(self, index: int) -> bool:
        """Whether the user rejected the reply of the turn at this position, or answered its proposal with another."""
        reaction = self._reactions.get(index)
        return reaction is Reaction.REJECTS or (
            reaction is Reaction.UNCLEAR and reactions.is_proposal(self.turns[index])
        )

    @functools.cached_property
    def rulings(self) -> list[Remark]:
        """What the user laid down, in answer to the agent or on refusing a tool call."""
        found: list[Remark] = []
        before = None
        for index, turn in enumerate(self.turns):
            texts = [
                reactions.ruling_in(words_of_refusal(call.output)) for call in turn.calls if call.status == "failed"
            ]
            if before and (option := reactions.chosen_option(turn.prompt, before)):
                texts.insert(0, f"{turn.prompt} [the option: {option}]")
            elif before or cues.amends(turn.prompt) or cues.is_standing_order(turn.prompt):
                texts.insert(0, reactions.ruling_in(turn.prompt))
            # A transcript has the words of a refusal once more, as the next prompt.
            new = (text for text in texts if text and not (found and found[-1].text == text))
            found += [Remark(index, _USER, text) for text in new if not turn.is_about_memory]
            before = turn if turn.answer or turn.calls else before
        return found

    @functools.cached_property
    def conclusions(self) -> list[Remark]:
        """The replies that still stood at the end: those since the last rejected one."""
        found: list[Remark] = []
        for index, turn in enumerate(self.turns):
            reaction = self._reactions.get(index)
            if self.is_turned_down(index) or cues.gives_up(turn.answer):
                found = []
            elif _has_answer(turn):
                speaker = _DOUBTFUL if reaction is Reaction.UNCLEAR else _AGENT
                if (
                    reaction is not Reaction.ACCEPTS
                    and reactions.is_proposal(turn)
                    and not self._follows_a_ruling(index)
                ):
                    speaker = _UNCONFIRMED
                # A reply that may have been overruled is given only for lack of a later one.
                found = [*(each for each in found if each.speaker == _AGENT), Remark(index, speaker, turn.answer)]
        return found

    def _follows_a_ruling(self, index: int) -> bool:
        """Then "I will do X" only repeats what the user said."""
        return any(ruling.turn == index for ruling in self.rulings)

    @property
    def has_outcome(self) -> bool:
        if self.conclusions:
            return True
        is_unsolved = any(_ends_unsolved(turn) or cues.reports_same_failure(turn.prompt) for turn in self.turns[-2:])
        if is_unsolved:
            return any(cues.objects(ruling.text) for ruling in self.rulings)
        return any(
            self.is_turned_down(ruling.turn - 1) or not is_routine(ruling.text) or cues.objects(ruling.text)
            for ruling in self.rulings
        )

    @functools.cached_property
    def user_statements(self) -> list[str]:
        """The rulings, and the request if it is not a question. Long ones, which may be pasted, are left out."""
        opening = "" if reactions.is_question(self.opening) else reactions.ruling_in(self.opening)
        texts = dict.fromkeys([opening, *(ruling.text for ruling in self.rulings)])
        return [text for text in texts if text and (len(text) <= MAX_RULING_CHARS or cues.amends(text[:200]))]

    def _chosen_conclusions(self, wanted_words: Collection[str]) -> list[Remark]:
        """The final conclusion, after an earlier one if that says more about the wanted words."""
        if not self.conclusions:
            return self._what_was_rejected()
        final = self.conclusions[-1]
        best = max(
            reversed(self.conclusions), key=lambda each: len(subject_words(each.text).intersection(wanted_words))
        )
        return [final] if best == final else [best, final]

    def _what_was_rejected(self) -> list[Remark]:
        """The start of the last rejected reply, if the ruling on it makes no sense alone, as "Revert that" does."""
        ruling = self.rulings[-1] if self.rulings else None
        if (
            not ruling
            or not self.is_turned_down(ruling.turn - 1)
            or reactions.chosen_option(self.turns[ruling.turn].prompt, self.turns[ruling.turn - 1])
        ):
            return []
        if subject_words(ruling.text) and not cues.refers_back(ruling.text):
            return []
        return [Remark(ruling.turn - 1, _REJECTED, excerpt(self.turns[ruling.turn - 1].answer, (), _REJECTED_CHARS))]

    def _chosen_rulings(self, wanted_words: Collection[str], subject: set[str], room: int) -> dict[Remark, str]:
        """The line for each ruling that fits. Corrections and the last word come first, and asides not at all."""

        def worth(ruling: Remark) -> tuple[float, int]:
            shared = len(subject_words(ruling.text).intersection(wanted_words))
            return min(shared, 2) + 2 * cues.objects(ruling.text) + 2 * (ruling == self.rulings[-1]), ruling.turn

        def is_to_the_point(ruling: Remark) -> bool:
            is_answer = self._reactions.get(ruling.turn - 1, Reaction.ACCEPTS) >= Reaction.UNCLEAR
            is_decisive = is_answer and (ruling == self.rulings[-1] or self.is_turned_down(ruling.turn - 1))
            return (
                is_decisive
                or not self.conclusions
                or cues.objects(ruling.text)
                or bool(subject_words(ruling.text) & subject)
            )

        lines: dict[Remark, str] = {}
        for ruling in sorted(filter(is_to_the_point, self.rulings), key=worth, reverse=True):
            max_chars = MAX_RULING_CHARS if lines else max(20, min(MAX_RULING_CHARS, room - len(_USER) - 3))
            line = f"{_USER}: {one_line(ruling.text, max_chars)}"
            if len(line) < room:
                lines[ruling] = line
                room -= len(line) + 1
        return lines

    def outcome(self, wanted_words: Collection[str], max_chars: int) -> str:
        """The rulings and the conclusion, one to a line and oldest first. If room is short, `wanted_words` decide."""
        conclusions = self._chosen_conclusions(wanted_words)
        needed = sum(len(each.speaker) + len(each.text) + 30 for each in conclusions)
        subject = {
            *wanted_words,
            *subject_words(" ".join([self.opening[:4_000], *(each.text for each in conclusions)])),
        }
        lines = self._chosen_rulings(wanted_words, subject, max_chars - min(needed, int(max_chars * _CONCLUSION_SHARE)))
        room = max_chars - sum(len(line) + 1 for line in lines.values())
        words = {*wanted_words, *subject_words(" ".join(lines.values()))}
        for conclusion in conclusions:
            share = room if conclusion is conclusions[-1] else room * 3 // 5
            if text := excerpt(conclusion.text, words, max(20, share - len(conclusion.speaker) - 3)):
                lines[conclusion] = f"{conclusion.speaker}: {text}"
                room -= len(lines[conclusion]) + 1
        return "\n".join(lines[remark] for remark in sorted(lines, key=lambda each: (each.turn, each.speaker != _USER)))


def split_into_tasks(session: Session) -> list[Task]:
    """The tasks of the main conversation. A subagent's findings count only as far as the main agent reports them."""
    tasks: list[Task] = []
    for turn in session.main_turns:
        if len(tasks) > 1 and reactions.goes_back_to(tasks[-2].turns[-1], tasks[-1].turns[-1], turn.prompt):
            tasks.append(tasks.pop(-2))
            tasks[-1].turns.append(turn)
        elif tasks and reactions.continues(tasks[-1].turns, turn):
            tasks[-1].turns.append(turn)
        else:
            tasks.append(Task([turn]))
    return tasks
