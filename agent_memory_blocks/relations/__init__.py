"""Relations: lines of subject, predicate and object in markdown files, and the `[[links]]` between notes."""
