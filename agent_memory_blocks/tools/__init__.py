"""The tools. Each is declared once, and its command, method, schema and reference entry are derived from that."""
