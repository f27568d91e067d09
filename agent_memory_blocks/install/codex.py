"""Codex CLI: hooks in a file of their own, an MCP server in its TOML, and skills."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.launch import MODULE
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry, HookInstaller, command_line
from agent_memory_blocks.install.plan import Plan, get, text_of
from agent_memory_blocks.records.notes import note_folder_variables

# A server gets almost none of the environment. Without these, it could use another store than the hooks do.
_VARIABLES = (
    *("AGENT_MEMORY_HOME", "AGENT_MEMORY_CAPTURE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
    *("AGENT_MEMORY_URL", "AGENT_MEMORY_TOKEN", *note_folder_variables()),
    *("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT", "OPENAI_API_KEY"),
)
_APPROVE = "Start `codex` once and trust the hooks when it asks. Until then `codex exec` skips them without a word."
_TAKES_CONTEXT = ("start", "prompt", "call", "result", "subagent_start")
_END_SECONDS = 3
# It waits one second for a server by default. Tools that come later miss the first request, and break the cache.
_GRACE = "mcp_optional_startup_grace_ms = 5000 # for agent-memory"


class CodexInstaller(HookInstaller):
    name = "codex"
    program = "codex"
    command_form = "skills"
    allows_comments = False

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        timeout = _END_SECONDS if kind == "end" else TIMEOUT_SECONDS
        handler = {"type": "command", "command": command_line(command), "timeout": timeout}
        return handler | ({"additionalContextLimit": 0} if kind in _TAKES_CONTEXT else {})

    def server_entry(self) -> Entry:
        settings = self.setup.store.settings
        keys = filter(None, [settings.search.api_key_env, settings.summaries.api_key_env])
        variables = list(dict.fromkeys([*_VARIABLES, *keys]))
        return super().server_entry() | {"env_vars": variables, "default_tools_approval_mode": "approve"}

    @property
    def server_file(self) -> Path:
        return self.folder / "config.toml"

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with plan.json(self.file, "hooks") as settings:
            self.put_hooks(settings, wanted=wanted)
        try:
            self._wire_server(plan, wanted=wanted and self.setup.mcp)
        except (ValueError, TypeError, RecursionError) as error:
            raise plan.refusal(self.server_file, f"it cannot be understood ({error})") from None
        if wanted and (self.file in plan.changes or not self._is_approved()):
            plan.notes.append(_APPROVE + " It also asks you to trust this folder." * bool(self.setup.project))

    def _wire_server(self, plan: Plan, *, wanted: bool) -> None:
        import tomlkit  # only this host needs it

        text = plan.read(self.server_file)
        document = tomlkit.parse(text)
        present = get(document.unwrap(), ("mcp_servers", APP), {})
        if wanted and present | self.server_entry() != present:
            servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
            if APP in servers:
                servers[APP].update(self.server_entry())
            else:
                entry = tomlkit.inline_table() if isinstance(servers, tomlkit.items.InlineTable) else tomlkit.table()
                entry.update(self.server_entry())
                servers[APP] = entry
        elif not wanted and MODULE in str(present):
            del document["mcp_servers"][APP]
        else:
            return
        changed = tomlkit.dumps(document).rstrip("\r\n")
        # At the top, where no table has begun.
        changed = re.sub(rf"{re.escape(_GRACE)}(\r?\n|$)", "", changed)
        if wanted and _GRACE.split()[0] not in changed:
            changed = f"{_GRACE}\n{changed}"
        changed = re.sub(r"\r?\n", "\r\n", changed + "\n") if "\r\n" in text else changed + "\n"
        tomlkit.parse(changed)
        plan.write(self.server_file, changed if changed.strip() else None, "MCP server, with its tools approved")

    def _is_approved(self) -> bool:
        import tomllib

        with contextlib.suppress(ValueError):
            state = get(tomllib.loads(text_of(self.host.user_folder() / "config.toml")), ("hooks", "state"), {})
            known = {key.replace("_", "").lower() for key in state}
            ours = (f"{self.file}:{event}:{group}:{at}" for event, group, at, _ in self._installed())
            return all(key.replace("_", "").lower() in known for key in ours)
        return False

    def warnings(self) -> Iterator[Check]:
        yield from super().warnings()
        if not self._is_approved():
            yield Check(self.name, "warn", "Codex has not been told to trust our hooks.", _APPROVE)


INSTALLER = CodexInstaller
