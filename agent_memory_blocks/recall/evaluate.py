"""Score recall on a user's own prompts."""

from __future__ import annotations

from pathlib import Path
from statistics import fmean
from typing import Any

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.read import decode, read_bytes
from agent_memory_blocks.recall.queries import recall_for_prompt
from agent_memory_blocks.records.markdown.bounded_yaml import Yaml
from agent_memory_blocks.store import Store

FILE = "golden.yml"
_SHAPE = "It should hold `prompts:`, a list in which each has a `prompt` and `expect`, the ids that it should recall"


def _cases(path: Path) -> list[tuple[str, list[str]]]:
    try:
        data = read_bytes(path)
        if data is None:
            raise Unreadable("there is no such file")
        parsed = Yaml().parse(decode(data)[0])
    except Unreadable as error:
        raise Refused(f"{path} cannot be read: {error}. {_SHAPE}.") from None
    listed = parsed.get("prompts") if isinstance(parsed, dict) else parsed
    found = []
    for case in listed if isinstance(listed, list) and listed else [None]:
        expected = case.get("expect") or [] if isinstance(case, dict) else None
        expected = [expected] if isinstance(expected, str) else expected
        if not (isinstance(case, dict) and isinstance(expected, list) and isinstance(case.get("prompt"), str)):
            raise Refused(f"{path} cannot be understood. {_SHAPE}.")
        found.append((case["prompt"], [str(each).removesuffix(".md") for each in expected]))
    return found


def score(store: Store, path: Path | None) -> dict[str, Any]:
    """Each prompt is the first of a new session."""
    places = [Path(FILE), *(folder.path / FILE for folder in store.notes.folders)]
    cases, warnings = _cases(path or next(filter(Path.exists, places), places[0])), []
    try:
        store.reindex()
    except Refused as refusal:
        warnings.append(str(refusal))
    known = {file.stem for _, file in store.notes.all_files()}
    unknown = {each for _, expected in cases for each in expected if each not in known and not store.journal.has(each)}
    warnings += [f"No note or entry has the id {each}." for each in sorted(unknown)]
    runs = [
        (prompt, expected, [each.hit.id for each in recall_for_prompt(store, prompt).chosen])
        for prompt, expected in cases
    ]

    def mean(values: list[float]) -> float | None:
        return round(fmean(values), 3) if values else None

    wanting = [(set(expected), got) for _, expected, got in runs if expected]
    return {
        "precision": mean([len(wanted & set(got)) / len(got) for wanted, got in wanting if got]),
        "recall": mean([len(wanted & set(got)) / len(wanted) for wanted, got in wanting]),
        "mrr": mean([next((1 / at for at, each in enumerate(got, 1) if each in wanted), 0) for wanted, got in wanting]),
        "unwanted": mean([bool(got) for _, expected, got in runs if not expected]),
        "prompts": [
            {"prompt": prompt, "expect": expected, "got": got, "ok": set(expected) <= set(got) if expected else not got}
            for prompt, expected, got in runs
        ],
        "warnings": warnings,
    }
