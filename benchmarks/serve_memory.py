"""The memory of `agent-memory serve` under a steady mix of every kind of request. Linux only."""

import argparse
import http.client
import itertools
import json
import os
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import linear_regression
from urllib.parse import urlencode

from corpus import QUERIES, entry
from http_load import BLOCKS, resident, serving

CLIENTS, SAMPLES, TURNS = 8, 30, 3
VIEWS = ("blocks", "history", "search", "sessions", "seen", "projects")


class Client:
    """An agent on another machine, which holds one short session after another, and its user at the viewer."""

    def __init__(self, number, port, token, pause, end):
        self.number, self.port, self.token, self.pause, self.end = number, port, token, pause, end
        self.chance, self.statuses = random.Random(number), Counter()
        self.due = time.monotonic() + self.chance.random() * pause

    def send(self, path, body=None):
        time.sleep(max(0, self.due - time.monotonic()))
        self.due += self.pause
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        headers["Accept"] = "application/json, text/event-stream"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("GET" if body is None else "POST", path, body and json.dumps(body), headers)
        response = connection.getresponse()
        response.read()
        connection.close()
        self.statuses[response.status] += 1

    def text(self, sentences=1):
        return " ".join(entry(self.chance.randrange(10**9))[1] for _ in range(sentences))

    def question(self):
        return f"{self.chance.choice(QUERIES)} {self.text().split()[0]}"

    def tool(self, name, **arguments):
        """Every other call goes over MCP."""
        if self.chance.random() < 0.5:
            return f"/api/tools/{name}", arguments
        return "/mcp", {
            "jsonrpc": "2.0",
            "id": 1,
            "method": "tools/call",
            "params": {"name": name, "arguments": arguments},
        }

    def session(self, name):
        def hook(event, **fields):
            return "/api/hooks/claude-code", {"hook_event_name": event, "session_id": name, "cwd": "/app", **fields}

        block = self.chance.choice(BLOCKS)
        yield hook("SessionStart", source="startup")
        for turn in range(TURNS):
            call = {"tool_name": "Bash", "tool_input": {"command": f"pytest {name}/{turn}"}, "tool_use_id": f"t{turn}"}
            yield hook("UserPromptSubmit", prompt=self.question(), prompt_id=f"p{turn}")
            yield hook("PreToolUse", **call)
            yield hook("PostToolUse", **call, tool_response={"stdout": self.text(20)})
            yield self.tool("memoryGet", label=block)
            yield self.tool("journalSearch", text=self.question())
            yield self.tool("memoryRecall", query=self.question())
            yield self.tool("journalWrite", title=self.text()[:40], body=self.text(self.chance.randint(1, 4)))
            yield self.tool("memoryAppend", label=block, text=f"- {self.text()[:60]}")
            yield hook("Stop", last_assistant_message=self.text(3), prompt_id=f"p{turn}")
            yield f"/api/view/{self.chance.choice(VIEWS)}?{urlencode({'text': self.question()})}", None
        # Blocks have a limit, so someone has to tidy them.
        if self.chance.random() < 0.2:
            yield self.tool("memorySet", label=block, value=f"- {self.text()}")
        yield hook("SessionEnd")

    def run(self):
        sessions = (self.session(f"c{self.number}s{count}") for count in itertools.count())
        for request in itertools.chain.from_iterable(sessions):
            if time.monotonic() > self.end:
                break
            self.send(*request)
        return self.statuses


def measure(scratch, minutes, rate):
    sizes = []
    with serving(scratch) as (server, port, token, _), ThreadPoolExecutor(CLIENTS) as pool:
        start = time.monotonic()
        clients = [Client(number, port, token, CLIENTS / rate, start + 60 * minutes) for number in range(CLIENTS)]
        running = [pool.submit(client.run) for client in clients]
        for _ in range(SAMPLES):
            time.sleep(60 * minutes / SAMPLES)
            sizes.append(((time.monotonic() - start) / 60, resident(server)))
            print(f"{sizes[-1][0]:5.1f} min {sizes[-1][1]:6.1f} MB", flush=True)
    statuses = sum((each.result() for each in running), Counter())
    slope = linear_regression(*zip(*sizes[SAMPLES // 2 :], strict=True)).slope
    print(f"{statuses.total():,} requests, of which {statuses.total() - statuses[200]:,} failed.")
    print(f"Growth in the second half: {slope:.2f} MB a minute.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=float, default=5, help="requests a second")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault(
            "HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "huggingface"))
        )
        os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
        measure(Path(scratch), options.minutes, options.rate)


if __name__ == "__main__":
    main()
