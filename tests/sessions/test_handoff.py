"""What a handoff says, and how a new session hears of it."""

import json

import pytest

from agent_memory_blocks.context.resume import asks_to_continue
from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.failures import open_failures
from agent_memory_blocks.sessions.turns import Session, Turn
from support import git
from support.hook_client import Agent, context_in

PYTEST_FAILED = "FAILED tests/test_cart.py::test_tax - assert 1 == 2\n1 failed, 4 passed in 0.12s"
PYTEST_PASSED = "5 passed in 0.10s"
GO_FAILED = "--- FAIL: TestTax (0.00s)\n    cart_test.go:9: got 1, want 2\nFAIL\nFAIL\tshop/cart\t0.1s"
GO_PASSED = "ok  \tshop/cart\t0.1s"
JEST_FAILED = "Tests:       1 failed, 4 passed, 5 total"
JEST_PASSED = "Tests:       5 passed, 5 total"
GOAL = "Add sales tax to the cart totals"


def still_open(*runs):
    calls = [Call("Bash", command, [], time, "ok", output) for time, (command, output) in enumerate(runs, 1)]
    session = Session("one", "claude-code", "/app", "", "", "", turns=[Turn("one#1", 0, calls=calls)])
    return [call.report.significant_line for call in open_failures(session)]


@pytest.mark.parametrize(
    ("command", "output", "line"),
    [
        ("pytest -q", PYTEST_FAILED, "test_tax - assert 1 == 2"),
        (
            "pytest -q",
            "E   ModuleNotFoundError: No module named 'tax'\nERROR tests/test_cart.py\n"
            "!!!!! Interrupted: 1 error during collection !!!!!\n1 error in 0.1s",
            "ModuleNotFoundError: No module named 'tax'",
        ),
        ("go test ./...", GO_FAILED, "got 1, want 2"),
        ("go build ./...", "# shop\n./cart.go:3:2: undefined: tax", "undefined: tax"),
        ("cargo test", "test cart::tax ... FAILED\ntest result: FAILED. 4 passed; 1 failed", "cart::tax"),
        ("cargo build", "error[E0425]: cannot find value `tax`\nerror: could not compile `shop`", "E0425"),
        ("npx jest", f"  ● cart › adds tax\n{JEST_FAILED}\nTime: 1 s", "adds tax"),
        (
            "pnpm exec vitest run",
            " Test Files  1 failed (1)\n\x1b[2m Tests \x1b[22m 1 failed | 4 passed (5)",
            "1 failed",
        ),
        ("bun test", " 4 pass\n 1 fail\nRan 5 tests across 1 file.", "1 fail"),
        ("npx tsc --noEmit", "src/cart.ts(3,1): error TS2304: Cannot find name 'tax'.", "TS2304"),
        (
            "mypy .",
            "cart.py:3: error: Name 'tax' is not defined  [name-defined]\nFound 1 error in 1 file",
            "not defined",
        ),
        ("python cart.py", "Traceback (most recent call last):\n  File 'cart.py'\nKeyError: 'tax rate'", "KeyError"),
    ],
)
def test_a_failure_behind_a_pipe_is_open(command, output, line):
    (found,) = still_open((f"{command} 2>&1 | tail -5", output))
    assert line in found


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat ci.log | tail", GO_FAILED),
        ("gh run view 1 --log-failed | tail", PYTEST_FAILED),
        ("git fetch && git show HEAD", "1 failed test is fixed"),
        ("pytest -q | tail", f"ValueError: logged by a test\n{PYTEST_PASSED}"),
        ("cargo test | tail", "test result: ok. 5 passed; 0 failed"),
        ("ruff check --fix . | tail", "Found 2 errors (2 fixed, 0 remaining)."),
        ("git stash && pytest | tail; git stash pop", PYTEST_FAILED),
    ],
)
def test_what_only_looks_like_a_failure_is_not_open(command, output):
    assert still_open((command, output)) == []


