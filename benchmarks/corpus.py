"""Short invented entries, and queries, for measuring speed. The same seed gives the same texts everywhere."""

import random
import re
from pathlib import Path

import yaml

_LABELLED = yaml.safe_load((Path(__file__).parent / "data/coding.yml").read_bytes())
# With repeats, so that words come as often as they do in those notes. The vocabulary is small, so each word is in many
# entries, which is the slow case for keyword search.
_WORDS = [
    word
    for entry in _LABELLED["entries"]
    for word in re.findall(r"[a-z]{2,}", f"{entry['title']} {entry['body']}".lower())
]

QUERIES = [entry[kind] for entry in _LABELLED["entries"] for kind in ("paraphrase", "task", "error") if kind in entry]


def entry(number):
    """A title of six words, and a body of 25 with one that no other entry has."""
    chance = random.Random(number)
    title, body = (" ".join(chance.choices(_WORDS, k=size)).capitalize() for size in (6, 24))
    return title, f"{body} {marker(number)}."


def marker(number):
    return "zq" + "".join(chr(ord("a") + int(digit)) for digit in str(number)) + "x"
