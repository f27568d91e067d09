"""The files that hold the memory: blocks, notes, journal entries and the undo history."""
