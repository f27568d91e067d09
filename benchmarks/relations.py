"""How long relations take at scale. Run it with the project's Python; it works in a scratch home."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from agent_memory_blocks import Memory
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.relations.database import delete_caches
from agent_memory_blocks.relations.neighbours import neighbours
from agent_memory_blocks.service.opening import open_store

PREDICATES = ("calls", "owned by", "depends on", "deployed to", "reads from")
ROUNDS = 31


def triples(count):
    """A fifth lead to one hub, a twentieth come from another, and a tenth have ended."""
    rng = random.Random(0)
    for number in range(count):
        subject = "gateway" if number % 20 == 1 else f"service-{rng.randrange(count // 5)}"
        target = "cluster" if number % 5 == 0 else f"service-{rng.randrange(count // 5)}"
        yield {
            "subject": subject,
            "predicate": rng.choice(PREDICATES),
            "object": target,
            "valid_from": f"2024-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            "valid_until": "2025-06-01" if rng.random() < 0.1 else None,
        }


def report(name, work, rounds=ROUNDS, before=lambda number: None):
    times = []
    for number in range(rounds):
        before(number)
        start = time.perf_counter()
        work(number)
        times.append((time.perf_counter() - start) * 1000)
    print(f"| {name} | {median(times):,.1f} | {max(times):,.1f} |", flush=True)


def measure(scratch, relation_count, note_count):
    project = scratch / "project"
    project.mkdir()
    export = scratch / "export.json"
    export.write_text(json.dumps({"mnemosyne_export": {}, "triples": list(triples(relation_count))}))
    memory = Memory(project)
    memory.note("Releases", "Tag the commit, then deploy the service.")
    prompt = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "How do we deploy a release?"})

    def command(*arguments, stdin=""):
        line = [sys.executable, "-m", "agent_memory_blocks", *arguments]
        subprocess.run(line, cwd=project, input=stdin, text=True, capture_output=True, check=True)

    def searches(when):
        memory.reindex()
        report(f"Recall of a note, {when}", lambda number: memory.recall(f"how do we tag a release {'!' * number}"))
        report(f"Recall of a service, {when}", lambda number: memory.recall(f"what does service-{number} depend on?"))
        report(
            f"Prompt hook in a new process, {when}",
            lambda number: command("hook", "claude-code", stdin=f'{prompt[:-1]}, "session_id": "{when} {number}"}}'),
            7,
        )

    print(f"| {relation_count:,} relations | Median, ms | Slowest, ms |\n|---|---|---|")
    searches("without relations")
    report("Import", lambda _: memory.import_(export, "project"), 1)
    delete_caches(Paths())
    report("First walk, which builds the cache", lambda _: memory.graph("service-1"), 1)
    report("Two hops", lambda number: memory.graph(f"service-{number}"))
    report("Two hops from a hub", lambda number: memory.graph(("cluster", "gateway")[number % 2]))
    report("The same, with a predicate that it lacks", lambda _: memory.graph("cluster", predicate="knows"))
    report("Two hops, as of a day", lambda number: memory.graph(f"service-{number}", as_of="2024-03-01"))
    report("An unknown name", lambda number: memory.graph(f"servce-{number}"))
    report("A write", lambda number: memory.relate(f"service-{number}", "calls", "billing"))
    report(
        "Two hops right after a write",
        lambda number: memory.graph(f"service-{number}"),
        before=lambda number: memory.relate(f"service-{number}", "calls", "cluster"),
    )
    report("A write to a hub", lambda number: memory.relate("gateway", "calls", f"new-{number}", replaces=False))
    report("Undo", lambda _: memory.undo(), 3)
    report("`graph` as a command", lambda number: command("graph", f"service-{number}"), 7)
    searches("with them")
    folder = project / ".opencode/memory/notes"
    for number in range(note_count):
        text = f"---\nname: Note {number}\n---\nSee [[Note {number * 7 % note_count}]] and [[service-{number}]].\n"
        (folder / f"note-{number}.md").write_text(text)
    store = open_store(project)
    report(f"First look at {note_count:,} notes", lambda _: store.index_links(), 1)
    report("Two hops, with those notes", lambda number: memory.graph(f"service-{number}"))
    note = store.notes.read(store.notes.folders[0], folder / "note-7.md")
    report("A note's neighbours", lambda _: neighbours(store.blocks, store.notes, note))
    memory.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--relations", type=int, default=100_000)
    parser.add_argument("--notes", type=int, default=5_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name in ("AGENT_MEMORY_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"):
            os.environ[name] = os.path.join(scratch, name.lower())
        measure(Path(scratch), options.relations, options.notes)


if __name__ == "__main__":
    main()
