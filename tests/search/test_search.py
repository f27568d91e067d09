import json
import os
import shutil
from types import SimpleNamespace

import pytest

from agent_memory_blocks import Memory
from agent_memory_blocks.search.indexer import folder
from support import make_repository, titles

pytestmark = pytest.mark.usefixtures("default_model")

ENTRIES = {
    "Fix: connection pool exhausted under load": "The pool leaked a connection whenever a request timed out.",
    "Amounts are stored as integer cents": "Floats drifted in the monthly totals.",
    "Webhook retries": "Retrying the payment webhook charged twice. Each call now carries an idempotency key.",
    "周会": "今天讨论了部署方案",
    "构建": "重跑gen-api后通过",
    "メモ": "デプロイ前に確認すること",
    "บันทึก": "วันนี้คุยเรื่องฐานข้อมูล",
    "회의": "데이터베이스를 교체했다",
    "Заметка": "Сервер перезапускается ночью",
    "टिप्पणी": "डेटाबेस धीमा है",
    "Dates": "parseInvoiceDate rejects two-digit years.",
    "Codes": "ERR_POOL_TIMEOUT comes from the proxy.",
    "Languages": "The solver is in C++, and don't touch src/a.py or the café menu.",
}


@pytest.fixture
def filled(memory):
    for title, body in ENTRIES.items():
        memory.journal_write(title, body)
    return memory


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("database sockets running out when busy", "Fix: connection pool exhausted under load"),
        ("how do we represent money?", "Amounts are stored as integer cents"),
        ("customer was billed two times", "Webhook retries"),
    ],
)
def test_an_entry_is_found_in_other_words(filled, query, title):
    assert titles(filled.journal_search(query))[0] == title


@pytest.mark.parametrize("backend", ["onnx", "none"])
def test_words_are_found_in_any_script_and_inside_identifiers(filled, configure, backend):
    configure(search={"backend": backend})
    expected = {
        "部署": "周会",
        "署": "周会",
        "api": "构建",
        "デプロイ": "メモ",
        "ฐานข้อมูล": "บันทึก",
        "데이터베이스": "회의",
        "СЕРВЕР": "Заметка",
        "धीमा": "टिप्पणी",
        "parseInvoiceDate": "Dates",
        "parse invoice date": "Dates",
        "ERR_POOL_TIMEOUT": "Codes",
        "err pool timeout": "Codes",
        "c++": "Languages",
        "src/a.py": "Languages",
        "cafe": "Languages",
        "drifting": "Amounts are stored as integer cents",
    }
    assert {query: titles(filled.journal_search(query))[:1] for query in expected} == {
        query: [title] for query, title in expected.items()
    }


def test_no_query_is_syntax(filled):
    for query in [
        "don't",
        "NOT",
        '"',
        "a OR",
        "title:x",
        "(",
        "*",
        "-",
        "'; DROP TABLE items; --",
        "🎉",
        "\u0301",
        "%",
    ]:
        assert filled.journal_search(query).total <= len(ENTRIES)
    assert filled.journal_search().total == len(ENTRIES)


@pytest.mark.parametrize("query", ["best recipe for banana bread", "who won the football match", "我的猫喜欢吃鱼"])
def test_a_query_about_nothing_stored_finds_nothing(filled, query):
    assert titles(filled.journal_search(query)) == []


@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_a_fact_at_the_end_of_a_long_entry_is_found_and_shown(filled, separator):
    filler = [
        f"Step {n} of the review covered routine formatting and naming details in module {n}." for n in range(360)
    ]
    fact = "The staging certificate expires every ninety days and must be renewed by hand."
    filled.journal_write("Review notes", separator.join([*filler, fact]))
    best = filled.journal_search("when does the TLS cert run out").entries[0]
    assert best.title == "Review notes"
    assert fact in best.snippet
    assert len(best.snippet) < 400


def test_hand_edits_show_in_the_next_search(memory, put):
    path = put("journal/a.md", "---\ntitle: Queue\n---\nWe chose rabbitmq.\n")
    assert memory.journal_search("rabbitmq").total == 1
    put("journal/a.md", "---\ntitle: Queue\n---\nWe chose zeromq!!.\n")
    assert memory.journal_search("zeromq").entries[0].snippet == "We chose zeromq!!."
    path.unlink()
    assert memory.journal_search("zeromq").total == 0


