"""Find the value that a name such as `password` or `api_key` introduces, in any syntax.

Each name is followed only for a short way, so the time is proportional to the text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from agent_memory_blocks.base.secrets import names, values
from agent_memory_blocks.base.secrets.nearby import NEAR_CHARS, nearby_secrets
from agent_memory_blocks.base.secrets.values import Found

_NAME = r"[A-Za-z](?:[.-]*+[A-Za-z0-9ñ_]++)*+"
_MAX_NAME_CHARS = 100
# A long value is judged by its beginning.
_JUDGED_CHARS = 128
_TABLE_CHARS = 4_000
# The sign of an assignment, with what may stand between a name and it: a closing quote, a type or a remark.
_SIGN = (
    r"""\\*["'`*\]]{0,2}(?: \([\w -]{1,30}\))?(?:: ?&?\w{1,12} (?==))?"""
    r"""[ \t]{0,40}(?:[:?+]=|=>|:-(?=\S)|[=:：](?![=:]))"""
    r"(?:\*\*)?[ \t]{0,40}"
)
# Between a name and a value that is given as the next field: `name: X` and `value:`, `<key>` and `<string>`, and so on.
_VALUE_FIELD = (
    r"""\\*["']?(?:</[\w:]+>)?[\s,{]{1,60}(?:\\*["']?type\\*["']?\s*[=:]\s*\S+\s+)?"""
    r"""(?:\\*["']?(?:\w{0,12}[vV]alue|default)\\*["']?\s*[=:]\s*|<(?:value|string)>)"""
    r"""|[^\n]{0,60}? --(?:value|body|secret-string)[ =]|" +(?=")"""
)
_VALUE_FIRST = r"""(?:\A|[-{]\s+|\{)"?[vV]alue"?: ?(\S+)\s+"?(?:[nN]ame|key)"?: ?["']?\Z"""
_ELEMENT_START = r"""["']?(?: [\w:]{1,30}="[^"\n]{0,100}"){0,3}>(?:<!\[CDATA\[|(?=[^<\n]{1,500}</))"""
# A value on the next line: in a YAML block or list, in a list of arguments, or below a prompt or a command.
_NEXT_LINE = r"""[^\n]{0,80}\n\s{0,60}(?:- )?(?=\S+[ \t\r]*(?:\n|\Z))"""
# The words between a name and its value in a sentence.
_SENTENCE = (
    r"(?: [^\s:=]{1,30}){0,7}?(?: ?[:：]"
    r"| (?:is|was|to|ist|lautet|es|est|é|è)(?: now| still)?:?(?= )| ?[是为為は])\**[ \t]*"
)
# What may stand before a value, such as the scheme in an HTTP header.
_SCHEME = r"(?:(?i:bearer|basic|token|api-?key|key) +|[A-Z][\w-]{1,15} (?=[\w+/=.:-]{20})|pass:|base64:|\\+\")?"
_VALUE = (
    rf"""(?:[Nbru]|\[\]byte\(|\[)?(?P<quote>"{{3}}|'{{3}}|\\*["'`]){_SCHEME}(?P<quoted>[^\r\n]{{1,500}}?)(?P=quote)"""
    rf"""|\[?{_SCHEME}(?P<bare>[!#-&(-_a-~{values.OTHER_LETTERS}]{{1,4000}}+)"""
)
_FALLBACK = r"""[^\n]{0,80}?(?:\|\||\?\?|\?:| or) *(?=["'])"""


class _Value:
    """The value that starts at a position, without its quotes and the punctuation after it."""

    def __init__(self, text: str, position: int, ends_at: str = "") -> None:
        match = re.compile(_VALUE).match(text, position)
        self.is_quoted = bool(match and match["quoted"])
        self.start = self.end = position
        if match:
            self.start, self.end = match.span("quoted" if self.is_quoted else "bare")
        value = text[self.start : self.end].removesuffix("\\")
        if not self.is_quoted:
            # It ends at the next field of a URL or a connection string, at an escaped line break, or at a tag.
            value = re.split(rf"[&;,][\w .-]+=|\\+[nrt]|</|\]\]>{ends_at}", value, maxsplit=1)[0].rstrip(".,:;\\")
            while value[-1:] in (")", "]", "}") and not any(opening in value for opening in "([{"):
                value = value[:-1].rstrip(".,;")
        self.text = value[:_JUDGED_CHARS]
        self.end = self.start + len(value)
        self.ends_line = not text[self.end : self.end + 3].partition("\n")[0].strip(" \r").partition("#")[0]


