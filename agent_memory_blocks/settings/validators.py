"""The pydantic types that the annotations in `schema.py` name."""

from __future__ import annotations

from typing import Annotated

from pydantic import BeforeValidator, Field

from agent_memory_blocks.base.text import fold


def _normalize_choice(value: object) -> object:
    return fold(value).strip().replace("_", "-") if isinstance(value, str) else value


def _tag_fields(tag: object) -> tuple[object, object]:
    """The name and description of a tag, which a file may give as a plain name or as an object."""
    if isinstance(tag, str):
        return tag, ""
    if isinstance(tag, dict) and "name" in tag:
        return tag["name"], tag.get("description", "")
    raise ValueError("each tag should be a name, or an object with a `name`")


def _as_list(value: object) -> object:
    """A text is a list of one. If it has commas, each part counts as well."""
    return list(dict.fromkeys([value, *map(str.strip, value.split(","))])) if isinstance(value, str) else value


LIST_OR_TEXT = BeforeValidator(_as_list)
IN_ANY_CASE = BeforeValidator(_normalize_choice)
NAME_OR_OBJECT = BeforeValidator(_tag_fields)
FolderName = Annotated[str, Field(pattern=r"^[^\x00]+$")]
Url = Annotated[str | None, Field(pattern=r"^https?://[^\s@]+$")]
Variable = Annotated[str | None, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]
