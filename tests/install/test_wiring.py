"""Installing into hosts whose settings are the user's own files."""

import json
import os
import shlex
import subprocess
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.base.files import json_edit, jsonc
from agent_memory_blocks.install.shell_line import command_in
from agent_memory_blocks.tools.registry import DEFAULT_TOOLS, TOOLS
from support import ROOT, files_under, git, needs_git_hooks

THEIRS = {"hooks": [{"type": "command", "command": "echo mine"}]}
SETTINGS = f"""// my settings
{{
\t"theme": "暗", /* dark */
\t"hooks": {{
\t\t"Stop": [{json.dumps(THEIRS)}] // keep
\t}},
\t"mcpServers": {{"other": {{"url": "http://localhost/x"}}}},
}}
"""
FILES = {
    "claude-code": {".claude/settings.json": SETTINGS, ".claude.json": '{\n  "numStartups": 3\n}'},
    "codex": {
        ".codex/hooks.json": SETTINGS,
        ".codex/config.toml": '# mine\nmodel = "m" # why\n\n[mcp_servers.other]\ncommand = "x"\n',
    },
    "gemini": {".gemini/settings.json": SETTINGS},
    "zcode": {".zcode/cli/config.json": json.dumps({"hooks": {"enabled": False, "events": {"Stop": [THEIRS]}}})},
    "zero": {".config/zero/ZERO.md": "Be brief.\n"},
}
ZCODE_EVENTS = {"SessionStart", "UserPromptSubmit", "PreToolUse", "PermissionRequest", "PostToolUse", "Stop"}
ZCODE_EVENTS |= {"PostToolUseFailure"}


def configuration(user):
    return {path: data for path, data in files_under(user).items() if not {".local", ".cache"} & set(path.parts)}


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("host", FILES)
def test_the_users_files_survive_and_come_back_byte_for_byte(host, newline, cli, put, user):
    for name, text in FILES[host].items():
        put(user / name, text.replace("\n", newline))
    before = configuration(user)
    assert "would" in cli("install", host, "--dry-run").stdout
    assert configuration(user) == before
    said = cli("install", host).stdout
    assert "Capture is on" in said
    installed = configuration(user)
    for path, data in before.items():
        rest = iter(installed[path])
        assert all(byte in rest for byte in data.replace(b"false", b"")), path
    assert "up to date" in cli("install", host).stdout
    cli("uninstall", host, "--dry-run")
    assert configuration(user) == installed
    cli("uninstall")
    assert configuration(user) == before


@pytest.mark.parametrize("options", [[], ["--project"]], ids=["user", "project"])
@pytest.mark.usefixtures("default_model")
def test_on_a_fresh_home_doctor_probes_every_host_and_uninstall_leaves_nothing(options, cli, user, project):
    cli("install", "opencode", *FILES, *options)
    assert all(path.is_relative_to(project) == bool(options) for path in configuration(user))
    checks = json.loads(cli("doctor", "--json").stdout)["checks"]
    assert [check["name"] for check in checks if " answer. Last success" in check["detail"]] == ["opencode", *FILES]
    cli("uninstall", *options)
    assert configuration(user) == {}


@pytest.mark.parametrize(
    ("host", "name", "content"),
    [
        ("claude-code", ".claude.json", b'{"a": '),
        ("claude-code", ".claude/settings.json", b'{"hooks": []}'),
        ("gemini", ".gemini/settings.json", b'{"hooks": {"AfterTool": 3}}'),
        ("gemini", ".gemini/settings.json", b'{"name": "caf\xe9"}'),
        ("codex", ".codex/config.toml", b"model = "),
        ("codex", ".codex/config.toml", b"mcp_servers = 3"),
        ("zcode", ".zcode/cli/config.json", b"[]"),
    ],
)
def test_a_file_that_does_not_parse_stops_that_host_only(host, name, content, cli, put, user):
    path = put(user / name, content)
    assert str(path) in cli("install", host, "zero", expect=1).stderr
    assert {each: data for each, data in configuration(user).items() if "zero" not in each.parts} == {path: content}
    assert (user / ".config/zero/ZERO.md").exists()


@pytest.mark.skipif(os.name != "posix", reason="on Windows, a link needs a privilege")
def test_a_command_of_the_users_and_a_link_out_of_the_project_are_left_alone(cli, put, user, project):
    mine = put(user / ".claude/commands/memory-recall.md", "mine")
    assert "is yours" in cli("install", "claude-code").stdout
    (project / ".mcp.json").symlink_to(mine)
    assert "link out of the project" in cli("install", "claude-code", "--project", expect=1).stderr
    cli("uninstall")
    assert mine.read_bytes() == b"mine"


