"""Find secrets in text, in order to refuse or hide them. No other module decides what counts as a secret."""

from __future__ import annotations

import fnmatch
import functools
import re
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.secrets import patterns
from agent_memory_blocks.base.secrets.named import named_secrets
from agent_memory_blocks.base.secrets.nearby import assigned_keys
from agent_memory_blocks.base.secrets.unnamed import unnamed_secrets

PRIVATE = "<private> span"
"""The `Secret.kind` of text that the user has put between `<private>` tags."""
HIDDEN = "[hidden]"
"""What is shown in place of a secret."""

_LINE_END = r"(\r\n|\r|\n)"


class Secret(NamedTuple):
    """Where a secret is in a text, and what kind it is, in words for a message."""

    start: int
    end: int
    kind: str


def _matches_if(pattern: str, text: str, has_cue: bool, flags: int = 0) -> Iterator[re.Match[str]]:
    """The pattern's matches, or none if `has_cue` is false.

    Compiling all the patterns would cost a hook more than all its other work. So a pattern is compiled only when the
    text has a cue for it: a substring that every match contains.
    """
    return re.finditer(pattern, text, flags) if has_cue else iter(())


def _has_cue(text: str, cues: str) -> bool:
    """Whether the text contains any of the space-separated cues."""
    return any(map(text.__contains__, cues.split()))


def _prefixed_tokens(text: str) -> Iterator[Secret]:
    """Yield the tokens that have a known vendor's format, apart from obvious examples."""
    long_words = " ".join(word for word in text.split() if len(word) >= patterns.MIN_TOKEN_CHARS)
    for kind, cues, pattern in patterns.TOKENS if long_words else ():
        for match in _matches_if(rf"(?<![\w-])(?:{pattern})", text, _has_cue(long_words, cues), re.ASCII):
            if not re.search("x{8}|X{8}|EXAMPLE", match[0]) and not re.fullmatch("[a-z_.-]+", match[0]):
                yield Secret(*match.span(), kind)


def _candidates(text: str) -> Iterator[Secret]:
    """Yield everything that looks like a secret, in no particular order and possibly overlapping."""
    lowercase = text.lower()
    yield from _prefixed_tokens(text)
    for match in _matches_if(patterns.PRIVATE_KEY, text, "PRIVATE KEY" in text):
        yield Secret(*match.span(), "private key")
    for match in _matches_if(patterns.PRIVATE_SPAN, text, "<private>" in lowercase, re.IGNORECASE):
        yield Secret(*match.span(), PRIVATE)
    for found in (*unnamed_secrets(text, lowercase), *named_secrets(text, lowercase), *assigned_keys(text)):
        yield Secret(*found)


_MAX_CLEAN = 20_000
_clean: set[tuple[int, int]] = set()
"""The length and the hash of texts that have nothing like a secret. A server reads the same files again and again."""


@functools.lru_cache(maxsize=32)  # one write checks, records and shows the same text
def _candidates_in_order(text: str) -> tuple[Secret, ...]:
    if (key := (len(text), hash(text))) in _clean:
        return ()
    found = tuple(sorted(_candidates(text), key=lambda candidate: candidate.start))
    if not found and sys.hash_info.width >= 64:  # a shorter hash could be another text's too
        if len(_clean) >= _MAX_CLEAN:
            _clean.clear()
        _clean.add(key)
    return found


