"""The routes that the viewer's pages call, by subject. They are not public, and may change."""
