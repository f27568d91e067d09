"""One member's machine: several processes on one copy, lost files and answers, and file systems that ignore case."""

import contextlib
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base.team_folder import TeamFolder
from agent_memory_blocks.hub import local_files
from agent_memory_blocks.hub.outbox import Outbox
from agent_memory_blocks.operations.hub.folders import resend_kept
from agent_memory_blocks.operations.hub.membership import join_hub, leave_hub
from agent_memory_blocks.sync import hub as hub_sync
from support.hub import change


def ignore_case(monkeypatch, root):
    """As on macOS and Windows, a name below `root` opens an existing one that differs only in case."""

    def existing(path):
        if not path.is_relative_to(root) or path == root:
            return path
        folder = existing(path.parent)
        return next((each for each in folder.glob("*") if each.name.lower() == path.name.lower()), folder / path.name)

    read, put, read_in_team = local_files.read_bytes, local_files._put, TeamFolder.read_bytes
    monkeypatch.setattr(local_files, "read_bytes", lambda path: read(existing(path)))
    monkeypatch.setattr(local_files, "_put", lambda path, *texts: put(existing(path), *texts))
    monkeypatch.setattr(TeamFolder, "read_bytes", lambda team, path: read_in_team(team, existing(path)))


def test_two_blocks_that_are_one_folder_here_lose_nothing_and_can_be_edited(hub, space, admin, ann, monkeypatch):
    ignore_case(monkeypatch, ann.copy.path)
    texts = {"facts/Infra/a.md": "- One\n", "facts/infra/b.md": "- Two\n", "facts/infra/c.md": "- Three\n"}
    hub.write(admin, space, *(change(path, text) for path, text in texts.items()))
    assert len(ann.memory.sync().received) == 3
    assert ann.memory.sync().is_empty
    ann.memory.replace("Infra", "Two", "Second", scope="team")
    ann.memory.forget("Three", label="Infra", scope="team")
    assert hub.texts(admin, space) == {"facts/Infra/a.md": "- One\n", "facts/infra/b.md": "- Second\n"}
    assert ann.memory.sync().is_empty


@pytest.mark.parametrize("ignores_case", [True, False])
def test_changing_the_case_of_a_name_deletes_nothing(ignores_case, hub, space, admin, ann, monkeypatch):
    if ignores_case:
        ignore_case(monkeypatch, ann.copy.path)
    hub.write(admin, space, change("notes/Deploy.md", "Tag first.\n"))
    ann.memory.sync()
    (ann.copy.notes / "Deploy.md").rename(ann.copy.notes / "deploy.md")
    with contextlib.suppress(Refused):
        ann.memory.sync()
    assert ann.memory.sync().is_empty
    assert hub.texts(admin, space) == {"notes/Deploy.md": "Tag first.\n"}


def test_a_copy_that_is_lost_while_an_edit_is_under_way_comes_back_with_it(hub, space, admin, ann):
    note = ann.memory.note("Release steps", "Tag first.", scope="team")
    ann.network.set("loses answers")
    ann.memory.note(note.id, "Tag first, then push.", scope="team")
    ann.network.set("up")
    shutil.rmtree(ann.copy.path)
    ann.memory.sync()
    (text,) = hub.texts(admin, space).values()
    assert "then push" in text and (ann.copy.notes / f"{note.id}.md").read_text(encoding="utf-8") == text
    assert ann.status.waiting == []


def test_a_resend_whose_answer_was_lost_applies_once(hub, space, member, bob):
    rae = member("rae", "reader")
    with pytest.raises(Refused, match="reader"):
        rae.memory.remember("Deploys go through Fly", scope="team")
    hub.token(rae.name, space, "writer")
    rae.network.set("loses answers")
    with pytest.raises(Refused):
        resend_kept(rae.store, dry_run=False)
    rae.network.set("up")
    bob.memory.sync()
    bob.memory.replace("project", "Fly", "Render", scope="team")
    resend_kept(rae.store, dry_run=False)
    assert (rae.facts(), rae.status.refused) == (["Deploys go through Render"], [])


