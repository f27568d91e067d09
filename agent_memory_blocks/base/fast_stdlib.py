"""Stand-ins for `typing` and `hashlib`, which together would add a third to the cost of every hook."""

from __future__ import annotations

import sys

__all__ = ["NamedTuple", "sha256"]

TYPE_CHECKING = False
if TYPE_CHECKING or "typing" in sys.modules:
    from hashlib import sha256
    from typing import NamedTuple
else:
    from collections import namedtuple

    try:
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256

    class _Maker(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body.get("__annotations__", {})
            defaults = [body.pop(field) for field in fields if field in body]
            return type(name, (namedtuple(name, fields, defaults=defaults),), body | {"__slots__": ()})

    class NamedTuple(metaclass=_Maker):
        """For modules with `from __future__ import annotations`."""
