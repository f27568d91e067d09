"""Codex CLI: hooks in a file of their own, an MCP server in its TOML, and skills."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.launch import MODULE
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.install.hook_installer import TIMEOUT_SECONDS, Entry, HookInstaller
from agent_memory_blocks.install.plan import Plan, get_nested, text_or_empty
from agent_memory_blocks.install.shell_line import command_line
from agent_memory_blocks.records.notes import note_folder_variables

# Codex passes almost none of its environment to an MCP server. Without these variables, the server could use a
# different store than the hooks do.
_FORWARDED_VARIABLES = (
    *("AGENT_MEMORY_HOME", "AGENT_MEMORY_CAPTURE", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
    *("AGENT_MEMORY_URL", "AGENT_MEMORY_TOKEN", *note_folder_variables()),
    *("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT", "OPENAI_API_KEY"),
)
_APPROVAL_ADVICE = (
    "Start `codex` once and trust the hooks when it asks. Until then `codex exec` skips them without a word."
)
_KINDS_WITH_CONTEXT = ("start", "prompt", "call", "result", "subagent_start")
_END_TIMEOUT_SECONDS = 3
# By default Codex waits one second for an MCP server to start. Tools that arrive later miss the first request, and
# then invalidate the prompt cache.
_STARTUP_WAIT_LINE = "mcp_optional_startup_grace_ms = 5000 # for agent-memory"


def _comparable(hook_key: str) -> str:
    """Codex writes an event's name in snake case in its keys."""
    return hook_key.replace("_", "").lower()


class CodexInstaller(HookInstaller):
    name = "codex"
    program = "codex"
    command_form = "skills"
    allows_comments = False

    def hook_entry(self, kind: str, command: list[str]) -> Entry:
        timeout = _END_TIMEOUT_SECONDS if kind == "end" else TIMEOUT_SECONDS
        # Codex carries on after a hook that cannot start, and would ask the user to trust a changed line again.
        entry = {"type": "command", "command": command_line(command, fails_open=False), "timeout": timeout}
        return entry | ({"additionalContextLimit": 0} if kind in _KINDS_WITH_CONTEXT else {})

    def server_entry(self) -> Entry:
        settings = self.setup.store.settings
        keys = filter(None, [settings.search.api_key_env, settings.summaries.api_key_env])
        variables = list(dict.fromkeys([*_FORWARDED_VARIABLES, *keys]))
        return super().server_entry() | {"env_vars": variables, "default_tools_approval_mode": "approve"}

    @property
    def server_file(self) -> Path:
        return self.folder / "config.toml"

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        with plan.edit_json(self.file, "hooks") as settings:
            self.put_hooks(settings, wanted=wanted)
        try:
            self._plan_server(plan, wanted=wanted and self.setup.mcp)
        except (ValueError, TypeError, RecursionError) as error:
            raise plan.refusal(self.server_file, f"it cannot be understood ({error})") from None
        if wanted and (self.file in plan.changes or not self._is_approved()):
            trust = " It also asks you to trust this folder." if self.setup.project else ""
            plan.notes.append(_APPROVAL_ADVICE + trust)
        if not wanted and self._our_keys() & self._approvals():
            plan.notes.append(f"Codex's record that you trusted the hooks stays in {self._user_config} (hooks.state).")

    def _plan_server(self, plan: Plan, *, wanted: bool) -> None:
        """Plan to add, update or remove our MCP server in config.toml, keeping the rest of the file as it is."""
        import tomlkit  # only this host needs it

        text = plan.read(self.server_file)
        document = tomlkit.parse(text)
        existing = get_nested(document.unwrap(), ("mcp_servers", APP), {})
        if wanted and existing | self.server_entry() != existing:
            servers = document.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
            if APP in servers:
                servers[APP].update(self.server_entry())
            else:
                entry = tomlkit.inline_table() if isinstance(servers, tomlkit.items.InlineTable) else tomlkit.table()
                entry.update(self.server_entry())
                servers[APP] = entry
        elif not wanted and MODULE in str(existing):
            del document["mcp_servers"][APP]
        else:
            return
        changed = tomlkit.dumps(document).rstrip("\r\n")
        # The line goes at the top of the file, because further down it would belong to a table.
        changed = re.sub(rf"{re.escape(_STARTUP_WAIT_LINE)}(\r?\n|$)", "", changed)
        if wanted and _STARTUP_WAIT_LINE.split()[0] not in changed:
            changed = f"{_STARTUP_WAIT_LINE}\n{changed}"
        changed = re.sub(r"\r?\n", "\r\n", changed + "\n") if "\r\n" in text else changed + "\n"
        tomlkit.parse(changed)  # raises if the result is not valid TOML
        plan.write(self.server_file, changed if changed.strip() else None, "MCP server, with its tools approved")

    @property
    def _user_config(self) -> Path:
        return self.host.user_folder() / "config.toml"

    def _approvals(self) -> set[str]:
        """The keys of the hooks that the user has trusted, as Codex's config records them."""
        import tomllib

        with contextlib.suppress(ValueError):
            state = get_nested(tomllib.loads(text_or_empty(self._user_config)), ("hooks", "state"), {})
            return set(map(_comparable, state))
        return set()

    def _our_keys(self) -> set[str]:
        return {_comparable(f"{self.file}:{event}:{group}:{at}") for event, group, at, _ in self._installed_hooks()}

    def _is_approved(self) -> bool:
        return self._our_keys() <= self._approvals()

    def warnings(self) -> Iterator[Check]:
        yield from super().warnings()
        if not self._is_approved():
            yield Check(self.name, "warn", "Codex has not been told to trust our hooks.", _APPROVAL_ADVICE)


INSTALLER = CodexInstaller
