"""Operations that are not tools, such as purge and sync. A command and its `Memory` method call the same function."""
