"""The routes that the viewer's pages call, in one module for each page. They are not public, and may change."""
