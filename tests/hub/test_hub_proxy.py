"""Plain HTTP is allowed to this machine only, so such a request must not leave it through a proxy."""

import socket
import sys

import pytest

from agent_memory_blocks.hub.connection import Connection, Unreachable, checked_url
from agent_memory_blocks.hub.messages import Log


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS has only one loopback address")
def test_a_token_for_any_loopback_address_goes_past_the_proxy(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as proxy, socket.create_server(("127.0.0.2", 0)) as hub:
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        url = checked_url(f"http://127.0.0.2:{hub.getsockname()[1]}", allow_http=False)
        with pytest.raises(Unreachable):
            Connection(url, "team", "a-token", seconds=0.2).ask("spaces/team/log", Log)
        hub.settimeout(1)
        with hub.accept()[0] as request:
            assert b"Bearer a-token" in request.recv(4096)
