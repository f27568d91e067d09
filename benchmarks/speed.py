"""Speed and memory beside mnemosyne-memory, with the same model in the same run. Linux only."""

import compileall
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

import numpy as np

import corpus
from agent_memory_blocks import Memory
from agent_memory_blocks.embed import onnx
from agent_memory_blocks.search.index.vector_table import add_vectors
from agent_memory_blocks.search.index.vectors import quantize
from agent_memory_blocks.search.query import Query
from agent_memory_blocks.service.opening import open_store

PEER = "mnemosyne-memory[embeddings]==3.15.1"
WORKER = Path(__file__).with_name("worker.py")
STARTS, ROUNDS = 31, 3


class Bench:
    def __init__(self, scratch, peer_python):
        self.scratch = scratch
        self.pythons = {"ours": sys.executable, "peer": scratch / "peer/bin/python"}
        if not (scratch / "peer/bin/mnemosyne").exists():
            subprocess.run([peer_python, "-m", "venv", scratch / "peer"], check=True)
            subprocess.run([self.pythons["peer"], "-m", "pip", "install", "-q", PEER], check=True)
        self.model = self._model_for_peer()
        # pip compiles the peer's modules; in a checkout, ours may not be.
        compileall.compile_dir(Path(onnx.__file__).parent.parent, quiet=1)

    def _model_for_peer(self):
        from huggingface_hub import hf_hub_download

        folder = self.scratch / "peer-model"
        names = (
            "onnx/model_quantized.onnx",
            "tokenizer.json",
            "config.json",
            "tokenizer_config.json",
            "special_tokens_map.json",
        )
        for name in names:
            if not (folder / name).exists():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(hf_hub_download(onnx.REPOSITORY, name), folder / name)
        # The file pads every text to 128 tokens. We switch that off, so the peer gets the same.
        tokenizer = json.loads((folder / "tokenizer.json").read_bytes()) | {"padding": None}
        (folder / "tokenizer.json").write_text(json.dumps(tokenizer), encoding="utf-8")
        return folder

    def run(self, folder, *command):
        peer = {
            "MNEMOSYNE_EMBEDDING_MODEL": "local/MiniLM",
            "MNEMOSYNE_EMBEDDING_DIM": "384",
            "PEER_MODEL": str(self.model),
        }
        # The peer otherwise drops memories past 10,000, or older than a week.
        peer |= {"MNEMOSYNE_WM_MAX_ITEMS": "1000000", "MNEMOSYNE_WM_TTL_HOURS": "1000000"}
        places = dict.fromkeys(("MNEMOSYNE_DATA_DIR", "HERMES_HOME", "AGENT_MEMORY_HOME"), str(folder))
        variables = os.environ | peer | places | {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1"}
        return subprocess.run(command, cwd=folder, env=variables, check=True, stdout=subprocess.PIPE).stdout

    def work(self, side, job, folder, *arguments):
        return json.loads(self.run(folder, self.pythons[side], WORKER, side, job, folder, *arguments).splitlines()[-1])

    def store(self, side, size, fill=None):
        """Kept between runs."""
        folder = self.scratch / f"{side}-{size}"
        if not (folder / "filled").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            print(f"Filling {folder.name}", file=sys.stderr)
            fill(folder, size) if fill else self.work(side, "fill", folder, str(size))
            (folder / "filled").touch()
        return folder

    def measure(self, side, size, fill=None):
        folder = self.store(side, size, fill)
        before = set(folder.glob("journal/*"))
        if side == "peer":
            folder = shutil.copytree(folder, self.scratch / "peer-copy", dirs_exist_ok=True)
        else:
            with Memory(project=folder, home=folder) as memory:
                memory.reindex()
        try:
            found = self.work(side, "measure", folder)
        finally:
            shutil.rmtree(self.scratch / "peer-copy", ignore_errors=True)
            for added in set(folder.glob("journal/*")) - before:
                added.unlink()
        found["search p95"] = float(np.quantile(found["search"], 0.95))
        return {name: median(value) if isinstance(value, list) else value for name, value in found.items()}

    def whole_process(self, size):
        """The two sides take turns, so that a change in the machine's load falls on both."""
        folders = {side: self.store(side, size) for side in self.pythons}
        commands = {
            "ours": [Path(sys.executable).with_name("agent-memory"), "journal", "search"],
            "peer": [self.pythons["peer"], WORKER, "peer", "command", folders["peer"], "recall"],
        }
        times = {side: [] for side in commands}
        for query in corpus.QUERIES[: STARTS + 1]:
            for side, command in commands.items():
                started = time.perf_counter()
                self.run(folders[side], *command, query)
                times[side].append((time.perf_counter() - started) * 1000)
        return {side: median(each[1:]) for side, each in times.items()}

    def first_search(self, size):
        """Over files that were never indexed."""
        folder = self.scratch / f"new-{time.time_ns()}"
        write_files(folder, size)
        started = time.perf_counter()
        said = self.run(folder, Path(sys.executable).with_name("agent-memory"), "journal", "search", "cache", "--json")
        elapsed = (time.perf_counter() - started) * 1000
        assert json.loads(said)["total"]
        assert "still coming" in json.loads(said)["warnings"][0]
        shutil.rmtree(open_store(folder, folder).paths.cache)
        shutil.rmtree(folder)
        return elapsed


def write_files(folder, size):
    (folder / "journal").mkdir(parents=True)
    for number in range(size):
        title, body = corpus.entry(number)
        text = f"---\ntitle: {title}\ncreated: '2026-01-01T00:00:00.000Z'\nproject: '{folder}'\n---\n{body}\n"
        (folder / "journal" / f"20260101-000000-000-{number:06x}.md").write_text(text, encoding="utf-8")


def fill_with_synthetic_vectors(folder, size):
    """Real files and keywords. Each vector is a mix of three real ones, so they lie about as real ones do."""
    write_files(folder, size)
    store = open_store(folder, folder)
    store.search(Query())
    engine = store.engine
    real, chance = (
        engine.model.embed([" ".join(corpus.entry(number)) for number in range(1000)]),
        np.random.default_rng(0),
    )
    database = engine.index.database
    hashes = [content for (content,) in database.sql.execute("SELECT DISTINCT hash FROM chunks")]
    for start in range(0, len(hashes), 10_000):
        batch = hashes[start : start + 10_000]
        one, two, three = (real[chance.integers(len(real), size=len(batch))] for _ in range(3))
        with database.transaction(write=True) as sql:
            add_vectors(sql, engine.model.key, zip(batch, quantize(one + 0.7 * (two - three)), strict=True))
    engine.close()


def measure(scratch, peer_python):
    bench = Bench(scratch, peer_python)
    stores = [(side, size) for size in (1_000, 10_000) for side in ("ours", "peer")] + [("ours", 100_000)]
    fills = {100_000: fill_with_synthetic_vectors}
    # In rounds, so that a change in the machine's load falls on both sides.
    rounds = [
        {(side, size): bench.measure(side, size, fills.get(size)) for side, size in stores} for _ in range(ROUNDS)
    ]
    found = {
        "ours": {},
        "peer": {},
        "whole process": bench.whole_process(1_000),
        "first search": bench.first_search(5_000),
    }
    for side, size in stores:
        found[side][size] = {name: median(each[side, size][name] for each in rounds) for name in rounds[0][side, size]}
    return found
