"""What a program needs to give its own agent a memory, and the loops in the docs, run with the official SDKs."""

import json
import os
import subprocess
import sys

import pytest
from openai import OpenAI

from agent_memory_blocks import BadArguments, Memory, Refused
from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.tools.registry import DEFAULT_TOOLS
from agent_memory_blocks.tools.remember import MemoryRemember
from support import ROOT, examples
from support.scripted_model import Call, Say, ScriptedModel


@pytest.fixture
def model():
    with ScriptedModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def deploy_note(note):
    note("deploying", "Deploy with `make ship` from main.", "topics: [deployment]")


@pytest.mark.parametrize("sdk", ["openai", "anthropic"])
@pytest.mark.usefixtures("default_model")
def test_the_loop_in_the_docs_runs(sdk, model, memory, deploy_note):
    (code,) = [code for code in examples(ROOT / "docs/python.md", "python") if f"from {sdk} import" in code]
    memory.remember("Likes tea")
    model.script(
        Call("memoryGet", {"label": "projet"}),
        Call("memoryRemember", {"fact": "我们用 pnpm", "scope": "project"}),
        Say("Saved. Run make ship."),
    )
    variables = {"OPENAI_BASE_URL": f"{model.url}/v1", "ANTHROPIC_BASE_URL": model.url, "NO_PROXY": "127.0.0.1"}
    variables |= {"OPENAI_API_KEY": "dummy", "ANTHROPIC_API_KEY": "dummy"}
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, encoding="utf-8", env=os.environ | variables
    )
    assert done.stdout == "Saved. Run make ship.\n", done.stderr
    first, second, third = model.turns
    assert first["tools"] == memory.tools(sdk)
    assert "Likes tea" in (first["system"] if sdk == "anthropic" else first["messages"][0]["content"])
    assert "make ship" in first["messages"][-1]["content"]
    assert "Did you mean project?" in json.dumps(second["messages"][-1])
    assert "Remembered in project/project." in json.dumps(third["messages"][-1])
    assert "我们用 pnpm" in memory.get("project").value


def test_the_responses_api_takes_its_form_of_the_tools(model, memory):
    model.script(Call("memoryRemember", {"fact": "Likes tea"}))
    with OpenAI(base_url=f"{model.url}/v1", api_key="dummy") as client:
        (call,) = client.responses.create(model="m", input="Hi", tools=memory.tools("openai-responses")).output
    assert memory.call_text(call.name, call.arguments) == "Remembered in global/human."
    assert model.turns[0]["tools"][0].keys() == {"type", "name", "description", "parameters", "strict"}


def test_each_format_has_every_tool_with_its_schema(memory):
    schemas = {name: tool.input_schema() for name, tool in DEFAULT_TOOLS.items()}
    assert {each["function"]["name"]: each["function"]["parameters"] for each in memory.tools()} == schemas
    assert {each["type"] for each in memory.tools(format="openai")} == {"function"}
    assert {each["name"]: each["input_schema"] for each in memory.tools(format="anthropic")} == schemas
    with pytest.raises(BadArguments, match="'anthropic'"):
        memory.tools("claude")


def test_the_settings_choose_the_tools(memory, configure):
    configure(tools=["memoryRemember", "journalWrite"], journal={"enabled": False})
    assert [each["name"] for each in memory.tools("anthropic")] == ["memoryRemember"]


@pytest.mark.parametrize("arguments", ["", " \n", "{}", "null", None])
def test_a_call_without_arguments_may_be_spelled_in_any_way(memory, arguments):
    assert len(memory.call("memoryList", arguments).blocks) == 5


@pytest.mark.parametrize(
    ("arguments", "says"),
    [('{"fact": "cut o', "not JSON"), ("[" * 100_000, "not JSON"), ('["x"]', "JSON object"), ('"x"', "JSON object")],
    ids=["cut", "deep", "list", "string"],
)
def test_bad_json_is_explained(memory, arguments, says):
    with pytest.raises(BadArguments, match=says):
        memory.call("memoryRemember", arguments)
    assert memory.call_text("memoryRemember", arguments).startswith("Error: ")


def test_a_bug_of_ours_reaches_the_model_as_a_short_text_and_is_logged(memory, monkeypatch):
    monkeypatch.setattr(MemoryRemember, "run", lambda self, store: 1 / 0)
    assert "failed unexpectedly (ZeroDivisionError" in memory.call_text("memoryRemember", {"fact": "x"})
    assert b"ZeroDivisionError" in Paths().faults.read_bytes()


@pytest.mark.usefixtures("default_model")
def test_recall_gives_what_a_hook_would(memory, agent, deploy_note):
    prompt = "How do we deploy to staging?"
    assert "make ship" in memory.recall_for(prompt)
    assert memory.recall_for(prompt) == agent.prompt(prompt)


@pytest.mark.parametrize("prompt", ["", "thanks", "Rename the colour picker", "a\0b \ud800 c"], ids=len)
@pytest.mark.usefixtures("default_model")
def test_recall_is_empty_when_nothing_applies(memory, deploy_note, prompt):
    assert memory.recall_for(prompt) == ""


@pytest.mark.usefixtures("default_model")
def test_recall_takes_a_prompt_too_long_for_a_search(memory, deploy_note):
    assert "make ship" in memory.recall_for("log line\n" * 50_000 + "How do we deploy?")


def test_recall_does_not_repeat_itself_in_one_session(memory, deploy_note):
    assert "make ship" in memory.recall_for("Deploy it", session="a")
    assert memory.recall_for("Deploy it again", session="a") == ""
    assert "make ship" in memory.recall_for("Deploy it", session="b")


def test_recall_obeys_its_setting(memory, deploy_note, configure):
    configure(recall={"enabled": False})
    assert memory.recall_for("How do we deploy?") == ""


def test_a_refused_call_raises_and_its_text_form_does_not(memory):
    with pytest.raises(Refused) as refusal:
        memory.call("memoryGet", '{"label": "humn"}')
    assert memory.call_text("memoryGet", '{"label": "humn"}') == f"Error: {refusal.value}"


def test_a_program_chooses_the_tools_that_its_model_gets():
    with Memory(tools=["memoryRemember", "memoryForget"]) as memory:
        assert [each["name"] for each in memory.tools("anthropic")] == ["memoryRemember", "memoryForget"]
        assert "memoryRemember" in memory.context()
        assert "memoryNote" not in memory.context()
        assert "Tools: memoryRemember, memoryForget." in memory.call_text("memoryNote", {"name": "x", "body": "y"})
        assert memory.note("x", "The program itself may.").done == "saved"
    with pytest.raises(BadArguments, match="Did you mean memoryRemember"):
        Memory(tools=["memoryRemembr"])


@pytest.mark.parametrize("name", [None, "", "\ud83d"], ids=ascii)
def test_a_tool_name_of_any_kind_gets_a_text_that_can_be_sent(memory, name):
    assert memory.call_text(name, "{}").encode().startswith(b"Error: There is no tool")
