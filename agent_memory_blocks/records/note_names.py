"""Turn a note's name into its id, so that two different names never share a file."""

from __future__ import annotations

import re
import unicodedata
from pathlib import Path

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.base.team_folder import unique_suffix, without_unique_suffix
from agent_memory_blocks.base.text import fold
from agent_memory_blocks.records.block import is_device_name
from agent_memory_blocks.records.note import Note
from agent_memory_blocks.records.notes import Folder, is_note

_MAX_SLUG_CHARS = 60
# Words with the punctuation of a title between them. A slug keeps all that tells such names apart, or nearly all.
_PLAIN_NAME = re.compile(r"[^\W_]+(?:(?:[-_./'’]|[,:;]? |[，：、])[^\W_]+)*[.?!。？！]?")


def slug(name: str) -> str:
    """A name's letters and digits, in any language, as a file name that is valid on every operating system."""
    words = re.sub(r"[\W_]+", "-", fold(name))[:_MAX_SLUG_CHARS].strip("-") or "note"
    return f"{words}-note" if is_device_name(words) or not is_note(f"{words.upper()}.md") else words


def name_key(name: str) -> str:
    """The form in which names are compared. Case counts only in a flag or in code. `Maße` is not `Masse`."""
    return " ".join(word if word[0] in "-`" else unicodedata.normalize("NFKC", word).lower() for word in name.split())


def _is_plain(name: str) -> bool:
    return len(name) <= _MAX_SLUG_CHARS and _PLAIN_NAME.fullmatch(name_key(name)) is not None


def new_ids(name: str) -> list[str]:
    """The ids that a new note of this name may get, the best first. The one with a hash is its own in any case.

    A note is also found by its id, so `.env` must not take `env`, nor `Maße` take `masse`: those are names too.
    """
    with_hash = f"{slug(name)}-{short_hash(name_key(name))[:6]}"
    keeps_letters = fold(name_key(name)) == name_key(name)
    return [slug(name), with_hash] if (_is_plain(name) and keeps_letters) or "-" in slug(name) else [with_hash]


def is_spelling_of(note: Note, name: str) -> bool:
    """Whether a name differs from the note's only in the punctuation between words, as `deploy_rules` may."""
    return _is_plain(name) and _is_plain(note.title) and slug(name) == slug(note.title)


def is_called(note: Note, name: str) -> bool:
    """Whether a name means this note: it is the note's id or its name."""
    if name == note.id or name_key(name) == name_key(note.title):
        return True
    if note.is_team and _is_plain(name) and name == slug(note.title) == without_unique_suffix(note.id):
        return True
    # The file was named by hand, and not after the name in its header.
    is_named_apart = note.title == note.id or fold(note.id) != slug(note.title)
    return is_named_apart and (fold(name) == fold(note.id) or (_is_plain(name) and slug(name) == fold(note.id)))


def have_same_name(first: Note, second: Note) -> bool:
    """Whether two notes have one name, apart from the suffix that a copy of a file gets."""
    copy_suffix = r"(?:-imported(?:-\d+)?|[ -]+copy(?: \d+)?| ?\((?:\d+|copy)\))$"
    return len({re.sub(copy_suffix, "", name_key(note.title)) for note in (first, second)}) == 1


def new_team_file(name: str) -> str:
    """The file name for a team's new note. Somebody on another branch may be adding a note of the same name."""
    return f"{new_ids(name)[0]}-{unique_suffix()}.md"


def new_path(folder: Folder, name: str) -> Path:
    """The file for a new note of this name."""
    if folder.scope == "team":
        return folder.path / new_team_file(name)
    paths = [folder.path / f"{note_id}.md" for note_id in new_ids(name)]
    return next((path for path in paths if not path.exists()), paths[-1])
