"""Gather what the standing context is made from: the tools on offer, the blocks and the settings."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from agent_memory_blocks.base.team_folder import unusable_files
from agent_memory_blocks.base.text import join_first_few
from agent_memory_blocks.context.standing import BlockView, Briefing
from agent_memory_blocks.context.team_state import for_agent_to_pass_on, notice_for_user
from agent_memory_blocks.context.templates import Features, guidance
from agent_memory_blocks.records.markdown import facts, lapse
from agent_memory_blocks.records.markdown.conflict_markers import without_markers
from agent_memory_blocks.records.writer import Change
from agent_memory_blocks.store import Store
from agent_memory_blocks.tools import registry

if TYPE_CHECKING:
    from agent_memory_blocks.records.team.excerpts import Excerpt
    from agent_memory_blocks.records.team.parts import Part


def _fact_ends(value: str) -> list[int]:
    """The offset at which each top-level fact ends, so that a long block can be cut between facts."""
    line_ends = list(itertools.accumulate(len(line) + 1 for line in value.split("\n")))
    return [line_ends[fact.end - 1] - 1 for fact in facts.top_level(value)]


def with_lasting_facts(block: BlockView) -> BlockView:
    """A block without the facts that will lapse, for a file that may be read after they have."""
    value = lapse.without_lapsed(block.value, at=sys.float_info.max)
    return block._replace(value=value, fact_ends=functools.partial(_fact_ends, value))


def _team_blocks(
    store: Store, excerpts: Sequence[Excerpt], known: Collection[tuple[str, Part]] = ()
) -> list[BlockView]:
    """The team's blocks that have facts. The `known` facts, each after its block's label, are not shown."""
    if not (excerpts and (team := store.team)):
        return []
    # Most projects have no team.
    from agent_memory_blocks.records.team import parts
    from agent_memory_blocks.records.team.attribution import attributed_parts

    authors = store.authors(team)
    views = []
    for excerpt in excerpts:
        block = excerpt.block
        if value := block.current_value:
            attributed = attributed_parts(excerpt, authors)
            text = parts.joined([shown for part, shown in attributed if (block.label, part) not in known])
            fields = block.name, block.redacted_description, block.limit, block.read_only, value
            ends = functools.partial(_fact_ends, text)
            views.append(BlockView(*fields, ends, lapse.next_lapse(value), text, excerpt.reading.unread_count))
    return views


def _team_problems(excerpts: Sequence[Excerpt]) -> list[str]:
    broken_count = sum(len(excerpt.reading.broken) for excerpt in excerpts)
    return [unusable_files("fact", broken_count)] if broken_count else []


def features_from_names(names: Collection[str]) -> Features:
    """The features for a list of names: the tools that are offered, and `global` if that scope is on."""
    return Features(
        tools=[name for name in registry.TOOLS if name in names],
        hidden_tools=[name for name in registry.TOOLS if name not in names],
        has_global_scope="global" in names,
    )


def feature_names(store: Store) -> list[str]:
    """The names of the offered tools, and `global` if that scope is on. A server sends these to its clients."""
    tools = list(registry.offered(store.settings))
    return sorted([*tools, "global"] if tools and "global" in store.blocks.scopes else tools)


def features(store: Store) -> Features:
    return features_from_names(feature_names(store))


def build_briefing(store: Store, unreadable_notes: Sequence[str] | None = None) -> Briefing:
    """Collect the data for the standing context from a store. A hook knows the `unreadable_notes` already."""
    settings = store.settings
    blocks, broken = store.blocks.scan()
    excerpts = store.team_excerpts()
    return Briefing(
        features=features(store),
        blocks=[
            BlockView(
                block.name,
                block.redacted_description,
                block.limit,
                block.read_only,
                value := without_markers(block.current_value),
                functools.partial(_fact_ends, value),
                lapse.next_lapse(value),
            )
            for block in blocks
        ]
        + _team_blocks(store, excerpts),
        problems=lambda: [
            *(file.message for file in broken),
            *map(str, store.settings_warnings),
            *(f"{block.path}: {each}." for block in blocks for each in block.parse_warnings if each.kind == "merge"),
            *store.unreadable_files(unreadable_notes),
            *_team_problems(excerpts),
        ],
        tags=[f"{tag.name} ({tag.description})" if tag.description else tag.name for tag in settings.journal.tags],
        max_chars=settings.context.max_chars,
        team_intro=guidance(team.guidance) if (team := store.team) else "",
    )


def beside_section(briefing: Briefing, store: Store, loaded: str, *, is_sure: bool) -> Briefing:
    """The briefing for a host that has `loaded` the team's section of AGENTS.md. It names the lines that do not hold.

    If it `is_sure` that the agent has this very section, the facts in it are left out.
    """
    if not (team := store.team):
        return briefing
    from agent_memory_blocks.records.team import section, section_changes  # most projects have no team

    lists, excerpts = section.lists_in(loaded), store.team_excerpts()
    intro = [briefing.team_intro]
    if is_sure and (known := set(section_changes.listed_facts(excerpts, lists))):
        own = [block for block in briefing.blocks if block.attributed is None]
        briefing = briefing._replace(blocks=own + _team_blocks(store, excerpts, known))
        intro.append(guidance("team-in-agents-md"))
    gone = list(section_changes.gone_lines(team, excerpts, lists))
    intro.append(section_changes.request_to_ignore(gone, store.secrets))
    return briefing._replace(team_intro="\n".join(filter(None, intro)))


def warn_if_cut(store: Store, changes: Sequence[Change]) -> None:
    """Add a warning to the last change that made a block longer, if the blocks no longer fit in the prompt."""
    own = (each for each in changes if each.after.scope != "team")
    grown = [each for each in own if each.after.is_in_prompt and each.after.chars > each.before.chars]
    if grown and (cut := build_briefing(store).cut_blocks()):
        grown[-1].warnings.append(
            f"The blocks no longer fit the prompt (context.maxChars is {store.settings.context.max_chars:,}), so facts"
            f" are left out of {join_first_few(cut, 5)}. Shorten or delete a block, or the user can raise that setting."
        )


def standing_context(store: Store, max_chars: int | None = None, *, has_hooks: bool = True) -> str:
    """The guidance and the blocks as one text. An agent without hooks is also told to ask for recall itself."""
    briefing = build_briefing(store)
    if max_chars:
        briefing = briefing._replace(max_chars=min(briefing.max_chars, max_chars))
    if store.settings.recall.enabled and not has_hooks:
        briefing = briefing._replace(extra_guidance=guidance("no-hooks", briefing.features))
    if not has_hooks and (team := store.team) and (notice := notice_for_user(team)):
        briefing = briefing._replace(extra_guidance=f"{briefing.extra_guidance}\n{for_agent_to_pass_on(notice)}")
    return briefing.standing()
