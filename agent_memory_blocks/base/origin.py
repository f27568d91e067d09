"""Who is making a change."""

from __future__ import annotations

from typing import NamedTuple


class Origin(NamedTuple):
    """The interface, agent, model and session that a change comes from. A field is None if it is not known."""

    surface: str = "python"
    agent: str | None = None
    model: str | None = None
    provider: str | None = None
    session: str | None = None
    conversation: str | None = None
    """The key of the conversation, which also tells a subagent from its session."""

    @property
    def who(self) -> str:
        """The origin as one line for the history: the surface, then the agent, model and session in brackets."""
        known = ", ".join(filter(None, (self.agent, self.model, self.session)))
        return f"{self.surface} ({known})" if known else self.surface
