"""A session as one row of a list."""

from __future__ import annotations

import functools
from pathlib import Path

from agent_memory_blocks.base.files.write import fingerprint
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.servers.http.viewer.common import Json, as_json
from agent_memory_blocks.sessions.parsed_logs import parsed_log
from agent_memory_blocks.sessions.reader import may_have_turns
from agent_memory_blocks.tools.session_models import SessionInfo

_MAX_CACHED = 5_000
_TITLE_CHARS = 140
# A first line of this length says enough by itself.
_MIN_HEADLINE_CHARS = 40


def headline(prompt: str) -> str:
    """A prompt on one line. Many are whole plans, of which the heading says most."""
    first = prompt.strip().partition("\n")[0]
    is_enough = first.startswith("# ") or len(first) >= _MIN_HEADLINE_CHARS
    return one_line(first.removeprefix("# ") if is_enough else prompt, _TITLE_CHARS)


# In these two, the fingerprint is only a key of the cache.
@functools.lru_cache(_MAX_CACHED)
def _has_turns(path: Path, its_fingerprint: int | None) -> bool:
    return may_have_turns(path)


@functools.lru_cache(_MAX_CACHED)
def _row(path: Path, its_fingerprint: int | None) -> Json:
    session = parsed_log(path).session
    return as_json(SessionInfo.of(session)) | {"title": headline(session.goal) or session.id}


def has_turns(path: Path) -> bool:
    return _has_turns(path, fingerprint(path))


def session_row(path: Path) -> Json:
    return _row(path, fingerprint(path))