def _is_secret(kind: str, value: _Value, *, is_set: bool, may_be_code: bool = True) -> bool:
    if may_be_code and not value.is_quoted and values.is_code(value.text):
        return False
    if kind == names.PASSWORD:
        is_phrase = is_set and value.is_quoted and values.is_passphrase(value.text)
        return is_phrase or values.is_password(value.text, is_set=is_set)
    return values.is_key(value.text, is_set=is_set and kind == names.KEY)


class _Name:
    """One occurrence of a name. Each method looks for its value in one kind of syntax."""

    def __init__(self, text: str, start: int, end: int, kind: str) -> None:
        self._text = text
        self._end = end
        self._kind = kind
        self._name = text[start:end]
        self._before = text[max(0, start - NEAR_CHARS) : start].rpartition("\n")[2]
        self._is_flag = self._before.endswith(("--", " -", " /"))
        self._is_plain_word = self._name.isalpha() and self._name[1:].islower() and not self._is_flag
        # `pass` is most often a verb, a keyword or a verdict, unless it follows a user's name or is a tag.
        is_other_word = self._name.lower() == "pass" and not (
            self._is_flag or re.search("(?i)user|login|<$", self._before)
        )
        self.is_credential = kind in (names.PASSWORD, names.KEY) and not is_other_word
        self.cue = (end, names.PASSWORD if self._name.lower().startswith("cred") else kind)

    def context_hash(self) -> int:
        """A hash of the text that the name is judged by."""
        start = max(0, self._end - len(self._name) - NEAR_CHARS)
        return hash((self._name, self._end - start, self._text[start : self._end + _TABLE_CHARS]))

    def _after(self, pattern: str, ends_at: str = "") -> _Value | None:
        match = re.compile(pattern).match(self._text, self._end)
        return _Value(self._text, match.end(), ends_at) if match else None

    def _if_secret(self, value: _Value | None, *, is_set: bool, may_be_code: bool = True) -> _Value | None:
        if not value:
            return None
        kind = self._kind
        if kind == names.KEY and re.search("(?i)secret|cred", self._name):
            # A person may have chosen a `secret` too.
            is_chosen = re.fullmatch(r"[a-z]{4,}(?:-[a-z]{3,})+-\d\d?", value.text) and self._name.lower() != "secret"
            if is_chosen or values.is_unmistakable_password(value.text):
                kind = names.PASSWORD
        return value if _is_secret(kind, value, is_set=is_set, may_be_code=may_be_code) else None

    def assigned(self) -> _Value | None:
        """`NAME=value`, `name: value`, `"name": "value"`, `${NAME:-value}` and `name = env.NAME || "value"`."""
        in_url = self._before.endswith(("?", "&", "&amp;", "#"))
        in_braces = self._before.endswith("${")
        value = self._after(_SIGN, "|[&#]" if in_url else r"|\}" if in_braces else "")
        if not value:
            return None
        if (
            default := re.match(r"\$\{\w+:?[-=]?(?=[^?])", value.text)
            if ":" in value.text or "-" in value.text
            else None
        ):
            value = _Value(self._text, value.start + default.end(), r"|\}")
        sign = self._text[self._end : value.start]
        is_variable = self._name.isupper() and (sign == "=" or value.ends_line)
        if self._kind == names.IN_URL and not in_url:
            return None
        if self._kind == names.VAGUE and not (in_url or self._is_flag or is_variable):
            is_long_key = re.fullmatch("[0-9a-f]{32,}", value.text) or values.is_unmistakable_key(value.text)
            return value if is_long_key and self._name.lower() not in ("key", "keys") else None
        if self._name.lower() == "pass" and not value.is_quoted and sign != "=":
            is_in_sentence = self._before[-2:-1].isalpha()
            if len(value.text) < 8 or (is_in_sentence and not values.is_unmistakable_password(value.text)):
                return None
            if self._name == "PASS":
                return None  # a test runner's verdict
        is_setting = sign in ("=", ": ") and self._name.islower() and not self._before.strip() and value.ends_line
        # A connection string has no commas, which tells it from the arguments of a call.
        is_setting |= sign == "=" and re.search(r"(?i)user(?: ?id|name)?=[^\s,]+[ ;&]$", self._before) is not None
        is_literal = in_url or in_braces or self._is_flag or (is_variable and sign == "=")
        is_set = value.is_quoted or is_variable or is_setting or is_literal
        # These also name a compiler's pass and the working directory, so a plain word needs a user's name above it.
        if self._name in ("pass", "PWD") and not value.is_quoted:
            is_set &= bool(re.search("(?i)user|uid|login", self._text[max(0, self._end - NEAR_CHARS) : self._end]))
        found = self._if_secret(value, is_set=is_set, may_be_code=not is_literal)
        return found or (
            self._if_secret(self._after(_FALLBACK), is_set=True) if self._kind in (names.PASSWORD, names.KEY) else None
        )

    def in_next_field(self) -> _Value | None:
        """`name: NAME` with `value: value`, `<name>value</name>`, and `define("NAME", "value")`."""
        value = self._after(_VALUE_FIELD) or self._after(_ELEMENT_START)
        if value or not self._before.rstrip("\"' ").endswith(("(", ",")):
            return self._if_secret(value, is_set=True, may_be_code=False)
        return self._if_secret(
            self._after(r"""["'], *(?=["'])"""), is_set=self._kind == names.KEY or self._name.isupper()
        )

    def after_space(self) -> _Value | None:
        """`--name value`, `PASSWORD 'value'`, `Bearer value`, and a row of a table."""
        cell_border = r"(?:\| +)?" if self._before.strip()[-1:] in ("", "|") else ""
        value = self._after(rf"[ \t]{{1,60}}{cell_border}(?:BY +)?(?!-)")
        if not value:
            return None
        is_in_sentence = self._is_plain_word and not value.is_quoted
        if is_in_sentence and self._kind == names.PASSWORD and not value.ends_line:
            return value if values.is_likely_password(value.text) else None
        if re.match(r"[a-z_]+=\w", value.text) and not value.is_quoted:
            return None  # the next field of a log line
        if is_in_sentence and self._kind == names.KEY and len(value.text) < 16:
            return value if self._name == "secret" and values.is_unmistakable_password(value.text) else None
        is_in_statement = self._text[value.end + 1 : value.end + 2] in (";", ")", ",") or not self._is_plain_word
        is_given = value.is_quoted and self._text[value.start - 1] != "`" and is_in_statement
        # Without quotes, plain words may be the rest of a sentence about a flag or a variable.
        is_argument = (self._is_flag or self._name.isupper()) and (self._kind == names.KEY or value.text.count("-") > 1)
        return self._if_secret(value, is_set=is_given or is_argument)

    def in_sentence(self) -> _Value | None:
        """`The password for staging is value`."""
        if not (value := self._after(_SENTENCE)):
            return None
        is_phrase = self._kind == names.PASSWORD and re.fullmatch(r"[a-z]{3,}(?:-[a-z]{3,}){3,}", value.text)
        is_commit = self._kind == names.KEY and re.search(
            "(?i)commit|hash|id\\b|sha(?![a-z])|digest|fingerp", self._text[self._end : value.start]
        )
        if re.match(r" (?:manager|policy|hash|hasher|field|store|library)\b", self._text[self._end : value.start]):
            return None
        is_far = self._text[self._end : value.start].count(" ") > 2
        if (
            is_far
            and self._kind == names.PASSWORD
            and re.fullmatch(r"[a-z]+\d{0,2}(?:[-_.][a-z]*\d{0,2})*", value.text)
        ):
            return value if is_phrase else None  # a technical name, such as `auth-v2`
        if is_commit or (is_far and self._kind == names.KEY and len(value.text) < 20):
            return None
        return value if is_phrase else self._if_secret(value, is_set=value.is_quoted and " " in value.text)

    def at_line_end(self) -> _Value | None:
        """`A temporary password was generated for root: value`."""
        value = self._after(r"[^\n]{0,60}: ") if self._kind == names.PASSWORD else None
        return value if value and value.ends_line and values.is_generated(value.text) else None

    def in_previous_field(self) -> _Value | None:
        """`value: value` with `name: NAME`."""
        start = max(0, self._end - len(self._name) - NEAR_CHARS)
        match = re.compile(_VALUE_FIRST).search(self._text, start, self._end - len(self._name))
        return self._if_secret(_Value(self._text, match.start(1)), is_set=True, may_be_code=False) if match else None

    def on_next_line(self) -> _Value | None:
        value = self._after(_NEXT_LINE)
        if not value or not value.ends_line:
            return None
        if re.search(r"[=:/(]", value.text.rstrip("=")) and not values.is_unmistakable_key(value.text):
            return None  # the next line is another setting, a path or code
        gap = self._text[self._end : value.start].partition("\n")[0].strip()
        is_introduced = gap.endswith((":", "|", ">", ">-", "|-", "-d", "--decode")) or (
            not gap and not self._is_plain_word
        )
        is_introduced |= gap == '"' and self._before.endswith('name="')  # a field of a multipart form
        return self._if_secret(value, is_set=False) if is_introduced else None

    def in_column(self) -> Iterator[tuple[int, int]]:
        """The values below a name that heads a column of a table, or of a CSV file."""
        rest, *rows = self._text[self._end : self._end + _TABLE_CHARS].split("\n")
        if not re.fullmatch(r"""[\w "'|,\t\r-]*[\w"'|] *\r?""", self._before + self._name + rest):
            return
        for border in (border for border in "|,\t" if border in self._before + rest):
            start = self._end + len(rest) + 1
            for row in rows:
                cells, column = row.split(border), self._before.count(border)
                if len(cells) == (self._before + rest).count(border) + 1 and len(cells) > 1:
                    cell_end = start + len(border.join(cells[: column + 1]))
                    value = _Value(self._text, cell_end - len(cells[column].lstrip()), f"|[{border}]")
                    if cells[column].strip("\"'` \r") == value.text and self._if_secret(value, is_set=False):
                        yield value.start, value.end
                elif row.strip("-+=| \r"):
                    break
                start += len(row) + 1

    def before(self) -> Iterator[tuple[int, int]]:
        """`Use value as the token`."""
        if match := re.search(
            r"""(?<![^\s"'`])([^\s"'`]{8,}+)["'`]? (?:as|is|for) (?:the|your|an?|my|our) (?:[\w-]+ ){0,2}$""",
            self._before,
        ):
            is_secret = values.is_unmistakable_password if self._kind == names.PASSWORD else values.is_key
            if is_secret(match[1]):
                start = self._end - len(self._name) - len(self._before)
                yield start + match.start(1), start + match.end(1)

    def secrets(self) -> Iterator[Found]:
        readers: list[Callable[[], _Value | None]] = [self.assigned]
        if self.is_credential:
            readers += [self.in_next_field, self.after_space, self.in_sentence, self.on_next_line]
            readers += [self.at_line_end, self.in_previous_field]
        elif self._is_flag and self._kind == names.VAGUE:
            readers.append(self.after_space)
        if value := next(filter(None, (read() for read in readers)), None):
            yield value.start, value.end, self._kind
        elif self.is_credential:
            yield from ((start, end, self._kind) for start, end in (*self.in_column(), *self.before()))


