"""Gemini CLI: a log of messages for each conversation, and one for each subagent.

A message is written again each time that it changes. Records that remove messages are not obeyed: the user did say
what a compaction or a rewind takes out of the model's view.
"""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from agent_memory_blocks.base import limits
from agent_memory_blocks.hosts.gemini import HOST, ends_with_failing_status, summary_in_text, unwrapped
from agent_memory_blocks.hosts.payload import text_in
from agent_memory_blocks.transcripts import skips
from agent_memory_blocks.transcripts.fields import Record, object_at, objects_at, parts_at, seconds, text_at
from agent_memory_blocks.transcripts.file_start import FileStart
from agent_memory_blocks.transcripts.lines import parse_record, read_lines, read_object, records_in
from agent_memory_blocks.transcripts.reader import Events, Reader, Source
from agent_memory_blocks.transcripts.transcript import SkipCounts

_IGNORED = frozenset(("info", "warning", "error"))
_CONTROL_KEYS = frozenset(("sessionId", "$set", "$patch", "$rewindTo"))
_MAX_HEADER_LINES = 20
_COPY_SECONDS = 1
_ATTACHED_FILES = "--- Content from referenced files ---"
_STEERING = re.compile(r"User steering update:\n<user_input>\n(.*)\n</user_input>")
_REFUSAL = "Plan rejected. User feedback: "


def _document_records(lines: Iterator[bytes], skipped: SkipCounts) -> Iterator[Record]:
    """The header and the messages of the older format, which is one indented JSON object, a message at a time."""
    header = b"{"
    for line in itertools.islice(lines, _MAX_HEADER_LINES):
        header += line
        if line.strip() == b'"messages": [':
            break
    else:
        yield parse_record(header) or {}
        return
    yield parse_record(header + b"]}") or {}
    # A message ends at the first closing brace that is indented like its opening one.
    while (opening := next(lines, b"]").rstrip()).lstrip() == b"{":
        closing, message = opening[:-1] + b"}", bytearray(opening)
        for line in lines:
            if line.startswith(closing):
                break
            if len(message) < limits.TRANSCRIPT_RECORD_BYTES:
                message += line
        if len(message) >= limits.TRANSCRIPT_RECORD_BYTES:
            skipped[skips.OVERSIZED_RECORDS] += 1
        elif record := parse_record(bytes(message) + b"}"):
            yield record
        else:
            skipped[skips.DAMAGED_RECORDS] += 1
    if not opening.lstrip().startswith(b"]"):
        skipped[skips.DAMAGED_RECORDS] += 1


def _read_records(path: Path, skipped: SkipCounts) -> Iterator[Record]:
    lines = read_lines(path, skipped)
    first = next(lines, b"\n")
    if first.strip() == b"{":
        return _document_records(lines, skipped)
    return records_in(itertools.chain([first], lines), skipped)


def _typed_part(text: str) -> str:
    steering = _STEERING.match(text)
    return steering[1] if steering else text


class GeminiReader(Reader):
    # The messages that a compaction keeps are written again after its summary, at once and with new ids.
    _copies_until = 0.0

    def read(self, record: Record) -> Events:
        if _CONTROL_KEYS.isdisjoint(record):
            yield from self._read_message(record)
            return
        for message in objects_at(object_at(record, "$set") or record, "messages"):
            yield from self._read_message(message)
        if "$patch" in record:
            self._copies_until = 0

    def _read_message(self, message: Record) -> Events:
        kind, key = text_at(message, "type"), text_at(message, "id")
        if kind not in ("user", "gemini"):
            self.count_unless_in(kind, _IGNORED)
            return
        time = seconds(message.get("timestamp")) or self.time
        parts = parts_at(message, "displayContent") or parts_at(message, "content")
        texts = [text for part in parts if not part.get("thought") and (text := text_at(part, "text"))]
        if texts and self.seen.add(key or time) and time > self._copies_until:
            self.time = time
            if kind == "gemini":
                self.say("".join(texts))
            elif (summary := summary_in_text(texts[0])) is not None:
                self._copies_until = time + _COPY_SECONDS
                yield self.event("summary", summary)
            else:
                typed = itertools.takewhile(lambda text: text.strip() != _ATTACHED_FILES, texts)
                yield from self.prompt(key or str(time), *map(_typed_part, typed))
        for number, call in enumerate(objects_at(message, "toolCalls")):
            yield from self._read_call(call, f"{key} {number}", time)

    def _read_call(self, call: Record, place: str, time: float) -> Events:
        call_id, tool, status = text_at(call, "id") or place, text_at(call, "name"), call.get("status")
        if tool == "complete_task":  # how a subagent gives its reply
            answer = object_at(call, "args").get("result")
            self.say(
                text_in(answer.get("response", answer) if isinstance(answer, dict) else answer) or str(answer or "")
            )
            return
        if self.seen.add((place, call_id)):
            self.time = time
            yield from self.call(call_id, tool, call.get("args"))
        if status not in ("success", "error", "cancelled") or call_id not in self.open_calls:
            return
        self.time = seconds(call.get("timestamp")) or self.time
        responses = [object_at(object_at(part, "functionResponse"), "response") for part in parts_at(call, "result")]
        output = text_in([response.get("error") or response for response in responses])
        is_refused = output.startswith(_REFUSAL)
        failed = status != "success" or is_refused or ends_with_failing_status(output)
        yield from self.result(call_id, unwrapped(output), failed=failed, subagent=text_at(call, "agentId"))
        if is_refused:
            yield from self.refusal(output.removeprefix(_REFUSAL).partition("\n\nThe plan is stored at")[0])


def usual_files() -> Iterator[Path]:
    return (HOST.user_folder() / "tmp").glob("*/chats/**/*.json*")


def _folder_of(path: Path, project_hash: str, first_message: Record) -> str:
    """A conversation has only a hash of its folder, so the folders that it may stand for are tried."""
    chats = next((folder for folder in path.parents[:2] if folder.name == "chats"), path.parent)
    if marker := next(read_lines(chats.parent / ".project_root", SkipCounts()), b"").strip():
        return marker.decode("utf-8", "replace")
    home = chats.parent.parent.parent
    candidates = [
        *re.findall(r"(?m)^  - (.+)$", text_in(first_message.get("content"))),
        *object_at(read_object(home / "projects.json"), "projects"),
        *read_object(home / "trustedFolders.json"),
        *map(str, (Path.cwd(), *Path.cwd().parents)),
    ]
    return next(
        (each for each in candidates if sha256(each.encode("utf-8", "replace")).hexdigest() == project_hash), ""
    )


def read_start(path: Path) -> FileStart | None:
    records = _read_records(path, SkipCounts())
    header = next(records, {})
    if not ({"projectHash", "startTime"} <= header.keys() and text_at(header, "sessionId")):
        return None
    folder = _folder_of(path, text_at(header, "projectHash"), next(records, {}))
    started = seconds(header["startTime"])
    source = Source(HOST.name, header["sessionId"], folder, started, functools.partial(_read_records, path))
    parent = path.parent.name if header.get("kind") == "subagent" else ""
    return FileStart(GeminiReader, source, parent=parent, subagent_files=lambda: path.parent.glob("*/*.json*"))
