"""The security checks that every request must pass, and the security headers of every response."""

from __future__ import annotations

import hmac
import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agent_memory_blocks.base import limits

_SECURITY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
    " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def json_error(status: int, message: str, **more: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    return JSONResponse({"error": message.encode("utf-8", "replace").decode(), **more}, status, headers)


def _too_large() -> JSONResponse:
    return json_error(413, f"The body is larger than {limits.REQUEST_BYTES:,} bytes. Send less.", code="too_large")


class BasicGuard:
    """ASGI middleware that checks a request's size before `app` sees it, and adds the security headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    def _check_request(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        """The error response for a request that is rejected, or None if it may go on."""
        return _too_large() if int(headers.get("content-length", 0)) > limits.REQUEST_BYTES else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                response_headers = MutableHeaders(scope=message)
                response_headers.update(_SECURITY_HEADERS)
                response_headers.setdefault("Cache-Control", "no-store")
            await send(message)

        rejection = self._check_request(scope, Headers(scope=scope))
        # The body is read here to enforce the size limit, because a chunked body has no Content-Length.
        body = bytearray()
        has_more = True
        while has_more and rejection is None:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            has_more = message.get("more_body", False)
            if len(body) > limits.REQUEST_BYTES:
                rejection = _too_large()
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay_body() -> Message:
            return unread.pop() if unread else await receive()

        await (rejection or self._app)(scope, replay_body, send_with_headers)


class Guard(BasicGuard):
    """It also checks a request's Host, Origin and token."""

    def __init__(self, app: ASGIApp, token: str, names: Collection[str], *, is_loopback: bool) -> None:
        super().__init__(app)
        self._token = token.encode()
        self._is_loopback = is_loopback
        self._names = {"localhost", *(name.lower() for name in names)}

    def _is_allowed_host(self, host: str) -> bool:
        """Whether the Host header is one of our names or an IP address, which must be loopback on a loopback server.

        This stops DNS rebinding. Another site can point its own name at this machine, but its pages cannot be served
        from our IP address.
        """
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name).is_loopback or not self._is_loopback
        except ValueError:
            return False

    def _check_request(self, scope: Scope, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if not self._is_allowed_host(host):
            return json_error(403, "This server does not accept that host name. Start it with --allow-host <name>.")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return json_error(403, "Requests from other sites' pages are not accepted.")
        # The viewer's static files need no token, because they hold no user data.
        is_page = scope["method"] in ("GET", "HEAD") and (scope["path"] == "/" or scope["path"].startswith("/static/"))
        if not is_page and not (
            scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self._token)
        ):
            return json_error(401, "The token is missing or wrong. Send `Authorization: Bearer <AGENT_MEMORY_TOKEN>`.")
        return super()._check_request(scope, headers)
