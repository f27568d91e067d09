"""Serve the viewer's page, scripts and styles.

Their addresses have a hash of their content, so a browser keeps them, and a reload asks only for the page.
"""

from __future__ import annotations

import functools
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.servers.http.guard import json_error

_FOLDER = Path(__file__).with_name("static")
# `mimetypes` is not used, because on Windows it may report a script as plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@functools.cache
def _files() -> dict[str, bytes]:
    paths = sorted(path for path in _FOLDER.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {path.relative_to(_FOLDER).as_posix(): path.read_bytes() for path in paths}


@functools.cache
def _version() -> str:
    return short_hash(repr(_files()))


async def page(request: Request) -> Response:
    text = (_FOLDER / "index.html").read_text(encoding="utf-8")
    return HTMLResponse(text.replace('"static/', f'"static/{_version()}/'))


async def file(request: Request) -> Response:
    # The name is looked up and not joined to the folder's path, so it cannot lead out of the folder.
    name = request.path_params["name"]
    if name not in _files():
        return json_error(404, "There is no such file.")
    # A page that was loaded before an upgrade asks for its own version.
    headers = {"Cache-Control": "max-age=31536000, immutable"} if request.path_params["version"] == _version() else {}
    return Response(_files()[name], headers=headers, media_type=_MEDIA_TYPES[Path(name).suffix])
