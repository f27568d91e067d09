import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent_memory_blocks import Refused
from agent_memory_blocks.base.secrets.find import Secrets
from agent_memory_blocks.base.secrets.patterns import MIN_TOKEN_CHARS, TOKENS
from agent_memory_blocks.servers.opencode import Bridge
from agent_memory_blocks.service.opening import open_store
from secrets_set import DATA, filled, measure
from support import files_under

VALUE = filled("{b36}", random.Random(1))
TOKEN = f"ghp_{VALUE}"
KEY = f"-----BEGIN PRIVATE KEY-----\n{VALUE}\n-----END PRIVATE KEY-----"


def holders(user):
    return [path.name for path, data in files_under(user).items() if VALUE.lower().encode() in data.lower()]


@pytest.mark.quality
@pytest.mark.parametrize("path", sorted(DATA.glob("secrets*.yml")), ids=lambda path: path.stem)
def test_the_labelled_sets(path):
    (_, missed, missed_texts), (_, false_alarms, flagged_texts) = measure(path)
    assert missed <= 0.05, missed_texts
    assert false_alarms <= 0.02, flagged_texts


HEX = "9f2c41d07be3a6581c4e90d7f3b2a6e1"
BASE64 = "ZGFuYTpodW50ZXIyMDI0eA=="
AWKWARD = [
    ("authorization: bearer @", HEX),
    ("Authorization: token @", HEX),
    ("authorization: Basic @", BASE64),
    ("Cookie: sessionid=@", HEX),
    ("https://api.example.com/v1?key=@", HEX),
    (f"https://{HEX}@git.example.com/a.git", HEX),
    ("- name: DB_PASSWORD\n  value: @", "hunter2024x"),
    ("apiVersion: v1\ndata:\n  dsn: @\nkind: Secret", BASE64),
    ("users:\n- name: admin\n  user:\n    token: @", HEX),
    ("POSTGRES_PASSWORD: @", "Winter.Storm42"),
    ('DB_PASSWORD="@"', "kT(9x!Lq2#vB"),
    ("${PG_PW:-@}", "Xk29fjLq8w"),
    ("SECRET_KEY = '@'", "django-insecure-(k2$f9!x@q7^w_z#3m+e8)r5&t1=y6*u0-i4o"),
    ("SECRET_KEY = '@'", "(k2$f9!x@q7^w_z#3m+e8)r5&t1=y6*u0-i4ob7n%c2v(l8s!d"),
    ('{\\"password\\": \\"@\\"}', "hunter2024x"),
    ("<password>@</password>", "hunter2024x"),
    ("docker login -p @", "hunter2024x"),
    ("redis-server --requirepass @", HEX),
    ("ALTER USER app WITH PASSWORD '@'", "hunter2024x"),
    ("$ echo $DB_PASSWORD\n@", "hunter2024x"),
    ("Name          Value\n----          -----\nDB_PASSWORD   @", "hunter2024x"),
    ("- value: @\n  name: DB_PASSWORD", "hunter2024x"),
    ("Unseal Key 1: [hidden]\nUnseal Key 2: @", VALUE),
    ('~ password = "Winter.Storm41" -> "@"', "Xk9mQ2vLp7Rt4Wz8"),
    ('{"keyName":"key1","permissions":"FULL","value":"@=="}', VALUE),
    ("postgres://bob:pa/ss#Xk9mQ2vLp7Rt4Wz8@db/x", "Xk9mQ2vLp7Rt4Wz8"),
    *(("DB_PASSWORD='@'", value) for value in ("es9Kq2LmXw", "2024winter", "$kT9xLq2vB", "Sömmer2024!")),
]


@pytest.mark.parametrize(("form", "value"), AWKWARD)
def test_a_secret_in_an_awkward_form_is_neither_captured_nor_written(memory, agent, user, form, value):
    text = form if value in form else form.replace("@", value)
    agent.turn(text, text)
    agent.shell(text, output=text)
    agent.shell("make", error=text)
    memory.set("human", "old")
    writes = [
        ("memorySet", {"label": "human", "value": "x"}, ["value", "description"]),
        ("memoryAppend", {"label": "human"}, ["text"]),
        ("memoryReplace", {"label": "human", "oldText": "old"}, ["newText"]),
        ("memoryRemember", {}, ["fact"]),
        ("journalWrite", {"title": "t", "body": "b"}, ["title", "body", "tags"]),
        (
            "memoryNote",
            {"name": "n", "body": "b"},
            ["name", "body", "description", "topics", "commandPattern", "paths", "tools"],
        ),
    ]
    for tool, others, arguments in writes:
        for argument in arguments:
            with pytest.raises(Refused) as refusal:
                memory.call(tool, others | {argument: text})
            assert value not in str(refusal.value), argument
    assert [path for path, data in files_under(user).items() if value[-10:].encode() in data] == []


@pytest.mark.parametrize(
    "fact",
    [
        "The password reset test is in TestAuth2024",
        "Our password manager is KeePassXC2",
        "secret: projects/123/secrets/db/versions/3",
        "pass: typecheck",
        "See [OAuth2 with Password](https://example.com/simple-oauth2/)",
    ],
)
def test_a_fact_about_a_secret_is_stored(memory, fact):
    memory.remember(fact)
    assert fact in memory.get("human").value


def test_a_vendors_token_in_a_rule_is_refused_and_one_typed_by_hand_is_hidden(memory, note):
    with pytest.raises(Refused, match="GitHub token"):
        memory.note("leak", "Never.", action="deny", command_pattern=f"curl.*{TOKEN}")
    note("leak", "Never.", f"triggers: {{command_pattern: {TOKEN}}}")
    assert VALUE not in memory.note("leak").model_dump_json()


@pytest.mark.parametrize(
    "command",
    [
        "echo $DB_PASSWORD",
        'printf "%s" "${API_TOKEN}"',
        "Get-ChildItem Env:",
        "$env:DB_PASS",
        "echo %DB_PWD%",
        "gh auth token",
        "cat /run/secrets/db",
        "cat ~/.vault-token",
        "terraform output -raw db_password",
        "heroku config:get SECRET_KEY",
    ],
)
def test_the_output_of_a_command_that_prints_secrets_is_not_kept(agent, user, command):
    agent.shell(command, output="sunflower")
    agent.shell("echo $HOME", output="meadow")
    kept = b"".join(files_under(user).values())
    assert b"sunflower" not in kept
    assert b"meadow" in kept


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
    [
        "The password is in the team vault",
        "Fixed in " + "9fceb02d" * 5,
        "Id 123e4567-e89b-12d3-a456-426614174000",
        "IDEMPOTENCY_KEY=order-42-retry-1",
        "Compiler pass: mem2reg",
        "The password is hashed with argon2id",
    ],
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


def test_each_secret_is_found_in_a_text_that_repeats_itself():
    harmless, secret = "password=$DB_PASSWORD\n" * 400, "password=hunter2024x\n" * 400
    assert Secrets().hide(harmless + secret + harmless) == harmless + "password=[hidden]\n" * 400 + harmless
