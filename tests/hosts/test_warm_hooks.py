"""In the real hosts, the host's own MCP server answers the hooks, and nothing is missed when it dies."""

import os
import signal
from pathlib import Path

import pytest

from agent_memory_blocks.base.paths import Paths
from support.rig import all_text
from support.warm import published, wait_until

pytestmark = pytest.mark.slow


def kill_the_server():
    """In this test's PID namespace, every process is the test's own."""
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        if b"agent_memory_blocks\0mcp\0" in command.read_bytes():
            os.kill(int(command.parent.name), signal.SIGKILL)


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_a_rule_fires_before_and_after_the_server_dies(name, wired, note, memory, project):
    note("no-touch", "Leave files alone.", "action: deny\ntriggers:\n  commands: [touch]")
    host = wired(name)

    def once_it_listens():
        wait_until(published)
        return host.shell("echo one")

    def after_killing_it():
        kill_the_server()
        return host.shell("touch after")

    turns = host.run("Get started", steps=[once_it_listens, host.shell("touch before"), after_killing_it])
    assert Paths().last_warm_hook.exists() == (host.variables["AGENT_MEMORY_WARM_HOOKS"] == "1")
    assert all_text(turns[-1]).count("Leave files alone.") == 2
    assert not (project / "before").exists()
    assert not (project / "after").exists()
    (session,) = memory.session_history().sessions
    assert [turn.prompt for turn in memory.session_history(session.id).turns] == ["Get started"]
