"""A session as a list of turns. A turn is a prompt and its reply, with the tool calls and commits in between."""

from __future__ import annotations

import functools
from dataclasses import dataclass, field, replace

from agent_memory_blocks.context.intent import shows_memory_intent
from agent_memory_blocks.context.prompt import is_trivial, searchable_text
from agent_memory_blocks.hosts.event import tool_family
from agent_memory_blocks.hosts.messages import is_host_error, is_refusal
from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.cues import is_standing_order


@dataclass
class Commit:
    hash: str
    subject: str


@dataclass
class Turn:
    """A prompt, the agent's work on it and its reply. A subagent's run is a turn of its own."""

    id: str
    time: float
    prompt: str = ""
    reply: str = ""
    agent: str = ""
    """The subagent's type. Empty in the main conversation."""
    parent: str = ""
    """The id of the turn that started the subagent."""
    calls: list[Call] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    is_over: bool = False

    @functools.cached_property
    def answer(self) -> str:
        """The reply without what the host wrote in the model's place, such as an API error."""
        return "\n\n".join(part for part in self.reply.split("\n\n") if not is_host_error(part))

    @functools.cached_property
    def is_about_memory(self) -> bool:
        """Whether the prompt asks to save, forget or look up something. "From now on" is a ruling as well."""
        return shows_memory_intent(is_standing_order.pattern.sub("", self.prompt))

    @property
    def files(self) -> list[str]:
        """The files that were successfully edited in this turn."""
        edits = (call for call in self.calls if tool_family(call.tool) == "edit" and call.status == "ok")
        return list(dict.fromkeys(path for call in edits for path in call.files))

    @property
    def commands(self) -> list[str]:
        """The distinct shell commands that finished in this turn."""
        ran = (call for call in self.calls if call.status != "unknown" and not is_refusal(call.output))
        return list(dict.fromkeys(call.command for call in ran if call.command))

    @property
    def failures(self) -> list[str]:
        return list(dict.fromkeys(call.failure_summary for call in self.calls if call.has_failed))


@dataclass
class Session:
    """One captured agent session, as read from its log."""

    id: str
    host: str
    project: str
    project_id: str
    branch: str
    """The branch that it was on at its last event."""
    worktree: str
    """The path of the linked git worktree that the session ran in. Empty for the main worktree."""
    started: float = 0
    updated: float = 0
    turns: list[Turn] = field(default_factory=list)
    summary: str = ""
    """The summary that the host wrote at its last compaction."""
    tasks: dict[str, str] = field(default_factory=dict)
    """The text of each task that is still open, by the task's id."""
    continues: str = ""
    """The id of the session whose handoff a hook gave it."""
    earlier_ids: list[str] = field(default_factory=list)
    """The ids of the earlier sessions that were joined with this one, the latest first."""

    @property
    def main_turns(self) -> list[Turn]:
        """The turns of the main conversation, without those of subagents."""
        return [turn for turn in self.turns if not turn.agent]

    @property
    def goal(self) -> str:
        """The first prompt that is neither small talk nor one of our slash commands, or else the very first prompt."""
        prompts = [turn.prompt for turn in self.main_turns if turn.prompt]
        return next((prompt for prompt in prompts if not is_trivial(searchable_text(prompt))), "".join(prompts[:1]))

    @property
    def files(self) -> list[str]:
        """The files that were edited in the session, starting with those of the latest turn."""
        return list(dict.fromkeys(path for turn in reversed(self.turns) for path in turn.files))

    def with_earlier_session(self, earlier: Session) -> Session:
        """A copy of this session that starts with the turns of the earlier session that it continued."""
        tasks = self.tasks or earlier.tasks
        summary = self.summary or earlier.summary
        earlier_ids = [*self.earlier_ids, earlier.id]
        return replace(self, turns=earlier.turns + self.turns, tasks=tasks, summary=summary, earlier_ids=earlier_ids)
