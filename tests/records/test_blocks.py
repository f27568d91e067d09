import os
import re
import stat
import subprocess
import sys

import pytest

from agent_memory_blocks import Memory, Refused
from support import files_under, git

posix = pytest.mark.skipif(os.name != "posix", reason="POSIX permissions and links")


def test_default_blocks_are_listed_before_any_file_exists(memory, user):
    blocks = memory.list_blocks().blocks
    assert [(block.scope, block.limit, block.chars) for block in blocks] == [("global", 5000, 0)] * 3 + [
        ("project", 5000, 0)
    ] * 2
    assert len({block.description for block in blocks}) == 5
    memory.context(), memory.recap(), memory.search("x"), memory.forget("x", scope="project")
    assert not (user / "app" / ".opencode").exists()


def test_the_first_project_write_leaves_git_clean(memory, project):
    memory.remember("We use pnpm", scope="project")
    assert (project / ".opencode/memory/.gitignore").read_bytes() == b"*\n"
    assert git(project, "status", "--porcelain") == ""


def test_a_team_that_commits_its_memory_gets_no_gitignore_back(memory, project):
    memory.remember("One", scope="project")
    (project / ".opencode/memory/.gitignore").unlink()
    memory.remember("Two", scope="project")
    assert os.listdir(project / ".opencode/memory") == ["project.md"]


def test_a_label_means_the_project_block_then_the_global_one_then_a_new_one(memory):
    memory.set("tools", "global text", scope="global")
    assert memory.append("tools", "- more").scope == "global"
    memory.set("tools", "project text", scope="project")
    assert memory.get("tools").value == "project text"
    assert memory.get("global/tools").value == "global text\n- more"
    assert memory.append("fresh", "x").scope == "project"
    assert memory.remember("x", label="other").scope == "global"


def test_a_new_block_is_announced_with_the_label_that_may_have_been_meant(memory):
    assert memory.append("projet", "x").warnings == ["project/projet is a new block. Did you mean project?"]
    assert memory.append("projet", "y").warnings == memory.append("project", "y").warnings == []


def test_remember_adds_a_dated_bullet_once(memory):
    stored = [memory.remember(fact).stored for fact in ("We use pnpm", "we use  PNPM.", "- We use pnpm")]
    assert stored == ["block", "already", "already"]
    assert re.fullmatch(r"- \[\d{4}-\d\d-\d\d\] We use pnpm", memory.get("human").value)


def test_remember_names_a_near_match(memory):
    memory.remember("The staging database runs on port 5432")
    assert not memory.remember("Likes tea").similar
    assert "port 5432" in str(memory.remember("The staging database runs on port 6543"))


def test_a_fact_that_does_not_fit_is_kept_in_the_journal_once(memory, configure):
    memory.set("human", "x" * 4990)
    fact = "The release train leaves every second Thursday at nine sharp."
    first, again = memory.remember(fact), memory.remember(fact)
    assert first.stored == "journal"
    assert first.id == again.id
    assert "free 67 characters" in str(first)
    assert memory.journal_read(first.id).body == fact
    assert memory.get("human").chars == 4990
    configure(journal={"enabled": False})
    with pytest.raises(Refused, match="Free 67"):
        memory.remember(fact)


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("- use npm for scripts\n- use pnpm for installs", "NPM", "- use pnpm for installs"),
        ("- 用npm安装\n- 用pnpm构建", "npm", "- 用pnpm构建"),
        ("- 喜欢喝茶\n- 住在台北", "喝茶", "- 住在台北"),
        ("likes tea\nuses vim\nlives in Oslo", "vim", "likes tea\nlives in Oslo"),
        ("- Uses vim\nLives in Oslo", "vim", "Lives in Oslo"),
        ("- Uses vim, with many\nplugins\n- Tea", "vim", "- Tea"),
        ("- Python 3\n- Python 3.11", "python 3", "- Python 3.11"),
        ("- Don’t use **pnpm** or _yarn_\n- Tea", "don't use pnpm or yarn", "- Tea"),
        ("- Knows C\n- Knows C++", "c", "- Knows C++"),
        ("- deploy\n  - step one\n\n  more on it\n- other", "deploy", "- other"),
        ("- deploy\n  - step one\n  - step two", "step one", "- deploy\n  - step two"),
        ("One.\n\nThe deploy runs on Fridays\nand needs two approvals.\n\nThree.", "approvals", "One.\n\nThree."),
        ("Name: Robin\nPrefers pytest.\nTimezone: UTC+9", "pytest", "Name: Robin\nTimezone: UTC+9"),
        ("| env | port |\n|---|---|\n| dev | 1 |\n| prod | 2 |", "dev", "| env | port |\n|---|---|\n| prod | 2 |"),
        ("Run:\n```sh\nmake a\n\nmake seed\n```\n- kept", "seed", "Run:\n- kept"),
        ("# Tools\n- Tools are pinned\n- uv", "tools", "# Tools\n- uv"),
        ("- [2026-03-04] Tea\n- [2026-03-04] Left in 2026", "2026", "- [2026-03-04] Tea"),
        ("- [2026-03-04] Tea\n- Coffee", "- [2026-03-04] Tea", "- Coffee"),
    ],
)
def test_forget_removes_whole_facts_by_whole_words(memory, before, text, after):
    memory.set("human", before)
    preview = memory.forget(text, dry_run=True)
    assert memory.get("human").value == before
    assert memory.forget(text).removed == preview.removed != []
    assert memory.get("human").value == after


