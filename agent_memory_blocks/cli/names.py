"""The commands that are not tools: their names, where they are declared, and their panels in the help."""

from __future__ import annotations

_MACHINES_PANEL = "Other machines and tools"
# The modules of this package whose `app` is a group of commands, each with its panel in the help.
GROUPS = {"inbox": None, "rule": None, "sync": _MACHINES_PANEL}
# The commands besides those and the tools, by their panel: the module and the function of each.
_PANELS = {
    None: ("edit.edit", "web.view"),
    "History": ("history.history", "history.diff", "history.revert", "purge.purge"),
    "Upkeep": ("reports.lint", "reports.stale", "reports.digest", "reports.eval_"),
    _MACHINES_PANEL: ("transfer.import_", "transfer.export", "transfer.index_sessions"),
    "For scripts and agents": (
        "agents.call",
        "agents.print_context",
        "agents.mcp",
        "web.serve",
        "agents.hook",
        "agents.opencode_bridge",
    ),
    "Set-up": ("setup.install", "transfer.init", "setup.uninstall", "setup.doctor", "setup.reindex"),
}


def _command_name(place: str) -> str:
    """`print_context` becomes `context`, `import_` becomes `import`, and `index_sessions` gets a hyphen."""
    return place.partition(".")[2].removeprefix("print_").rstrip("_").replace("_", "-")


COMMANDS = {_command_name(place): (place, panel) for panel, places in _PANELS.items() for place in places}
