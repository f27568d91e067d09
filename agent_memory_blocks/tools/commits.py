"""The tool that shows the conversation behind a commit."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import fenced, quoted
from agent_memory_blocks.sessions.commits import GitCommit, look_up
from agent_memory_blocks.sessions.turns import Commit, Session, Turn
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.tools.journal import Line
from agent_memory_blocks.tools.session_models import TURN_CHARS, Limit, SessionInfo, TurnInfo

_COMMIT_TURNS = 6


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
            return f"{commit.heading}\n" + fenced("\n\n".join(turn.shown(TURN_CHARS) for turn in commit.turns))
        asked = ((commit, [turn.prompt for turn in commit.turns if turn.prompt][:1]) for commit in self.commits)
        lines = ("\n  asked: ".join([commit.heading, *map(quoted, prompts)]) for commit, prompts in asked)
        return "\n".join(lines) or "No session is linked. `agent-memory install git` links every commit from now on."


def _linked(conversation: Session) -> list[tuple[Commit, list[Turn]]]:
    found, since = [], 0
    for at, turn in enumerate(conversation.turns):
        found += [(commit, conversation.turns[since : at + 1][-_COMMIT_TURNS:]) for commit in turn.commits]
        since = at + 1 if turn.commits else since
    return found


def _is_same(commit: Commit, made: GitCommit, conversation: Session) -> bool:
    """A rebase changes the hash, but not the subject or the time of writing."""
    was_then = conversation.started - 2 <= made.time <= conversation.updated + 2
    return made.hash.startswith(commit.hash) or (was_then and commit.subject == made.subject)


_WHOLE_HASH = 40


class CommitContext(Tool):
    """The conversation behind a git commit. With no commit, list those that sessions made."""

    command = "commit context"
    positional = "commit"
    effect = "reads"
    part = None
    commit: Line | None = None
    limit: Limit = 10

    @classmethod
    def arguments_for_server(cls, store: Store, arguments: object) -> object:
        """A name such as HEAD means our commit, not the one in the server's clone."""
        if not (isinstance(arguments, dict) and isinstance(arguments.get("commit"), str)):
            return arguments
        commit = look_up(store.project.top, arguments["commit"])
        return arguments | {"commit": commit.hash} if commit else arguments

    def run(self, store: Store) -> Commits:
        made = look_up(store.project.top, self.commit.strip()) if self.commit else None
        found = list(itertools.islice(self._matching(store, made), self.limit))
        # A server's clone need not have what a client has committed.
        if self.commit and not made and not found and not (store.mode == "server" and len(self.commit) >= _WHOLE_HASH):
            raise Refused(f"Git knows no commit {quoted(self.commit, 70)} here. Give a hash, a branch or HEAD.")
        return Commits(commits=[each for each in found if made and made.hash.startswith(each.hash)] or found)

    def _matching(self, store: Store, made: GitCommit | None) -> Iterator[LinkedCommit]:
        for conversation in store.sessions.newest_first():
            for commit, turns in reversed(_linked(conversation)):
                if _is_same(commit, made, conversation) if made else commit.hash.startswith(self.commit or ""):
                    session, shown = SessionInfo.of(conversation), list(map(TurnInfo.of, turns))
                    yield LinkedCommit(hash=commit.hash, subject=commit.subject, session=session, turns=shown)
