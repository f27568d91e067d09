"""The real OpenCode, with a scratch home, a dummy key and the scripted model."""

import contextlib
import json
import time
from pathlib import Path

from support.rig import MODULES, Rig
from support.scripted_model import Call

BINARIES = {1: MODULES / "opencode-linux-x64/bin/opencode", 2: MODULES / "@opencode/cli-linux-x64/bin/opencode"}


class OpenCode(Rig):
    name = "opencode"
    resume = ("--continue",)

    def __init__(self, user, project, version=2):
        super().__init__(user, project)
        self.version = version
        off = ("MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE")
        self.variables |= {f"OPENCODE_DISABLE_{name}": "1" for name in off}
        # Version 1 otherwise waits for an npm install into every config folder.
        self.variables["npm_config_offline"] = "true"
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"m": {"tool_call": True, "limit": {"context": 100000, "output": 4000}}},
        }
        config = {"model": "scripted/m", "small_model": "scripted/m", "enabled_providers": ["scripted"]}
        self.write(".config/opencode/opencode.json", json.dumps(config | {"provider": {"scripted": provider}}))

    def command(self, *arguments):
        return [BINARIES[self.version], "run", *["--standalone"] * (self.version == 2), *arguments]

    def memory(self, tool, **arguments):
        return Call(tool, arguments)

    def shell(self, command):
        return Call("bash" if self.version == 1 else "shell", {"command": command, "description": "Run"})

    def create(self, name):
        return Call("write", {"filePath" if self.version == 1 else "path": str(self.project / name), "content": "one"})

    def delegate(self, prompt):
        name, key = ("task", "subagent_type") if self.version == 1 else ("subagent", "agent")
        return Call(name, {"description": "Look around", "prompt": prompt, key: "general"})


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
