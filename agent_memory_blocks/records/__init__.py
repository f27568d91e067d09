"""The files of record: blocks, journal entries and settings."""
