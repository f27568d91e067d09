"""Past a limit, the refusal is clear, and needs little memory and processor time."""

import json
import os
import subprocess

import pytest

from agent_memory_blocks import Refused
from agent_memory_blocks.base import limits
from support import COMMAND, ROOT

resource = pytest.importorskip("resource")

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))


def capped(*arguments, stdin=""):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run(
        [*COMMAND, *arguments], input=stdin, capture_output=True, encoding="utf-8", preexec_fn=cap, env=variables
    )


@pytest.mark.parametrize(
    ("header", "says"),
    [
        (BOMB + "tags: *a12", "aliases"),
        ("tags: " + "[" * 30_000, "nested"),
        ("tags:\n" + "- " * 20_000 + "x", "nested"),
        ("description: " + "x" * 100_000, "header is longer"),
    ],
    ids=["aliases", "flow", "block", "long"],
)
def test_hostile_headers(put, header, says):
    put("memory/human.md", f"---\n{header}\n---\nBody")
    done = capped("get", "human")
    assert done.returncode == 1
    assert says in done.stderr


def test_a_huge_file_is_not_even_read(put):
    for name in ("memory/human.md", "journal/a.md", "agent-memory.json"):
        os.truncate(put(name, ""), 5 << 30)
    done = capped("context")
    assert done.returncode == 0
    assert done.stdout.count("larger than 4,000,000 bytes") == 3


@pytest.mark.parametrize(
    ("tool", "args", "says"),
    [
        ("journalWrite", lambda: {"title": "t", "body": "x" * (limits.ENTRY_CHARS + 1)}, "at most 500,000"),
        ("journalWrite", lambda: {"title": "t", "body": "x" * limits.REQUEST_BYTES}, "larger than"),
        ("journalSearch", lambda: {"text": "x " * limits.QUERY_CHARS}, "at most 10,000"),
        ("memorySet", lambda: {"label": "ab", "value": "", "limit": 10**9}, "500000"),
    ],
)
def test_oversized_arguments(tool, args, says):
    done = capped("call", tool, stdin=json.dumps(args()))
    assert done.returncode == 1
    assert says in done.stderr
    assert len(done.stderr) < 400


@pytest.mark.parametrize(
    "unit", ["a", "a-", "> ", "- ", "`", "|a", "token=", "://a:", "eyJ", " ", "password is ", "<private"]
)
def test_repetitive_text_at_the_limit_is_handled(unit):
    value = "x\n" + unit * (200_000 // len(unit)) + "x"
    assert (
        capped("call", "memorySet", stdin=json.dumps({"label": "big", "value": value, "limit": 300_000})).returncode
        == 0
    )
    assert capped("remember", "One more", "--label", "big").returncode == 0


def test_a_block_of_100_000_characters_works(memory):
    memory.set("big", "\n".join(f"- fact number {n:05}" for n in range(5000)), limit=100_100)
    memory.remember("One more", label="big")
    assert memory.forget("number 02500", label="big").removed == ["- fact number 02500"]


def test_tags_that_would_make_an_entry_unreadable_are_refused(memory):
    with pytest.raises(Refused, match="tags"):
        memory.journal_write("t", "", tags=[f"{n}" + "\x01" * 900 for n in range(50)])


def test_the_docs_state_each_limit():
    page = (ROOT / "docs/files.md").read_text(encoding="utf-8")
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in page] == []
