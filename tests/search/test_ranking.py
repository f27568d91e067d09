"""What comes first, and why."""

import json
from datetime import UTC, datetime, timedelta

import pytest

import quality
from agent_memory_blocks import Memory
from agent_memory_blocks.search import semantic
from agent_memory_blocks.search.date_phrases import named_period
from support import make_repository, titles

pytestmark = pytest.mark.usefixtures("default_model")


@pytest.mark.quality
def test_the_coding_set_stays_above_its_floors(tmp_path):
    results = quality.coding(tmp_path / "set", {})
    floors = {"paraphrase": (0.5, 0.8), "task": (0.8, 0.9), "error": (1, 1), "identifier": (1, 1), "chinese": (1, 1)}
    for kind, (first, top_five) in (floors | {"unanswerable": (0.85, 0.85)}).items():
        assert results[kind][1] >= first, (kind, results)
        assert results[kind][2] >= top_five, (kind, results)


@pytest.mark.quality
def test_shortlisting_finds_what_comparing_everything_finds(tmp_path, monkeypatch):
    exact = quality.coding(tmp_path / "set", {})
    for name, value in {"EXACT_CHUNKS": 0, "_BY_SIGNS": 20, "_CLOSEST": 10, "_BY_WORDS": 3}.items():
        monkeypatch.setattr(semantic, name, value)
    shortlisted = quality.coding(tmp_path / "set", {})
    assert all(shortlisted[kind][1] >= exact[kind][1] - 0.05 for kind in exact)


@pytest.mark.parametrize("backend", ["onnx", "none"])
@pytest.mark.parametrize("query", ["parseInvoiceDate", "parse invoice date", "parse_invoice_date"])
def test_an_identifier_beats_prose_with_the_same_words(memory, configure, backend, query):
    configure(search={"backend": backend})
    memory.journal_write("Release notes", "Many small fixes. " * 20 + "Renamed a helper to parseInvoiceDate.")
    memory.journal_write("Invoice dates", "We parse each invoice, and the date of the invoice is parsed last.")
    assert titles(memory.journal_search(query)) == ["Release notes", "Invoice dates"]


def test_irregular_verbs_match_without_a_model(memory, configure):
    configure(search={"backend": "none"})
    memory.journal_write("We chose SQS", "")
    assert memory.journal_search("what did we choose").total == 1


@pytest.mark.parametrize(
    ("query", "start", "days"),
    [
        ("what broke last week", "2026-06-08", 7),
        ("this week", "2026-06-15", 7),
        ("yesterday's deploy", "2026-06-16", 1),
        ("in March", "2026-03-01", 31),
        ("in December", "2025-12-01", 31),
        ("last month", "2026-05-01", 31),
        ("May 2023", "2023-05-01", 31),
        ("on 8 May, 2023", "2023-05-08", 1),
        ("June 3rd", "2026-06-03", 1),
        ("2026-02-10 outage", "2026-02-10", 1),
        ("in 2024", "2024-01-01", 366),
        ("three days ago", "2026-06-14", 1),
        ("the past 2 weeks", "2026-06-03", 15),
        ("last Friday", "2026-06-12", 1),
        ("上周的部署", "2026-06-08", 7),
        ("3月的故障", "2026-03-01", 31),
    ],
)
def test_periods(query, start, days):
    period = named_period(query, datetime(2026, 6, 17, 15, tzinfo=UTC))
    assert f"{period.start:%Y-%m-%d}" == start
    assert (period.end - period.start).days == days


@pytest.mark.parametrize("query", ["this may fail", "port 2024", "February 31", "version 2026-99", "in marching order"])
def test_no_period_and_no_error(query):
    period = named_period(query, datetime(2026, 6, 17, tzinfo=UTC))
    assert period is None


def test_a_date_in_the_query_favours_entries_of_that_time(memory, put):
    now = datetime.now(UTC).astimezone()
    times = {"old": datetime(2020, 3, 10, tzinfo=UTC), "recent": now - timedelta(days=1), "new": now}
    for name, created in times.items():
        put(f"journal/{name}.md", f"---\ntitle: The deploy failed\ncreated: {created.isoformat()}\n---\n")

    def found(query):
        return [entry.id for entry in memory.journal_search(query).entries]

    assert [found(f"deploy failure {when}")[0] for when in ("", "in March 2020", "yesterday")] == [
        "new",
        "old",
        "recent",
    ]
    assert found("what did we do yesterday")[0] == "recent"
    assert "old" not in found("what did we do yesterday")


def test_near_copies_make_way_for_other_answers(memory):
    for n in range(5):
        memory.journal_write("The build failed", f"The build failed because the disk was full, on runner {n}.")
    memory.journal_write("Pipeline red", "The build failed when a certificate expired.")
    assert "Pipeline red" in titles(memory.journal_search("why has the build failed", limit=3))
    ids = [
        entry.id
        for offset in (0, 2, 4)
        for entry in memory.journal_search("build failed", limit=2, offset=offset).entries
    ]
    assert ids == [entry.id for entry in memory.journal_search("build failed").entries]


