"""Commits for the tests of search and recall."""

from support import git

SUBJECT = "Cap the uploader at 7 attempts"
REASON = "An eighth retry of an upload falls outside the storage gateway's window, and gets the account throttled."
QUESTION = "why does the uploader give up after 7 attempts? the storage gateway should allow another retry"


def commit(folder, subject=SUBJECT, body=REASON, *options, file="uploader.py"):
    """Commit a change to a file, and return the id by which a hit names the commit."""
    path = folder / file
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as opened:
        opened.write("change\n")
    message = folder.parent / "message"
    message.write_bytes(f"{subject}\n\n{body}".encode())
    git(folder, "add", file)
    git(folder, "commit", "-q", "-F", message, *options)
    return head(folder)


def head(folder):
    return git(folder, "rev-parse", "HEAD")[:10]


def commit_hits(memory, query=QUESTION):
    return {hit.id: hit for hit in memory.recall(query).hits if hit.kind == "commit"}
