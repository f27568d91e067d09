"""Post JSON to a server that the user has configured, without following redirects to any other."""

from __future__ import annotations

import http.client
import json
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Mapping
from typing import Any

_MAX_RESPONSE_BYTES = 32_000_000


class BadStatus(Exception):
    """The server answered with an error or a redirect. `body` is the start of its response."""

    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"status {status}")
        self.status, self.body = status, body


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Refuses redirects, so that the API key and the user's text go only to the configured address."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def post_json(
    url: str, value: object, key: str | None, seconds: float, extra_headers: Mapping[str, str] | None = None
) -> Any:
    """Post `value` with `key` as the bearer token, and return the parsed response.

    Raises BadStatus for an error status, OSError if there is no answer within `seconds`, and ValueError if the answer
    is not JSON.
    """
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key.strip()}"} if key else {})
    headers |= extra_headers or {}
    is_local = urllib.parse.urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    opener = urllib.request.build_opener(_NoRedirects, urllib.request.ProxyHandler({} if is_local else None))
    deadline = time.monotonic() + seconds
    data = bytearray()
    try:
        with opener.open(urllib.request.Request(url, json.dumps(value).encode(), headers), timeout=seconds) as response:
            # The socket's timeout applies to each read, so without a deadline a reply could trickle in forever.
            while chunk := response.read1(1 << 20):
                data += chunk
                if time.monotonic() > deadline or len(data) > _MAX_RESPONSE_BYTES:
                    raise TimeoutError
        return json.loads(data)
    except urllib.error.HTTPError as error:
        raise BadStatus(error.code, error.read(10_000)) from None
    except http.client.HTTPException as error:
        raise ConnectionError from error
    except RecursionError:
        raise ValueError("nested too deeply") from None
