"""Read a command line as Bash or PowerShell does, without running it."""