@pytest.mark.parametrize("damage", ["random", "middle", "truncated", "deleted"])
def test_a_damaged_index_is_rebuilt(filled, user, damage):
    if damage == "deleted" and os.name == "nt":
        pytest.skip("Windows does not delete an open file")
    assert filled.journal_search("webhook").total == 1
    (index,) = user.glob(".cache/agent-memory/*/index-*.sqlite")
    for reader in (filled, Memory()):
        data = index.read_bytes()
        if damage == "deleted":
            shutil.rmtree(user / ".cache")
        else:
            noise = os.urandom(len(data))
            index.write_bytes({"random": noise, "middle": data[:8192] + noise[8192:], "truncated": data[:5000]}[damage])
        assert titles(reader.journal_search("webhook")) == ["Webhook retries"]
        Memory().reindex()


def test_search_works_with_no_usable_cache_folder(user):
    (user / ".cache").write_bytes(b"not a folder")
    memory = Memory()
    memory.journal_write("Amounts are integer cents", "")
    assert memory.journal_search("how do we store money?").total == 1


def test_a_large_backlog_is_answered_by_keyword_and_finished_by_reindex(memory, put):
    for n in range(450):
        put(f"journal/e{n}.md", f"Routine note {n} " + "about formatting and naming in the module " * 5)
    put("journal/a.md", "---\ntitle: Amounts are stored as integer cents\n---\n")
    first = memory.journal_search("cents")
    assert first.total == 1
    assert "Vectors are still coming" in str(first)
    assert memory.reindex() == 451
    later = memory.journal_search("how do we represent money?")
    assert titles(later) == ["Amounts are stored as integer cents"]
    assert later.warnings == []


def test_without_the_model_search_says_so_and_vectors_catch_up(cli, user):
    offline = {"HF_HOME": str(user / "no-models"), "HF_HUB_OFFLINE": "1"}
    cli("journal", "write", "Amounts are stored as integer cents", "Floats drifted.", **offline)
    page = json.loads(cli("journal", "search", "cents", "--json", **offline).stdout)
    assert page["total"] == 1
    assert page["mode"] == "keywords"
    assert "keywords only" in page["warnings"][0]
    assert "when online" in cli("reindex", expect=1, **offline).stderr
    assert "not downloaded" in cli("doctor", **offline).stdout
    assert "integer cents" in cli("journal", "search", "how do we represent money?").stdout


@pytest.mark.parametrize("can_watch", [True, False])
def test_a_running_process_follows_hand_edits_in_a_journal_too_large_to_look_through(
    memory, put, home, user, monkeypatch, can_watch
):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(folder, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(folder, "_CHEAP_SECONDS", -1)
    if not can_watch:
        monkeypatch.setattr(folder.Watch, "start", lambda folder: None)

    def found(after_seconds):
        clock.now += after_seconds
        return sorted(titles(memory.journal_search()))

    path = put("journal/a.md", "One")
    (user / "linked.md").write_bytes(b"Linked")
    os.link(user / "linked.md", home / "journal/link.md")
    assert found(0) == found(2) == ["Linked", "One"]
    put("journal/a.md", "Two!")
    (user / "linked.md").write_bytes(b"Relinked")
    clock.now += 2
    assert memory.journal_search("relinked").total == 1
    assert memory.journal_search("two").entries[0].id == "a"
    path.unlink()
    put("journal/b.md", "New")
    assert found(0) == ["New", "Relinked"]
    (home / "journal").rename(home / "old")
    put("journal/c.md", "Another folder")
    assert found(0) == ["Another folder"]


def test_a_running_process_finds_its_notes_after_a_purge_elsewhere(memory, put, project, user, cli, monkeypatch):
    monkeypatch.setattr(folder, "_CHEAP_SECONDS", -1)
    put(project / ".opencode/memory/notes/rounding.md", "Invoice totals use banker's rounding.")
    for _ in range(3):
        assert memory.recall("invoice rounding").hits
    cli("purge", "something else", "--yes", cwd=make_repository(user / "other"))
    assert memory.recall("invoice rounding").hits
