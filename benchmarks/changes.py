"""How often a write names the fact that it outdates, how often it names one that still holds, and what that costs."""

import json
import shutil
import statistics
import time
from pathlib import Path

import yaml

import corpus
import quality
from agent_memory_blocks import Refused

DATA = Path(__file__).parent / "data"
SETS = {"Tuned on": "changes.yml", "Few shared words": "changes-hard.yml", "Set aside": "changes-fresh.yml"}
KINDS = ("block", "note", "journal")
LARGE_STORE = 10_000
MAX_TITLE_CHARS = 100


def labelled_pairs(name):
    return yaml.safe_load((DATA / name).read_bytes())


def invented_notes():
    files = (yaml.safe_load((DATA / name).read_bytes()) for name in ("notes-shop.yml", "notes-editor.yml"))
    return [f"{note['name']}\n{note['body']}" for file in files for note in file["notes"]]


def empty_store(folder, search):
    shutil.rmtree(folder, ignore_errors=True)
    return quality.open_store(folder, search)


def write(memory, kind, text, name):
    """Write a text through a tool, and return what the reply names. `name` serves a text that has no title."""
    title, _, body = text.partition("\n")
    if not body or len(title) > MAX_TITLE_CHARS:
        title, body = name, text
    if kind == "block":
        return memory.remember(text, scope="project", label="project").outdated
    return (memory.journal_write(title, body) if kind == "journal" else memory.note(title, body)).outdated


def score(name, folder, search):
    """Write each pair into a store of unrelated entries, by turns as facts, notes and entries.

    Returns for each label the number of pairs, and in how many the second write named the first and named another.
    """
    counts = {}
    with empty_store(folder, search) as memory:
        for number, text in enumerate(invented_notes()):
            quality.add_entry(folder, f"0-unrelated-{number}", *text.split("\n", 1))
        memory.reindex()
        unrelated = set(folder.rglob("*.md"))
        for label, pairs in labelled_pairs(name).items():
            counts[label] = {"pairs": len(pairs), "named": 0, "others": 0}
            for number, (earlier, later) in enumerate(pairs):
                # Two notes with one title would be one note.
                kinds = ("journal",) if "\n" in earlier else KINDS
                write(memory, kinds[number % len(kinds)], earlier, "Note")
                named = write(memory, kinds[number // len(kinds) % len(kinds)], later, "Remember")
                are_others = [each.id.startswith("0-unrelated") for each in named]
                counts[label]["named"] += False in are_others
                counts[label]["others"] += True in are_others
                for path in set(folder.rglob("*.md")) - unrelated:
                    path.unlink()
    return counts


def real_texts(sessions):
    def field(pattern, name, label=None):
        rows = (json.loads(line) for path in sorted(sessions.glob(pattern)) for line in path.read_bytes().splitlines())
        return list(dict.fromkeys(row[name] for row in rows if row.get(name) and row.get("label") == label))

    return {
        "Invented notes": invented_notes(),
        "Prompts with a lesson": field("*.jsonl", "prompt", "lesson"),
        "Commit messages": field("*.commits.jsonl", "message"),
        "Agents' replies": field("*.jsonl", "last_assistant_message"),
    }


def alarms(texts, folder):
    """Write all texts as entries of one store. Returns for each sort how many were written and how many named any."""
    counts = {}
    with empty_store(folder, {}) as memory:
        for sort, its_texts in texts.items():
            counts[sort] = [0, 0]
            for text in its_texts:
                try:
                    counts[sort][1] += bool(write(memory, "journal", text, "Note"))
                except Refused:  # it is too long, or seems to hold a secret
                    continue
                counts[sort][0] += 1
    return counts


def write_times(folder):
    """The median and the 95th percentile of a whole write in a warm process, in milliseconds."""
    facts = [later for pairs in labelled_pairs(SETS["Tuned on"]).values() for _, later in pairs if "\n" not in later]
    writes = {"A fact": ("block", facts[::5]), "An entry": ("journal", invented_notes()[::5])}
    found = {}
    with empty_store(folder, {}) as memory:
        for number in range(LARGE_STORE):
            quality.add_entry(folder, f"0-{number}", *corpus.entry(number))
        memory.reindex()
        memory.journal_search("load the model")
        for name, (kind, texts) in writes.items():
            times = []
            for text in texts:
                started = time.perf_counter()
                write(memory, kind, text, "Note")
                times.append(1000 * (time.perf_counter() - started))
            found[name] = [statistics.median(times), statistics.quantiles(times, n=20)[-1]]
    return found


def measure(data, scratch):
    folder = scratch / "changes"
    setups = {"loaded": {}, "none": {"backend": "none"}}
    return {
        "pairs": {
            f"{title}, model {setup}": score(name, folder, search)
            for title, name in SETS.items()
            for setup, search in setups.items()
        },
        "alarms": alarms(real_texts(data / "sessions"), folder),
        "times": write_times(folder),
    }


def tables(found, table):
    def share(part, whole):
        return f"{part / whole:.1%} ({part} of {whole:,})"

    def row(counts):
        labels = counts.values()
        others = share(sum(each["others"] for each in labels), sum(each["pairs"] for each in labels))
        return [*(share(each["named"], each["pairs"]) for each in labels), others]

    yield "### Facts that change"
    yield table(
        ("Model-labelled pairs", "Changes named", "Compatible pairs named", "Another entry named"),
        *((name, *row(counts)) for name, counts in found["pairs"].items()),
    )
    yield table(
        ("Written one after another into one store", "Writes that name anything"),
        *((sort, share(named, written)) for sort, (written, named) in found["alarms"].items()),
    )
    yield table(
        (f"Warm write at {LARGE_STORE:,} entries, ms", "Median", "95th percentile"),
        *((name, *(f"{each:.0f}" for each in times)) for name, times in found["times"].items()),
    )
