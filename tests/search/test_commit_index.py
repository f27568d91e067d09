"""The index of commits follows the checked-out history, in every sort of repository."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.base.commit_state import all_commit_folders
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.search.commits import messages
from agent_memory_blocks.service.opening import open_store
from support import files_under, git, make_repository
from support.commits import QUESTION, REASON, SUBJECT, commit, commit_hits, head


def hits_in(folder):
    with Memory(project=folder) as memory:
        return commit_hits(memory)


def is_cached(user, text):
    return any(text.encode() in data for data in files_under(user / ".cache").values())


def test_a_commit_is_found_with_no_import_and_is_not_copied(project, home, cli):
    made = commit(project)
    (hit,) = json.loads(cli("recall", "uploader attempts", "--json").stdout)["hits"]
    assert (hit["kind"], hit["id"], hit["title"]) == ("commit", made, SUBJECT)
    assert REASON in hit["snippet"]
    assert f'"{SUBJECT}"\n  "{REASON}' in cli("recall", "uploader attempts").stdout
    assert not any(b"uploader" in data for data in files_under(home).values())


def test_commits_that_leave_the_history_leave_the_index(project, memory):
    first = commit(project)
    assert commit_hits(memory).keys() == {first}
    amended = commit(project, SUBJECT, f"{REASON} Measured.", "--amend")
    assert commit_hits(memory).keys() == {amended}
    git(project, "checkout", "-q", "-b", "side", "HEAD~1")
    assert not commit_hits(memory)
    commit(project, "Add a licence", "", file="LICENSE")
    git(project, "rebase", "-q", "side", "main")
    git(project, "pack-refs", "--all")
    assert commit_hits(memory).keys() == {head(project)} != {amended}
    git(project, "reset", "-q", "--hard", "HEAD~1")
    assert not commit_hits(memory)


@pytest.mark.usefixtures("default_model")
def test_only_a_new_commit_is_read_and_embedded(project, memory, monkeypatch):
    commit(project)
    memory.reindex()
    parsed, embedded = [], []
    parse, embed = messages.parse, Model.embed
    monkeypatch.setattr(messages, "parse", lambda text, author: parsed.append(text) or parse(text, author))
    monkeypatch.setattr(Model, "embed", lambda model, texts: embedded.extend(texts) or embed(model, texts))
    commit(project, "Add a licence", "", file="LICENSE")
    memory.reindex()
    assert [text.strip() for text in parsed] == embedded == ["Add a licence"]
    git(project, "worktree", "add", "-q", project.parent / "linked")
    with Memory(project=project.parent / "linked") as linked:
        linked.reindex()
    assert embedded == ["Add a licence"]


def test_the_cap_and_the_switch(project, memory, configure):
    older, newer = commit(project), commit(project, "Log each attempt of the uploader")
    configure(commits={"max": 1})
    assert commit_hits(memory).keys() == {newer}
    configure()
    assert commit_hits(memory).keys() == {older, newer}
    configure(commits={"enabled": False})
    assert not commit_hits(memory)


def test_counting_writes_nothing_and_indexing_reports_progress(project, user):
    commit(project)
    before = sorted(user.rglob("*"))
    store = open_store()
    assert store.count_commits() == 2
    assert sorted(user.rglob("*")) == before
    steps = []
    assert store.index_commits(lambda *step: steps.append(step)) == 2
    assert steps == [("Reading commits", 2, 2)]
    store.close()


def test_a_revert_and_its_revert(project, memory):
    made = commit(project)
    git(project, "revert", "--no-edit", "HEAD")
    revert = head(project)
    for is_reverted in (True, False, True):
        hit = commit_hits(memory)[made]
        assert hit.superseded_by == (revert if is_reverted else None)
        assert hit.snippet.startswith(f"(Reverted by commit {revert})") == is_reverted
        git(project, "revert", "--no-edit", "HEAD")


@pytest.mark.parametrize(
    ("subject", "body"),
    [
        (f'Revert "{SUBJECT}" (#8)', "Reverts owner/app#7"),
        (f'Revert "{SUBJECT} (#7)"', f"This reverts commit {'1' * 40}."),
        (f"revert: {SUBJECT}", ""),
    ],
)
def test_a_revert_is_matched_by_subject_after_a_squash(project, memory, subject, body):
    made = commit(project, f"{SUBJECT} (#7)")
    revert = commit(project, subject, body)
    again = commit(project, f"{SUBJECT} (#9)")
    hits = commit_hits(memory)
    assert (hits[made].superseded_by, hits[again].superseded_by) == (revert, None)


def test_reapplying_by_subject_undoes_a_revert(project, memory):
    made = commit(project)
    commit(project, f'Revert "{SUBJECT}"', "")
    commit(project, f'Reapply "{SUBJECT}"', "")
    assert commit_hits(memory)[made].superseded_by is None


def test_a_merge_is_no_hit_and_its_revert_marks_what_it_brought(project, memory):
    git(project, "checkout", "-q", "-b", "side")
    made = commit(project)
    git(project, "checkout", "-q", "main")
    git(project, "merge", "-q", "--no-ff", "side", "-m", f"Merge the uploader\n\n{REASON}")
    assert commit_hits(memory).keys() == {made}
    git(project, "revert", "--no-edit", "-m", "1", "HEAD")
    assert commit_hits(memory)[made].superseded_by == head(project)


def test_each_project_worktree_and_package_has_its_own(project, user):
    linked = user / "linked"
    git(project, "worktree", "add", "-q", linked)
    in_linked = commit(linked)
    in_package, outside = commit(project, file="packages/[a]/up.py"), commit(project, file="packages/a/up.py")
    (project / "packages/[a]/.opencode/memory").mkdir(parents=True)
    assert hits_in(linked).keys() == {in_linked}
    assert hits_in(project).keys() == {in_package, outside}
    assert hits_in(project / "packages/[a]").keys() == {in_package}
    git(project, "worktree", "remove", linked)
    assert not hits_in(make_repository(user / "other"))
    assert len(all_commit_folders(Paths(None))) == 3  # the removed worktree's index is gone


def test_a_shallow_clone_grows(project, user):
    older, newer = commit(project), commit(project, "Log each attempt of the uploader")
    git(user, "clone", "-q", "--depth=1", project.as_uri(), "clone")
    assert hits_in(user / "clone").keys() == {newer}
    git(user / "clone", "fetch", "-q", "--unshallow")
    assert hits_in(user / "clone").keys() == {older, newer}


def test_a_partial_clone_fetches_nothing(project, user):
    made = commit(project)
    git(project, "config", "uploadpack.allowFilter", "true")
    git(user, "clone", "-q", "--no-checkout", "--filter=tree:0", project.as_uri(), "clone")
    objects = sorted((user / "clone/.git/objects").rglob("*"))
    assert hits_in(user / "clone").keys() == {made}
    assert sorted((user / "clone/.git/objects").rglob("*")) == objects


def test_with_no_history_there_is_nothing_to_say(project, user, monkeypatch):
    commit(project)
    for name in ("plain", "empty"):
        (user / name).mkdir()
    git(user / "empty", "init", "-q")
    for folder in (user / "plain", user / "empty", project):
        if folder == project:
            monkeypatch.setenv("PATH", "")
        with Memory(project=folder) as memory:
            found = memory.recall(QUESTION)
        assert (found.hits, found.warnings) == ([], [])


def test_a_history_that_git_cannot_read_is_reported(project, memory):
    commit(project)
    assert commit_hits(memory)
    commit(project)
    (project / ".git/config").write_text("[broken", encoding="utf-8")
    found = memory.recall(QUESTION)
    assert not found.hits
    assert "git cannot read the history" in found.warnings[0]


@pytest.mark.parametrize("damage", [os.unlink, lambda path: path.write_bytes(b"junk" * 999)])
def test_a_lost_index_is_made_again(project, user, damage):
    made = commit(project)
    assert hits_in(project)
    damage(next((user / ".cache").rglob("commits/*/index-*.sqlite")))
    assert hits_in(project).keys() == {made}


@pytest.mark.skipif(sys.platform == "win32", reason="the program is a shell script")
def test_settings_of_git_change_nothing_and_run_nothing(project, user, memory):
    commit(project, file="größe.py")
    signed = git(project, "cat-file", "commit", "HEAD").replace(
        "\n\n", "\ngpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\n", 1
    )
    (user / "signed").write_text(signed, encoding="utf-8")
    git(project, "update-ref", "HEAD", git(project, "hash-object", "-t", "commit", "-w", user / "signed"))
    program = user / "program"
    program.write_text(f"#!/bin/sh\ntouch '{user}/ran'\n", encoding="utf-8")
    program.chmod(0o755)
    settings = dict.fromkeys(["gpg.program", "core.pager", "core.fsmonitor", "diff.external"], program) | {
        "log.showSignature": "true",
        "log.showRoot": "false",
        "format.pretty": "oneline",
        "color.ui": "always",
        "core.quotePath": "true",
        "i18n.logOutputEncoding": "UTF-16",
        "grep.patternType": "fixed",
    }
    for name, value in settings.items():
        git(project, "config", name, value)
    assert commit_hits(memory)[head(project)].snippet == f"{REASON} Files: größe.py"
    assert not (user / "ran").exists()


@pytest.mark.parametrize(("declared", "shown"), [("encoding ISO-8859-1\n", "Größe"), ("", "Gr\ufffd\ufffde")])
@pytest.mark.skipif(os.name == "nt", reason="git for Windows does not import a date this late")
def test_another_encoding(project, memory, declared, shown):
    message = "Größe: cap the uploader".encode("latin-1")
    header = f"commit refs/heads/main\ncommitter a <a@b> 99999999999999 +0000\n{declared}data {len(message)}\n"
    subprocess.run(["git", "fast-import", "--quiet", "--force"], input=header.encode() + message, check=True)
    assert commit_hits(memory)[head(project)].title == f"{shown}: cap the uploader"


def test_secrets_never_reach_the_index(project, user, memory):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    made = commit(project, f"{SUBJECT} {token}", f"{REASON} ghp_\x1b[0m{token[4:]} <private>Ask\nMarguerite</private>")
    assert commit_hits(memory)[made].title == f"{SUBJECT} [hidden]"
    assert is_cached(user, "throttled")
    assert not is_cached(user, token)
    assert not is_cached(user, "Marguerite")


def test_a_purged_text_does_not_come_back(project, user, memory):
    made = commit(project, SUBJECT, f"Marguerite Oyelaran measured it. {REASON}")
    other = shutil.copytree(project, user / "other")
    assert hits_in(other)
    assert "Oyelaran" in commit_hits(memory)[made].snippet
    memory.purge("Marguerite Oyelaran")
    assert not is_cached(user, "Oyelaran")
    assert REASON in commit_hits(memory)[made].snippet
    assert hits_in(other)
    assert not is_cached(user, "Oyelaran")
    assert not is_cached(user, "oyelaran")


@pytest.mark.usefixtures("default_model")
def test_commits_do_not_crowd_out_what_was_saved(project, memory, note):
    for number in range(9):
        commit(project, f"{SUBJECT}, part {number}")
    note("retries", "The uploader gives up after 7 attempts, as agreed with the storage team.")
    assert "retries" in [hit.id for hit in memory.recall(QUESTION, limit=3).hits]
    for number in range(7):
        note(f"gateway-{number}", f"Storage gateway {number} allows the uploader a retry.")
    assert len(commit_hits(memory)) <= 2


def test_a_hook_leaves_finding_the_root_commit_to_others_if_a_remote_names_the_project(project):
    git(project, "remote", "add", "origin", "https://example.com/dev/app")
    in_hook = open_store(project, mode="hook").identity()
    assert (in_hook.id, in_hook.known_project.commit) == ("example.com/dev/app", "")
    assert open_store(project).identity().known_project.commit.startswith(head(project))
