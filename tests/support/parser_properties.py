"""What must hold of our parsers for any input. Tests call these, and so can a fuzzer:

pip install atheris && python tests/support/parser_properties.py -max_total_time=120
"""

import contextlib
import sys

if __name__ == "__main__":
    import atheris

    instrumented = atheris.instrument_imports(include=["agent_memory_blocks"])
else:
    instrumented = contextlib.nullcontext()

with instrumented:
    from agent_memory_blocks.base import dates, terms
    from agent_memory_blocks.base.errors import Unreadable
    from agent_memory_blocks.base.files import jsonc
    from agent_memory_blocks.base.secrets.find import Secrets
    from agent_memory_blocks.records import git_remotes
    from agent_memory_blocks.records.markdown import document, facts
    from agent_memory_blocks.search.indexer import passages


def check_edits(data, body="New\n- text", description="New: text"):
    """An edit changes one thing and keeps the rest, or is refused."""

    def values(parsed):
        header = parsed.header
        return (
            header.text("title"),
            header.number("limit"),
            header.items("tags"),
            header.flag("read_only", when_unclear=True),
        )

    with contextlib.suppress(Unreadable):
        before = document.parse(data)
        assert before.edited() == before.edited(before.body) == data
        after = document.parse(before.edited(body))
        assert after.body == document.tidy(body)
        assert after.header.source == before.header.source
        after = document.parse(before.edited(fields={"description": description}))
        assert after.header.text("description") == description
        assert after.body == before.body
        assert values(after) == values(before)


def check_facts(text):
    """Facts are in order and leave no word out, and a bullet that is added is a fact of its own."""
    body = document.tidy(text)
    found = facts.split(body)
    lines = [line for fact in found for line in range(fact.start, fact.end)]
    assert lines == sorted(set(lines))
    assert not any(map(str.isalpha, facts.without(body, found)))
    assert facts.split(facts.appended(body, "- added"))[-1].text == "- added"
    units, chunks = passages.cut("Title", body)
    assert all(chunk.unit < len(units) for chunk in chunks)


def check_text(text):
    with contextlib.suppress(ValueError):
        jsonc.loads(text)
    for moment in (dates.parse_time(text), dates.time_in_name(text), dates.parse_bound(text, end=True)):
        assert moment is None or dates.parse_time(dates.iso(moment))
    assert all(term and " " not in term for term in terms.text_terms(text) + terms.query_terms(text))
    assert "@" not in (git_remotes.remote_name(text) or "")
    assert Secrets().hide(text).count("\n") == text.count("\n")


def check(data):
    check_edits(data)
    check_edits(b"---\n" + data + b"\n---\nBody\n")
    text = data.decode("utf-8", "ignore").replace("\0", "")
    check_edits(b"Old\r\n", body=text)
    check_facts(text)
    check_text(text)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
