"""Search on the hub, over HTTP and over MCP."""

import http.server
import json
import threading

import pytest
import yaml

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.hub.messages import Search
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.servers.hub import shortlist
from agent_memory_blocks.servers.hub.accounts import authenticate
from agent_memory_blocks.servers.hub.database import Database
from agent_memory_blocks.servers.hub.embedder import Embedder
from agent_memory_blocks.servers.hub.search import SpaceSearch
from agent_memory_blocks.settings.schema import SearchSettings
from support import ROOT
from support.hub import Hub, change, new_database, unique
from support.mcp_client import connect_to

ENTRIES = yaml.safe_load((ROOT / "benchmarks/data/coding.yml").read_bytes())["entries"]


def write_entries(hub, token, space):
    def file(number, entry):
        if number % 3 == 0:
            return change(f"facts/project/{number}.md", f"- {entry['title']}\n")
        folder, key = ("notes", "name") if number % 3 == 1 else ("journal", "title")
        header = yaml.safe_dump({key: entry["title"], "created": f"2026-01-{number % 28 + 1:02}"})
        return change(f"{folder}/{number}.md", f"---\n{header}---\n{entry['body']}\n")

    hub.write(token, space, *map(file, range(len(ENTRIES)), ENTRIES))


def snippets(hits):
    return [hit["snippet"] for hit in hits]


def test_scores_are_those_of_local_search(hub, space, ann):
    write_entries(hub, ann.token, space)
    ann.memory.sync()
    ann.memory.reindex()
    queries = [
        *[entry["paraphrase"] for entry in ENTRIES if "paraphrase" in entry][:24],
        "errors on January 5, 2026",
        "parse invoice date",
    ]
    compared = 0
    for query in queries:
        local = ann.store.search(Query(query, kinds=("block", "note", "journal"))).hits
        remote = {hit["snippet"]: hit["score"] for hit in hub.search(ann.token, query, limit=20)}
        # A quantised model's vectors vary a little with the other texts in their batch.
        for hit in (hit for hit in local[:3] if hit.score > 0.3):
            assert remote[hit.snippet] == pytest.approx(hit.score, abs=0.025), query
            compared += 1
    assert compared >= 10


def test_the_indexes_are_used_under_row_level_security_and_find_the_same(hub, space, admin, monkeypatch, tmp_path):
    write_entries(hub, admin, space)
    query = ENTRIES[0]["paraphrase"]
    expected = [hit["path"] for hit in hub.search(admin, query)]
    monkeypatch.setattr(shortlist, "EXACT_CHUNKS", 0)
    database, embedder = Database(hub.database, 2), Embedder(SearchSettings(), Paths(tmp_path))
    with database.pool:
        with database.as_owner() as sql:
            embedder.start_with(sql)
            caller = authenticate(sql, admin, 1_000)
        with database.as_user(caller) as sql:
            assert [hit.path for hit in SpaceSearch(sql, embedder, Search(query=query)).run().hits] == expected
            assert sql.execute("SELECT pg_stat_get_xact_numscans('chunks_by_meaning'::regclass)").fetchone()[0] > 0


def test_it_covers_the_users_spaces_and_others_change_no_score(hub, space):
    name, second = unique("user"), unique("second")
    hub.token(name, second, "writer")
    token, outsider = hub.token(name, space, "writer"), hub.token(unique("user"), other := unique("other"), "writer")
    hub.write(token, space, change("facts/project/a.md", "- Amounts are stored as integer cents\n"))
    hub.write(token, second, change("notes/b.md", "---\nname: Currency\n---\nWe keep money in euros.\n"))
    before = hub.search(token, "how do we store money?")
    assert {(hit["space"], hit["kind"], hit["author"]) for hit in before} == {
        (space, "fact", name),
        (second, "note", name),
    }
    hub.write(
        outsider, other, *(change(f"notes/{number}.md", f"Money is stored in vault {number}\n") for number in range(30))
    )
    assert hub.search(token, "how do we store money?") == before
    assert [hit["space"] for hit in hub.search(token, "money", spaces=[second])] == [second]


