"""Find the captured sessions of a project, or one session by its id."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.sessions.log import Logs
from agent_memory_blocks.sessions.reader import read_header, read_session
from agent_memory_blocks.sessions.turns import Session


class Sessions(NamedTuple):
    """The captured sessions, as seen from one project."""

    logs: Logs
    is_this_project: Callable[[str, str], bool]
    """Tells whether the project path and project id in a log's header belong to this project."""

    def log_files(self, since: float = 0) -> Iterator[Path]:
        """The logs of this project, newest first. Logs that are past the age or size limit are deleted beforehand."""
        self.logs.prune()
        for path in self.logs.newest_first(since):
            header = read_header(path)
            if header.id and self.is_this_project(header.project, header.project_id):
                yield path

    def newest_first(self, since: float = 0) -> Iterator[Session]:
        """The sessions of this project in which anything happened, at or after the timestamp `since`."""
        return (session for session in map(read_session, self.log_files(since)) if session.turns)

    def logs_by_id(self) -> dict[str, Path]:
        """The log of each session in any project. Of two with one id, the newer."""
        return {read_header(path).id: path for path in reversed(self.logs.newest_first())}

    def find_log(self, name: str) -> Path:
        """The log of a session in any project. `name` is the session's id, the start of it, or a turn's id."""
        wanted = name.strip().partition("#")[0]
        logs = self.logs_by_id()
        matches = (
            [logs[wanted]] if wanted in logs else [logs[each] for each in logs if wanted and each.startswith(wanted)]
        )
        if len(matches) != 1:
            problem = "Several sessions have" if matches else "No session has"
            raise Refused(f"{problem} the id {quoted(name, 70)}. sessionHistory lists them.")
        return matches[0]
