"""What a space does not take: the same as `team check` finds in a team's folder."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.base.errors import Refused
from agent_memory_blocks.base.paths import NOTES_FOLDER
from agent_memory_blocks.base.secrets.find import PRIVATE, Secrets
from agent_memory_blocks.base.text import quoted
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.markdown.conflict_markers import has_markers
from agent_memory_blocks.records.note import parse_note
from agent_memory_blocks.records.team.personal import usual_homes
from agent_memory_blocks.servers.hub.indexing import NOTHING_HIDDEN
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


def _rule_faults(path: str, text: str | None) -> list[str]:
    """Those that change what it stops. A value that only lacks its quotes is still read."""
    note = parse_note(Path(path), (text or "").encode(), NOTHING_HIDDEN)
    note.triggers.parsed(note.warnings)  # adds a warning for each bad trigger
    return [
        each.message
        for each in note.warnings
        if note.is_meant_as_rule and (each.kind == "rule" or each.message.startswith(("`action`", "`triggers")))
        if not each.unquoted_key
    ]


def check_rule(path: str, text: str, base: str | None) -> None:
    """One member's typo must not weaken a rule for all. A fault that it had before does not block an edit."""
    if path.startswith(f"{NOTES_FOLDER}/") and (faults := _rule_faults(path, text)):
        earlier = _rule_faults(path, base)
        if new := [fault for fault in faults if fault not in earlier]:
            raise Refused(f"the rule has a fault: {new[0].rstrip('.')}. Correct it.")
