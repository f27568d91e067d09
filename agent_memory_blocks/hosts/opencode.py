"""OpenCode 1 and 2: one plugin file, which brings the tools, the context and the commands."""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from agent_memory_blocks.base import jsonc
from agent_memory_blocks.base.decoding import decode, read_bytes
from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files import write_atomic
from agent_memory_blocks.base.paths import xdg
from agent_memory_blocks.base.project import locate
from agent_memory_blocks.hosts.host import Host, our_command
from agent_memory_blocks.upkeep.doctor import Check

_MARK = "// agent-memory plugin for OpenCode"
_INSTALLED = re.compile(r"^const INSTALLED = (\{.*\})$", re.MULTILINE)
_OLDER = re.compile(r"opencode-agent-memory|(?:^|[/\\])agent-memory[\w-]*(?:\.[jt]s)?$")
_REINSTALL = "Run `agent-memory install opencode`."
_PROBE_SECONDS = 30


def _text(path: Path) -> str:
    try:
        return decode(read_bytes(path) or b"")[0]
    except Unreadable:
        return ""


class OpenCode(Host):
    @property
    def _config(self) -> Path:
        return xdg("XDG_CONFIG_HOME", ".config") / "opencode"

    @property
    def _plugin(self) -> Path:
        return self._config / "plugins" / "agent-memory-blocks.js"

    def _source(self) -> str:
        template = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        installed = json.dumps({"command": our_command("opencode-bridge"), "faults": str(self.paths.faults)})
        return _INSTALLED.sub(lambda _: f"const INSTALLED = {installed}", template)

    def is_present(self) -> bool:
        # The config folder alone says nothing: the store lives there whichever host is used.
        signs = [*self._config.glob("opencode.json*"), self._config / "config.json", self._config / "plugins"]
        signs += [xdg("XDG_DATA_HOME", ".local/share") / "opencode", Path.home() / ".opencode" / "bin"]
        return shutil.which("opencode") is not None or any(sign.exists() for sign in signs)

    def install(self) -> list[str]:
        present, wanted = _text(self._plugin), self._source()
        if self._plugin.exists() and not present.startswith(_MARK):
            raise Refused(f"{self._plugin} is not our plugin, so it was left alone. Move it away and try again.")
        if present == wanted:
            said = f"opencode: {self._plugin} is up to date."
        else:
            write_atomic(self._plugin, wanted.encode("utf-8"))
            said = f"opencode: wrote {self._plugin}. Restart OpenCode to load it."
        return [said, *(f"opencode: {check.detail} {check.fix}" for check in self._older_plugins())]

    def uninstall(self) -> list[str]:
        if not _text(self._plugin).startswith(_MARK):
            return ["opencode: nothing to remove."]
        self._plugin.unlink()
        return [f"opencode: removed {self._plugin}."]

    def checks(self) -> Iterator[Check]:
        source = _text(self._plugin)
        if installed := _INSTALLED.search(source):
            yield self._probe(installed[1], current=_INSTALLED.sub("", source) == _INSTALLED.sub("", self._source()))
        elif self.is_present():
            yield Check("opencode", "warn", "OpenCode is here, but the plugin is not installed.", _REINSTALL)
        else:
            yield Check("opencode", "ok", "OpenCode was not found, and no plugin is installed.")
        yield from self._older_plugins()

    def _probe(self, installed: str, *, current: bool) -> Check:
        """Start the child just as the plugin does."""
        try:
            command = json.loads(installed)["command"]
            reply = subprocess.run(
                command, input=b'{"op": "describe"}\n', capture_output=True, timeout=_PROBE_SECONDS, check=False
            )
            tools = json.loads(reply.stdout)["result"]["tools"]
        except (OSError, ValueError, KeyError, subprocess.TimeoutExpired):
            return Check("opencode", "fail", f"The Python that {self._plugin} names does not answer.", _REINSTALL)
        if not current:
            return Check("opencode", "warn", f"{self._plugin} is from another version.", _REINSTALL)
        return Check("opencode", "ok", f"The plugin answers, with {len(tools)} tools.")

    def _older_plugins(self) -> Iterator[Check]:
        """They register the same tools, put the blocks in the prompt a second time, and write with no lock."""
        root = locate(os.getcwd()).root
        extra = [Path(custom)] if (custom := os.environ.get("OPENCODE_CONFIG_DIR")) else []
        folders = dict.fromkeys([self._config, Path.home() / ".opencode", root / ".opencode", *extra])
        configs = [folder / name for folder in (*folders, root) for name in ("opencode.json", "opencode.jsonc")]
        for path in dict.fromkeys([*configs, self._config / "config.json"]):
            with contextlib.suppress(ValueError, AttributeError, TypeError):
                config = jsonc.loads(_text(path))
                for entry in [*config.get("plugin", []), *config.get("plugins", [])]:
                    if _OLDER.search(name := str(entry[0] if isinstance(entry, list) and entry else entry)):
                        yield _older(name, f"Remove it from the plugin list in {path}; your memories stay.")
        for path in (path for folder in folders for path in sorted(folder.glob("plugin*/*.[jt]s"))):
            source = _text(path)
            if not source.startswith(_MARK) and (_OLDER.search(path.name) or "opencode-agent-memory" in source):
                yield _older(path.name, f"Move {path} out of that folder; your memories stay.")


def _older(name: str, fix: str) -> Check:
    return Check("older plugin", "warn", f"{name} is still active, so memory would reach the prompt twice.", fix)
