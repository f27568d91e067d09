"""Find secrets in text, in order to refuse or hide them. No other module decides what counts as a secret."""

from __future__ import annotations

import fnmatch
import functools
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.secrets import patterns

PRIVATE = "<private> span"
"""The `Secret.kind` of text that the user has put between `<private>` tags."""
HIDDEN = "[hidden]"
"""What is shown in place of a secret."""

# A table for `bytes.translate` that turns everything but ASCII letters and digits into spaces.
_ONLY_ALPHANUMERIC = bytes(code if bytes([code]).isalnum() else 32 for code in range(256))
_LINE_END = r"(\r\n|\r|\n)"
# A value that only stands in for a secret, such as `$TOKEN`, `your-key-here` or `changeme`.
_PLACEHOLDER = (
    r"^[$%<{\[(*…]|^your|^my[_-]|[_-]here$|x{4}|\*{3}|\.{3}|example|placeholder|change.?me|redacted|hidden|purged|dummy"
    r"|^(?:pass(?:word|wd)?|pwd|pw|secret|token|string!|\d+/\d+)$"
)
# A path, a URL, a piece of code, a constant's name, a date, a quantity or the name of an algorithm.
_CODE_OR_LOCATION = (
    r"^(?:~|\.{1,2})?/[\w.-]+/[\w./-]{0,60}$|^[a-z][a-z0-9+]*://|^arn:|^[A-Za-z_][\w.:]*[(\[<]|^[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+$"
    r"|^[A-Za-z_]+\d{0,2}(?:[./][A-Za-z_-]+\d{0,2})+$|^\d{4}-\d\d-\d\d|^\d+(?:\.\d+)*[ _-]?[A-Za-z]{0,10}$"
    r"|^(?i:(?:sha|md|aes|hs|rs|es|argon|pbkdf|base|utf|oauth|ed|x)[_-]?\d+[\w-]{0,10})$"
)
# A value that has a run of lower-case letters as long as a word, or that consists of words and numbers.
_MADE_OF_WORDS = r"^.{0,12}[a-z]{5}.{0,12}$|^[a-z]?(?:[A-Za-z][a-z]{2,}+[A-Z]{0,4}\d{0,4}+){1,6}[A-Z]?\d?$"
# A name of several words in camelCase, snake_case or kebab-case.
_IDENTIFIER = r"[a-z]*+(?:[A-Z]{1,2}[a-z]{3,}+\d?){2,}+|[a-z]++(?:[_-][a-z]++\d{0,2}){2,}+"


class Secret(NamedTuple):
    """Where a secret is in a text, and what kind it is, in words for a message."""

    start: int
    end: int
    kind: str


@functools.cache
def _compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(pattern, flags)


def _is_random(value: str) -> bool:
    """Whether the value switches between digits, lower case and upper case more often than a name would."""
    runs = re.findall(r"[a-z]+|[A-Z][a-z]{2,}|[A-Z]+|\d+", value)
    return len(set(value)) > 5 and len(runs) * 3.5 >= sum(map(len, runs)) > 0


def _looks_secret(value: str, *, password: bool, assigned: bool) -> bool:
    """Whether a value that follows a name such as `token` looks like a real secret.

    `password` is true if the name is that of a password, which may be shorter and less random than a key. `assigned` is
    true if the value is written as in a settings file and not as in a sentence.
    """
    if _compiled(_PLACEHOLDER, re.IGNORECASE).search(value) or _compiled(_CODE_OR_LOCATION).search(value):
        return password and assigned and value.isdigit() and len(value) >= 6
    has_digit = any(map(str.isdigit, value))
    if " " in value:
        return False
    if password:
        unusual = has_digit or re.search(r"[!@#$%^&*+]", value) or (len(value) >= 12 and _is_random(value))
        return len(value) >= 6 and bool(unusual or (assigned and len(value) >= 8 and re.fullmatch("[a-z-]+", value)))
    if _compiled(_IDENTIFIER).fullmatch(value):
        return False
    mixed = has_digit and any(map(str.isalpha, value))
    return (len(value) >= (10 if has_digit else 20) and _is_random(value)) or (
        len(value) >= 16 and mixed and (assigned or value.isalnum())
    )


def _matches_if(pattern: str, text: str, has_cue: bool, flags: int = 0) -> Iterator[re.Match[str]]:
    """The pattern's matches, or none if `has_cue` is false.

    Compiling all the patterns would cost a hook more than all its other work. So a pattern is compiled only when the
    text has a cue for it: a substring that every match contains.
    """
    return _compiled(pattern, flags).finditer(text) if has_cue else iter(())


