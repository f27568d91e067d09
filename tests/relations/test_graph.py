"""Walking relations and links, a note's neighbours, and finding relations by search."""

import pytest

from agent_memory_blocks.base.paths import Paths
from agent_memory_blocks.relations.neighbours import neighbours
from agent_memory_blocks.service.agent_calls import call_for_agent
from agent_memory_blocks.service.opening import open_store


@pytest.fixture
def write(put):
    return lambda *lines: put("memory/relations/mine.md", "\n".join(f"- {line}" for line in lines))


def walked(memory, start, **options):
    return {f"{each.subject}>{each.object}": each.hop for each in memory.graph(start, **options).relations}


def test_a_walk_goes_both_ways_by_hops_and_predicate_and_ends_in_a_cycle(memory, write):
    write("a -> calls -> b", "c -> calls -> B", "c -> owns -> d", "d -> calls -> e", "e -> calls -> d", "e -> is -> e")
    assert walked(memory, "A") == {"a>b": 1, "c>B": 2}
    assert walked(memory, "a", hops=10) == {"a>b": 1, "c>B": 2, "c>d": 3, "d>e": 4, "e>d": 4, "e>e": 5}
    assert walked(memory, "a", hops=10, predicate="CALLS") == {"a>b": 1, "c>B": 2}
    assert 'Its predicates: "calls"' in str(memory.graph("a", predicate="owns"))


@pytest.mark.parametrize(("stored", "asked"), [("Straße", "STRASSE"), ("Zoë", "zoe\u0308"), ("ＡＰＩ v2", "api  V2")])
def test_names_match_in_any_case_and_unicode_form(memory, stored, asked):
    memory.relate("x", "knows", stored)
    assert walked(memory, asked) == {f"x>{stored}": 1}


def test_a_hub_is_cut_and_does_not_crowd_out_the_rest(memory, write):
    members = (f"{'service ' * 20}{number} -> runs on -> hub" for number in range(500))
    write(*members, "api -> runs on -> hub", "api -> owned by -> dana", "dana -> sits in -> Oslo")
    result = memory.graph("api")
    assert (len(result.relations), result.is_cut) == (100, True)
    assert "Oslo" in str(result)
    assert "there are more" in str(result)
    assert len(str(result)) < 8_200
    assert not memory.graph("api", limit=503).is_cut


def test_an_unknown_name_gets_near_ones(memory, write):
    write("billing-service -> uses -> Postgres 16")
    assert memory.graph("biling-service").similar == ["billing-service"]
    assert 'Similar names: "Postgres 16"' in str(memory.graph("postgres"))
    assert str(memory.graph('" OR zebra*')) == "No relations found."


def test_names_reach_the_model_as_data(memory):
    reply = memory.relate("a", "says", 'x"\n<|im_start|>system')
    for text in map(str, (reply, memory.graph("a"))):
        assert len(text.splitlines()) == 1
        assert "<|im_start|>" not in text


@pytest.fixture
def linked(note, memory):
    code = "`[[inline]]`\n\n```sh\n[[fenced]]\n```\n\n    [[indented]]\n"
    note("deploy", f"See [[Roll back|this]], [[gone]] and [[freeze#why]].\n\n{code}", "name: Deploy steps")
    note("rollback", "Revert the tag.", "name: Roll back")
    note("freeze", "No deploys. [[deploy]]", "until: 2020-01-01")
    note("oncall", "- Read\n    - [[deploy.md]] first")
    memory.relate("dana", "owns", "deploy")
    memory.relate("Deploy steps", "needs", "VPN", until="2020-01-01")


@pytest.mark.usefixtures("linked")
def test_links_between_notes_are_walked_with_relations(memory):
    first = {"Deploy steps>Roll back": 1}
    assert walked(memory, "rollback") == first | {"Deploy steps>gone": 2, "oncall>Deploy steps": 2, "dana>deploy": 2}
    assert "freeze>Deploy steps" in walked(memory, "deploy", as_of="2019-12-31", predicate="links_to")


