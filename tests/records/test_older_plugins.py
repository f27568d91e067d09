"""Stores of the older OpenCode memory plugins open as they are, and those plugins can read what we write."""

import json
import re
import shutil

import pytest
import yaml

from agent_memory_blocks import Memory
from support import DATA, files_under, titles

pytestmark = pytest.mark.usefixtures("default_model")

EXPECTED = json.loads((DATA / "opencode-store.expected.json").read_bytes())


def test_their_store_opens_whole_and_unchanged(tmp_path):
    store = shutil.copytree(DATA / "opencode-store", tmp_path / "store")
    before = files_under(store)
    memory = Memory(project=store / "project", home=store / "config")
    for block in EXPECTED["blocks"]:
        assert memory.get(block["label"], block["scope"]).model_dump().items() >= block.items()
    for entry in EXPECTED["entries"]:
        assert memory.journal_read(entry["id"]).model_dump().items() >= entry.items()
    assert memory.list_blocks().warnings == []
    assert memory.journal_search(project="/home/dev/app").total == len(EXPECTED["entries"])
    assert titles(memory.journal_search("customer billed two times", project="all"))[0].startswith('Why "retry"')
    assert files_under(store) == before


def as_they_read(path):
    assert not path.is_symlink()
    header, body = re.fullmatch(rb"---\n(.*?)\n---\n(.*)", path.read_bytes(), re.DOTALL).groups()
    assert b"\r" not in header + body
    return yaml.safe_load(header), body.decode().strip()


@pytest.mark.parametrize(
    "text", ["plain", "no", "3.10", "2026-01-15", "a: b #c", "'q' \"q\"", "- x", "記住 🎉", "1e3", "~"]
)
def test_what_we_write_is_plain_yaml_of_the_right_types(memory, home, project, text):
    block = memory.set("stack", "one\r\ntwo", description=text, limit=8000)
    fields = {"label": "stack", "description": text, "limit": 8000, "read_only": False}
    assert as_they_read(block.path) == (fields, "one\ntwo")
    entry = memory.journal_write(text, "Body", tags=[text]).id
    header, body = as_they_read(home / "journal" / f"{entry}.md")
    assert header["title"] == text
    assert header["tags"] == [text]
    assert header["project"] == str(project)
    assert body == "Body"
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3}Z", header["created"])
    assert re.fullmatch(r"[A-Za-z0-9_-]+", entry)
