"""The tool that shows the conversation behind a commit."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import fenced, quoted
from agent_memory_blocks.sessions.commits import GitCommit, look_up
from agent_memory_blocks.sessions.reader import read_session
from agent_memory_blocks.sessions.turns import Commit, Session, Turn
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Record, Result, Tool
from agent_memory_blocks.tools.journal import Line
from agent_memory_blocks.tools.session_models import MAX_TURN_CHARS, Limit, SessionInfo, TurnInfo

_MAX_TURNS_PER_COMMIT = 6
_FULL_HASH_CHARS = 40
_SHORT_HASH_CHARS = 7


class LinkedCommit(Record):
    """A git commit, with the session that made it."""

    hash: str
    subject: str
    session: SessionInfo
    turns: list[TurnInfo]
    """The last few turns that led up to the commit, going no further back than the session's previous commit."""

    @property
    def heading(self) -> str:
        return f"{self.hash[:10]} {quoted(self.subject)} from {self.session.heading}"


class Commits(Result):
    """The matching commits that captured sessions made, newest first."""

    commits: list[LinkedCommit]

    def summary(self) -> str:
        if len(self.commits) == 1:
            (commit,) = self.commits
            return f"{commit.heading}\n" + fenced("\n\n".join(turn.as_text(MAX_TURN_CHARS) for turn in commit.turns))
        lines = []
        for commit in self.commits:
            prompt = next((turn.prompt for turn in commit.turns if turn.prompt), "")
            lines.append(f"{commit.heading}\n  asked: {quoted(prompt)}" if prompt else commit.heading)
        return "\n".join(lines) or "No session is linked. `agent-memory install git` links every commit from now on."


def _commits_with_turns(session: Session) -> list[tuple[Commit, list[Turn]]]:
    """Each commit that the session made, with the last few turns that led up to it."""
    commits = []
    start = 0
    for index, turn in enumerate(session.turns):
        commits += [(commit, session.turns[start : index + 1][-_MAX_TURNS_PER_COMMIT:]) for commit in turn.commits]
        if turn.commits:
            start = index + 1
    return commits


def _is_same_commit(recorded: Commit, git_commit: GitCommit, session: Session) -> bool:
    """Whether a commit recorded in the session is this git commit.

    A rebase changes the hash but keeps the subject and the author time, so a match on those counts too.
    """
    is_during_session = session.started - 2 <= git_commit.time <= session.updated + 2
    return git_commit.hash.startswith(recorded.hash) or (is_during_session and recorded.subject == git_commit.subject)


def _may_have(log: Path, commit: GitCommit) -> bool:
    """Whether a log has the start of the hash, or the subject's longest run of plain text. Parsing it would be slow."""
    plain = max(re.findall("[A-Za-z0-9 ]*", commit.subject), key=len).strip()
    try:
        data = log.read_bytes()
    except OSError:
        return False
    return commit.hash[:_SHORT_HASH_CHARS].encode() in data or plain.encode() in data


class CommitContext(Tool):
    """The conversation behind a git commit. With no commit, list those that sessions made."""

    command = "commit context"
    positional = "commit"
    effect = "reads"
    settings_section = None
    commit: Line | None = None
    limit: Limit = 10

    @classmethod
    def arguments_for_server(cls, store: Store, arguments: object) -> object:
        """Resolve the commit to a hash here, because a name such as HEAD means another commit in the server's clone."""
        if not (isinstance(arguments, dict) and isinstance(arguments.get("commit"), str)):
            return arguments
        commit = look_up(store.project.top, arguments["commit"])
        return arguments | {"commit": commit.hash} if commit else arguments

    def run(self, store: Store) -> Commits:
        git_commit = look_up(store.project.top, self.commit.strip()) if self.commit else None
        matches = list(itertools.islice(self._matching_commits(store, git_commit), self.limit))
        if self.commit and not git_commit and not matches:
            # A client sends the full hash, and the server's clone may not have that commit yet.
            may_be_clients_commit = store.mode == "server" and len(self.commit) >= _FULL_HASH_CHARS
            if not may_be_clients_commit:
                raise Refused(f"Git knows no commit {quoted(self.commit, 70)} here. Give a hash, a branch or HEAD.")
        same_hash = [match for match in matches if git_commit and git_commit.hash.startswith(match.hash)]
        return Commits(commits=same_hash or matches)

    def _matching_commits(self, store: Store, git_commit: GitCommit | None) -> Iterator[LinkedCommit]:
        """The recorded commits that match, newest first. Without `git_commit`, the argument is a prefix of a hash."""
        logs = (path for path in store.sessions.log_files() if not git_commit or _may_have(path, git_commit))
        for session in map(read_session, logs):
            for commit, turns in reversed(_commits_with_turns(session)):
                if git_commit:
                    is_match = _is_same_commit(commit, git_commit, session)
                else:
                    is_match = commit.hash.startswith(self.commit or "")
                if is_match:
                    yield LinkedCommit(
                        hash=commit.hash,
                        subject=commit.subject,
                        session=SessionInfo.of(session),
                        turns=list(map(TurnInfo.of, turns)),
                    )
