"""Files as people save them."""

import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from agent_memory_blocks import Refused
from agent_memory_blocks.base.files import compare_and_swap
from agent_memory_blocks.base.text import one_line
from agent_memory_blocks.records.markdown import document
from support import titles
from support.parser_properties import check, check_edits

CLEAN = "---\ndescription: Café 記住\nlimit: 8000\nread_only: {}\n---\nOne\n\n- Two\n"
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "notepad unicode": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_line_ends_and_encodings_are_read_and_kept(memory, put, save):
    put("memory/human.md", save(CLEAN.format("true")))
    block = memory.get("human")
    assert block.description == "Café 記住"
    assert block.limit == 8000
    assert block.read_only is True
    assert block.value == "One\n\n- Two"
    path = put("memory/human.md", save(CLEAN.format("false")))
    memory.append("human", "- 三")
    assert path.read_bytes() == save(CLEAN.format("false") + "- 三\n")
    memory.undo()
    assert path.read_bytes() == save(CLEAN.format("false"))


@pytest.mark.parametrize(
    "content",
    [
        "Café".encode("cp1252"),
        "记住".encode("gbk"),
        b"a\0b",
        b"\0- Some text\n\n",
        b"---\nread_only: true\nNever closed",
    ],
    ids=["cp1252", "gbk", "nul", "leading nul", "unclosed"],
)
@pytest.mark.usefixtures("default_model")
def test_a_file_that_cannot_be_understood_is_named_everywhere_and_left_alone(memory, put, cli, content):
    paths = [put("memory/human.md", content), put("journal/odd.md", content), put("memory/notes/odd.md", content)]
    for said in (
        str(memory.list_blocks()),
        memory.context(),
        cli("doctor", expect=1).stdout,
        cli("lint", expect=1).stdout,
    ):
        assert all(str(path) in said for path in paths)
    assert "odd.md" in str(memory.journal_search("anything"))
    assert "odd.md" in memory.context()
    for attempt in (lambda: memory.set("human", "x"), lambda: memory.remember("x"), lambda: memory.delete("human")):
        with pytest.raises(Refused, match=r"human\.md"):
            attempt()
    assert paths[0].read_bytes() == content


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("description: Phase 3: billing", {"description": "Phase 3: billing"}),
        ("description: see PR #7", {"description": "see PR #7"}),
        ("description: text # a comment", {"description": "text"}),
        ("description: [WIP] billing\nlimit: 9", {"description": "[WIP] billing", "limit": 9}),
        ("description: 'it's here'\nread_only: true", {"description": "'it's here'", "readOnly": True}),
        ('description: "never closed\nread_only: true', {"readOnly": True}),
        ("description: *bold* & more", {"description": "*bold* & more"}),
        ("description: first\n  second", {"description": "first second"}),
        ("description: |\n  first\n  limit: 7", {"description": "first limit: 7", "limit": 5000}),
        ("description: no", {"description": "no"}),
        ('Read_Only: yes\nlimit: "8,000"', {"readOnly": True, "limit": 8000}),
        ("readOnly: ON #why\nLIMIT : 8 000", {"readOnly": True, "limit": 8000}),
        ("description:\xa0'It''s here'\nread_only\xa0:\xa0true", {"description": "It's here", "readOnly": True}),
        ("read_only = true", {"readOnly": True}),
        ("read-only:true", {"readOnly": True}),
        ("read_only：true", {"readOnly": True}),
        ("label: human\n read_only: true", {"readOnly": True}),
        ("  limit: 70\n  read_only: true", {"readOnly": True, "limit": 70}),
        ("read_only: ture", {"readOnly": True}),
        ("read_only: false\nother:\n  read_only: true", {"readOnly": False}),
        ('{"read_only": true, "limit": 70}', {"readOnly": True, "limit": 70}),
        ("base: &n 70\nlimit: *n", {"limit": 70}),
        ("limit: lots", {"limit": 5000}),
    ],
)
def test_headers_are_read_as_meant(memory, put, header, expected):
    put("memory/human.md", f"---\n{header}\n---\nBody\n")
    assert memory.get("human").model_dump().items() >= (expected | {"value": "Body"}).items()


def test_lint_warns_of_invalid_yaml(cli, put):
    assert cli("lint").stdout == "No problems found.\n"
    path = put("memory/human.md", "---\ndescription: Phase 3: billing\n---\n")
    assert f"{path}: `description` is not valid YAML" in cli("lint", expect=1).stdout


