"""What a write says about the facts that it may outdate, how they are replaced, and how recall shows a difference."""

import pytest

from agent_memory_blocks import Refused

UV, PDM = "Use uv to install", "We switched to pdm"

WRITES = {
    "remember": lambda memory, text: memory.remember(text, scope="project"),
    "append": lambda memory, text: memory.append("conventions", f"- {text}"),
    "note": lambda memory, text: memory.note(text, text),
    "journal": lambda memory, text: memory.journal_write(text, text),
}


@pytest.mark.parametrize("first", WRITES)
@pytest.mark.parametrize("second", WRITES)
def test_any_write_names_what_it_may_outdate_and_changes_nothing(memory, first, second):
    assert WRITES[first](memory, UV).outdated == []
    result = WRITES[second](memory, PDM)
    assert [each.text for each in result.outdated] == [UV]
    assert UV in str(result)
    assert {"note": "memoryNote", "journal": "`supersedes`"}.get(first, "`replaces`") in str(result)
    assert UV in str(memory.recall("uv install"))


def test_one_call_replaces_a_fact_and_its_copies(memory):
    memory.remember(UV, scope="project")
    memory.append("conventions", f"- {UV}.\n- Use uv to install git hooks")
    memory.remember(UV, scope="global")
    memory.remember(PDM, scope="project")
    result = memory.remember(PDM, replaces=UV)
    assert len(result.replaced) == 2
    assert memory.get("project").value.endswith(PDM) and "uv" not in memory.get("project").value
    assert memory.get("conventions").value == "- Use uv to install git hooks"
    assert UV in memory.get("human").value  # it may still hold in other projects


def test_a_new_fact_takes_the_place_of_the_old_one(memory, clock):
    clock("2031-03-01 09:00")
    memory.set("project", "## Staging\n- Database\n  - Port is 5433\n\n## Production\n- Port is 5432")
    assert not memory.remember("Port is 6543", replaces="5433").under
    assert memory.get("project").value == (
        "## Staging\n- Database\n  - [2031-03-01] Port is 6543\n\n## Production\n- Port is 5432"
    )
    memory.undo()
    assert "5433" in memory.get("project").value


@pytest.mark.parametrize(
    ("replaces", "message"),
    [("port 1", "no block has"), ("Port is", "Give the whole of one"), ("Ann owns it", "several headings")],
)
def test_nothing_is_replaced_on_a_guess(memory, replaces, message):
    value = "## Staging\n- Port is 5433\n- Ann owns it\n\n## Production\n- Port is 5432\n- Ann owns it"
    memory.set("project", value)
    with pytest.raises(Refused, match=message):
        memory.remember("Something new", scope="project", replaces=replaces)
    assert memory.get("project").value == value


def test_nothing_is_saved_if_the_old_fact_is_read_only(memory, put):
    put("memory/human.md", f"---\nread_only: true\n---\n- {UV}")
    with pytest.raises(Refused, match="read-only"):
        memory.remember(PDM, scope="project", replaces=UV)
    assert memory.get("project").value == ""


def test_a_long_fact_is_replaced_by_the_part_that_the_reply_shows(memory):
    memory.remember("The database port is 5433, " + "and there is a long story behind that " * 8)
    shown = str(memory.remember("The database port is 6543")).split('"')[1]
    memory.remember("The database port is 6543", replaces=shown)
    assert "5433" not in memory.context()


@pytest.mark.parametrize("fact", ["This repo uses uv", "这个项目使用 uv", "Neste projeto usamos uv"])
def test_a_fact_about_this_repo_is_pointed_out_and_moved_in_one_call(memory, fact):
    reply = str(memory.remember(fact))
    assert "every project" in reply and 'scope "project"' in reply
    assert "every project" not in str(memory.remember(fact, scope="project", replaces=fact))
    assert fact in memory.get("project").value and memory.get("human").value == ""


