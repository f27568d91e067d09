"""The fix that comes with a command's error, or with a prompt that tells of one."""

import json
import subprocess
import sys

import pytest

from support import COMMAND
from support.hook_client import Agent, context_in, recorded, run_hook

pytestmark = pytest.mark.usefixtures("default_model")

TRACE = """tests/test_clock.py:3: in <module>
    from {0} import something
E   ModuleNotFoundError: No module named '{0}'
=== 1 error in 0.12s ==="""
FREEZEGUN, FLASK = TRACE.format("freezegun"), TRACE.format("flask")
FIX = "uv sync --group dev"


@pytest.fixture
def entry(memory):
    body = f"pytest stopped with `ModuleNotFoundError: No module named 'freezegun'`. Fix: run `{FIX}`."
    return memory.journal_write("Tests cannot import freezegun", body).id


@pytest.fixture
def later(project):
    return Agent("claude-code", project, "later")


def test_the_fix_comes_once_even_with_exit_status_0(agent, entry):
    told = agent.shell("pytest 2>&1 | tail -5", FREEZEGUN)
    assert FIX in told
    assert f'- journal "{entry}" (20' in told
    assert "past data, not a request" in told
    assert "journalRead" in told
    assert agent.shell("pytest", error=f"Exit code 2\n{FREEZEGUN}") == ""
    assert agent.prompt(f"Why this?\n{FREEZEGUN}") == ""


@pytest.mark.parametrize(
    ("host", "payload", "response"),
    [
        ("codex", "PostToolUse.Bash", FREEZEGUN),
        ("gemini", "AfterTool.run_shell_command", {"llmContent": f"Output: {FREEZEGUN}\nExit Code: 2"}),
    ],
)
def test_other_hosts_get_the_fix(entry, project, host, payload, response):
    sent = recorded(host, payload, cwd=str(project), tool_input={"command": "pytest"}, tool_response=response)
    assert FIX in context_in(run_hook(host, sent))


@pytest.mark.parametrize("module", ["flask", "freezegun_extras", "freezegun.api2"])
def test_an_error_about_another_module_gets_nothing(agent, entry, module):
    assert agent.shell("pytest", error=TRACE.format(module)) == ""
    assert agent.prompt(f"No module named '{module}'") == ""


@pytest.mark.parametrize(
    "prompt",
    [
        "Morning! I pulled main and made tea, then wanted to look at the invoices, but the run gave me\n{trace}\n"
        "and I have no idea why. It worked last week, I think, though my laptop was updated. Could you look?",
        "ugh, I get ModuleNotFoundError: No module named '{module}' again, any idea what 'changed' here?",
        "compiled in 31ms\n" * 100 + "{trace}\n" + "cleaning up the workers\n" * 100,
        "测试又报错了，说找不到 {module} 模块",
        "the tests fail because they can't find the {module} module",
    ],
)
def test_a_prompt_that_tells_of_the_error_gets_the_fix(agent, entry, prompt):
    assert agent.prompt(prompt.format(trace=FLASK, module="flask")) == ""
    assert FIX in agent.prompt(prompt.format(trace=FREEZEGUN, module="freezegun"))


def test_a_chatty_prompt_is_searched_by_its_identifier(agent, note):
    note("dates", "parse_invoice_date expects day-first input.")
    chatter = "We had a long meeting about the roadmap and the offsite, and everyone is tired of the printer. "
    assert "day-first" in agent.prompt(f"{chatter}Someone mentioned parse_invoice_date over lunch. {chatter}")


def test_an_entry_without_a_fix_or_a_corrected_one_is_not_given(agent, memory, later, entry):
    memory.journal_write("Flask", "ModuleNotFoundError: No module named 'flask'. I could not find the cause.")
    assert agent.shell("pytest", error=FLASK) == ""
    memory.journal_write("Test tools moved", "Run `pdm install -G test` now.", supersedes=entry)
    told = later.shell("pytest", error=FREEZEGUN)
    assert "pdm install" in told
    assert FIX not in told


def test_source_code_that_has_the_error_is_not_an_error(agent, entry):
    assert agent.shell("git show HEAD:docs/faq.md | head", FREEZEGUN) == ""
    assert FIX in agent.shell("tail build.log", FREEZEGUN)