def test_a_change_that_another_process_got_through_is_not_withdrawn(ann, monkeypatch):
    ann.memory.remember("Deploys go through Fly", scope="team")
    ann.network.set("down")
    ann.memory.replace("project", "Fly", "Render", scope="team")
    ann.network.set("up")
    next_batch, withdraw = Outbox._next_batch, Outbox._withdraw

    def lose_the_network(outbox, waiting):
        ann.network.set("down")
        return next_batch(outbox, waiting)

    def let_an_agent_write_first(outbox, changes):
        patch.undo()
        ann.network.set("loses answers")
        with Memory(ann.project, ann.home) as agent:
            agent.replace("project", "Render", "Heroku", scope="team")
        withdraw(outbox, changes)

    with monkeypatch.context() as patch, pytest.raises(Refused, match="Not synced"):
        patch.setattr(Outbox, "_next_batch", lose_the_network)
        patch.setattr(Outbox, "_withdraw", let_an_agent_write_first)
        ann.memory.sync()
    ann.network.set("up")
    ann.memory.sync()
    assert ann.facts() == ["Deploys go through Heroku"]


def test_several_agents_and_a_sync_share_one_copy_on_a_bad_network(ann, bob):
    names, steps, chance = ("Red", "Green", "Blue"), 12, random.Random(3)
    ann.memory.set("project", "\n".join(f"- {name} is at v0x" for name in names), scope="team")

    def count_up(name):
        with Memory(ann.project, ann.home) as agent:
            for step in range(steps):
                agent.replace("project", f"{name} is at v{step}x", f"{name} is at v{step + 1}x", scope="team")

    def keep_syncing():
        while not all(agent.done() for agent in agents):
            with contextlib.suppress(Refused):
                ann.memory.sync()

    with ThreadPoolExecutor(len(names) + 1) as pool:
        agents = [pool.submit(count_up, name) for name in names]
        syncs = pool.submit(keep_syncing)
        while not all(agent.done() for agent in agents):
            ann.network.set(chance.choice(["up", "down", "loses answers"]))
            time.sleep(chance.random() * 0.08)
        ann.network.set("up")
    assert [each.exception() for each in (*agents, syncs)] == [None] * 4
    ann.memory.sync(), bob.memory.sync()
    assert bob.facts() == sorted(f"- {name} is at v{steps}x" for name in names)
    assert ann.status.notices == []


def test_a_sync_that_waited_while_the_user_left_brings_nothing_back(ann, monkeypatch):
    ann.memory.remember("Memcached is gone", scope="team")
    syncing = hub_sync.syncing
    monkeypatch.setattr(hub_sync, "syncing", lambda copy: leave_hub(ann.store) and syncing(copy))
    with pytest.raises(Refused):
        ann.memory.sync()
    assert ann.holders("memcached") == []


@pytest.mark.parametrize(("old", "new"), [("action: deny", "action: [deny"), ("commands:", "comands:")])
def test_a_typo_in_a_rule_does_not_reach_the_team(old, new, ann, bob):
    rule = ann.memory.note("No force push", "Never.", action="deny", commands=["git push --force"], scope="team")
    file = ann.copy.notes / f"{rule.id}.md"
    file.write_text(file.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(Refused, match=r"the rule has a fault.*kept in"):
        ann.memory.sync()
    bob.memory.sync()
    assert ann.verdict("git push -f") == bob.verdict("git push -f") == "deny"
    file.write_bytes(file.read_bytes() + b"Caf\xe9\n")
    assert "does not hold" in ann.memory.sync().warnings[0]


def test_a_rename_is_complete_even_if_a_file_beside_it_is_refused(hub, space, admin, ann):
    hub.write(admin, space, change("notes/值班.md", "Call Dana.\n"))
    ann.memory.sync()
    (ann.copy.notes / "值班.md").rename(ann.copy.notes / "oncall.md")
    (ann.copy.notes / "logs.md").write_text("They are in /home/kim/logs", encoding="utf-8")
    with pytest.raises(Refused, match="home folder"):
        ann.memory.sync()
    assert hub.texts(admin, space) == {"notes/oncall.md": "Call Dana.\n"}


def test_what_was_not_sent_follows_a_hub_to_its_new_address(hub, space, ann):
    ann.network.set("down")
    ann.memory.remember("Written before the move", scope="team")
    with pytest.raises(Refused, match=f"has joined {space} at {ann.network.url}"):
        join_hub(ann.store, hub.url, space, ann.token)
    folder = ann.copy.refused
    leave_hub(ann.store)
    assert str(folder) in join_hub(ann.store, hub.url, space, ann.token).warnings[0]
    with pytest.raises(Refused, match="no texts that were kept"):
        resend_kept(ann.store, ann.home, dry_run=False)
    resend_kept(ann.store, folder, dry_run=False)
    assert (ann.facts(), ann.status.warnings) == (["Written before the move"], [])