@pytest.mark.parametrize(
    ("written", "tags"),
    [("[no, 3.10]", ["no", "3.10"]), ("a, b", ["a", "b"]), ("\n- a\n- b", ["a", "b"]), ("\n\t- a\n\t- b", ["a", "b"])],
)
def test_tags_stay_text(memory, put, written, tags):
    put("journal/a.md", f"---\ntitle: [WIP]\ntags: {written}\n---\n")
    assert memory.journal_read("a").tags == tags
    assert memory.journal_read("a").title == "[WIP]"


@pytest.mark.parametrize(
    ("content", "value"),
    [
        ("Just text", "Just text"),
        ("---\n---\nText", "Text"),
        ("\n\n---\nlimit: 99\n---\nText", "Text"),
        ("---\nlimit: 99\n---", ""),
        ("--- \nlimit: 99\n--- \nA\n---\nb: c\n---\nD", "A\n---\nb: c\n---\nD"),
        ("---\nProse between rules.\n---\nMore", "---\nProse between rules.\n---\nMore"),
    ],
)
def test_the_body_is_whole_whatever_the_header(memory, put, content, value):
    put("memory/human.md", content)
    assert memory.get("human").value == value
    assert memory.append("human", "- Added").value == f"{value}\n- Added".lstrip()


def test_an_edit_changes_only_the_bytes_that_it_must(memory, put):
    header = "\n---\n# mine\nowner: ana  # ask first\nLimit:   90  # small\r\nlist: [a,  b]\n---\n"
    path = put("memory/human.md", f"{header}\nOne  \r\nTwo\n\n\n")
    memory.append("human", "- Three")
    assert path.read_bytes().decode() == f"{header}\nOne  \r\nTwo\n- Three\n\n\n"
    memory.set("human", memory.get("human").value, limit=99)
    assert path.read_bytes().decode() == f"{header.replace('  90', '99')}\nOne  \r\nTwo\n- Three\n\n\n"


def test_a_block_over_its_limit_loads_whole_and_can_shrink(memory, put):
    put("memory/human.md", "- first\n- " + "x" * 15_990)
    assert memory.get("human").chars == 16_000
    assert "over its limit" in str(memory.list_blocks())
    assert "x" * 15_990 in memory.context()
    assert memory.forget("first").removed
    with pytest.raises(Refused, match="its limit is 5,000"):
        memory.append("human", "more")


@pytest.mark.parametrize(
    ("name", "label"), [("Human", "human"), ("my notes", "my notes"), ("偏好", "偏好"), ("cafe\u0301", "café")]
)
def test_any_file_name_is_listed_read_and_edited(memory, put, home, name, label):
    put(f"memory/{name}.md", "One")
    assert [block.label for block in memory.list_blocks("global").blocks if block.chars] == [name]
    assert memory.append(label, "- Two").value == "One\n- Two"
    assert os.listdir(home / "memory") == [f"{name}.md"]


def test_editor_litter_is_ignored(memory, put):
    for name in ("human.md~", ".human.md.swp", "._human.md", "#human.md#", ".#human.md", "~$human.md", "human.md.bak"):
        put(f"memory/{name}", b"\xff litter")
        put(f"journal/{name}", b"\xff litter")
    listed = memory.list_blocks()
    assert len(listed.blocks) == 5
    assert listed.warnings == []
    assert memory.journal_search().total == 0


@pytest.mark.parametrize(
    ("created", "expected"),
    [
        ("created: 2026-03-04T09:15:02Z", "2026-03-04T09:15:02"),
        ("created: 2026-03-04", "2026-03-04T00:00:00"),
        ("created: 2026/3/4 9:15", "2026-03-04T09:15:00"),
        ("created: 2026-03-04 10:15:02 +01:00", "2026-03-04T09:15:02"),
        ("created: March 4, 2026", "2026-03-04T00:00:00"),
        ("created: 03/04/2026", "2026-01-02T03:04:05"),
        ("", "2026-01-02T03:04:05"),
    ],
)
@pytest.mark.usefixtures("default_model")
def test_entries_are_found_whatever_their_date(memory, put, created, expected):
    put("journal/20260102-030405-006.md", f"---\ntitle: Queue\n{created}\n---\nWe chose rabbitmq.")
    assert memory.journal_search("rabbitmq").entries[0].created.startswith(expected)


