"""What an earlier session came to reaches the model, in each real host."""

import pytest

from support.rig import all_text
from support.scripted_model import Say

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]

BUILD = """[ -e .ready ] || { echo "ModuleNotFoundError: No module named 'freezegun'"; exit 1; }"""


@pytest.mark.parametrize("name", ["claude-code", "codex", "gemini", "opencode1", "opencode2"])
def test_a_ruling_and_the_fix_for_a_repeated_error_reach_the_model(name, wired, project):
    host = wired(name)
    (project / "build.sh").write_text(BUILD, encoding="utf-8")
    build = host.shell("sh build.sh | tail -5")
    host.run("coupons stack wrongly", steps=[Say("I'll compound them.")])
    steps = [build, host.shell("cp build.sh .ready"), build, Say("Done.")]
    host.run(*host.resume, "No: percent first, then fixed", steps=steps)
    (project / ".ready").unlink()
    first, after_error, after_second = map(all_text, host.run("coupons stack wrongly again", steps=[build, build]))
    assert "No: percent first, then fixed" in first
    assert "compound them" not in first
    assert "Then ran" not in first
    assert after_error.count("Then ran: cp build.sh .ready") == 1
    assert after_second.count("Then ran: cp build.sh .ready") == 1
