"""All of the viewer's routes in one router."""

from __future__ import annotations

import importlib

from fastapi import APIRouter

# The modules of this package that have a `router`.
_MODULES = (
    "blocks",
    "cost",
    "health",
    "history",
    "inbox",
    "journal",
    "maintenance",
    "note_list",
    "notes",
    "overview",
    "relations",
    "rules",
    "search",
    "sessions",
    "team",
)

router = APIRouter(prefix="/api/view", include_in_schema=False)
for _name in _MODULES:
    router.include_router(importlib.import_module(f"{__package__}.{_name}").router)
