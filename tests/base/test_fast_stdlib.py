"""The stand-in for `typing.NamedTuple` is only used in a process without `typing`, so it is tested in one."""

PROGRAM = """
from __future__ import annotations
import json, sys
{first}
from agent_memory_blocks.base.fast_stdlib import NamedTuple
from agent_memory_blocks.base.folders import short_hash

class Point(NamedTuple):
    x: int
    y: int = 2
    label: str = ""

    @property
    def total(self):
        return self.x + self.y

point = Point(1, label="a")
print(tuple(point), point.total, point._asdict(), tuple(point._replace(y=5)))
print(json.dumps(point), point == Point(1, 2, "a"))
for wrong in (lambda: Point(), lambda: Point(1, 2, "", 4), lambda: Point(1, x=1), lambda: Point(1, z=1)):
    try:
        wrong()
    except TypeError:
        print("refused")
print(short_hash("a"), "typing" in sys.modules)
"""


def test_the_stand_ins_behave_as_the_real_ones(python):
    ours, real = (python(PROGRAM.format(first=first)).stdout for first in ("", "import typing"))
    assert ours.count("refused") == 4
    assert ours.removesuffix("False\n") == real.removesuffix("True\n")
