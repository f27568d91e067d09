"""Memory that names files which are gone, renamed or much changed."""

import json
import os
import time
from datetime import UTC, datetime

import pytest

from agent_memory_blocks.base import git as our_git
from agent_memory_blocks.base.named_paths import named_paths
from agent_memory_blocks.recall.outgrown import FileCheck, Mention
from agent_memory_blocks.service.opening import open_store
from support import git, remove_repository
from support.hook_client import Agent

DAY = 86_400
NOW = int(time.time())
WRITTEN = NOW - 50 * DAY


def code(word, lines=20):
    return "".join(f"{word}_{number} = {number}\n" for number in range(lines))


@pytest.fixture
def commit(project, put, monkeypatch):
    """Commit files as they were saved at a time. None deletes one."""

    def commit(files, when=NOW - DAY):
        for name, text in files.items():
            if text is None:
                (project / name).unlink()
            else:
                os.utime(put(project / name, text), (when, when))
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            monkeypatch.setenv(name, f"{when} +0000")
        git(project, "add", "--all", "--force", "--", *files)
        git(project, "commit", "-qm", "Change")

    names = ("src/cart.py", "src/tax.py", "src/价格.py", "src/old/api.py", "dist/app.js", ".nvmrc", "Makefile")
    commit({name: code(f"v{number}") for number, name in enumerate(names)}, WRITTEN - 40 * DAY)
    return commit


def warning(text, *, is_local=True, folder=None):
    mention = Mention(text, is_local, datetime.fromtimestamp(WRITTEN, UTC))
    return FileCheck(open_store(folder, None)).warning(mention).removeprefix("Check this before you rely on it: ")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Totals are in src/cart.py.", "src/cart.py"),
        ("See `cart.py:12`", "cart.py"),
        ("See [the cart](./src/cart.py)", "src/cart.py"),
        ("总价在src/cart.py里计算", "src/cart.py"),
        ("见 src/价格.py", "src/价格.py"),
        (r"Totals are in src\cart.py", "src/cart.py"),
        ("Totals are in {project}/src/cart.py", "src/cart.py"),
        ("Handlers are in src/old/", "src/old/"),
        ("The version is in .nvmrc.", ".nvmrc"),
        ("Targets are in the Makefile", "Makefile"),
        ("We removed the cache. Totals are in src/cart.py", "src/cart.py"),
    ],
)
def test_a_deleted_file_is_gone(text, name, commit, project):
    text = text.format(project=project)
    assert warning(text) == ""
    commit(dict.fromkeys(["src/cart.py", "src/价格.py", "src/old/api.py", ".nvmrc", "Makefile"]))
    (project / "src/old").rmdir()
    assert warning(text) == f'"{name}" is gone.'


def test_a_rename_is_followed_to_the_present_name(commit, project):
    git(project, "mv", "src/cart.py", "src/basket.py")
    assert warning("See src/cart.py") == '"src/cart.py" was renamed to "src/basket.py".'
    commit({"src/basket.py": code("v0")}, NOW - 2 * DAY)
    commit({"src/basket.py": None, "shop/bag.py": code("v0"), "src/tax.py": None, "shop/tax.py": code("v1")})
    assert warning("See src/cart.py") == '"src/cart.py" was renamed to "shop/bag.py".'
    assert warning("src/cart.py => shop/bag.py, and tax.py is as it was") == ""


def test_a_deletion_counts_before_it_is_committed_and_a_sparse_checkout_is_none(commit, project):
    git(project, "update-index", "--skip-worktree", "src/tax.py")
    for name in ("src/cart.py", "src/tax.py"):
        (project / name).unlink()
    assert warning("See src/cart.py and src/tax.py") == '"src/cart.py" is gone.'


NO_MISSING_FILES = """
Name tests like `xxx_test.go`
Put it in `foo.py`, src/foo.py, src/my_module.py or path/to/x.py
One file each: src/<name>.ts, `<name>.ts`, src/{id}.py, src/YYYY-MM-DD.md
Lint src/*.py and src/**/cart.py
See https://example.com/src/cart.py and github.com/owner/tool.py
Keep modules small, e.g. src/cart.py
Kleine Module, z. B. src/cart.py
模块要小，例如src/cart.py
We run on Node.js and/or Vue.js
The bundle is dist/app.js or build/main.js
We deleted src/cart.py
Removed the checks from src/draft.py
src/cart.py wurde gelöscht
已删除src/cart.py
"""


