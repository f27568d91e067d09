"""The tools that show earlier agent sessions: what happened, where the work stopped, and what led to a commit."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import count, fenced, one_line, quoted
from agent_memory_blocks.capture.commits import Made, look_up
from agent_memory_blocks.capture.progress import progress
from agent_memory_blocks.capture.turns import Commit, Conversation, Turn, read_conversation
from agent_memory_blocks.memory import Store
from agent_memory_blocks.tools.conversations import SessionInfo, TurnInfo, conversations, named_log, nothing_captured
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.tools.journal import Line

Limit = Annotated[int, Field(gt=0, le=limits.PAGE_ENTRIES)]

_TURN_CHARS, _ONE_TURN_CHARS = 500, 8_000
_EARLIER, _LOOKED_AT, _COMMIT_TURNS = 3, 8, 6


class History(Result):
    sessions: list[SessionInfo]
    turns: list[TurnInfo]
    """Of the session that was asked for."""

    def summary(self) -> str:
        if not self.turns:
            return "\n".join(map(str, self.sessions)) or "No sessions."
        chars = _ONE_TURN_CHARS if len(self.turns) == 1 else _TURN_CHARS
        return f"{self.sessions[0].heading}\n" + fenced("\n\n".join(turn.shown(chars) for turn in self.turns))


class SessionHistory(Tool):
    """List this project's recent agent sessions, or show the turns of one."""

    effect = "reads"
    part = None
    session: Annotated[Line | None, Field(description="A session's or a turn's id")] = None
    limit: Limit = 10

    def run(self, store: Store) -> History:
        if self.session is None:
            found = list(map(SessionInfo.of, itertools.islice(conversations(store), self.limit)))
            return History(sessions=found, turns=[], warnings=[] if found else [nothing_captured(store)])
        conversation = read_conversation(named_log(store, self.session))
        _, is_turn, mark = self.session.strip().partition("#")
        turns = [turn for turn in conversation.turns if not is_turn or turn.id.partition("#")[2] == mark]
        if is_turn and not turns:
            raise Refused(f"That session has no such turn. Ask for {conversation.id} to see those it has.")
        left = len(turns) - self.limit
        return History(
            sessions=[SessionInfo.of(conversation)],
            turns=list(map(TurnInfo.of, turns[-self.limit :])),
            warnings=[f"{count(left, 'earlier turn')}: raise the limit to see them."] if left > 0 else [],
        )


class Handoff(Result):
    session: SessionInfo | None = None
    progress: str = ""
    turns: list[TurnInfo] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    open_failures: list[str] = Field(default_factory=list)
    open_tasks: list[str] = Field(default_factory=list)
    host_summary: str = ""
    earlier: list[SessionInfo] = Field(default_factory=list)

    def summary(self) -> str:
        if self.session is None:
            return "There is nothing to hand off."
        told = f"\nSummary at its last compaction: {one_line(self.host_summary, 1_500)}" * bool(self.host_summary)
        lines = [f"Work stopped in {self.session.heading}:", fenced(self.progress + told)]
        return "\n".join([*lines, *["Other recent sessions:"] * bool(self.earlier), *map(str, self.earlier)])


def _only_asked_memory(conversation: Conversation) -> bool:
    """A session that just looked at a handoff is not where the work stopped."""
    calls = [call for turn in conversation.turns for call in turn.calls]
    asking = [call for call in calls if call.tool.lower().endswith(("sessionhandoff", "sessionhistory"))]
    return bool(calls) and len(asking) == len(calls) and len(conversation.turns) == 1


class SessionHandoff(Tool):
    """Where the last session stopped, in any agent, and what is still open."""

    effect = "reads"
    part = None
    session: Line | None = None

    def run(self, store: Store) -> Handoff:
        recent = list(itertools.islice(conversations(store), _LOOKED_AT))
        recent.sort(key=lambda each: (each.id == store.origin.session, _only_asked_memory(each)))
        chosen = read_conversation(named_log(store, self.session)) if self.session else next(iter(recent), None)
        if chosen is None:
            return Handoff(warnings=[nothing_captured(store)])
        others = [each for each in recent if each.id not in (chosen.id, store.origin.session)]
        return Handoff(
            session=SessionInfo.of(chosen),
            progress=progress(chosen, last_reply_chars=1_200),
            turns=list(map(TurnInfo.of, chosen.main_turns[-4:])),
            files=chosen.files,
            open_failures=chosen.open_failures,
            open_tasks=list(chosen.tasks.values()),
            host_summary=chosen.summary,
            earlier=list(map(SessionInfo.of, others[:_EARLIER])),
        )


class LinkedCommit(Record):
    hash: str
    subject: str
    session: SessionInfo
    turns: list[TurnInfo]
    """Those since the session's commit before."""

    @property
    def heading(self) -> str:
        return f"{self.hash[:10]} {quoted(self.subject)} from {self.session.heading}"


class Commits(Result):
    commits: list[LinkedCommit]

    def summary(self) -> str:
        if len(self.commits) == 1:
            (commit,) = self.commits
            return f"{commit.heading}\n" + fenced("\n\n".join(turn.shown(_TURN_CHARS) for turn in commit.turns))
        asked = ((commit, [turn.prompt for turn in commit.turns if turn.prompt][:1]) for commit in self.commits)
        lines = ("\n  asked: ".join([commit.heading, *map(quoted, prompts)]) for commit, prompts in asked)
        return "\n".join(lines) or "No session is linked. `agent-memory install git` links every commit from now on."


def _linked(conversation: Conversation) -> list[tuple[Commit, list[Turn]]]:
    found, since = [], 0
    for at, turn in enumerate(conversation.turns):
        found += [(commit, conversation.turns[since : at + 1][-_COMMIT_TURNS:]) for commit in turn.commits]
        since = at + 1 if turn.commits else since
    return found


def _is_same(commit: Commit, made: Made, conversation: Conversation) -> bool:
    """A rebase changes the hash, but not the subject or the time of writing."""
    was_then = conversation.started - 2 <= made.time <= conversation.updated + 2
    return made.hash.startswith(commit.hash) or (was_then and commit.subject == made.subject)


class CommitContext(Tool):
    """The conversation behind a git commit. With no commit, list those that sessions made."""

    effect = "reads"
    part = None
    commit: Line | None = None
    limit: Limit = 10

    def run(self, store: Store) -> Commits:
        made = look_up(store.project.top, self.commit.strip()) if self.commit else None
        found = list(itertools.islice(self._matching(store, made), self.limit))
        if self.commit and not made and not found:
            raise Refused(f"Git knows no commit {quoted(self.commit, 70)} here. Give a hash, a branch or HEAD.")
        return Commits(commits=[each for each in found if made and made.hash.startswith(each.hash)] or found)

    def _matching(self, store: Store, made: Made | None) -> Iterator[LinkedCommit]:
        for conversation in conversations(store):
            for commit, turns in reversed(_linked(conversation)):
                if _is_same(commit, made, conversation) if made else commit.hash.startswith(self.commit or ""):
                    session, shown = SessionInfo.of(conversation), list(map(TurnInfo.of, turns))
                    yield LinkedCommit(hash=commit.hash, subject=commit.subject, session=session, turns=shown)
