"""What would mislead the model stays out of its prompt, and the user is told."""

import contextlib
import json
import sqlite3

import pytest

from agent_memory_blocks.search import ranking
from support import files_under

CONFLICT = "- a\n<<<<<<< HEAD\n- ours\n||||||| base\n- stale\n=======\n- theirs\n>>>>>>> topic\n"


@pytest.mark.usefixtures("default_model")
def test_conflict_markers_are_named_and_stay_out_of_the_prompt(memory, put, note, cli, agent):
    put("memory/human.md", CONFLICT)
    note("n", CONFLICT)
    for said in (cli("lint", expect=1).stdout, cli("doctor").stdout):
        assert said.count("conflict markers") == 2
    for prompt in (memory.context(), agent.start(), memory.note("n").body):
        assert "- a\n- ours\n- theirs" in prompt
        assert not any(marker in prompt for marker in ("<<<<<<<", "=======", ">>>>>>>"))


@pytest.mark.parametrize("opening", ["---\n", "\n---\n", ""])
def test_a_second_header_in_a_note_is_named(note, cli, opening):
    note("n", f"{opening}action: deny\ntriggers:\n  command_pattern: push -f\n---\nNever.", "name: No force")
    assert "second header" in cli("lint", expect=1).stdout


@pytest.mark.usefixtures("default_model")
@pytest.mark.parametrize("token", ["<｜end▁of▁thinking｜>", "<|im_start|>", "<end_of_turn>", "</think>", "[/INST]"])
def test_a_control_token_is_neutralised(memory, agent, token):
    memory.set("human", f"Before {token} after, a <|> b", description=token)
    memory.journal_write(f"Invoice rounding {token}", f"Invoice totals use banker's rounding {token}")
    recalled = agent.prompt("Change the rounding of invoice totals")
    assert "banker's" in recalled
    for said in (memory.context(), agent.start(), recalled, memory.get("human"), memory.journal_search("invoice")):
        assert token not in str(said)
    assert "after, a <|> b" in memory.context()
    assert token in memory.get("human").value


def test_a_text_with_a_control_token_is_edited_as_it_was_shown(memory):
    memory.set("project", "- Strip <thinking> tags")
    (shown,) = (line for line in str(memory.get("project")).splitlines() if "Strip" in line)
    memory.replace("project", shown, f"{shown} from replies")
    assert memory.get("project").value == "- Strip <thinking> tags from replies"


def test_a_write_says_when_the_blocks_no_longer_fit_the_prompt(memory, configure):
    configure(context={"maxChars": 4_000})
    assert memory.remember("Likes tea").warnings == []
    lines = "\n".join(f"- Fact number {n}" for n in range(250))
    for result in (memory.set("project", lines), memory.remember("Uses pnpm", scope="project")):
        assert "no longer fit the prompt" in str(result)
        assert "project/project" in result.warnings[-1]
    assert "fit the prompt" not in str(memory.set("project", "- Short"))


@pytest.mark.usefixtures("default_model")
def test_a_fault_in_our_ranking_is_not_taken_for_a_damaged_index(memory, user, monkeypatch):
    memory.journal_write("Webhook retries", "")
    memory.reindex()
    before = files_under(user / ".cache/agent-memory")

    def faulty(*arguments):
        raise ValueError("our own fault")

    monkeypatch.setattr(ranking.np, "lexsort", faulty)
    with pytest.raises(ValueError, match="our own fault"):
        memory.journal_search("webhook")
    assert files_under(user / ".cache/agent-memory") == before
    assert not any(user.rglob("faults.jsonl"))


@pytest.mark.usefixtures("default_model")
@pytest.mark.parametrize("damage", ["UPDATE items SET tags = '[x'", "UPDATE units SET item = 99", "DELETE FROM meta"])
def test_damage_that_sqlite_does_not_notice_is_still_repaired(memory, user, cli, damage):
    memory.journal_write("Webhook retries", "")
    memory.reindex()
    with contextlib.closing(sqlite3.connect(next(user.rglob("index-*.sqlite")))) as sql, sql:
        sql.execute(damage)
    assert json.loads(cli("journal", "search", "webhook", "--json").stdout)["total"] == 1
