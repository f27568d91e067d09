"""A new user's first day, in each real host: conversations without memory, then `install` and `init`."""

import json
import os
import sys
from pathlib import Path

import pytest

from support.past_conversations import HOSTS
from support.rig import all_text
from support.scripted_model import Say

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]

RULING = "No, we always apply percent coupons first, then fixed ones"


@pytest.mark.parametrize("name", [name for name in HOSTS if name not in ("qwen", "copilot")])
def test_the_next_conversation_is_given_a_decision_from_before(name, user, project, cli):
    host = HOSTS[name](user, project)
    host.run("coupons stack wrongly", steps=[Say("I'll compound them.")])
    host.run(*host.resume, RULING, steps=[Say("Done.")])
    cli("install", host.name)
    host.approve()
    report = json.loads(cli("init", "--yes", "--json").stdout)
    assert ([item["kind"] for item in report["added"]], report["skipped"]) == (["session"], [])
    assert [lesson["quote"] for lesson in report["lessons"]] == [RULING]
    (request,) = map(all_text, host.run("coupons stack wrongly again", steps=[Say("Percent first.")]))
    assert RULING in request
    assert "compound them" not in request
    assert request.count("wait in the inbox") == 1
    assert json.loads(cli("init", "--yes", "--json").stdout)["added"] == []


def test_the_review_command_lists_the_inbox_without_asking(wired, agent, user, monkeypatch):
    agent.prompt(RULING)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    host = wired("claude-code")
    settings = json.loads((user / ".claude/settings.json").read_bytes())
    settings["permissions"]["allow"].remove("Bash")
    host.write(".claude/settings.json", json.dumps(settings))
    asked, listed = map(
        all_text, host.run("/memory-review", steps=[host.shell("agent-memory inbox --json"), Say("Ok.")])
    )
    assert "let me decide on each" in asked
    assert RULING in listed.rpartition('"items"')[2]
