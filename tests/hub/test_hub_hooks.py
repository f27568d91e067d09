"""What an agent gets from a hub through hooks, which never wait for it."""

import json

import pytest

from support.hook_client import Agent, before
from support.hub import wait_until


@pytest.fixture
def agent_of(monkeypatch):
    def agent_of(member, **sync):
        monkeypatch.setenv("AGENT_MEMORY_HOME", str(member.home))
        (member.home / "agent-memory.json").write_text(json.dumps({"sync": sync}), encoding="utf-8")
        return Agent("claude-code", member.project)

    return agent_of


def test_context_recall_and_rules_need_no_request_and_news_come_once(ann, bob, agent_of):
    ann.memory.remember("Deploys go through Fly", scope="team")
    ann.memory.note("Invoice rounding", "Invoice totals are rounded half to even, in integer cents.", scope="team")
    bob.memory.sync()
    bob.memory.reindex()
    agent = agent_of(bob, auto=False)
    bob.network.requests.clear()
    assert f"{ann.name}] Deploys go through Fly" in agent.start()
    assert "half to even" in agent.prompt("How are invoice totals rounded?")
    assert bob.network.requests == []
    ann.memory.note("No force push", "It lost a week.", action="deny", commands=["git push --force"], scope="team")
    ann.memory.replace("project", "Fly", "Render", scope="team")
    bob.memory.note("My own note", "Of Bob's.", scope="team")
    bob.memory.sync()
    news = agent.prompt("Go on")
    assert "(+) rule (deny) no-force-push" in news and "Render" in news and "My own note" not in news
    assert agent.prompt("Go on") == ""
    assert before(agent, command="git push -f")["permissionDecision"] == "deny"


def test_a_session_syncs_in_the_background_and_the_user_hears_of_a_refusal(ann, hub, space, agent_of):
    ann.network.set("down")
    ann.memory.remember("Deploys go through Fly", scope="team")
    hub.token(ann.name, space, "reader")
    ann.network.set("up")
    agent = agent_of(ann)
    agent.start()
    wait_until(ann.copy.attention_mark.exists)
    told = agent.prompt("Go on")
    assert "hub status" in told and "(-) [" in told.replace("(-) - ", "(-) ")
    assert "hub status" not in agent.prompt("Go on")
    assert "kept in" in ann.status.error and ann.facts() == []


def test_after_a_purge_a_running_agent_gets_the_facts_anew(ann, hub, space, admin, agent_of):
    ann.memory.set("project", "- Logs go to Axiom\n- Bazcorp pays late", scope="team")
    agent = agent_of(ann, auto=False)
    assert "Bazcorp" in agent.start()
    ann.memory.replace("project", "Axiom", "Papertrail", scope="team")
    hub.ask(admin, f"spaces/{space}/purges", {"text": "Bazcorp"})
    ann.memory.sync()
    assert ann.holders("bazcorp") == []
    told = agent.prompt("Go on")
    assert "may no longer hold" in told and "(+) - Logs go to Papertrail" in told and "Bazcorp" not in told
    assert agent.prompt("Go on") == ""
