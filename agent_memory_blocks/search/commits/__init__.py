"""The commits of the checked-out history: read from git, judged for a reason, and kept in an index of their own."""
