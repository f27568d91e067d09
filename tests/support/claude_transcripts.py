"""Write small transcripts in Claude Code's format. `tests/transcripts/` holds the format itself to the real host's."""

import json
import uuid
from datetime import UTC, datetime, timedelta

LONG_AGO = datetime(2025, 3, 4, 12, tzinfo=UTC)


class Past:
    """A conversation that is on the disk, and that no hook saw."""

    def __init__(self, user, folder, session="past", start=LONG_AGO):
        self.path = user / ".claude" / "projects" / "slug" / f"{session}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.user, self.folder, self.session, self.time = user, folder, session, start

    def record(self, role, content):
        self.time += timedelta(seconds=1)
        fields = {"type": role, "uuid": str(uuid.uuid4()), "sessionId": self.session, "cwd": str(self.folder)}
        fields |= {"timestamp": self.time.isoformat(), "gitBranch": "main"}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(fields | {"message": {"role": role, "content": content}}) + "\n")
        return self

    def prompt(self, text):
        return self.record("user", text)

    def reply(self, text):
        return self.record("assistant", [{"type": "text", "text": text}])

    def turn(self, prompt, reply="Done."):
        self.time += timedelta(minutes=5)
        return self.prompt(prompt).reply(reply)

    def tool(self, name, arguments, output="", *, failed=False):
        call = uuid.uuid4().hex
        self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": arguments}])
        return self.record(
            "user", [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}]
        )

    def fork(self, session):
        copy = Past(self.user, self.folder, session, self.time + timedelta(hours=1))
        text = self.path.read_text(encoding="utf-8")
        copy.path.write_text(text.replace(f'"{self.session}"', f'"{session}"'), encoding="utf-8")
        return copy
