"""Relations in sync, archives, imports and purges."""

import json
from pathlib import Path

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.base import limits
from support import files_under, git
from support.computers import Computer, first_release_runner, settle

TOKEN = "ghp_" + "aB3dE5" * 6


@pytest.fixture
def computer(user, project):
    git(user, "init", "-q", "--bare", "remote.git")
    return lambda name: Computer(user / name, project, user / "remote.git")


@pytest.fixture
def pair(computer):
    a, b = computer("a"), computer("b")
    a.memory.relate("api", "uses", "pip", since="2025-01-01")
    a.memory.relate("dana", "knows", "Quoxley -> Co", scope="global")
    a.join()
    b.join()
    return a, b


def test_of_two_machines_that_each_replaced_it_the_later_change_holds(pair, objects):
    a, b = pair
    a.memory.relate("api", "uses", "pdm", since="2025-06-01")
    b.memory.relate("api", "uses", "uv", since="2025-03-01")
    for each, owner in ((a, "Ann"), (b, "Bo")):
        each.memory.relate("web", "owned by", owner, since="2025-01-01")
        each.memory.relate("dana", "sits in", "Oslo")
    settle(a, b)
    for each in pair:
        assert [objects(as_of=at, of=each.memory) for at in ("2025-02", "2025-04", None)] == [["pip"], ["uv"], ["pdm"]]
        assert objects("dana", of=each.memory) == ["Oslo", "Quoxley -> Co"]
    assert len({*objects("web", of=a.memory), *objects("web", of=b.memory)}) == 1


def test_an_end_and_an_undo_reach_the_other_machine(pair, objects):
    a, b = pair
    a.memory.relate("api", "uses", "pip", until="2025-02-01")
    b.memory.relate("web", "uses", "npm")
    settle(a, b)
    assert (objects(of=b.memory), objects("web", of=a.memory)) == ([], ["npm"])
    a.memory.relate("web", "uses", "bun")
    settle(a, b)
    a.memory.undo()
    settle(a, b)
    assert objects("web", of=b.memory) == ["npm"]


def test_a_purge_leaves_no_trace_on_any_machine(pair, objects):
    for each in pair:
        assert each.memory.recall("Quoxley").hits
        each.memory.note("People", "See [[Quoxley -> Co]].")
        each.memory.graph("people")
    pair[0].memory.purge("quoxley -> co")
    settle(*pair)
    for each in pair:
        assert each.holders("quoxley") == []
        assert objects("dana", of=each.memory) == ["PURGED"]


def test_the_first_release_neither_loads_nor_loses_them(pair, computer, objects, tmp_path):
    first_release, a, old = first_release_runner(tmp_path), pair[0], computer("old")
    assert "pip" not in first_release(a, "context").replace("pipe", "")
    first_release(old, "sync", "init", old.remote)
    for fact in ("Likes tea", "Has a cat", "Plays chess"):
        first_release(old, "remember", fact)
    old.put("memory/notes/tea.md", "Green.")
    first_release(old, "journal", "write", "Tea", "Bought some.")
    first_release(old, "sync")
    a.sync()
    assert objects(of=a.memory) == ["pip"]
    # After an upgrade the relations arrive, and an edit by hand is still taken as meant.
    old.put("memory/human.md", (old.home / "memory/human.md").read_text().replace("Likes tea", "Likes coffee"))
    settle(old, a)
    assert objects(of=old.memory) == ["pip"]
    assert a.facts() == ["Likes coffee", "Has a cat", "Plays chess"]


def test_an_archive_restores_them_and_brings_no_ended_one_back(computer, objects, user):
    a, b = computer("a"), computer("b")
    a.put("memory/relations/mine.md", "# People\n\n- dana -> sits in -> Oslo\n- half -> a line\n")
    for tool in ("uv", "pdm", "uv"):
        a.memory.relate("api", "uses", tool, since="2025-01-01")
    assert a.memory.export(user / "all.zip").warnings == []
    b.memory.relate("web", "uses", "npm")
    assert len(b.memory.import_(user / "all.zip", dry_run=True).added) == 4
    assert len(b.memory.import_(user / "all.zip").added) == 4
    assert (objects(of=b.memory), objects("web", of=b.memory)) == (["uv"], ["npm"])
    assert (b.home / "memory/relations/mine.md").read_bytes() == (a.home / "memory/relations/mine.md").read_bytes()
    b.memory.relate("api", "uses", "uv", until="2025-02-01")
    before = files_under(b.project) | files_under(b.home)
    assert b.memory.import_(user / "all.zip").added == []
    assert files_under(b.project) | files_under(b.home) == before


@pytest.fixture
def import_triples(memory, user):
    def import_triples(*rows):
        keys = ("subject", "predicate", "object", "valid_from", "valid_until")
        triples = [dict(zip(keys, row, strict=False)) for row in rows]
        (user / "export.json").write_text(json.dumps({"mnemosyne_export": {"version": "1.3"}, "triples": triples}))
        return memory.import_(user / "export.json")

    return import_triples


