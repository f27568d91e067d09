"""The client of a hub: what is said over the wire, and how the local copy of a space follows it."""
