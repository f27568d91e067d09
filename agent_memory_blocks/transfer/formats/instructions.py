"""CLAUDE.md, AGENTS.md and their like: a block if it is short, else a note for each section."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base.files.marked_section import with_section
from agent_memory_blocks.hosts.registry import all_hosts
from agent_memory_blocks.records.block import DEFAULT_LIMIT, Scope
from agent_memory_blocks.records.markdown import document, facts
from agent_memory_blocks.transfer.items import Found, ImportedItem, ImportSource, Skipped, changed

NAME = "instructions"
_FILES = {"agents.md", *(name.lower() for host in all_hosts() for name in host.instruction_files)}


def _files(source: ImportSource) -> list[Path]:
    paths = sorted(source.path.iterdir()) if source.path.is_dir() else [source.path]
    return [path for path in paths if path.name.lower() in _FILES]


def detect(source: ImportSource) -> bool:
    return bool(_files(source))


def prose(path: Path, body: str, scope: Scope) -> Found:
    """What another tool kept in every prompt. All of a long file would crowd out our other blocks."""
    if len(body) <= DEFAULT_LIMIT:
        yield ImportedItem(
            "block", path.name, path.name, body, changed(path), {"description": f"From {path.name}"}, scope
        )
        return
    lines = body.split("\n")
    starts = sorted(
        {0, *(fact.start for fact in facts.split(body) if fact.kind == "heading" and not fact.text.startswith("###"))}
    )
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        title = lines[start].strip("# ") if lines[start].startswith("#") else path.name
        if text := document.tidy("\n".join(lines[start + (title != path.name) : end])):
            yield ImportedItem("note", f"{path.name}#{title}", title, text, changed(path), {"type": "project"}, scope)


def read(source: ImportSource) -> Found:
    for item in source.documents(_files(source)):
        if isinstance(item, Skipped):
            yield item
            continue
        path, parsed = item
        is_users = path.resolve().parent in [
            Path.home().resolve(),
            *(host.user_folder().resolve() for host in all_hosts()),
        ]
        yield from prose(path, document.tidy(with_section(parsed.body, None)), "global" if is_users else "project")
