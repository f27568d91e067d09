"""How often a prompt gets the right note, and how often an unrelated one gets anything."""

import json
import os
import random
from pathlib import Path
from statistics import mean

import yaml

from quality import open_store

PROJECTS = {
    name: yaml.load((Path(__file__).parent / f"data/notes-{name}.yml").read_bytes(), yaml.CBaseLoader)
    for name in ("shop", "editor")
}
for _name, _project in PROJECTS.items():
    for _number, _note in enumerate(_project["notes"]):
        _note["id"] = f"{_name}-{_number}"


def write_notes(folder, notes):
    (folder / "memory/notes").mkdir(parents=True, exist_ok=True)
    for note in notes:
        path = folder / f"memory/notes/{note['id']}.md"
        header = "".join(f"{key}: {json.dumps(note[key])}\n" for key in ("name", "description") if key in note)
        if not path.exists():
            path.write_text(f"---\n{header}type: project\n---\n{note['body']}", encoding="utf-8")
            os.utime(path, (1_750_000_000,) * 2)


def tasks(notes):
    return [note for note in notes if "prompt" in note]


def outcomes(folder, notes, unrelated, search=None):
    """For each task prompt whether it got its note, and how many items; for each other prompt whether it got any."""
    write_notes(folder, notes)
    with open_store(folder, search or {}) as memory:
        memory.reindex()

        def got(prompt):
            return [hit.id for hit in memory.recall(prompt, as_prompt=True).hits]

        found = [(note["id"], got(note["prompt"])) for note in tasks(notes)]
        return [(wanted in ids, len(ids)) for wanted, ids in found], [bool(got(prompt)) for prompt in unrelated]


def stores():
    """Each row's name, and its stores: a folder's name, the notes and the unrelated prompts."""
    (shop, other), (editor, more) = ((each["notes"], each["unrelated"]) for each in PROJECTS.values())
    pairs = {"shop": (shop, editor), "editor": (editor, shop)}
    yield "450 notes", [("both", shop + editor, other + more)]
    crossed = [(name, own, [note["prompt"] for note in tasks(theirs)]) for name, (own, theirs) in pairs.items()]
    yield "225 notes, against the other project's tasks", crossed
    chance = random.Random(0)
    few = [
        (f"{name}-{n}", chance.sample(tasks(own), 3), chance.sample(unrelated + other + more, 20))
        for name, own, unrelated in crossed
        for n in range(15)
    ]
    yield "3 notes", few


def measure(scratch):
    found = {}
    for row, each in stores():
        for mode, search in (("Default", {}), ("Keywords only", {"backend": "none"})):
            runs = [outcomes(scratch / f"recall-{name}", *rest, search) for name, *rest in each]
            asked, unrelated = ([item for run in runs for item in run[part]] for part in (0, 1))
            figures = [mean(hit for hit, _ in asked), mean(unrelated), mean(size for _, size in asked)]
            found[f"{row} ({len(asked)} / {len(unrelated)}): {mode.lower()}"] = figures
    return found


def tables(found, table):
    yield "### Recall on prompts"
    yield table(
        ("Store (task prompts / unrelated)", "Right note (target 0.90)", "Unrelated got any (0.05)", "Items a task"),
        *((name, f"{right:.3f}", f"{junk:.3f}", f"{items:.1f}") for name, (right, junk, items) in found.items()),
    )