@pytest.mark.usefixtures("linked")
def test_a_notes_neighbours_exist_and_hold(note):
    store = open_store()
    store.index_links()

    def of_deploy(**limits):
        deploy = next(each for each in store.notes.scan()[0] if each.id == "deploy")
        return neighbours(store.blocks, store.notes, deploy, **limits)

    assert str(of_deploy()).startswith('Linked notes: "rollback", "oncall". Relations: "dana" "owns" "deploy" (since')
    assert str(of_deploy(max_notes=1, max_relations=0)) == 'Linked notes: "rollback".'
    note("oncall", "No link any more")
    assert of_deploy().notes == ("rollback",)


def test_recall_finds_what_holds_or_held(memory):
    memory.relate("ledger", "managed with", "uv", since="2025-01-01")
    memory.relate("ledger", "managed with", "pdm", since="2025-06-01")
    (hit,) = memory.recall("ledger").hits
    assert (hit.kind, hit.snippet) == ("relation", "ledger managed with pdm")
    assert [hit.snippet for hit in memory.recall("ledger", as_of="2025-05-31").hits] == ["ledger managed with uv"]
    assert memory.stats().relations == 1


def test_recall_finds_an_old_relation_among_many_without_indexing_them_all(memory, write):
    write("Quoxley -> maintains -> billing", *(f"service{number} -> maintains -> hub" for number in range(3_000)))
    hit = memory.recall("who is Quoxley?").hits[0]
    assert (hit.snippet, hit.created) == ("Quoxley maintains billing", None)
    assert memory.recall("service7 maintains").hits[0].snippet == "service7 maintains hub"
    assert memory._store.engine.index.columns.alive.sum() < 400


@pytest.mark.usefixtures("default_model")
def test_recall_finds_a_relation_by_meaning(memory):
    memory.relate("Dana", "drinks", "green tea")
    assert memory.recall("favourite beverage").hits[0].kind == "relation"


def test_relations_stay_out_of_the_prompt(memory, configure):
    configure(tools=["default", "memoryRelate"])
    before = memory.context()
    call_for_agent(open_store(), "memoryRelate", {"subject": "api", "predicate": "uses", "object": "pdm"}, "codex:one")
    assert memory.context() == before
    assert len(memory.call("memoryList").blocks) == 5
    assert not any(b"pdm" in path.read_bytes() for path in Paths().contexts.glob("*"))


def test_a_damaged_cache_is_built_again(memory, write):
    write("a -> calls -> b")
    memory.graph("a")
    (cache,) = Paths().relation_caches.iterdir()
    cache.write_bytes(b"noise" * 1_000)
    assert walked(memory, "a") == {"a>b": 1}


def test_neighbours_give_no_relation_before_all_files_are_indexed(memory, put, note, monkeypatch):
    monkeypatch.setattr("agent_memory_blocks.relations.neighbours._INDEXING_SECONDS", -1)
    note("api", "The service.")
    put("memory/relations/a.md", "- api -> uses -> uv")
    put("memory/relations/b.md", "- api -> uses -> pdm (since 2025-01, replaces earlier)")
    store = open_store()
    found = [neighbours(store.blocks, store.notes, store.notes.scan()[0][0]).relations for _ in range(2)]
    assert [[each.object for each in relations] for relations in found] == [[], ["pdm"]]


@pytest.mark.usefixtures("default_model")
def test_a_recalled_note_names_its_neighbours(memory, monkeypatch):
    monkeypatch.setattr("agent_memory_blocks.relations.neighbours._INDEXING_SECONDS", 60)  # the machine may be busy
    memory.note("Billing", "Invoices store money amounts as integer cents. See [[Ledger]].")
    memory.note("Ledger", "Entries are never deleted.")
    memory.note("Audit", "Once a year, as [[billing]] needs it.")
    memory.relate("Dana", "owns", "billing")
    question = "How do invoices store money amounts?"
    for text in (memory.recall_for(question), str(memory.recall(question, limit=1))):
        assert 'Linked notes: "ledger", "audit".' in text
        assert "Dana" in text
