"""`install`, `uninstall` and `doctor`."""

import json
import sys

import pytest

from agent_memory_blocks.install.installer import Setup
from agent_memory_blocks.install.opencode import OpenCodeInstaller
from agent_memory_blocks.service.opening import open_store
from support import files_under

pytestmark = pytest.mark.usefixtures("default_model")

PLUGIN = "plugins/agent-memory-blocks.js"


def findings(cli, expect=0):
    checks = json.loads(cli("doctor", "--json", expect=expect).stdout)["checks"]
    return [f"{check['detail']} {check['fix']}" for check in checks if check["status"] != "ok"]


def test_install_twice_changes_nothing_and_uninstall_leaves_the_memories(cli, memory, home):
    memory.remember("Likes tea")
    before = files_under(home)
    cli("install", "opencode")
    installed = files_under(home)
    assert installed.keys() - before.keys() == {home / PLUGIN, home / "skills/agent-memory/SKILL.md"}
    assert "up to date" in cli("install").stdout
    assert findings(cli) == []
    cli("uninstall")
    assert files_under(home) == before


def test_the_plugin_goes_where_opencode_looks(cli, user):
    cli("install", "opencode", XDG_CONFIG_HOME=str(user / "xdg"), AGENT_MEMORY_HOME=str(user / "store"))
    assert (user / "xdg/opencode" / PLUGIN).exists()


def test_a_file_that_is_not_ours_is_left_alone(cli, put):
    path = put(PLUGIN, "// mine")
    cli("install", "opencode", expect=1)
    cli("uninstall", "opencode")
    assert path.read_bytes() == b"// mine"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("opencode.jsonc", '{"plugin": ["other", "opencode-agent-memory@0.2.0"], // old\n}'),
        ("config.json", '{"plugin": ["opencode-agent-memory-tools"]}'),
        ("plugin/memory.ts", 'export { MemoryPlugin } from "opencode-agent-memory"'),
        ("plugins/agent-memory.js", "export const Memory = async () => ({})"),
    ],
)
def test_an_older_plugin_that_is_still_active_is_named(cli, put, name, content):
    path = put(name, content)
    assert "still active" in cli("install", "opencode").stdout
    (finding,) = findings(cli)
    assert str(path) in finding


def test_doctor_finds_a_plugin_whose_python_is_gone(cli, home):
    cli("install", "opencode")
    source = (home / PLUGIN).read_bytes()
    (home / PLUGIN).write_bytes(source.replace(json.dumps(sys.executable).encode(), b'"/gone/python"'))
    (finding,) = findings(cli, expect=1)
    assert "agent-memory install opencode" in finding


def test_a_projects_files_cannot_stand_in_for_our_modules(cli, project, home):
    cli("install", "opencode")
    (project / "typer.py").write_bytes(b"raise SystemExit(3)")
    assert [check.status for check in OpenCodeInstaller(Setup(open_store())).checks()] == ["ok"]
