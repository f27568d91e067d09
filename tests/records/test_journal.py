import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent_memory_blocks import Memory, Refused
from support import git, make_repository, titles


def test_an_entry_records_where_it_was_written(memory, project):
    git(project, "switch", "-qc", "fix/pool")
    entry = memory.journal_read(memory.journal_write("Title", "Body", tags="a, b, A").id)
    assert entry.project == str(project)
    assert entry.branch == "fix/pool"
    assert entry.tags == ["a", "b"]
    assert re.fullmatch(r"\d{8}-\d{6}-\d{3}-\w+", entry.id)


def test_ids_never_collide(memory):
    with ThreadPoolExecutor(8) as pool:
        ids = set(pool.map(lambda n: memory.journal_write("Same", str(n)).id, range(100)))
    assert {memory.journal_read(each).body for each in ids} == set(map(str, range(100)))


@pytest.mark.parametrize("entry_id", ["nothing", "../memory/human", "/etc/passwd", "x" * 900])
def test_read_finds_only_entries(memory, entry_id):
    memory.remember("Private")
    with pytest.raises(Refused, match="journalSearch"):
        memory.journal_read(entry_id)


@pytest.fixture
def dated(put, project):
    for day, tags in [("01-10", "db"), ("02-20", "db, perf"), ("03-30", "ui")]:
        header = f"title: On {day}\ncreated: '2026-{day}T12:00:00Z'\nproject: {project}\ntags: [{tags}]"
        put(f"journal/e{day}.md", f"---\n{header}\n---\nThe cache was tuned.\n")


@pytest.mark.usefixtures("dated")
@pytest.mark.parametrize("text", [None, "cache"])
@pytest.mark.usefixtures("default_model")
def test_filters(memory, text):
    def days(**filters):
        return sorted(title[3:] for title in titles(memory.journal_search(text, **filters)))

    assert days(tags="DB") == ["01-10", "02-20"]
    assert days(tags=["db", "perf"]) == ["02-20"]
    assert days(since="2026-02-20") == ["02-20", "03-30"]
    assert days(until="2026-02-20") == ["01-10", "02-20"]
    assert days(since="2026-02", until="2026-02") == ["02-20"]
    assert days(until="2026-02-20T11:00Z") == ["01-10"]


@pytest.mark.usefixtures("dated")
def test_no_text_pages_through_the_newest(memory):
    first = memory.journal_search(limit=2)
    assert first.total == 3
    assert titles(first) == ["On 03-30", "On 02-20"]
    assert first.entries[0].created == "2026-03-30T12:00:00.000Z"
    assert "1 more: use offset 2" in str(first)
    assert titles(memory.journal_search(limit=2, offset=2)) == ["On 01-10"]
    assert "only 3 entries" in str(memory.journal_search(offset=9))


@pytest.mark.usefixtures("default_model")
def test_search_covers_this_project_and_points_to_others(memory, user):
    other = make_repository(user / "ledger")
    Memory(project=other).journal_write("Invoices are numbered by year", "")
    page = memory.journal_search("invoices")
    assert page.total == 0
    assert 'Other projects have 1 match: use project "all"' in str(page)
    assert [memory.journal_search("invoices", project=name).total for name in ("all", str(other), "ledger")] == [1] * 3


@pytest.mark.usefixtures("default_model")
def test_a_correction_comes_first_and_the_old_entry_is_marked(memory, home):
    old = memory.journal_write("Launch is May 29", "The launch date is agreed.").id
    written = (home / f"journal/{old}.md").read_bytes()
    new = memory.journal_write("Moved to June 5", "", supersedes=old).id
    page = memory.journal_search("launch date")
    assert [(entry.id, entry.superseded_by) for entry in page.entries] == [(new, None), (old, new)]
    assert f"superseded by {new}" in str(memory.journal_read(old))
    assert (home / f"journal/{old}.md").read_bytes() == written
    with pytest.raises(Refused, match="No journal entry"):
        memory.journal_write("t", "b", supersedes="nothing")
