"""Several machines and one git remote."""

import contextlib
import json
import os
import random
import shutil
import subprocess
import sys
import time

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.sync import state
from agent_memory_blocks.sync.repository import Repository
from agent_memory_blocks.sync.round import Options
from support import COMMAND, files_under, git, make_repository
from support.computers import Computer, history, settle
from support.hook_client import Agent, run_hook

TOKEN = "ghp_" + "aB3dE5" * 6


def by_hand(user, remote, change):
    shutil.rmtree(user / "hand", ignore_errors=True)
    git(user, "clone", "-q", remote, "hand")
    change(user / "hand")
    git(user / "hand", "add", "-A")
    git(user / "hand", "commit", "-qm", "By hand")
    git(user / "hand", "push", "-q")


def test_everything_follows_the_user_and_nothing_else_leaves(computer, remote, cli):
    a, b = computer("a"), computer("b")
    a.memory.remember("喜欢茶")
    a.memory.remember("We use pnpm", scope="project")
    a.memory.note("No force push", "Never.", action="deny", command_pattern="push -f")
    entry = a.memory.journal_write("Chose cents", "Floats drift.").id
    for name in ("opencode.json", "memory/key.txt", "memory/.git/config", "memory/human.md~"):
        a.put(name, "octarine")
    (a.home / "memory/link.md").symlink_to(a.home / "opencode.json")
    a.put("agent-memory.json", '// octarine\n{"context": {"maxChars": 9000}}')
    run_hook("codex", Agent("codex", a.project).payload("UserPromptSubmit", prompt="octarine"), "--home", str(a.home))
    assert "Would send 4 files" in cli(*a.options, "sync", "init", remote, "--dry-run").stdout
    assert not git(remote, "for-each-ref")
    cli(*a.options, "sync", "init", remote)
    assert (a.home / "agent-memory.json").read_bytes().startswith(b"// octarine")
    assert "Received 4 files" in cli(*b.options, "sync", "init", remote).stdout
    assert b.facts() == ["喜欢茶"]
    assert b.facts("project") == ["We use pnpm"]
    assert b.memory.note("no-force-push").action == "deny"
    assert [each.id for each in b.memory.journal_search().entries] == [entry]
    assert "octarine" not in history(remote)
    assert git(a.project, "status", "--porcelain") == git(b.project, "status", "--porcelain") == ""
    assert "Up to date" in cli(*a.options, "sync").stdout


def test_both_sides_changes_meet_and_can_be_undone(pair, cli):
    a, b = pair
    a.memory.remember("Deploys on Monday")
    settle(a, b)
    a.memory.forget("tea")
    b.memory.remember("Has a cat")
    a.memory.replace("human", "Monday", "Tuesday")
    b.memory.replace("human", "Monday", "Friday")
    before = b.facts()
    a.sync()
    assert "both are kept" in cli(*b.options, "sync").stdout
    a.sync()
    assert a.facts() == b.facts()
    assert sorted(a.facts()) == ["Deploys on Friday", "Deploys on Tuesday", "Has a cat"]
    assert "both are kept" in cli(*b.options, "sync", "status").stdout
    assert b.memory.undo().by == "sync"
    assert b.facts() == before


def test_a_block_over_its_limit_stays_whole_and_a_file_keeps_its_encoding(pair):
    a, b = pair
    a.memory.set("tiny", "- one", "global", limit=20)
    settle(a, b)
    b.put(
        "memory/tiny.md", (b.home / "memory/tiny.md").read_text(encoding="utf-8").replace("\n", "\r\n").encode("utf-16")
    )
    assert b.sync().sent == []
    a.memory.append("tiny", "- from a here")
    b.memory.append("tiny", "- from b here")
    a.sync()
    assert "over its limit" in b.sync().conflicts[0]
    assert (
        (b.home / "memory/tiny.md")
        .read_bytes()
        .decode("utf-16")
        .endswith("- one\r\n- from a here\r\n- from b here\r\n")
    )


