"""Change a JSON file by splicing, so that its comments, order and layout stay as the user wrote them."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from agent_memory_blocks.base.files import jsonc

_SPACE = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


class _Container:
    """The object or array that opens at `start`. Positions are found in a copy with blanks for comments."""

    def __init__(self, text: str, start: int) -> None:
        self.text, self.start, self._plain = text, start, jsonc.without_comments(text)
        self.members: list[_Member] = []
        plain = jsonc.plain(text)
        at = _skip(plain, start + 1)
        while plain[at] not in "]}":
            key, value_start = len(self.members), at
            if plain[start] == "{":
                key, after = _DECODER.raw_decode(plain, at)
                value_start = _skip(plain, after)
            self.members.append(_Member(key, at, value_start, end := _DECODER.raw_decode(plain, value_start)[1]))
            at = _skip(plain, end)
        self.close = at

    def _line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def _indent(self, at: int) -> str:
        line = self.text[self._line_start(at) : at]
        return line[: len(line) - len(line.lstrip())]

    def _comma_after(self, member: _Member) -> int | None:
        rest = self._plain[member.end : self.close]
        return member.end + rest.index(",") if rest.lstrip().startswith(",") else None

    def _laid_out(self, value: object, indent: str) -> str:
        step = re.search(r"^[ \t]+(?=\")", self.text, re.MULTILINE)
        return json.dumps(value, ensure_ascii=False, indent=step[0] if step else 2).replace(
            "\n", self._newline + indent
        )

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def replaced(self, member: _Member, value: object) -> str:
        return (
            self.text[: member.value_start]
            + self._laid_out(value, self._indent(member.start))
            + self.text[member.end :]
        )

    def added(self, key: str | None, value: object) -> str:
        text, name = self.text, "" if key is None else f"{json.dumps(key)}: "
        at = len(text[: self.close].rstrip())
        if self.members and "\n" not in text[self.start : self.close]:
            entry = f" {name}{json.dumps(value, ensure_ascii=False)}"
        else:
            outer = self._indent(self.start)
            indent = (
                self._indent(self.members[-1].start)
                if self.members
                else outer + self._laid_out([0], "")[1:-1].strip("0\r\n")
            )
            entry = f"{self._newline}{indent}{name}{self._laid_out(value, indent)}"
            entry += self._newline + outer if "\n" not in text[self.start : self.close] else ""
        if not self.members:
            return text[:at] + entry + text[at:]
        last = self.members[-1]
        if self._comma_after(last) is not None:
            return f"{text[:at]}{entry},{text[at:]}"
        return f"{text[: last.end]},{text[last.end : at]}{entry}{text[at:]}"

    def without(self, member: _Member) -> str:
        text, comma, at = self.text, self._comma_after(member), self.members.index(member)
        start, end = len(text[: member.start].rstrip()), member.end if comma is None else comma + 1
        # What follows on the line must not be pulled up into a comment.
        if self._plain[start - 1].isspace() and text[end:].partition("\n")[0].strip():
            start = member.start
        if comma is None and at:
            before = self._comma_after(self.members[at - 1]) or start
            return text[:before] + text[before + 1 : start] + text[end:]
        if len(self.members) == 1 and not (text[self.start + 1 : start] + text[end : self.close]).strip():
            return text[: self.start + 1] + text[self.close :]
        return text[:start] + text[end:]


def _skip(plain: str, at: int) -> int:
    space = _SPACE.match(plain, at)
    return space.end() if space else at


def _step(text: str, start: int, old: Any, new: Any) -> str:
    """One change that brings `old`, the container at `start`, nearer to `new`."""
    container = _Container(text, start)
    members = {member.key: member for member in container.members}
    if isinstance(old, list):
        at = next((at for at, item in enumerate(old) if at >= len(new) or item != new[at]), len(old))
        if at == len(old):
            return container.added(None, new[at])
        if len(old) > len(new) and (at >= len(new) or new[at] in old[at + 1 :]):
            return container.without(members[at])
        key: str | int = at
    else:
        key = next(key for key in [*old, *new] if key not in old or key not in new or old[key] != new[key])
        if key not in old:
            return container.added(str(key), new[key])
        if key not in new:
            return container.without(members[key])
    if isinstance(old[key], dict | list) and type(old[key]) is type(new[key]):
        return _step(text, members[key].value_start, old[key], new[key])
    return container.replaced(members[key], new[key])


def edited(text: str, wanted: dict[str, Any]) -> str:
    """The text of an object, changed as little as it takes to mean `wanted`. Raises ValueError."""
    if not jsonc.plain(text).strip():
        text += "\n" * bool(text.strip() and not text.endswith("\n")) + "{}\n"
    while (now := jsonc.loads(text)) != wanted:
        text = _step(text, _skip(jsonc.plain(text), 0), now, wanted)
    return text
