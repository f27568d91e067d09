"""Every check of `doctor`: those of the store, the hosts, sync, the hub and the server."""

from __future__ import annotations

from agent_memory_blocks.base.checks import Check
from agent_memory_blocks.doctor import examine
from agent_memory_blocks.install import registry as installers
from agent_memory_blocks.operations.hub.status import hub_checks
from agent_memory_blocks.service.protocol import Service
from agent_memory_blocks.store import Store
from agent_memory_blocks.sync.run import Syncer


def check_everything(store: Store, service: Service) -> list[Check]:
    others = [Syncer(store).checks, lambda: hub_checks(store), lambda: service.checks(store)]
    checks = examine(store, [*installers.all_checks(store), *others])
    # The server's check comes first, because it explains that the other checks are about a local store that is unused.
    return sorted(checks, key=lambda check: check.name != "server")
