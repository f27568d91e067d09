"""The refusals of a hub, each with its HTTP status and the code that clients go by."""

from __future__ import annotations

from agent_memory_blocks.base.errors import BadArguments, Refused


class Unauthorized(Refused):
    """The token is missing, unknown or revoked."""


class Forbidden(Refused):
    """The user's role does not allow it. A space that does not exist is refused alike."""


class NotFound(Refused):
    """There is no such route, file, version or user."""


class Restored(Refused):
    """The client has seen a change that the database lacks."""


class RateLimited(Refused):
    """The token has made too many requests in this minute."""


class DatabaseDown(Refused):
    """The database cannot be used just now."""


# The first class that matches decides.
STATUSES: dict[type[Exception], tuple[int, str]] = {
    BadArguments: (400, "invalid"),
    Unauthorized: (401, "unauthorized"),
    Forbidden: (403, "forbidden"),
    NotFound: (404, "not_found"),
    Restored: (409, "restored"),
    RateLimited: (429, "rate_limited"),
    DatabaseDown: (503, "unavailable"),
    Refused: (422, "refused"),
    Exception: (500, "fault"),
}
