"""Find the lines that a user or a template adds to requests on any subject."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from agent_memory_blocks.base.error_lines import error_lines
from agent_memory_blocks.context.subject import is_routine, subject_words
from agent_memory_blocks.recall.content import ContentReader, Outcome
from agent_memory_blocks.search.query import Hit

_MIN_SESSIONS = 2
# A task was about a line, such as a pasted report, if its outcome has this share of the line's subject words.
_DISCUSSED_SHARE = 0.5


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text.splitlines()}


def without_boilerplate(text: str, hits: Iterable[Hit], reader: ContentReader) -> str:
    """A prompt without the lines that earlier requests had word for word, although they were about something else."""
    lines = {line for line in _lines(text) if subject_words(line) and not error_lines(line)}
    if len(lines) < 2:
        return text
    sessions_by_line = defaultdict(set)
    for content in map(reader.content_of, hits):
        if not isinstance(content, Outcome):
            continue
        old_lines = _lines(content.task.opening)
        if not lines & old_lines or is_routine("\n".join(sorted(old_lines - lines))):
            continue
        discussed = subject_words(content.text)
        for line in lines & old_lines:
            words = subject_words(line)
            if len(words & discussed) < _DISCUSSED_SHARE * len(words):
                sessions_by_line[line].add(content.hit.file)
    return "".join(
        line for line in text.splitlines(keepends=True) if len(sessions_by_line[line.strip()]) < _MIN_SESSIONS
    )
