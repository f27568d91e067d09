"""What a space keeps out after its purges. It is known only by salted hashes."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass, field, fields

from agent_memory_blocks.base.errors import Unreadable
from agent_memory_blocks.base.paths import short_hash
from agent_memory_blocks.records.block import DEFAULTS
from agent_memory_blocks.records.markdown import document
from agent_memory_blocks.records.purged import patterns_in
from agent_memory_blocks.records.scrub import REPLACEMENT, scrub_markdown
from agent_memory_blocks.records.text_digest import TextDigest
from agent_memory_blocks.servers.hub.space import Space

# The names that the tools and purges make say nothing.
_GENERATED_NAME = re.compile(r"\d{8}-\d{6}-\d{3}-[0-9a-f]+|purged-[0-9a-f]{12}")


def words_of(text: str) -> str:
    """A text as it would be in the name of a note's file, but with spaces."""
    return re.sub(r"[\W_]+", " ", text).strip()


@dataclass
class KeptOut:
    texts: list[TextDigest] = field(default_factory=list)
    names: list[TextDigest] = field(default_factory=list)
    """Words that no name of a file or a block may have."""
    files: list[TextDigest] = field(default_factory=list)
    """Whole paths."""

    @classmethod
    def of(cls, space: Space) -> KeptOut:
        rows = space.sql.execute("SELECT digests FROM purges WHERE space_id = %s ORDER BY version", (space.id,))
        purges = [row.digests for row in rows]
        keys = (each.name for each in fields(cls))
        return cls(**{key: [TextDigest(*each) for purge in purges for each in purge[key]] for key in keys})

    def has_file(self, path: str) -> bool:
        return any(digest.find_in(path) and digest.length == TextDigest.of(path).length for digest in self.files)

    def _stem(self, stem: str) -> str:
        if stem not in DEFAULTS["team"] and not _GENERATED_NAME.fullmatch(stem):
            words = words_of(stem)
            for digest in self.names:
                if any(pattern.search(words) for pattern in patterns_in([digest], words)):
                    return f"purged-{short_hash(digest.salt + stem)[:12]}"
        return stem

    def path(self, path: str) -> str:
        """A file or a block that is named after a purged text gets another name, the same each time."""
        folder, *labels, name = path.split("/")
        return "/".join([folder, *map(self._stem, labels), self._stem(name[:-3]) + name[-3:]])

    def _with_renamed_links(self, text: str) -> str:
        """A correction or a retraction follows the entry that it names."""
        if self.names and re.search("(?im)^(?:supersedes|retracts)", text):
            with contextlib.suppress(Unreadable):
                parsed = document.parse(text.encode())
                links = {key: parsed.header.items(key) for key in ("supersedes", "retracts")}
                renamed = {key: new for key, ids in links.items() if (new := list(map(self._stem, ids))) != ids}
                return parsed.edited(None, renamed).decode() if renamed else text
        return text

    def text(self, text: str | None) -> str | None:
        if text is None:
            return None
        text = self._with_renamed_links(text)
        for pattern in patterns_in(self.texts, text.replace(REPLACEMENT, "\0").replace("''", "'")):
            text = scrub_markdown(text.encode(), pattern).decode()
        return text
