"""A scripted language model on loopback, speaking each host's wire format.

A request that offers tools is a turn, and takes the next step of the script. The rest get a fixed reply.
"""

import json
import re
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
    namespace: str | None = None
    """For Codex."""


def _chat(step, number):
    if isinstance(step, Call):
        function = {"name": step.name, "arguments": json.dumps(step.args)}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        delta, finish = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    else:
        delta, finish = {"role": "assistant", "content": step.text}, "stop"
    head = {"id": "chat_1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    usage = {"prompt_tokens": step.tokens, "completion_tokens": 5, "total_tokens": step.tokens + 5}
    yield {**head, "choices": [{"index": 0, "delta": delta}]}
    yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage}
    yield "[DONE]"


def _messages(step, number):
    if isinstance(step, Call):
        block, stop = {"type": "tool_use", "id": f"toolu_{number}", "name": step.name, "input": {}}, "tool_use"
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.args)}
    else:
        block, stop, delta = {"type": "text", "text": ""}, "end_turn", {"type": "text_delta", "text": step.text}
    usage = {"input_tokens": step.tokens, "output_tokens": 5}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": message | {"stop_reason": None, "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}
    yield {"type": "message_stop"}


def _responses(step, number):
    if isinstance(step, Call):
        item = {"type": "function_call", "call_id": f"call_{number}", "name": step.name}
        item |= {"arguments": json.dumps(step.args)} | ({"namespace": step.namespace} if step.namespace else {})
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": step.text}]}
    usage = {"input_tokens": step.tokens, "output_tokens": 5, "total_tokens": step.tokens + 5}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item | {"id": f"item_{number}"}}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}}


def _gemini(step, number):
    part = {"functionCall": {"name": step.name, "args": step.args}} if isinstance(step, Call) else {"text": step.text}
    yield {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": step.tokens, "candidatesTokenCount": 5, "totalTokenCount": step.tokens},
    }


def _whole_chat(step, number):
    first, last, _ = _chat(step, number)
    choice = last["choices"][0] | {"message": first["choices"][0]["delta"]}
    return last | {"object": "chat.completion", "choices": [choice]}


def _whole_message(step, number):
    start, block, _, _, end, _ = _messages(step, number)
    content = block["content_block"] | ({"input": step.args} if isinstance(step, Call) else {"text": step.text})
    return start["message"] | end["delta"] | {"content": [content]}


def _whole_response(step, number):
    _, item, end = _responses(step, number)
    return end["response"] | {"object": "response", "output": [item["item"]]}


WHOLE_REPLIES = {"completions": _whole_chat, "messages": _whole_message, "responses": _whole_response}
STREAMS = {"completions": _chat, "messages": _messages, "responses": _responses, "streamGenerateContent": _gemini}


def _sent(event):
    name = f"event: {event['type']}\n" if isinstance(event, dict) and "type" in event else ""
    return f"{name}data: {event if isinstance(event, str) else json.dumps(event)}\n\n"


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        route, kind = re.split("[/:]", self.path.partition("?")[0])[-1], "application/json"
        if route in WHOLE_REPLIES and not request.get("stream"):
            text = json.dumps(WHOLE_REPLIES[route](self.server.next_step(request), self.server.served))
        elif route in STREAMS:
            events = STREAMS[route](self.server.next_step(request), self.server.served)
            text, kind = "".join(map(_sent, events)), "text/event-stream"
        elif route == "generateContent":
            text = json.dumps(next(_gemini(self.server.next_step(request), 0)))
        else:
            text = json.dumps({"input_tokens": 100, "totalTokens": 100})
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.served = f"http://127.0.0.1:{self.server_port}", 0
        self.side_reply, self.side_tokens = "A side reply.", Say.tokens
        self.script()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def script(self, *steps):
        """A step is a Say, a Call, or a function that returns one. Earlier requests are forgotten."""
        self._steps, self.requests, self.turns = deque(steps), [], []

    def next_step(self, request):
        self.served += 1
        self.requests.append(request)
        if not request.get("tools"):
            return Say(self.side_reply, self.side_tokens)
        self.turns.append(request)
        step = self._steps.popleft() if self._steps else Say("Done.")
        return step() if callable(step) else step
