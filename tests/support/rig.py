"""The real hosts that have command hooks, each with a scratch home, a dummy key and the scripted model."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

from support import CACHE, require
from support.scripted_model import Call, ScriptedModel

MODULES = CACHE / "hosts/node_modules"
NODE_22 = CACHE / "node/bin/node" if (CACHE / "node").exists() else "node"
# Without the flag, Node spends longer on optimizing a WebAssembly parser than on the run, and waits for that.
NODE = (NODE_22, "--liftoff-only")


def all_text(value):
    """Every string in a request."""
    if isinstance(value, dict | list):
        return "\n".join(map(all_text, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


class Rig:
    def __init__(self, user, project):
        assert [name for _, name in socket.if_nameindex()] == ["lo"]
        self.user, self.project, self.model = user, project, ScriptedModel()
        (user / "tmp").mkdir(exist_ok=True)
        self.variables = {
            "PATH": f"{Path(sys.executable).parent}:{Path(shutil.which('node')).parent}:/usr/bin:/bin",
            "HOME": str(user),
            "PWD": str(project),
            "TMPDIR": str(user / "tmp"),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
            "TERM": "dumb",
            "NO_COLOR": "1",
            # A host runs too briefly to gain from an optimizing compiler.
            "BUN_JSC_useDFGJIT": "0",
            "NODE_COMPILE_CACHE": str(CACHE / "compiled-js"),
            "HF_HOME": os.environ["HF_HOME"],
            **{f"GIT_{who}_{what}": "dev" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
        }

    def write(self, name, text):
        (self.user / name).parent.mkdir(parents=True, exist_ok=True)
        (self.user / name).write_text(text, encoding="utf-8")

    def approve(self):
        """What a user does when the host asks about new hooks."""

    def start(self, *command):
        # Through a file, so that a child left behind could not block us.
        with tempfile.TemporaryFile() as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            done = subprocess.run(command, cwd=self.project, env=self.variables, timeout=180, **streams)
            output.seek(0)
            self.printed = output.read().decode()
        assert done.returncode == 0, self.printed

    def run(self, *arguments, steps=()):
        """Returns the turns: the agent's requests as the model got them."""
        self.model.script(*steps)
        self.start(*self.command(*arguments))
        return self.model.turns


class Claude(Rig):
    name, binary = "claude-code", MODULES / "@anthropic-ai/claude-code-linux-x64/claude"
    resume = ("--continue",)

    def __init__(self, user, project):
        super().__init__(user, project)
        self.variables |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": "dummy"}
        self.variables |= {"DISABLE_AUTOUPDATER": "1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        self.variables |= {"CLAUDE_CODE_TMPDIR": self.variables["TMPDIR"], "CLAUDE_CODE_MAX_RETRIES": "0"}
        permissions = {"defaultMode": "default", "allow": ["Bash", "Write"]}
        self.write(".claude/settings.json", json.dumps({"permissions": permissions}))

    def command(self, *arguments):
        return [self.binary, "-p", *arguments]

    def memory(self, tool, **arguments):
        return Call(f"mcp__agent-memory__{tool}", arguments)

    def shell(self, command):
        return Call("Bash", {"command": command})

    def create(self, name):
        return Call("Write", {"file_path": str(self.project / name), "content": "one\n"})

    def delegate(self, prompt):
        asked = {"description": "Look around", "prompt": prompt, "subagent_type": "general-purpose"}
        return Call("Agent", asked | {"run_in_background": False})


class Codex(Rig):
    name, binary = "codex", MODULES / "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex"
    resume = ("resume", "--last")

    def __init__(self, user, project):
        super().__init__(user, project)
        self.variables["SCRIPTED_API_KEY"] = "dummy"
        config = f"""model = "scripted"
model_provider = "scripted"
model_auto_compact_token_limit = 50000
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
analytics = {{ enabled = false }}
features = {{ apps = false, remote_plugin = false, daemon_auto_start = false }}
[projects."{project}"]
trust_level = "trusted"
[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
env_key = "SCRIPTED_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
"""
        self.write(".codex/config.toml", config)

    def approve(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([self.binary, "app-server"], cwd=self.project, env=self.variables, **pipes) as server:
            for message in (
                {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "0"}}},
                {"method": "initialized"},
                {"id": 2, "method": "hooks/list", "params": {"cwds": [str(self.project)]}},
            ):
                server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()
            (listing,) = next(each for each in map(json.loads, server.stdout) if each.get("id") == 2)["result"]["data"]
            server.terminate()
        assert listing["warnings"] == []
        with open(self.user / ".codex/config.toml", "a", encoding="utf-8") as config:
            for hook in listing["hooks"]:
                config.write(f'[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def command(self, *arguments):
        return [self.binary, "exec", *arguments]

    def memory(self, tool, **arguments):
        return Call(tool, arguments, namespace="mcp__agent_memory")

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def create(self, name):
        return self.shell(f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {name}\n+one\n*** End Patch\nEOF")

    def delegate(self, prompt):
        return Call("spawn_agent", {"message": prompt}, namespace="multi_agent_v1")


class Gemini(Rig):
    name, script = "gemini", MODULES / "@google/gemini-cli/bundle/gemini.js"
    resume = ("--resume", "latest")

    def __init__(self, user, project):
        super().__init__(user, project)
        self.variables |= {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": self.model.url}
        self.variables["GEMINI_CLI_NO_RELAUNCH"] = "true"
        self.write(".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER"}))
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "model": {"name": "gemini-2.5-flash"},
            "tools": {"allowed": ["run_shell_command", "write_file"]},
        }
        self.write(".gemini/settings.json", json.dumps(settings))

    def command(self, *arguments):
        return [*NODE, self.script, *arguments[:-1], "-p", arguments[-1]]

    def memory(self, tool, **arguments):
        return Call(f"mcp_agent-memory_{tool}", arguments)

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def create(self, name):
        return Call("write_file", {"file_path": name, "content": "one\n"})

    def delegate(self, prompt):
        return Call("invoke_agent", {"agent_name": "generalist", "prompt": prompt})


