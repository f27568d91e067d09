"""Find the project that an event belongs to. A session keeps its project wherever its shell goes."""

from __future__ import annotations

import contextlib
import os

from agent_memory_blocks.base.environment import variable
from agent_memory_blocks.base.files.write import read_json, write_json
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.project import Project, locate
from agent_memory_blocks.hosts.event import UNKNOWN_SESSION, Event
from agent_memory_blocks.hosts.host import Host


def project_of(paths: Paths, host: Host, event: Event, folder: str) -> Project:
    """The project in which the event's session started. `folder` is where the event happened.

    If the session has moved to another worktree of the same repository, that is the working tree in use.
    """
    here = locate(folder)
    record = paths.context_file(f"{event.host}:{event.session}").with_suffix(".start")
    is_new = event.kind == "start" and event.detail in ("", "startup")
    start = folder if is_new else str(read_json(record).get("folder") or variable(host.project_variable) or folder)
    if event.kind == "start" and event.session != UNKNOWN_SESSION:
        with contextlib.suppress(OSError):
            write_json(record, {"folder": os.path.abspath(start)}, durable=False)
    if start == folder or not os.path.isdir(start):
        return here
    project = locate(start)
    if project.checkout and here.checkout and project.checkout.common_dir == here.checkout.common_dir:
        return Project(project.root, here.checkout)
    return project
