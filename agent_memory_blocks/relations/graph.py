"""Walk the relations and the links between notes, as they are at one moment."""

from __future__ import annotations

import contextlib
import difflib
import itertools
import math
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from agent_memory_blocks.records.blocks import Blocks
from agent_memory_blocks.records.notes import Notes
from agent_memory_blocks.relations.index import SIDES, Index, Line, open_links, open_relations
from agent_memory_blocks.relations.relation import name_key, predicate_key
from agent_memory_blocks.relations.sources import HAS_ID, LINKS_TO

_NAMES_COMPARED_EACH_WAY = 200
_MAX_SUGGESTIONS = 5


class Step(NamedTuple):
    line: Line
    hop: int
    """1 for a relation of the name at which the walk began."""


def in_turns(sources: Iterable[Iterator[Line]]) -> Iterator[Line]:
    """One line from each source in turn, so that a name with very many relations does not crowd the others out."""
    waiting = deque(sources)
    while waiting:
        source = waiting.popleft()
        if line := next(source, None):
            yield line
            waiting.append(source)


class Graph:
    def __init__(self, relations: Index, links: Index, at: int) -> None:
        self.relations = relations
        self._links = links
        self._at = at

    def note_called(self, name: str) -> Line | None:
        """The `HAS_ID` line of the note with this id, or else this name. It may have lapsed."""
        lines = (line for side in reversed(SIDES) for line in self._links.at_any_time(side, name_key(name), HAS_ID))
        return next(lines, None)

    def keys_of(self, name: str) -> list[str]:
        """The keys that stand for the same thing as a name. A note has two: its name and its id."""
        note = self.note_called(name)
        names = [name, note.written.subject, note.written.object] if note else [name]
        return list(dict.fromkeys(map(name_key, names)))

    def relations_of(self, keys: Iterable[str], predicate: str = "") -> Iterator[Line]:
        return in_turns(self.relations.holding(side, key, self._at, predicate) for key in keys for side in SIDES)

    def links_of(self, keys: Iterable[str]) -> Iterator[Line]:
        """The links from and to a note. One that leads to a note has that note's name as its object."""
        for line in in_turns(self._links.holding(side, key, self._at, LINKS_TO) for key in keys for side in SIDES):
            target = self.note_called(line.written.object)
            if target is None:
                yield line
            elif target.holds(self._at):
                yield line._replace(written=line.written._replace(object=target.written.subject))

    def walk(self, start: str, hops: int, predicate: str = "") -> Iterator[Step]:
        """Each relation within `hops` of a name, once, and the nearest first. Take only as many as are needed."""
        predicate = predicate_key(predicate)
        visited: set[str] = set()
        seen: set[tuple[str, str, str]] = set()
        names = [start]
        for hop in range(1, hops + 1):
            sources = []
            for name in names:
                if name_key(name) not in visited:
                    keys = [key for key in self.keys_of(name) if key not in visited]
                    visited.update(keys)
                    sources.append(self.relations_of(keys, predicate))
                    if predicate in ("", LINKS_TO):
                        sources.append(self.links_of(keys))
            names = []
            for line in in_turns(sources):
                if line.written.key not in seen:
                    seen.add(line.written.key)
                    names += [line.written.subject, line.written.object]
                    yield Step(line, hop)

    def at_other_times(self, name: str, predicate: str = "") -> Iterator[Line]:
        """The relations of a name that do not hold at this moment, newest first."""
        sides = itertools.product(self.keys_of(name), SIDES)
        lines = in_turns(self.relations.at_any_time(side, key, predicate_key(predicate)) for key, side in sides)
        return (line for line in lines if not line.holds(self._at))

    def names_like(self, name: str) -> list[str]:
        """Known names that are spelt like this one, or that have its words."""
        key = name_key(name)
        known: dict[str, str] = {}
        for index in (self._links, self.relations):
            matches = [line.written for line in index.matching(name, self._at, _NAMES_COMPARED_EACH_WAY)]
            names = [each for relation in matches for each in (relation.subject, relation.object)]
            known |= {name_key(each): each for each in (*index.names_around(key, _NAMES_COMPARED_EACH_WAY), *names)}
        known.pop(key, None)
        close = difflib.get_close_matches(key[:200], known, _MAX_SUGGESTIONS, cutoff=0.7)
        longer = sorted((each for each in known if key in each), key=len)
        return [known[each] for each in dict.fromkeys(close + longer)][:_MAX_SUGGESTIONS]


@contextlib.contextmanager
def open_graph(blocks: Blocks, notes: Notes, at: int, deadline: float = math.inf) -> Iterator[Graph]:
    """With a `deadline`, the graph lacks the relations or the links if they cannot be indexed by then."""
    with open_links(blocks, notes, deadline) as links, open_relations(blocks, deadline) as relations:
        yield Graph(relations, links, at)
