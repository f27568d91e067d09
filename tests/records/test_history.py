import json

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base import limits
from support import renamed


def changes(cli, *arguments):
    return json.loads(cli("history", *arguments, "--json").stdout)["changes"]


def test_a_shrinking_set_says_how_much_went_and_undo_restores_it(memory):
    memory.set("project", "x" * 4000)
    assert "3,900 of its 4,000 characters were removed" in str(memory.set("project", "y" * 100))
    assert memory.undo().value == "x" * 4000


def test_undo_walks_back_through_every_block_and_then_stops(memory, home):
    memory.set("human", "- A")
    memory.set("stack", "- B", description="Tools")
    memory.append("human", "- C")
    memory.delete("stack")
    assert [(each.label, each.value) for each in (memory.undo() for _ in range(4))] == [
        ("stack", "- B"),
        ("human", "- A"),
        ("stack", ""),
        ("human", ""),
    ]
    assert list(home.glob("memory/*")) == []
    with pytest.raises(Refused, match="no change to undo"):
        memory.undo()


def test_undo_by_label_finds_a_deleted_block_behind_its_namesake(memory):
    memory.set("stack", "global", scope="global")
    memory.set("stack", "project", scope="project", description="Tools")
    memory.delete("stack")
    memory.remember("Later")
    undone = memory.undo("stack")
    assert undone.scope == "project"
    assert undone.value == "project"
    assert undone.description == "Tools"
    with pytest.raises(Refused, match="No block"):
        memory.undo("nothing")


def test_hand_edits_and_deletions_are_seen_and_undone(memory, put, cli):
    path = put("memory/notes.md", "- One\n")
    memory.context()
    put("memory/notes.md", "- Two\n")
    memory.get("notes")
    path.unlink()
    assert [(each["action"], each["by"][:4]) for each in changes(cli)] == [
        ("delete", "hand"),
        ("edit", "hand"),
        ("first seen", ""),
    ]
    assert [memory.undo().value for _ in range(2)] == ["- Two", "- One"]


def test_history_and_diff_say_when_and_by_whom(memory, cli):
    memory.set("human", "- Uses npm")
    cli("replace", "human", "npm", "pnpm")
    assert [(each["action"], each["by"]) for each in changes(cli, "human")] == [("replace", "cli"), ("set", "python")]
    assert "+1 -1  - Uses pnpm" in cli("history").stdout
    shown = cli("diff", "human").stdout
    assert all(text in shown for text in ("replace by cli", "\n-- Uses npm\n+- Uses pnpm"))
    assert "pnpm" not in cli("diff", "human", 2).stdout


def test_only_a_person_can_go_back_on_a_read_only_block(memory, put, cli):
    memory.set("persona", "Be brief.")
    put("memory/persona.md", "---\nread_only: true\n---\nBe kind.\n")
    with pytest.raises(Refused, match="read-only"):
        memory.undo()
    cli("revert", "persona", 2)
    assert memory.get("persona").value == "Be brief."
    assert "no version 99" in cli("revert", "persona", 99, expect=1).stderr


def test_history_is_bounded_by_count_and_size(memory, cli, monkeypatch):
    monkeypatch.setattr(limits, "HISTORY_VERSIONS", 5)
    for n in range(9):
        memory.set("human", str(n))
    assert len(changes(cli)) == 5
    monkeypatch.setattr(limits, "HISTORY_BYTES", 10)
    memory.set("human", "last")
    assert len(changes(cli)) == 2
    assert memory.undo().value == "8"


def test_history_follows_a_renamed_project_and_keeps_projects_apart(memory, project, user):
    memory.set("project", "One")
    memory.set("project", "Two")
    (user / "other").mkdir()
    with pytest.raises(Refused):
        Memory(project=user / "other").undo()
    assert Memory(project=renamed(project, user / "renamed")).undo().value == "One"


def test_a_write_goes_ahead_and_says_so_when_history_cannot_be_kept(memory, user):
    (user / ".local").write_bytes(b"not a folder")
    assert "not in the undo history" in str(memory.remember("Likes tea"))
    assert "Likes tea" in memory.get("human").value
