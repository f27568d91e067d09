"""Each test here runs again by itself, in fresh network and PID namespaces.

So a host can reach only the scripted model, and whatever it starts ends with the test.
Hooks take the warm path. To test the cold one, set AGENT_MEMORY_WARM_HOOKS=0.
"""

import os
import shutil
import subprocess
import sys

import pytest

from support import ROOT, require
from support.opencode_rig import BINARIES
from support.past_conversations import HOSTS

HOOK_PATH = {"AGENT_MEMORY_WARM_HOOKS": os.environ.get("AGENT_MEMORY_WARM_HOOKS", "1")}
ISOLATED = os.environ.get("HOST_TEST_ISOLATED") == "1"


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    if ISOLATED:
        return None
    require(all(path.exists() for path in BINARIES.values()), "the hosts that scripts/check.py installs, on Linux x64")
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    unshare = ["unshare", *as_root, "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    can_isolate = shutil.which("unshare") and shutil.which("ip") and not subprocess.run([*unshare, "true"]).returncode
    require(can_isolate, "unshare, ip and namespaces")
    scratch = pyfuncitem.funcargs["tmp_path"] / "inner"
    inner = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--basetemp", scratch, pyfuncitem.nodeid]
    done = subprocess.run(
        [*unshare, "sh", "-c", 'ip link set lo up && "$@"; exit $?', "sh", *inner],
        cwd=ROOT,
        env=os.environ | HOOK_PATH | {"HOST_TEST_ISOLATED": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=600,
    )
    if done.returncode:
        pytest.fail(done.stdout + done.stderr, pytrace=False)
    return True


@pytest.fixture
def wired(user, project, cli):
    """Sets a host up, and installs memory into it."""

    def wired(name, *options):
        if not ISOLATED:
            return None
        host = HOSTS[name](user, project)
        host.variables |= HOOK_PATH
        cli("install", host.name, *options)
        host.approve()
        return host

    return wired


@pytest.fixture(params=BINARIES, ids=lambda version: f"opencode{version}")
def opencode(request, wired):
    return wired(f"opencode{request.param}")


@pytest.fixture(params=["claude-code", "codex", "gemini"])
def host(request, wired):
    return wired(request.param)
