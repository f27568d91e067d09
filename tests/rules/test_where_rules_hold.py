"""A session keeps its project, and rules add up from the repository's root down."""

import json

import pytest

from agent_memory_blocks import Memory
from support import git, make_repository
from support.hook_client import Agent, before, decision, run_hook

PUSH = "git push -f"


@pytest.fixture(autouse=True)
def rule(memory):
    memory.note("Push", "Never.", action="deny", commands="git push --force", paths="infra/**", scope="project")


def with_memory(folder):
    (folder / ".opencode/memory").mkdir(parents=True)
    return folder


@pytest.mark.parametrize("place", ["scratch", "clone", "submodule"])
def test_a_session_keeps_its_project_when_its_shell_moves(agent, memory, project, user, place):
    memory.remember("Amounts are cents", scope="project")
    folder = user / "scratch" if place == "scratch" else project / "vendor"
    if place == "submodule":
        git(
            project,
            "-c",
            "protocol.file.allow=always",
            "submodule",
            "add",
            str(make_repository(user / "lib")),
            "vendor",
        )
    else:
        folder.mkdir() if place == "scratch" else make_repository(folder)
    assert "Amounts are cents" in agent.start()
    agent.folder = folder
    assert decision(agent, command=PUSH) == decision(agent, command=f"rm {project}/infra/a") == "deny"
    assert decision(agent, command="rm infra/a") is None
    assert agent.prompt("hello") == ""
    assert "Amounts are cents" in agent.start("compact")
    agent.start("resume")
    assert decision(agent, command=PUSH) == "deny"
    assert decision(Agent("claude-code", folder, "other"), command=PUSH) is None


def test_the_rules_of_the_place_that_the_shell_has_moved_to_hold_too(agent, project):
    package = with_memory(project / "packages/api")
    with Memory(package) as inner:
        inner.note("Schema", "Never.", action="deny", commands="make wipe", paths="db/**", scope="project")
    agent.start()
    assert decision(agent, command="make wipe") is None
    assert decision(agent, "Edit", file_path="packages/api/db/a.sql") == "deny"
    assert decision(agent, command="rm packages/api/db/a.sql") == "deny"
    assert decision(agent, command="touch packages/api/a && make wipe") is None
    assert package.as_posix() in before(agent, command="cd packages/api && make wipe")["permissionDecisionReason"]
    agent.folder = package
    assert decision(agent, command="make wipe") == decision(agent, command="rm db/a.sql") == "deny"


@pytest.mark.parametrize("place", ["package", "worktree"])
def test_the_roots_rules_hold_where_there_is_another_memory(project, user, cli, place):
    if place == "worktree":
        git(project, "worktree", "add", "-q", "-b", "side", str(user / "side"))
    folder = with_memory(user / "side" if place == "worktree" else project / "packages/api")
    agent = Agent("claude-code", folder)
    agent.start()
    assert decision(agent, command=PUSH) == "deny"
    assert decision(agent, command="rm infra/a") == ("deny" if place == "worktree" else None)
    assert "Removed" in cli("rule", "remove", "push", cwd=folder).stdout
    assert decision(agent, command=PUSH) is None


def test_a_path_rule_covers_the_same_files_in_another_worktree(agent, project, user):
    git(project, "worktree", "add", "-q", "-b", "side", str(user / "side"))
    agent.start()
    assert decision(agent, "Edit", file_path=str(user / "side/infra/a")) == "deny"
    assert decision(agent, command="cd ../side && rm infra/a") == "deny"


def test_outside_git_a_subfolder_belongs_to_the_memory_above_it(user):
    plain, sub = user / "plain", user / "plain/sub"
    sub.mkdir(parents=True)
    with Memory(sub) as before_there_was_memory:
        before_there_was_memory.journal_write("Chose cents", "Floats drift.")
    with Memory(plain) as outer:
        outer.remember("Uses tabs", scope="project")
    with Memory(sub) as inner:
        assert "Uses tabs" in inner.context()
        assert [entry.title for entry in inner.journal_search().entries] == ["Chose cents"]
    with Memory(user) as at_home:
        at_home.remember("Dotfiles are here", scope="project")
    (user / "other").mkdir()
    with Memory(user / "other") as other:
        assert "Dotfiles" not in other.context()


def test_a_mention_in_the_hosts_settings_is_not_an_install(agent, project, put):
    settings = {"permissions": {"allow": ["Bash(python -m agent_memory_blocks doctor)", "Bash(echo hook)"]}}
    put(project / ".claude/settings.local.json", json.dumps(settings))
    payload = agent.payload("PreToolUse", tool_name="Bash", tool_input={"command": PUSH})
    assert "deny" in run_hook("claude-code", payload, "--via", "plugin")