class Qwen(Rig):
    name, script = "qwen", MODULES / "@qwen-code/qwen-code/cli.js"
    resume = ("--continue",)

    def __init__(self, user, project):
        super().__init__(user, project)
        self.variables |= {"OPENAI_BASE_URL": f"{self.model.url}/v1", "OPENAI_API_KEY": "dummy"}
        self.variables |= {"OPENAI_MODEL": "scripted", "QWEN_CODE_NO_RELAUNCH": "true"}
        version = subprocess.check_output([NODE_22, "--version"]).lstrip(b"v").partition(b".")[0]
        require(int(version) >= 22, "Node 22, which scripts/check.py fetches with micromamba")
        settings = {
            "security": {"auth": {"selectedType": "openai"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
            "memory": {"enableManagedAutoMemory": False},
            "permissions": {"allow": ["run_shell_command", "edit", "write_file", "agent"]},
            "tools": {"approvalMode": "default", "useRipgrep": False},
        }
        self.write(".qwen/settings.json", json.dumps(settings))
        # Qwen stops reading a command's output when its shell exits, and on a busy machine may have read none by then.
        self.write("linger.sh", "trap 'sleep 0.1' EXIT\n")
        self.variables["BASH_ENV"] = str(user / "linger.sh")

    def command(self, *arguments):
        return [*NODE, self.script, *arguments[:-1], "-p", arguments[-1]]

    def memory(self, tool, **arguments):
        return Call(f"mcp__agent-memory__{tool}", arguments)

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def create(self, name):
        return Call("write_file", {"file_path": str(self.project / name), "content": "one\n"})

    def delegate(self, prompt):
        asked = {"description": "Look around", "prompt": prompt, "subagent_type": "general-purpose"}
        return Call("agent", asked | {"run_in_background": False})


class Copilot(Rig):
    name, binary = "copilot", MODULES / "@github/copilot-linux-x64/copilot"
    resume = ("--continue",)

    def __init__(self, user, project):
        super().__init__(user, project)
        self.variables |= {"COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1", "COPILOT_MODEL": "scripted"}
        self.variables |= {"COPILOT_OFFLINE": "true", "COPILOT_AUTO_UPDATE": "false"}
        self.variables["COPILOT_PKG_CACHE_HOME"] = str(CACHE / "copilot")  # it unpacks over 200 MB on first use
        self.write(".copilot/config.json", json.dumps({"trustedFolders": [str(project)]}))

    def command(self, *arguments):
        return [self.binary, "--allow-all-tools", *arguments[:-1], "-p", arguments[-1]]

    def memory(self, tool, **arguments):
        return Call(f"agent-memory-{tool}", arguments)

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def create(self, name):
        return Call("create", {"path": str(self.project / name), "file_text": "one\n"})

    def delegate(self, prompt):
        asked = {"description": "Look around", "prompt": prompt, "agent_type": "general-purpose", "name": "helper"}
        return Call("task", asked)
