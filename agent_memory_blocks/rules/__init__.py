"""Rules: which of them a tool call sets off, and what a person may let through."""