def test_a_fact_about_the_user_is_not_pointed_out(memory):
    assert memory.remember("Likes small projects and reports").warnings == []


@pytest.mark.usefixtures("default_model")
def test_of_two_entries_that_differ_the_newer_comes_first_and_says_so(memory):
    old = memory.journal_write("Database port", "The local database listens on port 5433.").id
    written = memory.journal_write("Port change", "The database moved to 6543.")
    assert "supersedes" in str(written) and old in str(written)
    question = "Which port does the local database listen on?"
    for hits in (memory.recall(question).hits, memory.journal_search(question).entries):
        assert [(hit.id, hit.differs_from) for hit in hits] == [(written.id, old), (old, None)]
    assert "they differ" in str(memory.recall(question))
    context = memory.recall_for(question)
    assert context.index("6543") < context.index("differ") < context.index("5433")


@pytest.mark.usefixtures("default_model")
def test_entries_that_differ_without_a_word_of_change(memory):
    memory.journal_write("Upload limit", "The upload limit for attachments is 10 MB.")
    memory.journal_write("Upload limit", "The upload limit for attachments is 25 MB.")
    context = memory.recall_for("What is the upload limit for attachments?")
    assert context.index("25 MB") < context.index("differ") < context.index("10 MB")


@pytest.mark.usefixtures("default_model")
def test_a_recalled_entry_says_that_a_block_has_a_newer_word(memory):
    memory.journal_write("Upload limit", "The upload limit for attachments is 10 MB.")
    memory.remember("The upload limit for attachments is 25 MB", scope="project")
    question = "What is the upload limit for attachments?"
    assert "A newer fact in project/project says otherwise" in memory.recall_for(question)
    assert [hit.kind for hit in memory.recall(question).hits] == ["block", "journal"]


@pytest.mark.usefixtures("default_model")
@pytest.mark.parametrize("titles", [["Launch"] * 3, ["Launch date", "Launch plan", "Reminder"]])
def test_superseding_an_entry_covers_its_copies(memory, titles):
    ids = [memory.journal_write(title, "Launch is May 29").id for title in titles]
    new = memory.journal_write("Launch moved", "Launch is June 5", supersedes=ids[1]).id
    context = memory.recall_for("When is the launch date?")
    assert "June 5" in context and "May 29" not in context
    assert [hit.id for hit in memory.recall("launch").hits if not hit.superseded_by] == [new]


def test_the_same_words_about_another_subject_are_no_copy(memory):
    billing = memory.journal_write("Billing service", "It listens on port 8080").id
    auth = memory.journal_write("Auth service", "It listens on port 8080").id
    assert memory.journal_write("Billing service", "It listens on port 9090", supersedes=billing).copies == []
    assert memory.journal_read(auth).superseded_by is None


def test_writing_again_with_supersedes_leaves_one_current_entry(memory):
    old = [memory.journal_write(title, "The database is on port 5433").id for title in ("Setup", "Onboarding")]
    memory.journal_write("Port", "The database moved to port 6543")
    final = memory.journal_write("Port", "The database moved to port 6543", supersedes=", ".join(old))
    assert final.outdated == []
    assert [entry.id for entry in memory.journal_search().entries if not entry.superseded_by] == [final.id]


def test_a_search_for_one_of_a_series_keeps_it_first(memory):
    for number in (14, 15, 16):
        memory.journal_write("Work log", f"Worked on ticket {number}")
    assert "14" in memory.journal_search("ticket 14").entries[0].snippet


@pytest.mark.usefixtures("default_model")
@pytest.mark.parametrize("first", WRITES)
def test_a_change_that_no_word_list_knows_is_named_by_its_meaning(memory, first):
    old, new = "Timestamps are stored in local time", "We now store all times as UTC"
    WRITES[first](memory, old)
    assert memory.remember("Timestamps are shown with seconds", scope="project").outdated == []
    assert [each.text for each in memory.remember(new, scope="project").outdated] == [old]


