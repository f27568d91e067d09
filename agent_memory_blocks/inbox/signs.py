"""Read `signs.toml`, the wording that suggests a lesson, and find its signs in a sentence."""

from __future__ import annotations

import re
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from agent_memory_blocks.sessions.cues import Cue

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_TO_SIMPLIFIED = str.maketrans(_TABLE["traditional"], _TABLE["simplified"])


def simplified(text: str) -> str:
    """The text with the characters that the signs use in their simplified form."""
    return text.translate(_TO_SIMPLIFIED)


def _cue(phrases: str) -> Cue:
    return Cue(re.sub(r"<([a-z_]+)>", lambda name: _TABLE["parts"][name[1]], phrases))


class Sign(NamedTuple):
    weight: int
    english: Cue
    chinese: Cue
    """Apart from the English, because most prompts have no Chinese, and patterns are slow to compile."""

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Sign:
        return cls(fields["weight"], _cue(fields["english"]), _cue(fields["chinese"]))

    def is_in(self, sentence: str) -> bool:
        return self.english(sentence) or (not sentence.isascii() and self.chinese(simplified(sentence)))


THRESHOLD: int = _TABLE["threshold"]
SIGNS = list(map(Sign.of, _TABLE["signs"]))
REJECTS = Sign.of(_TABLE["rejects"])
