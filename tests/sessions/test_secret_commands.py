"""Commands whose output is kept out of the session log."""

import pytest

from agent_memory_blocks.sessions.secret_commands import prints_secrets, secret_file_in


@pytest.mark.parametrize(
    "command",
    [
        'echo "key: ${OPENAI_API_KEY:-not set}"',
        'DB_PASSWORD=$(openssl rand -hex 8) && echo "made $DB_PASSWORD"',
        "cat <<'EOF' | python\nprint(open('.env').read())\nEOF",
        "$env:DB_PASSWORD | Out-String",
        "cat <<EOF\n$API_KEY\nEOF",
        "ENV_FILE=.env ./show",
        "declare -p -x",
        "Set",
        "env\t| sort",
        "git commit -m done && grep KEY .env",
        "sudo bash -c 'printenv'",
    ],
)
def test_withheld(command):
    assert prints_secrets(command) or secret_file_in(command)


@pytest.mark.parametrize(
    "command",
    ["git commit -m \"$(cat <<'EOF'\nRead .env, and drop printenv\nEOF\n)\"", "cp .env.example .env", "env A=1 make"],
)
def test_kept(command):
    assert not (prints_secrets(command) or secret_file_in(command))
