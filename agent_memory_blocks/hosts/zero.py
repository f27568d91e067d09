"""Zero."""

from __future__ import annotations

import sys
from pathlib import Path

from agent_memory_blocks.base.paths import xdg
from agent_memory_blocks.hosts.event import Event, Output, Reply
from agent_memory_blocks.hosts.host import Host, folder_from


class Zero(Host):
    name = "zero"
    events = {"sessionStart": "start", "beforeTool": "call", "afterTool": "result", "sessionEnd": "end"}
    standing_via = "file"
    max_standing_file_bytes = 8_192
    takes_context_before_calls = False
    can_ask = False
    instruction_files = ("ZERO.md",)

    def user_folder(self) -> Path:
        config = xdg("XDG_CONFIG_HOME", ".config")
        return (folder_from("APPDATA", config) if sys.platform == "win32" else config) / "zero"

    def hooks_file(self, project: Path | None = None) -> Path:
        return self.folder(project) / "plugins/agent-memory/plugin.json"

    def standing_file(self) -> Path:
        return self.user_folder() / "ZERO.md"

    def render(self, event: Event, reply: Reply) -> Output:
        """The model is shown whatever the hook prints, and a status other than 0 blocks the tool call."""
        return Output(reply.reason, 1) if reply.verdict else Output(reply.context)


HOST = Zero()