def test_forget_quotes_what_went_and_offers_the_rest(memory):
    memory.set("human", "- use npm\n- use pnpm")
    memory.set("project", "npm ci in the pipeline")
    reply = str(memory.forget("npm"))
    assert 'Removed from global/human: "- use npm"' in reply
    assert '"- use pnpm"' in reply
    assert "still in: project/project" in reply


@pytest.mark.parametrize("before", ["- a bullet", "wrapped text", "```\nan open fence", "| a |\n|---|\n| b |", "> q"])
def test_appended_text_is_a_fact_of_its_own(memory, before):
    memory.set("human", before)
    memory.append("human", "later words")
    memory.forget("later")
    assert memory.get("human").value.startswith(before)
    assert "later" not in memory.get("human").value


def test_replace_is_literal(memory):
    memory.set("human", "run X\n- gone\nend")
    memory.replace("human", "X", r"echo $$ $& \1")
    assert memory.replace("human", "- gone", "").value == "run echo $$ $& \\1\nend"


def test_refusals_say_what_to_do_and_change_nothing(memory, put, user):
    put("memory/persona.md", "---\nread_only: true\n---\nBe direct.\n")
    memory.set("human", "Uses pytest daily\nUses ruff", limit=40)
    memory.list_blocks()
    before = files_under(user)
    for attempt, says in [
        (lambda: memory.get("humn"), "Did you mean human?"),
        (lambda: memory.delete("nothing"), "Blocks: project/project, project/conventions"),
        (lambda: memory.replace("human", "Uses", "x"), 'line 1: "Uses pytest daily"; line 2'),
        (lambda: memory.replace("human", "Uses pytst daily", "x"), 'nearest text is "Uses pytest daily"'),
        (lambda: memory.append("human", "- " + "x" * 20), "its limit is 40. Free 10"),
        (lambda: memory.set("human", "Uses pytest daily", limit=5), "its limit is 5"),
        (lambda: memory.set("big", "x" * 5001), "Shorten the value by 1,"),
        (lambda: memory.set("persona", "x"), "read-only"),
        (lambda: memory.append("persona", "x"), "read-only"),
        (lambda: memory.remember("x", label="persona"), "read-only"),
        (lambda: memory.forget("direct", label="persona"), "read-only"),
        (lambda: memory.delete("persona"), "read-only"),
    ]:
        with pytest.raises(Refused, match=re.escape(says)):
            attempt()
    assert files_under(user) == before


@pytest.mark.parametrize(
    "label", ["../x", "/etc/x", "CON", "nul", "a/b", "a\\b", "x", ".hidden", "a:b", "ab\n", "a" * 62]
)
def test_unsafe_labels_are_refused(memory, user, label):
    with pytest.raises(Refused):
        memory.set(label, "x")
    assert not files_under(user)


def test_a_deleted_default_block_is_listed_empty(memory, home):
    memory.remember("Likes tea")
    memory.delete("human")
    assert memory.get("human").value == ""
    assert not (home / "memory/human.md").exists()


@posix
@pytest.mark.usefixtures("default_model")
def test_files_are_private_and_keep_their_mode_and_links(memory, home, user):
    memory.remember("One")
    memory.journal_search(memory.journal_write("Title", "Body").title)
    made = [path for path in user.rglob("*") if "app" not in path.relative_to(user).parts]
    assert [path for path in made if stat.S_IMODE(path.stat().st_mode) & 0o077] == []
    dotfile = (home / "memory/human.md").rename(user / "dotfile.md")
    dotfile.chmod(0o644)
    (home / "memory/human.md").symlink_to(dotfile)
    memory.remember("Two")
    assert (home / "memory/human.md").is_symlink()
    assert stat.S_IMODE(dotfile.stat().st_mode) == 0o644
    assert b"Two" in dotfile.read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_write_is_flushed_before_it_takes_the_old_ones_place_and_its_folder_after(memory, home, monkeypatch):
    memory.remember("First")
    flushed, fsync = [], os.fsync

    def watched(descriptor):
        name = os.readlink(f"/proc/self/fd/{descriptor}")
        if name.startswith(str(home)):
            flushed.append((os.path.isdir(name), b"Second" in (home / "memory/human.md").read_bytes()))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    memory.remember("Second")
    assert flushed == [(False, False), (True, True)]


def test_writers_with_different_xdg_folders_share_the_lock(user):
    code = "import sys; from agent_memory_blocks import Memory\n"
    code += "for n in range(20): Memory().append('human', f'- {sys.argv[1]}{n}')"
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", code, name],
            env=os.environ | {"XDG_STATE_HOME": str(user / name), "XDG_CACHE_HOME": str(user / name)},
        )
        for name in "abc"
    ]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len(set(Memory().get("human").value.splitlines())) == 60
