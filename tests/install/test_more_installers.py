"""Installing into Qwen Code, Copilot CLI and Cursor, and the lines of Claude Code's that others run."""

import json
import os
import subprocess
import sys

import pytest

from agent_memory_blocks.install.claude_code import ClaudeCodeInstaller
from agent_memory_blocks.install.installer import Setup
from agent_memory_blocks.service.opening import open_store
from support import files_under

HOSTS = ["qwen", "copilot", "cursor"]
SERVERS = '{\n  "mcpServers": {"other": {"url": "http://localhost/x"}}\n}\n'
THEIRS = {
    ".qwen/settings.json": '// mine\n{"hooks": {"Stop": [{"hooks": [{"command": "echo mine"}]}]}}\n',
    ".copilot/mcp-config.json": SERVERS,
    ".cursor/mcp.json": SERVERS,
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {"preToolUse": [{"command": "./mine.sh"}]}\n}\n',
}


def configuration(user):
    return {path: data for path, data in files_under(user).items() if not {".local", ".cache"} & set(path.parts)}


@pytest.mark.parametrize("options", [[], ["--project"]], ids=["user", "project"])
@pytest.mark.usefixtures("default_model")
def test_doctor_probes_each_install_and_uninstall_restores_the_users_files(options, cli, put, user):
    for name, text in THEIRS.items():
        put(user / name, text)
    before = configuration(user)
    cli("install", *HOSTS, *options)
    installed = configuration(user)
    assert b"./mine.sh" in installed[user / ".cursor/hooks.json"]
    cli("install", *HOSTS, *options)
    assert configuration(user) == installed
    checks = json.loads(cli("doctor", "--json").stdout)["checks"]
    assert [(check["name"], check["status"]) for check in checks if check["name"] in HOSTS] == [
        (name, "ok") for name in HOSTS
    ]
    cli("uninstall", *options)
    assert configuration(user) == before


@pytest.mark.usefixtures("default_model")
def test_doctor_names_a_missing_python_and_a_setting_that_switches_hooks_off(cli, put, user, project):
    cli("install", "copilot", "cursor")
    settings = put(project / ".github/copilot/settings.json", '{"disableAllHooks": true}')
    for path in (user / ".cursor/hooks.json", user / ".copilot/hooks/agent-memory.json"):
        python = sys.executable.replace("\\", "/")
        path.write_bytes(path.read_bytes().replace(os.fsencode(python), b"/gone/python"))
    checks = json.loads(cli("doctor", "--json", expect=1).stdout)["checks"]
    assert [check["name"] for check in checks if "does not answer" in check["detail"]] == ["copilot", "cursor"]
    assert any(f"{settings} switches all hooks off" in check["detail"] for check in checks)


def test_vs_code_is_told_whose_hooks_it_runs(cli):
    assert "agent-memory install copilot" in cli("install", "vscode", expect=2).stderr


@pytest.mark.skipif(os.name == "nt", reason="runs the lines with sh")
@pytest.mark.parametrize("as_plugin", [False, True], ids=["installed", "plugin"])
def test_claude_codes_lines_stop_no_other_host_when_our_program_is_gone(as_plugin, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/gone/python")
    store = open_store()
    (group,) = ClaudeCodeInstaller(Setup(store, as_plugin=as_plugin)).hook_groups()["PreToolUse"]
    store.close()
    (entry,) = group["hooks"]

    def status(line):
        return subprocess.run(["/bin/sh", "-c", line], env={"PATH": "/gone"}, capture_output=True).returncode

    assert "args" not in entry
    assert status(entry.get("bash", entry["command"])) == 0  # Copilot CLI denies the call on any other status
    assert status(entry["command"]) != 2  # Cursor and VS Code deny it on this one
