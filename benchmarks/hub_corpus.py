"""Files for a large hub, made from the sentences of real conversations and commits, and real prompts to search with."""

import json
import random
import re

import numpy as np

from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import one_line, strings_in
from agent_memory_blocks.embed.onnx import OnnxBackend
from agent_memory_blocks.records.markdown import document

ITEMS, SPACES = 100_000, 50
_BATCH = 2_000


def _lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def _sentences(data):
    """In the order in which they were written, so that neighbours are about the same thing."""
    values = [json.loads(path.read_bytes()) for path in sorted(data.glob("[ls]*/*.json"))]
    values += [_lines(path) for path in sorted(data.glob("*/*.jsonl")) if path.stem != "cipher-box"]
    pieces = (piece for text in strings_in(values) for piece in re.split(r"(?<=[.!?])\s+|\n", text))
    texts = dict.fromkeys(one_line(re.sub(r"^\W+|[`*|#]", "", piece)) for piece in pieces)
    return [text for text in texts if 30 <= len(text) <= 200 and text.count(" ") >= 4 and not Secrets(()).find(text)]


def files(data):
    """Each file's space, path and text. Four in five are facts, and the rest are notes and entries.

    The spaces' sizes fall as in Zipf's law, from 22,000 items to 450. Once every sentence has been a fact, a fact is
    two sentences.
    """
    sentences, chance = _sentences(data), random.Random(1)
    weights = np.cumsum(1 / np.arange(1, SPACES + 1))
    for number in range(ITEMS):
        space = f"space-{np.searchsorted(weights, (number + 0.5) / ITEMS * weights[-1]) + 1}"
        first = number % len(sentences)
        near = [sentences[(first + step) % len(sentences)] for step in (0, *chance.sample(range(1, 12), 2))]
        if number % 5:
            fact = near[0] if number < len(sentences) else f"{near[0]} {near[1]}"[:240]
            yield space, f"facts/project/{number}.md", f"- [2026-01-02] {fact}\n"
        else:
            folder, key = ("notes", "name") if number % 2 else ("journal", "title")
            text = document.compose({key: near[0][:80], "created": "2026-01-02"}, f"{near[1]}\n\n{near[2]}")
            yield space, f"{folder}/{number}.md", text.decode()


def queries(data, count):
    """Prompts of three to thirty words. Half are from a project that the files have nothing of."""
    found = []
    for name in ("entire-cli", "cipher-box"):
        prompts = {one_line(event.get("prompt", "")) for event in _lines(data / "sessions" / f"{name}.jsonl")}
        fitting = sorted(prompt for prompt in prompts if 3 <= len(prompt.split()) <= 30 and prompt[0] not in "/<")
        found += random.Random(2).sample(fitting, min(count // 2, len(fitting)))
    return found


def vectors(texts, cache):
    """The default model's vector for each text. They take a quarter of an hour, so they are kept in `cache`."""
    known = {}
    if cache.exists():
        with np.load(cache) as saved:
            known = dict(zip(json.loads(saved["texts"].tobytes()), saved["vectors"], strict=True))
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    for start in range(0, len(missing), _BATCH):
        batch = missing[start : start + _BATCH]
        rows = OnnxBackend().embed(batch, query=False)
        known |= zip(batch, (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float16), strict=True)
    if missing:
        names = np.frombuffer(json.dumps(list(known)).encode(), np.uint8)
        np.savez(cache, texts=names, vectors=np.stack(list(known.values())))
    return known