def test_push_pull_and_a_push_that_is_rejected(pair, monkeypatch):
    a, b = pair
    a.memory.remember("From a")
    b.memory.remember("From b", label="preferences")
    assert a.sync(send=False).sent == []
    assert a.sync(receive=False).sent == ["memory/human.md"]
    assert b.sync(receive=False).received == []
    assert b.facts() == ["Likes tea"]
    push = Repository.push

    def after_another(*arguments):
        monkeypatch.setattr(Repository, "push", push)
        a.memory.remember("Got in first")
        a.sync()
        push(*arguments)

    monkeypatch.setattr(Repository, "push", after_another)
    b.memory.remember("Came second")
    b.sync()
    a.sync()
    assert a.facts() == b.facts() == ["Likes tea", "From a", "Got in first", "Came second"]


def test_a_project_cloned_later_and_twice_and_given_a_remote(pair, computer, user):
    a, b = pair
    other = make_repository(user / "other")
    Memory(other, a.home).remember("Uses Go", scope="project")
    settle(a, b)
    git(other, "remote", "add", "origin", "git@example.com:dana/other.git")
    a.sync()
    clones = [make_repository(user / name, "https://example.com/dana/other") for name in ("one", "two")]
    for clone in clones:
        Memory(clone, b.home).remember(f"In {clone.name}", scope="project")
    settle(b, a)
    values = {
        Memory(folder, home).get("project").value for folder, home in ((other, a.home), *((c, b.home) for c in clones))
    }
    assert [value.count("\n") for value in values] == [2]


@pytest.mark.parametrize("how", ["setting", "project"])
def test_a_project_can_be_left_out_with_its_entries(pair, remote, put, how):
    a, _ = pair
    a.memory.remember("octarine", scope="project")
    a.memory.journal_write("octarine", "")
    if how == "setting":
        a.configure(exclude=["clo*"])
    else:
        put(a.project / ".opencode/agent-memory.json", '{"sync": {"enabled": false}}')
    a.sync()
    assert "octarine" not in history(remote)
    assert a.machine.status()["waiting"] == 0


def test_sessions_are_synced_on_request(pair):
    a, b = pair
    run_hook("codex", Agent("codex", a.project).payload("UserPromptSubmit", prompt="Add prices"), "--home", str(a.home))
    for each in pair:
        each.configure(sessions=True)
    settle(a, b)
    assert b.memory.session_handoff().session.goal == "Add prices"


@pytest.mark.usefixtures("default_model")
def test_offline_changes_wait_and_an_old_backlog_shows(pair, remote, cli, monkeypatch):
    a, b = pair
    then = time.time() - 3 * 86_400
    away = remote.rename(remote.with_name("away"))
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: then)
        a.memory.remember("Offline")
        with pytest.raises(Refused, match="1 change will go out"):
            a.sync()
    assert "over a day" in cli(*a.options, "sync", "status").stdout
    assert "warn  sync" in cli(*a.options, "doctor").stdout
    away.rename(remote)
    settle(a, b)
    assert b.facts()[-1] == "Offline"
    assert a.machine.status()["waiting"] == 0


