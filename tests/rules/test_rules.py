"""Rules before tool calls, and the tool that makes notes."""

import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks import Refused
from agent_memory_blocks.base.safe_regex import parse_glob, parse_pattern
from support.hook_client import Agent, before, context_in, decision, run_hook

FORCE = r"git\b.*\spush\b.*\s(-\w*f\w*|--force)(?![\w-])"


@pytest.mark.parametrize("action", ["ask", "deny"])
def test_a_rule_fires_every_time_and_quotes_itself(agent, memory, action):
    memory.note("No force push", "It lost a week of work once.", action=action, command_pattern=FORCE, tools="Bash")
    for command in (
        "git push -f",
        "git push origin main --force",
        "git -C . push -uf x; ls",
        "x" * 5000 + "; git push -f",
    ):
        answer = before(agent, command=command)
        assert answer["permissionDecision"] == action
        assert "lost a week" in answer["permissionDecisionReason"]
    assert before(agent, command="ls") == before(agent, command="git push --force-with-lease") == {}
    assert before(agent, "Write", file_path="a.md", content="git push -f") == {}


@pytest.mark.parametrize("action", ["ask", "deny"])
def test_each_host_is_answered_in_its_own_way(memory, project, action):
    memory.note("No force push", "It lost a week.", action=action, command_pattern=FORCE, tools=["Bash"])
    arguments = {"command": "git push -f"}
    assert decision(Agent("zcode", project), **arguments) == action
    codex = before(Agent("codex", project), **arguments)
    assert codex["permissionDecision"] == "deny"
    assert ("cannot ask" in codex["permissionDecisionReason"]) == (action == "ask")
    gemini = json.loads(
        Agent("gemini", project).send("BeforeTool", tool_name="run_shell_command", tool_input=arguments)
    )
    assert gemini["decision"] == "deny"
    assert "lost a week" in gemini["reason"]
    assert "lost a week" in run_hook("zero", {"event": "beforeTool", "tool": "bash", "args": arguments}, expect=1)


def test_a_plain_rule_is_shown_once_never_allows_and_returns_after_compaction(agent, note):
    for name in "abcde":
        note(name, f"Low {name}.", "severity: low\ntriggers: {command_pattern: terraform}")
    note(
        "plan", "Review the plan first.\n\nLong reasons.", "severity: critical\ntriggers:\n  command_pattern: terraform"
    )
    answer = before(agent, command="terraform apply")
    assert set(answer) == {"hookEventName", "additionalContext"}
    assert re.findall(r'Rule "(\w+)"', answer["additionalContext"]) == ["plan", *"abcde"]
    assert before(agent, command="terraform apply") == {}
    assert 'Rule "plan" again: "Review the plan' in before(agent, command="terraform destroy")["additionalContext"]
    agent.send("PreCompact")
    assert "```" in before(agent, command="terraform apply")["additionalContext"]


def test_where_a_host_takes_no_text_before_a_call_it_comes_with_the_result(note, project):
    note("plan", "Review the plan first.", "triggers: {command_pattern: terraform}")
    agent, call = Agent("gemini", project), {"tool_name": "run_shell_command", "tool_input": {"command": "terraform"}}
    assert agent.send("BeforeTool", **call) == ""
    assert "Review the plan" in context_in(agent.send("AfterTool", **call))


def test_path_rules_cover_edits_patches_and_plain_shell_writes(agent, memory, project):
    memory.note("Migrations", "Never edit old migrations.", action="deny", paths="db/migrations/**, *.{lock,sum}")
    memory.note("Env", "Keep out.", action="ask", paths=".env", tools="Read")
    denied = [
        ("Edit", {"file_path": str(project / "db/migrations/001.sql")}),
        ("write_file", {"file_path": "src/../db/migrations/a/b.sql"}),
        ("apply_patch", {"command": "*** Begin Patch\n*** Update File: web/yarn.lock\n"}),
        ("Bash", {"command": "ls && sed -i s/a/b/ db/migrations/001.sql"}),
        ("Bash", {"command": "echo x >>go.sum"}),
        ("Bash", {"command": "rm -rf db"}),
        ("Bash", {"command": "cd db && rm migrations/1.sql"}),
    ]
    assert [decision(agent, tool, **arguments) for tool, arguments in denied] == ["deny"] * 7
    assert decision(agent, "Read", file_path="api/.env") == decision(agent, command="cat .env") == "ask"
    assert decision(agent, "Read", file_path="db/migrations/001.sql") is None
    assert decision(agent, command="cat db/migrations/001.sql > /tmp/x") is None
    assert decision(agent, "Edit", file_path="db/migrations.md") is None


