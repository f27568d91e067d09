"""Misses and false alarms of the secret finder on labelled sets, and what it hides in recorded sessions.

Run it with sets (.yml) or sessions (.jsonl) to see each case. Without arguments, it measures the sets in data/.
"""

import json
import random
import re
import string
import sys
from pathlib import Path

import yaml

from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import strings_in

ALPHABETS = {
    "b": string.ascii_letters + string.digits,
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + string.digits,
    "d": string.digits,
    "w": string.ascii_letters + string.digits + "-_",
}
DRAWS = 20
DATA = Path(__file__).parent / "data"


def filled(template, chance):
    return re.sub(r"\{([bhudw])(\d+)\}", lambda m: "".join(chance.choices(ALPHABETS[m[1]], k=int(m[2]))), template)


def is_missed(text):
    """If the text marks its secrets with ⟦ and ⟧, all of each must be hidden, but for a prefix such as `base64:`."""
    hidden = Secrets().hide(re.sub("[⟦⟧]", "", text))
    if not (marked := re.findall("(?s)⟦(.*?)⟧", text)):
        return hidden == text
    values = [value.removeprefix("base64:") for value in marked]
    around = re.sub("(?s)⟦.*?⟧", "", text)
    pieces = (value[start : start + 6] for value in values for start in range(max(1, len(value) - 5)))
    return any(piece in hidden and piece not in around for piece in pieces)


def measure(path):
    """For the secret and the harmless texts: their number, the share of wrong draws, and the texts with any."""
    labelled = yaml.safe_load(path.read_bytes())
    chance = random.Random(0)
    results = []
    for label, is_wrong in (("secret", is_missed), ("harmless", lambda text: bool(Secrets().find(text)))):
        wrong = {text: sum(is_wrong(filled(text, chance)) for _ in range(DRAWS)) for text in labelled[label]}
        results.append((len(wrong), sum(wrong.values()) / DRAWS / len(wrong), [text for text in wrong if wrong[text]]))
    return results


def hidden_in_sessions(path):
    """Each distinct secret in a file of hook payloads, with the text before it."""
    found = {}
    for line in path.read_bytes().splitlines():
        for text in strings_in(json.loads(line)):
            for start, end, kind in Secrets().find(text):
                found.setdefault(text[start:end], f"{kind}: {text[max(0, start - 70) : start]}⟦{text[start:end][:80]}⟧")
    return list(found.values())


if __name__ == "__main__":
    for file in map(Path, sys.argv[1:]) if sys.argv[1:] else sorted(DATA.glob("secrets*.yml")):
        if file.suffix == ".jsonl":
            hidden = hidden_in_sessions(file)
            print(f"{file.name}: {len(hidden)} hidden", *map(repr, hidden), sep="\n  ")
            continue
        for (total, share, texts), kind in zip(measure(file), ("missed", "false alarms"), strict=True):
            print(
                f"{file.name}: {share:.1%} {kind} of {total}; in any draw {len(texts)}", *map(repr, texts), sep="\n  "
            )
