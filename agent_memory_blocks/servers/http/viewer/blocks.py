"""The Blocks page."""

from __future__ import annotations

from agent_memory_blocks.operations.drafts import Conflict
from agent_memory_blocks.operations.editing import DELETION, BlockDraft, save_block
from agent_memory_blocks.records.block import DEFAULT_LIMIT, DEFAULTS, Block
from agent_memory_blocks.records.markdown import facts, lapse
from agent_memory_blocks.servers.http.routing import JsonResponse, RequestedStore
from agent_memory_blocks.servers.http.viewer.common import Json, UserAction, as_json, conflict_response, new_router
from agent_memory_blocks.tools.blocks import BlockInfo, BlockName, block_warnings

router = new_router()


class Saving(BlockName):
    opened: BlockDraft | None
    edited: BlockDraft


def _block_json(block: Block) -> Json:
    return as_json(BlockInfo(**BlockInfo.fields_of(block))) | {
        "name": block.name,
        "draft": as_json(BlockDraft.of(block)),
        "hasFile": block.data is not None,
        "isDefault": block.label in DEFAULTS[block.scope],
        "lapsedLines": sorted(lapse.lapsed_lines(block.redacted_value)),
        "warnings": list(map(str, block.warnings)),
    }


@router.get("/blocks")
def blocks(store: RequestedStore) -> Json:
    readable, broken = store.blocks.scan("all")
    problems = [file.message for file in broken]
    return {"blocks": list(map(_block_json, readable)), "problems": problems, "defaultLimit": DEFAULT_LIMIT}


@router.get("/blocks/facts")
def block_facts(store: RequestedStore, name: str) -> Json:
    """The facts that hold now, from which the user picks one to share."""
    value = store.blocks.find(name, None).current_value
    return {"facts": [facts.strip_prefix(fact.text) for fact in facts.top_level(value)]}


@router.post("/blocks/save", response_model=None)
def save(action: UserAction, saving: Saving) -> Json | JsonResponse:
    try:
        change = save_block(action.store, saving.scope, saving.label, saving.opened, saving.edited)
    except Conflict as conflict:
        return conflict_response(conflict)
    block = change.after
    warnings = [*change.warnings, *block_warnings([block], [])]
    return action.done(f"Saved {block.name}.", warnings)


@router.post("/blocks/delete")
def delete(action: UserAction, block: BlockName) -> Json:
    change = action.store.writer.apply(action.store.blocks.find(block.label, block.scope), DELETION)
    return action.done(f"Deleted {block.name}.", change.warnings)