def test_mnemosynes_triples_hold_on_the_days_on_which_they_held_there(import_triples, objects):
    rows = [
        ("Maya", "assigned_to", "auth", "2025-01-15", "2025-03-01"),
        ("Maya", "assigned_to", "search", "2025-03-01", "2025-03-01"),
        ("Maya", "assigned_to", "billing", "2025-03-01", None),
    ]
    report = import_triples(*rows, ("Maya", "likes", "tea", "some day"), ("Maya", "", "x"))
    assert (len(report.added), len(report.skipped)) == (3, 2)
    assert [objects("maya", at) for at in ("2025-01-14", "2025-02-28", "2025-03-01")] == [[], ["auth"], ["billing"]]
    assert import_triples(*rows).present == 3
    import_triples(*rows[:2], (*rows[2][:4], "2025-09-01"), ("Maya", "assigned_to", "web", "2025-09-01"))
    assert (objects("maya", "2025-08-31"), objects("maya")) == (["billing"], ["web"])


def test_an_import_keeps_secrets_and_purged_texts_out(import_triples, memory, objects):
    rows = [("ci", "signs in with", TOKEN), ("ci", "password", "hK9$mPq2vLx7"), ("ci", "run by", "Quoxley")]
    assert import_triples(*rows).redacted == 2
    memory.purge("Quoxley")
    assert import_triples(*rows).added == []
    assert objects("ci") == ["PURGED", "[hidden]", "[hidden]"]


def test_an_mcp_graph_keeps_all_its_relations_in_few_files(user, home, objects):
    rows = [{"type": "entity", "name": "Dana", "entityType": "person", "observations": ["Likes tea"]}]
    rows += [
        {"type": "relation", "from": "Dana", "relationType": "knows", "to": f"P{number}"} for number in range(3_000)
    ]
    (user / "memory.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with Memory() as memory:
        assert len(memory.import_(user / "memory.jsonl").added) == 3_001
        assert memory.import_(user / "memory.jsonl").present == 3_001
        assert (memory.stats().relations, memory.stats().notes) == (3_000, 1)
    assert objects("p2999") == ["P2999"]
    assert len(list((home / "memory/relations").glob("*.md"))) == 3


def test_an_mcp_graph_that_the_first_release_imported_gains_only_its_relations(computer, user, tmp_path):
    old = computer("old")
    entity = {"type": "entity", "name": "Dana", "entityType": "person", "observations": ["Likes tea"]}
    relation = {"type": "relation", "from": "Dana", "relationType": "owns", "to": "ledger"}
    (user / "memory.jsonl").write_text(f"{json.dumps(entity)}\n{json.dumps(relation)}")
    first_release_runner(tmp_path)(old, "import", user / "memory.jsonl")
    assert old.memory.import_(user / "memory.jsonl").added == ["relation Dana owns ledger"]


@pytest.mark.parametrize("known", [[], [("api", "uses", "uv", "2025-01-01")]], ids=["new", "imported before"])
def test_a_triple_that_came_back_on_its_first_day_holds_after_each_import(import_triples, objects, known):
    import_triples(*known)
    ended = [("api", "uses", tool, "2025-01-01", "2025-01-01") for tool in ("uv", "pdm")]
    for _ in range(2):
        report = import_triples(*ended, ("api", "uses", "uv", "2025-01-01"))
        assert objects() == ["uv"]
    assert (report.added, report.present) == ([], 3)


def test_a_later_archive_adds_a_repeated_line_and_keeps_examples_fenced(computer, objects, user):
    a, b = computer("a"), computer("b")
    text = ""
    for tools in (["uv"], ["pdm", "uv"]):
        text += f"```\n- {tools[0]} -> is -> an example\n```\n"
        text += "".join(f"- api -> uses -> {tool} (since 2025-01-01, replaces earlier)\n" for tool in tools)
        a.put("memory/relations/mine.md", text)
        a.memory.export(user / f"{tools[0]}.zip")
        b.memory.import_(user / f"{tools[0]}.zip")
    assert (objects(of=b.memory), objects("pdm", "2024-01", of=b.memory)) == (["uv"], [])
    assert (b.home / "memory/relations/mine.md").read_text() == text


def test_a_purge_names_a_relation_that_is_given_as_recall_shows_it(memory):
    memory.relate("dana", "is paid", "90k a year")
    assert "relations.md" in str(memory.purge(memory.recall("dana paid").hits[0].snippet, dry_run=True))
    assert "by hand" not in str(memory.purge("90k a year"))


@pytest.mark.parametrize("refusals", [2, 1_000])
def test_a_purge_waits_for_a_cache_that_windows_will_not_delete_while_it_is_open(memory, user, monkeypatch, refusals):
    memory.relate("ci", "run by", "Quoxley")
    attempts, unlink = iter(range(refusals)), Path.unlink

    def unlink_when_closed(path, **options):
        if path.parent.name == "relations" and path.suffix == ".sqlite" and next(attempts, None) is not None:
            raise PermissionError(13, "The file is being used by another process")
        unlink(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlink_when_closed)
        patch.setattr(limits, "LOCK_SECONDS", 0.5)
        if refusals > 2:
            with pytest.raises(Refused, match="Run the purge again"):
                memory.purge("Quoxley")
            patch.undo()
        memory.purge("Quoxley")
    assert [path for path, data in files_under(user).items() if b"quoxley" in data.lower()] == []
