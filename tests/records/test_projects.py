import shutil

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.records.git_remotes import remote_name
from agent_memory_blocks.servers.opencode import Bridge
from agent_memory_blocks.service.opening import open_store
from support import files_under, git, make_repository, remove_repository, renamed, titles


def journal_of(folder):
    return sorted(titles(Memory(project=folder).journal_search()))


def test_a_worktree_shares_the_main_checkouts_memory(project, user):
    git(project, "worktree", "add", "-q", user / "feature")
    there = Memory(project=user / "feature")
    there.remember("We use pnpm", scope="project")
    entry = there.journal_write("From the worktree", "").id
    git(project, "worktree", "remove", user / "feature")
    assert "pnpm" in Memory().get("project").value
    assert journal_of(project) == ["From the worktree"]
    assert Memory().journal_read(entry).branch == "feature"


def test_worktrees_of_a_bare_repository_share_memory(project, user):
    git(user, "clone", "-q", "--bare", project, "bare.git")
    for name in ("one", "two"):
        git(user / "bare.git", "worktree", "add", "-q", user / name)
    Memory(project=user / "one").remember("We use pnpm", scope="project")
    assert "pnpm" in Memory(project=user / "two").get("project").value


@pytest.mark.parametrize("kind", ["remote", "commit", "no commit", "no git"])
@pytest.mark.parametrize("state", ["kept", "lost"])
def test_a_renamed_folder_is_the_same_project(user, kind, state):
    folder = user / "before"
    if kind in ("remote", "commit"):
        make_repository(folder, "git@example.com:acme/app.git" if kind == "remote" else None)
    else:
        folder.mkdir()
        if kind == "no commit":
            git(folder, "init", "-q")
    Memory(project=folder).remember("We use pnpm", scope="project")
    Memory(project=folder).journal_write("Mine", "")
    start = folder.rename(user / "after")
    if state == "lost":
        shutil.rmtree(user / ".local")
    if kind != "no git":
        (start := start / "src" / "deep").mkdir(parents=True)
    assert "pnpm" in Memory(project=start).get("project").value
    assert journal_of(start) == ["Mine"]


def test_clones_are_one_project_and_credentials_are_never_stored(user):
    by_ssh = make_repository(user / "a", "git@example.com:Acme/app.git")
    by_https = make_repository(user / "b", "https://dana:s3cr@t/pw@example.com/acme/app/")
    Memory(project=by_ssh).journal_write("One", "")
    Memory(project=by_https).journal_write("Two", "")
    assert journal_of(by_ssh) == journal_of(by_https) == ["One", "Two"]
    assert not any(b"s3cr" in data or b"dana" in data for data in files_under(user).values())


@pytest.mark.parametrize(
    "urls",
    [
        [
            "ssh://git@example.com:2222/a/b.git",
            "example.com:a/b",
            "https://example.com:8443/a/b?token=x",
            "git://example.com/a/b",
        ],
        ["git@ssh.dev.azure.com:v3/org/proj/repo", "https://org@dev.azure.com/org/proj/_git/repo"],
        ["/srv/a.git", "../a", "file:///srv/a", "C:\\src\\a", "C:/src/a", "ext::ssh -i key host"],
    ],
)
def test_spellings_of_one_remote(urls):
    assert len(set(map(remote_name, urls))) == 1


def test_a_local_clone_is_the_same_project(project, user):
    git(user, "clone", "-q", project, "copy")
    Memory().journal_write("One", "")
    Memory(project=user / "copy").journal_write("Two", "")
    assert journal_of(project) == journal_of(user / "copy") == ["One", "Two"]


@pytest.mark.parametrize("remotes", [(None, None), ("example.com:a/app", "example.com:b/app")])
@pytest.mark.parametrize("from_one_template", [False, True])
def test_unrelated_repositories_of_one_name_are_two_projects(user, project, remotes, from_one_template):
    folders = [user / "a" / "app", user / "b" / "app"]
    for folder, remote in zip(folders, remotes, strict=True):
        shutil.copytree(project, folder) if from_one_template else make_repository(folder)
        if remote:
            git(folder, "remote", "add", "origin", remote)
        Memory(project=folder).journal_write(folder.parent.name, "")
    assert list(map(journal_of, folders)) == [["a"], ["b"]]


