"""One story that uses every default tool, to be told through any surface."""

TEXT = "★ 記住 🎉"


def use_every_tool(call):
    """`call(name, **arguments)` returns the typed result as JSON. Returns the names of the tools used."""
    used = set()

    def use(name, /, **arguments):
        used.add(name)
        return call(name, **arguments)

    listed = use("memoryList")["blocks"]
    assert [block["label"] for block in listed] == ["persona", "human", "preferences", "project", "conventions"]
    assert {"scope", "label", "description", "chars", "limit", "readOnly"} <= listed[0].keys()
    assert use("memorySet", label="stack", value="Python 3.10", description="Tools", limit=99)["limit"] == 99
    assert use("memoryReplace", label="stack", oldText="3.10", newText="3.12")["value"] == "Python 3.12"
    assert use("memoryAppend", label="stack", text=f"- {TEXT}")["value"] == f"Python 3.12\n- {TEXT}"
    assert use("memoryRemember", fact="Likes tea")["label"] == "human"
    assert use("memoryGet", label="human")["value"].endswith("] Likes tea")
    assert use("memorySearch", query="記住")["hits"][0].items() >= {"label": "stack", "line": 2}.items()
    assert use("memoryRecap", scope="project", maxChars=7)["blocks"][-1]["preview"] == "Python…"
    assert len(use("memoryForget", text="tea")["removed"]) == 1
    assert "Likes tea" in use("memoryUndo", label="human")["value"]
    assert use("memoryDelete", label="stack")["label"] == "stack"
    entry = use("journalWrite", title="Amounts are integer cents", body=f"Floats drifted. {TEXT}", tags="a, b")["id"]
    read = use("journalRead", id=entry)
    assert read["tags"] == ["a", "b"]
    assert read["body"] == f"Floats drifted. {TEXT}"
    found = use("journalSearch", text="how do we store money?", tags=["A"])
    assert found["total"] == 1
    assert found["entries"][0]["id"] == entry
    assert found["mode"] == "hybrid"
    recalled = use("memoryRecall", query="favourite drink")["hits"][0]
    assert recalled["kind"] == "block"
    assert recalled["id"] == "global/human"
    assert recalled["snippet"] == "Likes tea"
    assert use("memoryStats").items() >= {"blocks": 1, "entries": 1, "sessions": 0}.items()
    assert use("sessionHistory")["sessions"] == use("commitContext", commit="HEAD")["commits"] == []
    assert use("sessionHandoff")["session"] is None
    assert use("memoryNote", name="No force push", body=TEXT, commandPattern="push -f")["id"] == "no-force-push"
    assert use("memorySleep")["merged"] == []
    return used


def use_optional_tools(call):
    """The same for the tools that are off until the `tools` setting names them."""
    used = set()

    def use(name, /, **arguments):
        used.add(name)
        return call(name, **arguments)

    assert use("memoryRelate", subject=TEXT, predicate="uses", object="uv", since="2026-01-01")["ended"] == []
    (ended,) = use("memoryRelate", subject=TEXT, predicate="uses", object="pdm", since="2026-03-04")["ended"]
    assert ended["until"] == "2026-03-03"
    (relation,) = use("memoryGraph", start="PDM")["relations"]
    assert relation.items() >= {"subject": TEXT, "object": "pdm", "since": "2026-03-04", "until": None}.items()
    assert use("memoryGraph", start=TEXT, asOf="2026-03-03")["relations"][0]["object"] == "uv"
    assert use("memoryScratch", text=TEXT)["notes"] == use("memoryScratch")["notes"] == [TEXT]
    assert use("memoryScratch", clear=True)["notes"] == []
    return used
