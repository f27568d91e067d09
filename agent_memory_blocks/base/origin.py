"""Who is making a change."""

from __future__ import annotations

from typing import NamedTuple


class Origin(NamedTuple):
    """Each part is None where it is not known."""

    surface: str = "python"
    agent: str | None = None
    model: str | None = None
    provider: str | None = None
    session: str | None = None

    @property
    def who(self) -> str:
        known = ", ".join(filter(None, (self.agent, self.model, self.session)))
        return f"{self.surface} ({known})" if known else self.surface
