"""The server that `AGENT_MEMORY_URL` names, as a client sees it."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Sequence
from typing import Any
from urllib.error import URLError
from urllib.parse import quote, urlencode

from agent_memory_blocks.base.errors import BadArguments, Refused
from agent_memory_blocks.base.http import BadStatus, post_json

PROJECT_HEADER = "X-Agent-Memory-Project"
_OUR_FAULT = (400, 413, 422)


class ServerUnavailable(Refused):
    """The server is not there, or does not let us in. The same request may work later."""


class Client:
    def __init__(self, url: str, project_ids: Sequence[str]) -> None:
        self.url, self._project = url.strip().rstrip("/"), " ".join(quote(each, safe="/:") for each in project_ids)

    def post(self, path: str, body: object, seconds: float, **query: object) -> Any:
        """Raises Refused, and Down."""
        address = f"{self.url}{path}?{urlencode({key: value for key, value in query.items() if value})}"
        if not self.url.startswith(("http://", "https://")) or "@" in self.url:
            raise ServerUnavailable(
                "AGENT_MEMORY_URL should be like http://127.0.0.1:7433, with the token in AGENT_MEMORY_TOKEN."
            )
        try:
            return post_json(
                address, body, os.environ.get("AGENT_MEMORY_TOKEN"), seconds, {PROJECT_HEADER: self._project}
            )
        except BadStatus as error:
            said = f"It answered with {error}."
            with contextlib.suppress(ValueError, TypeError, KeyError):
                said = str(json.loads(error.body)["error"])
            if error.status in _OUR_FAULT:
                raise (Refused if error.status in (413, 422) else BadArguments)(said) from None
            raise ServerUnavailable(f"The memory server {self.url} (AGENT_MEMORY_URL) refused: {said}") from None
        except (OSError, ValueError) as error:
            # urllib wraps what goes wrong before the request is out.
            doubt = "" if isinstance(error, URLError) else " A write may or may not have been made."
            raise ServerUnavailable(
                f"The memory server {self.url} did not answer. Start `agent-memory serve` there, or unset"
                f" AGENT_MEMORY_URL.{doubt}"
            ) from None
