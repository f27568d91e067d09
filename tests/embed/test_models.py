"""Downloading, and the second back end."""

import http.server
import json
import shutil
import threading

import pytest

from agent_memory_blocks.base.paths import DEFAULT_MODEL, Paths
from agent_memory_blocks.embed.backend import cached_model_folder
from agent_memory_blocks.embed.model import Model
from agent_memory_blocks.settings.schema import SearchSettings
from support import titles

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("default_model")]


@pytest.fixture
def hub():
    """Stands in for the hub, has nothing, and counts the requests."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.asked += 1
            self.send_error(503)

        do_GET = do_HEAD

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_the_model_is_fetched_once_with_progress_and_never_asked_for_again(cli, user, hub):
    models = {"HF_HOME": str(user / "models")}
    cli("journal", "write", "Amounts are integer cents", "", **models)
    assert not (user / "models").exists()
    first = cli("journal", "search", "how do we store money?", TQDM_POSITION="-1", **models)
    assert "integer cents" in first.stdout
    assert "100%" in first.stderr
    for command in (["journal", "search", "money"], ["reindex"], ["doctor"]):
        assert cli(*command, HF_ENDPOINT=hub.url, **models).stderr == ""
    assert hub.asked == 0


def test_a_failed_download_is_not_tried_on_every_search(cli, user, hub):
    cli("journal", "write", "Amounts are integer cents", "")
    for _ in range(2):
        done = cli("journal", "search", "cents", HF_HOME=str(user / "models"), HF_ENDPOINT=hub.url)
        assert "integer cents" in done.stdout
        assert "keywords only" in done.stderr
    assert hub.asked == 1


@pytest.fixture
def through_pytorch():
    model = Model(SearchSettings(backend="sentence-transformers"), Paths())
    model.download.fetch()
    return model


def test_the_two_back_ends_agree_on_the_default_model(through_pytorch):
    texts = ["We use pnpm.", "ERR_POOL_TIMEOUT in parseInvoiceDate", "The pool leaked a connection. " * 30, "记住"]
    ours, theirs = Model(SearchSettings(), Paths()).embed(texts), through_pytorch.embed(texts)
    assert (ours * theirs).sum(axis=1).min() > 0.98


@pytest.mark.usefixtures("through_pytorch")
def test_a_model_is_chosen_by_name_or_folder(memory, configure, home, cli, hub):
    memory.journal_write("Amounts are stored as integer cents", "Floats drifted.")
    memory.journal_write("Webhook retries", "Each call carries a key.")
    shutil.copytree(cached_model_folder(DEFAULT_MODEL), home / "my-model")
    for model in ("my-model", "all-MiniLM-L6-v2"):
        configure(search={"backend": "sentence-transformers", "model": model})
        page = memory.journal_search("how do we represent money?")
        assert titles(page) == ["Amounts are stored as integer cents"]
        assert page.mode == "hybrid"
    done = cli("journal", "search", "money", "--json", HF_ENDPOINT=hub.url)
    assert json.loads(done.stdout)["mode"] == "hybrid"
    assert hub.asked == 0


@pytest.mark.parametrize(
    ("search", "says"),
    [
        ({"model": "intfloat/e5-small-v2"}, 'needs "backend": "sentence-transformers"'),
        ({"backend": "sentence-transformers", "model": "./nowhere"}, "does not exist"),
    ],
)
def test_a_model_that_cannot_run_leaves_keywords(memory, configure, search, says):
    configure(search=search)
    memory.journal_write("Amounts are integer cents", "")
    page = memory.journal_search("cents")
    assert page.total == 1
    assert says in page.warnings[0]


def test_with_the_multilingual_model_a_chinese_query_finds_an_english_entry(memory, configure):
    configure(search={"backend": "sentence-transformers", "model": "paraphrase-multilingual-MiniLM-L12-v2"})
    memory.journal_write("Emails landed in spam", "The DKIM record was missing.")
    memory.journal_write("Orders page was slow", "Each row loaded its customer separately.")
    assert titles(memory.journal_search("订单页面为什么加载很慢"))[0] == "Orders page was slow"
    assert titles(memory.journal_search("周末去哪里爬山")) == []


def test_the_reranker_reads_query_and_passage_together(memory, configure):
    memory.journal_write("Who owns billing?", "Who owns the billing service? Nobody knew, so we will ask next week.")
    memory.journal_write(
        "Teams", "The payments team, led by the platform group, owns and maintains the billing service."
    )
    plain = memory.journal_search("which team owns the billing service", explain=True)
    configure(search={"reranker": "cross-encoder/ms-marco-MiniLM-L6-v2"})
    reranked = memory.journal_search("which team owns the billing service", explain=True)
    assert not any("reranker" in entry.explain.parts for entry in plain.entries)
    assert titles(reranked)[0] == "Teams"
    assert reranked.entries[0].explain.parts["reranker"] > 0
    configure(search={"reranker": "./nowhere"})
    assert "Not reranked" in str(memory.journal_search("billing"))
