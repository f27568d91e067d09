"""`agent-memory hook <host>`: a host's payload in, and our answer out in the form that this host reads."""