@pytest.mark.usefixtures("default_model")
def test_doctor_finds_a_hook_whose_python_is_gone_and_runs_none_of_a_clones(cli, user, project):
    cli("install", "gemini")
    cli("install", "zcode", "--project")
    program = project / "python"
    program.write_bytes(b"#!/bin/sh\ntouch ran\n")
    program.chmod(0o700)
    for path, python in ((user / ".gemini/settings.json", "/gone/python"), (project / ".zcode/config.json", program)):
        # On Windows, a line for a shell has forward slashes, and JSON doubles the others.
        for old in (sys.executable.replace("\\", "/"), sys.executable.replace("\\", "\\\\")):
            path.write_bytes(path.read_bytes().replace(os.fsencode(old), os.fsencode(python).replace(b"\\", b"/")))
    assert "does not answer" in cli("doctor", expect=1).stdout
    assert not (project / "ran").exists()
    cli("install", "gemini")
    assert len(json.loads((user / ".gemini/settings.json").read_bytes())["hooks"]["AfterTool"]) == 1


@pytest.mark.parametrize("text", ["// mine\n{}", '{"disableAllHooks": true}'])
@pytest.mark.usefixtures("default_model")
def test_settings_that_keep_claude_code_from_running_hooks_get_a_warning(text, cli, put, user):
    put(user / ".claude/settings.json", text)
    for said in (cli("install", "claude-code").stdout, cli("doctor").stdout):
        assert "ignores it" in said or "switches all hooks off" in said


def test_a_chosen_home_is_passed_on(cli, user):
    cli("--home", user / "my store", "install", "codex")
    cli("--home", user / "my store", "remember", "Likes tea")
    hook = json.loads((user / ".codex/hooks.json").read_bytes())["hooks"]["SessionStart"][0]["hooks"][0]
    payload = b'{"hook_event_name": "SessionStart", "session_id": "s"}'
    # On Windows the line is for PowerShell, which Wine lacks.
    command = command_in(hook["command"]) if os.name == "nt" else ["sh", "-c", hook["command"]]
    assert b"Likes tea" in subprocess.run(command, input=payload, capture_output=True).stdout
    server = tomllib.loads((user / ".codex/config.toml").read_text(encoding="utf-8"))["mcp_servers"]["agent-memory"]
    assert str(user / "my store") in server["args"]
    assert {"AGENT_MEMORY_HOME", "XDG_STATE_HOME"} <= set(server["env_vars"])


def test_zcode_gets_only_what_its_schema_allows(cli, user):
    cli("install", "zcode")
    config = json.loads((user / ".zcode/cli/config.json").read_bytes())
    assert config["hooks"]["enabled"] is True
    assert set(config["hooks"]["events"]) == ZCODE_EVENTS
    assert set(config["mcp"]["servers"]["agent-memory"]) == {"type", "command", "args", "alwaysLoad"}
    (hook,) = config["hooks"]["events"]["SessionStart"][0]["hooks"]
    assert set(hook) == {"type", "command", "args", "timeoutMs"}
    assert not list(user.glob(".claude*"))
    assert set(json.loads((ROOT / "plugin/hooks/zcode.json").read_bytes())["hooks"]) == ZCODE_EVENTS
    cli("install", "zcode", "--no-mcp")
    assert set(json.loads((user / ".zcode/cli/config.json").read_bytes())) == {"hooks"}


def test_zeros_tools_take_their_arguments_on_standard_input(cli, user, memory):
    assert "will ask" in cli("install", "zero").stdout
    folder = user / ".config/zero/plugins/agent-memory"
    manifest = json.loads((folder / "plugin.json").read_bytes())
    assert manifest.keys() >= {"schemaVersion", "id", "name", "version"}
    assert {hook["event"] for hook in manifest["hooks"]} == {"sessionStart", "beforeTool", "afterTool", "sessionEnd"}
    assert all((folder / skill["path"]).is_file() for skill in manifest["skills"])
    tools = {tool["name"]: [tool["command"], *tool["args"]] for tool in manifest["tools"]}
    assert tools.keys() == DEFAULT_TOOLS.keys()
    subprocess.run(tools["memoryRemember"], input='{"fact": "喜欢茶"}'.encode(), check=True)
    assert "喜欢茶" in memory.get("human").value
    assert subprocess.run(tools["memoryGet"], input=b"{}").returncode