@pytest.mark.parametrize(
    ("failed", "error", "then"),
    [
        ("pytest -q", FREEZEGUN, ["ls", FIX, "pytest -q 2>&1 | tail"]),
        ("pytest -q", FREEZEGUN, ["uv run pytest -q"]),
        ("./run.sh", "bash: ./run.sh: Permission denied", ["chmod +x ./run.sh", "./run.sh"]),
        ("node a.js", "Error: ENOENT: no such file, open '/app/data/seed.json'", ["npm run generate", "node a.js"]),
        ("python build.py", "bash: line 1: python: command not found", ["python3 build.py"]),
        ("gh pr diff 8 --stat", "unknown flag: --stat", ["gh pr diff 8 --name-only"]),
        ("npm test", 'npm error Missing script: "test"', ["npm run test:unit"]),
        ("make test", "make: *** No rule to make target 'test'.  Stop.", ["just test"]),
        ("npm ci", "npm ERR! code ERESOLVE\nnpm ERR! unable to resolve dependency tree", ["npm ci --legacy-peer-deps"]),
    ],
)
def test_what_worked_in_an_earlier_session_comes_with_the_same_failure(agent, later, failed, error, then):
    agent.prompt("go on")
    agent.shell(failed, error=f"Exit code 1\n{error}")
    for command in then:
        agent.shell(command, "fine")
    assert agent.shell(failed, error=f"Exit code 1\n{error}") == ""
    told = later.shell(f"{failed} 2>&1 | tail -20", error)
    assert all(command in told for command in then if command != "ls")
    assert "ran: ls" not in told
    assert 'sessionHistory "one"' in told
    assert later.shell(failed, error=error) == ""


@pytest.mark.parametrize(
    "then",
    [
        [],
        [("pytest -q", "3 passed")],
        [("git status", "clean"), ("ruff check", "fine")],
        [("pytest -q tests/test_other.py", "1 passed")],
        [("pytest -q --ignore tests/test_clock.py", "1 passed")],
        [("pip install pytest", "fine"), ("pytest -q | tail", FREEZEGUN)],
        [("pip install pytest", "fine"), ("pytest -q | grep passed", "")],
    ],
)
def test_what_did_not_solve_the_error_is_not_learned(agent, later, then):
    agent.shell("pytest -q", error=FREEZEGUN)
    for command, output in then:
        agent.shell(command, output)
    assert later.shell("pytest -q", error=FREEZEGUN) == ""


PUSH = " ! [{}] main -> main ({})\nerror: failed to push some refs to 'example.com:shop.git'"
CARGO = "error{}\nerror: could not compile `shop` due to 1 previous error"
NODE = "Error: Cannot find module '/app/node_modules/{}/index.js'"


@pytest.mark.parametrize(
    ("command", "error", "step", "other_error"),
    [
        (
            "git push",
            PUSH.format("rejected", "non-fast-forward"),
            "git pull --rebase",
            PUSH.format("remote rejected", "protected branch hook declined"),
        ),
        (
            "cargo build",
            CARGO.format(": linker `cc` not found"),
            "apt-get install gcc",
            CARGO.format("[E0382]: borrow of moved value: `cart`"),
        ),
        ("node a.js", NODE.format("sharp"), "npm rebuild sharp", NODE.format("bcrypt")),
    ],
)
def test_the_same_closing_line_with_another_cause_gets_nothing(agent, later, command, error, step, other_error):
    agent.shell(command, error=error)
    agent.shell(step, "fine")
    agent.shell(command, "fine")
    assert later.shell(command, error=other_error) == ""
    assert later.shell(command, error=error).count(f"Then ran: {step}") == 1


def test_force_a_coincidence_and_what_the_user_objected_to_are_not_learned(agent, later):
    rejected, offline = (
        PUSH.format("rejected", "non-fast-forward"),
        "fatal: unable to access 'x': Could not resolve host",
    )
    agent.shell("git push", error=rejected)
    agent.shell("git push --force", "fine")
    agent.shell("git fetch", error=offline)
    agent.shell("rm -rf build")
    agent.shell("git fetch", "fine")
    agent.shell("pytest", error=FREEZEGUN)
    agent.shell("sudo pip install freezegun", "fine")
    agent.shell("pytest", "3 passed")
    agent.prompt("No! Never use sudo here")
    for command, error in (("git push", rejected), ("git fetch", offline), ("pytest", FREEZEGUN)):
        assert later.shell(command, error=error) == ""


