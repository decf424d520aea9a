"""A room's log: writing its entries, and reading them for history and undo."""
