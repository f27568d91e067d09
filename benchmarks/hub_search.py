"""A hub with 100,000 items in 50 spaces: how fast and how exact its search is, and what a sync and a write cost."""

import contextlib
import http.client
import itertools
import json
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import hub_corpus
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.base.text import is_latin
from agent_memory_blocks.hub.messages import Search
from agent_memory_blocks.servers.hub import indexing
from agent_memory_blocks.servers.hub.accounts import Accounts, authenticate
from agent_memory_blocks.servers.hub.candidates import Candidates
from agent_memory_blocks.servers.hub.database import Database, connect
from agent_memory_blocks.servers.hub.embedder import Embedder
from agent_memory_blocks.servers.hub.search import SpaceSearch
from agent_memory_blocks.settings.schema import SearchSettings
from support.hub import Hub, change, running_postgres, wait_until

SETTINGS = "shared_buffers = 1GB\nmaintenance_work_mem = 1GB\nmax_wal_size = 4GB"
CLIENTS, QUERIES, EXACT_QUERIES = 8, 200, 100
READERS = {
    "All 50 spaces": range(1, 51),
    "Ten spaces": range(3, 13),
    "Five spaces": range(10, 15),
    "The largest space": [1],
    "The smallest space": [50],
}


def load(url, data, scratch):
    """Fill the database in bulk, through the hub's own indexing, and return a token for each of `READERS`."""
    with connect(url) as sql:
        tokens = {
            reader: [Accounts(sql).add_user(f"user{number}", f"space-{each}", "writer").token for each in spaces][-1]
            for number, (reader, spaces) in enumerate(READERS.items())
        }
        ((definition,),) = sql.execute("SELECT pg_get_indexdef('chunks_by_meaning'::regclass)")
        sql.execute("DROP INDEX chunks_by_meaning")
        spaces = dict(sql.execute("SELECT name, id FROM spaces").fetchall())
        with sql.cursor().copy(
            "COPY files (space_id, path, comparable_path, text, version, author, time) FROM STDIN"
        ) as copy:
            for version, (space, path, text) in enumerate(hub_corpus.files(data), 10):
                copy.write_row((spaces[space], path, path, text, version, "user0", "2026-01-02"))
        sql.execute(
            "INSERT INTO changes SELECT space_id, version, version || '-00000000', 'write', author, time, path, text,"
            " '' FROM files;"
            " UPDATE spaces SET (version, mark) = (SELECT version, mark FROM changes WHERE space_id = spaces.id"
            " ORDER BY version DESC LIMIT 1)"
        )
        files = sql.execute("SELECT id, space_id, path, text, time FROM files ORDER BY id").fetchall()
        # Members write to all spaces at once, so a space's rows do not lie together.
        files = [files[number] for number in np.random.default_rng(1).permutation(len(files))]
        for start in range(0, len(files), 2_000):
            indexing.index_files(sql, files[start : start + 2_000])
        chunks = sql.execute("SELECT id, text FROM chunks").fetchall()
        vectors = hub_corpus.vectors([text for _, text in chunks], scratch / "hub-vectors.npz")
        sql.execute("CREATE TEMPORARY TABLE made (id bigint, embedding halfvec)")
        with sql.cursor().copy("COPY made FROM STDIN (FORMAT binary)") as copy:
            copy.set_types(["int8", "bytea"])
            for chunk, text in chunks:
                packed = np.array([len(vectors[text]), 0], ">u2").tobytes() + vectors[text].astype(">f2").tobytes()
                copy.write_row((chunk, packed if is_latin(text) else None))
        sql.execute("UPDATE chunks SET embedding = made.embedding, text = NULL FROM made WHERE made.id = chunks.id")
        sql.execute("VACUUM FULL")
        sql.execute(definition)
        sql.execute("VACUUM ANALYZE")
    return tokens


@contextlib.contextmanager
def client(hub, token):
    """Yields a function that makes a request on one connection, and returns its milliseconds and its answer."""

    def request(path, body=None):
        started = time.perf_counter()
        connection.request("POST" if body else "GET", f"/v1/{path}", body and json.dumps(body), headers)
        response = connection.getresponse()
        data = response.read()
        assert response.status == 200, data
        return (time.perf_counter() - started) * 1000, json.loads(data)

    headers = {"Authorization": f"Bearer {token}"}
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", hub.port)) as connection:
        yield request


def under_load(hubs, token, clients, requests_of):
    """Each client makes its next request as soon as it has an answer."""

    def work(number):
        with client(hubs[number % len(hubs)], token) as request:
            return [request(*each)[0] for each in requests_of(number)]

    started = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        times = list(itertools.chain(*pool.map(work, range(clients))))
    rate = len(times) / (time.perf_counter() - started)
    return {"median": statistics.median(times), "p95": float(np.percentile(times, 95)), "rate": rate}


def search_times(hubs, token, queries):
    def shared_by(clients, times):
        return lambda number: [("search", {"query": query}) for query in (queries * times)[number::clients]]

    under_load(hubs, token, CLIENTS, shared_by(CLIENTS, 1))
    return {
        "alone": under_load(hubs, token, 1, shared_by(1, 1)),
        "loaded": under_load(hubs, token, CLIENTS, shared_by(CLIENTS, 3)),
    }


