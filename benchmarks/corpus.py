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


def long_note(number):
    """A note of about 3.6 KB, as real ones are on average, with Claude Code's header, prose, a list and commands."""
    chance = random.Random(f"note {number}")

    def sentence(size):
        return " ".join(chance.choices(_WORDS, k=size)).capitalize()

    size = chance.randint(1_000, 6_000)
    header = f"name: {sentence(5)}\ndescription: {sentence(18)}\nmetadata:\n  type: project\n"
    text = f"---\n{header}---\n{sentence(12)} {marker(number)}.\n"
    while len(text) < size:
        word, other = chance.choices(_WORDS, k=2)
        text += chance.choice(
            [
                f"\n{sentence(14)}. {sentence(20)}. {sentence(9)}.\n",
                f"\n**Why:** {sentence(16)}, see `src/{word}/{other}.py` and commit {chance.getrandbits(28):07x}.\n",
                f"\n## {sentence(3)}\n\n- {sentence(10)}\n- `{word.upper()}_{other.upper()}=1`: {sentence(12)}\n",
                f"\n```sh\nmake {word} --{other} https://example.com/{word}\n```\n",
            ]
        )
    return text


def write_long_notes(folder, count):
    """Write this many long notes into the global notes of the store whose home is `folder`. Existing ones are kept."""
    (folder / "memory/notes").mkdir(parents=True, exist_ok=True)
    for number in range(count):
        if not (path := folder / f"memory/notes/long-{number}.md").exists():
            path.write_text(long_note(number), encoding="utf-8")
