"""Write a team's memory into a section of AGENTS.md, for teammates who do not have the tool."""

from __future__ import annotations

from pathlib import Path

from agent_memory_blocks.base.errors import Refused, Unreadable
from agent_memory_blocks.base.files.marked_section import TEAM, section_of
from agent_memory_blocks.base.hub_copy import joined_copy
from agent_memory_blocks.base.team_folder import NO_TEAM, TEAM_FOLDER, TeamFolder
from agent_memory_blocks.base.text import count, join_first_few
from agent_memory_blocks.context.agents_file import AgentsFile
from agent_memory_blocks.hosts.agents_md import AGENTS_MD, USUAL_MAX_BYTES
from agent_memory_blocks.records.markdown.conflict_markers import has_markers
from agent_memory_blocks.records.team import files, section
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools.declaration import Result
from agent_memory_blocks.upkeep.team.contents import read_contents

_MAX_NAMED_FILES = 20


class TeamExported(Result):
    """The team's section of AGENTS.md."""

    path: Path
    up_to_date: bool
    """Whether the file has the current section now."""
    changed: bool
    """Whether the file was written."""
    count: int
    """How many facts, rules, notes and decisions the current section has."""
    left_out: int
    """How many more there is no room for."""

    def summary(self) -> str:
        if not self.up_to_date:
            return f"The team's section of {self.path} is out of date. Run `agent-memory team export`, and commit it."
        if not self.changed:
            return f"The team's section of {self.path} is up to date."
        left_out = f" It says where to read the {self.left_out:,} that did not fit." if self.left_out else ""
        return f"Wrote {count(self.count, 'item')} to the team's section of {self.path}.{left_out} Commit the file."


def _warnings(team: TeamFolder, built: section.Section, text: str) -> list[str]:
    warnings = []
    if broken := {finding.path for finding in read_contents(team).findings if finding.kind in ("merge", "unreadable")}:
        warnings.append(
            f"Left out {count(len(broken), 'file')}, for a merge conflict or another fault."
            " `agent-memory team check` names them."
        )
    if built.personal_files:
        names = join_first_few(dict.fromkeys(built.personal_files), _MAX_NAMED_FILES)
        warnings.append(
            f"Left out {count(len(built.personal_files), 'item')} for what looks like a secret, private text or"
            f" somebody's home folder, in {names}. False alarms that `agent-memory team check` allows stay out too."
        )
    if not section_of(text.encode()[:USUAL_MAX_BYTES].decode(errors="ignore"), TEAM):
        warnings.append(f"Some agents read only the first {USUAL_MAX_BYTES:,} bytes. Move the section further up.")
    if has_markers(text):
        warnings.append(f"{AGENTS_MD} has git's conflict markers outside the team's section. Finish the merge by hand.")
    return warnings


def export_team(store: Store, *, only_check: bool = False) -> TeamExported:
    """Bring the section up to date, and leave the rest of the file as it is. The user's settings do not count."""
    team = TeamFolder(store.paths, store.project)
    if not team.exists():
        for_hub = f"This works on {TEAM_FOLDER}/, which `agent-memory hub export {TEAM_FOLDER}` makes from the space."
        raise Refused(for_hub if joined_copy(store.paths, store.project) else NO_TEAM)
    try:
        file = AgentsFile(store.project.top)
    except Unreadable as error:
        raise Refused(f"{store.project.top / AGENTS_MD} was left as it is: {error}.") from None
    built = section.build(team)
    is_current = file.has(built.text)
    writes = not (is_current or only_check)
    if writes:
        if not file.write(built.text):
            raise Refused(f"{file.path} was changed just now. Run this again.")
        if file.is_new:
            files.make_readable(team, file.path)
    return TeamExported(
        path=file.path,
        up_to_date=is_current or writes,
        changed=writes,
        count=built.item_count,
        left_out=built.left_out_count,
        warnings=_warnings(team, built, file.text_with(built.text)),
    )
