"""Zero's plugin under the limits of its sandbox, and the user's say in widening that."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.hosts.zero import HOST
from support import COMMAND, require

# The arguments are the writable folders, `--`, and the command. The mounts exist only in the new namespace.
SANDBOX = """set -e
mount --bind "$HOME" "$HOME"
while [ "$1" != -- ]; do mount --bind "$1" "$1"; shift; done; shift
zero=$HOME/.config/zero
mount --bind "$zero/plugins" "$HIDDEN/plugins"; mount -o remount,bind,ro "$HIDDEN/plugins"
mount --rbind "$HIDDEN" "$zero"; mount -o remount,bind,ro "$zero"
mount -o remount,bind,ro "$HOME"
cd "$PWD"
exec "$@"
"""


class SandboxedZero:
    """Runs the plugin's commands as Zero does.

    There is no network, the cache and temporary folders are Zero's own, and of its config folder only the plugins are
    to be seen. The home is read-only, except for the workspace and the folders that the config allows.
    """

    def __init__(self, project, runtime):
        as_root = [] if sys.platform != "linux" or os.geteuid() == 0 else ["--map-root-user"]
        self._unshare = ["unshare", *as_root, "--mount", "--net"]
        require(shutil.which("unshare") and not subprocess.run([*self._unshare, "true"]).returncode, "namespaces")
        self._project, self.runtime = project, runtime
        for name in ("cache", "tmp", "hidden/plugins"):
            (runtime / name).mkdir(parents=True)

    def _run(self, kind, key, name, request):
        manifest = json.loads(HOST.hooks_file().read_bytes())
        (entry,) = (entry for entry in manifest[kind] if entry[key] == name)
        folders = {"XDG_CACHE_HOME": "cache", "TMPDIR": "tmp", "HIDDEN": "hidden"}
        variables = os.environ | {name: str(self.runtime / folder) for name, folder in folders.items()}
        del variables["HF_HOME"]
        sandbox = [*self._unshare, "sh", "-c", SANDBOX, "sh", self._project, *roots(), "--"]
        command = [*sandbox, entry["command"], *entry["args"]]
        done = subprocess.run(command, input=json.dumps(request), capture_output=True, encoding="utf-8", env=variables)
        assert "Traceback" not in done.stderr
        return done

    def tool(self, name, **arguments):
        return self._run("tools", "name", name, arguments)

    def hook(self, event, session="one", **fields):
        payload = {"event": event, "sessionId": session, "cwd": str(self._project), **fields}
        return self._run("hooks", "event", event, payload)


def index_folders(folder):
    return {path.parent for path in folder.rglob("index-*") if "commits" not in path.parts}


def config():
    return HOST.user_folder() / "config.json"


def roots():
    settings = json.loads(config().read_bytes()) if config().exists() else {}
    return settings.get("sandbox", {}).get("additionalWriteRoots", [])


@pytest.mark.usefixtures("default_model")
def test_memory_is_read_in_the_sandbox_and_saved_once_the_user_allows_it(cli, note, user, project, tmp_path):
    zero = SandboxedZero(project, tmp_path / "runtime")
    note("no-force", "It loses work.", "action: deny\ntriggers: {commands: [git push -f]}")
    cli("remember", "Likes Quoxley tea")
    cli("journal", "write", "Amounts are integer cents", "Floats drifted in the totals.")
    cli("reindex")
    force_push = {"tool": "bash", "toolCallId": "1", "args": {"command": "git push -f"}}

    assert "--widen-sandbox" in cli("install", "zero", stdin="y\n").stdout
    assert roots() == []
    assert f"add {Paths().home} and {Paths().state} to `sandbox.additionalWriteRoots`" in cli("doctor").stdout
    assert "Quoxley" in zero.tool("memoryGet", label="human").stdout
    assert zero.tool("memoryRemember", fact="Likes jazz").returncode == 1
    assert zero.hook("beforeTool", "closed", **force_push).returncode == 1
    assert zero.hook("beforeTool", "closed", tool="bash", args={"command": "ls"}).returncode == 0

    cli("install", "zero", "--widen-sandbox")
    assert "sandbox" not in cli("doctor").stdout.replace(str(tmp_path), "")
    shutil.rmtree(zero.runtime / "cache")
    shutil.rmtree(user / ".cache")
    assert all(map(os.path.isdir, roots())), "Zero does not start if one is missing"
    assert zero.tool("memoryRemember", fact="Likes jazz").returncode == 0
    assert zero.tool("memoryForget", text="Quoxley").returncode == 0
    assert "jazz" in cli("get", "human").stdout
    assert "still has facts that were changed or forgotten" in cli("doctor").stdout
    found = zero.tool("journalSearch", text="how do we represent money?")
    assert "integer cents" in found.stdout
    assert "keywords only" not in found.stdout + found.stderr

    zero.hook("sessionStart")
    denied = zero.hook("beforeTool", **force_push)
    assert (denied.returncode, "It loses work." in denied.stdout) == (1, True)
    zero.hook("beforeTool", tool="bash", toolCallId="2", args={"command": "make invoices"})
    first_result = zero.hook("afterTool", tool="bash", toolCallId="2", status="ok").stdout
    assert "Likes jazz" in first_result
    assert "memoryRemember" in HOST.guideline_file().read_text(encoding="utf-8")
    assert "memoryRemember" not in first_result, "the session has the rules from its guideline file"
    zero.hook("sessionEnd")
    assert "make invoices" in cli("session", "handoff").stdout
    assert not Paths().faults.exists()
    assert index_folders(tmp_path) == {Paths().cache}

    cli("uninstall")
    assert not (user / ".config/zero").exists()
    assert index_folders(tmp_path) == {Paths().usual_cache}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "is_widened"), [("y", True), ("", False)])
def test_a_terminal_is_asked_first(answer, is_widened):
    ours, theirs = os.openpty()
    os.write(ours, f"{answer}\n".encode())
    done = subprocess.run([*COMMAND, "install", "zero"], stdin=theirs, capture_output=True, encoding="utf-8")
    for descriptor in (ours, theirs):
        os.close(descriptor)
    assert done.returncode == 0
    assert f"Allow it to write {Paths().home} and {Paths().state}?" in done.stderr
    assert roots() == ([str(Paths().home), str(Paths().state)] if is_widened else [])


def test_the_last_uninstall_takes_back_only_what_was_added(cli, put, user, home, project):
    theirs = json.dumps({"activeProvider": "x", "sandbox": {"additionalWriteRoots": ["~/.config/opencode"]}}, indent=2)
    put(config(), theirs)
    cli("install", "zero", "--widen-sandbox", "--dry-run")
    assert config().read_bytes() == theirs.encode()
    cli("install", "zero", "--project", "--widen-sandbox")
    cli("--home", user / "other", "install", "zero", "--widen-sandbox")
    assert len(roots()) == 4
    cli("uninstall", "zero")
    assert str(Paths().state) in roots()
    shutil.rmtree(home)
    assert "Zero does not start" in cli("doctor", expect=1).stdout
    assert "still allows ~/.config/opencode" in cli("uninstall", "zero", "--project").stdout
    assert config().read_bytes() == theirs.encode()


def test_a_projects_plugin_answers_beside_the_users_because_zero_loads_only_that_one(cli, note, project):
    note("no-force", "It loses work.", "action: deny\ntriggers: {commands: [git push -f]}")
    cli("install", "zero")
    call = {"event": "beforeTool", "cwd": str(project), "tool": "bash", "args": {"command": "git push -f"}}
    assert "It loses work." in cli("hook", "zero", "--via", "project", stdin=json.dumps(call), expect=1).stdout


def test_on_windows_only_the_config_is_in_appdata(user, monkeypatch):
    monkeypatch.setenv("APPDATA", str(user / "Roaming"))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        places = (HOST.user_folder(), HOST.hooks_file().parent)
    assert places == (user / "Roaming/zero", user / ".config/zero/plugins/agent-memory")


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere the plugin has always been in the right place")
def test_a_plugin_that_an_earlier_release_put_in_appdata_is_removed(cli, put, user, monkeypatch):
    monkeypatch.setenv("APPDATA", str(user / "AppData"))
    misplaced = put(HOST.user_folder() / "plugins/agent-memory/plugin.json", json.dumps({"args": COMMAND}))
    cli("install", "zero")
    assert HOST.hooks_file().exists()
    assert not misplaced.parent.exists()
