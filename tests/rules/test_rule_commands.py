"""`agent-memory rule`, and what a denial and a saved rule report."""

import json
import os

import pytest

from support.hook_client import Agent, before, decision

PUSH = "git push -f"


@pytest.fixture(autouse=True)
def rule(memory):
    return memory.note("No force push", "It lost a week.", action="deny", commands=["git push --force"])


def test_list_and_test(cli):
    assert "git push --force" in cli("rule", "list").stdout
    (listed,) = json.loads(cli("rule", "list", "--json").stdout)["rules"]
    assert (listed["id"], listed["triggers"]) == ("no-force-push", {"commands": ["git push --force"]})
    assert cli("rule", "test", PUSH).stdout == "Denied.\nno-force-push (deny): It lost a week.\n"
    assert json.loads(cli("rule", "test", "-", "--json", stdin="git push").stdout)["verdict"] == "none"
    assert "in quotes" in cli("rule", "test", " ", expect=2).stderr


def test_a_denial_says_which_rule_why_and_what_the_user_can_do(agent):
    reason = before(agent, command=PUSH)["permissionDecisionReason"]
    assert "It lost a week." in reason
    assert "agent-memory rule allow-once no-force-push" in reason


def test_allow_once_lets_one_call_through(agent, cli, memory, home):
    memory.note("Publish", "CI does.", action="deny", commands="npm publish")
    cli("rule", "allow-once", "no-force-push")
    assert cli("rule", "test", PUSH).stdout.startswith("Allowed once.")
    assert decision(agent, command="ls") is None
    assert decision(agent, command=f"{PUSH} && npm publish") == "deny"
    assert [decision(agent, command=PUSH) for _ in range(2)] == [None, "deny"]
    cli("rule", "allow-once", "No force push")
    (allowance,) = (home / ".agent-memory/allowed-once").iterdir()
    os.utime(allowance, (1, 1))
    assert decision(agent, command=PUSH) == "deny"


def test_remove_can_be_undone(agent, cli):
    assert "no-force-push" in cli("rule", "remove", "no-force-psh", expect=1).stderr
    cli("rule", "remove", "no-force-push")
    assert decision(agent, command=PUSH) is None
    cli("undo")
    assert decision(agent, command=PUSH) == "deny"


def test_an_agent_cannot_lift_a_rule_by_itself(agent, cli, project, home):
    cli("rule", "allow-once", "no-force-push")
    attempts = [
        "agent-memory rule remove no-force-push",
        "uv run python -m agent_memory_blocks -C . rule allow-once 'No force push'",
        "agent-memory rule list --json | jq -r '.rules[].id' | xargs agent-memory rule remove",
        f"touch {home}/.agent-memory/allowed-once/*",
    ]
    assert [decision(agent, command=command) for command in attempts] == ["ask"] * 4
    assert decision(Agent("codex", project), command=attempts[0]) == "deny"
    harmless = ["agent-memory rule list", f"agent-memory rule test '{PUSH}'", "echo 'agent-memory rule remove x'"]
    assert [decision(agent, command=command) for command in harmless] == [None] * 3


def test_saving_a_rule_reports_what_it_would_have_stopped(agent, memory):
    for command in ("git reset --hard HEAD~1", "git reset a.txt", "echo git reset --hard", "git -C . reset --hard"):
        agent.shell(command)
    saved = memory.note("No reset", "It loses work.", action="deny", commands="git reset --hard")
    assert (saved.replay.checked, saved.replay.matched) == (4, 2)
    assert "stopped 2 of the last 4 commands" in str(saved)
    assert "git reset --hard HEAD~1" in str(saved)


def test_an_option_for_a_list_can_be_repeated(cli):
    saved = cli("note", "pnpm", "We use pnpm.", "--commands", "npm i, npm ci", "--commands", "yarn add", "--json")
    assert json.loads(saved.stdout)["triggers"] == {"commands": ["npm i", "npm ci", "yarn add"]}
