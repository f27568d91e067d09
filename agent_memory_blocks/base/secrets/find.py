"""Find secrets in text, in order to refuse or hide them. This is the only place that decides what one is."""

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
HIDDEN = "[hidden]"

_ONLY_ALPHANUMERIC = bytes(code if bytes([code]).isalnum() else 32 for code in range(256))
_LINE_END = r"(\r\n|\r|\n)"
_STAND_IN = (
    r"^[$%<{\[(*…]|^your|^my[_-]|[_-]here$|x{4}|\*{3}|\.{3}|example|placeholder|change.?me|redacted|hidden|purged|dummy"
    r"|^(?:pass(?:word|wd)?|pwd|pw|secret|token|string!|\d+/\d+)$"
)
_CODE_OR_PLACE = (
    r"^(?:~|\.{1,2})?/[\w.-]+/[\w./-]{0,60}$|^[a-z][a-z0-9+]*://|^arn:|^[A-Za-z_][\w.:]*[(\[<]|^[A-Z]+\d{0,2}(?:_[A-Z]+\d{0,2})+$"
    r"|^[A-Za-z_]+\d{0,2}(?:[./][A-Za-z_-]+\d{0,2})+$|^\d{4}-\d\d-\d\d|^\d+(?:\.\d+)*[ _-]?[A-Za-z]{0,10}$"
    r"|^(?i:(?:sha|md|aes|hs|rs|es|argon|pbkdf|base|utf|oauth|ed|x)[_-]?\d+[\w-]{0,10})$"
)
_WORDY = r"^.{0,12}[a-z]{5}.{0,12}$|^[a-z]?(?:[A-Za-z][a-z]{2,}+[A-Z]{0,4}\d{0,4}+){1,6}[A-Z]?\d?$"
_NAME = r"[a-z]*+(?:[A-Z]{1,2}[a-z]{3,}+\d?){2,}+|[a-z]++(?:[_-][a-z]++\d{0,2}){2,}+"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


@functools.cache
def _compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile(pattern, flags)


def _is_random(value: str) -> bool:
    """Whether it switches between digits, small letters and capitals more often than names do."""
    runs = re.findall(r"[a-z]+|[A-Z][a-z]{2,}|[A-Z]+|\d+", value)
    return len(set(value)) > 5 and len(runs) * 3.5 >= sum(map(len, runs)) > 0


def _looks_secret(value: str, *, password: bool, assigned: bool) -> bool:
    """`assigned`: it is written as in a settings file, not as in a sentence."""
    if _compiled(_STAND_IN, re.IGNORECASE).search(value) or _compiled(_CODE_OR_PLACE).search(value):
        return password and assigned and value.isdigit() and len(value) >= 6
    has_digit = any(map(str.isdigit, value))
    if " " in value:
        return False
    if password:
        unusual = has_digit or re.search(r"[!@#$%^&*+]", value) or (len(value) >= 12 and _is_random(value))
        return len(value) >= 6 and bool(unusual or (assigned and len(value) >= 8 and re.fullmatch("[a-z-]+", value)))
    if _compiled(_NAME).fullmatch(value):
        return False
    mixed = has_digit and any(map(str.isalpha, value))
    return (len(value) >= (10 if has_digit else 20) and _is_random(value)) or (
        len(value) >= 16 and mixed and (assigned or value.isalnum())
    )


def _matches(pattern: str, text: str, wanted: bool, flags: int = 0) -> Iterator[re.Match[str]]:
    """Compiling the patterns costs a hook more than all its other work, so each waits for a cue in the text."""
    return _compiled(pattern, flags).finditer(text) if wanted else iter(())


def _has(text: str, cues: str) -> bool:
    return any(cue in text for cue in cues.split())


def _tokens(text: str) -> Iterator[Secret]:
    long_words = " ".join(word for word in text.split() if len(word) >= patterns.SHORTEST_TOKEN)
    for kind, cues, pattern in patterns.TOKENS if long_words else ():
        for match in _matches(rf"(?<![\w-])(?:{pattern})", text, _has(long_words, cues), re.ASCII):
            if not re.search("x{8}|X{8}|EXAMPLE", match[0]) and not re.fullmatch("[a-z_.-]+", match[0]):
                yield Secret(*match.span(), kind)


def _candidates(text: str) -> Iterator[Secret]:
    small = text.lower()
    has_name = _has(small, patterns.NAME_CUES)
    yield from _tokens(text)
    if has_name or _has(small, patterns.NEAR_CUES):
        yield from _near_a_name(text)
    for match in _matches(patterns.PRIVATE_KEY, text, "PRIVATE KEY" in text):
        yield Secret(*match.span(), "private key")
    for match in _matches(patterns.PRIVATE_SPAN, text, "<private>" in small, re.IGNORECASE):
        yield Secret(*match.span(), PRIVATE)
    for match in _matches(patterns.URL_PASSWORD, text, "://" in text and "@" in text):
        if not _compiled(_STAND_IN, re.IGNORECASE).search(match["value"]):
            yield Secret(*match.span("value"), "password in a URL")
    for pattern, cues, kind in (
        (patterns.AUTHORIZATION, "Bearer Authorization", "access token"),
        (patterns.COMMAND_PASSWORD, "curl mysql sshpass --password --token --api-key --secret", "password"),
    ):
        for match in _matches(pattern, text, _has(text, cues)):
            if _looks_secret(match["value"].rstrip("."), password=kind == "password", assigned=False):
                yield Secret(*match.span("value"), kind)
    for match in _matches(patterns.ASSIGNMENT, text, has_name and _may_assign(small), re.IGNORECASE):
        group = "quoted" if match["quoted"] else "value"
        start, password = match.start(group), bool(match["password"])
        value = match["quoted"] or match["value"].rstrip(".):").split("&")[0] or match["value"]
        is_setting = text[start - 1] == "=" and text[match.start()].isupper()
        if _looks_secret(value, password=password, assigned=bool(match["quoted"]) or is_setting):
            yield Secret(
                start,
                start + len(value) if match["quoted"] else match.end(),
                "password" if password else "key or token",
            )


