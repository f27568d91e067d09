"""Merging two machines' versions of a file."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.records.markdown.conflict_markers import without_markers
from agent_memory_blocks.sync.merge import merge, merge_logs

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


SERVICES = "```yaml\nweb:\n  image: web\ndb:\n  image: db\n```\n"
RESTART = "\n  restart: always"


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        *(
            (
                f"{one}\n- a\n{other}\n- b",
                f"{one}\n- a\n- Needs VPN\n{other}\n- b",
                f"{one}\n- a\n{other}\n- b\n- Needs VPN",
                f"{one}\n- a\n- Needs VPN\n{other}\n- b\n- Needs VPN",
            )
            for one, other in [
                ("Staging:", "Production:"),
                ("staging:", "production:"),
                ("**Staging**", "**Production**"),
                ("- Staging:", "- Production:"),
                ("测试：", "生产："),
                ("These hold for staging.", "These hold for production."),
                ("# Staging\n## Access", "# Production\n## Access"),
            ]
        ),
        (
            SERVICES,
            SERVICES.replace("image: web", "image: web" + RESTART),
            SERVICES.replace("image: db", "image: db" + RESTART),
            SERVICES.replace("image: web", "image: web" + RESTART).replace("image: db", "image: db" + RESTART),
        ),
        (
            "| a | b |\n|---|---|\n| 1 | 1 |\n\n| c | d |\n|---|---|\n| 2 | 2 |",
            "| a | b |\n|---|---|\n| 1 | 1 |\n| 3 | 3 |\n\n| c | d |\n|---|---|\n| 2 | 2 |",
            "| a | b |\n|---|---|\n| 1 | 1 |\n\n| c | d |\n|---|---|\n| 2 | 2 |\n| 3 | 3 |",
            "| a | b |\n|---|---|\n| 1 | 1 |\n| 3 | 3 |\n\n| c | d |\n|---|---|\n| 2 | 2 |\n| 3 | 3 |",
        ),
        ("- a", "- a\n- Use `-d`", "- a\n- Use `-D`", "- a\n- Use `-D`\n- Use `-d`"),
        ("- a", "- a\n- b", "- a\n\nNever:\n- c", "- a\n- b\n\nNever:\n- c"),
        ("- a", "- a\n\nNever:\n- c", "- a\n- b", "- a\n- b\n\nNever:\n- c"),
        ("A:\n- a\n\nB:\n- b", "A:\n- a", "A:\n- a\n\nB:\n- b\n- c", "A:\n- a\n\nB:\n- c"),
        ("# Setup\n- a\n- b", "# Local setup\n- a\n- b", "# Setup\n- b\n- c", "# Local setup\n- b\n- c"),
        (
            "- Name: Dana\n- Role: owner",
            "- Name: Dana\n- Role: owner\n- Name: Kim\n- Role: admin",
            "- Name: Dana\n- Role: owner\n- Name: Lee\n- Role: admin",
            "- Name: Dana\n- Role: owner\n- Name: Lee\n- Role: admin\n- Name: Kim\n- Role: admin",
        ),
        (
            SERVICES,
            SERVICES.replace("image: db", "image: db" + RESTART),
            SERVICES.replace("image: db", "image: db\ncache:\n  image: cache"),
            SERVICES.replace("image: db", "image: db" + RESTART + "\ncache:\n  image: cache"),
        ),
        ("- a\n- b", "# Title\n- a\n- b", "- b", "# Title\n- b"),
        *(
            (
                "- Deploys run on Friday.",
                "- Deploys run on Friday. Ask Dana first.",
                f"{group}- Deploys run on Friday.",
                f"{group}- Deploys run on Friday. Ask Dana first.",
            )
            for group in ("## Deploys\n", "Deploys run:\n", "- Deploys run so\n  ", "# Ops\n## Deploys\n")
        ),
        (
            "1. Build\n2. Migrate",
            "1. Build\n2. Back up\n3. Migrate",
            "1. Build\n2. Migrate\n3. Back up",
            "1. Build\n2. Back up\n3. Migrate\n3. Back up",
        ),
        *(
            ("Be brief.", f"Be brief.\n\n{one}", f"Be brief.\n\n{other}", f"Be brief.\n\n{other}\n\n{one}")
            for one, other in [
                ("Skip tests?\n\nNo.", "Force push?\n\nNo."),
                ("- Skip tests?\n- No", "- Force push?\n- No"),
                ("【测试】\n\n需要备份。", "【生产】\n\n需要备份。"),
                ("Staging\n=======\n- Needs VPN", "Testing\n=======\n- Needs VPN"),
            ]
        ),
        ("- a\n  - b\nLive:\n- c", "- a\n  - b\nLive:\n- c\n- d", "- a\nLive:\n- c", "- a\nLive:\n- c\n- d"),
        ("- a\n- Use pnpm?", "- a", "- a\n- Use pnpm?\n- [2026-01-01] b", "- a\n- [2026-01-01] b"),
        (
            "- Uses pnpm for packages",
            "- Uses vim for editing",
            "## At Acme\n- Uses pnpm for packages",
            "- Uses vim for editing\n\n## At Acme",
        ),
        ("- a", "- a\n- b", "- a\n\n```\nopen", "- a\n\n```\nopen\n```\n- b"),
        (
            "Tea is hot. Ice is cold. Sky is blue.",
            "Ice is cold. Sky is blue.",
            "Tea is hot. Ice is cold.",
            "Ice is cold.",
        ),
    ],
)
def test_a_fact_is_merged_in_its_place(base, ours, theirs, merged):
    text, reports = merge(base, ours, theirs, by_fact=True)
    assert (text.strip(), reports) == (merged.strip(), [])


@pytest.mark.parametrize(
    ("old", "new"),
    [("Staging:\n", "Production:\n"), ("## Server 1\n", "## Server 2\n"), ("- Staging db\n  ", "- Live cluster\n  ")],
)
def test_an_addition_stays_under_its_label_if_the_other_side_changed_the_label_to_another(old, new):
    indent = old.rpartition("\n")[2]
    text, _ = merge(f"{old}- a", f"{new}- a", f"{old}- a\n{indent}- May be wiped", by_fact=True)
    assert text == f"{new}- a\n\n{old}- May be wiped\n"


def test_a_fact_that_is_removed_here_and_put_under_another_heading_there_is_kept_and_reported():
    text, (report,) = merge("A:\n- x\nB:\n- b", "A:\nB:\n- b", "A:\nB:\n- b\n- x", by_fact=True)
    assert text == "A:\nB:\n- b\n- x\n"
    assert "moved it" in report


def test_a_fact_that_both_sides_moved_is_not_replaced_by_a_similar_one():
    text, _ = merge("- Host a", "- Host b\n\nOld:\n- Host a", "Slow:\n- Host a", by_fact=True)
    assert text == "- Host b\n\nSlow:\n- Host a\n\nOld:\n- Host a\n"


def test_a_rewrite_does_not_replace_the_copies_of_a_fact_in_several_places():
    groups = "Staging:\n- Port is 80\n\nProd:\n- Port is 80"
    assert merge("- Port is 80", "- Port is 8080", groups, by_fact=True)[0] == f"- Port is 8080\n\n{groups}\n"


PLACES = ["", "Staging:", "Production:", "## Notes", "# Other"]
FACTS = [(place, fact) for place in PLACES for fact in ("- a", "- b", "- c\n  - d", "```\ncode\n```")]
VERSIONS = st.sets(st.sampled_from(FACTS))


def body_of(facts):
    parts = [
        text
        for place in PLACES
        for text in (place, *(fact for at, fact in FACTS if (at, fact) in facts and at == place))
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def facts_of(body):
    place, found = "", []
    for part in re.split(r"\n\n|\n(?=- )", body.strip()):
        place = part if part in PLACES else place
        found += [(place, part)] * (part not in PLACES)
    return sorted(found)


@given(VERSIONS, VERSIONS, VERSIONS)
def test_additions_stay_deletions_hold_and_a_repeat_changes_nothing(base, ours, theirs):
    text, _ = merge(body_of(base), body_of(ours), body_of(theirs), by_fact=True)
    assert facts_of(text) == sorted((ours & theirs) | ((ours | theirs) - base))
    assert facts_of(merge(body_of(base), text, body_of(theirs), by_fact=True)[0]) == facts_of(text)


LINES = ["- {}", "- {}", "  - {}", "## {}", "{}:", "{}", "{}.", "{}?", "1. {}", "", "---"]
EDITS = st.lists(st.tuples(st.integers(0, 6), st.sampled_from([*LINES, "extend", "remove"])), max_size=3)


def edited(lines, edits, side):
    lines = list(lines)
    for number, (position, edit) in enumerate(edits):
        word = f"Word{side}{number}"
        if edit not in ("extend", "remove"):
            lines.insert(position, edit.format(word))
        elif position < len(lines) and edit == "remove":
            del lines[position]
        elif position < len(lines) and "Word" in lines[position]:
            lines[position] += f". Also {word}."
    return lines


@given(st.lists(st.sampled_from(LINES), max_size=5), EDITS, EDITS)
def test_no_word_is_lost_when_facts_are_reworded_and_regrouped(shapes, our_edits, their_edits):
    lines = [shape.format(f"Word{number}") for number, shape in enumerate(shapes)]
    texts = ["\n".join(each) for each in (lines, edited(lines, our_edits, "o"), edited(lines, their_edits, "t"))]
    base, ours, theirs, merged = (
        set(re.findall(r"Word\w+", text)) for text in (*texts, merge(*texts, by_fact=True)[0])
    )
    assert merged >= (ours & theirs) | ((ours | theirs) - base)


def test_a_logs_changed_header_stays_first():
    old, new = '{"format": 1}\n', '{"format": 1, "imported": 5}\n'
    assert merge_logs(f"{old}a\n", f"{new}a\nb\n", f"{old}a\nc\n") == f"{new}a\nc\nb\n"