@pytest.mark.parametrize(
    ("failed", "later", "is_settled"),
    [
        (("python3 -m pytest -q", PYTEST_FAILED), ("uv run pytest -q", PYTEST_PASSED), True),
        (("pytest", PYTEST_FAILED), ("cd /app && make test 2>&1 | tail", PYTEST_PASSED), True),
        (("pytest", PYTEST_FAILED), ("pytest tests/test_cart.py::test_tax", PYTEST_PASSED), True),
        (("npm test", JEST_FAILED), ("npx jest", JEST_PASSED), True),
        (("make lint && make test", GO_FAILED), ("go test ./cart -run TestTax", GO_PASSED), True),
        (("go build ./...", "a.go:1:1: undefined: x"), ("go test ./...", GO_PASSED), True),
        (("pytest", PYTEST_FAILED), ("pytest tests/test_other.py", PYTEST_PASSED), False),
        (("pytest", PYTEST_FAILED), ("pytest -k 'not test_tax'", PYTEST_PASSED), False),
        (("pytest", PYTEST_FAILED), ("pytest --deselect tests/test_cart.py", PYTEST_PASSED), False),
        (("pytest", PYTEST_FAILED), ("pytest --collect-only", "5 tests collected"), False),
        (("pytest", PYTEST_FAILED), ("pytest | grep cart", ""), False),
        (("pytest", PYTEST_FAILED), ("pytest > out.log 2>&1; echo $?", "1"), False),
        (("pytest", PYTEST_FAILED), ("pytest &", ""), False),
        (("pytest | tail", PYTEST_FAILED), ("pytest | tail", "..."), False),
        (("git stash pop && pytest | tail", PYTEST_FAILED), ("ls", ""), False),
        (("npm test -w web", JEST_FAILED), ("npm test -w api", JEST_PASSED), False),
        (("go test -race ./...", GO_FAILED), ("go test ./...", GO_PASSED), False),
        (("go test ./...", GO_FAILED), ("go test ./cart", GO_PASSED), True),
        (("cargo check", "error[E0425]: cannot find value"), ("cargo build", "Finished"), True),
        (("ruff check .; pytest", f"a.py:1:1: F401 unused\n{PYTEST_FAILED}"), ("pytest", PYTEST_PASSED), False),
        (("pytest", PYTEST_FAILED), ("npm test", JEST_PASSED), False),
        (("cd web && npm test", JEST_FAILED), ("cd api && npm test", JEST_PASSED), False),
        (("npm run test:e2e", JEST_FAILED), ("npm test", JEST_PASSED), False),
    ],
)
def test_a_later_pass_of_the_same_tests_settles_a_failure(failed, later, is_settled):
    assert bool(still_open(failed, later)) != is_settled


def test_a_handoff_tells_the_present_state(agent, memory, project):
    agent.prompt("Add a discount field to the invoice model")
    agent.tool("Edit", {"file_path": "invoice.py"})
    agent.shell("git commit -m Discount", git(project, "commit", "--allow-empty", "-m", "Discount"))
    agent.stop("The invoice has a discount field.")
    agent.prompt("Fix the invoice dates under clock skew")
    git(project, "switch", "-c", "clock-skew")
    agent.shell("git switch -c clock-skew")
    (project / "invoice.py").touch()
    agent.tool("Edit", {"file_path": "invoice.py"})
    agent.stop("Half is done.")
    agent.turn("why is that needed?", "Clocks differ.\n\n**Next steps:**\n- Allow a minute of leeway")
    handoff = memory.session_handoff()
    assert handoff.goal == handoff.session.goal == "Fix the invoice dates under clock skew"
    assert handoff.branch == handoff.session.branch == "clock-skew"
    assert handoff.uncommitted == ["invoice.py"]
    assert handoff.next_step == "- Allow a minute of leeway"
    assert "discount field" not in handoff.progress
    git(project, "switch", "-c", "other")
    assert "Branch: other (the session was on clock-skew)" in memory.session_handoff().progress


def test_output_that_is_read_from_a_file_counts_and_a_run_in_the_background_does_not(agent, memory):
    agent.shell("pytest > out.log 2>&1; echo done", "done")
    agent.shell("tail -3 out.log", PYTEST_FAILED)
    agent.tool("Bash", {"command": "pytest", "run_in_background": True})
    (failure,) = memory.session_handoff().open_failures
    assert "test_tax" in failure


@pytest.fixture
def stopped(agent):
    agent.prompt(GOAL)
    agent.shell("pytest -q 2>&1 | tail -5", PYTEST_FAILED)
    agent.stop("One test fails.")


@pytest.mark.usefixtures("stopped")
def test_a_hosts_own_sessions_are_not_work(memory, project):
    for number in range(9):
        background = Agent("codex", project, f"own-{number}")
        background.prompt("Generate 0 to 3 suggestions for what this user can do in this project")
        background.shell("git fetch")
        background.stop("You could add a test. " * 10)
    Agent("codex", project, "title").turn("Name it briefly", '{"title": "Sales tax"}')
    Agent("codex", project, "aside").turn("Explain monads", "A monad is a way to chain steps. " * 10)
    assert memory.session_handoff().goal == GOAL


