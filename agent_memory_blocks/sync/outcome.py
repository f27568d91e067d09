"""What a sync did."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Outcome:
    """What a sync did, over all of its rounds. Files are named by their paths in the remote."""

    received: list[str] = field(default_factory=list)
    sent: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    """The paths in `received` and `sent` that were deletions."""
    removed_facts: dict[str, int] = field(default_factory=dict)
    conflicts: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    """The warnings that are kept with the conflicts, so that the user also learns them from an unattended sync."""
    warnings: list[str] = field(default_factory=list)
    purges: int = 0

    def add(self, other: Outcome) -> None:
        for name, value in vars(other).items():
            own = getattr(self, name)
            setattr(self, name, own | value if isinstance(value, dict) else own + value)
