"""A room as one JSON document, written and read an entry at a time."""
