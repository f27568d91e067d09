"""Failures read from real runs, against model labels. With --show, the handoff of each real session too, to be read.

python benchmarks/handoff.py ../shared/data [--show]
"""

import sys
import tempfile
from pathlib import Path

import yaml

from agent_memory_blocks.sessions.calls import Call
from agent_memory_blocks.sessions.handoff import what_is_unfinished
from agent_memory_blocks.sessions.summary import progress
from real_work import HOST, empty_project, read_events
from rules import DATA, real_runs


def labelled_runs(data):
    labels = yaml.safe_load((DATA / "runs.yml").read_text(encoding="utf-8"))
    label_of = {run: label for label, runs in labels.items() for run in runs}
    for payload in real_runs(data):
        if label := label_of.get(f"{payload['session_id']}/{payload['tool_use_id']}"):
            event = HOST.parse(payload)
            yield (
                label,
                Call(event.tool, event.command, [], 0, "failed" if event.kind == "failure" else "ok", event.text),
            )


def real_sessions(data):
    with tempfile.TemporaryDirectory() as scratch, empty_project(Path(scratch)) as project:
        (project.folder / "store").mkdir()
        settings = '{"recall": {"enabled": false}, "capture": {"maxDays": 10000}}'
        (project.folder / "store/agent-memory.json").write_text(settings, encoding="utf-8")
        for name in ("entire-cli", "agent-tail"):
            for event in read_events(data / "sessions" / f"{name}.jsonl", project.folder):
                project.send(event)
        return list(project.store.sessions.newest_first())


def main(data, show):
    runs = list(labelled_runs(data))
    for name, chosen in (("All runs", runs), ("Exit status 0", [run for run in runs if run[1].status == "ok"])):
        failed, passed = ([call.has_failed for label, call in chosen if label == each] for each in ("failed", "passed"))
        print(f"{name}: {sum(failed)} of {len(failed)} failures found, {sum(passed)} of {len(passed)} false")
    for session in real_sessions(data) if show else ():
        print(f"===== {session.id}: {what_is_unfinished(session) or 'finished'}\n{progress(session)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--show" in sys.argv)
