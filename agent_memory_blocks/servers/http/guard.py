"""What every request has to pass, and what every response carries."""

from __future__ import annotations

import hmac
import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_memory_blocks.base import limits

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_TOO_LARGE = f"The body is larger than {limits.REQUEST_BYTES:,} bytes. Send less."


def failure(status: int, message: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse({"error": message.encode("utf-8", "replace").decode()}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, token: str, names: Collection[str], *, is_loopback: bool) -> None:
        self._app, self._token, self._is_loopback = app, token.encode(), is_loopback
        self._names = {"localhost", *(name.lower() for name in names)}

    def _is_ours(self, host: str) -> bool:
        """A page elsewhere can point its own name at this machine, but it cannot be served from our address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name).is_loopback or not self._is_loopback
        except ValueError:
            return False

    def _objection(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        host, (scheme, _, token) = headers.get("host", ""), headers.get("authorization", "").partition(" ")
        if not self._is_ours(host):
            return failure(403, "This server does not go by that name. Start it with --allow-host <name>.")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return failure(403, "Requests from other sites' pages are not taken.")
        # The viewer's own files hold nothing of the user's.
        is_page = scope["method"] in ("GET", "HEAD") and (scope["path"] == "/" or scope["path"].startswith("/static/"))
        if not is_page and not (
            scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token)
        ):
            return failure(401, "The token is missing or wrong. Send `Authorization: Bearer <AGENT_MEMORY_TOKEN>`.")
        return failure(413, _TOO_LARGE) if int(headers.get("content-length", 0)) > limits.REQUEST_BYTES else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection, body, has_more = self._objection(scope, Headers(scope=scope)), bytearray(), True
        # Read here, since a body in chunks does not say how long it is.
        while has_more and objection is None:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            has_more = message.get("more_body", False)
            objection = failure(413, _TOO_LARGE) if len(body) > limits.REQUEST_BYTES else None
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        await (objection or self._app)(scope, again, marked)
