"""Choose between this machine's store and a server. Hooks load this module, so it imports only the chosen service."""

from __future__ import annotations

from agent_memory_blocks.base.paths import server_url

TYPE_CHECKING = False
if TYPE_CHECKING:
    from agent_memory_blocks.service.protocol import Service


def open_service() -> Service:
    """`Remote` if `AGENT_MEMORY_URL` is set, and otherwise `Local`."""
    if url := server_url():
        from agent_memory_blocks.service.remote import Remote

        return Remote(url)
    from agent_memory_blocks.service.local import Local

    return Local()
