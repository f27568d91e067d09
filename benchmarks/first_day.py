"""How fast past conversations are imported and indexed by keyword, and in how much memory. Runs on Linux.

    python benchmarks/first_day.py <data> <scratch> [--megabytes 1000] [--file-chars 10000] [--one-file]

The real sessions are written out as Claude Code's transcripts, again and again with other dates, until they have the
size. The data has no text of the files that were read or edited. Each gets `--file-chars` characters, where Claude Code
puts them.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import time
import uuid
from datetime import datetime, timedelta
from pathlib import Path

RECORDED_ROOT = "/home/dev/app"


def messages(event, file_text):
    """The role, the content and the further fields of each record that Claude Code writes for a hook's event."""
    if "prompt" in event:
        yield "user", event["prompt"], {}
    elif "last_assistant_message" in event:
        yield "assistant", [{"type": "text", "text": event["last_assistant_message"]}], {}
    elif tool := event.get("tool_name"):
        call = f"toolu_{uuid.uuid4().hex}"
        yield "assistant", [{"type": "tool_use", "id": call, "name": tool, "input": event["tool_input"]}], {}
        error = event.get("error")
        output = error or (file_text if tool == "Read" else event["tool_response"].get("stdout", ""))
        details = {"Read": {"file": {"content": output}}, "Edit": {"originalFile": file_text}}
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": bool(error)}
        yield "user", [result], {"toolUseResult": error or details.get(tool, {"stdout": output, "stderr": ""})}


def write_transcripts(data, folder, project, megabytes, file_chars, *, one_file=False, names=("entire-cli",)):
    """Returns their size in bytes. With `megabytes` 0, each session is written once."""
    folder.mkdir(parents=True)
    text = "".join((data / "sessions" / f"{name}.jsonl").read_text(encoding="utf-8") for name in names)
    events = [json.loads(line) for line in text.replace(RECORDED_ROOT, str(project)).split("\n") if line]
    file_text = (Path(__file__).read_text(encoding="utf-8") * 100)[:file_chars]
    size = 0
    for copy in itertools.count():
        for name, group in itertools.groupby(events, lambda event: event["session_id"]):
            session = "one" if one_file else f"{name}-{copy}"
            with open(folder / f"{session}.jsonl", "ab") as file:
                for event in group:
                    when = datetime.fromisoformat(event["time"]) + timedelta(days=copy * 7)
                    for role, content, more in messages(event, file_text):
                        record = {"parentUuid": str(uuid.uuid4()), "isSidechain": False, "cwd": str(project)}
                        record |= {"sessionId": session, "version": "2.1.175", "gitBranch": "main", "type": role}
                        record |= {"message": {"role": role, "content": content}, "uuid": str(uuid.uuid4())}
                        record |= {"timestamp": when.isoformat(), **more}
                        size += file.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
            if megabytes and size >= megabytes * 1e6:
                return size
        if not megabytes:
            return size
    return size


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path, help="A folder that does not exist yet")
    parser.add_argument("--megabytes", type=float, default=1000)
    parser.add_argument("--file-chars", type=int, default=10_000)
    parser.add_argument("--one-file", action="store_true")
    options = parser.parse_args()
    home = options.scratch.absolute()
    project, transcripts = home / "app", home / ".claude/projects/app"
    project.mkdir(parents=True)
    size = write_transcripts(
        options.data, transcripts, project, options.megabytes, options.file_chars, one_file=options.one_file
    )
    command = [sys.executable, "-m", "agent_memory_blocks", "-C", str(project), "import", str(transcripts)]
    for run in ("First import", "Second import"):
        started = time.monotonic()
        process = subprocess.Popen(command, env={"HOME": str(home)}, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        seconds = time.monotonic() - started
        print(
            f"{run}: {size / 1e6:,.0f} MB in {seconds:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU),"
            f" {size / 1e6 / seconds:.1f} MB/s, at most {usage.ru_maxrss / 1e3:.0f} MB of memory in a process"
        )


if __name__ == "__main__":
    main()
