"""What the installer and `doctor` need from a host."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.upkeep.doctor import Check


def our_command(*arguments: str) -> list[str]:
    # -P and -E: neither the project's files nor its PYTHONPATH may stand in for our modules.
    return [sys.executable, "-P", "-E", "-m", "agent_memory_blocks", *arguments]


class Host(ABC):
    def __init__(self, paths: Paths) -> None:
        self.paths = paths

    @abstractmethod
    def is_present(self) -> bool:
        """Whether the user seems to have this host."""

    @abstractmethod
    def install(self) -> list[str]:
        """Returns what to tell the user. Running it again changes nothing."""

    @abstractmethod
    def uninstall(self) -> list[str]:
        """Removes what `install` wrote, and no memories."""

    @abstractmethod
    def checks(self) -> Iterator[Check]: ...
