"""The HTTP client for the server that `AGENT_MEMORY_URL` names."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.error import URLError
from urllib.parse import quote, urlencode

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.http import BadStatus, request_json

PROJECT_HEADER = "X-Agent-Memory-Project"
"""The request header that lists the ids of the client's project."""


class ServerUnavailable(Refused):
    """The server did not answer, or did not let us in. The same request may work later."""


class Client:
    """Sends requests to one server, on behalf of one project."""

    def __init__(self, url: str, project_ids: Sequence[str]) -> None:
        self.url = url.strip().rstrip("/")
        self._project_header = " ".join(quote(project_id, safe="/:") for project_id in project_ids)

    def post(self, path: str, body: object, timeout: float, **query: object) -> Any:
        """Post `body` as JSON, and return the parsed answer. Empty values are left out of the query string.

        Raises ServerUnavailable if the same request may work later, and another Refused if the request is at fault.
        """
        address = f"{self.url}{path}?{urlencode({key: value for key, value in query.items() if value})}"
        if not self.url.startswith(("http://", "https://")) or "@" in self.url:
            raise ServerUnavailable(
                "AGENT_MEMORY_URL should be like http://127.0.0.1:7433, with the token in AGENT_MEMORY_TOKEN."
            )
        try:
            return request_json(
                address, body, os.environ.get("AGENT_MEMORY_TOKEN"), timeout, {PROJECT_HEADER: self._project_header}
            )
        except BadStatus as error:
            message = f"It answered with {error}."
            with contextlib.suppress(ValueError, TypeError, KeyError):
                message = str(json.loads(error.body)["error"])
            if error.status == 400:
                raise BadArguments(message) from None
            if error.status in (413, 422):  # the request is too large, or the server's store refused it
                raise Refused(message) from None
            raise ServerUnavailable(f"The memory server {self.url} (AGENT_MEMORY_URL) refused: {message}") from None
        except (OSError, ValueError) as error:
            # urllib raises URLError only for a failure before the request was sent.
            caveat = "" if isinstance(error, URLError) else " A write may or may not have been made."
            raise ServerUnavailable(
                f"The memory server {self.url} did not answer. Start `agent-memory serve` there, or unset"
                f" AGENT_MEMORY_URL.{caveat}"
            ) from None
