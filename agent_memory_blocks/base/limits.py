"""The sizes past which input is refused. Each is set well above real use."""

FILE_BYTES = 4_000_000
BLOCK_CHARS = 500_000
ENTRY_CHARS = 500_000
LINE_CHARS = 1_000
"""A title, a description or a label."""
PATH_CHARS = 4_096
TAGS = 50
TAG_CHARS = 100
QUERY_CHARS = 10_000
PAGE_ENTRIES = 1_000
REQUEST_BYTES = 8_000_000
HEADER_CHARS = 64_000
HEADER_DEPTH = 20
HEADER_ALIASES = 50
HISTORY_VERSIONS = 200
HISTORY_BYTES = 10_000_000
HISTORY_DELETED_DAYS = 365
LOCK_SECONDS = 20
OUTPUT_BYTES = 8_000
"""Of a tool's output in a session's log. Longer ones are cut, as are longer prompts and replies."""
MESSAGE_BYTES = 32_000
SESSION_BYTES = 100_000_000
"""Of a log that is synced or restored, and of a file to import."""
GUEST_PROJECTS = 1_000
