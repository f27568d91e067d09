"""Installed hooks leave a host working when our Python or our code cannot start."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from agent_memory_blocks.base.launch import our_command
from agent_memory_blocks.hosts.zero import DENIAL_STATUS_VARIABLE
from agent_memory_blocks.install.shell_line import command_in, command_line
from agent_memory_blocks.install.zero_guard import guarded, unguarded
from support import CACHE, git, require
from support.environments import Disposable

FORCE_PUSH = {"command": "git push -f"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="runs a POSIX shell")


def run(command, payload):
    try:
        return subprocess.run(command, input=json.dumps(payload), capture_output=True, encoding="utf-8")
    except FileNotFoundError:
        return None


def read(path):
    return json.loads(path.read_bytes())


@posix_only
def test_rules_deny_while_the_program_works_and_no_hook_blocks_once_it_does_not(user, project, note, tmp_path):
    note("no-force", "It loses work.", "action: deny\ntriggers: {commands: [git push -f]}")
    environment = Disposable(tmp_path / "O'Brien's environment")
    environment.run("install", "gemini", "zero", "zcode", "git")
    gemini = read(user / ".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"][0]["command"]
    zcode = read(user / ".zcode/cli/config.json")["hooks"]["events"]["PreToolUse"][0]["hooks"][0]
    zero = {hook["event"]: hook for hook in read(user / ".config/zero/plugins/agent-memory/plugin.json")["hooks"]}

    def in_zero(event, arguments=FORCE_PUSH):
        payload = {"event": event, "sessionId": "s", "tool": "bash", "args": arguments}
        done = run([zero[event]["command"], *zero[event]["args"]], payload)
        return done.returncode, done.stdout + done.stderr

    call = {"session_id": "s", "tool_name": "Bash", "tool_input": FORCE_PUSH}
    before_tool = call | {"hook_event_name": "BeforeTool"}
    assert '"deny"' in run(["bash", "-c", gemini], before_tool).stdout
    # Some hosts append the payload to the line.
    assert '"deny"' in run(["sh", "-c", f"{gemini} <<'END'\n{json.dumps(before_tool)}\nEND"], None).stdout
    status, said = in_zero("beforeTool")
    assert status == 1
    assert "It loses work." in said
    assert in_zero("beforeTool", {"command": "ls"}) == (0, "")

    for damage in (environment.break_code, environment.delete_package, environment.delete):
        damage()
        done = run(["bash", "-c", gemini], before_tool)
        assert (done.returncode, done.stdout) == (0, "")
        assert {in_zero(event) for event in zero} == {(0, "")}
        # ZCode blocks a call only on the status 2, or on a reply that says so.
        done = run([zcode["command"], *zcode["args"]], call | {"hook_event_name": "PreToolUse"})
        assert done is None or (done.returncode, done.stdout) == (1, "")
        git(project, "commit", "--allow-empty", "-qm", damage.__name__)
        assert git(project, "log", "-1", "--format=%s").strip() == damage.__name__


@pytest.mark.parametrize("powershell", [True, False])
@pytest.mark.parametrize("fails_open", [True, False])
@pytest.mark.parametrize("name", ["dev", "O'Brien", "O’Brien", "Ann & Lee; $x", "王 '' 五"])
def test_a_line_reads_back_as_its_command(name, powershell, fails_open):
    command = (f"C:/Users/{name}/python.exe", "-P", "--home", f"C:/Users/{name}", "hook", "gemini")
    line = command_line(command, fails_open=fails_open, powershell=powershell)
    assert command_in(line, powershell=powershell) == command


@posix_only
def test_a_line_for_powershell_runs_from_a_folder_with_quotes_and_fails_open(tmp_path):
    powershell = shutil.which("pwsh") or shutil.which("pwsh", path=CACHE / "powershell/bin")
    require(powershell, "PowerShell")
    environment = Disposable(tmp_path / "O'Brien’s $files")
    line = command_line([environment.python, *our_command("hook", "gemini", "--probe", "yes")[1:]], powershell=True)
    # The second statement is what Gemini CLI appends.
    script = f"{line}; if ($LASTEXITCODE -ne 0) {{ exit $LASTEXITCODE }}"
    quiet = ["env", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"]
    command = [*quiet, powershell, "-NoProfile", "-NonInteractive", "-Command", script]
    assert json.loads(run(command, {}).stdout) == {"probe": "ok"}
    for damage in (environment.break_code, environment.delete):
        damage()
        done = run(command, {})
        assert (done.returncode, done.stdout) == (0, "")


def test_hooks_that_do_not_fail_open_are_reported_replaced_and_removed(cli, put, user):
    def plain(host):
        return our_command("hook", host)

    line = command_line(plain("gemini"), fails_open=False)
    gemini = {"hooks": {"BeforeTool": [{"hooks": [{"type": "command", "command": line}]}]}}
    zero = {"hooks": [{"event": "beforeTool", "command": sys.executable, "args": plain("zero")[1:]}]}
    files = {user / ".gemini/settings.json": gemini, user / ".config/zero/plugins/agent-memory/plugin.json": zero}
    for next_step in ("uninstall", "install"):
        for path, content in files.items():
            put(path, json.dumps(content))
        if next_step == "install":
            said = cli("doctor").stdout
            for host in ("gemini", "zero"):
                assert f"stop {host} whenever our Python cannot start. Run `agent-memory install {host}`." in said
        cli(next_step, "gemini", "zero")
        assert [path.exists() for path in files] == [next_step == "install"] * 2
    assert len(read(user / ".gemini/settings.json")["hooks"]["BeforeTool"]) == 1
    assert "cannot start" not in cli("doctor").stdout


def test_the_shell_around_zeros_hooks_passes_on_a_denial_and_nothing_else(tmp_path):
    def outcome(command):
        assert unguarded(guarded(command)) == tuple(command)
        done = run(guarded(command), {})
        return done.returncode, done.stdout, done.stderr

    script = tmp_path / "O'Brien & Co" / "hook.py"
    script.parent.mkdir()
    status = f"int(os.environ[{DENIAL_STATUS_VARIABLE!r}])"
    for ending, expected in ((status, 1), ("0", 0), ("1", 0), ("2", 0), ("120", 0)):
        source = f"import os, sys; print(input(), sys.argv[1]); print('noise', file=sys.stderr); sys.exit({ending})"
        script.write_text(source, encoding="utf-8")
        assert outcome([sys.executable, str(script), "a&b"]) == (expected, "{} a&b\n", "")
    assert outcome([str(tmp_path / "is gone" / "python.exe"), "hook"])[:2] == (0, "")


def test_doctor_reads_back_the_hooks_of_a_home_with_an_apostrophe(cli, user):
    hosts = ["codex", "gemini", "zero"]
    cli("--home", user / "O'Brien", "install", *hosts)
    checks = json.loads(cli("--home", user / "O'Brien", "doctor", "--json").stdout)["checks"]
    assert [check["name"] for check in checks if " answer. Last success" in check["detail"]] == hosts