@pytest.mark.usefixtures("stopped")
@pytest.mark.parametrize(
    ("host", "prompt"),
    [("claude-code", "继续"), ("codex", "continue"), ("gemini", "Where were we?"), ("zcode", "go on")],
)
def test_a_new_session_hears_of_unfinished_work_and_continues_it(project, memory, host, prompt):
    new = Agent(host, project, "two")
    standing, given = new.start(), new.prompt(prompt)
    (notice,) = (
        line for line in (given if host == "gemini" else standing).split("\n") if line.startswith("Unfinished work")
    )
    assert GOAL in notice
    assert f"Goal: {GOAL}" in given
    assert "test_tax" in given
    assert new.prompt(prompt) == ""
    if host != "gemini":
        new.shell("uv run pytest", PYTEST_PASSED)
        new.stop("Fixed.")
        handoff = memory.session_handoff()
        assert (handoff.session.id, handoff.goal, handoff.open_failures) == ("two", GOAL, [])
        assert "Unfinished" not in Agent(host, project, "three").start()


@pytest.mark.usefixtures("stopped")
def test_zero_hears_of_it_with_its_first_tool_result(project):
    zero = Agent("zero", project, "two")
    zero.send("sessionStart")
    assert GOAL in zero.send("afterTool", tool="read")


@pytest.mark.usefixtures("stopped")
def test_old_work_and_other_prompts_get_nothing(agent, project, user):
    assert "Unfinished" not in agent.start("resume")
    assert agent.prompt("continue") == ""
    (log,) = user.rglob("claude-code-*.jsonl")
    lines = [json.loads(line) for line in log.read_text(encoding="utf-8").splitlines()]
    aged = (line | {"time": line["time"] - 2 * 86_400} if "time" in line else line for line in lines)
    log.write_text("".join(f"{json.dumps(line)}\n" for line in aged), encoding="utf-8")
    new = Agent("codex", project, "two")
    assert "Unfinished" not in new.start()
    assert "2 days ago" in new.prompt("continue")
    assert not any(map(asks_to_continue, ["continue the migration", "why does continue skip it?", "继续修复登录"]))


@pytest.mark.parametrize(("status", "failures"), [(3, ["./deploy: no luck"]), (0, [])])
def test_codexs_exit_status_comes_from_its_rollout(project, memory, tmp_path, status, failures):
    item = {"type": "CommandExecution", "id": "call_1", "exit_code": status}
    rollout = tmp_path / "rollout.jsonl"
    rollout.write_text(json.dumps({"payload": {"item": item}}) + "\n", encoding="utf-8")
    output = "no luck" if status else "error: retrying, then it worked"
    call = {
        "tool_name": "Bash",
        "tool_input": {"command": "./deploy"},
        "tool_use_id": "call_1",
        "tool_response": output,
    }
    assert context_in(Agent("codex", project).send("PostToolUse", transcript_path=str(rollout), **call)) == ""
    assert memory.session_handoff().open_failures == failures


@pytest.mark.usefixtures("stopped")
@pytest.mark.parametrize(
    ("prompt", "is_new"),
    [
        ("Forget that. Review the auth module for session bugs", True),
        ("Find out why the nightly export job is slow", True),
        ("Upgrade React", True),
        ("yes, go ahead", False),
        ("Traceback (most recent call last):\n  File 'money.py', line 3\nKeyError: 'rate table'", False),
    ],
)
def test_only_a_new_request_replaces_the_goal(agent, memory, prompt, is_new):
    agent.prompt(prompt)
    for name in "abc":
        agent.tool("Edit", {"file_path": name})
    agent.stop("Everything is in place. Remaining: none.")
    handoff = memory.session_handoff()
    assert (handoff.goal, handoff.next_step) == (prompt if is_new else GOAL, "")


@pytest.mark.usefixtures("stopped")
def test_unfinished_work_comes_before_a_question_and_before_finished_work_on_another_branch(project, memory):
    question = Agent("codex", project, "question")
    question.prompt("What python version do we use?")
    question.shell("python --version", "3.12")
    question.stop("3.12")
    git(project, "switch", "-c", "docs")
    docs = Agent("codex", project, "docs")
    docs.prompt("Describe the release process in the README")
    docs.tool("Edit", {"file_path": "README.md"})
    docs.stop("Done.")
    assert memory.session_handoff().session.id == "docs"
    git(project, "switch", "-")
    assert memory.session_handoff().goal == GOAL


@pytest.mark.usefixtures("stopped")
def test_the_goal_lasts_through_many_takeovers(project, memory):
    for number in range(9):
        agent = Agent("codex", project, f"next-{number}")
        agent.prompt("continue")
        agent.tool("Edit", {"file_path": "cart.py"})
    assert memory.session_handoff().goal == GOAL
