"""Put every model's cosines on one scale, so that one set of thresholds and weights suits them all.

Unrelated texts score about 0.0 with one model and 0.75 with another. So each model is measured once on a few fixed
pairs, and its scores are mapped onto those of the default model.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from agent_memory_blocks.embed.backend import Vectors

# Questions with their answers. Each question is unrelated to all the other answers.
PAIRS = (
    ("why is the app slow to launch", "Start-up took nine seconds because every plugin was imported eagerly."),
    ("how do we keep copies of the data", "Snapshots go to cold storage each night and are kept for a year."),
    ("who may approve a release", "Two maintainers have to sign off before a version is tagged."),
    ("text is hard to read", "The grey labels had too little contrast, so they are darker now."),
    ("phone battery drains", "Location polling ran in the background and kept the device awake."),
    ("which editor does she like", "Prefers Neovim with very few plugins."),
    ("the download gets interrupted", "Large transfers now resume from the last byte received."),
    ("what time is the team meeting", "Stand-up moved to half past ten on weekdays."),
    ("compiler complains about types", "The generic bound was missing, which made the build fail."),
    ("cloud bill went up", "Idle GPU instances cost us four hundred dollars last month."),
    ("where are the docs published", "The manual is built from markdown and hosted as a static site."),
    ("sound is out of sync", "Audio lagged the video by two frames after seeking."),
    ("food restrictions", "Is vegetarian and allergic to peanuts."),
    ("map shows the wrong place", "Latitude and longitude were swapped in the marker layer."),
    ("can we use this library commercially", "Its licence is GPL, so it cannot ship in the product."),
    ("printer output is cut off", "The PDF margins assumed Letter paper instead of A4."),
)


class Scale(NamedTuple):
    """The cosines that a model typically gives to unrelated and to related texts."""

    unrelated: float
    """The cosine that nine in ten unrelated pairs stay below."""
    related: float
    """The mean cosine of a question with its answer."""

    @classmethod
    def measure(cls, questions: Vectors, answers: Vectors) -> Scale:
        """Measure a model's scale from its vectors for the questions and answers in `PAIRS`."""
        cosines = questions @ answers.T
        mismatched = cosines[~np.eye(len(cosines), dtype=np.bool_)]
        unrelated = float(np.quantile(mismatched, 0.9))
        return cls(unrelated, max(float(np.diag(cosines).mean()), unrelated + 0.01))

    def to_default_scale(self, cosines: Vectors) -> Vectors:
        """Map this model's cosines onto the scale of the default model."""
        stretch = (DEFAULT.related - DEFAULT.unrelated) / (self.related - self.unrelated)
        return np.asarray(np.clip((cosines - self.unrelated) * stretch + DEFAULT.unrelated, -1, 1), np.float32)

    def likeness(self, cosines: Vectors) -> Vectors:
        """Rescale cosines for finding near duplicates: 0 for unrelated texts, and 1 for equal ones."""
        return np.asarray((cosines - self.unrelated) / max(1 - self.unrelated, 0.01), np.float32)

    def cosine_at(self, likeness: float) -> float:
        """The inverse of `likeness`."""
        return self.unrelated + likeness * (1 - self.unrelated)


DEFAULT = Scale(0.16, 0.364)
"""The scale of the default model, all-MiniLM-L6-v2."""
