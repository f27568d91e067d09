"""The pairs that `sleep` and `lint` list."""


def asked(memory):
    return [(each.kind, *(said.text for said in each.between)) for each in memory.sleep(dry_run=True).decide]


def test_sleep_and_lint_list_the_older_and_the_newer(memory):
    memory.set("project", "- [2026-03-01] We switched to pdm\n- [2026-01-01] Use uv to install")
    assert asked(memory) == [("outdated", "Use uv to install", "We switched to pdm")]
    report = memory.lint()
    assert report.problems == []
    [hint] = report.suggestions
    assert hint.kind == "outdated"
    assert hint.message.startswith('"Use uv to install" may be outdated by "We switched to pdm"')


def test_entries_are_listed_until_one_is_superseded(memory):
    old = memory.journal_write("Database", "It runs in a container. The port is 5433.").id
    new = memory.journal_write("Database", "Moved to 6543.").id
    slept = memory.sleep()
    [question] = slept.decide
    assert [(said.place, said.text) for said in question.between] == [
        (f"journal {old}", "The port is 5433."),
        (f"journal {new}", "Moved to 6543."),
    ]
    assert "supersedes" in slept.summary()
    memory.journal_write("Container", "It runs in a container.", supersedes=old)
    assert asked(memory) == []


def test_on_one_day_the_fact_that_tells_of_a_change_is_the_newer(memory):
    memory.journal_write("Tooling", "Use uv to install.")
    memory.remember("We switched to pdm", scope="project")
    assert asked(memory) == [("outdated", "Use uv to install.", "We switched to pdm")]


def test_a_changed_value_is_no_near_duplicate_and_a_lapsed_one_is_left_out(memory, put):
    line = "- The nightly export job of the gateway writes {} files"
    put("memory/human.md", "\n".join([line.format(2) + " [until 2020-01-01]", line.format(4), line.format(6)]))
    assert asked(memory) == [("outdated", line.format(4)[2:], line.format(6)[2:])]


def test_a_negation_counts_only_in_its_own_language(memory):
    memory.set("project", "- Sempre rode os testes no CI\n- Sempre rode os testes em CI")
    assert memory.lint().problems == []
    memory.set("project", "- Sempre rode os testes no CI\n- Nunca rode os testes no CI")
    assert [problem.kind for problem in memory.lint().problems] == ["contradiction"]


def test_the_list_is_bounded(memory, note):
    for number in range(80):
        note(f"n{number}", f"The gateway port is {7000 + number}.")
    assert len(memory.sleep(dry_run=True).decide) == 50
    assert sum(hint.kind == "outdated" for hint in memory.lint().suggestions) == 50