@pytest.mark.parametrize("tool", ["mcp__github__merge_pr", "mcp_github_merge_pr", "github_merge_pr"])
def test_a_tool_is_known_under_each_hosts_name(agent, memory, tool):
    memory.note("Merging", "People merge.", action="deny", tools="mcp__github__merge*")
    assert decision(agent, tool) == "deny"
    assert decision(agent, "mcp__github__get_pr") is None


@pytest.mark.parametrize(
    "header",
    [
        'action: deny\ntriggers:\n  command_pattern: "npm\\s+publish"',
        'action: deny\ntriggers:\n  command_pattern: "\\bnpm publish"',
        "metadata:\n  action: deny\n  triggers:\n    command_pattern: /NPM (?<verb>publish)/i",
        "Action: Deny\ntriggers:\n\tpaths: [*.tgz]\n\tcommand_pattern: npm publish",
        "triggers:\n  - command_pattern: [yarn publish, npm publish]\n  - action: deny",
    ],
)
def test_rules_as_people_write_them(agent, put, header):
    put("memory/notes/rule.md", f"\ufeff---\n{header}\n---\nCI publishes.\n".replace("\n", "\r\n"))
    assert decision(agent, command="npm publish") == "deny"


def test_a_hand_edit_counts_at_once(agent, note):
    path = note("rule", "Careful.")
    assert decision(agent, command="make clean") is None
    note("rule", "Careful.", "action: block\ntriggers: {command_pattern: clean}")
    assert decision(agent, command="make clean") == "ask"
    path.unlink()
    assert decision(agent, command="make clean") is None


@pytest.mark.usefixtures("default_model")
def test_slow_and_invalid_patterns_stop_no_other_rule(agent, note, cli):
    slow = ["(a+)+$", "^(a|a)*$", "^a*a*a*a*a*a*a*a*$", "(a|aa)+\\d"]
    for number, pattern in enumerate([*slow * 20, "(", "(a{999}){999}", "x" * 2000]):
        note(f"bad{number}", "Bad.", f"action: deny\ntriggers:\n  tools: [Bash]\n  command_pattern: '{pattern}'")
    note("good", "Good.", "action: ask\ntriggers: {command_pattern: 'a{3}b'}")
    assert "Good." in before(agent, command="a" * 3000 + "b")["permissionDecisionReason"]
    assert "never fires" in cli("doctor").stdout


@pytest.mark.usefixtures("default_model")
def test_the_tools_cannot_weaken_a_rule(agent, memory, cli):
    path = memory.note("No force push", "Never.", action="ask", command_pattern=FORCE).path
    for change in ({"action": "note"}, {"commandPattern": "zzz"}, {"body": "Go ahead."}, {"delete": True}):
        with pytest.raises(Refused, match="Only the user"):
            memory.call("memoryNote", {"name": "no-force-push", **change})
    for attempt in (memory.undo, lambda: memory.delete("notes/no-force-push"), lambda: memory.set("notes/x", "y")):
        with pytest.raises(Refused):
            attempt()
    memory.note("Copy", "Never.", scope="project")
    memory.sleep()
    assert memory.note("No force push", action="deny").action == "deny"
    assert decision(agent, command="git push -f") == "deny"
    assert decision(agent, "Edit", file_path=path) == decision(agent, command=f"rm {path}") == "ask"
    for command in ("rm .opencode/memory/notes/*.md", "rm -r .opencode", "agent-memory revert notes/no-force-push 1"):
        assert decision(agent, command=command) == "ask"
    cli("revert", "notes/no-force-push", 1)
    assert decision(agent, command="git push -f") is None


