"""Recognize a file that came from a backup or a copied folder, and bring it up to date.

What such a copy lacks was not deleted, and what it has that was removed since is not wanted back.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from agent_memory_blocks.base.text import nearest
from agent_memory_blocks.records.history import BY_HAND, Version
from agent_memory_blocks.records.markdown import document, facts, identity
from agent_memory_blocks.sync.areas import Area, normalized_text
from agent_memory_blocks.sync.merge import merge
from agent_memory_blocks.sync.repository import blob_id


class OldCopy(NamedTuple):
    text: str | None
    """The file as it was put in place, before any later edit by a tool. None if it was missing."""


def _text_of(version: Version) -> str | None:
    return None if version.text is None else normalized_text(version.text.encode())


def _blob_of(version: Version, object_format: str) -> str:
    text = _text_of(version)
    return blob_id(None if text is None else text.encode(), object_format)


def fact_identities(text: str | None) -> set[tuple[str, ...]]:
    body = document.parse((text or "").encode()).body
    return {identity.identity(*each) for each in identity.placed(identity.outline(body))}


def _is_own_correction(versions: Sequence[Version]) -> bool:
    """Whether the last version takes back one step that was made on this machine, as a person does in an editor.

    That is the previous edit by hand, or one fact.
    """
    *earlier, last = versions
    match = max((index for index, version in enumerate(earlier) if _text_of(version) == _text_of(last)), default=None)
    if match is None or any(version.action == "sync" for version in earlier[match + 1 :]):
        return False
    before, after = fact_identities(earlier[-1].text), fact_identities(last.text)
    takes_back_hand_edit = match == len(earlier) - 2 and earlier[-1].is_by_hand
    return takes_back_hand_edit or (len(before - after) <= 1 and len(after - before) <= len(before - after))


def _edited_backup(versions: Sequence[Version]) -> OldCopy | None:
    """The earlier version that the last one was edited from, if it lacks every fact that has come in since.

    There have to be several such facts, more than it adds, and it must have no rewording of one.
    """
    *earlier, last = versions
    before, after = fact_identities(earlier[-1].text), fact_identities(last.text)
    lost, added = before - after, after - before
    if last.text is None or len(lost) <= max(1, len(added)) or not added:
        return None
    if any(nearest(new[-1], [old[-1] for old in lost]) for new in added):
        return None
    for index in reversed(range(len(earlier))):
        if any(version.action == "sync" for version in earlier[index + 1 :]):
            facts_then = fact_identities(earlier[index].text)
            if earlier[index].text is not None and before - facts_then == lost and facts_then <= after:
                return OldCopy(_text_of(earlier[index]))
    return None


def find_old_copy(
    area: Area, name: str, base: str, in_remote: Sequence[str], object_format: str, *, is_doubted: bool
) -> OldCopy | None:
    """The old copy that a changed file is or was edited from, if any.

    `in_remote` has the file's blobs in the remote's history, oldest first. In a doubted folder, every change that we
    did not make counts as a copy. Elsewhere, it has to be an earlier version, with at most some lines added.
    """
    current = area.outgoing(name)[0]
    if area.kind == "journal":
        return OldCopy(current) if is_doubted else None
    versions = area.undo_history(name)
    if not versions or _text_of(versions[-1]) != current:
        versions.append(Version(0, name, 0, BY_HAND, "edit", current))
    blobs = [_blob_of(version, object_format) for version in versions]
    for index in reversed(range(len(versions))):
        version, blob = versions[index], blobs[index]
        is_synced = blob == base or version.action == "sync"
        if is_doubted and not base and (is_synced or version.is_by_hand):
            # The base is unknown. Our own later edits may have been sent, and the last such one is the best guess.
            sent = [later for later in range(index, len(blobs)) if blobs[later] in in_remote]
            newest = max(sent, key=lambda later: in_remote.index(blobs[later]), default=index)
            return OldCopy(_text_of(versions[newest]))
        if is_synced:
            return None
        if version.is_by_hand and is_doubted:
            return OldCopy(_text_of(version))
        is_earlier = blob and (blob in in_remote or blob in blobs[:index])
        if version.is_by_hand and is_earlier and not _is_own_correction(versions[: index + 1]):
            return OldCopy(_text_of(version))
        if version.is_by_hand and index and not is_earlier and (backup := _edited_backup(versions[: index + 1])):
            return backup
    return None


def caught_up(copy: str | None, theirs: str | None, history: Sequence[str], *, by_fact: bool) -> str | None:
    """The remote's version of a file, plus what only the old copy has and the remote never had.

    `history` has every version that the remote has had.
    """
    if copy is None or copy in history:
        return theirs
    if not history:
        return copy
    parsed = document.parse(copy.encode())
    known = set().union(*map(fact_identities, history))
    every = identity.placed(identity.outline(parsed.body))
    body = facts.without(
        parsed.body, [node.fact for place, node in every if identity.identity(place, node) not in known]
    )
    has_known_header = any(document.parse(text.encode()).header.source == parsed.header.source for text in history)
    base = parsed.edited(body) if has_known_header else document.compose({}, body)
    return merge(base.decode(), copy, theirs, by_fact=by_fact)[0]
