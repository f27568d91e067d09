"""Wire memory into agent hosts, with one installer for each host."""