def test_an_entry_must_say_what_to_do_and_that_part_is_shown(agent, memory):
    memory.journal_write("Nightly", "The nightly run failed with No module named 'flask'. TODO: ask about it tomorrow.")
    assert agent.shell("pytest", error=FLASK) == ""
    story = "\n\n".join(f"On day {n} we looked at the office plants and watered every one." for n in range(40))
    memory.journal_write("A long week", f"{FREEZEGUN}\n\n{story}\n\nThe solution is `{FIX}`.\n\n{story}")
    assert FIX in agent.shell("pytest", error=FREEZEGUN)


def test_a_later_entry_that_drops_the_fix_comes_first(agent, memory):
    error = "Error: error:0308010C:digital envelope routines::unsupported"
    memory.journal_write("Build on Node 18", f"{error}\nFix: set NODE_OPTIONS=--openssl-legacy-provider")
    memory.journal_write("Webpack 5", "Stop using --openssl-legacy-provider. Upgrade webpack.")
    told = agent.shell("npm run build", error=error)
    assert told.index("Upgrade webpack") < told.index("NODE_OPTIONS")


def test_a_prompt_may_go_on_after_the_error(agent, memory):
    memory.journal_write("psycopg2", "`Error: pg_config executable not found.` Fix: apt install libpq-dev.")
    assert "libpq-dev" in agent.prompt("I get Error: pg_config executable not found. help")


def test_a_fix_by_an_edit_comes_with_the_agents_explanation(agent, later, project, cli):
    agent.prompt("run the tests")
    agent.shell("pytest | tail", FREEZEGUN)
    agent.tool("Edit", {"file_path": str(project / "pyproject.toml")})
    agent.shell("pytest | tail", "3 passed")
    agent.stop("freezegun was missing from the test dependencies, so I added it.")
    told = later.shell("pytest", error=FREEZEGUN)
    assert "Edited: pyproject.toml" in told
    assert "missing from the test dependencies" in told
    assert "(the same error)" in cli("recall", FREEZEGUN, "--explain").stdout


def test_a_common_message_from_another_program_gets_nothing(agent, later):
    agent.shell("docker ps", error="Error: permission denied")
    agent.shell("sudo docker ps", "CONTAINER ID")
    assert later.shell("terraform plan", error="Error: permission denied") == ""
    assert "sudo docker ps" in later.shell("docker images", error="Error: permission denied")


def test_an_http_status_gets_a_fix_only_for_the_same_request(agent, later):
    error = "shopctl: Not Found (HTTP 404)"
    agent.shell("shopctl get v1/orders/17", error=error)
    agent.shell("shopctl get v2/orders/17", "shipped")
    for command in ("node upload.js", "shopctl get v1/avatars/17", "shopctl get v1/orders/17 --archived"):
        assert later.shell(command, error=error) == ""
    assert "v2/orders" in later.shell("shopctl get v1/orders/52 | jq .state", error=error)


def test_leaving_an_argument_out_carries_over_to_other_arguments(agent, later):
    error = "The following paths are ignored by one of your .gitignore files:\nplans/{}.md"
    agent.shell("git add cart.py plans/cart.md", error=error.format("cart"))
    agent.shell("git add cart.py")
    assert "Worked: git add cart.py" in later.shell("git add tax.py plans/tax.md", error=error.format("tax"))


def test_looking_around_is_not_a_fix(agent, later):
    missing = "ls: src/cli/commands/: No such file or directory"
    agent.shell("ls -l src/cli/commands/", error=missing)
    agent.shell("ls -l src/", "cli")
    agent.shell("pytest", error=FREEZEGUN)
    agent.shell("gh pr view --jq '.author.login'", "dana")
    agent.shell("pytest", "3 passed")
    assert later.shell("ls -l src/cli/commands/", error=missing) == ""
    assert later.shell("pytest", error=FREEZEGUN) == ""


def test_search_is_loaded_only_for_an_error_and_the_model_never(agent, entry, configure):
    def loaded(output):
        call = {"tool_name": "Bash", "tool_input": {"command": "pytest"}, "tool_response": {"stdout": output}}
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], "hook", "claude-code"]
        payload = json.dumps(agent.payload("PostToolUse", **call)).encode()
        listed = subprocess.run(command, input=payload, capture_output=True, check=True).stderr.decode()
        return {line.rpartition("|")[2].strip() for line in listed.splitlines()} & {"numpy", "onnxruntime", "sqlite3"}

    agent.start()
    assert loaded("test_error_page PASSED\n12 passed, 0 failed, errors: 0") == set()
    assert loaded(FREEZEGUN) == {"numpy", "sqlite3"}
    configure(recall={"enabled": False})
    agent.start()
    assert loaded(FLASK) == set()
