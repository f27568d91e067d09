"""OpenCode 1 and 2: one plugin file, which brings the tools, the context and the commands."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.files import jsonc
from agent_memory_blocks.base.paths import xdg
from agent_memory_blocks.install.installer import Installer, run_for_json
from agent_memory_blocks.install.plan import Plan, text_or_empty

_MARK = "// agent-memory plugin for OpenCode"
# The line of opencode.js into which the installer writes this machine's command and paths.
_INSTALLED_LINE = re.compile(r"^const INSTALLED = (\{.*\})$", re.MULTILINE)
_OLDER_PLUGIN_NAME = re.compile(r"opencode-agent-memory|(?:^|[/\\])agent-memory[\w-]*(?:\.[jt]s)?$")


class OpenCodeInstaller(Installer):
    name = "opencode"
    program = "opencode"

    @property
    def _config_folder(self) -> Path:
        return self.host.user_folder()

    def _plugin_source(self) -> str:
        template = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        installed = {"command": self.command("opencode-bridge"), "faults": str(self.paths.faults)}
        if self.setup.project:
            # A project's plugin does nothing if the user's plugin is installed too.
            installed["unless"] = str(self.host.hooks_file())
        return _INSTALLED_LINE.sub(lambda _: f"const INSTALLED = {json.dumps(installed)}", template)

    def is_present(self) -> bool:
        # The config folder alone is no sign of OpenCode, because our store lives there whichever host is used.
        signs = [
            *self._config_folder.glob("opencode.json*"),
            self._config_folder / "config.json",
            self._config_folder / "plugins",
        ]
        signs += [xdg("XDG_DATA_HOME", ".local/share") / "opencode", Path.home() / ".opencode" / "bin"]
        return shutil.which("opencode") is not None or any(sign.exists() for sign in signs)

    def plan_wiring(self, plan: Plan, *, wanted: bool) -> None:
        if text_or_empty(self.file).startswith(_MARK) or not self.file.exists():
            plan.write(self.file, self._plugin_source() if wanted else None, "plugin")
        elif wanted:
            raise Refused(f"{self.file} is not our plugin, so it was left alone. Move it away and try again.")
        plan.notes += [f"{check.detail} {check.fix}" for check in self.conflicting_plugins() if wanted]

    def hooks_respond(self) -> bool:
        installed = _INSTALLED_LINE.search(text_or_empty(self.file))
        reply = run_for_json(json.loads(installed[1])["command"], '{"op": "describe"}\n') if installed else None
        return isinstance(reply, dict) and "result" in reply

    def conflicting_plugins(self) -> Iterator[Check]:
        """Warn of older memory plugins. They register the same tools, repeat the blocks, and write without a lock."""
        root = self.setup.store.project.root
        extra = [Path(custom)] if (custom := os.environ.get("OPENCODE_CONFIG_DIR")) else []
        folders = dict.fromkeys([self._config_folder, Path.home() / ".opencode", root / ".opencode", *extra])
        configs = [folder / name for folder in (*folders, root) for name in ("opencode.json", "opencode.jsonc")]
        for path in dict.fromkeys([*configs, self._config_folder / "config.json"]):
            with contextlib.suppress(ValueError, AttributeError, TypeError):
                config = jsonc.loads(text_or_empty(path))
                for entry in [*config.get("plugin", []), *config.get("plugins", [])]:
                    if _OLDER_PLUGIN_NAME.search(name := str(entry[0] if isinstance(entry, list) and entry else entry)):
                        yield _older_plugin_warning(
                            name, f"Remove it from the plugin list in {path}; your memories stay."
                        )
        for path in (path for folder in folders for path in sorted(folder.glob("plugin*/*.[jt]s"))):
            source = text_or_empty(path)
            if not source.startswith(_MARK) and (
                _OLDER_PLUGIN_NAME.search(path.name) or "opencode-agent-memory" in source
            ):
                yield _older_plugin_warning(path.name, f"Move {path} out of that folder; your memories stay.")


def _older_plugin_warning(name: str, fix: str) -> Check:
    return Check("older plugin", "warn", f"{name} is still active, so memory would reach the prompt twice.", fix)


INSTALLER = OpenCodeInstaller
