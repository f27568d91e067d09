"""Generate the files that make this repository a plugin marketplace for Claude Code and ZCode."""

from __future__ import annotations

import json
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.briefing import features_from_names
from agent_memory_blocks.install.command_files import MARK, prompt_files
from agent_memory_blocks.install.hook_installer import HookInstaller
from agent_memory_blocks.install.installer import Setup
from agent_memory_blocks.install.registry import INSTALLERS
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.registry import DEFAULT_TOOLS

_NAME = "agent-memory-blocks"
_DESCRIPTION = "Memory for coding agents: blocks in the prompt, a journal, and sessions that any agent can take over."


def marketplace_files(store: Store) -> dict[str, str]:
    """The texts of the files, by their paths in the repository. They are built from what `install` writes."""
    plugin = {"name": APP, "version": __version__, "description": _DESCRIPTION}
    marketplace = {"name": _NAME, "description": _DESCRIPTION, "plugins": [plugin | {"source": "./plugin"}]}
    json_files: dict[str, Any] = {
        ".claude-plugin/marketplace.json": marketplace | {"owner": {"name": _NAME}},
        "marketplace.json": marketplace,
    }
    for installer_class in INSTALLERS.values():
        if not (issubclass(installer_class, HookInstaller) and installer_class.plugin_folder):
            continue
        installer = installer_class(Setup(store, as_plugin=True))
        # Each host has its own events, so the file is not called hooks/hooks.json, which both hosts would load.
        json_files[f"plugin/hooks/{installer.name}.json"] = {"hooks": installer.hook_groups()}
        parts = {"hooks": f"./hooks/{installer.name}.json", "mcpServers": {"memory": installer.server_entry()}}
        json_files[f"plugin/{installer.plugin_folder}/plugin.json"] = (
            plugin | {"author": {"name": _NAME}, "license": "MIT"} | parts
        )
    prompts = prompt_files(features_from_names([*DEFAULT_TOOLS, "global"]), "markdown")
    note = "# Made by scripts/reference.py from commands/ and guidance/."
    files = {name: json.dumps(value, indent=2) + "\n" for name, value in json_files.items()}
    return files | {f"plugin/{name}": text.replace(MARK, note) for name, text in prompts.items()}
