"""What a space does not take: the same as `team check` finds in a team's folder."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.secrets.find import PRIVATE, Secrets
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.conflict_markers import has_markers
from agent_memory_blocks.records.team.personal import usual_homes
from agent_memory_blocks.upkeep.team.contents import PERSONAL_KEYS
from agent_memory_blocks.upkeep.team.texts import is_allowed

_IF_NOT = "the hub's operator can allow it with `hub serve --allow`."


def check_size(text: str | None, most: int = limits.TEAM_FILE_BYTES) -> None:
    if text and len(text.encode()) > most:
        raise Refused(f"a file may have {limits.TEAM_FILE_BYTES:,} bytes. Shorten or split it.")


def check(path: str, text: str, secrets: Secrets) -> None:
    """Raises Refused, with a reason that never quotes a secret. `secrets.allow` also holds for home folders."""
    check_size(text)
    if found := secrets.find(text) or secrets.find(path):
        if found[0].kind == PRIVATE:
            raise Refused(f"it has a {PRIVATE}. Leave that part out.")
        raise Refused(f"it seems to hold a secret ({found[0].kind}). Leave that out. If it is no secret, {_IF_NOT}")
    if homes := [match[0] for match in usual_homes(text) if not is_allowed(match[0], secrets.allow)]:
        raise Refused(f"{quoted(homes[0])} is somebody's home folder. Write it with ~. If it is nobody's, {_IF_NOT}")
    if has_markers(text, is_team=True):
        raise Refused("it has git's conflict markers. Keep the text that holds. If they are an example, indent them.")
    header = document.parse(text.encode()).header
    if Path(path).parent.name == "journal" and (personal := [key for key in PERSONAL_KEYS if header.text(key)]):
        raise Refused(f"its header tells of one person's machine or session. Delete `{personal[0]}` from it.")
