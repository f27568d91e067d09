import pytest


@pytest.fixture
def objects(memory):
    """The objects that a subject has, now or at a time."""

    def objects(subject="api", as_of=None, of=memory):
        return sorted(each.object for each in of.graph(subject, hops=1, as_of=as_of).relations)

    return objects


@pytest.fixture
def file(project):
    """The first file that the tools write in the project."""
    return project / ".opencode/memory/relations/relations.md"
