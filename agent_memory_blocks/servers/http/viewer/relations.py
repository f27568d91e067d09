"""The Relations page."""

from __future__ import annotations

import itertools
import time

from pydantic import AwareDatetime

from agent_memory_blocks.base.paths import RELATIONS_FOLDER
from agent_memory_blocks.relations.graph import open_graph
from agent_memory_blocks.relations.relation import moment, name_key
from agent_memory_blocks.servers.http.routing import RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, PageNumber, as_json, new_router, paging
from agent_memory_blocks.tools.relations import RelationInfo

router = new_router()
_HOPS = 2
_MAX_AROUND = 1_000
_MAX_PROBLEMS = 3


@router.get("/relations")
def relations(store: RequestedStore, start: str = "", as_of: AwareDatetime | None = None, page: PageNumber = 1) -> Json:
    """The relations that hold at a time, which is now by default. With `start`, only those around that name."""
    at = moment(as_of.timestamp() if as_of else time.time())
    with open_graph(store.blocks, store.notes, at) as graph:
        if start := start.replace("\0", "").strip():
            lines = [step.line for step in itertools.islice(graph.walk(start, _HOPS), _MAX_AROUND)]
            part, pager = paging(len(lines), page)
            lines = lines[part]
        else:
            part, pager = paging(graph.relations.count(at), page)
            lines = graph.relations.all_holding(at, part.start, pager["size"])
        items = [
            as_json(RelationInfo.of(line))
            | {"from": name_key(line.written.subject), "to": name_key(line.written.object)}
            | {"isLink": line.path.parent.name != RELATIONS_FOLDER}
            for line in lines
        ]
        return pager | {
            "items": items,
            "start": name_key(start),
            "isCut": bool(start) and pager["total"] == _MAX_AROUND,
            "similar": graph.names_like(start) if start and not lines else [],
            "warnings": list(map(str, graph.relations.problems()[:_MAX_PROBLEMS])),
        }
