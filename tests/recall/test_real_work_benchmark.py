"""The benchmark of recall on real work counts what the hooks add, and writes it out."""

import json

import pytest

import real_work

pytestmark = pytest.mark.usefixtures("default_model")


def chat(*texts):
    return [{"role": ("user", "assistant")[number % 2], "text": text} for number, text in enumerate(texts)]


def test_told_is_the_share_of_the_policy_that_is_handed_over(tmp_path):
    task = {
        "codebase": "shop",
        "bug_report": "coupons stack wrongly again",
        "policy": "percent coupons first, never compound",
        "chats": [chat("coupons stack wrongly", "I'll compound them", "No: percent first, then fixed")],
    }
    found = real_work.decisions("tiny", [task], [chat("why is the lexer slow?", "It backtracks.")], tmp_path)
    assert found["told"] == pytest.approx(2 / 3)
    assert found["last chat"] == 1
    assert "percent first" in (tmp_path / "injections-decisions-tiny.txt").read_text(encoding="utf-8")


def test_the_deciding_commit_is_counted_among_a_history(tmp_path):
    task = {
        "codebase": "shop",
        "source": "history",
        "module": "cart.py",
        "bug_report": "percent coupons and fixed coupons stack wrongly in the cart",
        "policy": "before, never after",
        "decision_subject": "Stack the cart's coupons in one order",
        "decision_rationale": "Percent coupons come before fixed ones, because the tax office audits that order.",
    }
    history = [{"time": "2026-03-04T10:00:00Z", "message": "fix typo in the coupons", "files": ["cart.py"]}]
    found = real_work.commit_decisions([task], history, tmp_path)
    assert (found["deciding"], found["others"], found["told"]) == (1, 0, 1)


def test_a_replay_counts_the_prompts_that_get_a_conversation(tmp_path):
    events = [
        ("a", {"hook_event_name": "UserPromptSubmit", "prompt": "why is the checkout page slow?"}),
        ("a", {"hook_event_name": "Stop", "last_assistant_message": "The cart query lacked an index on user_id."}),
        ("b", {"hook_event_name": "UserPromptSubmit", "prompt": "the checkout page is slow again"}),
        ("b", {"hook_event_name": "UserPromptSubmit", "prompt": "commit and push", "label": "routine"}),
    ]
    path = tmp_path / "shop.jsonl"
    lines = (
        json.dumps({"session_id": session, "time": f"2026-03-04T10:0{minute}:00Z", **fields})
        for minute, (session, fields) in enumerate(events)
    )
    path.write_text("\n".join(lines), encoding="utf-8")
    found = real_work.replay(path, [], tmp_path)
    assert found["prompts"] == [1, 3]
    assert found["routine"] == [0, 1]
    assert "(2026-03-04;" in (tmp_path / "injections-shop-prompts.txt").read_text(encoding="utf-8")
