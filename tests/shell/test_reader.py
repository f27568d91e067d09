"""What the reader of commands finds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent_memory_blocks.shell.reader import read_command
from agent_memory_blocks.shell.writes import writes_of


@pytest.mark.parametrize(
    ("command", "programs"),
    [
        ("A=1 sudo -u bob timeout 5 uv run --with x python3 -m pytest -q", ["pytest -q"]),
        ("git pu\\\nsh \\\r\n  -f 2>/dev/null 'a b'", ["git push -f a b"]),
        ('echo "today: $(date)" | tee log', ["date", "echo today: $(date)", "tee log"]),
        ("cat <<'EOF'\n$(rm a) `rm b`\nEOF", ["cat"]),
        ("cat <<EOF\n$(rm a) `rm b`\nEOF", ["rm a", "rm b", "cat"]),
        ("cat <<'EOF' | sudo bash\nrm a\nEOF", ["cat", "rm a"]),
        ("echo 'rm a' > x.sh; sh x.sh", ["echo rm a", "rm a"]),
        ("for n in a b; do kubectl -n $n get; done", ["kubectl -n a get", "kubectl -n b get"]),
        ("command -v rm; bash -n -c 'rm a'", ["command -v rm", "bash -n -c rm a"]),
        ("pwsh -NoProfile -Command 'Remove-Item a'", ["Remove-Item a"]),
    ],
)
def test_programs(command, programs):
    line = read_command(command)
    assert [" ".join(program.words) for program in line.main_programs] == programs
    assert line.unparsed == []


@pytest.mark.parametrize(
    ("command", "tool", "paths"),
    [
        ("(cd a && rm x); rm y", "Bash", ["a/x", "y"]),
        ("pushd a; touch x; popd; touch y; cd b; cd -; touch z", "Bash", ["a/x", "y", "z"]),
        ("cd a && echo hi > x 2>&1", "Bash", ["a/x"]),
        ("D=a; rm $D/{x,y}", "Bash", ["a/x", "a/y"]),
        ("git -C a rm x; git rm --cached y; git restore --staged z", "Bash", ["a/x"]),
        ("sed -i '' -e s/a/b/ x; sed s/a/b/ y; perl -pi -e s/a/b/ z", "Bash", ["x", "z"]),
        ("ssh box 'rm x'", "Bash", ["/<elsewhere>/x"]),
        ("$d = 'a'; 'hi' | Out-File $d\\x; sl b; 'hi' >> y", "PowerShell", ["a/x", "b/y"]),
        ("Set-Content -Value y -Path x; ri a,b -WhatIf; gci c | % { del $_ }", "PowerShell", ["x", "c"]),
    ],
)
def test_written_files(command, tool, paths):
    assert [write.path for each in read_command(command, tool).programs for write in writes_of(each)] == paths


PIECES = """git rm sudo bash -c xargs find -exec {} eval cd python -m <<E E $( ) ( " ' ` \\ | && ; > for in do done
$x x= -- - { } Remove-Item -Path: @' , \0 \ud800 記""".split()  # noqa: SIM905


@given(st.lists(st.sampled_from([*PIECES, "\n"]), max_size=12).map(" ".join), st.sampled_from(["Bash", "PowerShell"]))
def test_any_text_can_be_read(command, tool):
    line = read_command(command, tool)
    for program in [*line.programs, *line.guessed_programs()]:
        assert all(isinstance(write.path, str) for write in writes_of(program))
