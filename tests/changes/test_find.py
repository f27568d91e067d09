"""Which stored facts a write names."""

import contextlib
import sqlite3

import pytest

import changes as benchmark
from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.search.index.database import index_file


def named(result):
    return [(each.kind, each.text) for each in result.outdated]


def fill(put, count):
    for number in range(count):
        put(f"journal/20200101-{number:04}.md", f"---\ntitle: Filler\n---\nWord{number} is here.\n")


@pytest.fixture(params=["no index", "indexed"])
def prepared(request, memory):
    """Call it between the old write and the new one."""
    return lambda: request.param == "indexed" and memory.recall("anything")


def test_facts_notes_and_entries_are_named_without_shared_words(memory, prepared):
    memory.remember("Use uv to install", scope="project")
    memory.note("Setup", "Clone it first. Dependencies are installed with poetry.")
    memory.journal_write("Tooling", "We use pipenv.")
    memory.journal_write("Linting", "We use ruff.")
    prepared()
    assert set(named(memory.remember("We switched to pdm", scope="project"))) == {
        ("block", "Use uv to install"),
        ("note", "Dependencies are installed with poetry."),
        ("journal", "We use pipenv."),
    }


def test_at_most_three_are_named_the_newest_first(memory):
    ids = [memory.journal_write("Database", f"The port is {port}.").id for port in range(5001, 5006)]
    assert [each.id for each in memory.journal_write("Database", "Moved to 6543.").outdated] == ids[:1:-1]


def test_what_no_longer_holds_or_is_of_another_project_is_not_named(memory, make_project, user, put, prepared):
    old = memory.journal_write("Database", "The port is 5001.").id
    memory.journal_write("Database", "It has a socket.", supersedes=old)
    wrong = memory.journal_write("Database", "The port is 5002.").id
    put("journal/20990101-marker.md", f"---\ntitle: Retracted\nretracts: {wrong}\n---\n")
    put("journal/20200101-lapsed.md", "---\ntitle: Database\nuntil: 2020-02-01\n---\nThe port is 5003.\n")
    put("memory/human.md", "- The database port is 5004 [until 2020-02-01]\n")
    with Memory(project=make_project(user / "other")) as other:
        other.journal_write("Database", "The port is 5005.")
    memory.journal_write("Database", "The port is 5006.")
    prepared()
    assert named(memory.remember("The database port is now 6543")) == [("journal", "The port is 5006.")]


def test_an_edited_or_deleted_note_counts_as_it_is_now(memory, note, prepared):
    note("a", "The gateway port is 7001.")
    gone = note("b", "The gateway port is 7002.")
    note("c", "Nothing yet.")
    prepared()
    note("a", "The gateway has a socket.")
    gone.unlink()
    note("c", "The gateway port is 7003.")
    assert named(memory.remember("The gateway port is 7004")) == [("note", "The gateway port is 7003.")]


def test_a_fact_is_read_under_its_heading(memory):
    memory.set("project", "## Mail\n- The port is 7001\n\n## Chat\n- The port is 7002")
    assert named(memory.append("project", "- The port is 7003")) == [("block", "The port is 7002")]


def test_files_that_no_search_has_read_are_found_and_stay_searchable(memory, put):
    put("journal/20190101-old.md", "---\ntitle: Gateway\n---\nThe gateway port is 7001.\n")
    put("journal/20190102-broken.md", b"\xff\x00\xfe\x00\x00")
    fill(put, 40)
    assert named(memory.remember("The gateway port is 7002")) == [("journal", "The gateway port is 7001.")]
    assert [entry.id for entry in memory.journal_search("Word7").entries][:1] == ["20200101-0007"]


def test_a_write_does_not_index_a_large_store(memory, put):
    fill(put, 300)
    memory.remember("The gateway port is 7002")
    with contextlib.closing(sqlite3.connect(index_file(Paths(None).cache))) as sql:
        assert sql.execute("SELECT count(*) FROM items").fetchone()[0] < 20


@pytest.mark.parametrize("trouble", ["IMMEDIATE", "EXCLUSIVE", "damaged"])
def test_a_busy_or_damaged_index_does_not_stop_it(memory, trouble):
    memory.journal_write("Gateway", "The gateway port is 7001.")
    memory.journal_search("gateway")
    memory.close()
    path = index_file(Paths(None).cache)
    with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as sql:
        if trouble == "damaged":
            path.write_bytes(b"not a database" * 100)
        else:
            sql.execute(f"BEGIN {trouble}")
        assert named(memory.journal_write("Clash", "The gateway port is 7002.")) == [
            ("journal", "The gateway port is 7001.")
        ]


def test_the_words_name_a_change_without_the_engine_or_the_model(memory, python):
    memory.journal_write("Tooling", "We use uv.")
    memory.journal_search("uv")
    script = (
        "import sys; from agent_memory_blocks.service.opening import open_store;"
        "from agent_memory_blocks.changes.find import outdated_by;"
        "found = outdated_by(open_store(None, None, mode='command'), 'We switched to pdm', skip=lambda _: False);"
        "print(len(found), 'numpy' in sys.modules)"
    )
    assert python(script).stdout.split() == ["1", "False"]


@pytest.mark.quality
def test_the_floors_on_the_development_pairs(tmp_path, user):
    counts = benchmark.score("changes.yml", tmp_path / "store", {"backend": "none"})
    changed, compatible = counts["changed"], counts["compatible"]
    assert changed["named"] >= 0.87 * changed["pairs"]
    assert compatible["named"] + compatible["others"] <= 0.04 * compatible["pairs"]


@pytest.mark.quality
def test_notes_that_change_nothing_seldom_name_anything(tmp_path, user):
    [(written, alarms)] = benchmark.alarms({"notes": benchmark.invented_notes()}, tmp_path / "store").values()
    assert alarms <= 0.015 * written


def test_entries_are_found_after_the_index_was_deleted(memory):
    memory.journal_write("Gateway", "The gateway port is 7001.")
    memory.journal_search("gateway")
    memory.remember("Likes tea")
    memory.close()
    index_file(Paths(None).cache).unlink()
    memory.search("tea")
    assert named(memory.remember("The gateway port is 7002")) == [("journal", "The gateway port is 7001.")]
