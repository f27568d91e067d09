"""Change a JSON file by splicing, so that its comments, order and layout stay as the user wrote them."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple

from agent_memory_blocks.base.files import jsonc

_SEPARATORS = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """A member of an object, or an item of an array with its index as `key`. The numbers are offsets in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


class _Container:
    """The object or array that opens at offset `start` of the text. Each edit method returns the whole new text.

    Offsets are found in a copy of the text in which comments are replaced by spaces.
    """

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.start = start
        self._uncommented = jsonc.without_comments(text)
        self.members: list[_Member] = []
        strict = jsonc.to_strict_json(text)
        offset = _skip_separators(strict, start + 1)
        while strict[offset] not in "]}":
            if strict[start] == "{":
                key, key_end = _DECODER.raw_decode(strict, offset)
                value_start = _skip_separators(strict, key_end)
            else:
                key = len(self.members)
                value_start = offset
            end = _DECODER.raw_decode(strict, value_start)[1]
            self.members.append(_Member(key, offset, value_start, end))
            offset = _skip_separators(strict, end)
        self.close = offset
        """The offset of the closing bracket."""

    def _line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def _indent(self, offset: int) -> str:
        """The indentation of the line that `offset` is on."""
        line = self.text[self._line_start(offset) : offset]
        return line[: len(line) - len(line.lstrip())]

    def _comma_after(self, member: _Member) -> int | None:
        """The offset of the comma after a member, or None if it has none."""
        rest = self._uncommented[member.end : self.close]
        return member.end + rest.index(",") if rest.lstrip().startswith(",") else None

    def _format(self, value: object, indent: str) -> str:
        """The value as JSON in the file's own indentation and line endings, for a line that starts with `indent`."""
        first_indent = re.search(r"^[ \t]+(?=\")", self.text, re.MULTILINE)
        formatted = json.dumps(value, ensure_ascii=False, indent=first_indent[0] if first_indent else 2)
        return formatted.replace("\n", self._newline + indent)

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def with_replaced(self, member: _Member, value: object) -> str:
        return (
            self.text[: member.value_start] + self._format(value, self._indent(member.start)) + self.text[member.end :]
        )

    def with_added(self, key: str | None, value: object) -> str:
        """The text with a new last member. `key` is None for an array."""
        text = self.text
        key_prefix = "" if key is None else f"{json.dumps(key)}: "
        insert_at = len(text[: self.close].rstrip())
        is_on_one_line = "\n" not in text[self.start : self.close]
        if self.members and is_on_one_line:
            entry = f" {key_prefix}{json.dumps(value, ensure_ascii=False)}"
        else:
            outer_indent = self._indent(self.start)
            if self.members:
                indent = self._indent(self.members[-1].start)
            else:
                # Formatting a list of one item shows what one level of indentation is in this file.
                indent = outer_indent + self._format([0], "")[1:-1].strip("0\r\n")
            entry = f"{self._newline}{indent}{key_prefix}{self._format(value, indent)}"
            if is_on_one_line:
                entry += self._newline + outer_indent
        if not self.members:
            return text[:insert_at] + entry + text[insert_at:]
        last = self.members[-1]
        if self._comma_after(last) is not None:
            return f"{text[:insert_at]}{entry},{text[insert_at:]}"
        return f"{text[: last.end]},{text[last.end : insert_at]}{entry}{text[insert_at:]}"

    def without(self, member: _Member) -> str:
        """The text without a member and the comma that separates it from the others."""
        text = self.text
        comma = self._comma_after(member)
        index = self.members.index(member)
        start = len(text[: member.start].rstrip())
        end = member.end if comma is None else comma + 1
        # After a comment, keep the line break. Otherwise the rest of the member's line would join the comment.
        if self._uncommented[start - 1].isspace() and text[end:].partition("\n")[0].strip():
            start = member.start
        if comma is None and index:
            previous_comma = self._comma_after(self.members[index - 1]) or start
            return text[:previous_comma] + text[previous_comma + 1 : start] + text[end:]
        if len(self.members) == 1 and not (text[self.start + 1 : start] + text[end : self.close]).strip():
            return text[: self.start + 1] + text[self.close :]
        return text[:start] + text[end:]


def _skip_separators(strict: str, offset: int) -> int:
    """The first offset from `offset` on that is not whitespace, a comma or a colon."""
    separators = _SEPARATORS.match(strict, offset)
    return separators.end() if separators else offset


def _apply_one_change(text: str, start: int, old: Any, new: Any) -> str:
    """The text after one change that brings `old`, the container at offset `start`, closer to `new`."""
    container = _Container(text, start)
    members = {member.key: member for member in container.members}
    if isinstance(old, list):
        index = next((index for index, item in enumerate(old) if index >= len(new) or item != new[index]), len(old))
        if index == len(old):
            return container.with_added(None, new[index])
        if len(old) > len(new) and (index >= len(new) or new[index] in old[index + 1 :]):
            return container.without(members[index])
        key: str | int = index
    else:
        key = next(key for key in [*old, *new] if key not in old or key not in new or old[key] != new[key])
        if key not in old:
            return container.with_added(str(key), new[key])
        if key not in new:
            return container.without(members[key])
    if isinstance(old[key], dict | list) and type(old[key]) is type(new[key]):
        return _apply_one_change(text, members[key].value_start, old[key], new[key])
    return container.with_replaced(members[key], new[key])


def edited(text: str, wanted: dict[str, Any]) -> str:
    """The text of a JSON object, changed as little as possible so that it parses to `wanted`. Raises ValueError."""
    if not jsonc.to_strict_json(text).strip():
        # The file is empty or has only comments.
        if text.strip() and not text.endswith("\n"):
            text += "\n"
        text += "{}\n"
    while (current := jsonc.loads(text)) != wanted:
        text = _apply_one_change(text, _skip_separators(jsonc.to_strict_json(text), 0), current, wanted)
    return text
