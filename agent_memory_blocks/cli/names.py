"""The commands that are not tools: their names, where they are declared, and their panels in the help."""

from __future__ import annotations

_MACHINES_PANEL = "Other machines and tools"
# The modules of this package whose `app` is a group of commands, each with its panel in the help.
GROUPS = {"inbox": None, "rule": None, "team": None, "hub": None, "sync": _MACHINES_PANEL}
# The commands besides those and the tools, by their panel: the name of each, and its module and function.
_PANELS = {
    None: {"edit": "edit.edit", "view": "web.view"},
    "History": {
        "history": "history.history",
        "diff": "history.diff",
        "revert": "history.revert",
        "purge": "purge.purge",
    },
    "Upkeep": {"lint": "reports.lint", "stale": "reports.stale", "digest": "reports.digest", "eval": "reports.eval_"},
    _MACHINES_PANEL: {
        "import": "transfer.import_",
        "export": "transfer.export",
        "index-sessions": "transfer.index_sessions",
    },
    "For scripts and agents": {
        "call": "agents.call",
        "context": "agents.print_context",
        "mcp": "agents.mcp",
        "serve": "web.serve",
        "hook": "agents.hook",
        "opencode-bridge": "agents.opencode_bridge",
    },
    "Set-up": {
        "install": "setup.install",
        "init": "transfer.init",
        "uninstall": "setup.uninstall",
        "doctor": "setup.doctor",
        "reindex": "setup.reindex",
    },
}
COMMANDS = {name: (place, panel) for panel, places in _PANELS.items() for name, place in places.items()}
