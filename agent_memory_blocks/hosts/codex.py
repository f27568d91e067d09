"""Codex CLI."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.hosts.host import COMMON_EVENTS, LIFECYCLE_EVENTS, Host, folder_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_memory_blocks.hosts.payload import Payload


class Codex(Host):
    """Codex limits a hook's reply to about 10,000 bytes. Our installer lifts that limit, so none is declared here."""

    name = "codex"
    events = {**COMMON_EVENTS, **LIFECYCLE_EVENTS}
    keeps_context_on_resume = True
    can_ask = False
    reports_exit_status = False
    session_variable = "CODEX_THREAD_ID"
    mcp_session_key = "sessionId"

    def user_folder(self) -> Path:
        return folder_from("CODEX_HOME", Path.home() / ".codex")

    def hooks_file(self, project: Path | None = None) -> Path:
        return self.folder(project) / "hooks.json"

    def mcp_model(self, meta: Payload) -> object:
        turn = meta.get("x-codex-turn-metadata")
        return turn.get("model") if isinstance(turn, dict) else None


HOST = Codex()
