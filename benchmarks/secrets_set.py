"""Misses and false alarms of the secret finder on the labelled set. Run it to see each."""

import random
import re
import string
from pathlib import Path

import yaml

from agent_memory_blocks.base.secrets.find import Secrets

ALPHABETS = {
    "b": string.ascii_letters + string.digits,
    "h": "0123456789abcdef",
    "u": string.ascii_uppercase + string.digits,
    "d": string.digits,
    "w": string.ascii_letters + string.digits + "-_",
}
DRAWS = 20


def filled(template, chance):
    return re.sub(r"\{([bhudw])(\d+)\}", lambda m: "".join(chance.choices(ALPHABETS[m[1]], k=int(m[2]))), template)


def measure():
    """For each label: how many texts it has, and those that were judged wrongly in any draw."""
    labelled = yaml.safe_load((Path(__file__).parent / "data/secrets.yml").read_bytes())
    chance = random.Random(0)

    def wrong(text, is_secret):
        return any(bool(Secrets().find(filled(text, chance))) != is_secret for _ in range(DRAWS))

    return {name: (len(texts), [t for t in texts if wrong(t, name == "secret")]) for name, texts in labelled.items()}


if __name__ == "__main__":
    for (total, errors), kind in zip(measure().values(), ("Missed", "False alarms"), strict=True):
        print(f"{kind}: {len(errors)} of {total}", *errors, sep="\n  ")