@pytest.mark.parametrize(
    "accident", ["folders", "emptied", "empty remote", "other remote", "code", "rewound", "state", "rm"]
)
def test_no_accident_reads_as_everything_deleted(accident, pair, remote, user, computer):
    a, b = pair
    first = git(remote, "rev-parse", "HEAD")
    a.memory.remember("We use pnpm", scope="project")
    [a.memory.journal_write(f"Entry {n}", "") for n in range(2)]
    settle(a, b)
    refused = True
    if accident in ("folders", "emptied"):
        for folder in (a.home / "journal", a.home / "memory", a.project / ".opencode")[
            : 3 if accident == "folders" else 1
        ]:
            shutil.rmtree(folder)
        (a.home / "journal").mkdir() if accident == "emptied" else None
        refused = False
    elif accident in ("rewound", "state"):
        git(remote, "update-ref", "HEAD", first) if accident == "rewound" else shutil.rmtree(
            open_store(home=a.home).paths.sync
        )
        refused = False
    elif accident == "rm":
        by_hand(
            user, remote, lambda folder: [shutil.rmtree(folder / name) for name in ("memory", "journal", "projects")]
        )
    else:
        shutil.rmtree(remote)
        git(
            user, "clone" if accident == "code" else "init", "-q", "--bare", *[a.project] * (accident == "code"), remote
        )
        if accident == "code":
            by_hand(user, remote, lambda folder: (folder / "main.py").write_bytes(b"x"))
        elif accident == "other remote":
            computer("c").join()
    if refused:
        with pytest.raises(Refused, match="nothing was changed"):
            a.sync()
    if accident != "code":
        a.join() if refused else a.sync()
        b.join() if refused else b.sync()
    for each in pair:
        assert each.facts() == ["Likes tea"]
        assert each.facts("project") == ["We use pnpm"]
        assert each.memory.stats().entries == 2


@pytest.mark.parametrize("backup", [False, True])
def test_a_folder_that_was_lost_and_then_written_to_deletes_nothing(backup, pair, user):
    a, b = pair
    a.memory.remember("We use pnpm", scope="project")
    a.memory.set("conventions", "Tabs")
    a.memory.journal_write("Old", "")
    settle(a, b)
    folders = [a.home / "memory", a.home / "journal", a.project / ".opencode"]
    [shutil.copytree(folder, user / "backup" / folder.name) for folder in folders]
    b.memory.remember("Lives in Oslo")
    b.memory.journal_write("Later", "")
    settle(b, a)
    for folder in folders:
        shutil.rmtree(folder)
        shutil.copytree(user / "backup" / folder.name, folder) if backup else None
    a.memory.remember("Has a cat")
    a.memory.remember("We use vite", scope="project")
    a.memory.journal_write("New", "")
    assert "not taken as a deletion" in a.sync().warnings[0]
    a.memory.forget("Likes tea")
    settle(a, b)
    for each in pair:
        assert {*each.facts(), *each.facts("project")} == {"Lives in Oslo", "Has a cat", "We use pnpm", "We use vite"}
        assert each.facts("conventions") == ["Tabs"]
        assert each.memory.stats().entries == 3


def test_one_line_added_under_two_headings_stays_under_both(pair):
    a, b = pair
    a.memory.set("env", "## Staging\n- port 80\n\n## Prod\n- port 443", scope="global")
    settle(a, b)
    a.memory.replace("env", "80", "80\n- has backups")
    b.memory.append("env", "- has backups")
    settle(a, b)
    assert a.memory.get("env").value == "## Staging\n- port 80\n- has backups\n\n## Prod\n- port 443\n- has backups"


def test_a_deletion_is_named_as_one(pair, cli):
    a, b = pair
    a.memory.delete("human")
    for each, *flags in ((a, "--dry-run"), (a,), (b,)):
        assert "Deletions among them: memory/human.md" in cli(*each.options, "sync", *flags).stdout


def test_deleting_the_last_blocks_and_an_entry_does_travel(pair):
    a, b = pair
    a.memory.set("extra", "x")
    entry = a.memory.journal_write("Gone soon", "").id
    a.memory.journal_write("Stays", "")
    settle(a, b)
    [a.memory.delete(label) for label in ("extra", "human")]
    (a.home / f"journal/{entry}.md").unlink()
    settle(a, b)
    assert list((b.home / "memory").glob("*.md")) == []
    assert b.memory.stats().entries == 1


def test_a_secret_typed_by_hand_stays_here(pair, remote):
    a, b = pair
    a.put("memory/human.md", f"- Likes tea\n- Key: {TOKEN}\n- <private>my diagnosis</private>\n")
    assert "holds a secret" in a.sync().warnings[0]
    b.sync()
    b.memory.set("human", "- Likes coffee")
    settle(b, a)
    assert not any(text in history(remote) for text in (TOKEN, "diagnosis"))
    text = (a.home / "memory/human.md").read_text(encoding="utf-8")
    assert TOKEN in text
    assert "my diagnosis" in text
    assert "coffee" in text
    with pytest.raises(Refused, match="credential helper"):
        a.machine.set_up("https://me:hunter2@example.invalid/x.git", Options())