def share_of_exact(hub, token, queries, scratch):
    """The exact search scores every item that the user may read, and uses no index."""
    database, embedder = Database(hub.database, 2), Embedder(SearchSettings(), Paths(scratch / "hub"))
    with database.pool:
        with database.as_owner() as sql:
            embedder.start_with(sql)
            caller = authenticate(sql, token, 10**9)
        found = wanted = 0
        with database.as_user(caller) as sql:
            everything = Candidates(sql, [item for (item,) in sql.execute("SELECT id FROM items")])
            for query in queries:
                exact = SpaceSearch(sql, embedder, Search(query=query)).hits_among(everything).hits
                given = {(hit["space"], hit["path"]) for hit in hub.search(token, query)}
                found += sum((hit.space, hit.path) in given for hit in exact)
                wanted += len(exact)
    return {"share": found / wanted, "items": len(everything.ids) - 1}


def sync_times(hubs, token, space):
    page = {"cursor": 0, "more": True}
    while page["more"]:
        page = hubs[0].ask(token, f"spaces/{space}/files?after={page['cursor']}")
    request = (f"spaces/{space}/files?after={page['cursor']}&mark={page['mark']}",)
    return {
        name: under_load(hubs, token, clients, lambda _: [request] * 300)
        for name, clients in (("alone", 1), ("loaded", CLIENTS))
    }


def write_times(hubs, token, queries):
    """The vectors are made meanwhile, on the same cores."""

    def facts_in(space_of, name):
        return lambda number: [
            (
                f"spaces/{space_of(number)}/changes",
                {"changes": [change(f"facts/{name}/{number}-{each}.md", f"- {text} {name} {number}")]},
            )
            for each, text in enumerate(queries[:100])
        ]

    return {
        "one space": under_load(hubs, token, CLIENTS, facts_in(lambda _: "space-1", "a")),
        "eight spaces": under_load(hubs, token, CLIENTS, facts_in(lambda number: f"space-{number + 1}", "b")),
    }


@contextlib.contextmanager
def two_hubs(url, scratch):
    options = (url, scratch / "hub", "--rate-limit", "1000000")
    with Hub(*options) as first, Hub(*options) as second:
        wait_until(lambda: all(hub.send("GET", "/readyz").body["searchesByMeaning"] for hub in (first, second)))
        yield first, second


def measure_loaded(url, tokens, data, scratch):
    queries, everywhere = hub_corpus.queries(data, QUERIES), tokens["All 50 spaces"]
    with two_hubs(url, scratch) as hubs, connect(url) as sql:
        sizes = "SELECT pg_database_size(current_database()), pg_relation_size('chunks_by_meaning'), count(embedding)"
        return {
            "sizes": list(sql.execute(f"{sizes} FROM chunks").fetchone()),
            "times": {reader: search_times(hubs, token, queries) for reader, token in tokens.items()},
            "exact": {
                reader: share_of_exact(hubs[0], token, queries[:: QUERIES // EXACT_QUERIES], scratch)
                for reader, token in tokens.items()
            },
            "sync": {
                name: sync_times(hubs, everywhere, f"space-{number}")
                for name, number in (("largest", 1), ("smallest", 50))
            },
            "write": write_times(hubs, everywhere, queries),
        }


def measure(data, scratch):
    with running_postgres(SETTINGS) as postgres:
        return measure_loaded(postgres.url(), load(postgres.url(), data, scratch), data, scratch)


def tables(found, table):
    def met(is_met):
        return "yes" if is_met else "**no**"

    def search_row(reader):
        (alone, loaded), exact = found["times"][reader].values(), found["exact"][reader]
        times = f"{alone['median']:.0f}", f"{loaded['median']:.0f}", f"{loaded['p95']:.0f}", met(loaded["p95"] < 150)
        return (
            reader,
            f"{exact['items']:,}",
            *times,
            f"{loaded['rate']:.0f}",
            f"{exact['share']:.3f}",
            met(exact["share"] >= 0.95),
        )

    def row(name, each):
        return name, f"{each['median']:.1f}", f"{each['p95']:.1f}", f"{each['rate']:.0f}"

    yield "### A hub with 100,000 items"
    heads = "Search, as a reader of", "Items", "Alone, ms", "8 clients, ms", "p95", "Under 150", "A second"
    yield table((*heads, "Of the exact top ten", "At least 0.95"), *map(search_row, found["times"]))
    yield table(
        ("Request", "Median, ms", "p95", "A second"),
        *(row(f"Sync with nothing new, {name} space", each["alone"]) for name, each in found["sync"].items()),
        row("The same in the largest space, 8 clients", found["sync"]["largest"]["loaded"]),
        *(row(f"Write a fact, 8 clients in {name}", each) for name, each in found["write"].items()),
    )
    database, index, vectors = found["sizes"]
    yield f"The database has {database / 1e6:,.0f} MB. The HNSW index of {vectors:,} vectors is {index / 1e6:.0f} MB."
