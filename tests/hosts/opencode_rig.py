"""The real OpenCode, with a scratch home, a dummy key and the scripted model."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from scripted_model import ScriptedModel
from support import CACHE

BINARIES = {
    1: CACHE / "hosts/node_modules/opencode-linux-x64/bin/opencode",
    2: CACHE / "hosts/node_modules/@opencode/cli-linux-x64/bin/opencode",
}


class OpenCode:
    def __init__(self, version, user, project):
        assert [name for _, name in socket.if_nameindex()] == ["lo"]
        self.version, self.project, self.model = version, project, ScriptedModel()
        (user / "tmp").mkdir()
        off = ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        self.variables = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(user),
            "PWD": str(project),
            "TMPDIR": str(user / "tmp"),
            "LANG": "C.UTF-8",
            "TERM": "dumb",
            "NO_COLOR": "1",
            "HF_HOME": os.environ["HF_HOME"],
            **{f"OPENCODE_DISABLE_{name}": "1" for name in off},
            # Version 1 otherwise waits for an npm install into every config folder.
            "npm_config_offline": "true",
        }
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"m": {"tool_call": True, "limit": {"context": 100000, "output": 4000}}},
        }
        config = {"model": "scripted/m", "small_model": "scripted/m", "enabled_providers": ["scripted"]}
        config["provider"] = {"scripted": provider}
        (user / ".config/opencode/opencode.json").write_text(json.dumps(config), encoding="utf-8")

    def run(self, *arguments, steps=()):
        """Returns the turns: the agent's requests as the model got them."""
        self.model.script(*steps)
        command = [BINARIES[self.version], "run", *["--standalone"] * (self.version == 2), *arguments]
        # Through a file, so that a child left behind could not block us.
        with tempfile.TemporaryFile() as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            done = subprocess.run(command, cwd=self.project, env=self.variables, timeout=180, **streams)
            output.seek(0)
            assert done.returncode == 0, output.read()
        return self.model.turns


def system(request):
    (message,) = (message for message in request["messages"] if message["role"] == "system")
    return text(message)


def text(message):
    content = message["content"] or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def said(request, role):
    return [text(message) for message in request["messages"] if message["role"] == role]


def our_processes():
    """In the test's own PID namespace, these can only be children of the host that it started."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if b"opencode-bridge" in path.read_bytes():
                found.append(int(path.parent.name))
    return found


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
