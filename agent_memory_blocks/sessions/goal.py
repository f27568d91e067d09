"""What a session is working on now, and what it said would come next."""

from __future__ import annotations

import re

from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.context.resume import asks_to_continue
from agent_memory_blocks.context.subject import is_routine, is_shipping_order, subject_words
from agent_memory_blocks.sessions import cues, reactions
from agent_memory_blocks.sessions.excerpt import split_sentences
from agent_memory_blocks.sessions.outcomes import split_into_tasks
from agent_memory_blocks.sessions.reports import Report
from agent_memory_blocks.sessions.turns import Session, Turn

_NEXT_STEP = (
    r"(?i)\W*(?:(?:the |my |our )?next steps?(?:\W*$|\W*:| (?:is|are|would|will|should)\b)"
    r"|next(?:,| up| i\b| we\b|\W*:)|(?:still )?to ?do\W*:"
    r"|remaining(?: work)?\W*:"
    r"|(?:still |what(?:'s| is) )(?:left|to do)|what remains|(?:i|we) still (?:need|have) to|i(?:'ll| will) .* next\W*$"
    r"|下一步|接下[来來]|nächster schritt|als nächstes|prochaine étape|siguiente paso|próximo passo|次のステップ)"
)
_NOTHING_LEFT = r"(?i):\W*(?:none|nothing|n/a)\b"
_drops_task = cues.Cue(at_start="(?:forget|scratch|drop|leave) (?:about )?(?:that|it); never ?mind; 算了")
_MAX_STEPS = 3
_MIN_REQUEST_WORDS = 4
_HEAD_CHARS = 1_000


def _has_commit(turn: Turn) -> bool:
    return bool(turn.commits) or any(
        call.runs_git("commit") and call.status == "ok" and not call.has_failed for call in turn.calls
    )


def _is_pasted_output(prompt: str) -> bool:
    first_line = Report.of(prompt.partition("\n")[0])
    return bool(first_line.failed_step) or first_line.has_crashed


def _may_set_goal(turn: Turn) -> bool:
    prompt = turn.prompt
    is_aside = (turn.is_about_memory and len(turn.calls) < 3) or asks_to_continue(prompt) or is_shipping_order(prompt)
    return not (is_aside or is_trivial(searchable_text(prompt)))


def _stands_alone(turn: Turn, goal: str) -> bool:
    """Whether a prompt is a full request on another subject, which the agent then worked on."""
    words = subject_words(turn.prompt[:_HEAD_CHARS])
    is_answer = cues.agrees(turn.prompt) or cues.objects(turn.prompt) or cues.adds_more(turn.prompt)
    shared = len(words & subject_words(goal[:_HEAD_CHARS]))
    is_short_order = cues.gives_new_order(turn.prompt) and not cues.refers_back(turn.prompt) and not shared
    is_short_order = is_short_order or (_drops_task(turn.prompt) and bool(words))
    is_request = len(words) >= _MIN_REQUEST_WORDS or (is_short_order and not is_routine(turn.prompt))
    is_worked_on = turn.files or (turn.calls and not reactions.is_question(turn.prompt))
    return bool(is_worked_on and is_request) and 3 * shared < len(words) and not is_answer


def goal_turns(session: Session) -> list[Turn]:
    """The turns that began the tasks since the last finished and committed one. The last is the task under way.

    A follow-up or a passing question begins none.
    """
    tasks = {task.id: task for task in split_into_tasks(session)}
    goals: list[Turn] = []
    is_worked_on = is_committed = False
    for turn in session.main_turns:
        prompt, task = turn.prompt, tasks.get(turn.id)
        is_feedback = goals and not is_committed and _is_pasted_output(prompt)
        if _may_set_goal(turn) and not is_feedback:
            led_to_work = any(each.files for each in (task.turns if task else [turn]))
            is_passing = reactions.is_question(prompt) and not led_to_work and is_worked_on
            is_follow_up = is_routine(prompt) or cues.says_no(prompt) or cues.reports_same_failure(prompt)
            is_new = (task and not is_follow_up) or (is_committed and (led_to_work or not is_follow_up))
            if not goals or (is_new and not is_passing) or (is_worked_on and _stands_alone(turn, goals[-1].prompt)):
                goals = [turn] if is_committed else [*goals, turn]
                is_worked_on = is_committed = False
        is_worked_on = is_worked_on or bool(turn.files) or any(call.has_failed for call in turn.calls if call.is_action)
        is_committed = _has_commit(turn) or (is_committed and not turn.files)
    return goals


def current_goal(session: Session) -> str:
    """The request that began the task now under way."""
    goals = goal_turns(session)
    return goals[-1].prompt if goals else session.goal


def next_step(session: Session) -> str:
    """What the last reply gives as the next step, in its own words. Empty if it gives none."""
    reply = "".join(turn.answer for turn in session.main_turns[-1:])
    lines = [line.strip() for line in re.sub(r"(?s)```.*?```", "", reply).split("\n")]
    for position in reversed(range(len(lines))):
        sentences = list(split_sentences(lines[position]))
        start = next((index for index, each in enumerate(sentences) if re.match(_NEXT_STEP, each)), None)
        if start is None:
            continue
        step = sentences[start]
        if step.rstrip("* ").endswith((":", "：")) or lines[position].startswith("#") or len(step.strip("*# ")) < 12:
            following = [*sentences[start + 1 :], *filter(None, lines[position + 1 :])]
            items = following[:1] + [line for line in following[1:_MAX_STEPS] if re.match(r"[-*•] |\d+[.)] ", line)]
            return " ".join(items)
        return "" if re.search(_NOTHING_LEFT, step) else step.lstrip("-* ")
    return ""
