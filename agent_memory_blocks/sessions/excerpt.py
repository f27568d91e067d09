"""Shorten an agent's reply to the sentences that say the most."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.context.subject import subject_words
from agent_memory_blocks.sessions import cues

# A longer block of code is left out. A short one is often the command or the setting that the reply is about.
_MAX_CODE_CHARS = 160
# A shorter reply is quoted whole if there is room. Of a longer one, the sentences of little worth are left out.
_SHORT_REPLY_CHARS = 700
_MAX_SENTENCE_CHARS = 700
# A sentence this short needs a subject word to be worth quoting.
_SHORT_SENTENCE_CHARS = 25
_CODE_BLOCK = r"(?ms)\n{0,2}^[ \t]*(`{3,})[^\n`]*\n(.*?)(?:^[ \t]*\1|\Z)"
_SENTENCE_END = r"(?<=[^\d\s][.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+(?=[^a-z])|(?<=[。！？])"


def _inline_code(block: re.Match[str]) -> str:
    code = one_line(block[2])
    return f" `{code}`\n" if code and len(code) <= _MAX_CODE_CHARS else " […]\n"


def _is_statement(sentence: str) -> bool:
    if sentence.endswith(("?", "？")) or not any(map(str.isalnum, sentence)) or cues.is_narration(sentence):
        return False
    return len(sentence) > _SHORT_SENTENCE_CHARS or bool(subject_words(sentence)) or cues.instructs(sentence)


def split_sentences(markdown: str) -> Iterator[str]:
    """The sentences of a text, without markdown's decoration, long code and headings that say nothing."""
    text = re.sub(_CODE_BLOCK, _inline_code, markdown) if "```" in markdown else markdown
    for line in text.split("\n"):
        if not line.strip() or (line.startswith("#") and len(subject_words(line)) < 2):
            continue
        plain = one_line(re.sub(r"^\s*(?:#+|[-*+>]|\d+[.)])\s+(?:\d+[.)]\s+)?|\*\*", "", line))
        if plain.startswith("|"):  # a row of a table
            plain = " – ".join(cell.strip() for cell in plain.strip("|").split("|") if cell.strip(" :-"))
        yield from (one_line(part, _MAX_SENTENCE_CHARS) for part in re.split(_SENTENCE_END, plain))


def statements(reply: str) -> Iterator[str]:
    """The statements of a reply, without its questions and narration."""
    return filter(_is_statement, split_sentences(reply))


def excerpt(reply: str, wanted_words: Collection[str], max_chars: int, is_key: cues.Cue = cues.explains) -> str:
    """The reply's best sentences in their order, on one line.

    The best have the `wanted_words`, which are stems as from `subject_words`, or the cue `is_key`.
    """
    parts = list(dict.fromkeys(statements(reply)))

    def worth(index: int) -> float:
        shared = len(subject_words(parts[index]).intersection(wanted_words))
        # A reply's point is at its start or its end, and what follows a colon is what the sentence announced.
        is_outer = index < 2 or index >= len(parts) - 2
        is_announced = index > 0 and parts[index - 1].endswith((":", "：")) and is_key(parts[index - 1])
        return float(min(shared, 6) ** 0.7 + 2 * (is_key(parts[index]) or is_announced) + is_outer)

    worths = list(map(worth, range(len(parts))))
    best_first = sorted(range(len(parts)), key=worths.__getitem__, reverse=True)
    kept: set[int] = set()
    room = max_chars
    is_short = sum(map(len, parts)) <= _SHORT_REPLY_CHARS
    for index in best_first:
        if kept and not is_short and worths[index] <= 1 and max_chars - room > _SHORT_REPLY_CHARS / 2:
            break
        # A sentence that ends in a colon says nothing without the next one.
        group = {index, index + 1} - kept if parts[index].endswith((":", "：")) else {index} - kept
        size = sum(len(parts[each]) + 3 for each in group if each < len(parts))
        if max(group, default=0) < len(parts) and size <= room:
            kept |= group
            room -= size
    if not kept:
        return one_line(parts[best_first[0]], max_chars) if parts else ""
    pieces: list[str] = []
    for index in sorted(kept):
        if pieces and index - 1 not in kept:
            pieces.append("…")
        pieces.append(parts[index] if re.search(r"[.!:;。！：]$", parts[index]) else f"{parts[index]};")
    return " ".join(pieces).removesuffix(";")
