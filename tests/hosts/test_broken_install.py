"""Each real host carries on when the environment that its hooks name has been deleted."""

import pytest

from support.environments import Disposable
from support.past_conversations import HOSTS
from support.rig import all_text

pytestmark = pytest.mark.slow

NAMES = ["claude-code", "codex", "gemini", "opencode1", "opencode2", "qwen", "copilot"]


@pytest.mark.parametrize("name", NAMES)
def test_a_prompt_and_a_tool_call_go_through_without_our_python(name, user, project, tmp_path):
    host = HOSTS[name](user, project)
    environment = Disposable(tmp_path / "environment")
    environment.run("remember", "Likes Quoxley tea")
    environment.run("install", host.name)
    host.approve()
    environment.delete()
    turns = host.run("Add the numbers", steps=[host.shell("expr 6000 + 543")])
    assert "Add the numbers" in all_text(turns[0])
    assert "6543" in all_text(turns[-1])
    assert "Quoxley" not in all_text(turns)
