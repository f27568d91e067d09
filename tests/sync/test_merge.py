"""Merging two machines' versions of a file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.records.markdown.conflict_markers import without_markers
from agent_memory_blocks.sync.merge import merge

SIX = "".join(f"Line {n}.\n" for n in range(1, 7))
CODE = "```sh\nmake\nmake test\nmake ship\n```\n"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("- a\n", "- a\n- b\n", "- a\n- c\n", "- a\n- c\n- b\n"),
        (SIX, SIX.replace("1", "one"), SIX.replace("6", "six"), SIX.replace("1", "one").replace("6", "six")),
        (SIX, SIX.replace("2", "two"), SIX.replace("3", "three"), SIX.replace("2", "two").replace("3", "three")),
        ("- a\n- b\n", "- a\n", "- a\n- b\n- c\n", "- a\n- c\n"),
        (None, "- [2026-01-01] Likes tea\n", "- [2026-02-02] likes tea\n", "- [2026-02-02] likes tea\n"),
        ("- a\n  - x\n", "- a\n  - x\n  - y\n", "- a\n  - x\n- b\n", "- a\n  - x\n  - y\n- b\n"),
        ("- a\n- b\n- c\n", "- c\n- b\n- a\n", "- a\n- c\n", "- c\n- a\n"),
        (
            "# A\n- run\n\n# B\n- run\n",
            "# A\n\n# B\n- run\n",
            "# A\n- run\n\n# B\n- run\n- x\n",
            "# A\n\n# B\n- run\n- x\n",
        ),
        (CODE, CODE.replace("make\n", "just\n"), CODE.replace("ship", "go"), "```sh\njust\nmake test\nmake go\n```\n"),
        ("- a\n", None, "- a\n- b\n", "- b\n"),
        ("- a\n- b\n", None, "- a\n", None),
        (
            "---\nlimit: 5\ndescription: d\nowner: x\n---\n- a\n",
            "---\n# mine\nlimit: 9\ndescription: d\n---\n- a\n",
            "---\nlimit: 5\ndescription: new\nowner: x\nread_only: true\n---\n- a\n",
            "---\n# mine\nlimit: 9\ndescription: new\nread_only: true\n---\n- a\n",
        ),
        (
            "---\ntopics: [a, b]\n---\n",
            "---\ntopics: [a, c]\n---\n",
            "---\ntopics: [a, b, d]\n---\n",
            "---\ntopics:\n  - a\n  - d\n  - c\n---\n",
        ),
    ],
)
def test_changes_that_do_not_collide(base, ours, theirs, merged):
    text, reports = merge(base, ours, theirs, by_fact=True)
    assert text == merged
    assert reports == [] or ours is None


def test_two_rewrites_are_both_kept_and_reported():
    text, (report,) = merge("- Deploys on Monday\n", "- Deploys on Tuesday\n", "- Deploys on Friday\n", by_fact=True)
    assert text == "- Deploys on Friday\n- Deploys on Tuesday\n"
    assert "Tuesday" in report
    assert "Friday" in report


def test_the_stricter_of_two_actions_wins():
    old, deny, ask = (f"---\naction: {action}\n---\nx\n" for action in ("note", "deny", "ask"))
    assert merge(old, deny, ask, by_fact=False)[0] == merge(old, ask, deny, by_fact=False)[0] == deny


def test_markers_of_a_merge_by_hand_are_dropped():
    assert without_markers("- a\n<<<<<<< HEAD\n- b\n=======\n- c\n>>>>>>> x\n") == "- a\n- b\n- c\n"


FACTS = [f"- fact {n}" for n in range(6)] + ["# Title", "Some prose.", "```\ncode\n```", "  - child", "| a | b |"]
BODIES = st.lists(st.sampled_from(FACTS), unique=True).map(lambda facts: "\n\n".join(facts) + "\n")


@given(BODIES, BODIES, BODIES)
def test_additions_stay_deletions_hold_and_a_repeat_changes_nothing(base, ours, theirs):
    text, _ = merge(base, ours, theirs, by_fact=True)
    for fact in FACTS:
        had, here, there = (fact in each for each in (base, ours, theirs))
        places = {fact in each.partition("# Title")[2] for each in (ours, theirs)}
        if here and there and not had and (len(places) == 2 or fact == "  - child"):
            assert text.count(fact) in (1, 2)
        else:
            assert text.count(fact) == ((here and there) if had else (here or there))
    assert sorted(merge(base, text, theirs, by_fact=True)[0].split()) == sorted(text.split())
