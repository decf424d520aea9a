"""Rosters: files of characters or templates, read into a room and written from one."""
