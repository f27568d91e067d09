"""The header keys that are accepted for each field of a rule's `Triggers`."""

TRIGGER_KEYS = {
    "tools": ("tools", "tool"),
    "commands": ("commands",),
    "command_patterns": ("command_pattern", "command_patterns", "command", "pattern"),
    "paths": ("paths", "path", "path_globs", "globs", "files"),
}
ALL_TRIGGER_KEYS = tuple(key for keys in TRIGGER_KEYS.values() for key in keys)
