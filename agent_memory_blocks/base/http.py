"""Send JSON to a server that the user has named, and to no other."""

from __future__ import annotations

import http.client
import json
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Mapping
from typing import Any

_MOST_BYTES = 32_000_000


class BadStatus(Exception):
    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"status {status}")
        self.status, self.body = status, body


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """The key and the text go only where the settings say."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def post_json(url: str, value: object, key: str | None, seconds: float, more: Mapping[str, str] | None = None) -> Any:
    """Raises BadStatus; OSError when there is no answer in time; ValueError when the answer is not JSON."""
    headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {key.strip()}"} if key else {})
    headers |= more or {}
    is_local = urllib.parse.urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
    opener = urllib.request.build_opener(_NoRedirects, urllib.request.ProxyHandler({} if is_local else None))
    deadline, data = time.monotonic() + seconds, bytearray()
    try:
        with opener.open(urllib.request.Request(url, json.dumps(value).encode(), headers), timeout=seconds) as response:
            # The socket's time-out alone would let a reply trickle in for ever.
            while piece := response.read1(1 << 20):
                data += piece
                if time.monotonic() > deadline or len(data) > _MOST_BYTES:
                    raise TimeoutError
        return json.loads(data)
    except urllib.error.HTTPError as error:
        raise BadStatus(error.code, error.read(10_000)) from None
    except http.client.HTTPException as error:
        raise ConnectionError from error
    except RecursionError:
        raise ValueError("nested too deeply") from None
