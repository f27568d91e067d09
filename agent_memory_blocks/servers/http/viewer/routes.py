"""All of the viewer's routes in one router."""

from __future__ import annotations

from fastapi import APIRouter

from agent_memory_blocks.servers.http.viewer import (
    blocks,
    cost,
    health,
    history,
    inbox,
    journal,
    maintenance,
    note_list,
    notes,
    overview,
    relations,
    rules,
    search,
    sessions,
    team,
)

router = APIRouter(prefix="/api/view", include_in_schema=False)
for _module in (
    blocks,
    cost,
    health,
    history,
    inbox,
    journal,
    maintenance,
    note_list,
    notes,
    overview,
    relations,
    rules,
    search,
    sessions,
    team,
):
    router.include_router(_module.router)