def _with_line_above(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Each line, after the nearest line above it that has text and hides nothing."""
    above = ""
    for line in lines:
        yield above, line
        if line.strip() and HIDDEN not in line:
            above = line


class Secrets(NamedTuple):
    """Finds, hides and refuses secrets, apart from the values that the user has allowed."""

    allow: tuple[str, ...] = ()
    """Values that are not secrets, with `*` for any text."""

    def find(self, text: str) -> list[Secret]:
        """The secrets in the text, in order. Secrets that overlap are merged."""
        found: list[Secret] = []
        for secret in _candidates_in_order(text):
            if found and secret.start < found[-1].end:
                found[-1] = found[-1]._replace(end=max(secret.end, found[-1].end))
            elif not self._is_allowed(text[secret.start : secret.end]):
                found.append(secret)
        return found

    def _is_allowed(self, value: str) -> bool:
        forms = (value, value.rstrip(".):"))
        return any(form == allowed or fnmatch.fnmatchcase(form, allowed) for allowed in self.allow for form in forms)

    def hide(self, text: str) -> str:
        """The text with `HIDDEN` in place of each secret. Line breaks are kept, so line numbers do not change."""
        parts = []
        copied_to = 0
        for start, end, _ in self.find(text):
            parts += [text[copied_to:start], re.sub(r"\S[^\r\n]*", HIDDEN, text[start:end])]
            copied_to = end
        return "".join(parts) + text[copied_to:]

    def reveal(self, text: str, source: str, *, may_guess: bool = True) -> str:
        """Put the secrets of `source` back into `text`, which is an edited copy of `hide(source)`.

        Only lines that the edit left unchanged get their secrets back. Lines that look the same are told apart by the
        visible line above them, and then by their order. If one of them was removed, and nothing tells which, the first
        are kept, or without `may_guess` this raises Refused.
        """
        if HIDDEN not in text:
            return text
        shown, lines = re.split(_LINE_END, self.hide(source)), re.split(_LINE_END, text)
        removed = Counter(shown) - Counter(lines)
        pairs = zip(_with_line_above(shown), re.split(_LINE_END, source), strict=False)
        originals = [(place, line) for place, line in pairs if place[1] != line]
        places = {number: place for number, place in enumerate(_with_line_above(lines)) if HIDDEN in place[1]}
        for key_start in (0, 1):  # first with the line above, and then without
            groups: dict[tuple[str, ...], deque[tuple[tuple[str, str], str]]] = defaultdict(deque)
            for original in originals:
                groups[original[0][key_start:]].append(original)
            wanted = Counter(place[key_start:] for place in places.values())
            for key, group in groups.items():
                is_unclear = (
                    0 < wanted[key] < len(group) and key[-1] in removed and len({line for _, line in group}) > 1
                )
                if is_unclear and not may_guess:
                    raise Refused(
                        f"Nothing was saved: several lines show the same {HIDDEN} text, so it is not clear which you"
                        " removed. Make that change in the file itself."
                    )
            for number, place in list(places.items()):
                if group := groups[place[key_start:]]:
                    lines[number] = group.popleft()[1]
                    del places[number]
            originals = [original for group in groups.values() for original in group]
        return "".join(lines)

    def lost(self, before: str, after: str) -> list[Secret]:
        """The secrets of a text that its edited form has less often."""
        found = self.find(before)
        counts = Counter(before[start:end] for start, end, _ in found)
        return [each for each in found if after.count(value := before[each.start : each.end]) < counts[value]]

    def refuse_unsafe_edit(self, before: str, after: str) -> None:
        """Raise Refused if an edit would uncover a hidden secret or change a private span."""
        found = self.find(before)
        visible_before, visible_after = (self.hide(before), self.hide(after)) if found else ("", "")
        for hidden, kind in {before[start:end]: kind for start, end, kind in found}.items():
            if kind == PRIVATE and hidden not in after:
                raise Refused(f"Nothing was saved: that would change a {PRIVATE}, which only the user can do, by hand.")
            if visible_after.count(hidden) > visible_before.count(hidden):
                raise Refused("Nothing was saved: that would uncover a hidden secret. Forget that whole fact instead.")

    def refuse(self, text: str, *, existing: str = "", except_kind: str = "") -> None:
        """Raise Refused if the new `text` has a secret. The message never quotes the secret.

        Two sorts of secret are let through: those that the existing text has just as often, and those of the one kind
        that the caller exempts.
        """
        found = [secret for secret in self.find(text) if secret.kind != except_kind]
        existing_counts = Counter(existing[start:end] for start, end, _ in self.find(existing)) if found else Counter()
        for start, end, kind in found:
            existing_counts[text[start:end]] -= 1
            if existing_counts[text[start:end]] >= 0:
                continue
            if kind == PRIVATE:
                raise Refused(f"Nothing was saved: the text has a {PRIVATE}. Leave that part out and try again.")
            raise Refused(
                f"Nothing was saved: the text seems to hold a secret ({kind}). Leave it out, and save where it is kept"
                " instead. If it is not a secret, the user can list it under secrets.allow in agent-memory.json."
            )
