"""Notice that a newer statement may outdate an older one."""
