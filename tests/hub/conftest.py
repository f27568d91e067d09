"""Most tests share one hub, and each has a space and users of its own."""

import pytest

from support.hub import Hub, Member, new_database, running_postgres, unique


@pytest.fixture(scope="package")
def postgres():
    with running_postgres("fsync = off") as server:
        yield server


@pytest.fixture(scope="package")
def hub(postgres, default_model, tmp_path_factory):
    with Hub(new_database(postgres), tmp_path_factory.mktemp("hub"), "--rate-limit", "100000") as started:
        yield started
    assert started.log == ""


@pytest.fixture
def space():
    return unique("space")


@pytest.fixture
def admin(hub, space):
    """A token."""
    return hub.token(unique("admin"), space, "admin")


@pytest.fixture
def member(hub, space, tmp_path):
    members = []

    def member(name, role="writer", at=hub):
        members.append(Member(tmp_path.resolve() / name, at, space, role))
        members[-1].join()
        return members[-1]

    yield member
    for each in members:
        each.close()


@pytest.fixture
def ann(member):
    return member("ann")


@pytest.fixture
def bob(member):
    return member("bob")
