"""The fields of a form, and how a person's changes to them are merged with those that were made meanwhile."""

from __future__ import annotations

import difflib
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator

from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.markdown import facts
from agent_memory_blocks.records.markdown.document import tidy
from agent_memory_blocks.tools.declaration import Record

# A new line counts as the rewrite of a removed one if they are at least this similar.
_MIN_REWRITE_SIMILARITY = 0.5

Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", "").encode("utf-8", "replace").decode())]
Line = Annotated[Text, AfterValidator(one_line)]


class Draft(Record):
    """The fields of a form. Secrets in them are hidden."""

    text: Annotated[Text, AfterValidator(tidy)]


AnyDraft = TypeVar("AnyDraft", bound=Draft)


class Conflict(Refused):
    """The person and somebody else have changed the same thing in different ways."""

    def __init__(self, name: str, current: Draft | None, both: Draft, mine: Draft) -> None:
        super().__init__(f"{name} was {'changed' if current else 'deleted'} while you were editing it.")
        self.current = current
        """None if the file is gone."""
        self.both = both
        """The changes of both sides, with both versions of a fact that both rewrote."""
        self.mine = mine
        """The same with only the person's version of such a fact."""


def with_appended(opened: str, edited: str, current: str) -> str | None:
    """The edited text, plus what was appended since it was opened. None if it was changed in any other way."""
    if not f"{current}\n".startswith(f"{opened}\n".lstrip("\n")):
        return None
    added = tidy(current[len(opened) :])
    return facts.appended(edited, added) if added else edited


def _merged_texts(opened: str, edited: str, current: str) -> tuple[str, str | None]:
    """The text with both sides' changes. If they clash, also the text in which the person's win."""
    from agent_memory_blocks.sync.merge_body import merge_body  # the commands that use this module do not need it

    if (appended := with_appended(opened, edited, current)) is not None:
        return appended, None
    both, conflicts = merge_body(opened, edited, current)
    old_lines, their_lines = opened.split("\n"), current.split("\n")
    # A line that one side rewrote and the other removed is no conflict for a sync, but a person should see it.
    disputed = set(filter(str.strip, old_lines)).difference(edited.split("\n"), their_lines)
    if not (conflicts or disputed):
        return both, None
    added = set(their_lines).difference(old_lines)
    rewrites = {
        match for line in disputed for match in difflib.get_close_matches(line, added, 1, _MIN_REWRITE_SIMILARITY)
    }
    base = "\n".join(line for line in old_lines if line not in disputed)
    return both, merge_body(base, edited, "\n".join(line for line in their_lines if line not in rewrites))[0]


def merged(name: str, opened: AnyDraft, edited: AnyDraft, current: AnyDraft) -> AnyDraft:
    """`current` with the changes from `opened` to `edited`. Raises Conflict."""
    changes: dict[str, Any] = {}
    my_text, is_conflict = None, False
    for field, mine in edited:
        old, theirs = getattr(opened, field), getattr(current, field)
        if mine in (old, theirs):
            continue
        if theirs == old:
            changes[field] = mine
        elif field == "text":
            changes[field], my_text = _merged_texts(old, mine, theirs)
        elif isinstance(mine, list):
            kept = (item for item in mine if item in theirs or item not in old)
            changes[field] = [*kept, *(item for item in theirs if item not in old and item not in mine)]
        else:
            changes[field], is_conflict = mine, True
    both = current.model_copy(update=changes)
    if is_conflict or my_text is not None:
        raise Conflict(name, current, both, both if my_text is None else both.model_copy(update={"text": my_text}))
    return both
