"""What memory does on each event of an agent session, in any host.

Hooks run on every tool call, so this package loads the core only when an event needs it.
"""
