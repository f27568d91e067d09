"""One person's rule stops a command in another person's clone, and their facts reach the model."""

import pytest

from support import git, make_repository
from support.hub import Hub, running_postgres, wait_until
from support.rig import Claude, all_text
from support.team import Teammate

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "opencode2"])
def test_a_teammates_rule_and_fact_come_with_a_pull(name, wired, project, tmp_path):
    ann = Teammate(tmp_path.resolve() / "people", "Ann Lee", project)
    ann.cli("team", "init")
    with ann.at_work() as memory:
        memory.remember("Deploys go through Fly", scope="team")
        memory.note("No reset", "It wiped staging once.", action="deny", commands=["touch reset"], scope="team")
    ann.commit()
    host = wired(name)
    git(project, "pull", "-q", ann.clone, "main")
    turns = host.run("Tidy up", steps=[host.shell("touch reset"), host.shell("touch other")])
    assert "Ann Lee] Deploys go through Fly" in all_text(turns[0]) + all_text(turns[1])
    assert "It wiped staging once." in all_text(turns[-1])
    assert [(project / file).exists() for file in ("reset", "other")] == [False, True]


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_an_exported_fact_reaches_the_model_once(name, wired, cli):
    host = wired(name)
    cli("team", "init")
    cli("remember", "Deploys go through Fly", "--scope", "team")
    cli("team", "export")
    cli("remember", "Tests need Docker", "--scope", "team")
    request = all_text(host.run("Tidy up")[-1])
    assert [request.count(fact) for fact in ("Deploys go through Fly", "Tests need Docker")] == [1, 1]


def test_a_fact_and_a_rule_go_through_a_hub_from_one_users_agent_to_anothers(wired, project, cli, tmp_path):
    """Ann works in Claude Code and Bob in Codex. Bob runs no sync, and the hub is gone when he needs the rule."""
    (ann := tmp_path.resolve() / "ann").mkdir()
    anns_project = make_repository(ann / "app")
    as_ann = {"cwd": anns_project, "HOME": str(ann)}
    anns_agent, bobs_agent = Claude(ann, anns_project), wired("codex")
    cli("install", "claude-code", **as_ann)
    with running_postgres() as postgres, Hub(postgres.url(), tmp_path / "hub") as hub:
        join = ("hub", "join", hub.url, "--space", "shop")
        cli(*join, AGENT_MEMORY_HUB_TOKEN=hub.token("Ann Lee", "shop", "writer"), **as_ann)
        cli(*join, AGENT_MEMORY_HUB_TOKEN=hub.token("Bob", "shop", "reader"))
        rule = {"name": "No reset", "body": "It wiped staging once.", "action": "deny", "commands": ["touch reset"]}
        steps = [
            anns_agent.memory("memoryRemember", fact="Deploys go through Fly", scope="team"),
            anns_agent.memory("memoryNote", **rule, scope="team"),
        ]
        anns_agent.run("Tell the team", steps=steps)
        bobs_agent.run("Say hello")
        wait_until(lambda: "touch reset" in cli("rule", "list").stdout)
    turns = bobs_agent.run("Tidy up", steps=[bobs_agent.shell("touch reset"), bobs_agent.shell("touch other")])
    assert "Ann Lee] Deploys go through Fly" in all_text(turns[0]) + all_text(turns[1])
    assert "It wiped staging once." in all_text(turns[-1])
    assert [(project / file).exists() for file in ("reset", "other")] == [False, True]
