"""Stand-ins for `typing.NamedTuple` and `hashlib.sha256`, for the modules that a tool hook loads.

Importing `typing` and `hashlib` would add 17 ms, about 30%, to a hook that takes 58 ms as a whole process.
A process that has already imported `typing` gets the real implementations.
"""

from __future__ import annotations

import sys

__all__ = ["NamedTuple", "sha256"]

TYPE_CHECKING = False
if TYPE_CHECKING or "typing" in sys.modules:
    from hashlib import sha256
    from typing import NamedTuple
else:
    from operator import itemgetter

    try:
        sha256 = __import__("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
    except ImportError:
        from hashlib import sha256

    class NamedTuple(tuple):
        """The part of `typing.NamedTuple` that hooks use.

        It is not built on `collections.namedtuple`, which is slow because it compiles code for every class.
        """

        def __init_subclass__(cls):
            cls._fields = tuple(cls.__annotations__)
            cls._field_defaults = {name: vars(cls)[name] for name in cls._fields if name in vars(cls)}
            for position, name in enumerate(cls._fields):
                setattr(cls, name, property(itemgetter(position)))

        def __new__(cls, *values, **named):
            if named or len(values) != len(cls._fields):
                remaining = cls._fields[len(values) :]
                available = cls._field_defaults | named
                # Every keyword must name a remaining field, and every remaining field needs a keyword or a default.
                if len(values) > len(cls._fields) or not named.keys() <= set(remaining) <= available.keys():
                    raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
                values += tuple(available[name] for name in remaining)
            return super().__new__(cls, values)

        def _asdict(self):
            return dict(zip(self._fields, self, strict=True))

        def _replace(self, **changes):
            return type(self)(**self._asdict() | changes)
