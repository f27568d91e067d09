"""The repository as a plugin marketplace for Claude Code and ZCode, made from what `install` writes."""

from __future__ import annotations

import json
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import features_named
from agent_memory_blocks.install.command_files import MARK, prompt_files
from agent_memory_blocks.install.hook_installer import HookInstaller
from agent_memory_blocks.install.installer import Setup
from agent_memory_blocks.install.registry import INSTALLERS
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.registry import TOOLS

_NAME = "agent-memory-blocks"
_ABOUT = "Memory for coding agents: blocks in the prompt, a journal, and sessions that any agent can take over."


def marketplace_files(store: Store) -> dict[str, str]:
    """By their paths in the repository."""
    plugin = {"name": APP, "version": __version__, "description": _ABOUT}
    market = {"name": _NAME, "description": _ABOUT, "plugins": [plugin | {"source": "./plugin"}]}
    found: dict[str, Any] = {
        ".claude-plugin/marketplace.json": market | {"owner": {"name": _NAME}},
        "marketplace.json": market,
    }
    for installer in INSTALLERS.values():
        if not (issubclass(installer, HookInstaller) and installer.plugin_folder):
            continue
        host = installer(Setup(store, as_plugin=True))
        # Not hooks/hooks.json, which both hosts would load: each has its own events.
        found[f"plugin/hooks/{host.name}.json"] = {"hooks": host.groups()}
        parts = {"hooks": f"./hooks/{host.name}.json", "mcpServers": {"memory": host.server_entry()}}
        found[f"plugin/{host.plugin_folder}/plugin.json"] = (
            plugin | {"author": {"name": _NAME}, "license": "MIT"} | parts
        )
    prompts = prompt_files(features_named([*TOOLS, "global"]), "markdown")
    note = "# Made by scripts/reference.py from commands/ and guidance/."
    files = {name: json.dumps(value, indent=2) + "\n" for name, value in found.items()}
    return files | {f"plugin/{name}": text.replace(MARK, note) for name, text in prompts.items()}
