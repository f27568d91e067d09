"""A scripted language model on loopback, speaking OpenAI's chat completions.

A request that offers tools is a turn, and takes the next step of the script. The rest get a fixed reply.
"""

import json
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Say:
    text: str
    tokens: int = 100
    """The input size that is reported. A large one provokes compaction."""


@dataclass
class Call:
    name: str
    args: dict = field(default_factory=dict)
    tokens: int = 100


def _events(step, number):
    if isinstance(step, Call):
        function = {"name": step.name, "arguments": json.dumps(step.args)}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        delta, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    else:
        delta, finish = {"role": "assistant", "content": step.text}, "stop"
    head = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 5, "total_tokens": step.tokens + 5}
    yield json.dumps({**head, "choices": [{"index": 0, "delta": delta}]})
    yield json.dumps({**head, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage})
    yield "[DONE]"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = self.server.next_step(request)
        data = "".join(f"data: {event}\n\n" for event in _events(step, self.server.served)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.served = f"http://127.0.0.1:{self.server_port}", 0
        self.script()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, *steps):
        """A step is a Say, a Call, or a function that returns one. Earlier requests are forgotten."""
        self._steps, self.requests, self.turns = deque(steps), [], []

    def next_step(self, request):
        self.served += 1
        self.requests.append(request)
        if not request.get("tools"):
            return Say("A side reply.")
        self.turns.append(request)
        step = self._steps.popleft() if self._steps else Say("Done.")
        return step() if callable(step) else step
