"""Find past conversations, and tell their formats by their content. Only the start of each file is read."""

from __future__ import annotations

import codecs
import contextlib
import functools
import itertools
import os
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from agent_memory_blocks.hosts.event import safe_id
from agent_memory_blocks.transcripts import (
    claude_code,
    codex,
    copilot,
    cursor,
    gemini,
    opencode,
    opencode_database,
    qwen,
    skips,
    specstory,
)
from agent_memory_blocks.transcripts.fields import WrongType
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import ZSTD_MAGIC, read_lines, records_in
from agent_memory_blocks.transcripts.reader import Source
from agent_memory_blocks.transcripts.transcript import SkipCounts, Transcript

_FIRST_BYTES = 1_024
_MAX_LINES_AT_START = 1_000
_SKIPPED_FOLDERS = {".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules", "site-packages", "venv"}


class _File(NamedTuple):
    path: Path
    status: os.stat_result
    start: FileStart


def _first_bytes(path: Path) -> bytes:
    """Raises OSError, also for a pipe or a device, which would block."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError("not a regular file")
    with open(path, "rb") as file:
        return file.read(_FIRST_BYTES).removeprefix(codecs.BOM_UTF8).lstrip()


def _read_start(path: Path, first_bytes: bytes, skipped: SkipCounts) -> FileStart | None:
    """A file of no known format is counted, unless its host has left it without a conversation."""
    if specstory.is_start_of_file(first_bytes):
        return specstory.read_start(path)
    problems = SkipCounts()
    if first_bytes.startswith((b"{", ZSTD_MAGIC)) or path.suffix == ".jsonl":
        with contextlib.suppress(WrongType):
            if b'"projectHash"' in first_bytes and (start := gemini.read_start(path)):
                return start
            records = records_in(itertools.islice(read_lines(path, problems), _MAX_LINES_AT_START), problems)
            first = next(records, {})
            # Only the last of these may read past the first record of a file that is not its own.
            for read_start in (
                qwen.read_start,
                copilot.read_start,
                cursor.read_start,
                codex.read_start,
                claude_code.read_start,
            ):
                if start := read_start(path, itertools.chain([first], records)):
                    return start
            if claude_code.is_bookkeeping(first):
                return None
    if first_bytes:
        skipped[skips.DAMAGED_FILES if problems[skips.DAMAGED_FILES] else skips.UNKNOWN_FILES] += 1
    return None


def _recognize(paths: Iterable[Path], skipped: SkipCounts) -> tuple[list[_File], list[Path]]:
    """The files of conversations and subagents, and the databases."""
    files, databases = [], []
    for path in sorted(set(paths)):
        try:
            first_bytes = _first_bytes(path)
            if first_bytes.startswith(opencode_database.MAGIC) or opencode.is_named_as_usual(path):
                databases.append(path)
            elif start := _read_start(path, first_bytes, skipped):
                status = path.stat()
                source = start.source._replace(started=start.source.started or status.st_mtime)
                files.append(_File(path, status, start._replace(source=source)))
        except OSError:
            skipped[skips.UNREADABLE_FILES] += 1
    return files, databases


def _transcripts(files: list[_File], databases: list[Path], skipped: SkipCounts) -> Iterator[Transcript]:
    subagents: dict[str, Source] = {}
    files_below = defaultdict(list)
    for file in files:
        if file.start.parent:
            subagents |= dict.fromkeys(filter(None, (file.start.source.id, file.start.alias)), file.start.source)
            files_below[file.start.parent].append(file)
    for file in files:
        if not file.start.parent:
            source = file.start.source
            statuses = [each.status for each in (file, *files_below[source.id])]
            yield Transcript(
                host=source.host,
                session=safe_id(source.id),
                folder=source.folder,
                branch=file.start.branch,
                path=file.path,
                size=sum(status.st_size for status in statuses),
                started=source.started,
                updated=max(status.st_mtime for status in statuses),
                events=functools.partial(
                    file.start.reader.events_of, source, file.start.inner_subagent or subagents.get
                ),
            )
    for path in databases:
        yield from opencode.transcripts_in(path, skipped)


def _files_under(folder: Path, skipped: SkipCounts) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder, onerror=lambda _: skipped.update([skips.UNREADABLE_FILES])):
        folders[:] = [name for name in folders if name not in _SKIPPED_FOLDERS]
        yield from (Path(parent, name) for name in names)


def on_this_machine(skipped: SkipCounts) -> Iterator[Transcript]:
    """The conversations in the places where the hosts keep them."""
    paths: list[Path] = []
    for host in (claude_code, codex, gemini, opencode, qwen, copilot, cursor):
        try:
            paths.extend(host.usual_files())
        except OSError:
            skipped[skips.UNREADABLE_FILES] += 1
    yield from _transcripts(*_recognize(paths, skipped), skipped)


def at_path(path: Path, skipped: SkipCounts) -> Iterator[Transcript]:
    """The conversations in a file, or anywhere below a folder. If there are none, no file is counted as skipped."""
    path = Path(os.path.abspath(path))
    problems = SkipCounts()
    is_folder = os.path.isdir(path)
    files, databases = _recognize(_files_under(path, problems) if is_folder else [path], problems)
    if files and not is_folder:
        with contextlib.suppress(OSError):
            nearby, _ = _recognize(files[0].start.subagent_files(), SkipCounts())
            files += [file for file in nearby if file.start.parent]
    del problems[skips.UNKNOWN_FILES]
    for transcript in _transcripts(files, databases, skipped):
        skipped.update(problems)
        problems.clear()
        yield transcript
