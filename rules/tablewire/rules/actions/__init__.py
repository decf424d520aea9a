"""The actions that every game has, but for undo and amend, which are in `corrections`."""