@pytest.mark.parametrize("has_git", [True, False])
def test_placeholders_and_examples_are_not_missing_files(has_git, commit, project, memory, cli):
    commit({"src/cart.py": None, "dist/app.js": None, ".gitignore": "dist/\n"})
    if not has_git:
        remove_repository(project / ".git")
    assert [text for text in NO_MISSING_FILES.splitlines() if warning(text)] == []
    assert warning("See src/cart.py") == '"src/cart.py" is gone.'
    memory.set("project", NO_MISSING_FILES + "Link as in [the guide](path/to/guide.md) or [[<name>]].")
    assert "Nothing is stale" in cli("stale").stdout
    assert memory.lint().problems == []


def test_global_memory_may_mean_another_projects_files(commit):
    commit({"src/cart.py": None, "src/tax.py": code("new")})
    assert warning("See cart.py, tax.py, src/other.py and old/api.py", is_local=False) == ""
    assert warning("See src/cart.py", is_local=False) == '"src/cart.py" is gone.'


@pytest.mark.parametrize(
    ("text", "is_much"),
    [
        (code("new"), True),
        (code("v0") + code("new", 100), True),
        (code("v0", 15) + code("new", 10), False),
        (code("v0").replace(" = ", "=").replace("\n", "\r\n\r\n"), False),
    ],
    ids=["rewritten", "grown sixfold", "edited", "formatted"],
)
def test_only_a_large_change_is_told(text, is_much, commit):
    commit({"src/cart.py": text})
    assert warning("See cart.py") == '"cart.py" has changed much since.' * is_much


def test_work_that_was_on_disk_when_the_item_was_written_is_no_change(commit, project):
    commit({"src/cart.py": code("new"), "src/tax.py": code("new")}, WRITTEN + 600)
    os.utime(project / "src/cart.py", (WRITTEN - 60, WRITTEN - 60))
    assert warning("See src/cart.py and src/tax.py") == '"src/tax.py" has changed much since.'
    commit({"src/cart.py": code("new", 21)})
    assert warning("See src/cart.py") == ""


def test_a_subfolder_and_a_shallow_clone(commit, project, user):
    commit({"src/old/api.py": None, "src/old/rest.py": code("rest"), "src/cart.py": None})
    (project / "src/.opencode/memory").mkdir(parents=True)
    assert warning("See old/api.py and tax.py", folder=project / "src") == '"old/api.py" is gone.'
    git(user, "clone", "-q", "--depth=1", project.as_uri(), "shallow")
    assert warning("See src/cart.py, src/tax.py and src/foo.py", folder=user / "shallow") == '"src/cart.py" is gone.'


def test_git_is_asked_once_and_its_failure_only_costs_the_warning(commit, monkeypatch):
    commit({"src/cart.py": None, "src/tax.py": code("new")})
    calls = []
    run = our_git.output
    monkeypatch.setattr(our_git, "output", lambda *words, **options: calls.append(words) or run(*words, **options))
    assert warning("Prefer tabs in src/价格.py") == ""
    assert calls == []
    first = warning("See src/cart.py and src/tax.py")
    assert first == '"src/cart.py" is gone; "src/tax.py" has changed much since.'
    calls.clear()
    assert warning("See src/cart.py and src/tax.py") == first
    assert calls == []
    commit({"README.md": ""})
    monkeypatch.setattr(our_git, "output", lambda *words, **options: None)
    assert warning("See src/cart.py") == ""


