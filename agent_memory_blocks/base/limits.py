"""Upper limits on input and on what is stored. Each is set well above what real use needs."""

FILE_BYTES = 4_000_000
BLOCK_CHARS = 500_000
ENTRY_CHARS = 500_000
SCRATCH_CHARS = 4_000
"""The length of all the working notes of a session. They are paid for again after every compaction."""
LINE_CHARS = 1_000
"""The length of a title, a description or a label."""
PATH_CHARS = 4_096
TAGS = 50
TAG_CHARS = 100
COMMAND_CHARS = 200_000
"""The length of a shell command that is parsed. For a longer one, rules take the cautious side."""
QUERY_CHARS = 10_000
PAGE_ENTRIES = 1_000
"""The number of items in one page of results, or in one batch of events."""
REQUEST_BYTES = 8_000_000
HEADER_CHARS = 64_000
"""The length of a markdown file's YAML header. The next two limit its nesting and its number of aliases."""
HEADER_DEPTH = 20
HEADER_ALIASES = 50
RELATION_FILE_BYTES = 32_000
"""The size at which the tools begin a new file of relations. Each change checks and records a whole file."""
HISTORY_VERSIONS = 200
HISTORY_BYTES = 10_000_000
HISTORY_DELETED_DAYS = 365
"""How long the history of a deleted block is kept."""
LOCK_SECONDS = 20
"""How long a writer waits for a lock."""
OUTPUT_BYTES = 8_000
"""The size of a tool's output in a session's log. Longer output is shortened."""
MESSAGE_BYTES = 32_000
"""The size of a prompt or a reply in a session's log. A longer message is shortened."""
SESSION_BYTES = 100_000_000
"""The size of a session log that is synced or restored, and of a file to import."""
TRANSCRIPT_RECORD_BYTES = 16_000_000
"""The size of one line or message of a past conversation. A larger one is skipped."""
GUEST_PROJECTS = 1_000
"""The number of projects that a server keeps memory for without having a clone of them."""
TEAM_FILE_BYTES = 64_000
"""The size of a file of a team's memory. This and the next limit keep a stranger's repository from slowing a hook."""
TEAM_RULE_BYTES = 300_000
"""The size of all the files of a team's rules that are applied."""
TEAM_SHARE = 0.5
"""The share of the standing context that a team's memory may take, and of recall if the user's own applies too."""
HUB_CHANGES = 200
"""The number of changes in one request to a hub, or in one page of its log."""
HUB_HITS = 50
HUB_REQUESTS_PER_MINUTE = 600
"""For each token, unless the hub is started with another limit."""
