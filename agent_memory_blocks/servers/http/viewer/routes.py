"""All of the viewer's routes in one router."""

from __future__ import annotations

from fastapi import APIRouter

from agent_memory_blocks.servers.http.viewer import (
    blocks,
    health,
    history,
    inbox,
    journal,
    maintenance,
    notes,
    overview,
    relations,
    search,
    sessions,
    team,
)

router = APIRouter(prefix="/api/view", include_in_schema=False)
for _page in (overview, search, blocks, history, notes, journal, inbox, sessions, team, relations, health, maintenance):
    router.include_router(_page.router)
