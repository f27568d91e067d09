"""A stand-in for `typing.NamedTuple`, for the modules that a tool hook loads.

Importing `typing` would add a quarter of a Python start. A process that has already imported it gets the real one.
"""

from __future__ import annotations

import sys

__all__ = ["NamedTuple"]

TYPE_CHECKING = False
if TYPE_CHECKING or "typing" in sys.modules:
    from typing import NamedTuple
else:
    from operator import itemgetter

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
