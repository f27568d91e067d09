"""Tools that are off until the `tools` setting names them."""

import json

import pytest

from agent_memory_blocks import Memory, Refused
from agent_memory_blocks.tools.registry import DEFAULT_TOOLS, TOOLS
from support.mcp_client import connect
from support.scenario import use_optional_tools

OPTIONAL = {"memoryRelate", "memoryGraph", "memoryScratch"}


def offered(memory):
    return [tool["name"] for tool in memory.tools("anthropic")]


def test_they_are_off_for_agents_and_on_for_people(memory, cli):
    assert set(TOOLS) - set(offered(memory)) == OPTIONAL
    assert not any(name in memory.context() for name in OPTIONAL)
    with pytest.raises(Refused, match=r'"tools": \["default", "memoryGraph"\]'):
        memory.call("memoryGraph", {"start": "api"})
    cli("relate", "dana", "speaks", "English")
    cli("relate", "dana", "speaks", "Spanish", "--no-replaces")
    assert (
        len(memory.graph("dana").relations) == len(json.loads(cli("graph", "dana", "--json").stdout)["relations"]) == 2
    )


def test_the_setting_adds_them_to_the_default_tools_or_lists_all(memory, configure, cli):
    configure(tools=["default", "memoryGraph"])
    assert offered(memory) == [*DEFAULT_TOOLS, "memoryGraph"]
    assert cli("list").stderr == ""
    with pytest.raises(Refused, match="add it to that list"):
        memory.call("memoryScratch")
    configure(tools=["memoryRelate"])
    assert offered(memory) == ["memoryRelate"]


def test_a_program_switches_them_on_unless_the_user_has_chosen(configure):
    with Memory(tools=["default", *OPTIONAL]) as memory:
        assert offered(memory) == list(TOOLS)
        assert use_optional_tools(lambda name, /, **args: memory.call(name, args).model_dump(mode="json")) == OPTIONAL
        configure(tools=["default"])
        assert offered(memory) == list(DEFAULT_TOOLS)


def test_they_work_over_mcp_and_http(configure, server):
    configure(tools=sorted(OPTIONAL))
    with connect() as client:
        assert use_optional_tools(client.call) == {tool.name for tool in client.ask("list_tools").tools}
    assert server.call("memoryGraph", start="pdm")["relations"][0]["predicate"] == "uses"