def test_a_clone_of_a_template_leaves_it_when_it_gets_its_own_remote(user):
    template, new = (make_repository(user / name, "example.com:a/template") for name in ("template", "new"))
    Memory(project=template).journal_write("Template", "")
    assert journal_of(new) == ["Template"]
    git(new, "remote", "set-url", "origin", "example.com:a/new")
    Memory(project=new).journal_write("New", "")
    assert journal_of(template) == ["Template"]
    assert journal_of(new) == ["New"]


def test_outside_git_a_rename_is_followed_for_entries_older_than_the_first_block(user):
    (user / "plain").mkdir()
    memory = Memory(project=user / "plain")
    memory.journal_write("Early", "")
    memory.remember("x", scope="project")
    assert journal_of((user / "plain").rename(user / "moved")) == ["Early"]


def test_a_new_repository_in_an_old_ones_place_starts_afresh(user):
    Memory(project=make_repository(user / "x", "example.com:a/one")).journal_write("Old", "")
    remove_repository(user / "x")
    (user / "x").mkdir()
    git(user / "x", "init", "-q")
    git(user / "x", "remote", "add", "origin", "example.com:a/two")
    assert journal_of(user / "x") == []


def test_a_project_stays_itself_as_it_gains_git_a_commit_and_remotes(user):
    folder = user / "young"
    folder.mkdir()
    steps = [("init", "-q"), ("commit", "--allow-empty", "-m", "x"), ("remote", "add", "origin", "example.com:a/b")]
    for number, step in enumerate([*steps, ("remote", "set-url", "origin", "example.com:c/d")]):
        Memory(project=folder).journal_write(str(number), "")
        git(folder, *step)
    assert journal_of(folder) == ["0", "1", "2", "3"]
    assert journal_of(folder.rename(user / "grown")) == ["0", "1", "2", "3"]


def test_older_entries_with_only_a_path_still_match(project, user, put):
    git(project, "remote", "add", "origin", "example.com:a/app")
    git(project, "worktree", "add", "-q", user / "feature")
    (project / "src").mkdir()
    paths = [
        project,
        project / "src",
        project / "removed",
        user / "feature",
        make_repository(user / "clone", "example.com:a/app"),
    ]
    for number, path in enumerate([*paths, make_repository(user / "app2"), "/gone/app"]):
        put(f"journal/{number}.md", f"---\ntitle: '{number}'\nproject: {path}\n---\n")
    assert journal_of(project) == ["0", "1", "2", "3", "4"]
    git(project, "worktree", "remove", user / "feature")
    assert journal_of(renamed(project, user / "renamed")) == ["0", "1", "2", "3", "4"]


def test_a_folder_with_its_own_memory_is_its_own_project(project):
    (project / "pkg/.opencode/memory").mkdir(parents=True)
    (project / "pkg/src").mkdir()
    Memory(project=project / "pkg/src").remember("Inner", scope="project")
    Memory(project=project / "pkg/src").journal_write("Inner", "")
    assert Memory().get("project").value == ""
    assert journal_of(project) == []
    assert journal_of(project / "pkg") == ["Inner"]


def test_a_session_with_no_write_adds_nothing_to_the_repository(project):
    before, bridge = sorted(project.rglob("*")), Bridge(open_store())
    tools = [{"op": "tool", "name": name} for name in ("memoryList", "memoryRecap", "journalSearch")]
    for request in [{"op": "context"}, {"op": "prompt", "text": "remember"}, *tools, {"op": "compact"}]:
        assert "result" in bridge.answer(request | {"session": "one"})
    assert sorted(project.rglob("*")) == before


def test_an_empty_git_folder_further_up_is_no_repository(user):
    (user / ".git").mkdir()
    (user / "plain").mkdir()
    Memory(user / "plain").set("project", "Mine")
    assert (user / "plain/.opencode/memory/project.md").exists()
