"""Search quality through the public API: LoCoMo, and our own coding set."""

import json
import re
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from statistics import mean

import yaml

from agent_memory_blocks import Memory

KINDS = ("paraphrase", "task", "error", "identifier", "chinese", "crosslingual")


def open_store(folder, search):
    """Entries that are already in `folder` keep their vectors, so a second run is quick."""
    (folder / "journal").mkdir(parents=True, exist_ok=True)
    (folder / "agent-memory.json").write_text(json.dumps({"search": search}), encoding="utf-8")
    return Memory(project=folder, home=folder)


def add_entry(folder, name, title, body, created="2026-01-01T00:00:00Z"):
    """As a file, because journalWrite cannot backdate an entry."""
    path, text = (
        folder / "journal" / f"{name}.md",
        f"---\ntitle: {json.dumps(title)}\ncreated: '{created}'\n---\n{body}\n",
    )
    if not path.exists():
        path.write_text(text, encoding="utf-8")


def locomo_questions(path, folder):
    """Stores one entry for each session. Returns each question with its category and its evidence sessions."""
    conversation = json.loads(path.read_bytes())
    for key, turns in conversation.items():
        if re.fullmatch(r"session_\d+", key):
            when = conversation[f"{key}_date_time"]
            created = datetime.strptime(when, "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC).isoformat()
            add_entry(folder, key, when, "\n".join(f"{turn['speaker']}: {turn['text']}" for turn in turns), created)
    questions = [
        (
            each["question"],
            each["category"],
            {f"session_{n}" for n in re.findall(r"D(\d+):", " ".join(each["evidence"]))},
        )
        for each in conversation["qa"]
    ]
    return [question for question in questions if question[1] <= 4 and question[2]]


def locomo(data, scratch, search):
    """R@k is the share of a question's evidence sessions in the top k, averaged over the questions."""
    shares = defaultdict(list)
    for path in sorted(Path(data).glob("*.json")):
        with open_store(scratch / path.stem, search) as memory:
            questions = locomo_questions(path, scratch / path.stem)
            memory.reindex()
            for question, _, evidence in questions:
                started = time.perf_counter()
                found = [entry.id for entry in memory.journal_search(question, limit=5).entries]
                shares["ms"].append((time.perf_counter() - started) * 1000)
                shares["R@1"].append(len(evidence & set(found[:1])) / len(evidence))
                shares["R@5"].append(len(evidence & set(found)) / len(evidence))
                if len(evidence) > 1:
                    shares["R@5, several sessions"].append(shares["R@5"][-1])
    return {"questions": len(shares["R@1"])} | {name: mean(values) for name, values in shares.items()}


def coding(scratch, search):
    """For each kind of query: how many there are, and the shares with the right entry first and in the top five."""
    labelled = yaml.safe_load((Path(__file__).parent / "data/coding.yml").read_bytes())
    with open_store(scratch, search) as memory:
        for number, entry in enumerate(labelled["entries"]):
            add_entry(scratch, number, entry["title"], entry["body"])
        memory.reindex()

        def found(query):
            return [entry.id for entry in memory.journal_search(query, limit=5).entries]

        results = {}
        for kind in KINDS:
            asked = [(str(n), found(entry[kind])) for n, entry in enumerate(labelled["entries"]) if kind in entry]
            results[kind] = (len(asked), mean(ids[:1] == [n] for n, ids in asked), mean(n in ids for n, ids in asked))
        silent = mean(not found(query) for query in labelled["unanswerable"])
    return results | {"unanswerable": (len(labelled["unanswerable"]), silent, silent)}
