"""The standing context: rules and blocks within a budget. The same memory always gives the same bytes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.text import count, fenced, one_line, quoted, some
from agent_memory_blocks.context.templates import Features, guidance

_DESCRIPTION_CHARS = 300
_TAGS_CHARS = 600
# A block that is named at all gets this much room, enough to say what was left out of it.
_LEAST_ROOM = 90
_OMITTED_ROOM = 300


class BlockView(NamedTuple):
    name: str
    description: str
    limit: int
    read_only: bool
    value: str
    fact_ends: Callable[[], Sequence[int]]
    """Where in `value` each fact ends. Only asked for when the block has to be cut."""

    @property
    def heading(self) -> str:
        size = f"{len(self.value)}/{self.limit}" if self.value else "empty"
        notes = ", read-only" * self.read_only + ", over its limit" * (len(self.value) > self.limit)
        description = f" {quoted(self.description, _DESCRIPTION_CHARS)}" if self.description else ""
        return f"## {one_line(self.name)} ({size}{notes}){description}".replace("`" * 3, "")

    @property
    def shown_whole(self) -> str:
        return _Shown(self.heading, self.value).text


class _Shown(NamedTuple):
    """As much of a block as there is room for."""

    heading: str
    value: str = ""
    note: str = ""

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.heading, fenced(self.value) if self.value else "", self.note]))

    def split(self, fits: Callable[[str], bool]) -> Iterator[str]:
        """Whole if that fits; else in runs of lines, each under the heading."""
        rest = self
        while not fits(rest.text) and len(rest.value) > 1:
            end = len(rest.value)
            while end > 1 and not fits(_Shown(rest.heading, rest.value[:end]).text):
                end = end * 9 // 10
            end = rest.value.rfind("\n", end // 2, end) + 1 or end
            yield _Shown(rest.heading, rest.value[:end].removesuffix("\n")).text
            rest = _Shown(f"{self.heading} (continued)", rest.value[end:], self.note)
        yield rest.text


class Briefing(NamedTuple):
    """All that the guidance is made from, as plain data."""

    features: Features
    blocks: Sequence[BlockView]
    problems: Callable[[], Sequence[str]]
    """The files that could not be understood. Only the standing text asks."""
    tags: Sequence[str]
    max_chars: int
    more_rules: str = ""
    """What only one host needs to be told."""

    def rules(self) -> str:
        rules = guidance("rules", self.features)
        if self.tags and "journalWrite" in self.features.tools:
            rules += f"\n- Suggested journal tags: {quoted('; '.join(self.tags), _TAGS_CHARS)}"
        return f"{rules}\n{self.more_rules}".rstrip()

    def standing(self) -> str:
        return "".join(self.pieces(lambda text: True))

    def pieces(self, fits: Callable[[str], bool]) -> list[str]:
        """For a host that takes only so much at once. Pieces may arrive in any order, so each makes sense alone."""
        if not self.features.tools and not self.blocks:
            return []
        parts = [self.rules()]
        if found := self.problems():
            problems = some((one_line(problem, 300) for problem in found), 5, "\n")
            parts.append("Tell the user about these memory files:\n" + fenced(problems[: self.max_chars // 4]))
        room = self.max_chars - sum(len(part) + 2 for part in parts)
        pieces, opening = ["\n\n".join(parts) + "\n"], guidance("continued", self.features)
        for shown in self._fitted(room):
            for text in shown.split(lambda text: fits(f"{opening}\n{text}")):
                if not fits(f"{pieces[-1]}\n{text}"):
                    pieces.append(opening)
                pieces[-1] += f"\n{text}"
        return [piece.rstrip() for piece in pieces]

    def _fitted(self, room: int) -> list[_Shown]:
        shown = [_Shown(block.heading, block.value) for block in self.blocks]
        whole = [each.text for each in shown]
        if sum(len(text) + 1 for text in whole) <= room:
            return shown
        least = [min(len(text), len(b.heading) + _LEAST_ROOM) + 1 for b, text in zip(self.blocks, whole, strict=True)]
        named = len(least)
        if sum(least) > room:
            room -= _OMITTED_ROOM
            while named and sum(least[:named]) > room:
                named -= 1
        spare = room - sum(least[:named])
        del shown[named:]
        # Shortest first: what a short block does not need of its equal share goes to the longer ones.
        for done, at in enumerate(sorted(range(named), key=lambda at: len(whole[at]) - least[at])):
            allowed = least[at] - 1 + spare // (named - done)
            if len(whole[at]) > allowed:
                shown[at] = self._cut(self.blocks[at], allowed)
            spare -= len(shown[at].text) + 1 - least[at]
        if omitted := [block.name for block in self.blocks[named:]]:
            names = one_line(", ".join(omitted), _OMITTED_ROOM - 70)
            shown.append(_Shown(f"({count(len(omitted), 'more block')} left out for length: {names})"))
        return shown

    def _cut(self, block: BlockView, allowed: int) -> _Shown:
        ends = [0, *block.fact_ends()]
        how = "; memoryGet has all" if "memoryGet" in self.features.tools else ""

        def keeping(facts: int) -> _Shown:
            note = f"({count(len(ends) - 1 - facts, 'more fact')} left out for length{how})"
            return _Shown(block.heading, block.value[: ends[facts]], note)

        facts = sum(end <= allowed for end in ends[1:-1])
        while facts and len(keeping(facts).text) > allowed:
            facts -= 1
        return keeping(facts)
