"""Rebuild a git history from a list of commits, each with its `time`, its `message` and its `files`."""

import json
import shutil
import subprocess
from datetime import datetime


def read_commits(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def timestamp(record):
    return int(datetime.fromisoformat(record["time"]).timestamp())


def git(folder, *arguments, data=b""):
    done = subprocess.run(["git", *arguments], cwd=folder, input=data, check=True, capture_output=True)
    return done.stdout.decode()


def _data(text):
    return b"data %d\n%b\n" % (len(text.encode()), text.encode())


def build(folder, commits):
    """Make `folder` a repository with these commits, oldest first. Returns their hashes. No file is checked out."""
    shutil.rmtree(folder / ".git", ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-q", "-b", "main")
    stream = []
    for number, commit in enumerate(commits):
        stream += [b"commit refs/heads/main\ncommitter dev <dev@example.com> %d +0000\n" % timestamp(commit)]
        stream += [_data(commit["message"])]
        stream += [f"M 644 inline {file}\n".encode() + _data(str(number)) for file in commit["files"]]
    git(folder, "fast-import", "--quiet", data=b"".join(stream))
    return git(folder, "rev-list", "--reverse", "HEAD").split()


def check_out(folder, commit_hash):
    git(folder, "update-ref", "refs/heads/main", commit_hash)
