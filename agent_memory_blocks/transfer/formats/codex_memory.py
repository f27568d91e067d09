"""Read Codex's memories folder, which is one for all projects.

What Codex gives to every conversation becomes global notes. What it learned in some folder becomes a journal entry of
that folder's project, whichever project the import runs in.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from agent_memory_blocks.base import dates
from agent_memory_blocks.base.project import locate
from agent_memory_blocks.hosts.codex import HOST
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.transfer.items import (
    ImportedItem,
    ImportSource,
    ReadResults,
    Skipped,
    journal_entry,
    modified_time,
)

NAME = "codex"
_PROFILE, _HANDBOOK, _SUMMARIES = "memory_summary.md", "MEMORY.md", "rollout_summaries"
# The profile's other section is an index of the rest, by project.
_GLOBAL_SECTIONS = ("user profile", "user preferences", "general tips")
_GROUP = re.compile(r"^# Task Group: *(.*)$", re.MULTILINE)
_SUMMARY_HEADER = re.compile(r"thread_id: .*\n(?:\w+: .*\n)+")
# Lists of a task's sources and keywords, which serve only Codex's own search.
_POINTERS = re.compile(r"^### (?:rollout_summary_files|keywords)\n(?:(?:- .*)?\n)*", re.MULTILINE)
_MAX_FILES_TO_DETECT = 5


def usual_folders() -> list[Path]:
    return [folder for name in ("memories", "memories_v2") if os.path.isdir(folder := HOST.user_folder() / name)]


def _files(source: ImportSource) -> list[Path]:
    """`raw_memories.md` is left out: the handbook is made from it."""
    folder = source.path
    if not folder.is_dir():
        return source.markdown_files()
    summaries = folder if folder.name == _SUMMARIES else folder / _SUMMARIES
    return [*filter(os.path.lexists, (folder / _PROFILE, folder / _HANDBOOK)), *sorted(summaries.glob("*.md"))]


def _is_codex_file(path: Path, body: str) -> bool:
    if path.name == _PROFILE:
        return "## user profile" in body.lower()
    return bool(_GROUP.search(body) if path.name == _HANDBOOK else _SUMMARY_HEADER.match(body))


def detect(source: ImportSource) -> bool:
    items = source.documents(_files(source)[:_MAX_FILES_TO_DETECT])
    return any(not isinstance(item, Skipped) and _is_codex_file(item[0], item[1].body) for item in items)


def _is_here(folder: str) -> bool:
    return os.path.isabs(folder) and os.path.isdir(folder)


def _entries(origin: str, title: str, body: str, folders: list[str], times: list[str]) -> ReadResults:
    """An entry for each project. A folder that is gone, or is another machine's, keeps its name."""
    absolute = [folder for folder in folders if re.match(r"/|\\\\|[A-Za-z]:[/\\]", folder)]
    projects = dict.fromkeys(str(locate(folder).root) if _is_here(folder) else folder for folder in absolute)
    if not projects:
        yield Skipped(origin, "it does not say which folder it belongs to")
    created = max(filter(None, map(dates.parse_time, times)), default=None)
    for project in projects:
        # An entry is recognized by its origin and its text.
        own_origin = f"{project} {origin}" if len(projects) > 1 else origin
        yield journal_entry(own_origin, title, body, created, [NAME], project)


def _read_profile(path: Path, body: str) -> ReadResults:
    _, *sections = re.split(r"(?m)^## +(.*)$", body)
    for title, text in zip(sections[::2], sections[1::2], strict=True):
        if title.strip().lower() in _GLOBAL_SECTIONS and text.strip():
            yield ImportedItem("note", f"{path.name}#{title}", title, text, modified_time(path), {"type": "user"})
        elif text.strip():
            yield Skipped(f"{path.name}#{title}", "only the profile, the preferences and the general tips are imported")


def _read_handbook(body: str) -> ReadResults:
    """A model words the folder that a group applies to. If that is no folder here, those of its sources count."""
    start, *groups = _GROUP.split(body)
    if any(facts.statements(start)):
        yield Skipped(f"the start of {_HANDBOOK}", "it is in no task group")
    for title, text in zip(groups[::2], groups[1::2], strict=True):
        named = "".join(re.findall(r"(?m)^applies_to: *cwd=([^;\n]*)", text)[:1])
        folders = [os.path.expanduser(each.strip("` ")) for each in re.split(r", | and | or ", named)]
        sources = re.findall(r"\(cwd=(.+?), rollout_path=", text)
        times = re.findall(r"\bupdated_at=([^,)\s]+)", text)
        content = document.tidy(_POINTERS.sub("", f"{text}\n"))
        yield from _entries(f"{_HANDBOOK}#{title}", title, content, list(filter(_is_here, folders)) or sources, times)


def _read_summary(name: str, body: str, header: str) -> ReadResults:
    fields = dict(line.split(": ", 1) for line in header.split("\n") if line)
    title, _, text = body.removeprefix(header).strip().partition("\n")
    if not title.startswith("# "):
        title, text = "", f"{title}\n{text}"
    yield from _entries(name, title[2:], text, [fields.get("cwd", "")], [fields.get("updated_at", "")])


def read(source: ImportSource) -> ReadResults:
    for item in source.documents(_files(source)):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        if not _is_codex_file(path, parsed.body):
            yield Skipped(source.name_of(path), "it is not in a form that Codex is known to write")
        elif path.name == _PROFILE:
            yield from _read_profile(path, parsed.body)
        elif header := _SUMMARY_HEADER.match(parsed.body):
            yield from _read_summary(path.name, parsed.body, header[0])
        else:
            yield from _read_handbook(parsed.body)
    yield from source.other_files(_files(source), "only the profile, the handbook and the summaries are imported")
