"""Work that stops in one real host goes on in another."""

import pytest

from support.rig import all_text
from support.scripted_model import Say

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]

GOAL = "Add sales tax to the cart totals"


@pytest.mark.parametrize("name", ["opencode1", "opencode2", "gemini"])
def test_continue_in_another_host_gets_the_goal_and_the_failure(name, wired, project):
    claude, other = wired("claude-code"), wired(name)
    (project / "test_cart.py").write_text("def test_tax():\n    assert 100 == 108\n", encoding="utf-8")
    claude.run(GOAL, steps=[claude.shell("python -m pytest -q 2>&1 | tail -5"), Say("Stopping here.")])
    given = all_text(other.run("continue")[0])
    assert f"Goal: {GOAL}" in given
    assert "FAILED test_cart.py::test_tax - assert 100 == 108" in given


def test_a_silent_failure_in_codex_is_announced_in_claude_code(wired):
    codex, claude = wired("codex"), wired("claude-code")
    codex.run(GOAL, steps=[codex.shell("sh -c 'exit 3'"), Say("Stopping here.")])
    assert f'a failure is open): "{GOAL}"' in all_text(claude.run("hello")[0])