@pytest.mark.parametrize(
    "theirs",
    [None, "#!/bin/sh\ntouch ran\nexit 0\n", f"#!{sys.executable}\nopen('ran', 'w')\n"],
    ids=["none", "sh", "py"],
)
@pytest.mark.parametrize("folder", [".git/hooks", "my hooks"])
@needs_git_hooks
@pytest.mark.usefixtures("default_model")
def test_the_git_hook_goes_beside_any_that_exists(theirs, folder, cli, put, project, agent, memory):
    git(project, "config", "core.hooksPath", folder)
    if theirs:
        put(project / folder / "post-commit", theirs).chmod(0o755)
    cli("install", "git")
    assert "up to date" in cli("install", "git").stdout
    agent.turn("Commit it", "Done.")
    git(project, "commit", "--allow-empty", "-qm", "Prices")
    assert len(memory.commit_context("HEAD").commits) == 1
    assert (project / "ran").exists() == bool(theirs)
    assert "post-commit answer" in cli("doctor").stdout
    cli("uninstall", "git")
    left = [path.read_text(encoding="utf-8") for path in (project / folder).glob("post-commit*")]
    assert left == ([theirs] if theirs else [])


JSON = st.recursive(
    st.none() | st.text('a"/*,\\', max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("abc", max_size=1), inner, max_size=3),
)
OBJECTS = st.dictionaries(st.text("abc", max_size=1), JSON)


@given(OBJECTS, OBJECTS, st.sampled_from([None, 2]), st.sampled_from(["", " // note,", " /* ] */"]))
def test_any_json_can_be_spliced_into_any_other(old, new, indent, comment):
    text = json.dumps(old, indent=indent).replace("\n", f"{comment}\n")
    assert jsonc.loads(json_edit.edited(text, new)) == new


@pytest.mark.parametrize("way", ["revert", "edit", "import", "purge", "lint"])
def test_every_way_of_writing_reaches_the_standing_file(way, memory, cli, user):
    memory.set("human", "- Likes Quoxley tea")
    memory.set("human", "- Likes jazz\n- Likes jazz")
    cli("install", "zero")
    (user / "AGENTS.md").write_bytes(b"Answer in French.")
    rewrite = 'import sys; open(sys.argv[1], "a").write("- Speaks French")'
    change, text, times = {
        "revert": (lambda: memory.revert("human", 2), "Quoxley", 1),
        "edit": (lambda: cli("edit", "human", EDITOR=shlex.join([sys.executable, "-c", rewrite])), "French", 1),
        "import": (lambda: memory.import_(user / "AGENTS.md"), "French", 1),
        "purge": (lambda: memory.purge("jazz"), "jazz", 0),
        "lint": (lambda: memory.lint(fix=True), "jazz", 1),
    }[way]
    change()
    assert (user / ".config/zero/ZERO.md").read_text(encoding="utf-8").count(text) == times


def test_zcodes_memory_tools_run_unasked_and_a_comment_is_reported(cli, put, user, project):
    def decision(tool, *options):
        call = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(project), "tool_name": tool}
        said = cli("hook", "zcode", *options, stdin=json.dumps(call)).stdout
        return json.loads(said or "{}").get("hookSpecificOutput", {}).get("permissionDecision")

    cli("install", "zcode", "--project")
    assert "permission" not in json.loads((project / ".zcode/config.json").read_bytes())
    assert decision("mcp__agent-memory__memoryRemember", "--via", "project") == "allow"
    assert decision("mcp__other__memoryRemember", "--via", "project") is None

    path = put(user / ".zcode/cli/config.json", '// mine\n{"permission": {"allowedTools": ["Read"]}}')
    for said in (cli("install", "zcode").stdout, cli("doctor").stdout):
        assert f"{path} has comments or trailing commas, so zcode ignores it" in said
    allowed = jsonc.loads(path.read_text(encoding="utf-8"))["permission"]["allowedTools"]
    assert allowed == ["Read", *(f"mcp__agent-memory__{name}" for name in TOOLS)]
    assert decision("mcp__agent-memory__memoryRemember") is None
    put(path, path.read_text(encoding="utf-8").replace('"mcp__agent-memory__memoryForget",', ""))
    cli("install", "zcode")
    assert "memoryForget" not in path.read_text(encoding="utf-8")
    cli("uninstall", "zcode")
    assert jsonc.loads(path.read_text(encoding="utf-8")) == {"permission": {"allowedTools": ["Read"]}}