def test_a_near_copy_makes_way_for_an_answer_without_a_vector(memory):
    for n in range(2):
        memory.journal_write("Webpack", f"The webpack build failed because the disk was full, on runner {n}.")
    memory.journal_write("Сборка", "Сборка webpack упала, потому что истёк срок действия сертификата.")
    hits = memory.recall("webpack", explain=True).hits
    assert len(hits) == 3
    assert sum("repeats a better hit" in str(hit) for hit in hits) == 1


def test_explain_adds_up_to_the_score(memory, cli):
    memory.journal_write("Webhook retries", "Retrying the payment webhook charged twice.")
    (entry,) = json.loads(cli("journal", "search", "webhook zebra today", "--explain", "--json").stdout)["entries"]
    why = entry["explain"]
    assert sum(why["parts"].values()) == pytest.approx(entry["score"], abs=0.001)
    assert why["words"] == ["webhook"]
    assert why["missing"] == ["zebra"]
    assert why["parts"].keys() >= {"passage", "line", "date"}
    assert "has webhook; cosine" in cli("recall", "webhook", "--explain").stdout
    assert "score" not in cli("recall", "webhook").stdout


def test_recall_ranks_facts_notes_and_entries_together(memory, put, user):
    memory.remember("Prefers Postgres over MySQL")
    memory.remember("Likes tea")
    put("memory/notes/db.md", "---\nname: Real database in tests\ndescription: No mocks\n---\nStart Postgres first.")
    entry = memory.journal_write("Moved the ledger to Postgres", "SQLite locked under load.").id
    elsewhere = Memory(project=make_repository(user / "other"))
    elsewhere.remember("Postgres runs on port 5433", scope="project")
    assert "project/project" in [hit.id for hit in elsewhere.recall("postgres").hits]
    hits = memory.recall("which database do we use").hits
    assert {(hit.kind, hit.id) for hit in hits} == {("block", "global/human"), ("note", "db"), ("journal", entry)}
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert len(memory.recall("postgres", limit=1).hits) == 1
    assert memory.journal_search("postgres", project="all").total == 1
    memory.forget("MySQL")
    assert "MySQL" not in str(memory.recall("postgres"))
    assert memory.recall("train times from Paris").hits == []


def test_recall_leaves_out_what_is_switched_off(memory, configure):
    memory.remember("Prefers Postgres")
    memory.journal_write("Moved to Postgres", "")
    assert len(memory.recall("postgres").hits) == 2
    for part, left in (("journal", "block"), ("blocks", "journal")):
        configure(**{part: {"enabled": False}})
        assert [hit.kind for hit in memory.recall("postgres").hits] == [left]


def test_memory_search_is_literal_and_falls_back_to_the_closest_facts(memory):
    memory.set("human", "- Likes green tea\n- Lives in Oslo")
    memory.set("project", "Teamwork matters")
    literal, closest = memory.search("TEA"), memory.search("which city is home", scope="global")
    assert [hit.label for hit in literal.hits] == ["human", "project"]
    assert literal.ranked is False
    assert closest.hits[0].line == 2
    assert closest.hits[0].text == "Lives in Oslo"
    assert closest.ranked is True
    assert memory.search("kubernetes ingress controller").hits == []


def test_a_literal_hit_a_listing_and_an_empty_store_load_no_model(python, memory, configure):
    configure(commits={"enabled": False})
    code = "import sys; from agent_memory_blocks import Memory; m = Memory()\n{}\nprint('onnxruntime' in sys.modules)"
    assert python(code.format("m.recall('tea'), m.journal_search('tea'), m.search('tea')")).stdout == "False\n"
    memory.remember("Likes tea"), memory.journal_write("Tea", "")
    assert python(code.format("m.search('tea'), m.journal_search(), m.forget('tea')")).stdout == "False\n"


@pytest.mark.parametrize("text", ["今天讨论了部署方案", "Die Datenbank ist nicht mit der neuen Version kompatibel"])
def test_doctor_suggests_the_multilingual_model_when_the_store_calls_for_it(memory, cli, text):
    memory.journal_write("The database is not compatible with the new version", "")
    assert "multilingual" not in cli("doctor").stdout
    memory.journal_write(text, "")
    assert "paraphrase-multilingual-MiniLM-L12-v2" in cli("doctor").stdout


def test_the_words_of_a_date_do_not_outweigh_the_date(memory, put):
    put("journal/then.md", "---\ntitle: Deploy broke\ncreated: 2020-03-22T12:00:00Z\n---\n")
    memory.journal_write("Postmortem", "Step 22: deploy to web-22. JWTs last 15 minutes. The launch is May 29, 2019.")
    assert titles(memory.journal_search("deploy on 2020-03-22")) == ["Deploy broke", "Postmortem"]
    assert titles(memory.journal_search("2020-03-22")) == ["Deploy broke"]
    assert titles(memory.journal_search("May 29, 2019")) == ["Postmortem"]
    assert titles(memory.journal_search("what did we do last week")) == titles(memory.journal_search("*")) == []


def test_a_large_journal_does_not_drown_the_facts(memory, put, monkeypatch):
    monkeypatch.setattr(semantic, "_FLOORS", {5: 0.18, 100: 0.9})
    memory.remember("We use pnpm, not npm")
    for n in range(100):
        put(f"journal/e{n}.md", f"Routine note {n}")
    assert "pnpm" in str(memory.recall("package manager"))
    assert "pnpm" in str(memory.search("package manager"))
