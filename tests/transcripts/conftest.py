import json

import pytest


@pytest.fixture
def write(user):
    """Write a file below the home. Each line is a record, or bytes as they are."""

    def write(name, *lines):
        path = user / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(
            b"".join(line if isinstance(line, bytes) else json.dumps(line).encode() + b"\n" for line in lines)
        )
        return path

    return write