@pytest.mark.usefixtures("default_model")
def test_prompts_and_stale_tell_of_it(commit, memory, project, cli):
    memory.note("Rounding", "Invoice totals use banker's rounding, in src/cart.py.", scope="project")
    memory.journal_write("Sales tax rates", "The sales tax rate of each state is in src/tax.py.")
    commit({"src/cart.py": None, "src/basket.py": code("v0"), "src/tax.py": code("new")}, int(time.time()) + 5)
    agent = Agent("claude-code", project)
    assert '"src/cart.py" was renamed to "src/basket.py"' in agent.prompt("Change the rounding of invoice totals")
    assert '"src/tax.py" has changed much' in agent.prompt("Update the sales tax rate of one state")
    (found,) = json.loads(cli("stale", "--json", expect=1).stdout)["stale"]
    assert (found["value"], found["renamed"]) == ("src/cart.py", "src/basket.py")


def test_search_hits_say_which_files_are_gone(memory, commit):
    memory.journal_write("Tax rounding", "Rounding is done in src/tax.py.")
    memory.remember("Tax rounding lives in `src/tax.py`; name tests like `xxx_test.go`", scope="project")
    assert not any(hit.warning for hit in memory.recall("tax rounding").hits)
    commit({"src/tax.py": None}, NOW)
    expected = 'Check this before you rely on it: "src/tax.py" is gone.'
    assert [hit.warning for hit in memory.recall("tax rounding").hits] == [expected] * 2
    assert expected in str(memory.journal_search("tax rounding"))


def test_a_long_run_of_open_brackets_is_read_quickly():
    started = time.process_time()
    named_paths("a.b(" * 1_000 + "x" * 1_000_000)
    assert time.process_time() - started < 2


@pytest.mark.parametrize(
    "text",
    [
        "To remove a subscriber from the mailing list, call unsubscribe in src/cart.py.",
        "Removed the cache from `src/cart.py`",
        "`src/cart.py` - Removed the cache",
        "src/cart.py deletes old rows",
        "Rows in src/cart.py are removed nightly",
        "Legacy totals are in src/cart.py",
        "We replaced src/sum.py with src/cart.py",
        "Der Cache wurde aus src/cart.py entfernt",
        "删除src/cart.py中的缓存",
    ],
)
def test_a_removal_of_something_else_does_not_hide_a_missing_file(text, commit):
    commit({"src/cart.py": None})
    assert warning(text) == '"src/cart.py" is gone.'


@pytest.mark.parametrize(
    "text",
    [
        "Removed the unused helper `a.py`, `b.py` and `c.py`",
        "Deleted files: a.py, b.py",
        "a.py and b.py have been removed.",
        "`a.py` (deleted)",
        "| `a.py` | Deleted |",
        "a.py no longer exists",
        "Totals used to be in a.py",
        "We moved the totals from a.py to the server",
        "git rm -f a.py",
        "a.pyを削除",
        "We deleted `docs/my guide.md`",
    ],
)
def test_a_file_that_is_itself_what_was_removed(text):
    assert {each.is_said_to_be_gone for each in named_paths(text) if not each.part_of} == {True}


@pytest.mark.parametrize("name", ["docs/my guide.md", "User Docs/setup.md", "Release Notes.md"])
def test_a_quoted_path_may_have_spaces(name, commit, memory, cli):
    commit({name: code("text"), "guide.md": code("other")})
    commit({"guide.md": None})
    text = f"Read `{name}`, then run `python src/tax.py` and `git config user.name`"
    memory.set("project", text)
    assert "gone" not in warning(text)
    assert "Nothing is stale" in cli("stale").stdout
    commit({name: None})
    assert warning(text) == f'"{name}" is gone.'
    assert [each["value"] for each in json.loads(cli("stale", "--json", expect=1).stdout)["stale"]] == [name]
    commit({"src/tax.py": None})
    assert warning("Run `python src/tax.py`") == '"src/tax.py" is gone.'


def test_files_that_were_never_checked_out_are_not_gone(commit, project, user):
    git(user, "clone", "-q", "--no-checkout", project, "empty")
    assert warning("Rounding is done in src/tax.py.", folder=user / "empty") == ""


def test_a_file_with_two_spellings_is_named_once(commit):
    commit({"src/tax.py": None})
    assert warning("Rounding is done in src/tax.py, and `tax.py` has its tests.") == '"src/tax.py" is gone.'
