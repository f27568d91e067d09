"""Codex's own memories folder."""

import json

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.transfer.formats.codex_memory import usual_folders
from support import make_repository, titles

PROFILE = """v1

## User Profile
Works on payments.

## User preferences
- Wants short answers.

## What's in Memory
### shop
- Invoice rounding
"""


def group(title, applies_to, source):
    return f"""# Task Group: {title}

scope: Money
applies_to: cwd={applies_to}; reuse_rule=always

## Task 1: Round totals, success

### rollout_summary_files

- rollout_summaries/a.md (cwd={source}, rollout_path=/a.jsonl, updated_at=2026-03-01T10:00:00+00:00, thread_id=1)

### keywords

- rounding

## Reusable knowledge

- Totals are integer cents. [Task 1]

"""


@pytest.fixture
def shop(user):
    return make_repository(user / "shop")


@pytest.fixture
def folder(write, project, shop):
    (shop / "src").mkdir()
    groups = [group("Cart", project, "/elsewhere"), group("Invoices", "the shop", shop / "src")]
    groups += [group("Gone", "D:\\old", "D:\\old"), group("Anywhere", "any", "unknown")]
    write(".codex/memories/MEMORY.md", "".join(groups).encode())
    write(".codex/memories/memory_summary.md", PROFILE.encode())
    write(".codex/memories/raw_memories.md", b"# Raw Memories\n\nDrafts.\n")
    for day in "123":
        header = f"thread_id: {day}\nupdated_at: 2026-03-0{day}T10:00:00+00:00\nrollout_path: /a.jsonl\ncwd: {shop}\n"
        write(
            f".codex/memories/rollout_summaries/2026-03-0{day}T10-00-00-ab.md",
            f"{header}\n# Day {day}\n\nText.".encode(),
        )
    (found,) = usual_folders()
    return found


@pytest.mark.parametrize("options", [(), ("--scope", "global")])
def test_each_memory_goes_to_its_own_project_and_only_the_profile_is_global(options, folder, cli, memory, shop, home):
    report = json.loads(cli("import", folder, "--json", *options).stdout)
    assert report["format"] == "codex"
    left_out = ["memory_summary.md#What's in Memory", "MEMORY.md#Anywhere", "raw_memories.md"]
    assert [each["what"] for each in report["skipped"]] == left_out
    assert sorted(path.stem for path in (home / "memory/notes").glob("user*")) == ["user-preferences", "user-profile"]
    assert len(report["items"]) == 8
    page = memory.journal_search()
    assert titles(page) == ["Cart"]
    body = memory.journal_read(page.entries[0].id).body
    assert "integer cents" in body
    assert "rollout" not in body
    with Memory(project=shop) as other:
        assert sorted(titles(other.journal_search())) == ["Day 1", "Day 2", "Day 3", "Invoices"]
    assert "Added nothing" in cli("import", folder, *options, cwd=shop).stdout


@pytest.mark.parametrize("name", ["MEMORY.md", "memory_summary.md", "rollout_summaries"])
def test_a_part_of_the_folder_is_not_taken_for_another_tools(name, folder, cli):
    assert cli("import", folder / name, "--dry-run").stdout.startswith("Format: codex.")