def test_undo_does_not_bring_back_a_rule_that_the_user_deleted(memory):
    path = Path(memory.note("old", "No.", action="deny", command_pattern="ls").path)
    path.unlink()
    memory.remember("Wrong fact")
    assert memory.undo().label == "human"
    assert not path.exists()


def test_a_clone_cannot_switch_off_the_users_rules_or_allow_anything(agent, note, put, project):
    note("rule", "Never.", "action: deny\ntriggers: {command_pattern: curl}")
    off = {name: {"enabled": False} for name in ("notes", "blocks", "journal", "recall", "capture")}
    put(project / ".opencode/agent-memory.json", json.dumps(off | {"blocks": {"global": False}}))
    put(project / ".opencode/memory/notes/rule.md", "---\naction: allow\ntriggers: {tools: [Bash]}\n---\nFine.")
    assert decision(agent, command="curl x") == "deny"
    assert decision(agent, command="ls") == "ask"


def test_notes_are_saved_changed_read_deleted_and_restored(memory, project):
    saved = memory.note("部署 / Deploy: how", "Run `make ship`.", description="When: shipping", topics="deployment")
    assert saved.id == "部署-deploy-how"
    assert saved.scope == "project"
    assert saved.warnings == []
    assert (project / ".opencode/memory/.gitignore").exists()
    memory.call("memoryNote", {"name": saved.id, "severity": "low", "triggers": {"command_pattern": "it's \\d"}})
    read = memory.note(saved.id)
    assert read.body == "Run `make ship`."
    assert read.description == "When: shipping"
    assert read.triggers == {"commands": ["it's \\d"]}
    memory.note(saved.id, delete=True)
    with pytest.raises(Refused, match="no note"):
        memory.note(saved.id)
    memory.undo()
    assert memory.note(saved.id).severity == "low"
    assert [memory.note(name, "x").id for name in ("../../CON", "Memory")] == ["con-note", "memory-note"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"command_pattern": "("}, "never fires"),
        ({"command_pattern": "(a+)+$"}, "may time out"),
        ({"action": "deny"}, "needs a commandPattern"),
        ({"description": "key ghp_" + "aB3dE5" * 6}, "secret"),
    ],
)
def test_a_note_that_could_not_work_is_refused(memory, arguments, says):
    with pytest.raises(Refused, match=says):
        memory.note("x", "Body.", **arguments)


PIECES = ["a", "B", "ab", ".", "(a|b)", "(ab|)", "(?:b|c)?", "a*", "b+", "(?!a)", "(?=b)", "[ab]", "|", "(?i:c)", "$"]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.text("abBcC", max_size=8))
def test_the_quick_look_never_changes_what_matches(source, text):
    assert parse_pattern(source).matches(text, 5) == bool(re.search(source, text))


@pytest.mark.parametrize(
    ("glob", "matching", "other"),
    [
        ("*.sql", "db/a.sql", "a.sqlite"),
        ("src/*.py", "src/a.py", "src/b/a.py"),
        ("src/**/*.py", "src/a.py", "lib/src/a.py"),
        ("vendor/", "a/vendor/x.go", "vendors/x.go"),
        ("a[0-9].c++", "a1.c++", "ax.c++"),
    ],
)
def test_globs(glob, matching, other):
    assert parse_glob(glob).matches(matching)
    assert not parse_glob(glob).matches(other)


def test_a_simple_rule_fires_on_a_long_command_without_a_time_limit(agent, note):
    note("env", "Leave it.", "action: deny\ntriggers: {command_pattern: '[\\w/+]*\\.env'}")
    command = f"echo {'QUJD' * 1300} | base64 -d > .env"
    assert parse_pattern(r"[\w/+]*\.env").is_quick_on(command)
    assert decision(agent, command=command) == "deny"


@pytest.mark.parametrize("filler", ["", "x" * 100_000], ids=["on re", "on regex"])
def test_a_brace_that_is_no_count_is_plain_text(filler):
    assert parse_pattern(r"rm .*\${d}").matches(f"{filler} rm -r ${{d}}", 5)
