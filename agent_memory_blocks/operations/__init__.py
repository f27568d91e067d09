"""What a person can do besides the tools. A command and a method of `Memory` call the same function here."""
