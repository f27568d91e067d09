import json
import shlex
import subprocess
import sys

import pytest

from support import COMMAND, make_repository


def test_commands_for_people(cli):
    cli("remember", "Likes [bold]tea[/bold]")
    cli("append", "project", "- uses uv")
    cli("set", "stack", "-", "--description", "Tools", stdin="Python\n")
    assert cli("get", "project").stdout == "- uses uv\n"
    assert cli("list").stdout.splitlines()[-1].split() == ["project", "stack", "6/5,000", "Tools"]
    assert "Likes [bold]tea[/bold]" in cli("recap").stdout
    assert cli("search", "UV").stdout == "project/project:1: - uses uv\n"
    assert "Would remove" in cli("forget", "tea", "--dry-run").stdout
    entry = json.loads(cli("journal", "write", "Title", "-", "--tags", "a,b", "--json", stdin="Body").stdout)["id"]
    assert cli("journal", "read", entry).stdout.endswith("\nBody\n")
    assert entry in cli("journal", "search", "--tags", "b").stdout


def test_exit_codes_and_streams(cli):
    refused = cli("get", "nothing", expect=1)
    assert refused.stdout == ""
    assert "No block" in refused.stderr
    assert "`agent-memory journal search`" in cli("journal", "read", "x", expect=1).stderr
    cli("get", expect=2)
    cli("install", "vim", expect=2)
    assert "not JSON" in cli("call", "memoryGet", "{label", expect=2).stderr
    assert "human" in cli("call", "memoryGet", stdin='\ufeff{"label": "human"}').stdout
    assert "persona" in cli("call", "memoryList").stdout


def test_another_project_and_another_home(cli, user):
    other = make_repository(user / "other")
    cli("-C", other, "--home", user / "store", "remember", "One", "--scope", "project")
    cli("remember", "Two", AGENT_MEMORY_HOME=str(user / "store"))
    context = cli("--home", user / "store", "context", cwd=other).stdout
    assert "One" in context
    assert "Two" in context
    assert "Two" not in cli("context").stdout


def test_shell_completion(cli):
    asked = {"_AGENT_MEMORY_COMPLETE": "complete_bash", "COMP_WORDS": "agent-memory call journalW", "COMP_CWORD": "2"}
    assert cli(**asked).stdout.split() == ["journalWrite"]
    assert cli(**asked | {"COMP_WORDS": "agent-memory get pr"}).stdout.split() == ["preferences", "project"]


@pytest.fixture
def editor(tmp_path):
    def editor(meanwhile="pass"):
        script = tmp_path / "my editor.py"
        script.write_text(
            f"import sys, pathlib\nfrom agent_memory_blocks import Memory\n{meanwhile}\n"
            "path = pathlib.Path(sys.argv[1])\npath.write_bytes(path.read_bytes().replace(b'npm', b'yarn'))",
            encoding="utf-8",
        )
        return shlex.join([sys.executable, str(script)])

    return editor


def test_edit_changes_even_a_read_only_block(cli, put, editor):
    path = put("memory/human.md", "---\nread_only: true # mine\n---\n- Uses npm\n")
    cli("edit", "human", EDITOR=editor())
    assert path.read_bytes() == b"---\nread_only: true # mine\n---\n- Uses yarn\n"


def test_edit_with_no_change_creates_nothing(cli, project, editor):
    assert cli("edit", "project", EDITOR=editor()).stdout == "No change.\n"
    assert "Set EDITOR" in cli("edit", "project", EDITOR="no-such-editor", expect=1).stderr
    assert not (project / ".opencode").exists()


def test_edit_keeps_what_an_agent_adds_meanwhile(cli, memory, editor):
    memory.set("human", "- Uses npm")
    cli("edit", "human", EDITOR=editor("Memory().append('human', '- Likes tea')"))
    assert memory.get("human").value == "- Uses yarn\n- Likes tea"


def test_edit_keeps_both_versions_of_a_clash(cli, memory, editor, user):
    memory.set("human", "- Uses npm")
    done = cli("edit", "human", EDITOR=editor("Memory().set('human', '- Uses bun')"), expect=1)
    (draft,) = user.rglob("drafts/*.md")
    assert str(draft) in done.stderr
    assert memory.get("human").value == "- Uses bun"
    assert b"yarn" in draft.read_bytes()


@pytest.mark.parametrize("arguments", [("get", "human"), ("get", "humn"), ("get", " "), ("journal", "read", "x")])
def test_a_command_without_options_does_the_same_as_with_them(cli, put, project, configure, arguments):
    put("memory/human.md", "---\nlimit: 3\n---\nLikes tea")
    configure(jornal=False)
    code = 0 if "human" in arguments else 1
    plain, parsed = cli(*arguments, expect=code), cli("-C", project, *arguments, expect=code)
    assert (plain.stdout, plain.stderr) == (parsed.stdout, parsed.stderr)
    assert "`jornal` is not a setting" in plain.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe as an invalid argument")
def test_a_reader_that_leaves_early_gets_no_error(put):
    put("memory/human.md", "Likes tea")
    with subprocess.Popen([*COMMAND, "get", "human"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        (["get", "human"], "typer markdown_it yaml filelock importlib.metadata agent_memory_blocks.search.query"),
        (["-C", ".", "context"], "numpy agent_memory_blocks.tools.declaration agent_memory_blocks.install.installer"),
        (["mcp"], "mcp mcp_types anyio numpy"),
    ],
)
def test_a_command_imports_only_what_it_needs(cli, arguments, unused):
    report = cli(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "agent_memory_blocks.store" in imported
    assert imported.isdisjoint(unused.split())
