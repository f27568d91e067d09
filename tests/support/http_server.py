"""A real `agent-memory serve`, and a plain client for it."""

import contextlib
import http.client
import json
import os
import re
import socket
import subprocess
import tempfile
from urllib.parse import urlencode

from support import COMMAND

TOKEN = "a-token-for-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    def __init__(self, process):
        self.process, self.greeting = process, process.stdout.readline()
        self.port = int(re.search(r":(\d+) until", self.greeting)[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def send(self, method, path, data=None, **headers):
        """Returns the response, with its body in `text`. A header that is None is left out."""
        headers = {"Authorization": f"Bearer {TOKEN}"} | {key.replace("_", "-"): each for key, each in headers.items()}
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, path, data, {key: each for key, each in headers.items() if each})
            response = connection.getresponse()
            response.text = response.read().decode()
        assert "Traceback" not in response.text
        return response

    def post(self, path, body, expect=200, headers=None, **query):
        response = self.send("POST", f"{path}?{urlencode(query)}", json.dumps(body), **(headers or {}))
        assert response.status == expect, response.text
        return json.loads(response.text)

    def call(self, name, /, **arguments):
        return self.post(f"/api/tools/{name}", arguments)


@contextlib.contextmanager
def serving(*arguments, command="serve", port=0, cwd=None, **variables):
    environment = os.environ | {"AGENT_MEMORY_TOKEN": TOKEN} | variables
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            [*COMMAND, command, *([] if port is None else ["--port", str(port)]), *arguments],
            stdout=subprocess.PIPE,
            stderr=errors,
            encoding="utf-8",
            env=environment,
            cwd=cwd,
        ) as process,
    ):
        try:
            yield Server(process)
        finally:
            process.terminate()
            process.wait(30)
            errors.seek(0)
            assert "Traceback" not in (said := errors.read().decode()), said