@pytest.mark.usefixtures("default_model")
def test_a_purge_reaches_the_other_machine_and_no_restore_brings_it_back(pair, remote, cli):
    a, b = pair
    a.memory.remember("Lives on Octarine Street")
    entry = a.memory.journal_write("Vermilion plan", "").id
    settle(a, b)
    then = git(remote, "rev-parse", "HEAD")
    b.memory.recall("street")
    b.memory.close()
    b.memory.journal_write("Unsynced", "Octarine street again")
    assert "stays in the git history" in cli(*a.options, "purge", "Octarine Street", "--yes").stderr
    cli(*a.options, "purge", "--id", entry, "--yes")
    settle(a, b)
    a.memory.forget("tea")
    cli(*a.options, "sync", "restore", then[:8])
    assert a.facts() == ["Likes tea", "Lives on PURGED"]
    paths = open_store(home=b.home).paths
    kept = [data for folder in (a.home, b.home, paths.state, paths.cache) for data in files_under(folder).values()]
    assert not any(word in data.lower() for data in kept for word in (b"octarine", b"vermilion"))


def test_restore_goes_back_and_keeps_newer_entries(pair, cli):
    a, b = pair
    then = json.loads(cli(*a.options, "sync", "log", "--json").stdout)["commits"][0]["commit"]
    a.memory.set("human", "- Wrong")
    a.memory.journal_write("Newer", "")
    a.sync()
    assert "Would restore 1 file" in cli(*a.options, "sync", "restore", then, "--dry-run").stdout
    cli(*a.options, "sync", "restore", then)
    settle(a, b)
    assert b.facts() == ["Likes tea"]
    assert b.memory.stats().entries == 1
    cli(*a.options, "sync", "restore", "nonsense", expect=1)


def test_names_and_links_from_the_remote_stay_out(pair, remote, user):
    a, _ = pair
    names = ["memory/../../x.md", "memory/a\\..\\x.md", "memory/CON.md", "memory/a:b.md", "plugins/x.js", "memory/x.js"]
    lines = [
        f"commit {git(remote, 'symbolic-ref', 'HEAD')}",
        "committer x <x@x> 0 +0000",
        "data 0",
        f"from {git(remote, 'rev-parse', 'HEAD')}",
    ]
    lines += [f"M 100644 inline {name}\ndata 1\nx" for name in names] + ["M 120000 inline memory/link.md\ndata 4\n/tmp"]
    lines += ["M 100644 inline memory/bad.md\ndata 1\n\0", "M 100644 inline memory/fine.md\ndata 2\nok"]
    if subprocess.run(["git", "fast-import", "--quiet"], input="\n".join(lines).encode(), cwd=remote).returncode:
        del lines[4]  # newer gits refuse `..` themselves
        subprocess.run(["git", "fast-import", "--quiet"], input="\n".join(lines).encode(), cwd=remote, check=True)
    before = files_under(a.home.parent).keys()
    assert len(a.sync().warnings) == 5
    assert files_under(a.home.parent).keys() - before == {a.home / "memory/fine.md"}


@pytest.mark.skipif(sys.platform == "win32", reason="a shell stands in for ssh")
def test_a_remote_that_would_prompt_or_hang_does_neither(pair, cli):
    a, _ = pair
    a.put("agent-memory.json", json.dumps({"sync": {"url": "nowhere.invalid:x", "timeoutSeconds": 1}}))
    assert "took over 1 s" in cli(*a.options, "sync", expect=1, GIT_SSH_COMMAND="sleep 600 #").stderr
    assert "tty" in cli(*a.options, "sync", expect=1, GIT_SSH_COMMAND="read x </dev/tty #").stderr


