import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_memory_blocks import Refused
from agent_memory_blocks.base.secrets.patterns import MIN_TOKEN_CHARS, TOKENS
from agent_memory_blocks.servers.opencode import Bridge
from agent_memory_blocks.service.opening import open_store
from secrets_set import filled, measure
from support import files_under

VALUE = filled("{b36}", random.Random(1))
TOKEN = f"ghp_{VALUE}"
KEY = f"-----BEGIN PRIVATE KEY-----\n{VALUE}\n-----END PRIVATE KEY-----"


def holders(user):
    return [path.name for path, data in files_under(user).items() if VALUE.lower().encode() in data.lower()]


@pytest.mark.quality
def test_the_labelled_set():
    (_, missed), (_, false_alarms) = measure().values()
    assert len(missed) <= 4, missed
    assert len(false_alarms) <= 2, false_alarms


@pytest.mark.parametrize("secret", [TOKEN, KEY, f"postgres://app:{VALUE}@db/x", f"<private>{VALUE}</private>"])
def test_every_write_refuses_a_secret_without_repeating_it(memory, user, secret):
    memory.set("human", "old")
    memory.set("full", "x", limit=1)
    for write in (
        lambda: memory.set("human", secret),
        lambda: memory.set("human", "x", description=secret),
        lambda: memory.append("human", secret),
        lambda: memory.replace("human", "old", secret),
        lambda: memory.remember(secret),
        lambda: memory.remember(secret, label="full"),
        lambda: memory.journal_write(secret, ""),
        lambda: memory.journal_write("t", secret),
        lambda: memory.journal_write("t", "", tags=[secret]),
    ):
        with pytest.raises(Refused, match="Nothing was saved") as refusal:
            write()
        assert VALUE not in str(refusal.value)
    memory.journal_search(secret)
    assert holders(user) == []


def test_a_secret_cannot_be_put_together_in_steps_or_be_a_label(memory):
    memory.set("human", f"ghp_ {VALUE}")
    for write in (lambda: memory.replace("human", "_ ", "_"), lambda: memory.set(TOKEN, "x")):
        with pytest.raises(Refused, match="GitHub token"):
            write()


@pytest.mark.parametrize(
    "text",
    ["The password is in the team vault", "Fixed in " + "9fceb02d" * 5, "Id 123e4567-e89b-12d3-a456-426614174000"],
)
def test_what_only_mentions_or_resembles_a_secret_is_stored(memory, text):
    assert memory.remember(text).stored == "block"


def test_the_settings_can_allow_a_value(memory, configure):
    configure(secrets={"allow": ["dev-pass1", "ghp_*"]})
    memory.remember(f"Locally the password is dev-pass1. The demo token is {TOKEN}")
    assert TOKEN in memory.context()
    with pytest.raises(Refused):
        memory.remember("The password is prod-pass1")


@pytest.mark.usefixtures("default_model")
def test_a_secret_typed_by_hand_stays_in_that_file_only(memory, put, user, cli):
    path = put("memory/human.md", f"- Deploys with {TOKEN} daily\n- <private>Ill in May</private>\n\n{KEY}\n")
    put("journal/a.md", f"---\ntitle: Key {TOKEN}\n---\nRotated {TOKEN} today")
    original, bridge = path.read_bytes(), Bridge(open_store())
    bridge.answer({"op": "context", "session": "one"})
    results = [memory.get("human"), memory.recap(), memory.search(VALUE[:9]), memory.forget("daily", dry_run=True)]
    results += [
        memory.journal_search("rotated"),
        memory.journal_read("a"),
        memory.append("human", "- More"),
        memory.undo(),
    ]
    said = memory.context() + "".join(result.model_dump_json() for result in results)
    assert VALUE not in said
    assert "Ill in May" not in said
    assert "Deploys with [hidden] daily" in said
    assert sorted(holders(user)) == ["a.md", "human.md"]
    assert path.read_bytes() == original
    memory.set("human", memory.get("human").value + "\n- Written back")
    assert path.read_bytes() == original + b"- Written back\n"
    assert cli("lint", expect=1).stdout.count("seems to hold a secret") == 2
    assert "undo cannot bring it back" in str(memory.forget("daily"))


def test_tools_neither_uncover_a_secret_nor_destroy_a_private_span(memory, put):
    text = "- db password: Xk29fjQ81z\n- Uses vim\n<private>\nIll in May\n</private>\n"
    path = put("memory/human.md", text)
    with pytest.raises(Refused, match="uncover"):
        memory.replace("human", "db password:", "db is")
    for write in (lambda: memory.set("human", "x"), lambda: memory.delete("human")):
        with pytest.raises(Refused, match="only the user"):
            write()
    memory.forget("vim")
    assert path.read_bytes().decode() == text.replace("- Uses vim\n", "")


def test_an_unclosed_private_tag_hides_only_its_own_fact(memory, put):
    put("memory/human.md", "- Logs show <private> for strings\n- <private>Ill in May\n")
    memory.remember("Likes tea")
    assert memory.get("human").value.startswith("- Logs show <private> for strings\n- [hidden]\n- [")


@pytest.mark.parametrize(("kind", "cues", "pattern"), TOKENS, ids=[kind for kind, _, _ in TOKENS])
def test_no_token_escapes_the_cheap_look_that_comes_first(kind, cues, pattern):
    @settings(max_examples=40)
    @given(st.from_regex(re.compile(re.sub(r"(?<=[}+])\+|\\b", "", pattern), re.ASCII), fullmatch=True))
    def check(token):
        assert len(token) >= MIN_TOKEN_CHARS
        assert any(cue in token for cue in cues.split())

    check()
