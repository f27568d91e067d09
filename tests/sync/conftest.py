import pytest

from support import git
from support.computers import Computer


@pytest.fixture
def remote(user):
    git(user, "init", "-q", "--bare", "remote.git")
    return user / "remote.git"


@pytest.fixture
def computer(user, project, remote):
    return lambda name: Computer(user / name, project, remote)


@pytest.fixture
def pair(computer):
    a, b = computer("a"), computer("b")
    a.memory.remember("Likes tea")
    a.join()
    b.join()
    return a, b