@pytest.mark.usefixtures("default_model")
def test_sleep_lists_a_change_by_its_meaning(memory):
    texts = ["The cache is cleared on every deploy", "Deploys no longer flush the cache"]
    memory.set("project", "\n".join(f"- {text}" for text in texts))
    assert [(each.kind, [side.text for side in each.between]) for each in memory.sleep().decide] == [
        ("outdated", texts)
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "## Staging\n- Port is 5433\n## Prod\n- Port is 6543",
            "## Staging\n- {}Port is 6543\n## Prod\n- Port is 6543",
        ),
        ("1. Stop\n2. Port is 5433\n3. Start", "1. Stop\n2. Port is 6543\n3. Start"),
        ("- Port is 5433\n  - Never expose it\n- Other", "- {}Port is 6543\n  - Never expose it\n- Other"),
        (
            "Port is 5433. Tests need Docker.\n\n## Other\n- More",
            "Port is 6543. Tests need Docker.\n\n## Other\n- More",
        ),
        ("- Port is 5433\n- Other\n- Port is 5433", "- {}Port is 6543\n- Other"),
    ],
)
def test_only_the_old_words_go_and_the_new_ones_stand_where_they_stood(memory, put, clock, before, after):
    clock("2031-03-01 09:00")
    put("memory/human.md", before)
    assert memory.remember("Port is 6543", replaces="Port is 5433").replaced
    assert memory.get("human").value == after.format("[2031-03-01] ")


def test_a_row_of_a_table_is_left_to_memory_replace(memory):
    memory.set("project", "| What | Port |\n|---|---|\n| Database | 5433 |")
    with pytest.raises(Refused, match="memoryReplace"):
        memory.remember("Port is 6543", replaces="5433")


def test_the_reply_names_only_the_sentence_that_differs(memory):
    memory.set("project", "- We use uv to install. Tests need Docker running. Never push to main.")
    (named,) = memory.remember(PDM, scope="project").outdated
    memory.remember(PDM, replaces=named.text)
    assert memory.get("project").value == f"- {PDM}. Tests need Docker running. Never push to main."


def test_following_the_advice_leaves_no_global_copy(memory):
    memory.remember(UV, scope="project")
    memory.remember(PDM)
    memory.remember(PDM, replaces=UV)
    assert PDM in memory.get("project").value and memory.get("human").value == ""


def test_the_advice_spares_a_global_fact_and_one_that_holds_again(memory, cli):
    memory.remember("Use Python 3.12")
    said = cli("remember", "Use Python 3.9", "--scope", "project").stdout
    assert "leave a global fact" in said and "`--replaces`" in said
    memory.remember("API timeout is 30 seconds")
    reply = str(memory.remember("API timeout is 120 seconds", until="2099-01-01"))
    assert "30 seconds" in reply and "replaces" not in reply


@pytest.mark.usefixtures("default_model")
def test_a_note_does_not_get_newer_by_an_edit_of_its_header(memory):
    memory.note("Dev server", "The dev server runs on port 3000.")
    memory.note("Ports", "The dev server runs on port 4000.")
    memory.note("Dev server", severity="low")
    context = memory.recall_for("Which port does the dev server run on?")
    assert context.index("4000") < context.index("3000")
    assert ["3000" in side.text for side in memory.sleep().decide[0].between] == [True, False]


def test_sleep_knows_the_order_of_one_day(memory):
    memory.journal_write("Port", "The dev server runs on port 3000.")
    memory.remember("The dev server runs on port 4000", scope="project")
    assert ["3000" in side.text for side in memory.sleep().decide[0].between] == [True, False]


def test_a_fact_with_a_private_part_is_left_to_the_user(memory, put):
    put("memory/human.md", "- Port is 5433 <private>hunter</private>")
    with pytest.raises(Refused, match="only the user"):
        memory.remember("Port is 6543", replaces="Port is 5433")
