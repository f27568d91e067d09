"""Read, write and edit files safely."""
