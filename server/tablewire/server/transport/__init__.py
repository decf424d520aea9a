"""Sockets: accepting them, limiting them, and reading and writing their frames."""