def _may_assign(small: str) -> bool:
    """Whether a sign such as `=` follows a name on its line. Test runners print "passed" all day."""
    for line in small.replace("passed", "").replace("passing", "").split("\n") if len(small) < 50_000 else ():
        starts = [at for cue in patterns.NAME_CUES.split() if (at := line.find(cue)) >= 0]
        if starts and (_has(line[min(starts) :], "= : ： 是 为 為 は") or " is" in line[min(starts) :]):
            return True
    return len(small) >= 50_000


def _near_a_name(text: str) -> Iterator[Secret]:
    words = text.encode(errors="replace").translate(_ONLY_ALPHANUMERIC).split()
    if not any(len(w) >= 10 and w != w.lower() and w != w.upper() and not w.isalpha() for w in words):
        return
    word = _compiled(r"(?<![\w./@#-])[A-Za-z0-9]{10,}+(?![\w/(-]|\.\w)")
    for name in _compiled(patterns.NEAR_A_NAME, re.IGNORECASE).finditer(text):
        for match in word.finditer(text, *name.span("after")):
            value = (word.match(text, match.start()) or match)[0]
            has_every_class = all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d"))
            if has_every_class and _is_random(value) and not _compiled(_WORDY).search(value):
                yield Secret(match.start(), match.start() + len(value), "password or key")


class Secrets(NamedTuple):
    allow: tuple[str, ...] = ()
    """Values that are not secrets, with `*` for any text."""

    def find(self, text: str) -> list[Secret]:
        """In order, and not overlapping."""
        found: list[Secret] = []
        for secret in sorted(_candidates(text), key=lambda each: each.start):
            if found and secret.start < found[-1].end:
                found[-1] = found[-1]._replace(end=max(secret.end, found[-1].end))
            elif not self._is_allowed(text[secret.start : secret.end]):
                found.append(secret)
        return found

    def _is_allowed(self, value: str) -> bool:
        forms = (value, value.rstrip(".):"))
        return any(form == allowed or fnmatch.fnmatchcase(form, allowed) for allowed in self.allow for form in forms)

    def hide(self, text: str) -> str:
        """The text with a mark in place of each secret, on the same lines."""
        parts, done = [], 0
        for start, end, _ in self.find(text):
            parts += [text[done:start], re.sub(r"\S[^\r\n]*", HIDDEN, text[start:end])]
            done = end
        return "".join(parts) + text[done:]

    def reveal(self, text: str, source: str) -> str:
        """Undo `hide` for each line of `text` that stands just so in the hidden form of `source`."""
        if HIDDEN not in text:
            return text
        originals: dict[str, deque[str]] = defaultdict(deque)
        for hidden, line in zip(re.split(_LINE_END, self.hide(source)), re.split(_LINE_END, source), strict=False):
            if hidden != line:
                originals[hidden].append(line)
        return "".join(originals[line].popleft() if originals.get(line) else line for line in re.split(_LINE_END, text))

    def refuse_loss(self, before: str, after: str) -> None:
        """Raise if an edit would bring hidden text into the open, or destroy what only the user can see."""
        found = self.find(before)
        was_open, is_open = (self.hide(before), self.hide(after)) if found else ("", "")
        for hidden, kind in {before[start:end]: kind for start, end, kind in found}.items():
            if kind == PRIVATE and hidden not in after:
                raise Refused(f"Nothing was saved: that would change a {PRIVATE}, which only the user can do, by hand.")
            if is_open.count(hidden) > was_open.count(hidden):
                raise Refused("Nothing was saved: that would uncover a hidden secret. Forget that whole fact instead.")

    def refuse(self, text: str, *, already: str = "", but: str = "") -> None:
        """Raise if `text` has a secret that `already` does not, other than of the kind `but`. It is not quoted."""
        found = [secret for secret in self.find(text) if secret.kind != but]
        had = Counter(already[start:end] for start, end, _ in self.find(already)) if found else Counter()
        for start, end, kind in found:
            had[text[start:end]] -= 1
            if had[text[start:end]] >= 0:
                continue
            if kind == PRIVATE:
                raise Refused(f"Nothing was saved: the text has a {PRIVATE}. Leave that part out and try again.")
            raise Refused(
                f"Nothing was saved: the text seems to hold a secret ({kind}). Leave it out, and save where it is kept"
                " instead. If it is no secret, the user can list it under secrets.allow in agent-memory.json."
            )