def _may_have_value(text: str, position: int) -> bool:
    """A cheap check that something like a value is near a name. Most names that a hook sees are words of prose."""
    near = text[max(0, position - 40) : position + NEAR_CHARS]
    return bool(re.search("[=:\"'`>0-9]|[a-z][A-Z]", near)) or near.count("-") > 1


def _words_with_cues(text: str, lowercase: str) -> Iterator[re.Match[str]]:
    """The words that may name a secret. Most lines have none, and are not split into words."""
    cues = [cue for cue in names.CUES if cue in lowercase]
    start = 0
    for line in text.split("\n") if cues else ():
        folded = line.lower()
        if cues_in_line := [cue for cue in cues if cue in folded]:
            for match in re.compile(_NAME).finditer(text, start, start + len(line)):
                name = match[0][-_MAX_NAME_CHARS:].lower()
                if any(map(name.__contains__, cues_in_line)):
                    yield match
        start += len(line) + 1


def _names_in(text: str, lowercase: str) -> Iterator[_Name]:
    for match in _words_with_cues(text, lowercase):
        name = match[0][-_MAX_NAME_CHARS:]
        kind = names.kind_of(name)
        # In a sentence, the word that qualifies a key or a token stands apart: `API key`, `next page token`.
        if kind and name.isalpha() and (previous := text[max(0, match.start() - 20) : match.start()]).endswith(" "):
            qualifier = re.split(r"\W", previous[:-1])[-1]
            if qualifier.isalpha() and kind != names.PASSWORD and name[1:].islower():
                kind = names.kind_of(f"{qualifier.lower()}_{name}")
        is_in_resource_name = name == "secret" and text[match.start() - 1 : match.start()] == ":"
        if kind and not is_in_resource_name and _may_have_value(text, match.start()):
            yield _Name(text, match.start(), match.end(), kind)
    for word in (word for word in names.OTHER_SCRIPTS if word in lowercase):
        for match in re.finditer(word, text, re.IGNORECASE):
            yield _Name(text, match.start(), match.end(), names.PASSWORD)


def named_secrets(text: str, lowercase: str) -> Iterator[Found]:
    cues = []
    found: list[Found] = []
    harmless_contexts = set()  # text that repeats itself is judged once
    for name in _names_in(text, lowercase):
        if (context := name.context_hash()) not in harmless_contexts:
            secrets = list(name.secrets())
            found += secrets
            if not secrets:
                harmless_contexts.add(context)
        if name.is_credential:
            cues.append(name.cue)
    yield from found
    yield from nearby_secrets(text, lowercase, cues, {(start, end) for start, end, _ in found})