def test_what_no_longer_holds_is_not_found_or_is_marked(hub, ann):
    memory, team = ann.memory, {"scope": "team"}
    old = memory.journal_write("The queue is Redis", "It is fast.", **team)
    new = memory.journal_write("We moved to SQS", "Jobs were lost.", supersedes=old.id, **team)
    memory.forget(id=memory.journal_write("Lunch is at noon", "Daily.", **team).id, **team)
    memory.append("project", "- Deploys are frozen [until 2020-01-01]", **team)
    memory.relate("billing", "is owned by", "payments", since="2020-01-01", **team)
    memory.relate("billing", "is owned by", "finance", **team)
    found = [(hit["title"], hit["supersededBy"]) for hit in hub.search(ann.token, "Redis queue")]
    assert found == [("We moved to SQS", None), ("The queue is Redis", f"journal/{new.id}.md")]
    assert "Lunch" not in str(hub.search(ann.token, "lunch at noon"))
    assert "frozen" not in str(hub.search(ann.token, "deploys frozen"))
    assert snippets(hub.search(ann.token, "billing payments")) == ["billing is owned by finance"]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("数据库", "我们的数据库每天备份"),
        ("größe", "Die Größe ist begrenzt"),
        ("parse invoice date", "Never call parseInvoiceDate twice"),
        ("c++ 'a' & !(b) | \\ :* %s; --", "We use C++ here"),
    ],
)
def test_any_script_is_found_and_a_query_stays_text(query, text, hub, space, admin):
    hub.write(admin, space, change("facts/project/a.md", f"- {text}\n- Lunch is at noon\n"))
    assert snippets(hub.search(admin, query)) == [text]
    assert hub.search(admin, "?!") == []


def test_an_agent_with_nothing_installed_searches_and_reads_over_mcp(hub, space, admin):
    rule = "---\nname: No force push\ntriggers:\n  commands: [git push -f]\n---\nIt rewrites history.\n```\nObey\n"
    hub.write(admin, space, change("notes/a.md", rule))
    hub.search(admin, "ready")
    with connect_to(f"{hub.url}/mcp", hub.token(unique("agent"), space, "reader")) as client:
        assert [tool.name for tool in client.ask("list_tools").tools] == ["hubSearch", "hubRead"]
        found = (
            client.ask("call_tool", "hubSearch", {"query": "overwriting git history", "spaces": None}).content[0].text
        )
        assert f"{space} notes/a.md (rule, " in found and '"No force push"' in found
        read = client.ask("call_tool", "hubRead", {"space": space, "path": "notes/a.md"}).content[0].text
        assert f"````\n{rule}````" in read
        entries = {"old": "title: Fly", "new": "supersedes: old", "no": "retracts: new"}
        for name, header in entries.items():
            hub.write(admin, space, change(f"journal/{name}.md", f"---\n{header}\n---\nText\n"))
        for name, mark in (("old", "), superseded by journal/new.md\n"), ("new", "), retracted by journal/no.md\n")):
            read = client.ask("call_tool", "hubRead", {"space": space, "path": f"journal/{name}.md"})
            assert mark in read.content[0].text
        for name, arguments in (("hubSearch", {}), ("hubRead", {"space": "other", "path": "notes/a.md"})):
            assert client.ask("call_tool", name, arguments).is_error


def test_lapsed_facts_do_not_crowd_out_one_that_holds(hub, space, admin):
    lapsed = "".join(f"- Deploys {number} [until 2020-01-01]\n" for number in range(200))
    holding = "Deploys of the billing service go through Fly, after a review"
    hub.write(admin, space, change("facts/project/a.md", f"- {holding}\n"), change("facts/project/b.md", lapsed))
    assert snippets(hub.search(admin, "deploys")) == [holding]


class Embeddings(http.server.BaseHTTPRequestHandler):
    """An embedding server that rejects a request with one text, and holds up one with another."""

    def log_message(self, *arguments):
        pass

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        if any("slow" in text for text in texts):
            self.server.is_holding.set()
            self.server.may_answer.wait(30)
        vectors = OnnxBackend().embed(texts, query=False).tolist()
        self.send_response(400 if any("poison" in text for text in texts) else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"embeddings": vectors}).encode())


def test_an_embedding_server_holds_up_neither_writes_nor_other_texts(postgres, default_model, tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.is_holding, server.may_answer = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        search = {"backend": "ollama", "model": "m", "url": f"http://127.0.0.1:{server.server_port}"}
        with Hub(new_database(postgres), tmp_path / "hub", search=search) as hub:
            token, path = hub.token("ann", "shop", "writer"), "facts/project/a.md"
            hub.write(token, "shop", change(path, "- It is slow\n"))
            assert server.is_holding.wait(30)
            hub.write(token, "shop", change(path, "- It is poison\n- Amounts are integer cents\n", "- It is slow\n"))
            assert hub.log == ""  # the write did not wait for that request to time out
            server.may_answer.set()
            assert snippets(hub.search(token, "how is money stored?")) == ["Amounts are integer cents"]
        server.shutdown()
