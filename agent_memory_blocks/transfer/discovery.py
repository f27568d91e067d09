"""Find the past conversations and the instruction and memory files of one project, or of every project."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.records import layout
from agent_memory_blocks.records.project_identity import KnownProjects
from agent_memory_blocks.store import Store
from agent_memory_blocks.transcripts import find, specstory
from agent_memory_blocks.transcripts.transcript import SkipCounts
from agent_memory_blocks.transfer.conversations import Conversation
from agent_memory_blocks.transfer.items import Skipped
from agent_memory_blocks.transfer.memory_files import import_found, project_files, user_files
from agent_memory_blocks.transfer.project_finder import ProjectFinder


class ProjectSources:
    """What there is for one project, in any of its clones and worktrees."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.conversations: list[Conversation] = []
        self.files: list[Path] = []

    @property
    def exists(self) -> bool:
        return self.store.project.root.is_absolute() and os.path.isdir(self.store.project.root)


def _saved_in_project(store: Store, skipped: SkipCounts) -> Iterator[Conversation]:
    """SpecStory's folder may have come with a clone, so only its own files count, and no link out of it."""
    for root in dict.fromkeys([store.project.root, store.project.top]):
        folder = root / specstory.FOLDER
        for transcript in find.at_path(folder, skipped) if os.path.isdir(folder) and not folder.is_symlink() else ():
            if transcript.path.suffix == ".md" and transcript.path.resolve().is_relative_to(folder):
                yield Conversation(transcript, store)


def find_conversations(store: Store, skipped: SkipCounts, *, every_project: bool) -> tuple[list[ProjectSources], int]:
    """The sources of each project, this one first, and how many conversations of other projects are left out."""
    finder = ProjectFinder(store)
    by_root = {store.project.root: ProjectSources(store)}

    def sources_of(other: Store) -> ProjectSources:
        root = (store if finder.is_this_project(other) else other).project.root
        return by_root.setdefault(root, ProjectSources(other))

    elsewhere = 0
    for transcript in find.on_this_machine(skipped):
        owner = finder.store_for(transcript.folder)
        if not transcript.folder:
            skipped["conversations that name no folder"] += 1
        elif every_project or finder.is_this_project(owner):
            sources_of(owner).conversations.append(Conversation(transcript, owner))
        else:
            elsewhere += 1
    if every_project:
        for project, _ in layout.projects(store.paths, KnownProjects(store.paths.known_projects, save=False)):
            sources_of(finder.store_for(str(project.root)))
    for sources in (sources for sources in by_root.values() if sources.exists):
        sources.conversations += _saved_in_project(sources.store, skipped)
    return list(by_root.values()), elsewhere


def add_new_files(projects: list[ProjectSources], *, every_project: bool) -> list[Skipped]:
    """Give each project the files that hold anything that it lacks. The user's own go with the first.

    Returns what would be skipped of the other files.
    """
    skipped = []
    for sources in (sources for sources in projects if sources.exists):
        for path in (*project_files(sources.store), *(user_files() if sources is projects[0] else ())):
            report = import_found(sources.store, path, every_project=every_project, dry_run=True)
            if report.added:
                sources.files.append(path)
            else:
                skipped += report.skipped
    return skipped