def _has_cue(text: str, cues: str) -> bool:
    """Whether the text contains any of the space-separated cues."""
    return any(cue in text for cue in cues.split())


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
    has_name = _has_cue(lowercase, patterns.NAME_CUES)
    yield from _prefixed_tokens(text)
    if has_name or _has_cue(lowercase, patterns.NEAR_CUES):
        yield from _random_words_after_names(text)
    for match in _matches_if(patterns.PRIVATE_KEY, text, "PRIVATE KEY" in text):
        yield Secret(*match.span(), "private key")
    for match in _matches_if(patterns.PRIVATE_SPAN, text, "<private>" in lowercase, re.IGNORECASE):
        yield Secret(*match.span(), PRIVATE)
    for match in _matches_if(patterns.URL_PASSWORD, text, "://" in text and "@" in text):
        if not _compiled(_PLACEHOLDER, re.IGNORECASE).search(match["value"]):
            yield Secret(*match.span("value"), "password in a URL")
    for pattern, cues, kind in (
        (patterns.AUTHORIZATION, "Bearer Authorization", "access token"),
        (patterns.COMMAND_PASSWORD, "curl mysql sshpass --password --token --api-key --secret", "password"),
    ):
        for match in _matches_if(pattern, text, _has_cue(text, cues)):
            if _looks_secret(match["value"].rstrip("."), password=kind == "password", assigned=False):
                yield Secret(*match.span("value"), kind)
    for match in _matches_if(patterns.ASSIGNMENT, text, has_name and _may_have_assignment(lowercase), re.IGNORECASE):
        group = "quoted" if match["quoted"] else "value"
        start = match.start(group)
        is_password = bool(match["password"])
        value = match["quoted"] or match["value"].rstrip(".):").split("&")[0] or match["value"]
        is_setting = text[start - 1] == "=" and text[match.start()].isupper()
        if _looks_secret(value, password=is_password, assigned=bool(match["quoted"]) or is_setting):
            end = start + len(value) if match["quoted"] else match.end()
            yield Secret(start, end, "password" if is_password else "key or token")


def _may_have_assignment(lowercase: str) -> bool:
    """A cheap check of whether some line has a secret's name followed by a sign such as `=`."""
    if len(lowercase) >= 50_000:
        return True  # on a text this long, the check would not be cheap
    # "passed" and "passing" contain the cue "pass", and test runners print them all the time.
    for line in lowercase.replace("passed", "").replace("passing", "").split("\n"):
        starts = [start for cue in patterns.NAME_CUES.split() if (start := line.find(cue)) >= 0]
        if starts:
            from_name = line[min(starts) :]
            if _has_cue(from_name, "= : ： 是 为 為 は") or " is" in from_name:
                return True
    return False


def _random_words_after_names(text: str) -> Iterator[Secret]:
    """Yield the random-looking words that come shortly after a name such as `password`."""
    # Compile the patterns only if some long word mixes upper case, lower case and digits.
    words = text.encode(errors="replace").translate(_ONLY_ALPHANUMERIC).split()
    if not any(
        len(word) >= 10 and word != word.lower() and word != word.upper() and not word.isalpha() for word in words
    ):
        return
    long_word = _compiled(r"(?<![\w./@#-])[A-Za-z0-9]{10,}+(?![\w/(-]|\.\w)")
    for name in _compiled(patterns.NEAR_A_NAME, re.IGNORECASE).finditer(text):
        for match in long_word.finditer(text, *name.span("after")):
            # The word may go on past the end of the span that was searched.
            value = (long_word.match(text, match.start()) or match)[0]
            has_every_class = all(re.search(characters, value) for characters in ("[a-z]", "[A-Z]", r"\d"))
            if has_every_class and _is_random(value) and not _compiled(_MADE_OF_WORDS).search(value):
                yield Secret(match.start(), match.start() + len(value), "password or key")


class Secrets(NamedTuple):
    """Finds, hides and refuses secrets, apart from the values that the user has allowed."""

    allow: tuple[str, ...] = ()
    """Values that are not secrets, with `*` for any text."""

    def find(self, text: str) -> list[Secret]:
        """The secrets in the text, in order. Secrets that overlap are merged."""
        found: list[Secret] = []
        for secret in sorted(_candidates(text), key=lambda candidate: candidate.start):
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

    def reveal(self, text: str, source: str) -> str:
        """Put the secrets of `source` back into `text`, which is an edited copy of `hide(source)`.

        Only lines that the edit left unchanged get their secrets back.
        """
        if HIDDEN not in text:
            return text
        originals: dict[str, deque[str]] = defaultdict(deque)
        for hidden, line in zip(re.split(_LINE_END, self.hide(source)), re.split(_LINE_END, source), strict=False):
            if hidden != line:
                originals[hidden].append(line)
        return "".join(originals[line].popleft() if originals.get(line) else line for line in re.split(_LINE_END, text))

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
