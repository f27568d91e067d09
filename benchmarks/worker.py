"""One side of the speed comparison, in a process of its own: `worker.py <ours|peer> <job> <folder> [arguments]`.

It runs under our Python or the peer's, so each side imports only its own libraries. It prints one JSON value.
"""

import json
import os
import sys
import time
from pathlib import Path

WARM_UP, WRITES, IDLE_SEARCHES, IDLE_SECONDS = 5, 40, 5, 2.1


def give_peer_our_model():
    """The same int8 file, through the library that the peer uses."""
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = os.environ["MNEMOSYNE_EMBEDDING_MODEL"]
    TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), 384, "onnx/model_quantized.onnx")
    from mnemosyne.core import embeddings

    embeddings.TextEmbedding = lambda **options: TextEmbedding(**options, specific_model_path=os.environ["PEER_MODEL"])
    return embeddings


class Peer:
    def __init__(self, folder):
        embeddings = give_peer_our_model()
        from mnemosyne.core import beam
        from mnemosyne.core.memory import Mnemosyne

        assert embeddings.embed_query("probe") is not None, "the peer has no vectors"
        self.memory = Mnemosyne(db_path=folder / "mnemosyne.db")
        assert beam._vec_available(self.memory.beam.conn), "the peer's Python cannot load SQLite extensions"

    def fill(self, entries):
        for start in range(0, len(entries), 100):
            self.memory.beam.remember_batch([{"content": "\n".join(each)} for each in entries[start : start + 100]])

    def write(self, title, body):
        self.memory.remember(f"{title}\n{body}")

    def search(self, query):
        return [hit["content"] for hit in self.memory.recall(query, top_k=10)]


class Ours:
    def __init__(self, folder):
        from agent_memory_blocks import Memory

        self.memory = Memory(project=folder, home=folder)

    def fill(self, entries):
        for title, body in entries:
            self.write(title, body)
        self.memory.reindex()

    def write(self, title, body):
        self.memory.journal_write(title, body)

    def search(self, query):
        page = self.memory.journal_search(query, limit=10)
        assert (page.mode, page.warnings) == ("hybrid", [])
        return [hit.snippet for hit in page.entries]


def timed(work, *arguments):
    started = time.perf_counter()
    result = work(*arguments)
    return (time.perf_counter() - started) * 1000, result


def megabytes(field):
    lines = Path("/proc/self/status").read_text(encoding="ascii").splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def measure(store):
    import corpus

    for query in corpus.QUERIES[:WARM_UP]:
        store.search(query)
    # No query is asked twice, so no cache of answers or of query vectors can help.
    searches = [timed(store.search, query)[0] for query in corpus.QUERIES[WARM_UP:]]
    found = {
        "search": searches,
        "memory": megabytes("VmRSS"),
        "peak": megabytes("VmHWM"),
        "write": [],
        "next": [],
        "idle": [],
    }
    for query in corpus.QUERIES[:IDLE_SEARCHES]:
        time.sleep(IDLE_SECONDS)
        found["idle"].append(timed(store.search, f"{query} again")[0])
    for number in range(10**6, 10**6 + WRITES):
        found["write"].append(timed(store.write, *corpus.entry(number))[0])
        milliseconds, hits = timed(store.search, corpus.marker(number))
        assert isinstance(store, Peer) or corpus.marker(number) in hits[0]
        found["next"].append(milliseconds)
    return found


def main(side, job, folder, *arguments):
    if job == "command":
        give_peer_our_model()
        from mnemosyne.cli import run_cli

        sys.argv = ["mnemosyne", *arguments]
        return run_cli()
    store = {"ours": Ours, "peer": Peer}[side](Path(folder))
    if job == "fill":
        import corpus

        return print(json.dumps(timed(store.fill, [corpus.entry(number) for number in range(int(arguments[0]))])[0]))
    return print(json.dumps(measure(store)))


if __name__ == "__main__":
    main(*sys.argv[1:])
