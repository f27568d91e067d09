"""The sizes past which input is refused. Each is set well above real use."""

FILE_BYTES = 4_000_000
BLOCK_CHARS = 500_000
ENTRY_CHARS = 500_000
LINE_CHARS = 1_000
"""A title, a description, a label or a tag."""
TAGS = 50
QUERY_CHARS = 10_000
PAGE_ENTRIES = 1_000
REQUEST_BYTES = 8_000_000
HEADER_CHARS = 64_000
HEADER_DEPTH = 20
HEADER_ALIASES = 50
LOCK_SECONDS = 20
