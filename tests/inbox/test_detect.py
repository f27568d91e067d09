"""Which prompts hold a lesson, and which wordings are one lesson."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.inbox.detect import lessons_in
from agent_memory_blocks.inbox.sameness import claim_of
from support import ROOT

RULE = "Never commit generated files"


@pytest.mark.parametrize(
    ("prompt", "text"),
    [
        ("no, we never mock the database", "We never mock the database"),
        ("Don't use npm, use pnpm", "Don't use npm, use pnpm"),
        ("The modal works. From now on, write commit messages in English.", "write commit messages in English."),
        ("remember that `make seed` loads the fixtures", "`make seed` loads the fixtures"),
        ("Prices are in cents. Remember that.", "Prices are in cents. Remember that."),
        ("you keep forgetting to run the formatter", "You keep forgetting to run the formatter"),
        ("不對，我們從來不 mock 資料庫", "我們從來不 mock 資料庫"),
        ("以后都用中文回答我", "以后都用中文回答我"),
        ("```\nnpm ERR! missing script\n```\nwe use pnpm here", "We use pnpm here"),
        ("<system_instruction>Be brief.</system_instruction>\nI prefer pathlib", "I prefer pathlib"),
    ],
)
def test_a_lesson_is_proposed_in_the_users_words(prompt, text):
    (found,) = lessons_in(prompt)
    assert found.text == text
    assert found.quote in prompt


@pytest.mark.parametrize(
    "prompt",
    [
        "commit and push",
        "Don't do that again.",
        "the spinner never stops, can you check why?",
        "don't commit yet",
        "do we always run the migrations first?",
        "先不要 commit，我還要再測",
        "登入以後都會被導回首頁，好奇怪",
        f"Implement the following plan:\n\n{RULE}.",
        f"fix this\n```\n{RULE}\n```",
        f"fix this\n```py\n# {RULE}",
        f"what does it mean?\n> {RULE}",
        f"The reviewer says:\n\n{RULE}.\n\n{RULE}, ever.",
        f"look at this\n\n## Rules\n\n- {RULE}",
        f"why?\n2026-01-02 10:00:01 WARN {RULE}\n{RULE}\nERROR: {RULE}",
        f"refactor it\n\n    # {RULE}\n    def build():",
        f'set the tooltip to "{RULE} by hand"',
        f"<task-notification>{RULE}</task-notification>",
        "审查意见如下：\n以后一律不要直接修改 state",
    ],
)
def test_tasks_and_pasted_text_are_no_lessons(prompt):
    assert lessons_in(prompt) == []


@pytest.mark.quality
def test_the_floors_on_the_development_prompts():
    lists = yaml.safe_load((ROOT / "benchmarks/data/lessons-2.yml").read_text(encoding="utf-8"))
    for name, prompts in lists.items():
        share = sum(bool(lessons_in(prompt)) for prompt in prompts) / len(prompts)
        assert share >= 0.7 if name.startswith("lessons") else share <= 0.03, name


@given(st.lists(st.sampled_from([*'\n\n\r :：?.`"#>-不要', "never ", "we use ", "says", "remember", "```", "no, "])))
def test_any_prompt_gives_lessons_with_text(parts):
    assert all(found.text and found.quote for found in lessons_in("".join(parts)))


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("We never mock the database", "Stop mocking the database in tests", True),
        ("We never mock the database", "Don't mock the database, use the test container", True),
        ("Use pnpm, not npm", "We use pnpm here, never npm", True),
        ("以后不要 mock 数据库", "說過了，不要 mock 数据库", True),
        ("Never mock the database, use the real one", "Don't mock the database in these tests", True),
        ("In the billing service, use decimals", "In the billing service, never log cards", False),
        ("Never edit generated files in api", "Never edit generated files in web", False),
        ("Use pnpm, not npm", "Use npm, not pnpm", False),
        ("Never mock the database", "Always mock the database", False),
        ("Never mock the database", "Never mock the clock", False),
        ("Always run the tests before you commit", "Always run the linter before you commit", False),
        ("Always indent the YAML files with 2 spaces", "Always indent the YAML files with 4 spaces", False),
        ("Never force push to the main branch of the shop", "Never force push to the docs branch of the shop", False),
    ],
)
def test_repeats(first, second, is_same):
    assert claim_of(first).repeats(claim_of(second)) == is_same
