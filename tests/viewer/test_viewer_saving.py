"""What the viewer's forms do to files. These call its routes, without a browser."""

import base64
import json

import pytest

A, B = (f"ghp_{letters * 9}" for letters in ("a1Bc", "d2Ef"))


@pytest.fixture
def read(server):
    return lambda route: json.loads(server.send("GET", f"/api/view/{route}").text)


@pytest.fixture
def open_block(server, read):
    """Returns a function that saves the block `human` with another text."""

    def open_block():
        opened = next(block for block in read("blocks")["blocks"] if block["label"] == "human")["draft"]
        given = {"scope": "global", "label": "human", "opened": opened}
        return lambda text, expect=200, **query: server.post(
            "/api/view/blocks/save", given | {"edited": opened | {"text": text}}, expect, **query
        )

    return open_block


@pytest.fixture
def open_note(server, read):
    def open_note(name):
        opened = read(f"note?folder=global&id={name}")["draft"]
        given = {"folder": "global", "id": name, "opened": opened}
        return lambda expect=200, **fields: server.post(
            "/api/view/notes/save", given | {"edited": opened | fields}, expect
        )

    return open_note


def test_hidden_values_that_look_alike_stay_with_their_lines(put, open_block):
    path = put("memory/human.md", f"## prod\n- token {A}\n## staging\n- token {B}\n")
    open_block()("## staging\n- token [hidden]\n## prod\n- token [hidden]")
    assert path.read_text(encoding="utf-8") == f"## staging\n- token {B}\n## prod\n- token {A}\n"
    open_block()("## prod\n- token [hidden]", dropsHidden="true")
    assert path.read_text(encoding="utf-8") == f"## prod\n- token {A}\n"
    open_block()("## prod\n- CI token [hidden]\n- <private>Dana</private>", expect=428)

    put("memory/human.md", f"- token {A}\n- token {B}\n- <private>Dana</private>\n")
    assert "not clear which" in open_block()("- token [hidden]\n- [hidden]", expect=422, dropsHidden="true")["error"]
    assert str(path) in open_block()("- token [hidden]\n- token [hidden]", expect=422)["error"]
    open_block()("- token [hidden]\n- Between\n- token [hidden]\n- [hidden]")
    assert path.read_text(encoding="utf-8") == f"- token {A}\n- Between\n- token {B}\n- <private>Dana</private>\n"


def test_no_route_shows_a_secret(put, note, read, server):
    put("memory/human.md", f"- key is {A} today\n")
    note("odd", "Text", f"triggers:\n  command_pattern: 'curl ({B}'")
    shown = [read(route) for route in ("notes", "note?folder=global&id=odd", "health/report?name=problems")]
    shown += [server.post("/api/view/purge", {"text": text, "dryRun": True}) for text in ("ghp_", "key is", "today")]
    assert "never fires" in str(shown)
    assert [part for part in ("a1Bc", "d2Ef") if part in str(shown)] == []


@pytest.mark.parametrize(
    ("mine", "theirs", "kept"),
    [
        ("- Likes tea", "- Likes tea\n- The port is 443\n- New", "- Likes tea\n- New"),
        ("- Likes tea\n- The Port is 80!", "- Likes tea", "- Likes tea\n- The Port is 80!"),
    ],
)
def test_removing_a_fact_clashes_with_rewriting_it(memory, open_block, mine, theirs, kept):
    memory.set("human", "- Likes tea\n- The port is 80")
    save = open_block()
    memory.set("human", theirs)
    assert save(mine, expect=409)["mine"]["text"] == kept


def test_triggers_that_two_people_add_are_both_kept(note, open_note, memory):
    note("careful", "Why", "action: deny\ntriggers:\n  # Mine\n  commands: [rm -rf, shred]")
    first, second = open_note("careful"), open_note("careful")
    assert "Comments" in str(first(commands=["rm -rf", "shred", "mkfs"])["warnings"])
    second(commands=["rm -rf", "wipe"], until="never")
    assert memory.note("careful").triggers == {"commands": ["rm -rf", "wipe", "mkfs"]}


def test_a_header_that_is_not_closed_can_be_repaired_in_the_form(put, open_note, read, cli):
    header = "---\nname: No rm\naction: deny\ntriggers:\n  commands: [shred]\n"
    path = put("memory/notes/open.md", f"{header}Never.\n".replace("\n", "\r\n"))
    put("memory/notes/other.md", "---\nname: Bad\naction: deny\ncommands: [git push\n")
    assert all("never fires" in str(item["rule"]["problems"]) for item in read("notes")["items"])
    open_note("open")(text=f"{header}---\nNever.")
    assert path.read_bytes() == f"{header}---\nNever.\n".replace("\n", "\r\n").encode()
    assert "Denied" in cli("rule", "test", "shred x").stdout


def test_undoing_a_share_takes_back_that_one(team, server, memory):
    for name in ("first", "second"):
        memory.note(name, f"The {name} text.")
    previews = {name: server.post("/api/view/team/share", {"item": name})["text"] for name in ("first", "second")}
    _, done = (server.post("/api/view/team/share", {"item": name, "shown": text}) for name, text in previews.items())
    server.post("/api/view/history/undo", done["changes"][0])
    assert [memory.note(name).scope for name in previews] == ["team", "project"]
    assert len(list(team.glob("notes/*.md"))) == 1


def test_odd_text_and_file_names_are_taken(server, open_block, memory):
    open_block()("- A\0 \ud800 B")
    assert memory.get("human").value == "- A ? B"
    for name in ("../../x", "w" * 300 + ".md", "\ud800", "NUL", "ab:c.md"):
        upload = {"name": name, "content": base64.b64encode(b"\x00\x01").decode(), "scope": None, "dryRun": True}
        assert server.send("POST", "/api/view/import", json.dumps(upload)).status in (200, 422)
