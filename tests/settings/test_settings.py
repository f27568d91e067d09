import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.briefing import features
from agent_memory_blocks.context import templates
from agent_memory_blocks.service.opening import open_store
from agent_memory_blocks.tools import registry
from support import ROOT


def all_that_a_model_reads():
    store = open_store()
    on = features(store)
    tools = [
        f"{name} {tool.tool_description()} {tool.input_schema()}"
        for name, tool in registry.offered(store.settings).items()
    ]
    return "\n".join([Memory().context(), templates.guidance("guide", on), *tools, *map(str, templates.commands(on))])


def test_journal_off_removes_its_tools_and_guidance(memory, configure):
    assert "journal" in all_that_a_model_reads()
    configure(journal={"enabled": False, "tags": ["decision"]})
    assert "journal" not in all_that_a_model_reads().lower()
    with pytest.raises(Refused, match=r"journal\.enabled"):
        memory.journal_write("t", "b")


def test_blocks_off_leaves_the_journal(memory, configure):
    memory.remember("Likes tea")
    configure(blocks={"enabled": False})
    offered = registry.offered(open_store().settings)
    assert [name for name in offered if name.startswith("memory")] == ["memoryRecall", "memoryStats"]
    assert "journalWrite" in offered
    assert "block" not in all_that_a_model_reads().lower()
    assert "tea" not in memory.context()
    configure(blocks={"enabled": False}, journal={"enabled": False})
    assert memory.context() == ""


def test_global_off_sends_facts_to_the_project(memory, configure):
    memory.remember("Likes tea")
    configure(blocks={"global": False})
    assert "tea" not in memory.context()
    assert memory.remember("Uses pnpm").name == "project/project"
    assert memory.remember("x", label="other").scope == "project"
    with pytest.raises(Refused, match="switched off"):
        memory.get("human", "global")


def test_suggested_tags_reach_the_model(memory, configure):
    configure(journal={"tags": [{"name": "decision", "description": "Design choices"}, "bug"]})
    assert "decision (Design choices); bug" in memory.context()


def test_the_tools_setting_picks_a_subset(memory, configure, cli):
    configure(tools=["memoryRemember", "memoryFroget"])
    assert "memoryForget" not in all_that_a_model_reads()
    with pytest.raises(Refused, match="not among the `tools`"):
        memory.call("memoryList")
    assert "Did you mean memoryForget?" in cli("list").stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_comments_and_trailing_commas_load(put, encoding):
    text = '// mine\r\n{"journal": {"enabled": false, /* for now */ "tags": ["a // b,]",],},}'
    put("agent-memory.json", text.encode(encoding))
    store = open_store()
    assert store.settings.journal.enabled is False
    assert store.settings.journal.tags[0].name == "a // b,]"
    assert store.settings_warnings == []


def test_a_wrong_setting_is_named_and_the_rest_apply(configure):
    configure(jornal={}, journal={"enabld": False}, context={"maxChars": "lots"}, blocks={"global": False})
    store = open_store()
    first, second, third = map(str, store.settings_warnings)
    assert "Did you mean journal?" in first
    assert "Did you mean journal.enabled?" in second
    assert "`context.maxChars` is ignored" in third
    assert store.settings.blocks.global_ is False


@pytest.mark.parametrize("text", ['{"journal": ', "[]", "[" * 100_000], ids=["cut", "list", "deep"])
def test_broken_settings_are_reported_and_memory_still_works(put, cli, text):
    put("agent-memory.json", text)
    assert "cannot be read" in cli("remember", "Likes tea").stderr


def test_a_slip_in_the_settings_switches_nothing_back_on(put, memory):
    put("agent-memory.json", '{"blocks": {"global": false} "journal": {"enabled": False}}')
    assert memory.remember("A client's fact").scope == "project"
    assert "journal" not in memory.context().partition("Tell the user")[0]


def test_a_choice_may_be_in_any_case(configure):
    configure(search={"backend": " Sentence_Transformers"})
    assert open_store().settings.search.backend == "sentence-transformers"


def test_the_example_loads(put):
    put("agent-memory.json", (ROOT / "agent-memory.json.example").read_bytes())
    assert open_store().settings_warnings == []
