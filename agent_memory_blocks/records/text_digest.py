"""A salted hash of a text, by which the text can be found later, or on another machine, without being kept."""

from __future__ import annotations

import hashlib
import os
import unicodedata
from typing import TYPE_CHECKING, NamedTuple

from agent_memory_blocks.base.text import one_line

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# An odd number with well-mixed bits.
_MULTIPLIER = 0x9E3779B1


def _normalized(text: str) -> str:
    return one_line(unicodedata.normalize("NFC", text).lower())


def _hash(salt: str, text: str) -> str:
    return hashlib.sha256(f"{salt}{text}".encode(errors="replace")).hexdigest()


def _checksums(salt: str, text: str, length: int) -> NDArray[np.uint16]:
    """A 16-bit checksum of each run of `length` characters. It picks the few runs that are worth hashing."""
    import numpy as np  # slow to import, and most users never purge

    multiplier = np.uint32(_MULTIPLIER)
    codes = (np.frombuffer(text.encode("utf-32-le", "replace"), "<u4") + np.uint32(int(salt[:8], 16))) * multiplier
    weights = ((codes ^ (codes >> 15)) * multiplier) >> 16
    sums = np.cumsum(np.insert(weights, 0, 0), dtype=np.uint16)
    return sums[length:] - sums[:-length]


class TextDigest(NamedTuple):
    salt: str
    length: int
    checksum: int
    hash: str

    @classmethod
    def of(cls, text: str) -> TextDigest:
        salt, text = os.urandom(16).hex(), _normalized(text)
        return cls(salt, len(text), int(_checksums(salt, text, len(text))[0]), _hash(salt, text))

    def find_in(self, text: str) -> str:
        """The text that the digest was made of, in lower case, if this text contains it. Otherwise empty."""
        text = _normalized(text)
        starts = (_checksums(self.salt, text, self.length) == self.checksum).nonzero()[0].tolist()
        runs = {text[start : start + self.length] for start in starts}
        return next((run for run in runs if _hash(self.salt, run) == self.hash), "")