def test_unattended(pair, cli, remote):
    a, b = pair
    assert "sync --quiet" in cli(*a.options, "sync", "schedule").stdout
    a.configure(auto=True)
    a.memory.remember("Has a cat")
    run_hook("codex", Agent("codex", a.project).payload("SessionEnd"), "--home", str(a.home))
    command = [*COMMAND, *b.options, "sync", "--watch", "--interval", "0.2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        try:
            assert b"Received 1 file" in watcher.stdout.readline()
        finally:
            watcher.kill()
    assert "Has a cat" in b.facts()


class Killed(BaseException):
    pass


@pytest.mark.parametrize("seed", range(4))
def test_three_machines_converge_through_edits_outages_and_kills(seed, computer, remote, monkeypatch):
    chance, computers = random.Random(seed), [computer(name) for name in "abc"]
    [each.join() for each in computers]
    added, forgotten, fuse = set(), set(), [0]

    def fused(real):
        """Once the fuse has burnt down, the process is dead: it does nothing more."""

        def call(*arguments, **named):
            fuse[0] -= fuse[0] > 1
            if fuse[0] == 1:
                raise Killed
            return real(*arguments, **named)

        return call

    monkeypatch.setattr(Repository, "_run", fused(Repository._run))
    monkeypatch.setattr(state.State, "save", fused(state.State.save))
    for number in range(70):
        one, label, roll = chance.choice(computers), chance.choice(["human", "project"]), chance.random()
        if roll < 0.35:
            one.memory.remember(fact := f"fact{number}", label=label)
            added.add(fact)
        elif roll < 0.55 and (known := one.facts(label)):
            one.memory.forget(fact := chance.choice(known), label=label)
            forgotten.add(fact)
        elif roll < 0.62:
            os.rename(remote, away := remote.with_name("away"))
            with pytest.raises(Refused):
                one.sync()
            os.rename(away, remote)
        else:
            fuse[0] = chance.choice([0, chance.randrange(2, 20)])
            with contextlib.suppress(Killed):
                one.sync(**chance.choice([{}, {}, {"send": False}, {"receive": False}]))
            fuse[0] = 0
    settle(*computers)
    ends = [each.facts() + each.facts("project") for each in computers]
    assert ends[0] == ends[1] == ends[2]
    assert sorted(ends[0]) == sorted(added - forgotten)


def test_a_sha256_remote(user, project):
    git(user, "init", "-q", "--bare", "--object-format=sha256", "long.git")
    a, b = (Computer(user / name, project, (user / "long.git").as_uri()) for name in "ab")
    a.memory.remember("Likes tea")
    a.memory.remember("Lives in Octarine")
    a.join()
    b.join()
    first = a.machine.log(1)[0][0]
    a.memory.forget("tea")
    b.memory.remember("Rides a bike")
    shutil.rmtree(b.paths.sync / "repository.git")
    settle(a, b)
    assert a.facts() == b.facts() == ["Lives in Octarine", "Rides a bike"]
    assert (len(first), a.sync().sent, a.machine.status()["waiting"]) == (64, [], 0)
    assert "stays in the git history" in str(a.memory.purge("Octarine"))
    settle(a, b)
    assert b.holders("octarine") == []
    b.machine.restore(first, dry_run=False)
    assert "Likes tea" in b.facts()


def test_moving_between_remotes_with_different_hashes(pair, user, remote):
    a, b = pair
    git(user, "init", "-q", "--bare", "--object-format=sha256", "long.git")
    a.machine.set_up(str(user / "long.git"), Options(dry_run=True))
    a.memory.remember("Rides a bike")
    settle(a, b)
    assert b.facts() == ["Likes tea", "Rides a bike"]
    a.remote = b.remote = user / "long.git"
    a.join()
    b.memory.remember("Plays chess")
    b.join()
    settle(a, b)
    assert sorted(a.facts()) == sorted(b.facts()) == ["Likes tea", "Plays chess", "Rides a bike"]