@pytest.mark.usefixtures("default_model")
def test_an_entry_with_no_header_takes_its_title_from_its_first_line(memory, put):
    put("journal/my note.md", "# Queue choice\nWe chose rabbitmq.")
    assert titles(memory.journal_search("rabbitmq")) == ["Queue choice"]
    assert memory.journal_read("my note").body.startswith("# Queue")


def save_in_place(path, data):
    path.write_bytes(data)


def save_by_rename(path, data):
    path.with_name("new.tmp").write_bytes(data)
    path.with_name("new.tmp").replace(path)


@pytest.mark.parametrize("save", [save_in_place, save_by_rename])
@pytest.mark.parametrize("can_exchange", [True, False])
def test_a_save_at_the_last_moment_is_kept(memory, put, monkeypatch, save, can_exchange):
    path, saves, exchange = put("memory/human.md", "- One\n"), [b"- One\n- By hand\n"], compare_and_swap._exchange

    def interrupted(one, other):
        if saves:
            save(path, saves.pop())
        return can_exchange and exchange(one, other)

    monkeypatch.setattr(compare_and_swap, "_exchange", interrupted)
    memory.append("human", "- By the agent")
    assert path.read_bytes() == b"- One\n- By hand\n- By the agent\n"


def test_a_save_that_ends_while_windows_refuses_to_replace_the_file_is_kept(memory, put, monkeypatch):
    path, replace = put("memory/human.md", "- One\n"), os.replace

    def refuse_once(temporary, target):
        if target == path and path.read_bytes() == b"- One\n":
            path.write_bytes(b"- One\n- By hand\n")
            raise PermissionError
        replace(temporary, target)

    monkeypatch.setattr(compare_and_swap, "_exchange", lambda *paths: False)
    monkeypatch.setattr(compare_and_swap, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(os, "replace", refuse_once)
    memory.append("human", "- By the agent")
    assert path.read_bytes() == b"- One\n- By hand\n- By the agent\n"


def test_a_file_that_an_editor_has_just_emptied_is_waited_for(memory, put):
    path = put("memory/human.md", "- One\n")
    with open(path, "wb", buffering=0) as saving:
        finish = threading.Timer(0.05, lambda: (saving.write(b"- One\n- By hand\n"), saving.close()))
        finish.start()
        memory.append("human", "- By the agent")
        finish.join()
    assert path.read_bytes() == b"- One\n- By hand\n- By the agent\n"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_text_is_reported(put, home):
    put("memory/human.md", ""), put("journal/a.md", "")
    for folder in ("memory", "journal"):
        (home / folder / os.fsdecode(b"caf\xe9.md")).write_bytes(b"text")
    said = subprocess.run([sys.executable, "-m", "agent_memory_blocks", "context"], capture_output=True, check=True)
    assert said.stdout.count(b"its name is not UTF-8") == 2


@pytest.mark.parametrize("found_by_fuzzing", [b"h", b",", b"limit"])
def test_a_body_between_rules_is_not_given_a_header_that_it_does_not_need(found_by_fuzzing):
    check(found_by_fuzzing)


TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from(" \n\r:#'\"-[]{},&*!|>"))
PIECES = [
    "---",
    "...",
    "\n",
    "\r\n",
    "\r",
    " ",
    "\t",
    "limit",
    "tags",
    "a",
    ": ",
    ":",
    "#",
    "'",
    '"',
    "[",
    "]",
    "- ",
    "|",
]
FILES = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@given(TEXT.map(one_line), st.lists(TEXT.map(one_line).filter(bool), unique=True), TEXT)
def test_what_is_written_reads_back_here_and_in_plain_yaml(title, tags, body):
    parsed = document.parse(document.compose({"title": title, "tags": tags}, body))
    assert parsed.header.text("title") == title
    assert parsed.header.items("tags") == tags
    assert parsed.body == document.tidy(body)
    assert yaml.safe_load(parsed.header.source) == {"title": title, "tags": tags}


@given(st.one_of(FILES, st.builds("---\n{}\n---\n{}".format, FILES, FILES)), FILES, TEXT.map(one_line))
@example("---\nlimit: 1\n---", "---", "")
def test_an_edit_changes_one_thing_and_keeps_the_rest(content, body, description):
    check_edits(content.encode(), body, description)
