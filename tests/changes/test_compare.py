"""Which two texts disagree."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.changes.claims import read
from agent_memory_blocks.changes.compare import disagreement, strongest

FILLER = "The team met. It talked about many things. Lunch is good. The office is quiet. "


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Use uv to install", "We switched to pdm"),
        ("port 5433", "moved to 6543"),
        ("DB port is 5433", "DB port is 6543"),
        ("POOL_SIZE=4", "`POOL_SIZE=12`"),
        ("The audit is on 3 March", "The audit is on April 9th"),
        ("Snapshots are taken hourly", "Snapshots are taken every 6 hours"),
        ("Templates live in web/views", "Templates live in app/templates"),
        ("Ines owns the gateway", "Tariq owns the gateway"),
        ("Charts are drawn with Plotto", "Charts are now drawn with Graphix"),
        ("Always vendor dependencies", "Never vendor dependencies"),
        ("Carts are kept in Memcached", "We no longer use Memcached"),
        ("Usa caché en el proxy", "No usa caché en el proxy"),
        ("Der Cache wird geleert", "Der Cache wird nicht geleert"),
        ("网关端口是 8080", "网关端口改为 9090"),
        (f"Setup\n{FILLER}The gateway port is 7001.", f"Clash\n{FILLER}The gateway port is now 7002."),
    ],
)
def test_a_change_is_noticed(earlier, later):
    assert 0 < disagreement(earlier, later) <= 1


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Use uv to install", "Use uv to install."),
        ("The staging port is 5433", "The production port is 6543"),
        ("The mail service has 2 workers", "The chat service has 6 workers"),
        ("Mail service\nThe timeout is 9 seconds.", "Chat service\nThe timeout is 4 seconds."),
        ("Station 1 has platform 37", "Station 10 has platform 370"),
        ("Ines owns the gateway", "Ines owns the SDK"),
        ("We use MySQL", "We also use SQLite"),
        ("We use MySQL", "Should we use SQLite?"),
        ("We use MySQL", "We used to use SQLite"),
        ("We use pdm", "We moved from uv to pdm"),
        ("The lease is 2 hours", "The lease is 120 minutes"),
        ("We are on Node 22", "We are on Node 22.4"),
        ("Always merge with a review", "Never merge without a review"),
        ("The suite took 4 minutes", "The suite took 9 minutes"),
        ("Checkpoint: 94de498254e2", "Checkpoint: 9878b713483d"),
        ("Use pnpm no CI", "Use sempre pnpm no CI"),
        ("Os testes rodam no contêiner", "Os testes sempre rodam em contêiner"),
        ("No deploy, use a tag", "No deploy, sempre use a tag"),
        ("Set it up\n```\nport = 80\n```", "Set it up\n```\nport = 81\n```"),
        ("Deploys are frozen [until 2031-03-04]", "Deploys are frozen [until 2031-04-09]"),
    ],
)
def test_what_can_hold_together_is_not(earlier, later):
    assert disagreement(earlier, later) == 0


def test_the_sentences_that_disagree_are_told():
    found = strongest(read("Setup\nClone it. The port is 7001."), read("The port is 7002. Restart it."))
    assert (found.earlier, found.later) == ("The port is 7001.", "The port is 7002.")


def test_naming_what_is_given_up_is_surer_than_naming_an_alternative():
    assert disagreement("Use uv", "We moved from uv to pdm") > disagreement("Use uv", "We switched to pdm")


@pytest.mark.parametrize(
    "piece", ["a", "a.", "`", "1,", "-", "a/", "不", "not ", "\n", "x://", "[until ", "9" * 400 + " "]
)
def test_a_huge_text_is_read_only_in_part(piece):
    assert len(read(piece * 200_000).claims) <= 60


WORDS = (
    "not no from to uv pdm now is the port 80 5433 May owns Ann , . : ` ? \n every once failed 不 改用 é ́ ² ½ \ud800"
)
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=12).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_texts_can_be_compared_and_a_copy_never_disagrees(earlier, later):
    assert 0 <= disagreement(earlier, later) <= 1
    assert disagreement(later, later) == 0
