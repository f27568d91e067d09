"""How many lessons the inbox catches, and how many other prompts it flags.

    python benchmarks/lessons.py <data> [--show]

It reads the distinct prompts of the real sessions, and the model-written ones in `data/lessons*.yml`. `--show` prints
the mistakes, except those on the set that is kept out of development.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import yaml

from agent_memory_blocks.hosts.messages import typed_text
from agent_memory_blocks.inbox.detect import lessons_in

HELD_OUT = "lessons-fresh"


def prompt_sets(data: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """The name, the lessons and the other prompts of each set. Prompts labelled `unsure` are in neither list."""
    labels = {}
    for path in sorted((data / "sessions").glob("*.jsonl")):
        for event in map(json.loads, path.read_text(encoding="utf-8").split("\n")[:-1]):
            if typed_text(event.get("prompt", "")):
                labels[event["prompt"]] = event.get("label")
    lessons = [prompt for prompt, label in labels.items() if label == "lesson"]
    yield "real", lessons, [prompt for prompt, label in labels.items() if label not in ("lesson", "unsure")]
    for path in sorted((Path(__file__).parent / "data").glob("lessons*.yml")):
        lists = yaml.safe_load(path.read_text(encoding="utf-8"))
        for language in ("en", "zh"):
            yield f"{path.stem} {language}", lists[f"lessons_{language}"], lists[f"others_{language}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true")
    arguments = parser.parse_args()
    for name, lessons, others in prompt_sets(arguments.data):
        if arguments.show and name.startswith(HELD_OUT):
            continue
        missed = [prompt for prompt in lessons if not lessons_in(prompt)]
        flagged = [found[0].text for found in map(lessons_in, others) if found]
        caught = len(lessons) - len(missed)
        print(
            f"{name}: {caught} of {len(lessons)} lessons caught ({caught / len(lessons):.0%}),"
            f" {len(flagged)} of {len(others):,} other prompts flagged ({len(flagged) / len(others):.1%})"
        )
        if arguments.show:
            print(*(f"  missed  {prompt[:200]!r}" for prompt in missed), sep="\n")
            print(*(f"  flagged {text[:200]!r}" for text in flagged), sep="\n")


if __name__ == "__main__":
    main()
