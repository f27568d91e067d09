"""Exchange JSON with a server that the user has configured, without following redirects to any other."""

from __future__ import annotations

import contextlib
import email.utils
import http.client
import ipaddress
import json
import random
import re
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Mapping
from email.message import Message
from typing import Any

from agent_memory_blocks import __version__
from agent_memory_blocks.base.paths import APP
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.text import quoted, without_escape_codes

_MAX_RESPONSE_BYTES = 32_000_000
_MAX_MESSAGE_CHARS = 300
_MAX_RETRIES = 8
_FIRST_PAUSE_SECONDS = 0.5
# Firewalls in front of some services turn away the user agent of Python's own client.
_HEADERS = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": f"{APP}/{__version__}"}


def _seconds_to_wait(headers: Message) -> float | None:
    """What Retry-After asks for. It is a number of seconds, or a date, which is read by the server's own clock."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]+)?", value):
        return float(value)
    end, now = (email.utils.parsedate_tz(text) for text in (value, headers.get("Date", "")))
    with contextlib.suppress(ValueError, OverflowError):
        if end:
            return max(0, email.utils.mktime_tz(end) - (email.utils.mktime_tz(now) if now else time.time()))
    return None


def _message_in(value: object) -> str:
    """The message in an error's JSON. OpenAI nests it in `error`, Ollama does not, and others have other keys."""
    if isinstance(value, dict):
        return next(filter(None, (_message_in(value.get(key)) for key in ("message", "error", "detail", "msg"))), "")
    if isinstance(value, list) and value:
        return _message_in(value[0])
    return value if isinstance(value, str) else ""


class BadStatus(Exception):
    """The server answered with an error or a redirect. `body` is the start of its response."""

    def __init__(self, status: int, body: bytes, retry_after: float | None, key: str) -> None:
        super().__init__(f"status {status}")
        self.status, self.body, self.retry_after = status, body, retry_after
        self._key = key

    @property
    def is_temporary(self) -> bool:
        """Whether the server is only busy. OpenAI also answers 429 when the account has no credit."""
        return self.status in (429, 503) and b"insufficient_quota" not in self.body

    @property
    def with_message(self) -> str:
        """The status, and what the server said, without our key or any other secret."""
        text = self.body.decode("utf-8", "replace").strip()
        with contextlib.suppress(ValueError, RecursionError):
            text = _message_in(json.loads(text))
        if text.startswith("<"):
            text = "".join(re.findall(r"(?i)<title>([^<]*)", text)[:1])
        if self._key:
            text = text.replace(self._key, "[hidden]")
        text = "".join(char if char.isprintable() else " " for char in without_escape_codes(text)).strip()
        return f"{self} ({quoted(Secrets(()).hide(text), _MAX_MESSAGE_CHARS)})" if text else str(self)


class Retries:
    """The pauses between the attempts at one request. They all end within `seconds` from now."""

    def __init__(self, seconds: float, cancelled: threading.Event | None = None) -> None:
        self._deadline = time.monotonic() + seconds
        self._cancelled = cancelled or threading.Event()
        self._count = 0

    def wait(self, seconds: float | None = None) -> bool:
        """Pause, by default twice as long as the last time. Returns whether to try again."""
        if seconds is None:
            seconds = _FIRST_PAUSE_SECONDS * 2**self._count * random.uniform(0.75, 1)
        self._count += 1
        has_time = self._count <= _MAX_RETRIES and time.monotonic() + seconds < self._deadline
        return has_time and not self._cancelled.wait(seconds)


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Refuses redirects, so that the API key and the user's text go only to the configured address."""

    def redirect_request(self, *_: Any, **__: Any) -> None:
        return None


def is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _send(request: urllib.request.Request, key: str, seconds: float) -> Any:
    is_local = is_loopback(urllib.parse.urlsplit(request.full_url).hostname or "")
    opener = urllib.request.build_opener(_NoRedirects, urllib.request.ProxyHandler({} if is_local else None))
    deadline = time.monotonic() + seconds
    data = bytearray()
    try:
        with opener.open(request, timeout=seconds) as response:
            # The socket's timeout applies to each read, so without a deadline a reply could trickle in forever.
            while chunk := response.read1(1 << 20):
                data += chunk
                if time.monotonic() > deadline or len(data) > _MAX_RESPONSE_BYTES:
                    raise TimeoutError
        return json.loads(data)
    except urllib.error.HTTPError as error:
        body = b""
        with error, contextlib.suppress(OSError, http.client.HTTPException):
            body = error.read(10_000)
        raise BadStatus(error.code, body, _seconds_to_wait(error.headers), key) from None
    except http.client.HTTPException as error:
        raise ConnectionError from error
    except RecursionError:
        raise ValueError("nested too deeply") from None


def request_json(
    url: str,
    value: object,
    key: str | None,
    seconds: float,
    extra_headers: Mapping[str, str] | None = None,
    *,
    method: str = "POST",
    retries: Retries | None = None,
    on_busy: Callable[[BadStatus], None] | None = None,
) -> Any:
    """Send any `value` with `key` as the bearer token, and return the parsed response. `retries` are for a busy server.

    Raises BadStatus for an error status, OSError if there is no answer within `seconds`, and ValueError if the answer
    is not JSON. The OSError is a TimeoutError if the server did take the request.
    """
    key = (key or "").strip()
    headers = {**_HEADERS, **({"Authorization": f"Bearer {key}"} if key else {}), **(extra_headers or {})}
    data = None if value is None else json.dumps(value).encode()
    while True:
        try:
            return _send(urllib.request.Request(url, data, headers, method=method), key, seconds)
        except BadStatus as error:
            if on_busy and error.is_temporary:
                on_busy(error)
            if not (retries and error.is_temporary and retries.wait(error.retry_after)):
                raise
